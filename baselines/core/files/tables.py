"""Tables with a header, as spreadsheets and scripts save them: CSV, TSV, XLSX and Parquet."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from baselines.core.errors import OnError, UserError, fail, place, some
from baselines.core.files import parquet, workbooks
from baselines.core.files.cells import as_text
from baselines.core.files.source import Source
from baselines.core.reading import BINARY_TABLES, MAX_LINE_CHARACTERS, stream_lines
from baselines.core.writing import write_text

SEPARATORS = "\t,;"
MAX_TITLE_LINES = 20
QUOTING = 'Put a cell that has quotes in quotes, and double its own: """Замок"" Кафки".'
COLUMN_NAME = re.compile(r"[\w#:.()]{0,40}")

Lines = Iterator[tuple[str, list[Any]]]  # the place and the cells of each row


class Table(NamedTuple):
    header: Sequence[str]  # as the file spells it
    rows: Lines  # with a cell for each column, of the type that the file gives it


class Needed(NamedTuple):
    """A column that a header must have, under any of these names."""

    title: str
    names: Collection[str]
    role: str = ""  # if `columns.<role>=` can give it another name


class Header(NamedTuple):
    line: int  # the index of the row that shows the layout
    skipped: int  # rows before the data
    cells: list[str]


def is_binary_table(path: Path) -> bool:
    return path.suffix.lower() in BINARY_TABLES


def column_name(cell: str) -> str:
    return "_".join(cell.strip().strip('"').lower().replace("-", " ").split())


def column_names(cells: Sequence[str]) -> list[str]:
    return list(map(column_name, cells))


def read_table(
    path: Path, required: Collection[str], *, unnamed: Sequence[str] = (), on_error: OnError = fail
) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield the place and the cells of each row, for a table whose columns have fixed names.

    `unnamed` has the columns of a file with no header, if there may be one. The first of them is a number.
    """
    needed = [Needed(name, [name]) for name in required]
    header, rows = open_table(path, needed, unnamed=unnamed, on_error=on_error)
    columns = column_names(header)
    for where, cells in rows:
        yield where, dict(zip(columns, map(as_text, cells), strict=True))


def open_table(
    path: Path, needed: Sequence[Needed], *, unnamed: Sequence[str] = (), on_error: OnError = fail
) -> Table:
    if not (headers := _headers(path, needed, unnamed)):
        raise _no_header(path, needed)
    if len(headers) > 1 and is_binary_table(path):
        raise UserError(f"{path}: the sheets {some(headers)} all have these columns. Keep one, or join them.")
    # Under a wrong separator, a header may still seem to have a needed column, but it has fewer in all.
    name = min(headers, key=lambda name: (headers[name].line, -len(headers[name].cells)))
    header = headers[name]
    if repeated := [c for c, count in Counter(column_names(header.cells)).items() if c and count > 1]:
        raise UserError(f"{place(path, header.line + 1)}: two columns are named {repeated[0]}. Keep one.")
    if not is_binary_table(path):
        rows = _text_rows(path, name, header, {n for column in needed for n in column.names}, on_error)
    elif path.suffix.lower() == ".parquet":
        rows = ((f"{path}, row {n}", row) for n, row in enumerate(parquet.read_rows(path), start=1))
    else:
        numbered = islice(enumerate(workbooks.read_sheet(path, name), start=1), header.skipped, None)
        rows = ((f"{path}, row {n}", row) for n, row in numbered)
    return Table(header.cells, _filled(rows, header.cells, on_error))


def has_header(path: Path, needed: Sequence[Needed], *, is_certain: bool = True) -> bool:
    """Unless the file is certain to be a table, its header must have names that cannot be prose."""
    named = column_names(list(Source.of(path).columns.values()))
    telling = {name for column in needed for name in column.names if "_" in name or name in named}
    return any(
        is_certain
        or telling & {cell.strip().lower() for cell in header.cells}
        or _are_names(header.cells, mark)
        for mark, header in _headers(path, needed).items()
    )


def _are_names(cells: Sequence[str], separator: str) -> bool:
    names = column_names(cells)
    is_spaced = separator != "\t" and "id" not in names and any(cell.startswith(" ") for cell in cells)
    return len(names) > 1 and not is_spaced and all(map(COLUMN_NAME.fullmatch, names))


def write_table(path: Path, rows: Iterable[Sequence[object]], kind: str, separator: str = "\t") -> None:
    write_text(path, (_line(row, separator) for row in rows), kind)


def write_named_table(
    path: Path, rows: Iterable[Sequence[object]], kind: str, types: Sequence[Any] = ()
) -> None:
    """Write the kind of table that a suffix names, or else one with tabs. `types` are for Parquet."""
    if not is_binary_table(path):
        write_table(path, rows, *((".csv", ",") if kind == ".csv" else (".tsv", "\t")))
    elif kind == ".xlsx":
        workbooks.write_sheet(path, rows)
    else:
        parquet.write_rows(path, rows, types)


def _line(row: Sequence[object], separator: str) -> str:
    """The writer quotes a line break only if it is in its own line end. So it is given both."""
    line = io.StringIO()
    csv.writer(line, delimiter=separator, lineterminator="\r\n").writerow(row)
    return line.getvalue().removesuffix("\r\n") + "\n"


def first_rows(path: Path) -> dict[str, list[list[str]]]:
    """Give the rows that may be the header, for each sheet, or for each separator that a file may have."""
    if is_binary_table(path):
        return _first_binary_rows(path, path.exists() and (path.stat().st_mtime_ns, path.stat().st_size))
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    lines = [line.rstrip("\r\n") for line in islice(stream_lines(path), MAX_TITLE_LINES + 1)]
    return {mark: [next(csv.reader([line], delimiter=mark), []) for line in lines] for mark in SEPARATORS}


@lru_cache(16)  # opening a workbook reads all of its strings
def _first_binary_rows(path: Path, _version: object) -> dict[str, list[list[str]]]:
    if path.suffix.lower() == ".parquet":
        return {"": [parquet.read_schema(path).names]}
    tops = workbooks.first_rows(path, MAX_TITLE_LINES + 1)
    return {name: [list(map(as_text, row)) for row in top] for name, top in tops.items()}


def _text_rows(
    path: Path, separator: str, header: Header, required: Collection[str], on_error: OnError
) -> Lines:
    columns = column_names(header.cells)
    reader = csv.reader(islice(stream_lines(path), header.skipped, None), delimiter=separator, strict=True)
    while True:
        where = place(path, header.skipped + reader.line_num + 1)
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


def _filled(rows: Lines, header: Sequence[str], on_error: OnError) -> Lines:
    """Leave out blank rows, and the header that joined files repeat. Give each other row all its cells."""
    columns = column_names(header)
    is_plain_word = len(columns) == 1 and columns[0].isalpha()  # which may well be a row's text too
    for where, cells in rows:
        texts = list(map(as_text, cells))
        if "".join(texts[len(header) :]).strip():
            on_error(UserError(f"{where}: a cell lies past the last column. Name its column in the header."))
        elif "".join(texts).strip() and (is_plain_word or not _repeats(texts, columns)):
            yield where, [*cells, *[None] * len(header)][: len(header)]


def _repeats(cells: Sequence[str], columns: Sequence[str]) -> bool:
    return len(cells) == len(columns) and all(map(str.__eq__, map(column_name, cells), columns))


def _fault(cells: list[str], columns: list[str], required: Collection[str], separator: str) -> str | None:
    if "".join(cells[len(columns) :]).strip() or set(required) & set(columns[len(cells) :]):
        return (
            f"{len(cells)} cells under {len(columns)} columns. Give each column a cell, and put "
            f"one that has {separator!r} or a line break in quotes, with no space before them."
        )
    row_tabs = max(len(columns) - 1, 1) if len(cells) == len(columns) else 1

    def takes_rows(cell: str) -> bool:
        """Lines that are wider than the table, as in a cell of CoNLL-U, are no rows of it."""
        tabs = [line.count("\t") for line in cell.split("\n")[1:] if "\t" in line]
        return bool(tabs) and cell.count("\t") >= row_tabs and not min(tabs) >= len(columns) > 1

    if separator == "\t" and any("\n" in cell and takes_rows(cell) for cell in cells):
        return f"a quote opens a cell that takes in the rows below. {QUOTING}"
    return None


def _headers(path: Path, needed: Sequence[Needed], unnamed: Sequence[str] = ()) -> dict[str, Header]:
    found = {name: _find_header(top, needed, unnamed) for name, top in first_rows(path).items()}
    return {name: header for name, header in found.items() if header}


def _find_header(
    rows: Sequence[list[str]], needed: Sequence[Needed], unnamed: Sequence[str]
) -> Header | None:
    widths = [sum(map(bool, column_names(row))) for row in rows]
    for index, cells in enumerate(rows):
        columns = column_names(cells)
        found = [set(column.names).intersection(columns) for column in needed]
        # A cell of data may be a plain word such as "text". A title above a header is narrower than it.
        is_one_word = len(names := set().union(*found)) == 1 and min(names).isalpha()
        if all(found) and not (
            is_one_word and index and len(cells) > 1 and widths[index - 1] >= widths[index]
        ):
            return Header(index, index + 1, cells)
        if unnamed and len(columns) > 1 and columns[0].isdigit():
            return Header(index, index, list(unnamed))
    return None


def describe_first_row(path: Path) -> str:
    widest = max((top[0] for top in first_rows(path).values() if top), key=len, default=[])
    return f" Its first row has {some([cell[:30] for cell in widest], 10)}." if len(widest) > 1 else ""


def _no_header(path: Path, needed: Sequence[Needed]) -> UserError:
    tops, found = first_rows(path).values(), describe_first_row(path)
    how = "row" if is_binary_table(path) else "line, separated by tabs, commas or semicolons"
    met = {column_name(cell) for top in tops for row in top for cell in row}
    roles = [column.role for column in needed if column.role and met.isdisjoint(column.names)]
    keys = " and ".join("text_column=" if role == "text" else f"columns.{role}=" for role in roles)
    return UserError(
        f"{path} has no header with the columns {', '.join(column.title for column in needed)}. "
        f"Name them on the first {how}{f', or name your own with {keys}' * bool(keys)}.{found}"
    )
