"""Saved replies as predictions: a folder with a file for each document, or a file with a line for each."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from baselines.core.errors import UserError
from baselines.core.ids import Checklist, file_id, json_id
from baselines.core.reading import plain_name, read_lines, read_text
from baselines.core.records import read_json_records
from baselines.ner.formats import folders
from baselines.ner.formats.entries import LabelledPart
from baselines.ner.spans import Document, Spans
from baselines.ner.systems.adapters import System
from baselines.ner.systems.replies import ReplyReader

REPLY_KEY = re.compile(r'"reply"\s*:', re.IGNORECASE)
ADVICE = 'Write each line as {"id": "1", "reply": ...}, or name a folder with a file for each id.'

Saved = Iterator[tuple[str, str, str]]  # the place, the document's id and the body of each reply


def read_predictions(path: Path, documents: Sequence[Document], system: System) -> dict[str, Spans]:
    """A blank document needs no reply, since it is never sent. Nor does one that the gold leaves out."""
    whole = documents.whole if isinstance(documents, LabelledPart) else documents
    texts = {document.id: document.text for document in documents if document.text.strip()}
    unasked = {document.id for document in whole} - texts.keys()
    reader, predictions = ReplyReader(system), dict[str, Spans]()
    with Checklist(texts, path) as ids:
        for place, id, body in _replies(path, whole, system):
            if id not in unasked:
                with ids.row():
                    ids.add(id, place)
                    where = f"{place}: the reply of {system.name} for the document {id!r}"
                    predictions[id] = reader.read([body], texts[id], where)
    reader.warn()
    return {document.id: predictions.get(document.id, ()) for document in documents}


def _replies(path: Path, documents: Sequence[Document], system: System) -> Saved:
    if path.is_dir():
        return _in_folder(path)
    if any(REPLY_KEY.search(line) for _, line in read_lines(path)):
        return _in_records(path)
    return _in_order(path, documents, system)


def _in_folder(folder: Path) -> Saved:
    for file in folders.contents(folder):
        id = file_id(plain_name(file).relative_to(folder).with_suffix("").as_posix(), folder)
        yield str(file), id, read_text(file)


def _in_records(path: Path) -> Saved:
    """A record holds the body as a string or, if that is JSON, as it is."""
    for place, record in read_json_records(path):
        if not record.keys() >= {"id", "reply"}:
            raise UserError(f'{place}: the record lacks "id" or "reply". {ADVICE}')
        reply = record["reply"]
        body = reply if isinstance(reply, str) else json.dumps(reply, ensure_ascii=False)
        yield place, json_id(record["id"], place), body


def _in_order(path: Path, documents: Sequence[Document], system: System) -> Saved:
    """As for other predictions, the order decides only if the inputs are merely numbered."""
    if len(documents) == 1:
        yield str(path), documents[0].id, read_text(path)
        return
    lines = list(read_lines(path))
    is_numbered = all(document.id == str(number) for number, document in enumerate(documents, start=1))
    answered = documents if len(lines) == len(documents) else [d for d in documents if d.text.strip()]
    if not is_numbered or len(lines) != len(answered):
        raise UserError(
            f"{path} has {len(lines):,} lines with no ids, for {len(documents):,} documents. Replies of "
            f"{system.name} are matched by their order only if each is on one line, and the documents are "
            f"numbered from 1. {ADVICE}"
        )
    for (place, body), document in zip(lines, answered, strict=True):
        yield place, document.id, body
