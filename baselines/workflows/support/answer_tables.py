"""Answers as a table: each input's row, with the task's columns added."""

import logging
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError
from baselines.core.files import parquet
from baselines.core.files.cells import as_text, no_formula
from baselines.core.files.columns import PREDICTED
from baselines.core.files.formats import names_table
from baselines.core.files.tables import Table, column_names, is_binary_table, write_named_table
from baselines.core.interfaces import Task
from baselines.core.reading import plain_name
from baselines.workflows.support.texts import PlainTexts

log = logging.getLogger(__name__)


def require_table_name(output: Path) -> None:
    if is_binary_table(plain_name(output)) and not is_binary_table(output):
        raise UserError(f"{plain_name(output).name} is compressed already. Leave {output.suffix} out.")


def write_answers(
    path: Path, task: Task[Any, Any], answers: Iterable[tuple[Any, Any]], texts: PlainTexts | None
) -> None:
    """The name says the kind of table. A name that says none takes the input's, or else tabs."""
    table = texts and texts.table()
    source = texts.path if texts and table else Path()
    first, rows = _peek((record, task.answer_cells(record, answer)) for record, answer in answers)
    if texts and table:
        own, own_rows = table.header, (cells for _, cells in table.rows)
        pairs = ((cells, added) for cells, (_, added) in zip(own_rows, rows, strict=True))
        gold = {name for rank in task.tables.roles.get("gold", ()) for name in rank.split()}
        filled = _filled_columns(texts.table(), [*first[1], *gold])
        filled |= set(first[1]) if filled & gold and gold & first[1].keys() else set()
    else:
        own = list(task.input_cells(first[0]))
        filled = set(own)
        pairs = ((list(task.input_cells(record).values()), added) for record, added in rows)
    header, places = _placed(own, first[1], filled)

    kind = plain_name(path if names_table(path) else source).suffix.lower()
    # A CSV cannot say that a cell is text. Cells of the user's own CSV stay just as they were.
    is_copy = names_table(source) and not is_binary_table(source)
    for_own, for_added = _nested_as_text, _nested_as_text
    if not is_binary_table(path):
        for_own, for_added = as_text if is_copy else _for_csv, _for_csv
    elif kind == source.suffix.lower() == ".parquet":
        for_own = _as_it_is

    def lines() -> Iterator[list[Any]]:
        yield list(map(for_own, header))
        for cells, added in pairs:
            line = [*map(for_own, cells), *[None] * (len(header) - len(cells))]
            for place, value in zip(places, added.values(), strict=True):
                line[place] = for_added(value)
            yield line

    types = parquet.read_schema(source).types if for_own is _as_it_is else []
    write_named_table(path, lines(), kind, [None if n in places else type for n, type in enumerate(types)])


def _peek(items: Iterator[Any]) -> tuple[Any, Iterator[Any]]:
    return (first := next(items)), chain([first], items)


def _filled_columns(table: Table | None, among: Collection[str]) -> set[str]:
    columns = column_names(table.header) if table else []
    rows = table.rows if table and set(columns) & set(among) else ()
    return {name for _, row in rows for name, cell in zip(columns, row, strict=True) if as_text(cell).strip()}


def _placed(own: Sequence[str], added: Iterable[str], filled: Collection[str]) -> tuple[list[str], list[int]]:
    """Give the header, and the place of each added column. An empty column of that name is filled in."""
    header, columns, places = list(own), column_names(own), []
    for name in added:
        while name in filled:
            name = PREDICTED + name
        if name not in columns:
            header.append(name)
            columns.append(name)
        places.append(columns.index(name))
    if renamed := [header[place] for place in places if header[place].startswith(PREDICTED)]:
        log.info("To tell them from the input's own columns, the answers are in %s.", ", ".join(renamed))
    return header, places


def _as_it_is(value: object) -> object:
    return value


def _nested_as_text(value: object) -> object:
    return as_text(value) if isinstance(value, list | tuple | dict | bytes) else value


def _for_csv(value: object) -> object:
    return no_formula(value) if isinstance(value, str) else as_text(value)
