"""Plain texts as a task's inputs: a table's rows, JSON records, a file's lines, or another task's inputs."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import closing
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, Self

from baselines.core.errors import UserError
from baselines.core.files.tables import (
    Table,
    as_text,
    column_names,
    find_column,
    is_binary_table,
    names_table,
    open_table,
)
from baselines.core.ids import StreamedIds, are_distinct
from baselines.core.interfaces import StreamedTask
from baselines.core.reading import read_lines
from baselines.core.records import is_jsonl, read_json_records
from baselines.workflows.load import LoadedModel, fields_of_each, shared_fields
from baselines.workflows.support.command import Command

USUAL_COLUMN = "text"
TEXTS_AT_ONCE = 1000  # that another task's model answers

log = logging.getLogger(__name__)


class Text(NamedTuple):
    where: str
    id: str
    text: str
    cells: Mapping[str, str]


class PlainTexts:
    """The file that `input=` names, read as texts and not in its task's own format."""

    def __init__(self, command: Command, *, keeps_rows: bool) -> None:
        self._command, self._task, self._keeps_rows = command, command.task, keeps_rows
        self.path = Path(command.config["input"])

    @classmethod
    def of(cls, command: Command, *, keeps_rows: bool = False) -> Self | None:
        """Give None for inputs in the task's own format, unless their rows are to be kept."""
        config = command.config
        keys = [key for key in ("text_column", *config.spec.text_keys) if config.get(key) is not None]
        if not config["input"]:
            if keys:
                raise UserError(f"{keys[0]}= is for a file of your own. Name that with input=.")
            return None
        texts = cls(command, keeps_rows=keeps_rows)
        return texts if keys or (keeps_rows and texts.column) else None

    @cached_property
    def column(self) -> str | None:
        """The column or key that holds the texts, if the file has rows or records."""
        if named := self._command.config.get("text_column"):
            return column_names([named])[0]
        return None if self.path.is_dir() else self._task.text_column(self.path)

    def table(self) -> Table | None:
        """Open the file, if it has rows or records. There is one for each input, in the same order."""
        if not (column := self.column or self._usual_column):
            return None
        if is_binary_table(self.path) or not is_jsonl(self.path):
            return open_table(self.path, [column])
        keys = list({key: None for _, record in read_json_records(self.path) for key in record})
        if column not in column_names(keys):
            raise UserError(f'{self.path} has no "{column}". Name the key of the texts with text_column=.')
        rows = ((where, list(map(record.get, keys))) for where, record in read_json_records(self.path))
        return Table(keys, rows)

    def inputs(self) -> Iterator[Any]:
        texts = self._texts()
        with closing(StreamedIds()) as ids:  # a task may take the id from a column of its own
            while piece := list(islice(texts, TEXTS_AT_ONCE)):
                shared = fields_of_each([text.text for text in piece], self._fields)
                for text, fields in zip(piece, shared, strict=True):
                    record = self._input(text, fields)
                    ids.add(record.id, text.where)
                    yield record

    def _input(self, text: Text, fields: Mapping[str, Any]) -> Any:
        for key, value in fields.items():
            own = text.cells.get(key, "").strip()
            if isinstance(value, str) and own.lower() not in ("", value.strip().lower()):
                raise UserError(f"{text.where}: the row's {key} is {own!r}, not {value!r}. Leave {key}= out.")
        try:
            return self._task.from_text(text.id, text.text, {**text.cells, **fields})
        except UserError as error:
            raise UserError(f"{text.where}: {error}") from None

    @cached_property
    def _fields(self) -> dict[str, Any]:
        return shared_fields(self._command)

    @cached_property
    def _upstream(self) -> LoadedModel | None:
        return next((value for value in self._fields.values() if isinstance(value, LoadedModel)), None)

    @cached_property
    def _usual_column(self) -> str | None:
        if self._upstream:
            return self._upstream.task.text_column(self.path)
        if not names_table(self.path):
            return USUAL_COLUMN if is_jsonl(self.path) else None
        if not find_column(self.path, [USUAL_COLUMN]):
            raise UserError(f"{self.path} is a table. Name the column of the texts with text_column=.")
        return USUAL_COLUMN

    def _texts(self) -> Iterator[Text]:
        if self.column or self._usual_column:
            has_ids = self._has_ids()
            for number, (where, cells) in enumerate(self._rows(), self._task.first_row_number):
                id = cells["id"].strip() if has_ids else str(number)
                yield Text(where, id, cells[self.column or self._usual_column or ""], cells)
        elif self._upstream:
            task = self._upstream.task
            if isinstance(task, StreamedTask):
                records = task.stream_inputs(self.path)
            else:
                records = task.read_inputs(self.path).inputs
            for record in records:
                yield Text(f"{self.path}, id {record.id}", record.id, record.text, {})
        else:
            for number, (where, line) in enumerate(read_lines(self.path), start=1):
                yield Text(where, str(number), line, {})

    def _rows(self) -> Iterator[tuple[str, dict[str, str]]]:
        header, rows = self.table() or Table((), iter(()))
        columns = column_names(header)
        return ((where, dict(zip(columns, map(as_text, row), strict=True))) for where, row in rows)

    def _has_ids(self) -> bool:
        if "id" not in next(self._rows(), ("", {}))[1]:
            return False
        has_ids = are_distinct(cells["id"] for _, cells in self._rows())
        if not (has_ids or self._keeps_rows):
            log.warning("%s: an id is empty or repeated, so the rows' numbers stand for the ids.", self.path)
        return has_ids
