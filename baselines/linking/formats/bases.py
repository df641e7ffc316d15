"""Knowledge bases: a table, JSON Lines, or NLPCC's layout."""

import re
import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError
from baselines.core.files.tables import as_text, column_names
from baselines.core.ids import Ids, json_id
from baselines.core.reading import read_lines
from baselines.linking.formats import base_table, cells, layouts
from baselines.linking.formats.nlpcc import markup
from baselines.linking.records import NIL, Assertion, Entry, entity_id

ENTRY_EXAMPLE = '{"id": "Q1", "name": "北京", "aliases": ["京"], "description": "中国的首都"}'
ASSERTIONS_EXAMPLE = '"assertions": [["国家", "中国"]]'
ALIAS_PREDICATE = re.compile("简称|簡稱|别名|別名|又名|abbreviation|other[_ ]name|nickname", re.IGNORECASE)
ASSERTED_SEPARATOR = re.compile(r"[、，,；;|\n]|<br\s*/?>")  # stored bases and recorded results rest on this
ID_ATTRIBUTES = ("enity_id", "entity_id", "id")  # the first is how the organisers spell it

ENTITY = re.compile(r"<\s*entity\s+(.*?=.*?[^\s/])\s*(/?)\s*>(?=\s*(?:<|$))", re.IGNORECASE)
ENTITY_END = re.compile(r"<\s*/\s*entity\s*>$", re.IGNORECASE)
BEFORE_ENTITY = re.compile(r">\s*(?=<\s*entity\s)", re.IGNORECASE)
ENDS = re.compile(r"(?:</[^<>]*>\s*)*")  # closing tags, such as the root's
WRAPPERS = re.compile(r"(?:<(?:/?[\w:-]+\s*|\?[^<>]*)>\s*)*")  # root and group tags, declarations
OPENING = re.compile(r"<([^<>/][^<>]*)>")
MAX_VALUE_LINES = 200


def read_base(path: Path) -> list[Entry]:
    ids, entries = Ids(), []
    for where, entry in _entries(path):
        if entity_id(entry.id) in (NIL, ""):
            raise UserError(f"{where}: {entry.id!r} cannot be an entry's id. Give it another.")
        ids.add(entry.id, where)
        entries.append(_with_asserted_aliases(entry))
    if not entries:
        raise UserError(
            f"{path} has no entries. A knowledge base is a table with the columns id, name, aliases and "
            "description, or JSON Lines with those keys, or NLPCC's XML."
        )
    return entries


def _entries(path: Path) -> Iterable[tuple[str, Entry]]:
    layout = layouts.of(path, base_table.NAME_COLUMNS, "entity")
    readers = {"json": _json_entries, "table": base_table.read_entries}
    return readers.get(layout, _tagged_entries)(path)


def _with_asserted_aliases(entry: Entry) -> Entry:
    values = (a.object for a in entry.assertions if ALIAS_PREDICATE.match(a.predicate))
    listed = (part for value in values for part in ASSERTED_SEPARATOR.split(value))
    # A slash may separate two names, or belong to one, as in AC/DC.
    aliases = [*entry.aliases, *(alias for part in listed for alias in (part, *part.split("/")))]
    return entry._replace(aliases=tuple(dict.fromkeys(filter(None, map(str.strip, aliases)))))


def _json_entries(path: Path) -> Iterable[tuple[str, Entry]]:
    """Records that name their ids or their names in another way are read as a table's rows."""
    records = layouts.read_json(path)
    if not (first := next(records, None)):
        return []
    if first[1].keys() >= {"id", "name"} or "assertions" in first[1]:
        return _own_entries(chain([first], records))
    rows = [
        (where, dict(zip(column_names(list(record)), map(as_text, record.values()), strict=True)))
        for where, record in chain([first], records)
    ]
    return base_table.entries_in(path, rows)


def _own_entries(records: Iterable[tuple[str, dict[str, Any]]]) -> Iterator[tuple[str, Entry]]:
    """Any other key gives an assertion, as a table's other columns do."""
    for where, record in records:
        listed = {key: _names(record[key]) for key in filter(base_table.ALIAS_COLUMN.fullmatch, record)}
        name, pairs = record.get("name"), record.get("assertions") or []
        checks = {
            "name": isinstance(name, str),
            "aliases": listed.get("aliases", []) is not None,
            "assertions": isinstance(pairs, list) and all(map(_is_pair, pairs)),
        }
        if wrong := [key for key, right in checks.items() if not right]:
            example = ASSERTIONS_EXAMPLE if wrong[0] == "assertions" else ENTRY_EXAMPLE
            raise UserError(f'{where}: cannot read "{wrong[0]}". Write it as in {example}.')
        others = (key for key in record if key not in Entry._fields and listed.get(key) is None)
        pairs = [*([key, text] for key in others if (text := as_text(record[key]).strip())), *pairs]
        aliases = [alias for names in listed.values() for alias in names or ()]
        assertions = tuple(Assertion(sys.intern(str(p).strip()), str(o)) for p, o in pairs)
        yield where, Entry(json_id(record.get("id"), where), str(name).strip(), tuple(aliases), assertions)


def _names(value: Any) -> list[str] | None:
    if isinstance(value, str):
        return cells.names_in(value, at_commas=not cells.SEPARATOR.search(value))
    if not (value and as_text(value)):
        return []
    return value if isinstance(value, list) and all(isinstance(name, str) for name in value) else None


def _is_pair(value: Any) -> bool:
    return (
        isinstance(value, list) and len(value) == 2 and all(isinstance(v, str | int | float) for v in value)
    )


def _tagged_entries(path: Path) -> Iterator[tuple[str, Entry]]:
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
