"""A list of names in one cell of a table, as people type it and as programs write it."""

import ast
import json
import re
from contextlib import suppress
from typing import Any

SEPARATOR = re.compile(r"[|;；、\r\n]|<br\s*/?>")
COMMA = re.compile(r"，|(?<!\d),|,(?!\d)")  # but not that of 1,2-dichloroethane
QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""")


def as_list(cell: str) -> list[Any] | None:
    """Read a list in JSON, or as Python or NumPy prints it. Give None if the cell is no list."""
    if not (cell.startswith("[") and cell.endswith("]")):
        return None
    with suppress(ValueError, RecursionError):
        return list(json.loads(cell))
    with suppress(ValueError, SyntaxError, TypeError, RecursionError):
        if re.fullmatch(r"\[[\s,]*\]", QUOTED.sub("", cell)):  # Python would join NumPy's ['a' 'b'] as 'ab'
            return [ast.literal_eval(quoted) for quoted in QUOTED.findall(cell)]
        return list(ast.literal_eval(cell))
    return None


def names_in(cell: str, *, at_commas: bool) -> list[str]:
    listed = as_list(cell := cell.strip())
    if listed is None:
        parts = SEPARATOR.split(cell)
        listed = [name for part in parts for name in COMMA.split(part)] if at_commas else parts
    return [text for name in listed if name is not None and (text := str(name).strip())]
