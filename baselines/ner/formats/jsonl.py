"""JSON Lines, our own format, and the same records in one JSON array."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from baselines.core.errors import OnError
from baselines.core.reading import read_lines, read_text
from baselines.core.records import Record, parse_json, read_json_records, read_jsonl
from baselines.core.writing import write_jsonl
from baselines.ner.formats import tokenized
from baselines.ner.formats.entries import TEXT_KEYS, Entry, Role, ids_in, ids_of
from baselines.ner.formats.repairs import cuts_a_spaced_word
from baselines.ner.formats.tools import doccano, prodigy, spacy_docs, wikiann
from baselines.ner.spans import Document, Entity, Span, Spans

SPAN_KEYS = ("spans", "entities", "ents", "label", "labels", "annotations")
PREDICTED_KEY = re.compile(r"pred(s|icted|ictions?)?(_(spans|entities|ents|labels?))?")


def read_records(path: Path, on_error: OnError) -> Iterator[tuple[str, Record]]:
    first, second = [*(line.strip() for _, line in islice(read_lines(path), 2)), "", ""][:2]
    is_indented = first.startswith("{") and not first.endswith("}") and second.startswith('"')
    if re.match(r'\[\s*"', first + second) and (texts := _texts(path)):
        return ((f"{path}, record {number}", {"text": text}) for number, text in enumerate(texts, start=1))
    if first.startswith("[") or is_indented:
        return read_json_records(path, on_error=on_error)
    return read_jsonl(path, on_error)


def _texts(path: Path) -> list[str]:
    """Read an array of strings. Give nothing for any other file, whose fault is then named as usual."""
    with suppress(ValueError):
        texts: list[str] = parse_json(read_text(path), str(path))
        json.dumps(texts, ensure_ascii=False).encode()  # half of a cut emoji could not be written again
        if all(isinstance(text, str) for text in texts):
            return texts
    return []


def entry_of(record: Record, where: str, role: Role, spelling: tokenized.Spelling | None = None) -> Entry:
    """Find the text and the spans of a record, whichever tool wrote it."""
    record = _standard(record)
    key = _spans_key(record, role)
    if tokenized.has_tokens(record, role, key):
        return tokenized.entry_of(record, where, role, spelling or tokenized.Spelling(lambda: [record], role))
    # In predictions, which need no text, `comment` and the like may be anything else.
    names = ("text",) if role == "predictions" else (*TEXT_KEYS, "data")
    text = record.get("text", next((record[n] for n in names if isinstance(record.get(n), str)), None))
    widths = doccano.WIDTHS if doccano.is_export(record, key) else ()
    is_labelled = prodigy.is_accepted(record)
    return Entry(where, text, record.get(key), ids_in(record), widths=widths, is_labelled=is_labelled)


def has_both_sides(records: Iterable[Record]) -> bool:
    """Tell whether records have predictions beside their gold, and never under the same key."""
    pairs = {(_labels_key(r, "gold"), _labels_key(r, "predictions")) for r in map(_standard, records)}
    gold, predicted = {key for key, _ in pairs}, {key for _, key in pairs}
    return any(predicted) and all(gold) and not gold & predicted


def _standard(record: Record) -> Record:
    return prodigy.standard(spacy_docs.standard(wikiann.standard(record)))


def _labels_key(record: Record, role: Role) -> str:
    key = _spans_key(record, role)
    return tokenized.tags_key(record, role) if tokenized.has_tokens(record, role, key) else key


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
        listed = {} if spans is None else {"spans": [_gold_record(document.text, span) for span in spans]}
        return {"id": document.id, "text": document.text, **listed}

    write_jsonl(path, (record(*example) for example in examples))


def _gold_record(text: str, span: Span) -> Record:
    """A part of a word is quoted, or a reader might take its offsets for miscounted."""
    is_part = cuts_a_spaced_word(text, (span.start, span.stop))
    return _bare(span) | ({"text": text[span.start : span.stop]} if is_part else {})


def _bare(span: Span) -> Record:
    return dict(zip(Span._fields, span, strict=True))
