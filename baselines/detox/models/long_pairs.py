"""Cutting a long training pair into pieces, each with its part of the reference."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import accumulate, pairwise

from baselines.detox.models.pieces import Fits, split

TOKEN = re.compile(r"(?:\w+|\S)\s*")


def split_pair(text: str, reference: str, fits: Fits) -> Iterator[tuple[str, str]]:
    """Cut a comment as prediction does, and its reference at the places that correspond."""
    text, reference = text.strip(), reference.strip()
    if len(pieces := list(split(text, fits))) < 2:
        yield text, reference
        return
    alignment = _Alignment(text, reference)
    cuts = [0, *(alignment.counterpart(piece.start) for piece in pieces[1:]), len(reference)]
    for piece, (start, stop) in zip(pieces, pairwise(cuts), strict=True):
        yield text[piece], reference[start:stop].strip()


class _Alignment:
    def __init__(self, text: str, reference: str) -> None:
        sides = TOKEN.findall(text), TOKEN.findall(reference)
        self._our_starts, self._their_starts = ([*accumulate(map(len, side), initial=0)] for side in sides)
        ours, self._theirs = ([token.strip().lower() for token in side] for side in sides)
        self._opcodes = SequenceMatcher(None, ours, self._theirs, autojunk=False).get_opcodes()

    def counterpart(self, place: int) -> int:
        """Map an offset to the reference. Among changed words, prefer a sentence's start."""
        token = bisect_right(self._our_starts, place) - 1
        kind, start, stop, first, last = next(code for code in self._opcodes if token < code[2])
        if kind == "equal":
            return self._their_starts[first + token - start] + place - self._our_starts[token]
        changed = range(first, last + 1)
        choices = [n for n in changed if not n or self._theirs[n - 1] in ".!?…"] or changed
        near = first + (token - start) * (last - first) / (stop - start)
        return self._their_starts[min(choices, key=lambda n: abs(n - near))]
