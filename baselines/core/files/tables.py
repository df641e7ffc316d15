"""Tables with a header, as spreadsheets and scripts save them: CSV, TSV, XLSX and Parquet."""

import csv
import io
import json
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from baselines.core.errors import OnError, UserError, fail, place, some
from baselines.core.files import parquet, workbooks
from baselines.core.reading import BINARY_TABLES, MAX_LINE_CHARACTERS, plain_name, stream_lines
from baselines.core.writing import write_text

SEPARATORS = "\t,;"
MAX_TITLE_LINES = 20
QUOTING = 'Put a cell that has quotes in quotes, and double its own: """Замок"" Кафки".'
FORMULA_STARTS = ("=", "+", "-", "@")
PREDICTED = "predicted_"  # goes before the name of an answer's column, if the user's table has that name

Rows = Iterator[tuple[str, list[Any]]]  # the place and the cells of each

_renamed: ContextVar[dict[str, str]] = ContextVar("renamed")


class Table(NamedTuple):
    header: Sequence[str]  # as the file spells it
    rows: Rows  # with a cell for each column, of the type that the file gives it


def names_table(path: Path) -> bool:
    return plain_name(path).suffix.lower() in (".tsv", ".csv") or is_binary_table(path)


def is_binary_table(path: Path) -> bool:
    return path.suffix.lower() in BINARY_TABLES


def read_table(
    path: Path, required: Collection[str], *, unnamed: Sequence[str] = (), on_error: OnError = fail
) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield the place and the cells, as text and by column, of each row that is not blank.

    `unnamed` has the columns of a file with no header, if there may be one. The first of them is a number.
    """
    header, rows = open_table(path, required, unnamed=unnamed, on_error=on_error)
    columns = column_names(header)
    for where, cells in rows:
        yield where, dict(zip(columns, map(as_text, cells), strict=True))


def with_answers(row: dict[str, str]) -> dict[str, str]:
    """Read back a row that `predict` wrote. Its answers replace the columns that had their names."""
    row = {name: cell[1:] if cell and no_formula(cell[1:]) == cell else cell for name, cell in row.items()}
    for name in sorted((name for name in row if name.startswith(PREDICTED)), key=len, reverse=True):
        row[name.removeprefix(PREDICTED)] = row[name]
    return row


def open_table(
    path: Path, required: Collection[str], *, unnamed: Sequence[str] = (), on_error: OnError = fail
) -> Table:
    if not is_binary_table(path):
        return _open_text(path, required, unnamed, on_error)
    found = {}
    for name, top in _tops(path).items():
        if header := _find_header(top, required, unnamed, path):
            found[name] = header
    if not found:
        raise _no_header(path, required)
    if len(found) > 1:
        raise UserError(f"{path}: the sheets {some(found)} all have these columns. Keep one, or join them.")
    [(name, (_, skipped, names))] = found.items()
    if path.suffix.lower() == ".parquet":
        rows = enumerate(parquet.read_rows(path), start=1)
    else:
        rows = enumerate(islice(workbooks.read_sheet(path, name), skipped, None), start=skipped + 1)
    return Table(names, _filled(((f"{path}, row {n}", row) for n, row in rows), names, on_error))


def as_text(value: object) -> str:
    """Give a cell as a CSV file would hold it. Spreadsheets and pandas keep the number 7 as 7.0."""
    if value is None or value != value:  # NaN stands for an empty cell
        return ""
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def no_formula(cell: object) -> object:
    """A spreadsheet would run such a cell of a CSV file. After an apostrophe it is text."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(FORMULA_STARTS) else cell


def write_table(path: Path, rows: Iterable[Sequence[object]], kind: str, separator: str = "\t") -> None:
    write_text(path, (_line(row, separator) for row in rows), kind)


def _line(row: Sequence[object], separator: str) -> str:
    """The writer quotes a line break only if it is in its own line end. So it is given both."""
    line = io.StringIO()
    csv.writer(line, delimiter=separator, lineterminator="\r\n").writerow(row)
    return line.getvalue().removesuffix("\r\n") + "\n"


def find_column(path: Path, names: Sequence[str]) -> str | None:
    """Give the first of `names` that heads a column, if one does."""
    headers = [
        (index, [name for name in names if name in column_names(row)])
        for top in _tops(path).values()
        for index, row in enumerate(top)
        if _may_be_header(top, index, names)
    ]
    return min(headers, key=lambda header: header[0])[1][0] if headers else None


def has_header(path: Path, required: Collection[str]) -> bool:
    return any(_find_header(top, required, (), path) for top in _tops(path).values())


@contextmanager
def renaming(column: str | None, name: str) -> Iterator[None]:
    """Within the block, a table that has this column is read as if it had that name."""
    token = _renamed.set({column_names([column])[0]: name} if column else {})
    try:
        yield
    finally:
        _renamed.reset(token)


def _with_new_names(row: list[str]) -> list[str]:
    if not (new := _renamed.get({})) or not new.keys() & set(columns := column_names(row)):
        return row
    new = {name: f"other_{name}" for name in new.values()} | new
    return [new.get(column, cell) for column, cell in zip(columns, row, strict=True)]


def _may_be_header(rows: Sequence[Sequence[str]], index: int, names: Collection[str]) -> bool:
    """A cell of data may be a plain word such as "text". The row above a header is narrower than it."""
    found = set(names) & set(column_names(rows[index]))
    if len(found) != 1 or not min(found).isalpha() or not index:
        return bool(found)
    above, own = (sum(map(bool, column_names(row))) for row in rows[index - 1 : index + 1])
    return above < own


def column_names(cells: Sequence[str]) -> list[str]:
    return ["_".join(cell.strip().strip('"').lower().replace("-", " ").split()) for cell in cells]


def _tops(path: Path) -> dict[str, list[list[str]]]:
    """Give the rows that may be the header, for each sheet, or for each separator that a file may have."""
    return {name: list(map(_with_new_names, top)) for name, top in _first_rows(path).items()}


def _first_rows(path: Path) -> dict[str, list[list[str]]]:
    if path.suffix.lower() == ".parquet":
        return {"": [parquet.read_schema(path).names]}
    if is_binary_table(path):
        sheets = {name: workbooks.read_sheet(path, name) for name in workbooks.sheet_names(path)}
        tops = {name: islice(rows, MAX_TITLE_LINES + 1) for name, rows in sheets.items()}
        return {name: [list(map(as_text, row)) for row in top] for name, top in tops.items()}
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    lines = list(islice(stream_lines(path), MAX_TITLE_LINES + 1))
    return {separator: [_split(line, separator) for line in lines] for separator in SEPARATORS}


def _split(line: str, separator: str) -> list[str]:
    """Split a line that may be a header, a title or neither."""
    return next(csv.reader([line.rstrip("\r\n")], delimiter=separator), [])


def _open_text(path: Path, required: Collection[str], unnamed: Sequence[str], on_error: OnError) -> Table:
    headers = {
        separator: header
        for separator, top in _tops(path).items()
        if (header := _find_header(top, required, unnamed, path))
    }
    if not headers:
        raise _no_header(path, required)
    separator = min(headers, key=lambda separator: headers[separator][0])
    _, skipped, names = headers[separator]
    columns = column_names(names)

    def rows() -> Rows:
        reader = csv.reader(islice(stream_lines(path), skipped, None), delimiter=separator, strict=True)
        while True:
            where = place(path, skipped + reader.line_num + 1)
            try:
                cells = next(reader, None)
            except csv.Error as error:
                raise UserError(f"{where}: not a row of a table ({error}). {QUOTING}") from None
            if cells is None:
                return
            if "".join(cells).strip() and (fault := _fault(cells, columns, required, separator)):
                on_error(UserError(f"{where}: {fault}"))
            else:
                yield where, cells

    return Table(names, _filled(rows(), names, on_error))


def _filled(rows: Rows, header: Sequence[str], on_error: OnError) -> Rows:
    """Leave out blank rows, and the header that joined files repeat. Give each other row all its cells."""
    columns = column_names(header)
    is_plain_word = len(columns) == 1 and columns[0].isalpha()  # which may well be a row's text too
    for where, cells in rows:
        texts = list(map(as_text, cells))
        if "".join(texts[len(header) :]).strip():
            on_error(UserError(f"{where}: a cell lies past the last column. Name its column in the header."))
        elif "".join(texts).strip() and (is_plain_word or column_names(_with_new_names(texts)) != columns):
            yield where, [*cells, *[None] * len(header)][: len(header)]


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
    rows: Sequence[list[str]], required: Collection[str], unnamed: Sequence[str], path: Path
) -> tuple[int, int, list[str]] | None:
    """Give the row that shows the layout, the number of rows before the data, and the columns."""
    for index, cells in enumerate(rows):
        columns = column_names(cells)
        if set(required) <= set(columns) and (len(columns) == 1 or _may_be_header(rows, index, required)):
            if repeated := [name for name, count in Counter(columns).items() if name and count > 1]:
                raise UserError(f"{place(path, index + 1)}: two columns are named {repeated[0]}. Keep one.")
            return index, index + 1, cells
        if unnamed and len(columns) > 1 and columns[0].isdigit():
            return index, index, list(unnamed)
    return None


def _no_header(path: Path, required: Collection[str]) -> UserError:
    widest = max((top[0] for top in _tops(path).values() if top), key=len, default=[])
    found = f" Its first row has {some([cell[:30] for cell in widest], 10)}." if len(widest) > 1 else ""
    how = "row" if is_binary_table(path) else "line, separated by tabs, commas or semicolons"
    return UserError(
        f"{path} has no header with the columns {', '.join(required)}. Name them on the first {how}.{found}"
    )
