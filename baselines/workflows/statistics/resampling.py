"""Intervals and paired tests, on any metric's rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, variance
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baselines.core.interfaces import Metric, Rows
from baselines.workflows.statistics import draws
from baselines.workflows.statistics.draws import Samples, in_order, score_draws

RESAMPLES = 2000
LEVEL = 0.95
FEW_UNITS = 20  # with fewer, an interval covers the truth less often than it says

Interval = tuple[float, float]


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
    samples = _bootstrap(metric, seeds, resamples, seed, also=also)
    wanted = {also, *metric.overview(samples[0])}
    names = [name for name in samples[0] if name in wanted and all(name in sample for sample in samples)]
    return {name: _interval(np.mean([s[name] for s in samples], axis=0), len(seeds[0])) for name in names}


def intervals_of(metric: Metric[Any, Any], systems: Sequence[Rows], name: str) -> list[Interval]:
    """Give what `intervals` would give each of these systems for one score, in a fraction of the time."""
    samples = _bootstrap(metric, systems, RESAMPLES, seed=0, only=name)
    return [_interval(own[name], len(systems[0])) for own in samples]


def compare(
    metric: Metric[Any, Any], first: Rows, second: Rows, resamples: int = RESAMPLES, seed: int = 0
) -> dict[str, Difference]:
    """The interval is a paired bootstrap's. The p-value is two-sided, from swapping units' rows at random."""
    a, b = in_order(first), in_order(second)
    scores_a, scores_b = metric.summarize(a), metric.summarize(b)
    drawn_a, drawn_b = _bootstrap(metric, [first, second], resamples, seed)
    mixtures = (np.hstack([swaps, 1 - swaps]) for swaps in draws.swaps(len(a), resamples, seed))
    mixed_a, mixed_b = score_draws(metric, [[*a, *b], [*b, *a]], mixtures)
    differences = {}
    for name in metric.overview(name for name in scores_a if name in scores_b):
        seen, by_chance = scores_b[name] - scores_a[name], mixed_b[name] - mixed_a[name]
        as_large = np.sum(np.abs(by_chance) >= abs(seen) - 1e-12)  # rounding must not break a tie
        interval = _interval(drawn_b[name] - drawn_a[name], len(a))
        p = float(1 + as_large) / (1 + resamples)
        differences[name] = Difference(scores_a[name], scores_b[name], seen, interval, p)
    return differences


def compare_seeds(
    metric: Metric[Any, Any],
    first: Sequence[Rows],
    second: Sequence[Rows],
    resamples: int = RESAMPLES,
    seed: int = 0,
) -> dict[str, Difference]:
    """Compare two recipes by their means over seeds, with Welch's t-test.

    The variance is that of a paired bootstrap of the units, plus that of each recipe's mean over its seeds.
    A bootstrap of the seeds too would be far too narrow with the usual three or five.
    """
    scores = [[metric.summarize(rows.values()) for rows in recipe] for recipe in (first, second)]
    means_a, means_b = map(mean_scores, scores)
    samples = _bootstrap(metric, [*first, *second], resamples, seed)
    units, differences = max(len(first[0]), 2), {}
    for name in metric.overview(name for name in means_a if name in means_b):
        drawn = np.array([own[name] for own in samples])  # (runs, resamples)
        by_data = np.nanvar(drawn[len(first) :].mean(0) - drawn[: len(first)].mean(0))
        parts = [(float(by_data) * units / (units - 1), units - 1)]
        for seeds in (seeds for seeds in scores if len(seeds) > 1):
            parts.append((variance(own[name] for own in seeds) / len(seeds), len(seeds) - 1))
        seen = means_b[name] - means_a[name]
        differences[name] = Difference(means_a[name], means_b[name], seen, *_welch(seen, parts))
    return differences


def mean_scores(seeds: Sequence[Mapping[str, float]]) -> dict[str, float]:
    return {name: fmean(s[name] for s in seeds) for name in seeds[0] if all(name in s for s in seeds)}


def _bootstrap(
    metric: Metric[Any, Any],
    systems: Sequence[Rows],
    resamples: int,
    seed: int,
    only: str | None = None,
    also: str | None = None,
) -> list[Samples]:
    counts = draws.bootstrap(len(systems[0]), resamples, seed)
    return score_draws(metric, list(map(in_order, systems)), counts, only, also)


def _welch(difference: float, parts: Sequence[tuple[float, int]]) -> tuple[Interval, float]:
    """Give the interval and the p-value. Each part is a variance, with its degrees of freedom."""
    from scipy.special import stdtr, stdtrit  # slow to import

    if (total := sum(part for part, _ in parts)) < 1e-24:
        return (difference, difference), float(abs(difference) < 1e-12)
    freedom, error = total**2 / sum(part**2 / own for part, own in parts), total**0.5
    margin = float(stdtrit(freedom, (1 + LEVEL) / 2)) * error
    return (difference - margin, difference + margin), 2 * float(stdtr(freedom, -abs(difference) / error))


def _interval(samples: NDArray[np.float64], units: int) -> Interval:
    """Hesterberg's expanded percentiles: plain ones are too narrow for a few dozen units."""
    from scipy.special import ndtr, stdtrit  # slow to import

    freedom = max(units - 1, 1)
    tail = ndtr(np.sqrt(units / freedom) * stdtrit(freedom, (1 - LEVEL) / 2))
    low, high = np.nanquantile(samples, [tail, 1 - tail])
    return float(low), float(high)
