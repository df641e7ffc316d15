"""Decoding a well-formed sequence of BIO tags."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from baselines.ner.bio import OUTSIDE, tag_set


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
    sure = np.zeros(len(scores), bool) if np.any(transitions) else _surely_outside(scores, tags)
    rest = np.flatnonzero(~sure).tolist()  # the loop is slow, and most tokens need none
    totals = np.zeros(len(tags))
    pointers = np.empty((len(rest), len(tags)), int)
    moves = np.where(follows, transitions, -np.inf), np.where(opens, transitions, -np.inf)
    for step, index in enumerate(rest):
        move = moves[index in fresh or sure[index - 1].item()] if index else np.where(opens, 0, -np.inf)
        paths = totals[:, None] + move
        pointers[step] = paths.argmax(0)
        totals = paths.max(0) + scores[index]
    best, chosen = int(totals.argmax()), [OUTSIDE] * len(scores)
    for index, row in zip(rest[::-1], pointers[::-1].tolist(), strict=True):
        chosen[index], best = tags[best], row[best]
    return chosen


def _surely_outside(scores: NDArray[np.float32], tags: Sequence[str]) -> NDArray[np.bool_]:
    """O is a token's best tag if it leads by more than the next token can lose by taking B- for I-."""
    if len(tags) == 1 or list(tags) != tag_set({tag[2:] for tag in tags[1:]}):
        return np.zeros(len(scores), bool)
    begins, insides = scores[:, 1::2], scores[:, 2::2]
    loss = np.append((insides[1:] - begins[1:]).max(1, initial=0), 0)
    sure: NDArray[np.bool_] = scores[:, 0] - scores[:, 1:].max(1) > loss[: len(scores)]
    return sure
