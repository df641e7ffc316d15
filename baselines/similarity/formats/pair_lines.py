"""Two words and a number on each line, with no header, as MEN and RG-65 have. `#` opens a comment.

Predictions may be the numbers alone.
"""

import csv
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from baselines.core.errors import OnError, UserError, fail
from baselines.core.files.columns import Roles, Row, rows_of
from baselines.core.files.formats import Head
from baselines.core.reading import read_lines
from baselines.core.records import Record

COLUMNS = ("word1", "word2", "sim")
SEPARATORS = "\t;, "
NUMBER = re.compile(r"[-+\u2212]?[\d.,]*\d(e[-+]?\d+)?|true|false|nan?", re.IGNORECASE)


def fits(head: Head) -> bool:
    first = next((line for line in head.lines if not line.startswith("#")), "")
    cells = _cells(first, _separator(first))
    return len(cells) == len(COLUMNS) and bool(NUMBER.fullmatch(cells[-1].strip()))


def read(path: Path, roles: Roles, required: Sequence[str] = (), on_error: OnError = fail) -> Iterator[Row]:
    return rows_of(path, _records(path, on_error), roles, required, on_error)


def are_numbers(head: Head) -> bool:
    """`1,0` and `2,1` may be ids with labels, and not numbers with a decimal comma."""
    lines = [line.strip() for line in head.lines]
    may_have_ids = len({line.partition(",")[0] for line in lines if "," in line}) == len(lines)
    return all(map(NUMBER.fullmatch, lines)) and not may_have_ids


def read_numbers(path: Path, roles: Roles, required: Sequence[str], on_error: OnError) -> Iterator[Row]:
    records = ((where, {"sim": line}) for where, line in read_lines(path))
    return rows_of(path, records, roles, required, on_error)


def _records(path: Path, on_error: OnError) -> Iterator[tuple[str, Record]]:
    """The first pair sets the separator, and whether there are numbers. Inputs need none."""
    separator, width = "", 0
    for where, line in read_lines(path):
        if line.startswith("#") or not line.strip(SEPARATORS):
            continue
        cells = _cells(line, separator := separator or _separator(line))
        if len(cells) == (width := width or min(max(len(cells), 2), len(COLUMNS))):
            yield where, dict(zip(COLUMNS, cells, strict=False))
        else:
            expected = f"two words{' and a number' * (width > 2)}, separated by {separator!r}"
            on_error(UserError(f"{where}: expected {expected}. Mend the line, or start it with #."))


def _separator(line: str) -> str:
    return min(SEPARATORS, key=lambda mark: abs(len(_cells(line, mark)) - len(COLUMNS)))


def _cells(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True))
    return cells if any(cells[len(COLUMNS) :]) else cells[: len(COLUMNS)]  # a separator may end the line
