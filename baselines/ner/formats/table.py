"""Tables with a document in each row. A table with a token in each row is CoNLL."""

import ast
import json
import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice, starmap, takewhile
from pathlib import Path
from typing import Any

from baselines.core.errors import OnError, UserError
from baselines.core.files.tables import (
    SEPARATORS,
    column_names,
    find_column,
    names_table,
    read_table,
    with_answers,
)
from baselines.core.ids import are_distinct
from baselines.core.reading import read_lines
from baselines.core.records import Record, is_jsonl, parse_json
from baselines.ner import bio
from baselines.ner.formats import jsonl, tokenized
from baselines.ner.formats.columns import (
    GROUP_NAME,
    LAYER_NAME,
    TAG_NAMES,
    TOKEN_NAMES,
    is_phrase,
    row_number,
)
from baselines.ner.formats.entries import TEXT_KEYS, Role
from baselines.ner.spans import Document, Spans

# A table of predictions may lack the text, and Label Studio's may give it any name.
OTHER_SIGNS = ("spans", "predicted_spans", "annotation_id", *tokenized.TOKEN_KEYS, "entities")
GUESSED = TEXT_KEYS[1:]
NUMBER = re.compile(r"[\d.,+-]*")
COLUMN_NAME = re.compile(r"[\w#:.()]{0,40}")
STRINGS_WITHOUT_COMMA = re.compile(r"[^\[,\s]['\"]\s+['\"][^\],]")
TOP_ROWS = 200

Row = Mapping[str, str]

log = logging.getLogger(__name__)


def key_column(path: Path) -> str | None:
    """Name a column that shows that the file is a table of documents, if it is one."""
    names: Sequence[str] = (*TEXT_KEYS, *OTHER_SIGNS)
    if not names_table(path):
        header = _header_of_text_file(path)
        names = [name for name in names if name in header and (name in ("text", "spans") or "id" in header)]
    if not (names and (column := find_column(path, names))):
        return None
    rows = _top(path, column)
    if words := find_column(path, ("token", "word", "form")):
        tokens = _top(path, words)
        if tokens and (not rows or min(tokens) < min(rows)):  # what looked like a header is a token's row
            return None
    if not rows:  # a lone quote is a token in CoNLL, and a fault in a table, which its reader will name
        return None if words or find_column(path, (*TAG_NAMES, "o")) else column
    cells = {name: [row[name].strip() for row in rows.values()] for name in rows[min(rows)]}
    # A column named sentence or review may hold their numbers.
    column = next((n for n in names if n in cells and not (n in GUESSED and _are_numbers(cells[n]))), None)
    return column if column and not _holds_tokens(cells, column) else None


def tell_of_guess(path: Path, column: str | None) -> None:
    if column in GUESSED:
        log.info("%s has no column named text, so the texts are read from %s.", path, column)


def _header_of_text_file(path: Path) -> list[str]:
    """A file with another name, as from a pipe, is a table only if its first line cannot be prose."""
    line = "" if is_jsonl(path) else next((line for _, line in read_lines(path)), "")
    for separator in filter(line.__contains__, SEPARATORS):
        names = column_names(line.split(separator))
        if all(map(COLUMN_NAME.fullmatch, names)) and ("id" in names or f"{separator} " not in line):
            return names
    return []


def _top(path: Path, column: str) -> dict[int, Row]:
    """Give the first rows by their numbers, as far as they can be read."""
    rows: dict[int, Row] = {}
    with suppress(UserError):
        for where, row in islice(read_table(path, [column], on_error=lambda _: None), TOP_ROWS):
            rows[row_number(where)] = row
    return rows


def _holds_tokens(cells: Mapping[str, Sequence[str]], column: str) -> bool:
    """Words are tokens if they have tags, or if several rows share an id. A document may be one word too."""
    if "id" not in cells and any(re.match("o$|[bi]_", n) and bio.may_be_tags(cells[n]) for n in cells):
        return True  # there is no header: a token happens to be "text"
    names = [name for name in TOKEN_NAMES if name in cells]
    words = next((name for name in names if name == "text" or not _are_numbers(cells[name])), None)
    if words is None or any(_are_lists(cells[name]) for name in filter(_names_list, cells)):
        return False
    if 2 * sum(map(is_phrase, cells[words])) > len(cells[words]):
        return False
    others = {name: values for name, values in cells.items() if name != words}
    groups = [
        n for n in others if (n == "id" or GROUP_NAME.fullmatch(n)) and len(set(others[n])) < len(others[n])
    ]
    if words == "text":  # the usual name for documents, so it takes a clearer sign
        return any(name.startswith("sent") for name in groups) or any(
            starmap(_are_clearly_tags, others.items())
        )
    return bool(groups) or column == words or any(map(bio.may_be_tags, others.values()))


def _are_clearly_tags(name: str, cells: Sequence[str]) -> bool:
    if name in TAG_NAMES or name.startswith("pred"):
        return bio.may_be_tags(cells)
    return set(cells) == {bio.OUTSIDE} or (bio.are_tags(cells) and any(map(bio.is_prefixed, cells)))


def _are_numbers(cells: Sequence[str]) -> bool:
    return all(map(NUMBER.fullmatch, cells))


def _are_lists(cells: Sequence[str]) -> bool:
    return 2 * sum(cell.startswith("[") for cell in cells) > sum(map(bool, cells))


def read_records(path: Path, column: str, role: Role, on_error: OnError) -> Iterator[tuple[str, Record]]:
    keeps_ids = _has_ids(path, column)
    for where, row in read_table(path, [column], on_error=on_error):
        row = {name: cell for name, cell in row.items() if keeps_ids or name != "id"}
        try:
            yield where, decoded(with_answers(row) if role == "predictions" else row, where, role)
        except UserError as error:
            on_error(error)


def _has_ids(path: Path, column: str) -> bool:
    """A user's table may well repeat an id, as that of a product does in a table of reviews."""
    rows = (row for _, row in read_table(path, [column], on_error=lambda _: None))
    # Label Studio repeats a task for each annotation.
    has_ids = are_distinct(
        row["id"] for row in takewhile(lambda r: "id" in r and "annotation_id" not in r, rows)
    )
    if not has_ids:
        log.warning("%s: an id is empty or repeated, so the rows' numbers stand for the ids.", path)
    return has_ids


def decoded(row: Mapping[str, Any], where: str, role: Role) -> Record:
    """Read the lists that cells hold as text. An empty cell of spans is a document with no entities."""
    record, is_label_studio = dict(row), "annotation_id" in row
    for name, cell in row.items():
        if isinstance(cell, str) and (_names_list(name) or (is_label_studio and cell.startswith('[{"'))):
            record[name] = _list_in(cell.strip(), name, where)
            is_needed = role != "inputs" and (name == "spans" or cell.startswith(("[{", "[[", "[(")))
            if is_needed and not isinstance(record[name], list):
                raise UserError(f'{where}: the cell under {name} is not a JSON list, like [[0, 5, "PER"]].')
    return record


def _names_list(name: str) -> bool:
    is_layer = bool(LAYER_NAME.fullmatch(name))
    return (
        name in (*jsonl.SPAN_KEYS, *tokenized.TOKEN_KEYS, *TAG_NAMES) or name.startswith("pred") or is_layer
    )


def _list_in(cell: str, name: str, where: str) -> object:
    if not cell:
        return [] if name in jsonl.SPAN_KEYS or jsonl.PREDICTED_KEY.fullmatch(name) else cell
    if cell.startswith("["):
        with suppress(json.JSONDecodeError):
            return parse_json(cell, where)
        # pandas saves a list as Python prints it. NumPy prints no commas, and Python would join its strings.
        if not STRINGS_WITHOUT_COMMA.search(cell):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return parse_json(json.dumps(ast.literal_eval(cell)), where)
    return cell


def answer_cells(document: Document, spans: Spans) -> dict[str, Any]:
    readable = (f"{' '.join(document.text[start:stop].split())} ({type})" for start, stop, type in spans)
    return {"spans": jsonl.span_records(document, spans), "entities": "; ".join(readable)}
