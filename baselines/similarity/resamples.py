"""The metric's scores for many resamples. The pairs are sorted once, and a resample only weights them."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from baselines.similarity.rows import SUMS, Row, named_scores, points_of

BATCH_CELLS = 100_000  # pairs times resamples; so many stay in the processor's cache
Array = NDArray[Any]


def summarize_resamples(rows: Sequence[Row], counts: Iterable[Sequence[int]]) -> list[dict[str, float]]:
    points = [(number, *point) for number, row in enumerate(rows) for point in points_of(row)]
    numbers, gold, predicted = np.array(points, float).reshape(-1, 3).T
    owners = numbers.astype(int)
    gold_levels, levels = (np.unique(-values, return_inverse=True)[1] for values in (gold, predicted))

    def by_level(levels: Array, values: Array) -> Any:
        """Give a (levels, rows) matrix. `levels` numbers the distinct values, from the highest."""
        return csr_array((values, (levels, owners)), shape=(levels.max(initial=0) + 1, len(rows)))

    gold_sizes, sizes = (by_level(own, np.ones(len(gold))) for own in (gold_levels, levels))
    related, table = by_level(levels, gold), np.array([[r.get(key, 0) for key in SUMS] for r in rows], float)
    lines, scores = iter(counts), []
    while batch := list(islice(lines, 1 + BATCH_CELLS // (len(points) + len(rows)))):
        weights = np.array(batch).T.astype(float, order="C")  # (rows, resamples)
        if rows[0]["graded"]:
            first, second = _centred_ranks(gold_sizes @ weights), _centred_ranks(sizes @ weights)
            agreements = _correlation(first[gold_levels], second[levels], weights[owners])
        else:
            agreements = _average_precision(related @ weights, sizes @ weights)
        for agreement, totals in zip(agreements.tolist(), (weights.T @ table).tolist(), strict=True):
            scores.append(named_scores(rows[0], agreement, dict(zip(SUMS, totals, strict=True))))
    return scores


def _average_precision(related: Array, sizes: Array) -> Array:
    """Both are (levels, resamples). A level with no related pair adds nothing."""
    counted = related.any(axis=1)
    related, retrieved = related[counted], sizes.cumsum(0)[counted]
    return _divided((related * related.cumsum(0) / np.maximum(retrieved, 1)).sum(0), related.sum(0))


def _correlation(first: Array, second: Array, weights: Array) -> Array:
    pairs = ((first, second), (first, first), (second, second))
    shared, one, other = (np.einsum("ij,ij,ij->j", a, b, weights) for a, b in pairs)
    return _divided(shared, np.sqrt(one * other))


def _centred_ranks(sizes: Array) -> Array:
    centred: Array = sizes.cumsum(0) - sizes / 2 - sizes.sum(0) / 2
    return centred


def _divided(parts: Array, wholes: Array) -> Array:
    shares: Array = np.divide(parts, wholes, out=np.zeros(len(parts)), where=wholes > 0)
    return shares
