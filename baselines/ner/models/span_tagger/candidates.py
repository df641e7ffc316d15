"""Which spans of a window are scored, and what their scores should be. It loads no torch."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from baselines.engine.tagger.words import Item

WordSpan = tuple[int, int, int]  # its first word, its number of words less one, and its type's number
MIN_LOGIT = math.log(0.01 / 0.99)  # a less likely span is dropped at once, so a long text needs little memory


def places_of(batch: Sequence[Item], width: int) -> NDArray[np.int64]:
    """For each word, find in the padded batch the subword before it, its first and last, and the next."""
    places = []
    for row, item in enumerate(batch):
        starts, stops = np.array(item.edges[:-1]), np.array(item.edges[1:])
        own = np.stack([starts - 1, starts, stops - 1, stops], 1)
        places.append(row * width + own.clip(0, len(item.ids) - 1))
    return np.concatenate(places).astype(np.int64)


def candidates_of(item: Item, max_words: int) -> NDArray[np.bool_]:
    """A window scores the spans that start in its core. They may end in the context after it."""
    firsts = np.arange(len(item.edges) - 1)[:, None]
    return (firsts < len(item.words)) & (firsts + np.arange(max_words) < len(firsts))


def within_reach(item: Item, spans: Sequence[WordSpan], max_words: int) -> list[WordSpan]:
    """Of a text's sorted spans, give those that are candidates of this window."""
    start, stop = (bisect_left(spans, (word,)) for word in (item.words.start, item.words.stop))
    scored = candidates_of(item, max_words)
    return [s for s in spans[start:stop] if s[1] < max_words and scored[s[0] - item.words.start, s[1]]]


def likely(item: Item, logits: NDArray[np.float32]) -> Iterator[tuple[WordSpan, float]]:
    """Yield the window's candidates that have any chance, with their probabilities."""
    kept = (logits > MIN_LOGIT) & candidates_of(item, logits.shape[1])[..., None]
    for (first, width, type), logit in zip(np.argwhere(kept).tolist(), logits[kept].tolist(), strict=True):
        yield (item.words[first], width, type), round(1 / (1 + math.exp(-logit)), 4)


def targets_of(
    item: Item, gold: Iterable[WordSpan], max_words: int, types: int, smoothing: float
) -> NDArray[np.float32]:
    """Boundary smoothing: a gold span shares its target with those one word off."""
    targets = np.zeros((len(item.edges) - 1, max_words, types), np.float32)
    for word, width, type in gold:
        first = word - item.words.start
        near = [(first, width - 1), (first, width + 1), (first - 1, width + 1), (first + 1, width - 1)]
        near = [(a, b) for a, b in near if 0 <= a < len(targets) and 0 <= b < max_words]
        targets[first, width, type] += 1 - smoothing / 4 * len(near)
        for a, b in near:
            targets[a, b, type] += smoothing / 4
    return targets.clip(max=1)
