"""Tables with a document in each row. A table with a token in each row is CoNLL."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from baselines.core.errors import OnError
from baselines.core.files.columns import PREDICTION, Row, assign, columns_of, table_rows
from baselines.ner.formats.jsonl import span_records
from baselines.ner.formats.raw import RawDocument, Request
from baselines.ner.formats.records import RecordReader
from baselines.ner.formats.tools import hf_datasets
from baselines.ner.spans import Document, Spans


def read(path: Path, request: Request) -> Iterable[RawDocument]:
    found = assign(path, columns_of(path, request.roles), request.roles)
    content = "token" if "token" in found and "text" not in found else "text"
    needed = PREDICTION if request.role == PREDICTION and content not in found else content

    def rows(on_error: OnError) -> Iterable[Row]:
        listed = table_rows(path, request.roles, [needed], on_error)
        return hf_datasets.from_parquet(path, listed) if path.suffix.lower() == ".parquet" else listed

    return RecordReader(path, request, rows)


def answer_cells(document: Document, spans: Spans) -> dict[str, Any]:
    readable = (f"{' '.join(document.text[start:stop].split())} ({type})" for start, stop, type in spans)
    return {"spans": span_records(document, spans), "entities": "; ".join(readable)}
