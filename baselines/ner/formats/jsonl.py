"""JSON Lines, our own format, and the same records in one JSON array."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from baselines.core.files.columns import json_rows
from baselines.core.ids import RowNumber
from baselines.core.records import Record
from baselines.core.writing import write_jsonl
from baselines.ner.formats.offsets import cuts_a_spaced_word
from baselines.ner.formats.raw import FileDocument, RawDocument, Request
from baselines.ner.formats.records import RecordReader
from baselines.ner.spans import Document, Entity, Span, Spans


def read(path: Path, request: Request) -> Iterable[RawDocument]:
    return RecordReader(path, request, partial(json_rows, path, request.roles, ()))


def span_records(document: Document, spans: Spans) -> list[Record]:
    """Give predicted spans with their text and, if the baseline has one, its confidence."""
    return [
        _bare(span)
        | {"text": document.text[span.start : span.stop]}
        | ({"score": span.score} if isinstance(span, Entity) and span.score is not None else {})
        for span in spans
    ]


def write(path: Path, answers: Iterable[tuple[Document, Spans]]) -> None:
    def record(document: Document, spans: Spans) -> Record:
        is_numbered = isinstance(document.id, RowNumber)  # then a key such as doc_id tells it better
        own = document.other_ids if is_numbered and isinstance(document, FileDocument) else {}
        return {"id": document.id, **own, "text": document.text, "spans": span_records(document, spans)}

    write_jsonl(path, (record(*answer) for answer in answers))


def write_examples(path: Path, examples: Iterable[tuple[Document, Spans | None]]) -> None:
    def record(document: Document, spans: Spans | None) -> Record:
        listed = {} if spans is None else {"spans": [_gold_record(document.text, span) for span in spans]}
        return {"id": document.id, "text": document.text, **listed}

    write_jsonl(path, (record(*example) for example in examples))


def _gold_record(text: str, span: Span) -> Record:
    """A part of a word is quoted, or a reader might take its offsets for miscounted."""
    is_part = cuts_a_spaced_word(text, (span.start, span.stop))
    return _bare(span) | ({"text": text[span.start : span.stop]} if is_part else {})


def _bare(span: Span) -> Record:
    return dict(zip(Span._fields, span, strict=True))
