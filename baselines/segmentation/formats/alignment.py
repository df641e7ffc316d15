"""Finding a file's tokens in their text, from left to right. As in CoNLL 2018, white space is ignored."""

import re
from unicodedata import normalize

from baselines.core.errors import UserError
from baselines.core.files.cells import one_spacing
from baselines.core.files.offsets import Bounds

VISIBLE = re.compile(r"\S")
SHOWN_CHARACTERS = 30


class Cursor:
    """A place in a text, which each token moves on. `advice` ends every message."""

    def __init__(self, text: str, advice: str) -> None:
        self._text, self._advice, self._stop = text, advice, 0

    @property
    def is_at_end(self) -> bool:
        return self._next(self._stop) == len(self._text)

    def require_end(self, where: str) -> None:
        if not self.is_at_end:
            raise UserError(f"{where}: the tokens end, but the text goes on: {self._rest()}. {self._advice}")

    def take(self, form: str, where: str) -> Bounds:
        start = self._stop + self._text.startswith(" ", self._stop)
        if form == form.strip() and self._text.startswith(form, start):  # as nearly every token does
            self._stop = start + len(form)
            return start, self._stop
        start = stop = self._next(self._stop)
        for character in without_spaces(form):
            if not self._text.startswith(character, stop := self._next(stop)):
                raise UserError(
                    f"{where}: the next token is {form!r:.80}, but {self._found(form)}. {self._advice}"
                )
            stop += 1
        self._stop = stop
        return start, stop

    def _found(self, form: str) -> str:
        start = self._next(self._stop)
        found = "the text has ended" if self.is_at_end else f"the text goes on with {self._rest()}"
        if normalize("NFD", self._text[start : start + 3 * len(form)]).startswith(normalize("NFD", form)):
            found += ", in another Unicode normal form"  # the two look the same
        return found

    def _next(self, position: int) -> int:
        match = VISIBLE.search(self._text, position)
        return match.start() if match else len(self._text)

    def _rest(self) -> str:
        start = self._next(self._stop)
        return repr(one_spacing(self._text[start : start + SHOWN_CHARACTERS]))


def without_spaces(text: str) -> str:
    return "".join(text.split())
