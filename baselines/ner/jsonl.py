"""JSON Lines, our own format, and the same records in one JSON array."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from baselines.core.errors import OnError
from baselines.core.reading import read_lines
from baselines.core.records import Record, read_json_records, read_jsonl
from baselines.core.writing import write_jsonl
from baselines.ner import doccano, prodigy, spacy_docs, tokenized
from baselines.ner.entries import TEXT_KEYS, Entry, Role, ids_in, ids_of
from baselines.ner.spans import Document, Entity, Span, Spans

SPAN_KEYS = ("spans", "entities", "ents", "label", "labels", "annotations")
PREDICTED_KEY = re.compile(r"pred(s|icted|ictions?)?(_(spans|entities|ents|labels?))?")


def read_records(path: Path, on_error: OnError) -> Iterator[tuple[str, Record]]:
    first, second = [*(line.strip() for _, line in islice(read_lines(path), 2)), "", ""][:2]
    is_indented = first.startswith("{") and not first.endswith("}") and second.startswith('"')
    if first.startswith("[") or is_indented:
        return read_json_records(path, on_error=on_error)
    return read_jsonl(path, on_error)


def entry_of(record: Record, where: str, role: Role, labels: Sequence[str] = ()) -> Entry:
    """Find the text and the spans of a record, whichever tool wrote it."""
    record = prodigy.standard(spacy_docs.standard(record))
    key = _spans_key(record, role)
    if tokenized.has_tokens(record, role, key):
        return tokenized.entry_of(record, where, role, labels)
    # In predictions, which need no text, `comment` and the like may be anything else.
    names = ("text",) if role == "predictions" else (*TEXT_KEYS, "data")
    text = record.get("text", next((record[n] for n in names if isinstance(record.get(n), str)), None))
    widths = doccano.WIDTHS if doccano.is_export(record, key) else ()
    is_labelled = prodigy.is_accepted(record)
    return Entry(where, text, record.get(key), ids_in(record), widths=widths, is_labelled=is_labelled)


def has_both_sides(record: Record) -> bool:
    """Tell whether a record has predictions beside its gold."""
    keys = {_spans_key(record, role) for role in ("gold", "predictions")}
    return (len(keys) == 2 and "" not in keys) or tokenized.has_both_sides(record)


def _spans_key(record: Record, role: Role) -> str:
    """A file of predictions often keeps the gold too."""
    predicted = list(filter(PREDICTED_KEY.fullmatch, record)) if role == "predictions" else []
    keys = [key for key in (*predicted, *SPAN_KEYS) if _lists_spans(record.get(key))]
    if keys and keys[0] in (*predicted, "spans"):
        return keys[0]
    if isinstance(record.get("spans"), list):  # what is wrong with it is told later
        return "spans"
    return next((key for key in keys if record[key]), keys[0] if keys else "")


def _lists_spans(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, list | dict) for item in value)


def span_records(document: Document, spans: Spans) -> list[Record]:
    """Give predicted spans with their text and, if the baseline has one, its confidence."""
    return [
        _bare(span)
        | {"text": document.text[span.start : span.stop]}
        | ({"score": span.score} if isinstance(span, Entity) and span.score is not None else {})
        for span in spans
    ]


def write_predictions(path: Path, answers: Iterable[tuple[Document, Spans]]) -> None:
    def record(document: Document, spans: Spans) -> Record:
        own = {} if "id" in ids_of(document) else ids_of(document)  # such as doc_id, where we gave a number
        return {"id": document.id, **own, "text": document.text, "spans": span_records(document, spans)}

    write_jsonl(path, (record(*answer) for answer in answers))


def write_examples(path: Path, examples: Iterable[tuple[Document, Spans | None]]) -> None:
    def record(document: Document, spans: Spans | None) -> Record:
        listed = {} if spans is None else {"spans": list(map(_bare, spans))}
        return {"id": document.id, "text": document.text, **listed}

    write_jsonl(path, (record(*example) for example in examples))


def _bare(span: Span) -> Record:
    return dict(zip(Span._fields, span, strict=True))
