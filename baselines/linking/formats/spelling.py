"""Names as people write them: in another letter case or inflection, or several in one cell."""

import re
from importlib.util import find_spec

from baselines.core.files.offsets import Bounds

SPACED = r"[^\W\u3040-\u9fff]"  # a letter of a script that puts spaces between its words
INSIDE_WORD = re.compile(f"(?<={SPACED})(?={SPACED})")
SEPARATOR = re.compile(r"[|;；、\r\n]|<br\s*/?>")
COMMA = re.compile(r"，|(?<!\d),|,(?!\d)")  # but not that of 1,2-dichloroethane


def names_in(cell: str, *, at_commas: bool) -> list[str]:
    parts = SEPARATOR.split(cell)
    names = [name for part in parts for name in COMMA.split(part)] if at_commas else parts
    return list(filter(None, map(str.strip, names)))


def folded(name: str) -> str:
    """Give what a name's spellings share."""
    if not _can_inflect(name):
        return " ".join(name.casefold().split())
    from baselines.linking.keys import key

    return key(name)


def occurrences(name: str, text: str) -> list[Bounds]:
    """Look for whole words first, then for another letter case or Russian form, and last inside words."""
    return as_words(name, text) or _find(_pattern(name), text)


def as_words(name: str, text: str) -> list[Bounds]:
    whole = f"(?<!{SPACED}){_pattern(name)}(?!{SPACED})"
    return _find(whole, text) or _find(f"(?i){whole}", text) or _inflected(name, text)


def cuts_word(span: Bounds, text: str) -> bool:
    return any(INSIDE_WORD.match(text, edge) for edge in span)


def near(span: Bounds, name: str, text: str) -> str:
    """Give a name as the text spells it at or near a span, so that it can check the span."""
    held = text[span[0] : span[1]]
    if held != name and (cuts_word(span, text) or as_words(name, held) != [(0, len(held))]):
        if name in text or not (spans := as_words(name, text)):
            return name
        span = min(spans, key=lambda found: abs(found[0] - span[0]))
    return text[span[0] : span[1]]


def _pattern(name: str) -> str:
    return r"\s+".join(map(re.escape, name.split()))


def _find(pattern: str, text: str) -> list[Bounds]:
    return [match.span() for match in re.finditer(pattern, text) if match[0]]


def _can_inflect(name: str) -> bool:
    return bool(re.search("[а-яА-Я]", name) and find_spec("pymorphy3"))  # a scoring program runs without it


def _inflected(name: str, text: str) -> list[Bounds]:
    if not _can_inflect(name):
        return []
    words, count = list(re.finditer(r"\w+", text)), len(re.findall(r"\w+", name))
    spans = (
        (first.start(), last.end()) for first, last in zip(words, words[max(count - 1, 0) :], strict=False)
    )
    return [(start, stop) for start, stop in spans if folded(text[start:stop]) == folded(name)]
