"""Intervals and a paired test, on any metric's rows."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baselines.core.interfaces import Metric, Rows, SummedMetric

RESAMPLES = 2000
LEVEL = 0.95
FEW_UNITS = 20  # with fewer, an interval covers the truth less often than it says
CHUNK = 100  # resamples held in memory at once

Interval = tuple[float, float]
Samples = dict[str, NDArray[np.float64]]  # each score in each resample; NaN where a resample lacks it


@dataclass(frozen=True)
class Difference:
    """One score of two systems. The difference is the second's less the first's."""

    first: float
    second: float
    difference: float
    interval: Interval
    p: float


def intervals(
    metric: Metric[Any, Any],
    seeds: Sequence[Rows],
    resamples: int = RESAMPLES,
    seed: int = 0,
    also: str | None = None,
) -> dict[str, Interval]:
    """Bootstrap the units, for the mean score of these runs of one system. All get the same resamples.

    `also` names a score to add to the overview's.
    """
    samples = [_bootstrap(metric, _sorted(rows), resamples, seed) for rows in seeds]
    wanted = {also, *metric.overview(samples[0])}
    names = [name for name in samples[0] if name in wanted and all(name in sample for sample in samples)]
    return {name: _interval(np.mean([s[name] for s in samples], axis=0), len(seeds[0])) for name in names}


def compare(
    metric: Metric[Any, Any], first: Rows, second: Rows, resamples: int = RESAMPLES, seed: int = 0
) -> dict[str, Difference]:
    """The interval is a paired bootstrap's. The p-value is two-sided, from swapping units' rows at random."""
    a, b = _sorted(first), _sorted(second)
    scores_a, scores_b = metric.summarize(a), metric.summarize(b)
    drawn_a, drawn_b = (_bootstrap(metric, rows, resamples, seed) for rows in (a, b))
    swaps = np.random.default_rng([seed, 1]).integers(2, size=(resamples, len(a)), dtype=np.int8)
    mixed_a, mixed_b = (_scores(metric, [*a, *b], np.hstack([s, 1 - s])) for s in (swaps, 1 - swaps))
    differences = {}
    for name in metric.overview(name for name in scores_a if name in scores_b):
        seen, by_chance = scores_b[name] - scores_a[name], mixed_b[name] - mixed_a[name]
        as_large = np.sum(np.abs(by_chance) >= abs(seen) - 1e-12)  # rounding must not break a tie
        interval = _interval(drawn_b[name] - drawn_a[name], len(a))
        p = float(1 + as_large) / (1 + resamples)
        differences[name] = Difference(scores_a[name], scores_b[name], seen, interval, p)
    return differences


def mean_scores(seeds: Sequence[Mapping[str, float]]) -> dict[str, float]:
    return {name: fmean(s[name] for s in seeds) for name in seeds[0] if all(name in s for s in seeds)}


def _sorted(rows: Rows) -> list[dict[str, float]]:
    """The order of a file's rows must not change the draws."""
    return [rows[unit] for unit in sorted(rows)]


def _bootstrap(metric: Metric[Any, Any], rows: list[dict[str, float]], resamples: int, seed: int) -> Samples:
    chances = np.full(len(rows), 1 / len(rows))
    return _scores(metric, rows, np.random.default_rng(seed).multinomial(len(rows), chances, resamples))


def _scores(metric: Metric[Any, Any], rows: list[dict[str, float]], counts: NDArray[Any]) -> Samples:
    """Score each line of `counts`, which says how often to take each row."""
    if isinstance(metric, SummedMetric):
        terms = [metric.terms(row) for row in rows]
        keys = list({key: None for row in terms for key in row})
        table = np.array([[row.get(key, 0) for key in keys] for row in terms], float)
        totals = np.vstack([counts[start : start + CHUNK] @ table for start in range(0, len(counts), CHUNK)])
        scores = [metric.from_totals(Counter(dict(zip(keys, line, strict=True)))) for line in totals.tolist()]
    else:
        scores = metric.summarize_resamples(rows, counts)
    names = {name: None for score in scores for name in score}
    return {name: np.array([score.get(name, np.nan) for score in scores]) for name in names}


def _interval(samples: NDArray[np.float64], units: int) -> Interval:
    """Hesterberg's expanded percentiles: plain ones are too narrow for a few dozen units."""
    from scipy.special import ndtr, stdtrit  # slow to import

    freedom = max(units - 1, 1)
    tail = ndtr(np.sqrt(units / freedom) * stdtrit(freedom, (1 - LEVEL) / 2))
    low, high = np.nanquantile(samples, [tail, 1 - tail])
    return float(low), float(high)
