"""NLPCC's submission, and matching any file's links to the queries."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from baselines.core.errors import UserError
from baselines.core.files import write_text
from baselines.core.ids import Ids
from baselines.core.tables import read_table
from baselines.linking.documents import WEIBO_PREFIX
from baselines.linking.records import Document, Link, Links, entity_id

HEADER = ("id", "system-id", "doc-id", "name-id", "KB-id")
COLUMNS = ("id", "system_id", "doc_id", "name_id", "kb_id")


def read_links(path: Path) -> Iterator[tuple[str, str, Link]]:
    """Yield the document's id, the mention's id and the link of each row."""
    for where, row in read_table(path, COLUMNS[2:], unnamed=COLUMNS):
        if not (entity := entity_id(row["kb_id"])):
            raise UserError(f"{where}: KB-id is empty. Give an entry's id, or NIL.")
        yield row["doc_id"].strip(), row["name_id"].strip(), Link(entity, place=where)


def match(
    links: Iterable[tuple[str, str, Link]], documents: Sequence[Document], path: Path
) -> dict[str, Links]:
    """Require exactly one link for each mention."""
    ids = Ids(dict.fromkeys(_query_id(d.id, mention.id) for d in documents for mention in d.mentions))
    predictions: dict[str, Links] = {document.id: {} for document in documents}
    for written, mention_id, link in links:
        bare = written[len(WEIBO_PREFIX) :] if written.lower().startswith(WEIBO_PREFIX) else written
        id = next((form for form in (written, bare, WEIBO_PREFIX + bare) if form in predictions), written)
        ids.add(_query_id(id, mention_id), link.place)
        predictions[id][mention_id] = link
    ids.require_all(str(path))
    return predictions


def write(
    path: Path, documents: Sequence[Document], predictions: Mapping[str, Links], system_id: str
) -> None:
    table = io.StringIO()
    writer = csv.writer(table, delimiter="\t", lineterminator="\n")
    writer.writerow(HEADER)
    queries = ((document, mention) for document in documents for mention in document.mentions)
    for number, (document, mention) in enumerate(queries, start=1):
        entity = predictions[document.id][mention.id].entity
        writer.writerow((number, system_id, document.id_prefix + document.id, mention.id, entity))
    write_text(path, table.getvalue(), ".tsv")


def _query_id(document_id: str, mention_id: str) -> str:
    return f"{document_id}, name {mention_id}"
