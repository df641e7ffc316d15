"""WSI's record, and finding the target word in it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from baselines.wsi.text import WORD, clean, normalize, same_lexeme

Sense = str


@dataclass(frozen=True)
class Context:
    id: str
    word: str
    text: str
    positions: str = ""  # as the file has them, such as "0-5, 39-44"

    @property
    def starts(self) -> list[int]:
        """The data sets disagree on where a position ends, so only its start is read."""
        return [int(start) for start in re.findall(r"(\d+)\s*-\s*\d+", self.positions)]


class Passage(NamedTuple):
    """A context cut at its target. Ids and row order are gone, so they cannot sway a model."""

    left: str
    target: str
    right: str

    def around(self, words: int) -> str:
        """Give the text with at most this many words on each side of the target."""
        left, right = (re.findall(r"\S+|\s+", side) for side in (self.left, self.right))
        return "".join([*left[-2 * words :], self.target, *right[: 2 * words]])


def by_word(contexts: Iterable[Context]) -> dict[str, list[Context]]:
    groups: dict[str, list[Context]] = {}
    for context in contexts:
        groups.setdefault(context.word, []).append(context)
    return dict(sorted(groups.items()))


def passage(context: Context) -> Passage:
    """A context that lacks its word gets the word put before it."""
    text = context.text
    if match := _at_positions(context) or _by_form(context):
        return Passage(clean(text[: match.start()]), clean(match.group()), clean(text[match.end() :]))
    return Passage("", clean(context.word), f": {clean(text)}")


def _at_positions(context: Context) -> re.Match[str] | None:
    def doubt(match: re.Match[str]) -> tuple[bool, bool]:  # some positions are hits like го|суда|рство
        inside_word = context.text[match.start() - 1 : match.start()].isalpha()
        return inside_word, not same_lexeme(match.group(), context.word)

    matches = (WORD.search(context.text, start) for start in context.starts)
    return min(filter(None, matches), key=doubt, default=None)


def _by_form(context: Context) -> re.Match[str] | None:
    if not WORD.fullmatch(context.word):  # a phrase, or a word with a hyphen
        return re.search(rf"(?<!\w){re.escape(context.word)}\w*", context.text, re.IGNORECASE)
    matches = list(WORD.finditer(context.text))
    forms = (match for match in matches if same_lexeme(match.group(), context.word))
    longer = (match for match in matches if normalize(match.group()).startswith(normalize(context.word)))
    return next(forms, None) or next(longer, None)
