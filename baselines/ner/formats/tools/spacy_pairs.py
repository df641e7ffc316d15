"""spaCy's training examples: pairs of a text and {"entities": [...]}, on each line or in one array."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError
from baselines.core.files.columns import rows_of
from baselines.core.files.formats import Head
from baselines.core.reading import read_lines, read_text
from baselines.core.records import Record, parse_json
from baselines.ner.formats.raw import RawDocument, Request
from baselines.ner.formats.records import RecordReader

PAIR = re.compile(r'\s*\[(\s*\[)?\s*"(?:[^"\\]|\\.)*+"\s*,\s*\{\s*"')
EXAMPLE = '["Чехов жил", {"entities": [[0, 5, "PER"]]}]'


def fits(head: Head) -> bool:
    return bool(PAIR.match("".join(head.lines[:5])))


def read(path: Path, request: Request) -> Iterable[RawDocument]:
    records = list(_records(path))
    return RecordReader(path, request, lambda _: rows_of(path, records, request.roles))


def _records(path: Path) -> Iterator[tuple[str, Record]]:
    if (first := PAIR.match("".join(Head(path).lines[:5]))) and first[1]:
        pairs = enumerate(_parse(read_text(path), str(path)), start=1)
        listed = [(f"{path}, record {number}", pair) for number, pair in pairs]
    else:
        listed = [(where, _parse(line, where)) for where, line in read_lines(path)]
    for where, pair in listed:
        if not isinstance(pair, list) or list(map(type, pair)) != [str, dict]:
            raise UserError(f"{where}: expected a text and its entities, as in {EXAMPLE}.")
        yield where, pair[1] | {"text": pair[0]}


def _parse(text: str, where: str) -> Any:
    try:
        value = parse_json(text, where)
        json.dumps(value, ensure_ascii=False).encode()  # half of a cut emoji could not be written again
    except ValueError as error:
        raise UserError(f"{where}: not valid JSON ({error}). Write pairs like {EXAMPLE}.") from None
    return value
