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
from baselines.core.writing import write_text
from baselines.ner.formats.raw import RawDocument, Request
from baselines.ner.formats.records import RecordReader
from baselines.ner.spans import Document, Spans

KEYS = {"text": "sentences", "gold": "ners", PREDICTION: "ners"}
OWN_KEY = re.compile(r'"ners"\s*:\s*\[|"sentences"\s*:\s*"', re.IGNORECASE)
TEXT_KEY = re.compile(r'"text"\s*:', re.IGNORECASE)
INCLUSIVE = Counting("the last character in", stop=1)


def fits(head: Head) -> bool:
    top = "".join(head.lines)
    return is_json(head) and bool(OWN_KEY.search(top)) and not TEXT_KEY.search(top)


def read(path: Path, request: Request) -> Iterator[RawDocument]:
    roles = {role: [*names, KEYS[role]] if role in KEYS else names for role, names in request.roles.items()}
    for raw in RecordReader(path, request, partial(json_rows, path, roles, ())):
        if raw.column != "ners":
            yield raw
            continue
        on_spaces = sum((raw.text or "")[span.stop : span.stop + 1].isspace() for span in raw.spans)
        if on_spaces > max(1, len(raw.spans) / 2):
            raise UserError(
                f"{raw.where}: RuNNE's ends are inclusive, but most of these lie on a space. Subtract 1 from "
                "each, or read them as exclusive: read_as=jsonl columns.text=sentences columns.gold=ners."
            )
        yield raw._replace(countings=(INCLUSIVE,))


def write(path: Path, answers: Iterable[tuple[Document, Spans]]) -> None:
    """The organisers' scorer opens test.jsonl in the zip, and looks its ids up as numbers."""

    def line(document: Document, spans: Spans) -> str:
        id = int(document.id) if re.fullmatch(r"0|[1-9][0-9]{0,14}", document.id) else document.id
        ners = [[start, stop - 1, type] for start, stop, type in sorted(spans)]
        return json.dumps({"id": id, "ners": ners}, ensure_ascii=False) + "\n"

    write_text(path, (line(*answer) for answer in answers), member="test.jsonl")
