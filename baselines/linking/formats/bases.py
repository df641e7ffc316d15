"""Knowledge bases. In a table or in JSON, each column besides the id, name and aliases is an assertion."""

import logging
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from pathlib import Path

from baselines.core.errors import UserError, some
from baselines.core.files.cells import as_list, as_text
from baselines.core.files.columns import JSON, Row, table_format
from baselines.core.files.formats import Format, format_of
from baselines.core.files.source import Source
from baselines.core.ids import Ids
from baselines.linking.formats import spelling
from baselines.linking.formats.nlpcc import entries, markup
from baselines.linking.records import NIL, Assertion, Entry, entity_id

ROLES = {  # those that begin with "item" are the names that Wikidata's query service gives
    "id": ["id", "entity_id kb_id concept_id qid cui code item entity код 编号"],
    "name": ["name", "entity_name canonical_name title label itemlabel full_name название имя 名称"],
    "aliases": ["aliases"],
}
MORE_ALIASES = re.compile(
    r"(alias(es)?|synonyms?|(alt|alternat(iv)?e|other)_?(name|label)s?|itemaltlabel|aka|also_known_as"
    r"|abbreviations?|nicknames?|синонимы?|псевдонимы?|другие_(названия|имена)|别名|别称|简称|同义词)"
    r"(_?\d+|_?\(.*\)|_(list|names?|en|ru|zh))?"
)
names_aliases = lru_cache(1000)(MORE_ALIASES.fullmatch)
LIKE_ALIASES = re.compile("alias|synonym|variant|surface|names$|синоним|вариант")
NO_NAMES = ("description", "definition", "type", "category", "class", "url", "assertions")
INDEX_COLUMN = re.compile(r"|unnamed:_\d+|__index_level_\d+__")  # as pandas saves its index
ALIAS_PREDICATE = re.compile("简称|簡稱|别名|別名|又名|abbreviation|other[_ ]name|nickname", re.IGNORECASE)
ASSERTED_SEPARATOR = re.compile(r"[、，,；;|\n]|<br\s*/?>")  # stored bases and recorded results rest on this
TABLE = table_format(ROLES, "name")

Entries = Iterable[tuple[str, Entry]]  # each with its place

log = logging.getLogger(__name__)


def read_base(path: Path) -> list[Entry]:
    ids, base = Ids(), []
    for where, entry in format_of(path, FORMATS).read(path):
        if entity_id(entry.id) in (NIL, ""):
            raise UserError(f"{where}: {entry.id!r} cannot be an entry's id. Give it another.")
        ids.add(entry.id, where)
        base.append(_with_asserted_aliases(entry))
    if not base:
        raise UserError(f"{path} has no entries. Give each an id, a name and, if you can, a description.")
    return base


def _with_asserted_aliases(entry: Entry) -> Entry:
    values = (a.object for a in entry.assertions if ALIAS_PREDICATE.match(a.predicate))
    listed = (part for value in values for part in ASSERTED_SEPARATOR.split(value))
    # A slash may separate two names, or belong to one, as in AC/DC.
    aliases = [*entry.aliases, *(alias for part in listed for alias in (part, *part.split("/")))]
    return entry._replace(aliases=tuple(dict.fromkeys(filter(None, map(str.strip, aliases)))))


def _read_table(path: Path) -> Entries:
    rows = list(TABLE.read(path, ROLES, ["name"]))
    # Where other signs separate the aliases, a comma belongs to one, as in "Washington, D.C.".
    columns = _alias_columns(rows[0]) if rows else []
    cells = (as_text(row.cells[column]).strip() for row in rows for column in columns)
    return _entries(path, rows, at_commas=not any(map(spelling.SEPARATOR.search, cells)))


def _read_json(path: Path) -> Entries:
    return _entries(path, JSON.read(path, ROLES, ["name"]), at_commas=True)


def _entries(path: Path, rows: Iterable[Row], *, at_commas: bool) -> Entries:
    """Rows with the same id and name are one entry, as in a table with a row for each alias."""
    found: dict[tuple[str, str], tuple[str, Entry]] = {}
    first: Row | None = None
    for row in rows:
        first, name, columns = first or row, row.text("name").strip(), _alias_columns(row)
        if row.columns["name"] == "label" and "name" not in Source.of(path).columns:
            _refuse_rivals_of_label(path, row)
        if not (id := row.id if first.has("id") or row.has("id") else name):
            column = first.columns.get("id", first.columns["name"])
            raise UserError(f"{row.where}: the column {column} is empty. Give each entry an id.")
        aliases = tuple(alias for column in columns for alias in _aliases(row, column, at_commas=at_commas))
        entry, where = Entry(id, name, aliases, tuple(_assertions(row, columns))), row.where
        if (id, name) in found:
            where, old = found[id, name]
            assertions = tuple(dict.fromkeys(old.assertions + entry.assertions))
            if not row.has("id") and assertions != old.assertions:
                raise UserError(f"{row.where}: the name {name!r} is repeated from {where}. Add a column id.")
            entry = Entry(id, name, old.aliases + aliases, assertions)
        found[id, name] = where, entry
    if first:
        _warn_of_unused_roles(path, first)
    if nameless := [where for where, entry in found.values() if not (entry.name or entry.aliases)]:
        log.warning("%s: the entry has no name or alias. Such entries: %d.", nameless[0], len(nameless))
    return found.values()


def _unknown_columns(row: Row) -> list[str]:
    return [c for c in row.others if not (c in NO_NAMES or INDEX_COLUMN.fullmatch(c) or names_aliases(c))]


def _refuse_rivals_of_label(path: Path, row: Row) -> None:
    """`label` is a name in Wikidata, but a type such as PERSON in many tables."""
    if rivals := [c for c in row.cells if c in ("entity", "item")] + _unknown_columns(row):
        raise UserError(
            f"{path}: {some([*rivals, 'label'])} could each be the name. "
            f"Choose, as in columns.name={rivals[0]} or columns.name=label."
        )


def _warn_of_unused_roles(path: Path, row: Row) -> None:
    others = [column for column in _unknown_columns(row) if column != "text"]
    if (others and not row.has("id")) or any(map(LIKE_ALIASES.search, others)):
        log.warning(
            "%s: the ids are read from %r and the aliases from %s. See columns.id= and columns.aliases=.",
            *(path, row.columns.get("id", row.columns["name"]), some(_alias_columns(row)) or "no column"),
        )


def _alias_columns(row: Row) -> list[str]:
    return [c for c in row.cells if c == row.columns.get("aliases") or names_aliases(c)]


def _aliases(row: Row, column: str, *, at_commas: bool) -> list[str]:
    value = row.cells[column]
    if row.is_json and not isinstance(value, str | list) and value and as_text(value):
        raise UserError(f'{row.where}: cannot read "{column}". Write a list of names, as in ["京"].')
    if (listed := value if isinstance(value, list) else as_list(value, row.where)) is not None:
        return [name for item in listed if (name := as_text(item).strip())]
    cell = as_text(value).strip()
    return spelling.names_in(cell, at_commas=at_commas and not spelling.SEPARATOR.search(cell))


def _assertions(row: Row, alias_columns: Sequence[str]) -> Iterator[Assertion]:
    taken = {*alias_columns, *row.columns.values(), *["assertions"] * row.is_json}
    for column, cell in row.cells.items():
        if column not in taken and (text := as_text(cell).strip()) and not INDEX_COLUMN.fullmatch(column):
            yield Assertion(sys.intern(column), text)
    pairs = (row.is_json and row.cells.get("assertions")) or []
    for pair in pairs if isinstance(pairs, list) else [pairs]:
        if not (isinstance(pair, list) and len(pair) == 2 and {*map(type, pair)} <= {str, int, float, bool}):
            raise UserError(f'{row.where}: cannot read "assertions". Write them like [["国家", "中国"]].')
        yield Assertion(sys.intern(str(pair[0]).strip()), str(pair[1]))


FORMATS: tuple[Format[Callable[[Path], Entries]], ...] = (
    Format(TABLE.name, (*TABLE.suffixes, ".txt"), TABLE.fits, _read_table),
    Format(JSON.name, JSON.suffixes, JSON.fits, _read_json),
    Format("nlpcc", (".xml",), partial(markup.has_tag, "entity"), entries.read_entries),
)
