"""Reading and writing users' files. Every input format is converted to JSON Lines-style records."""

import json
import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from itertools import pairwise
from pathlib import Path, PurePosixPath
from typing import Any

from baselines.core.errors import OnError, UserError, fail, some
from baselines.core.ids import Checklist, Ids, StreamedIds, file_id, json_id
from baselines.core.interfaces import Examples
from baselines.core.reading import CLUTTER, plain_name, read_lines, read_text
from baselines.core.records import Record, is_jsonl, read_jsonl
from baselines.core.writing import staged, write_jsonl
from baselines.ner import brat, conll, tokenized
from baselines.ner.columns import Role
from baselines.ner.spans import Document, Span, Spans

SPAN_EXAMPLE = '{"start": 0, "stop": 6, "type": "LOC"}'
FACTRU_TYPES = {"per", "loc", "org"}

log = logging.getLogger(__name__)


def stream_documents(path: Path) -> Iterator[Document]:
    """Plain text is one document, and a folder has one in each .txt file. The file's stem is the id."""
    if not _is_plain(path):
        yield from (document for _, document, _ in _documents(path, "inputs"))
        return
    ids, files = Ids(), sorted(path.glob("*")) if path.is_dir() else [path]
    for file in (file for file in files if _names_text(file) and not CLUTTER.search(file.name)):
        ids.add(id := file_id(plain_name(file).stem, path), str(file))
        yield Document(id, read_text(file))


def read_examples(path: Path) -> Examples[Document, Spans]:
    documents, gold = [], {}
    spellings: dict[str, str] = {}  # `per` and `PER` are one type, spelt as it first was
    for where, document, record in _documents(path, "gold"):
        documents.append(document)
        gold[document.id] = tuple(
            span._replace(type=spellings.setdefault(span.type.lower(), span.type))
            for span in _spans(record, document.text, where)
        )
    return Examples(documents, gold)


def read_predictions(path: Path, documents: Sequence[Document]) -> dict[str, Spans]:
    texts = {document.id: document.text for document in documents}
    predictions = {}
    with Checklist(texts, path) as ids:
        for number, (where, record) in enumerate(_records(path, "predictions", ids.note), start=1):
            with ids.row():
                ids.add(id := json_id(record.get("id", number), where), where)
                predictions[id] = predicted_spans(
                    tokenized.with_text(record, "predictions", where), texts[id], where
                )
    return predictions


def predicted_spans(record: Mapping[str, Any], text: str, where: str) -> Spans:
    if record.get("text", text) != text:
        raise UserError(
            f'{where}: the "text" differs from the input\'s, so its offsets may point elsewhere. '
            "Predict on the untouched text, with its own line ends."
        )
    return _spans(record, text, where)


def write_documents(path: Path, answers: Iterable[tuple[Document, Spans | None]]) -> None:
    def record(document: Document, spans: Spans | None) -> Record:
        listed = {} if spans is None else {"spans": [span._asdict() for span in spans]}
        return {"id": document.id, "text": document.text, **listed}

    write_jsonl(path, (record(*answer) for answer in answers))


def write_factru(folder: Path, answers: Iterable[tuple[Document, Spans]]) -> None:
    """Write `book_N.task1` for each document, with lines of `per|loc|org start length`."""
    names, earlier = Ids(), {file.name for file in folder.glob("*.task1")}
    with staged(folder) as draft:
        draft.mkdir()
        for document, spans in answers:
            if others := sorted({span.type.lower() for span in spans} - FACTRU_TYPES):
                raise UserError(
                    f"factRuEval takes only PER, LOC and ORG, not {some(others)}. Use format=jsonl."
                )
            name = f"{PurePosixPath(document.id).name}.task1"
            names.add(name, f"document {document.id!r}")
            earlier.discard(name)
            lines = [f"{type.lower()} {a} {b - a}\n" for a, b, type in spans]
            (draft / name).write_text("".join(lines), encoding="utf-8", newline="")
    if earlier:
        log.warning("%s also holds %s of an earlier submission.", folder, some(sorted(earlier)))


def _names_text(path: Path) -> bool:
    return plain_name(path).suffix.lower() == ".txt"


def _is_plain(path: Path) -> bool:
    if path.is_dir():
        return not (tokenized.names_dataset(path) or brat.files(path, ".ann"))
    return _names_text(path) and not (is_jsonl(path) or conll.is_conll(path))


def _records(path: Path, role: Role, on_error: OnError = fail) -> Iterable[tuple[str, Record]]:
    if tokenized.names_dataset(path):
        return tokenized.read_dataset(path)
    if path.is_dir():
        return brat.read_folder(path, labelled=role != "inputs")
    if is_jsonl(path) or not any(read_lines(path)):
        return read_jsonl(path, on_error)
    return conll.read_conll(path, role)


def _documents(path: Path, role: Role) -> Iterator[tuple[str, Document, Record]]:
    with closing(StreamedIds()) as ids:
        for number, (where, given) in enumerate(_records(path, role), start=1):
            record = tokenized.with_text(given, role, where)
            ids.add(id := json_id(record.get("id", number), where), where)
            if not isinstance(record.get("text"), str):
                raise UserError(
                    f'{where}: no "text" string. Write {{"id": "1", "text": "...", "spans": [...]}}.'
                )
            yield where, Document(id, record["text"]), record


def _spans(record: Mapping[str, Any], text: str, where: str) -> Spans:
    if not isinstance(record.get("spans"), list):
        raise UserError(f'{where}: no "spans" list. Write [{SPAN_EXAMPLE}], or [] if there are no entities.')
    listed = [_span(value, text, where) for value in reversed(record["spans"])]  # the first spelling wins
    spans = sorted({(span.start, span.stop, span.type.lower()): span for span in listed}.values())
    for first, second in pairwise(spans):
        if second.start < first.stop:
            raise UserError(
                f"{where}: the spans {list(first)} and {list(second)} overlap. Keep only one of them."
            )
    return tuple(spans)


def _span(value: object, text: str, where: str) -> Span:
    fields = [value.get(key) for key in Span._fields] if isinstance(value, dict) else value
    if not isinstance(fields, list) or [type(f) for f in fields] != [int, int, str] or not fields[2].strip():
        shown = json.dumps(value, ensure_ascii=False)
        raise UserError(f"{where}: {shown} is not a span. Write it like {SPAN_EXAMPLE}.")
    start, stop, name = fields
    if not 0 <= start < stop <= len(text):
        raise UserError(
            f"{where}: the span {start}-{stop} is empty or outside its text of {len(text)} characters. "
            "Count characters, not bytes, from 0; stop is exclusive."
        )
    return Span(start, stop, name.strip())
