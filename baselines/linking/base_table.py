"""A knowledge base as a table. Each column besides the id, the name and the aliases gives an assertion."""

import logging
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from baselines.core.errors import UserError
from baselines.core.tables import column_names, find_column, open_table, read_table
from baselines.linking import cells
from baselines.linking.records import Assertion, Entry

# Those that begin with "item" are the names that Wikidata's query service gives.
ID_COLUMNS = ("id", "entity_id", "kb_id", "concept_id", "qid", "cui", "code", "item", "entity", "код", "编号")
NAME_COLUMNS = ("name", "entity_name", "canonical_name", "label", "title", "itemlabel", "название", "名称")
ALIAS_COLUMN = re.compile(
    r"(alias(es)?|synonyms?|(alt|alternat(iv)?e|other)_?(name|label)s?|itemaltlabel|aka|also_known_as"
    r"|abbreviations?|синонимы?|别名|简称)(_?\d+|_?\(.*\))?"
)
INDEX_COLUMN = re.compile(r"|unnamed:_\d+|__index_level_\d+__")  # as pandas saves its index

log = logging.getLogger(__name__)


def read_entries(path: Path) -> Iterable[tuple[str, Entry]]:
    """Rows with the same id and name are one entry, as in a table with a row for each alias."""
    name = find_column(path, NAME_COLUMNS)
    columns = column_names(open_table(path, [name]).header) if name else []
    id, name = next((column for column in ID_COLUMNS if column in columns), "id"), name or "name"
    rows = list(read_table(path, [id, name]))
    alias_columns = list(filter(ALIAS_COLUMN.fullmatch, columns))
    # Where other signs separate the aliases, a comma belongs to one, as in "Washington, D.C.".
    at_commas = not any(cells.SEPARATOR.search(row[c].strip()) for _, row in rows for c in alias_columns)
    entries: dict[tuple[str, str], tuple[str, Entry]] = {}
    for where, row in rows:
        if not row[id].strip():
            raise UserError(f"{where}: the column {id} is empty. Give each entry an id.")
        key = row.pop(id).strip(), row.pop(name).strip()
        first, entry = entries.get(key, (where, Entry(*key)))
        aliases = [alias for c in alias_columns for alias in cells.names_in(row.pop(c), at_commas=at_commas)]
        assertions = tuple(dict.fromkeys([*entry.assertions, *_assertions(row)]))
        entries[key] = first, Entry(*key, (*entry.aliases, *aliases), assertions)
    if nameless := [where for where, entry in entries.values() if not (entry.name or entry.aliases)]:
        log.warning("%s: the entry has no name or alias. In all, %d have none.", nameless[0], len(nameless))
    return entries.values()


def _assertions(row: Mapping[str, str]) -> Iterator[Assertion]:
    for column, cell in row.items():
        if cell.strip() and not INDEX_COLUMN.fullmatch(column):
            yield Assertion(sys.intern(column), cell.strip())
