"""NLPCC's submission, and matching any file's links to the queries."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from baselines.core.errors import UserError
from baselines.core.ids import Checklist
from baselines.core.records import is_jsonl
from baselines.core.tables import read_table, write_table
from baselines.linking import documents as jsonl
from baselines.linking.records import Document, Link, Links, entity_id, query_id

HEADER = ("id", "system-id", "doc-id", "name-id", "KB-id")
COLUMNS = ("id", "system_id", "doc_id", "name_id", "kb_id")


def read(path: Path, documents: Sequence[Document]) -> dict[str, Links]:
    """Require exactly one link for each mention, from a submission or from JSON Lines."""
    queries = dict.fromkeys(query_id(d.id, mention.id) for d in documents for mention in d.mentions)
    predictions: dict[str, Links] = {document.id: {} for document in documents}
    prefix = jsonl.WEIBO_PREFIX
    with Checklist(queries, path) as ids:
        links = jsonl.read_links(path, documents, ids) if is_jsonl(path) else _read_links(path, ids)
        for written, mention_id, link in links:
            bare = written[len(prefix) :] if written.lower().startswith(prefix) else written
            id = next((form for form in (written, bare, prefix + bare) if form in predictions), written)
            with ids.row():
                ids.add(query_id(id, mention_id), link.place)
                if not link.entity:
                    raise UserError(f"{link.place}: KB-id is empty. Give an entry's id, or NIL.")
                predictions[id][mention_id] = link
    return predictions


def _read_links(path: Path, ids: Checklist) -> Iterator[tuple[str, str, Link]]:
    """Yield the document's id, the mention's id and the link of each row."""
    for where, row in read_table(path, COLUMNS[2:], unnamed=COLUMNS, on_error=ids.note):
        yield row["doc_id"].strip(), row["name_id"].strip(), Link(entity_id(row["kb_id"]), place=where)


def write(path: Path, answers: Iterable[tuple[Document, Links]], system_id: str) -> None:
    queries = ((d.id_prefix + d.id, m.id, links[m.id].entity) for d, links in answers for m in d.mentions)
    rows = ((number, system_id, *query) for number, query in enumerate(queries, start=1))
    write_table(path, chain([HEADER], rows), ".tsv")
