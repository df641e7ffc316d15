"""The pieces of NLPCC's files, which look like XML but are not well-formed."""

import html
import re

from baselines.core.files.formats import Head

QUOTES = "\"“”„'‘’"
ATTRIBUTE = re.compile(
    # A value ends at the quote before the next attribute or the tag's end, so it may hold quotes itself.
    rf"""([\w-]+)\s*=\s*(?:[{QUOTES}](.*?)[{QUOTES}](?=\s*(?:[\w-]+\s*=|/?\s*$))|([^\s{QUOTES}]+))"""
)
# Only XML's escapes: HTML unescaping would also turn the `&copy=1` of a URL into ©=1.
ESCAPE = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[\da-fA-F]{1,6});")
CDATA = re.compile(r"\s*<!\[CDATA\[(.*)\]\]>\s*", re.DOTALL)


def has_tag(tag: str, head: Head) -> bool:
    """Only other tags may come before it on its line, so that a cell or a JSON string does not count."""
    return any(re.match(rf"\s*(?:<[^<>]*>\s*)*<\s*{tag}\s", line, re.IGNORECASE) for line in head.lines)


def attributes(inside_tag: str) -> dict[str, str]:
    found = ATTRIBUTE.findall(inside_tag)
    return {name.lower(): unescape(quoted or bare).strip() for name, quoted, bare in found}


def unescape(text: str) -> str:
    if literal := CDATA.fullmatch(text):
        return literal[1]
    return ESCAPE.sub(lambda match: html.unescape(match[0]), text)
