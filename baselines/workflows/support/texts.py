"""Plain texts as a task's inputs: a table's rows, JSON records, a file's lines, or another task's inputs."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple, Self

from baselines.core.errors import UserError
from baselines.core.files.cells import as_text
from baselines.core.files.columns import (
    JSON,
    Roles,
    Row,
    assign,
    columns_of,
    needed_names,
    table_format,
    with_ids,
)
from baselines.core.files.formats import Format, format_of
from baselines.core.files.tables import Table, open_table
from baselines.core.ids import RowNumber, StreamedIds
from baselines.core.interfaces import StreamedTask
from baselines.core.reading import read_lines
from baselines.core.records import read_json_records
from baselines.workflows.load import LoadedModel, fields_of_each, shared_fields
from baselines.workflows.support.command import Command

TEXTS_AT_ONCE = 1000  # that another task's model answers
LINES = Format[Any]("lines", (".txt",), None, read_lines)


class Text(NamedTuple):
    where: str
    id: str
    text: str
    cells: Mapping[str, str]


class PlainTexts:
    """The file that `input=` names, read as texts and not in its task's own format."""

    def __init__(self, command: Command) -> None:
        self._command, self._task, self.path = command, command.task, command.config.source("input")

    @classmethod
    def of(cls, command: Command) -> Self | None:
        """Give None for a named data set."""
        if command.config["input"]:
            return cls(command)
        if keys := _text_keys(command):
            raise UserError(f"{keys[0]}= is for a file of your own. Name that with input=.")
        return None

    @property
    def are_asked_for(self) -> bool:
        """Whether a setting says to read the file in this way."""
        return bool(_text_keys(self._command)) or "text" in self.path.columns

    @cached_property
    def are_tasks_table(self) -> bool:
        """Whether the task itself would read it as a table with a text in each row."""
        formats = self._task.tables.formats
        return bool(formats) and format_of(self.path, formats).name == "table" and "text" in self.columns

    @cached_property
    def columns(self) -> dict[str, str]:
        """The column or key of each role that the file has."""
        return assign(self.path, columns_of(self.path, self._roles), self._roles)

    def table(self) -> Table | None:
        """Open the file, if it has rows or records. There is one for each input, in the same order."""
        if self._format.name != JSON.name:
            return (
                open_table(self.path, needed_names(self.path, self._roles, ["text"]))
                if self._has_rows
                else None
            )
        keys = list({key: None for _, record in read_json_records(self.path) for key in record})
        return Table(keys, ((where, list(map(r.get, keys))) for where, r in read_json_records(self.path)))

    def inputs(self) -> Iterator[Any]:
        if self._task.tables.reads_rows and isinstance(self._task, StreamedTask) and not self._fields:
            yield from self._task.stream_inputs(self.path)
            return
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
    def _roles(self) -> Roles:
        """Columns named `id` and `text` serve every task. Answers in the file are not read."""
        own = (self._upstream.task if self._upstream else self._task).tables.roles
        roles = {role: names for role, names in own.items() if role not in ("gold", "prediction")}
        return roles | {role: [*own.get(role, ()), role] for role in ("id", "text")}

    @cached_property
    def _format(self) -> Format[Any]:
        """Another task's model reads that task's formats, but its tables and records are read here."""
        with_rows = {form.name: form for form in (table_format(self._roles, "text"), JSON)}
        theirs = self._upstream.task.tables.formats if self._upstream else ()
        format = format_of(self.path, theirs or [*with_rows.values(), LINES])
        return with_rows.get(format.name, format) if not theirs or "text" in self.columns else format

    @property
    def _has_rows(self) -> bool:
        return self._format.name in ("table", JSON.name) and (not self._upstream or "text" in self.columns)

    def _texts(self) -> Iterator[Text]:
        if self._has_rows:
            for id, row in with_ids(self._rows, self.path, self._task.tables.first_number):
                cells = {name: as_text(cell) for name, cell in row.cells.items()}
                yield Text(
                    row.where, id, row.text("text"), cells | {role: row.text(role) for role in row.columns}
                )
        elif self._upstream:
            task = self._upstream.task
            stream = (
                task.stream_inputs if isinstance(task, StreamedTask) else lambda p: task.read_inputs(p).inputs
            )
            for record in stream(self.path):
                yield Text(f"{self.path}, id {record.id}", record.id, record.text, {})
        else:
            for number, (where, line) in enumerate(read_lines(self.path), start=1):
                yield Text(where, RowNumber(number), line, {})

    def _rows(self) -> Iterator[Row]:
        rows: Iterator[Row] = self._format.read(self.path, self._roles, ["text"])
        return rows


def _text_keys(command: Command) -> list[str]:
    return [key for key in command.config.spec.text_keys if command.config.get(key) is not None]
