"""Checks on ids that every task's readers share."""

import json
import re
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple, Self

from baselines.core.errors import UserError, some

MAX_PROBLEMS_SHOWN = 10


class RowId(str):
    """An id that keeps its row's cells with no role, which can show that another file's rows were moved."""

    others: Mapping[str, str] = {}


class RowNumber(RowId):
    """The id of an input that had none. It changes if the rows are moved, so a text outranks it."""


def natural_order(name: str) -> list[str | int]:
    """A key for sorting, which puts run2 before run10."""
    return [
        int(piece) if n % 2 else piece for n, piece in enumerate(re.split(r"(\d{1,100})", name.casefold()))
    ]


def json_id(value: object, where: str, key: str = "id") -> str:
    """A whole number may stand for an id. A fraction may not, since 1.10 would become 1.1."""
    if type(value) not in (str, int):
        raise UserError(f'{where}: "{key}" is {json.dumps(value)}. Write it as a string, in quotes.')
    return str(value).strip()


def file_id(name: str, holder: Path) -> str:
    """A zip made on Windows can leave names that are not text, and so cannot be written as ids."""
    if name.encode(errors="ignore").decode() != name:
        raise UserError(f"{holder}: the file name {name!a} is not UTF-8. Rename the file.")
    return name


class Ids:
    """The ids met in one file."""

    def __init__(self) -> None:
        self._places: dict[str, str] = {}

    def add(self, id: str, where: str) -> None:
        if id in self._places:
            raise _repeated(id, where, self._places[id])
        self._places[id] = where


class StreamedIds:
    """The same in a temporary file, so that memory does not grow with a stream of inputs."""

    def __init__(self) -> None:
        self._places = sqlite3.connect("", check_same_thread=False)
        self._places.execute("CREATE TABLE places (id TEXT PRIMARY KEY, line TEXT) WITHOUT ROWID")

    def add(self, id: str, where: str) -> None:
        try:
            self._places.execute("INSERT INTO places VALUES (?, ?)", (id, where.rpartition(", ")[2]))
        except sqlite3.IntegrityError:
            [first] = self._places.execute("SELECT line FROM places WHERE id = ?", (id,)).fetchone()
            raise _repeated(id, where, first) from None

    def close(self) -> None:
        self._places.close()


def are_distinct(ids: Iterable[str]) -> bool:
    """Tell whether a column can name its rows. In a table of reviews, `id` may well be a product's."""
    with closing(StreamedIds()) as seen:
        try:
            for id in ids:
                if not id.strip():
                    return False
                seen.add(id.strip(), "")
        except _Repeated:
            return False
    return True


class _Repeated(UserError):
    pass


def _repeated(id: str, where: str, first: str) -> UserError:
    return _Repeated(f"{where}: the id {id!r} is repeated from {first}. Use each id once.")


class Problem(NamedTuple):
    id: str  # empty if the fault hides it, or is the whole file's
    message: str

    def __str__(self) -> str:
        return f"id {self.id}: {self.message}" if self.id else self.message


class Problems(UserError):
    """All that is wrong with a file of predictions. The message has the first few."""

    def __init__(self, path: Path, faults: list[Problem], missing: list[str]) -> None:
        self.all = [*faults, *(Problem(id, f"{path} has no prediction for it. Add one.") for id in missing)]
        lines = [fault.message for fault in faults[:MAX_PROBLEMS_SHOWN]]
        if (hidden := len(faults) - MAX_PROBLEMS_SHOWN) > 0:
            lines.append(f"There are {hidden} more such problems. `baselines validate` lists them all.")
        if missing:
            lines.append(
                f"{path}: missing predictions for {len(missing)} of the inputs: {some(missing)}. "
                "Give one for each input, even if it is empty."
            )
        super().__init__("\n".join(lines))


class Checklist(Ids):
    """Ticks a file's predictions off against the inputs. Leaving its block raises every problem at once."""

    def __init__(self, expected: Collection[str], path: Path) -> None:
        super().__init__()
        self._expected, self._path = expected, path
        self._faults: list[Problem] = []
        self._current = ""

    def add(self, id: str, where: str) -> None:
        self._current = id
        if id not in self._expected:
            raise UserError(
                f"{where}: unknown id {id!r}. The inputs have ids such as {some(self._expected, 3)}. "
                "Check that the predictions were made for this data set and split."
            )
        super().add(id, where)

    def note(self, error: UserError, id: str = "") -> None:
        self._faults.append(Problem(id, str(error)))

    @contextmanager
    def row(self, id: str = "") -> Iterator[None]:
        """Note an error under this id, or the one added since, and go on to the next row."""
        self._current = id
        try:
            yield
        except UserError as error:
            self.note(error, self._current)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, UserError):  # the rest of the file is unread, not missing
            self.note(error)
            raise Problems(self._path, self._faults, []) from None
        met = self._places.keys() | {fault.id for fault in self._faults}
        missing = [id for id in self._expected if id not in met]
        if error is None and (self._faults or missing):
            raise Problems(self._path, self._faults, missing)
