"""Cutting a long text into windows that an encoder can read."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple


class Window(NamedTuple):
    """Ranges of words: the encoder reads `seen`, and answers for `core`, which lies within it."""

    core: range
    seen: range


def plan_windows(sizes: Sequence[int], breaks: Sequence[int], size: int, context: int) -> Iterator[Window]:
    """Put each word in exactly one core of at most `size` subwords, with up to `context` more on each side.

    `sizes` are the words' numbers of subwords. `breaks` are the words that open a sentence, in order: a core
    ends before one of them where it can.
    """
    offsets = [0, *accumulate(sizes)]

    def reach(word: int, subwords: int) -> int:
        return bisect_right(offsets, offsets[word] + subwords) - 1

    start = 0
    while start < len(sizes):
        stop = max(reach(start, size), start + 1)
        fitting = breaks[bisect_right(breaks, start) : bisect_right(breaks, stop)]
        if fitting and stop < len(sizes):
            stop = fitting[-1]
        first_seen = bisect_left(offsets, offsets[start] - context)
        yield Window(range(start, stop), range(first_seen, reach(stop, context)))
        start = stop
