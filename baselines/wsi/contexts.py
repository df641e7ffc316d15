"""WSI's record, and finding the target word in it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from baselines.core.errors import UserError
from baselines.corpora.text import WORD, clean, same_lexeme

Sense = str

MAX_CONTEXTS = 10_000  # for one word, since time and memory are quadratic
MIN_CONTEXTS = 3  # fewer are never split


@dataclass(frozen=True)
class Context:
    id: str
    word: str
    text: str
    positions: str = ""  # as the file has them, such as "0-5, 39-44"
    file_ids: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)  # by their columns
    part: int = field(default=0, compare=False, repr=False)  # its file, if the word is in several joined ones

    @property
    def group(self) -> str:
        """Name the contexts that are clustered and scored together."""
        return f"{self.part}:{self.word}" if self.part else self.word

    @property
    def starts(self) -> list[int]:
        """The data sets disagree on where a position ends, so only its start is read."""
        return [int(start) for start in re.findall(r"(\d+)\s*-\s*\d+", self.positions)]


class Passage(NamedTuple):
    """A context split at its target word. It has no id or row number, so neither can influence a model."""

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
        groups.setdefault(context.group, []).append(context)
    return dict(sorted(groups.items()))


def checked_groups(contexts: Sequence[Context]) -> dict[str, list[Context]]:
    """Refuse a word that has too many contexts to cluster, or that is in none of them."""
    groups = by_word(contexts)
    for name, group in groups.items():
        if len(group) > MAX_CONTEXTS:
            raise UserError(
                f"{name!r} has {len(group)} contexts. Cluster a sample of {MAX_CONTEXTS} or fewer."
            )
        if len(group) >= MIN_CONTEXTS and not any(map(has_target, group)):
            raise UserError(
                f"None of the {len(group)} contexts of {name!r} has a form of that word. Check its spelling, "
                "or say where it stands in a column positions."
            )
    return groups


def passage(context: Context) -> Passage:
    """A context that lacks its word gets the word put before it."""
    if found := find_target(context):
        text, (start, stop) = context.text, found
        return Passage(clean(text[:start]), clean(text[start:stop]), clean(text[stop:]))
    return Passage("", clean(context.word), f": {clean(context.text)}")


def has_target(context: Context) -> bool:
    return find_target(context) is not None


def find_target(context: Context) -> tuple[int, int] | None:
    """Prefer a form of the word at a position, then one anywhere, then whatever stands at a position.

    Some positions are hits inside other words, as in го|суда|рство.
    """
    parts, words = WORD.findall(context.word), list(WORD.finditer(context.text))
    if not parts:  # a number or a sign
        start = context.text.find(context.word)
        return (start, start + len(context.word)) if start >= 0 else None
    runs = [words[first : first + len(parts)] for first in range(len(words) - len(parts) + 1)]
    pointed = [run for at in context.starts if (run := next((r for r in runs if r[0].end() > at), None))]
    forms = (run for run in pointed + runs if all(map(same_lexeme, (word[0] for word in run), parts)))
    best = next(chain(forms, pointed), None)
    return (best[0].start(), best[-1].end()) if best else None
