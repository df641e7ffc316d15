"""A knowledge base as a table. Each column besides the id, the name and the aliases gives an assertion."""

import logging
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from baselines.core.errors import UserError, some
from baselines.core.files.tables import find_column, read_table
from baselines.linking.formats import cells
from baselines.linking.records import Assertion, Entry

# Those that begin with "item" are the names that Wikidata's query service gives.
ID_COLUMNS = ("id", "entity_id", "kb_id", "concept_id", "qid", "cui", "code", "item", "entity", "код", "编号")
NAME_COLUMNS = ("name", "entity_name", "canonical_name", "title", "label", "itemlabel", "название", "名称")
ALIAS_COLUMN = re.compile(
    r"(alias(es)?|synonyms?|(alt|alternat(iv)?e|other)_?(name|label)s?|itemaltlabel|aka|also_known_as"
    r"|abbreviations?|nicknames?|синонимы?|псевдонимы?|другие_(названия|имена)|别名|别称|简称|同义词)"
    r"(_?\d+|_?\(.*\)|_(list|names?|en|ru|zh))?"
)
LIKE_ALIASES = re.compile("alias|synonym|variant|surface|names$|синоним|вариант")
INDEX_COLUMN = re.compile(r"|unnamed:_\d+|__index_level_\d+__")  # as pandas saves its index

log = logging.getLogger(__name__)


def read_entries(path: Path) -> Iterable[tuple[str, Entry]]:
    return entries_in(path, list(read_table(path, [find_column(path, NAME_COLUMNS) or "name"])))


def entries_in(path: Path, rows: Sequence[tuple[str, dict[str, str]]]) -> Iterable[tuple[str, Entry]]:
    """Rows with the same id and name are one entry, as in a table with a row for each alias."""
    if not rows:
        return []
    columns = dict.fromkeys((column for _, row in rows for column in row), "")
    id, name, alias_columns = _chosen(path, list(columns))
    rows = [(where, columns | row) for where, row in rows]  # a JSON record may leave a key out
    # Where other signs separate the aliases, a comma belongs to one, as in "Washington, D.C.".
    at_commas = not any(cells.SEPARATOR.search(row[c].strip()) for _, row in rows for c in alias_columns)
    entries: dict[tuple[str, str], tuple[str, Entry]] = {}
    for where, row in rows:
        if not row[id].strip():
            raise UserError(f"{where}: the column {id} is empty. Give each entry an id.")
        key = row[id].strip(), row.pop(name).strip()
        row.pop(id, None)
        first, entry = entries.get(key, (where, Entry(*key)))
        aliases = [alias for c in alias_columns for alias in cells.names_in(row.pop(c), at_commas=at_commas)]
        assertions = tuple(dict.fromkeys([*entry.assertions, *_assertions(row)]))
        if id == name and key in entries and assertions != entry.assertions:
            raise UserError(f"{where}: the name {key[1]!r} is repeated from {first}. Add a column id.")
        entries[key] = first, Entry(*key, (*entry.aliases, *aliases), assertions)
    if nameless := [where for where, entry in entries.values() if not (entry.name or entry.aliases)]:
        log.warning("%s: the entry has no name or alias. Such entries: %d.", nameless[0], len(nameless))
    return entries.values()


def _chosen(path: Path, columns: Sequence[str]) -> tuple[str, str, list[str]]:
    """Give the columns of the ids, the names and the aliases. With no ids, each name is its entry's id."""
    ids, names = ([column for column in known if column in columns] for known in (ID_COLUMNS, NAME_COLUMNS))
    if not names:
        raise UserError(f'{path} has no "name", only {some(columns)}. Give each entry an id and a name.')
    id, name, aliases = (ids or names)[0], names[0], list(filter(ALIAS_COLUMN.fullmatch, columns))
    rest = [
        c for c in columns if c not in (id, name, *aliases, "description") and not INDEX_COLUMN.fullmatch(c)
    ]
    for role, rivals in ("id", ids), ("name", names):
        if len(rivals) > 1 and role not in rivals:
            raise UserError(
                f'{path}: any of {some(rivals)} could hold the {role}s. Name the right column "{role}".'
            )
    if (rest and not ids) or any(map(LIKE_ALIASES.search, rest)):
        log.warning(
            "%s: the ids are read from %r, the names from %r and the aliases from %s. "
            "To choose other columns, name them id, name and aliases.",
            *(path, id, name, some(aliases) or "no column"),
        )
    return id, name, aliases


def _assertions(row: Mapping[str, str]) -> Iterator[Assertion]:
    for column, cell in row.items():
        if cell.strip() and not INDEX_COLUMN.fullmatch(column):
            yield Assertion(sys.intern(column), cell.strip())
