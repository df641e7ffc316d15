"""Excel's .xlsx files, as rows of values."""

import datetime
import io
import math
import pickle
import re
import tempfile
import warnings
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from baselines.core.digests import file_digest
from baselines.core.errors import UserError, first_line
from baselines.core.reading import require_unpacked_size
from baselines.core.writing import needing_room, staged

MAX_ROWS, MAX_CELL_CHARACTERS, MAX_EXACT_NUMBER = 1_048_576, 32_767, 10**15  # Excel's own limits
MAX_GAPS, GAPS_PER_CELL = 2_000_000, 20
ROWS_PER_PIECE = 100
UNFIT_FOR_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]")  # Excel writes these as _x000D_ and the like


def first_rows(path: Path, count: int) -> dict[str, list[list[Any]]]:
    """Give the top of each visible sheet."""
    with _reading(path) as digest:
        sheets = _opened(path, digest, computed=False).worksheets
        names = [sheet.title for sheet in sheets if sheet.sheet_state == "visible"]
        return {name: list(islice(_rows(path, digest, name), count)) for name in names}


def read_sheet(path: Path, name: str) -> Iterator[list[Any]]:
    with _reading(path) as digest:
        pieces = _pieces(path, digest, name)
    for piece in pieces:
        yield from pickle.loads(zlib.decompress(piece))


@lru_cache(4)
def _pieces(path: Path, digest: str, name: str) -> list[bytes]:
    """Keep the rows, compressed: a command goes over a table several times, and XML is slow to parse."""
    rows, pieces = _rows(path, digest, name), []
    while piece := list(islice(rows, ROWS_PER_PIECE)):
        pieces.append(zlib.compress(pickle.dumps(piece), level=1))
    _opened.cache_clear()
    return pieces


def _rows(path: Path, digest: str, name: str) -> Iterator[list[Any]]:
    """A formula gives its value. Scripts save text that starts with = as a formula that has none."""
    from openpyxl.cell.read_only import EMPTY_CELL
    from openpyxl.utils.escape import unescape

    def numbered(*, computed: bool) -> Iterator[tuple[int, Any]]:
        sheet = _opened(path, digest, computed=computed)[name]
        sheet.reset_dimensions()  # some programs state too small a size
        yield from enumerate(sheet.iter_rows(), start=1)

    gaps, stated = 0, 0
    results = numbered(computed=True)  # a second pass, which goes only as far as the last formula
    for number, cells in numbered(computed=False):
        # openpyxl fills in the gaps between the cells that a file states, however wide they are.
        own = sum(cell is not EMPTY_CELL for cell in cells) if cells else 0
        gaps, stated = gaps + (len(cells) or 1) - own, stated + own
        if number > MAX_ROWS or gaps > MAX_GAPS + GAPS_PER_CELL * stated:
            raise UserError(
                f"{path}, row {number}: the sheet has too many rows or empty cells. "
                "Copy the table alone into a new workbook."
            )
        row = [cell.value for cell in cells]
        if any(cell.data_type == "f" for cell in cells):
            values = next(values for at, values in results if at == number)
            row = [
                formula if cell.value is None and cell.data_type == "n" else cell.value
                for cell, formula in zip(values, row, strict=True)
            ]
        yield [unescape(value) if isinstance(value, str) else value for value in row]


def write_sheet(path: Path, rows: Iterable[Sequence[object]]) -> None:
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    packed = io.BytesIO()  # openpyxl leaves a zip open if it cannot write it, and that fails again later
    with needing_room(Path(tempfile.gettempdir())):  # where openpyxl keeps the rows
        try:
            for number, row in enumerate(rows, start=1):
                if number > MAX_ROWS or any(len(str(value)) > MAX_CELL_CHARACTERS for value in row):
                    raise UserError(
                        f"{path}, row {number}: a sheet holds {MAX_ROWS:,} rows, and a cell holds "
                        f"{MAX_CELL_CHARACTERS:,} characters. Write .csv or .parquet instead."
                    )
                sheet.append([_cell(sheet, value) for value in row])
            sheet.close()
        except BaseException:
            with suppress(Exception):  # it would hide the first error
                sheet.close()
                book.save(packed)  # this removes the rows' temporary file
            raise
    book.save(packed)
    with staged(path) as draft:
        draft.write_bytes(packed.getbuffer())


def _cell(sheet: Any, value: Any) -> Any:
    from openpyxl.cell import WriteOnlyCell

    is_long_id = isinstance(value, int) and abs(value) >= MAX_EXACT_NUMBER
    has_zone = isinstance(value, datetime.datetime) and value.tzinfo
    if not (isinstance(value, str) or is_long_id or has_zone or value in (math.inf, -math.inf)):
        return value
    text = UNFIT_FOR_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", str(value))
    if not text.startswith(("=", "#")):  # a cell object is slower to write
        return text
    cell = WriteOnlyCell(sheet, text)
    cell.data_type = "s"  # or the text would be a formula, or an error such as #N/A
    return cell


@lru_cache(2)  # opening a workbook reads all of its strings
def _opened(path: Path, _digest: str, *, computed: bool) -> Any:
    """The workbook is read from memory, so that it holds no file open."""
    from openpyxl import load_workbook

    with zipfile.ZipFile(path) as archive:
        require_unpacked_size(sum(entry.file_size for entry in archive.infolist()), path)
    with warnings.catch_warnings(action="ignore"):  # of styles and extensions, which we do not read
        return load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=computed)


@contextmanager
def _reading(path: Path) -> Iterator[str]:
    """Yield the file's digest, which tells the caches when it has changed."""
    try:
        yield file_digest(path)
    except (UserError, ImportError):  # a scoring program has no openpyxl, and says so itself
        raise
    except Exception as error:  # zipfile, the XML parser and openpyxl each have types of their own
        raise UserError(f"{path} cannot be read as a workbook: {first_line(error)}.") from None
