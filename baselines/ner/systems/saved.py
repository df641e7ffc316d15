"""Saved replies as predictions: a folder with a file for each document, or a file with a line for each."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from baselines.core.errors import UserError
from baselines.core.files.matching import Answer, Input, match
from baselines.core.ids import json_id
from baselines.core.reading import read_lines, read_text
from baselines.core.records import read_json_records
from baselines.corpora.plain_texts import contents, id_in
from baselines.ner.formats.raw import whole_file
from baselines.ner.spans import Document, Spans
from baselines.ner.systems.adapters import System
from baselines.ner.systems.replies import ReplyReader

REPLY_KEY = re.compile(r'"reply"\s*:', re.IGNORECASE)
ADVICE = 'Write each line as {"id": "1", "reply": ...}, or name a folder with a file for each id.'


def read_predictions(path: Path, documents: Sequence[Document], system: System) -> dict[str, Spans]:
    """A blank document needs no reply, since it is never sent. Nor does one that the gold leaves out."""
    inputs = [Input(document.id, document.text) for document in whole_file(documents)]
    texts = {document.id: document.text for document in documents if document.text.strip()}
    reader, unasked = ReplyReader(system), {record.id for record in inputs} - texts.keys()

    def parse(id: str, reply: Answer) -> Spans:
        where = f"{reply.where}: the reply of {system.name} for the document {id!r}"
        return reader.read([reply.value], texts[id], where)

    predictions = match(path, inputs, lambda _: _replies(path, len(inputs)), parse, unasked)
    reader.warn()
    return {document.id: predictions.get(document.id, ()) for document in documents}


def _replies(path: Path, count: int) -> Iterator[Answer]:
    if path.is_dir():
        yield from (Answer(str(f), read_text(f), id_in(path, f)) for f in contents(path))
    elif any(REPLY_KEY.search(line) for _, line in read_lines(path)):
        for place, record in read_json_records(path):
            if not record.keys() >= {"id", "reply"}:
                raise UserError(f'{place}: the record lacks "id" or "reply". {ADVICE}')
            reply = record["reply"]  # the body as a string or, if that is JSON, as it is
            body = reply if isinstance(reply, str) else json.dumps(reply, ensure_ascii=False)
            yield Answer(place, body, json_id(record["id"], place))
    elif count == 1:
        yield Answer(str(path), read_text(path))
    else:
        yield from (Answer(place, line) for place, line in read_lines(path))
