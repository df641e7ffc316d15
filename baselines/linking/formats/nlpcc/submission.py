"""NLPCC's submission, whose header is optional."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from baselines.core.errors import OnError
from baselines.core.files.columns import PREDICTION, names_for
from baselines.core.files.formats import Head
from baselines.core.files.tables import Needed, has_header, read_table, write_table
from baselines.corpora import pubtator
from baselines.linking.formats.drafts import Draft, Given
from baselines.linking.records import Document, Link, Links, entity_id

HEADER = ("id", "system-id", "doc-id", "name-id", "KB-id")
COLUMNS = ("id", "system_id", "doc_id", "name_id", "kb_id")
ROW = re.compile(r"""["']?\d+["']?([\t,;])(?:.*\1){3}""")


def fits(head: Head) -> bool:
    """With no header, its first row starts with a number. A title has no separators."""
    first = next((line for line in head.lines if re.search("[\t,;][^\t,;]", line)), "")
    is_bare = bool(ROW.match(first)) and not pubtator.fits(head)
    return is_bare or has_header(head.path, [Needed(name, [name]) for name in COLUMNS[2:4]])


def read(path: Path, on_error: OnError) -> Iterator[Draft]:
    [answer] = names_for(path, {PREDICTION: ["kb_id"]}, PREDICTION)
    for where, row in read_table(path, [*COLUMNS[2:4], answer], unnamed=COLUMNS, on_error=on_error):
        link = Link(entity, place=where) if (entity := entity_id(row.get(answer, ""))) else None
        yield Draft(where, row["doc_id"].strip(), "", [Given(where, link=link, id=row["name_id"].strip())])


def write(path: Path, answers: Iterable[tuple[Document, Links]], system_id: str) -> None:
    queries = ((d.id_prefix + d.id, m.id, links[m.id].entity) for d, links in answers for m in d.mentions)
    rows = ((number, system_id, *query) for number, query in enumerate(queries, start=1))
    write_table(path, chain([HEADER], rows), ".tsv")
