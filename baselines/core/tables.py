"""Tables with a header, as spreadsheets and scripts save them."""

import csv
import io
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from baselines.core.errors import OnError, UserError, fail, place
from baselines.core.reading import MAX_LINE_CHARACTERS, stream_lines
from baselines.core.writing import write_text

SEPARATORS = "\t,;"
MAX_TITLE_LINES = 20
QUOTING = 'Put a cell that has quotes in quotes, and double its own: """Замок"" Кафки".'


def read_table(
    path: Path, required: Collection[str], *, unnamed: Sequence[str] = (), on_error: OnError = fail
) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield the place and the cells, by column, of each row that is not blank.

    `unnamed` has the columns of a file with no header, if there may be one. The first of them is a number.
    """
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    lines = stream_lines(path)
    top = list(islice(lines, MAX_TITLE_LINES + 1))
    skipped, separator, columns = _find_header(top, required, unnamed, path)
    reader = csv.reader(chain(top[skipped:], lines), delimiter=separator, strict=True)
    while True:
        where = place(path, skipped + reader.line_num + 1)
        try:
            cells = next(reader, None)
        except csv.Error as error:
            raise UserError(f"{where}: not a row of a table ({error}). {QUOTING}") from None
        if cells is None:
            return
        if "".join(cells).strip() and column_names(cells) != columns:  # joined files repeat their header
            if fault := _fault(cells, columns, required, separator):
                on_error(UserError(f"{where}: {fault}"))
            else:
                yield where, dict(zip(columns, cells + [""] * len(columns), strict=False))


def write_table(path: Path, rows: Iterable[Sequence[object]], kind: str) -> None:
    write_text(path, map(_line, rows), kind)


def _line(row: Sequence[object]) -> str:
    """The writer quotes a line break only if it is in its own line end. So it is given both."""
    line = io.StringIO()
    csv.writer(line, delimiter="\t", lineterminator="\r\n").writerow(row)
    return line.getvalue().removesuffix("\r\n") + "\n"


def find_column(path: Path, names: Sequence[str]) -> str | None:
    """Give the first of `names` that heads a column, if one does."""
    top = islice(stream_lines(path), MAX_TITLE_LINES + 1)
    cells = {cell for line in top for separator in SEPARATORS for cell in column_names(line.split(separator))}
    return next((name for name in names if name in cells), None)


def _fault(cells: list[str], columns: list[str], required: Collection[str], separator: str) -> str | None:
    if "".join(cells[len(columns) :]).strip() or set(required) & set(columns[len(cells) :]):
        return (
            f"{len(cells)} cells under {len(columns)} columns. Give each column a cell, and put "
            f"one that has {separator!r} or a line break in quotes, with no space before them."
        )
    row_tabs = max(len(columns) - 1, 1) if len(cells) == len(columns) else 1
    if separator == "\t" and any("\t" in c.partition("\n")[2] and c.count("\t") >= row_tabs for c in cells):
        return f"a quote opens a cell that takes in the rows below. {QUOTING}"
    return None


def _find_header(
    lines: Sequence[str], required: Collection[str], unnamed: Sequence[str], path: Path
) -> tuple[int, str, list[str]]:
    for number, line in enumerate(lines, start=1):
        for separator in SEPARATORS:
            columns = column_names(line.split(separator))
            if set(required) <= set(columns):
                if repeated := [name for name, count in Counter(columns).items() if name and count > 1]:
                    raise UserError(f"{place(path, number)}: two columns are named {repeated[0]}. Keep one.")
                return number, separator, columns
            if unnamed and columns[0].isdigit() and len(columns) > 1:
                return number - 1, separator, list(unnamed)
    raise UserError(
        f"{path} has no header with the columns {', '.join(required)}. "
        "Name them on the first line, separated by tabs, commas or semicolons."
    )


def column_names(cells: Sequence[str]) -> list[str]:
    return ["_".join(cell.strip().strip('"').lower().replace("-", " ").split()) for cell in cells]
