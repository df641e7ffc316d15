"""Records in JSON Lines, or in one JSON list."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from baselines.core.errors import OnError, UserError, fail, place
from baselines.core.reading import read_lines, read_text

MAX_NESTING = 100
HALF_CHARACTER = re.compile("[\ud800-\udfff]")
Record = dict[str, Any]


def read_jsonl(path: Path, on_error: OnError = fail) -> Iterator[tuple[str, Record]]:
    """Yield the place and the object of each line, with its keys in lower case at every depth."""
    for where, line in read_lines(path):
        try:
            escapes = "\\ud" in line or "\\uD" in line
            record = _checked(parse_json(line.removeprefix("\ufeff"), where), where, escapes=escapes)
        except json.JSONDecodeError as error:
            on_error(UserError(f"{where}: {_fault(error)} Write one whole JSON object on each line."))
        except UserError as error:
            on_error(error)
        else:
            yield where, record


def read_json_records(path: Path, on_error: OnError = fail) -> Iterator[tuple[str, Record]]:
    """Yield as `read_jsonl` does, from JSON Lines, an indented object or one list. A string is a text."""
    first, second = [*(line.strip() for _, line in islice(read_lines(path), 2)), "", ""][:2]
    if not (first.startswith("[") or first.endswith(("{", "[")) or second.startswith('"')):
        yield from read_jsonl(path, on_error)
        return
    try:
        value = parse_json(read_text(path), str(path))
    except json.JSONDecodeError as error:
        raise UserError(f"{place(path, error.lineno)}: {_fault(error)} Mend it.") from None
    for number, record in enumerate(value if isinstance(value, list) else [value], start=1):
        where = f"{path}, record {number}"
        yield where, _checked({"text": record} if isinstance(record, str) else record, where, escapes=True)


def parse_json(text: str, where: str) -> Any:
    """Raise `JSONDecodeError` for bad syntax, and our own error for what is valid but cannot be taken."""
    too_deep = f"{where}: brackets are nested over the limit of {MAX_NESTING} deep. Check the file."
    try:
        value = _DECODER.decode(text)
    except json.JSONDecodeError:
        raise
    except RecursionError:
        raise UserError(too_deep) from None
    except ValueError as error:
        raise UserError(f"{where}: {str(error).partition(';')[0]}. Mend the record.") from None
    if text.count("[") + text.count("{") > MAX_NESTING and _depth(value) > MAX_NESTING:
        raise UserError(too_deep)
    return value


def _lower_keys(pairs: list[tuple[str, Any]]) -> Record:
    record: Record = {}
    for key, value in pairs:
        if record.setdefault(key.lower(), value) is not value and record[key.lower()] != value:
            raise ValueError(f"the key {key!r} comes twice, with different values")
    return record


_DECODER = json.JSONDecoder(object_pairs_hook=_lower_keys)


def _depth(value: object) -> int:
    depth, level = 0, [value]
    while holders := [node for node in level if isinstance(node, dict | list)]:
        depth += 1
        level = [child for node in holders for child in (node.values() if isinstance(node, dict) else node)]
    return depth


def _fault(error: json.JSONDecodeError) -> str:
    return f"not valid JSON ({error.msg}, column {error.colno})."


def _checked(record: object, where: str, *, escapes: bool) -> Record:
    if escapes and HALF_CHARACTER.search(json.dumps(record, ensure_ascii=False)):
        raise UserError(f"{where}: a \\u escape is half of a character, as in a cut emoji. Remove it.")
    if not isinstance(record, dict):
        raise UserError(f"{where}: not a JSON object. Write each record as one object, in braces.")
    return record
