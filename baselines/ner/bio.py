"""BIO tags, which exist only inside readers and models."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from baselines.ner.spans import Bounds, Span, Spans, to_character_spans

OUTSIDE = "O"


def tag_set(types: Iterable[str]) -> list[str]:
    return [OUTSIDE, *(f"{prefix}-{type}" for type in sorted(types) for prefix in "BI")]


def spans_to_tags(spans: Iterable[Span], tokens: Sequence[Bounds]) -> list[str]:
    """Tag every token that a span touches."""
    tags = [OUTSIDE] * len(tokens)
    for span in spans:
        first = bisect_right(tokens, span.start, key=lambda token: token[1])
        stop = bisect_left(tokens, span.stop, key=lambda token: token[0])
        for index in range(first, stop):
            tags[index] = f"{'B' if index == first else 'I'}-{span.type}"
    return tags


def tags_to_spans(tags: Sequence[str], tokens: Sequence[Bounds]) -> Spans:
    """Read BIO and IOB1 alike: an I- tag that continues nothing opens a span."""
    spans: list[Span] = []
    for index, tag in enumerate(tags):
        prefix, _, type = tag.partition("-")
        if prefix == "I" and spans and (spans[-1].stop, spans[-1].type) == (index, type):
            spans[-1] = spans[-1]._replace(stop=index + 1)
        elif tag != OUTSIDE:
            spans.append(Span(index, index + 1, type))
    return to_character_spans(spans, tokens)


def best_tags(scores: NDArray[np.float32], tags: Sequence[str], fresh: Collection[int] = ()) -> list[str]:
    """Find the well-formed sequence with the highest sum of `scores` (tokens, tags), by Viterbi's method.

    No span runs on into a token of `fresh`.
    """
    opens = np.array([not tag.startswith("I-") for tag in tags])
    follows = opens | np.array([[before[2:] == tag[2:] for tag in tags] for before in tags])  # (before, tag)
    totals = np.zeros(len(tags))
    pointers = np.empty(scores.shape, int)
    for index, row in enumerate(scores):
        allowed = opens if index == 0 or index in fresh else follows
        paths = np.where(allowed, totals[:, None], -np.inf)
        pointers[index] = paths.argmax(0)
        totals = paths.max(0) + row
    best, backwards = int(totals.argmax()), []
    for row in pointers[::-1]:
        backwards.append(tags[best])
        best = row[best]
    return backwards[::-1]
