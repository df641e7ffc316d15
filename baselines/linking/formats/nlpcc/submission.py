"""NLPCC's submission."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from baselines.core.files.tables import read_table, write_table
from baselines.core.ids import Checklist
from baselines.linking.records import Document, Link, Links, entity_id

HEADER = ("id", "system-id", "doc-id", "name-id", "KB-id")
COLUMNS = ("id", "system_id", "doc_id", "name_id", "kb_id")
OWN_COLUMNS = ("system", "system_id", "name_id")  # they tell it from another table


def read_links(path: Path, ids: Checklist) -> Iterator[tuple[str, str, Link]]:
    """Yield the document's id, the mention's id and the link of each row."""
    for where, row in read_table(path, COLUMNS[2:], unnamed=COLUMNS, on_error=ids.note):
        yield row["doc_id"].strip(), row["name_id"].strip(), Link(entity_id(row["kb_id"]), place=where)


def write(path: Path, answers: Iterable[tuple[Document, Links]], system_id: str) -> None:
    queries = ((d.id_prefix + d.id, m.id, links[m.id].entity) for d, links in answers for m in d.mentions)
    rows = ((number, system_id, *query) for number, query in enumerate(queries, start=1))
    write_table(path, chain([HEADER], rows), ".tsv")
