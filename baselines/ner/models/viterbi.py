"""Decoding a well-formed sequence of BIO tags."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray


def best_tags(
    scores: NDArray[np.float32],
    tags: Sequence[str],
    fresh: Collection[int] = (),
    transitions: NDArray[np.float32] | float = 0,
) -> list[str]:
    """Find the well-formed sequence with the highest sum of `scores` (tokens, tags), by Viterbi's method.

    No span runs on into a token of `fresh`. `transitions` (before, tag) are added for each two neighbours.
    """
    opens = np.array([not tag.startswith("I-") for tag in tags])
    follows = opens | np.array([[before[2:] == tag[2:] for tag in tags] for before in tags])  # (before, tag)
    totals = np.zeros(len(tags))
    pointers = np.empty(scores.shape, int)
    for index, row in enumerate(scores):
        allowed = opens if index == 0 or index in fresh else follows
        paths = np.where(allowed, totals[:, None] + (transitions if index else 0), -np.inf)
        pointers[index] = paths.argmax(0)
        totals = paths.max(0) + row
    best, backwards = int(totals.argmax()), []
    for row in pointers[::-1]:
        backwards.append(tags[best])
        best = row[best]
    return backwards[::-1]
