"""Rows of a table, or JSON records, whose columns get their roles by name and never by their values."""

import logging
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from baselines.core.errors import OnError, UserError, fail, some
from baselines.core.files.cells import as_list, as_text, unguarded
from baselines.core.files.formats import (
    JSON_SUFFIXES,
    TABLE_SUFFIXES,
    Format,
    Head,
    Reader,
    format_of,
    is_json,
)
from baselines.core.files.source import Source
from baselines.core.files.tables import Needed, column_name, column_names, first_rows, has_header, open_table
from baselines.core.ids import RowId, RowNumber, StreamedIds, are_distinct, json_id
from baselines.core.records import Record, read_json_records

# A role -> the names of its column, best first. The names in one string are of equal rank.
Roles = Mapping[str, Sequence[str]]
TEXTS: Roles = {"id": ["id"], "text": ["text"]}
PREDICTION = "prediction"
PREDICTED = "predicted_"  # goes before the name of an answer's column, if the user's table has that name
OTHER_IDS = {
    *("doc_id", "document_id", "text_id", "sent_id", "sentence_id", "post_id", "tweet_id", "weibo_id"),
    *("article_id", "review_id", "example_id", "sample_id", "record_id", "row_id", "query_id"),
    *("uid", "uuid", "guid", "filename", "file_name"),
}
MAX_KEY_LENGTH = 200  # a longer cell is no name of its row

log = logging.getLogger(__name__)


class Tables(NamedTuple):
    """How a task's records lie in a table. With `from_text`, any task takes tables of plain texts."""

    roles: Roles = TEXTS  # a table with a "gold" gets its answers as predicted_*
    formats: Sequence[Format[Any]] = ()  # of its files of inputs; the one named "table" has one on each row
    first_number: int = 1  # the id of the first row, if there are no ids
    is_own_format: bool = False  # true if its first format is its table of inputs, with the answers filled in
    reads_rows: bool = False  # true if its own reader gives an input for each row, in place of `from_text`
    written: Collection[str] = ()  # other columns and keys of its own output, which are no system's answers

    def has_both_sides(self, path: Path) -> bool:
        """Tell by the names of a file's columns whether it has predictions and, apart from them, gold."""
        if not self.roles.keys() >= {"gold", PREDICTION}:
            return False
        names = columns_of(path, self.roles, nested=False)
        gold, predicted = (assign(path, names, {r: self.roles[r]}).get(r) for r in ("gold", PREDICTION))
        if not (gold and predicted) or gold == predicted:
            return False
        if gold not in self.written:
            return True
        rows = (json_rows if is_json(Head(path)) else table_rows)(path, self.roles)
        return any(row.text("gold").strip() for row in rows)  # every submission has the column, if only empty


def prediction_names(*answers: str) -> tuple[str, ...]:
    """Rank the names of a system's column. An answer's bare name comes last, since the gold has it too."""

    def prefixed(*prefixes: str) -> str:
        return " ".join(prefix + name for prefix in prefixes for rank in answers for name in rank.split())

    plain = f"prediction predictions predicted pred preds {prefixed('pred_')}"
    return *(prefixed(PREDICTED * times) for times in (3, 2)), f"{prefixed(PREDICTED)} {plain}", *answers


def _ranks(roles: Roles, role: str) -> list[list[str]]:
    return [rank.split() for rank in roles[role]] + [["gold"]] * (role == "gold")


def names_for(path: Path, roles: Roles, role: str) -> list[str]:
    """List the names that can have a role in this file. Predictions are only where the user says they are."""
    usual = [name for rank in _ranks(roles, role) for name in rank]
    if named := Source.of(path).columns.get(role):
        return [column_name(named), *usual * (role != PREDICTION)]
    return usual


def assign(path: Path, columns: Collection[str], roles: Roles) -> dict[str, str]:
    """Give the column of each role that these columns fill."""
    named = {role: column_name(name) for role, name in Source.of(path).columns.items() if role in roles}
    found = {role: name for role, name in named.items() if name in columns}
    free = set(columns) - set(found.values())
    for role in roles:
        if role in found or (role == PREDICTION and role in named):
            continue
        ranks = ([name for name in rank if name in free] for rank in _ranks(roles, role))
        rivals = next(filter(None, ranks), [])
        if len(rivals) > 1:
            raise UserError(
                f"{path}: {some(rivals)} could each be the {role}. Choose, as in columns.{role}={rivals[0]}."
            )
        found |= {role: rivals[0]} if rivals else {}
    return found


class Row(NamedTuple):
    where: str
    cells: Mapping[str, Any]  # by column, with the types that the file gives them
    columns: Mapping[str, str]  # the column of each role that it has
    is_json: bool = False

    def has(self, role: str) -> bool:
        return role in self.columns

    def get(self, role: str) -> Any:
        return self.cells[self.columns[role]] if role in self.columns else None

    def text(self, role: str) -> str:
        """Give the cell as text. It is empty if the row has no such column."""
        text = as_text(self.get(role))
        return unguarded(text) if role == PREDICTION and not self.is_json else text

    def listed(self, role: str) -> list[Any] | None:
        value = self.get(role)
        return value if self.is_json and isinstance(value, list) else as_list(value, self.where)

    @property
    def id(self) -> str | None:
        if self.is_json and self.has("id"):
            return json_id(self.get("id"), self.where, self.columns["id"])
        return self.text("id").strip() or None

    @property
    def others(self) -> dict[str, str]:
        """The cells that have no role, as text."""
        taken = self.columns.values()
        return {name: as_text(cell) for name, cell in self.cells.items() if name not in taken}

    def id_or(self, number: int, *, has_ids: bool = True) -> str:
        """Give the id of the input in this row."""
        own = has_ids and self.id
        if len(self.cells) <= len(self.columns):
            return own or RowNumber(number)
        id = RowId(own) if own else RowNumber(number)
        id.others = {name: cell for name, cell in self.others.items() if len(cell) <= MAX_KEY_LENGTH}
        return id

    @property
    def other_ids(self) -> dict[str, str]:
        """Its cells such as `doc_id`, which can match it with a row of another file."""
        if OTHER_IDS.isdisjoint(self.cells):
            return {}
        cells = ((name, as_text(self.cells[name]).strip()) for name in self.cells if name in OTHER_IDS)
        return {name: cell for name, cell in cells if cell}


ReadRows = Callable[..., Iterator[Row]]  # `table_rows` or `json_rows`


def table_rows(
    path: Path, roles: Roles, required: Sequence[str] = (), on_error: OnError = fail
) -> Iterator[Row]:
    """The header is the first row that has the required roles or, with none, any role."""
    header, rows = open_table(path, needed_names(path, roles, required), on_error=on_error)
    names = list(map(column_name, header))
    columns = assign(path, names, roles)
    for role in set(required) - columns.keys():  # the user gave its column another role
        raise UserError(f"{path} has no column for the {role}. Name one with columns.{role}=.")
    return (Row(where, dict(zip(names, cells, strict=True)), columns) for where, cells in rows)


def json_rows(
    path: Path, roles: Roles, required: Sequence[str] = (), on_error: OnError = fail
) -> Iterator[Row]:
    return rows_of(path, read_json_records(path, on_error), roles, required, on_error)


def rows_of(
    path: Path,
    records: Iterable[tuple[str, Record]],
    roles: Roles,
    required: Sequence[str] = (),
    on_error: OnError = fail,
) -> Iterator[Row]:
    chosen, outranked = set[tuple[str, str]](), dict[tuple[str, str], str]()

    @cache
    def layout(keys: tuple[str, ...]) -> tuple[list[str], dict[str, str], str]:
        """Give the columns, their roles, and a required role that they lack."""
        columns = assign(path, names := column_names(keys), roles)
        chosen.update(columns.items())
        for role, best in columns.items():
            outranked.update(
                {(role, n): best for n in names_for(path, roles, role) if n in names and n != best}
            )
        for role, name in chosen & outranked.keys():  # as where a record with no answer still has the gold
            raise UserError(
                f'{path}: some records have both "{name}" and "{outranked[role, name]}", and some have only '
                f'"{name}". Give each record "{outranked[role, name]}", even if it is empty.'
            )
        return names, columns, next((role for role in required if role not in columns), "")

    for where, record in records:
        names, columns, role = layout(tuple(record))
        if role:
            key = Source.of(path).columns.get(role) or usual_name(roles, role)
            on_error(UserError(f'{where}: no "{key}". Add it, or name its key with columns.{role}=.'))
        else:
            yield Row(where, dict(zip(names, record.values(), strict=True)), columns, is_json=True)


def usual_name(roles: Roles, role: str) -> str:
    ranks = [rank.split()[0] for rank in roles[role]]
    return next((name for name in ranks if not name.startswith(PREDICTED)), role)


def needed_names(path: Path, roles: Roles, required: Sequence[str]) -> list[Needed]:
    if not required:
        every = [name for role in roles for name in names_for(path, roles, role)]
        return [Needed(usual_name(roles, next(iter(roles))), every)]
    named = Source.of(path).columns
    return [Needed(named.get(r) or usual_name(roles, r), names_for(path, roles, r), r) for r in required]


def with_ids(
    read: Callable[[], Iterable[Row]], path: Path, first_number: int = 1
) -> Iterator[tuple[str, Row]]:
    """Give each row its id, or else its number. In a table of reviews, a repeated `id` is a product's."""
    first = list(islice(rows := iter(read()), 1))
    may_repeat = any(row.columns.get("id") == "id" and not row.is_json for row in first)
    has_ids = not may_repeat or "id" in Source.of(path).columns or are_distinct(r.text("id") for r in read())
    if not has_ids:
        log.warning("%s: an id is empty or repeated, so the rows' numbers stand for the ids.", path)
    with closing(StreamedIds()) as seen:
        for number, row in enumerate(chain(first, rows), first_number):
            seen.add(id := row.id_or(number, has_ids=has_ids), row.where)
            yield id, row


def table_format(roles: Roles, *required: str) -> Format[ReadRows]:
    """Under another suffix, as from a pipe, a table is known by a first line that names its columns."""

    def fits(head: Head) -> bool:
        if head.is_folder or is_json(head):
            return False
        needed = needed_names(head.path, roles, required)
        return has_header(head.path, needed, is_certain=head.suffix in TABLE_SUFFIXES)

    return Format("table", TABLE_SUFFIXES, fits, table_rows)


JSON = Format[ReadRows]("jsonl", JSON_SUFFIXES, is_json, json_rows)


def format_of_predictions(path: Path, formats: Sequence[Format[Reader]]) -> Format[Reader]:
    if not (format := format_of(path, formats)).has_columns and PREDICTION in Source.of(path).columns:
        raise UserError(f"{path} is read as {format.name}, and is no table. Leave columns.prediction= out.")
    return format


def columns_of(path: Path, roles: Roles, *, nested: bool = True) -> Collection[str]:
    """Give the keys of JSON records, or the names in a header, which spaces may separate, as in CoNLL."""
    with suppress(UserError):
        if is_json(head := Head(path)):
            records = read_json_records(path, lambda _: None)
            return names_in(path) if nested else column_names([*{k: 0 for _, r in records for k in r}])
        if has_header(path, needed := needed_names(path, roles, ())):
            return column_names(open_table(path, needed).header)
        words = column_names(" ".join(head.lines[:1]).split())
        return words if set(words) & set(needed[0].names) else ()
    return ()


def names_in(path: Path) -> set[str]:
    """Give every name that may be a column of this file, or a key of its records."""
    if not is_json(head := Head(path)):
        words = (word for line in head.lines[:1] for word in line.split())
        cells = (cell for top in first_rows(path).values() for row in top for cell in row)
        return set(map(column_name, (*words, *cells)))
    names = set[str]()
    for _, record in read_json_records(path, lambda _: None):
        level: list[Any] = [record]
        while level:
            names.update(key for node in level if isinstance(node, dict) for key in node)
            holders = (node.values() if isinstance(node, dict) else node for node in level)
            level = [child for holder in holders for child in holder if isinstance(child, dict | list)]
    return set(map(column_name, names))
