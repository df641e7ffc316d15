"""Excel's .xlsx files, as rows of values."""

import datetime
import io
import math
import re
import tempfile
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError, first_line
from baselines.core.reading import require_unpacked_size
from baselines.core.writing import needing_room, staged

MAX_ROWS, MAX_CELL_CHARACTERS, MAX_EXACT_NUMBER = 1_048_576, 32_767, 10**15  # Excel's own limits
MAX_GAPS, GAPS_PER_CELL = 2_000_000, 20
UNFIT_FOR_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]")  # Excel writes these as _x000D_ and the like


def sheet_names(path: Path) -> list[str]:
    with _opened(path, computed=True) as book:
        return [sheet.title for sheet in book.worksheets if sheet.sheet_state == "visible"]


def read_sheet(path: Path, name: str) -> Iterator[list[Any]]:
    """A formula gives its value. Scripts save text that starts with = as a formula that has none."""
    from openpyxl.cell.read_only import EMPTY_CELL
    from openpyxl.utils.escape import unescape

    with _opened(path, computed=True) as computed, _opened(path, computed=False) as typed:
        for book in (computed, typed):
            book[name].reset_dimensions()  # some programs state too small a size
        gaps, stated = 0, 0
        rows = zip(computed[name].iter_rows(), typed[name].values, strict=True)
        for number, (values, formulas) in enumerate(rows, start=1):
            # openpyxl fills in the gaps between the cells that a file states, however wide they are.
            own = sum(cell is not EMPTY_CELL for cell in values) if values else 0
            gaps, stated = gaps + (len(values) or 1) - own, stated + own
            if number > MAX_ROWS or gaps > MAX_GAPS + GAPS_PER_CELL * stated:
                raise UserError(
                    f"{path}, row {number}: the sheet has too many rows or empty cells. "
                    "Copy the table alone into a new workbook."
                )
            row = [
                formula if cell.value is None and cell.data_type == "n" else cell.value
                for cell, formula in zip(values, formulas, strict=True)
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
    cell = WriteOnlyCell(sheet, UNFIT_FOR_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", str(value)))
    cell.data_type = "s"  # or a text that starts with = would be a formula
    return cell


@contextmanager
def _opened(path: Path, *, computed: bool) -> Iterator[Any]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(path) as archive:
            require_unpacked_size(sum(entry.file_size for entry in archive.infolist()), path)
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions, which we do not read
            book = load_workbook(path, read_only=True, data_only=computed)
        with closing(book):
            yield book
    except UserError:
        raise
    except Exception as error:  # zipfile, the XML parser and openpyxl each have types of their own
        raise UserError(f"{path} cannot be read as a workbook: {first_line(error)}.") from None
