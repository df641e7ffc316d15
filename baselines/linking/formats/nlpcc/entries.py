"""NLPCC's knowledge base: `entity` elements, with a line for each assertion."""

import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from baselines.core.errors import UserError
from baselines.core.reading import read_lines
from baselines.linking.formats.nlpcc import markup
from baselines.linking.records import Assertion, Entry

ID_ATTRIBUTES = ("enity_id", "entity_id", "id")  # the first is how the organisers spell it
ENTITY = re.compile(r"<\s*entity\s+(.*?=.*?[^\s/])\s*(/?)\s*>(?=\s*(?:<|$))", re.IGNORECASE)
ENTITY_END = re.compile(r"<\s*/\s*entity\s*>$", re.IGNORECASE)
BEFORE_ENTITY = re.compile(r">\s*(?=<\s*entity\s)", re.IGNORECASE)
ENDS = re.compile(r"(?:</[^<>]*>\s*)*")  # closing tags, such as the root's
WRAPPERS = re.compile(r"(?:<(?:/?[\w:-]+\s*|\?[^<>]*)>\s*)*")  # root and group tags, declarations
OPENING = re.compile(r"<([^<>/][^<>]*)>")
MAX_VALUE_LINES = 200


def read_entries(path: Path) -> Iterator[tuple[str, Entry]]:
    """Go line by line: an XML parser that recovers from these files loses whole entries."""
    for (where, tag), lines in _blocks(path):
        named = markup.attributes(tag)
        ids = [named.pop(key) for key in ID_ATTRIBUTES if key in named]
        names = [named[key] for key in ("name", "title") if key in named][:1]
        names = names or [named[key] for key in named if len(named) == 1 or key.endswith(("name", "title"))]
        if not ids or len(names) != 1:
            raise UserError(f'{where}: no id or no name. Write <entity enity_id="KB1" name="北京">.')
        yield where, Entry(ids[0], names[0], (), tuple(_assertions(lines)))


def _blocks(path: Path) -> Iterator[tuple[tuple[str, str], list[tuple[str, str]]]]:
    """Yield the place and attributes of each entity's tag, with the places and texts of its lines."""
    head: tuple[str, str] | None = None
    lines: list[tuple[str, str]] = []
    begun = False  # until then, a title or a root's tag may come
    for where, line in _lines(path):
        if tag := ENTITY.match(line):
            if head:
                yield head, lines
            head, lines, begun = (where, tag[1]), [], True
            line = line[tag.end() :].strip() + ("</entity>" if tag[2] else "")
        elif re.match(r"<\s*entity(?:\s|>?$)", line, re.IGNORECASE) or (
            not head and not WRAPPERS.fullmatch(line) and (begun or re.search("</|/>", line))
        ):
            raise UserError(f'{where}: expected a line like <entity enity_id="KB1" name="北京">.')
        end = None if line.lower().startswith("<entity>") else ENTITY_END.search(line)
        if head and (line := line[: end.start()].strip() if end else line):
            lines.append((where, line))
        if head and end:
            yield head, lines
            head = None
    if head:
        yield head, lines


def _lines(path: Path) -> Iterator[tuple[str, str]]:
    """Leave out comments, and start a new line at each entity."""
    opened = ""  # where the unclosed comment began, if there is one
    for where, whole in read_lines(path):
        *closed, last = ("<!--" * bool(opened) + whole).split("-->")
        text = (
            "".join(part.partition("<!--")[0] if "<!--" in part else f"{part}-->" for part in closed) + last
        )
        opened = (opened or where) if text.lstrip().startswith("<!--") else ""
        for line in BEFORE_ENTITY.sub(">\n", "" if opened else text).split("\n"):
            yield where, line.strip()
    if opened:
        raise UserError(f"{opened}: the comment is not closed. End it with -->.")


def _assertions(lines: Iterable[tuple[str, str]]) -> Iterator[Assertion]:
    remaining = iter(lines)
    for where, line in remaining:
        while not ENDS.fullmatch(line):
            if not (tag := OPENING.match(line)):
                raise UserError(f"{where}: expected <predicate>object</predicate>, not {line[:40]!r}.")
            rest, closing = line[tag.end() :], f"</{tag[1].strip()}>"
            if tag[1].endswith("/") and closing not in rest:  # empty
                line = rest.strip()
                continue
            for _ in range(MAX_VALUE_LINES):
                if (end := _find(closing, rest)) or not (more := next(remaining, None)):
                    break
                rest += f"\n{more[1]}"
            if not end or tag[0] in rest[: end[0]]:  # or else the closing tag is a later one's
                raise UserError(f"{where}: <{tag[1]}> is not closed. End it with {closing}.")
            yield Assertion(sys.intern(tag[1].strip()), markup.unescape(rest[: end[0]]).strip())
            line = rest[end[1] :].strip()


def _find(closing: str, text: str) -> tuple[int, int] | None:
    """Find a closing tag, whatever its spaces and case."""
    if (start := text.find(closing)) >= 0:
        return start, start + len(closing)
    wanted = closing.lower().replace(" ", "")
    tags = (m.span() for m in re.finditer(r"<\s*/[^<>]*>", text) if m[0].lower().replace(" ", "") == wanted)
    return next(tags, None)
