"""Gaps: the runs of tokens that a rewrite takes out of a comment, and the words that it puts there."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from baselines.detox.models.edits import DELETE, REPLACE, is_word


class Gapped(NamedTuple):
    """A comment's tokens, and its gaps in order."""

    tokens: Sequence[str]
    gaps: Sequence[range]


def find_gaps(tokens: Sequence[str], edits: Sequence[str]) -> Gapped:
    """A gap starts and ends with a word. Punctuation at its edges is only deleted."""
    gaps = []
    for removed, run in groupby(range(len(tokens)), lambda n: edits[n].startswith((DELETE, REPLACE))):
        if removed and (words := [n for n in run if is_word(tokens[n])]):
            gaps.append(range(words[0], words[-1] + 1))
    return Gapped(tokens, gaps)


def filling(gap: range, edits: Sequence[str]) -> str:
    """Give the words that the edits put in a gap, which may be none."""
    return " ".join(edits[n].removeprefix(REPLACE) for n in gap if edits[n].startswith(REPLACE))


def with_fillings(edits: Sequence[str], gaps: Sequence[range], fillings: Sequence[str]) -> list[str]:
    filled = list(edits)
    for gap, words in zip(gaps, fillings, strict=True):
        filled[gap.start : gap.stop] = [REPLACE + words, *[DELETE] * (len(gap) - 1)]
    return filled
