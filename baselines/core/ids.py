"""Checks on ids that every task's readers share."""

import json
from collections.abc import Collection

from baselines.core.errors import UserError, some


def json_id(value: object, where: str, key: str = "id") -> str:
    """A whole number may stand for an id. A fraction may not, since 1.10 would become 1.1."""
    if type(value) not in (str, int):
        raise UserError(f'{where}: "{key}" is {json.dumps(value)}. Write it as a string, in quotes.')
    return str(value).strip()


class Ids:
    """The ids met in one file. With `expected`, they must be exactly those."""

    def __init__(self, expected: Collection[str] | None = None) -> None:
        self._expected = expected
        self._places: dict[str, str] = {}

    def add(self, id: str, where: str) -> None:
        if id in self._places:
            raise UserError(f"{where}: the id {id!r} is repeated from {self._places[id]}. Use each id once.")
        if self._expected is not None and id not in self._expected:
            raise UserError(
                f"{where}: unknown id {id!r}. The inputs have ids such as {some(self._expected, 3)}. "
                "Check that the predictions were made for this data set and split."
            )
        self._places[id] = where

    def require_all(self, where: str) -> None:
        if missing := [id for id in self._expected or () if id not in self._places]:
            raise UserError(
                f"{where}: missing predictions for {len(missing)} of the inputs: {some(missing)}. "
                "Give one for each input, even if it is empty."
            )
