"""spaCy's `Doc.to_json`, and its training examples: pairs of a text and {"entities": [...]}."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError
from baselines.core.reading import read_lines, read_text
from baselines.core.records import Record, parse_json

PAIR = re.compile(r'\[(\s*\[)?\s*"(?:[^"\\]|\\.)*+"\s*,\s*\{\s*"')
PAIR_EXAMPLE = '["Чехов жил", {"entities": [[0, 5, "PER"]]}]'


def standard(record: Record) -> Record:
    """A `Doc` has groups of spans under `spans`. Unlike its `ents`, they may overlap."""
    if _has_own_tokens(record):  # it leaves out `ents` if nothing has set them
        record = {"ents": []} | record
    groups = record.get("spans")
    if not (isinstance(groups, dict) and all(isinstance(group, list) for group in groups.values())):
        return record
    spans = [span for group in groups.values() for span in group]
    if isinstance(ents := record.get("ents"), list) and ents:  # a group with no labels is for another task
        spans = [*ents, *(span for span in spans if isinstance(span, dict) and span.get("label"))]
    return record | {"spans": spans} if groups or "ents" in record else record


def _has_own_tokens(record: Record) -> bool:
    tokens = record.get("tokens")
    first = tokens[0] if isinstance(tokens, list) and tokens else None
    return isinstance(first, dict) and "start" in first and "text" not in first


def holds_pairs(path: Path) -> bool:
    return bool(_first_pair(path))


def read_pairs(path: Path) -> Iterator[tuple[str, Record]]:
    """Read a pair from each line, or all of them from one array."""
    if (first := _first_pair(path)) and first[1]:
        pairs = enumerate(_parse(read_text(path), str(path)), start=1)
        listed = [(f"{path}, record {number}", pair) for number, pair in pairs]
    else:
        listed = [(where, _parse(line, where)) for where, line in read_lines(path)]
    for where, pair in listed:
        if not isinstance(pair, list) or list(map(type, pair)) != [str, dict]:
            raise UserError(f"{where}: expected a text and its entities, as in {PAIR_EXAMPLE}.")
        yield where, pair[1] | {"text": pair[0]}


def _first_pair(path: Path) -> re.Match[str] | None:
    return PAIR.match("".join(line.strip() for _, line in islice(read_lines(path), 5)))


def _parse(text: str, where: str) -> Any:
    try:
        value = parse_json(text, where)
        json.dumps(value, ensure_ascii=False).encode()  # half of a cut emoji could not be written again
    except ValueError as error:
        raise UserError(f"{where}: not valid JSON ({error}). Write pairs like {PAIR_EXAMPLE}.") from None
    return value
