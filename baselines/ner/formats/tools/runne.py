"""RuNNE's JSON Lines: the text under `sentences`, and under `ners` spans whose ends are inclusive."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from baselines.core.errors import UserError
from baselines.core.files.columns import PREDICTION, json_rows
from baselines.core.files.formats import Head, is_json
from baselines.core.files.offsets import Counting
from baselines.core.records import read_json_records
from baselines.core.writing import write_text
from baselines.ner.formats.raw import RawDocument, Request
from baselines.ner.formats.records import RecordReader
from baselines.ner.spans import Document, Spans

KEYS = {"text": "sentences", "gold": "ners", PREDICTION: "ners"}
OWN_KEY = re.compile(r'"ners"\s*:\s*\[|"sentences"\s*:\s*"', re.IGNORECASE)
INCLUSIVE = Counting("the last character in", stop=1)


def fits(head: Head) -> bool:
    """Other files have `ners` too, with exclusive ends. RuNNE's has its text in `sentences`, or has none."""
    if "ners" in head.path.columns.values() or not (is_json(head) and OWN_KEY.search("".join(head.lines))):
        return False
    _, first = next(read_json_records(head.path, lambda _: None), ("", {}))
    if "sentences" in first:
        return isinstance(first["sentences"], str) and "text" not in first
    others = (value for key, value in first.items() if key not in ("id", "ners"))
    return "ners" in first and not any(isinstance(value, str | list) for value in others)


def read(path: Path, request: Request) -> Iterator[RawDocument]:
    roles = {role: [*names, KEYS[role]] if role in KEYS else names for role, names in request.roles.items()}
    spans = on_spaces = 0
    for raw in RecordReader(path, request, partial(json_rows, path, roles, ())):
        if raw.column == "ners":
            spans += len(raw.spans)
            on_spaces += sum((raw.text or "")[span.stop : span.stop + 1].isspace() for span in raw.spans)
        yield raw._replace(countings=(INCLUSIVE,)) if raw.column == "ners" else raw
    if on_spaces > spans / 4:
        raise UserError(
            f"{path}: RuNNE's ends are inclusive, but {on_spaces} of these {spans} lie on a space. "
            "Subtract 1 from each, or add read_as=jsonl columns.text=sentences columns.gold=ners."
        )


def write(path: Path, answers: Iterable[tuple[Document, Spans]]) -> None:
    """The organisers' scorer opens test.jsonl in the zip, and looks its ids up as numbers."""

    def line(document: Document, spans: Spans) -> str:
        id = int(document.id) if re.fullmatch(r"0|[1-9][0-9]{0,14}", document.id) else document.id
        ners = [[start, stop - 1, type] for start, stop, type in sorted(spans)]
        return json.dumps({"id": id, "ners": ners}, ensure_ascii=False) + "\n"

    write_text(path, (line(*answer) for answer in answers), member="test.jsonl")
