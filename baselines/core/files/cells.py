"""The value in one cell of a table."""

import ast
import json
import re
import warnings
from contextlib import suppress
from typing import Any

from baselines.core.records import parse_json

FORMULA_STARTS = ("=", "+", "-", "@")
# A string, a number or a closing bracket, and then a space in the place of a comma, as NumPy prints them.
ITEM = re.compile(r"""('(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|[\d\])])(\s++(?=['"\d\[(-]))?""")


def as_text(value: object) -> str:
    """Give a cell as a CSV file would hold it. Spreadsheets and pandas keep the number 7 as 7.0."""
    if isinstance(value, str):
        return value
    if value is None or value != value:  # NaN stands for an empty cell
        return ""
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def as_list(value: object, where: str) -> list[Any] | None:
    """Read a list, or one in JSON, or as Python or NumPy prints it. Give None for any other value."""
    cell = as_text(value).strip()
    if cell.startswith("[") and cell.endswith("]"):
        with suppress(json.JSONDecodeError):
            return list(parse_json(cell, where))
        with_commas = ITEM.sub(lambda item: item[1] + "," * bool(item[2]), cell)
        with (
            suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError),
            warnings.catch_warnings(action="ignore"),  # of unknown escapes
        ):
            return list(parse_json(json.dumps(ast.literal_eval(with_commas)), where))
    return None


def one_spacing(text: str) -> str:
    return " ".join(text.split())


def no_formula(cell: object) -> object:
    """A spreadsheet would run such a cell of a CSV file. After an apostrophe it is text."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(FORMULA_STARTS) else cell


def unguarded(cell: str) -> str:
    """Take away the apostrophe that `no_formula` added."""
    return cell[1:] if cell.startswith("'") and no_formula(cell[1:]) == cell else cell
