"""The metric's scores for many resamples. The pairs are sorted once, and a resample only weights them."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baselines.similarity.metric import SUMS, Row, named_scores, points_of

Array = NDArray[Any]


def summarize_resamples(rows: Sequence[Row], counts: Iterable[Sequence[int]]) -> list[dict[str, float]]:
    points = [(number, *point) for number, row in enumerate(rows) for point in points_of(row)]
    numbers, gold, predicted = np.array(points, float).reshape(-1, 3).T
    owners = numbers.astype(int)
    gold_levels, levels = (np.unique(-values, return_inverse=True)[1] for values in (gold, predicted))
    table, scores = np.array([[row.get(key, 0) for key in SUMS] for row in rows], float), []
    for line in (np.asarray(line, float) for line in counts):
        if rows[0]["graded"]:
            agreement = _spearman(gold_levels, levels, line[owners])
        else:
            agreement = _average_precision(gold, levels, line[owners])
        scores.append(named_scores(rows[0], agreement, dict(zip(SUMS, (line @ table).tolist(), strict=True))))
    return scores


def _average_precision(gold: Array, levels: Array, weights: Array) -> float:
    """`levels` numbers the distinct predictions, from the highest."""
    related, retrieved = np.bincount(levels, weights * gold), np.bincount(levels, weights).cumsum()
    return float(related @ (related.cumsum() / np.maximum(retrieved, 1)) / max(related.sum(), 1))


def _spearman(gold_levels: Array, levels: Array, weights: Array) -> float:
    first, second = _centred_ranks(gold_levels, weights), _centred_ranks(levels, weights)
    spread = np.sqrt((weights @ first**2) * (weights @ second**2))
    return float(weights @ (first * second) / spread) if spread else 0.0


def _centred_ranks(levels: Array, weights: Array) -> Array:
    sizes = np.bincount(levels, weights)
    centred: Array = (sizes.cumsum() - sizes / 2 - sizes.sum() / 2)[levels]
    return centred
