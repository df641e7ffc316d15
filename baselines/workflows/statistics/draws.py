"""Random draws of units, and the scores that they give. Memory does not grow with the number of draws."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baselines.core.interfaces import Metric, Rows, SummedMetric

CHUNK_CELLS = 2_000_000
MULTINOMIAL_UNITS = 20_000  # recorded intervals depend on that sampler; beyond this, a faster one draws

Row = Mapping[str, float]
Counts = NDArray[Any]  # (draws, rows): how often each draw takes each row
Samples = dict[str, NDArray[np.float64]]  # each score in each draw; NaN where a draw lacks it


def in_order(rows: Rows) -> list[Row]:
    """The order of a file's rows must not change the draws."""
    return [rows[unit] for unit in sorted(rows)]


def bootstrap(units: int, draws: int, seed: int) -> Iterator[Counts]:
    random = np.random.default_rng(seed)
    for chunk in chunks(draws, units):
        if units <= MULTINOMIAL_UNITS:
            yield random.multinomial(units, np.full(units, 1 / units), len(chunk))
        else:
            drawn = (np.bincount(random.integers(units, size=units), minlength=units) for _ in chunk)
            yield np.fromiter(drawn, np.dtype((np.int8, units)), len(chunk))


def swaps(units: int, draws: int, seed: int) -> Iterator[Counts]:
    """Give 1 or 0 for each unit: whether its row comes from the first of two systems."""
    random = np.random.default_rng([seed, 1])
    return (random.integers(2, size=(len(chunk), units), dtype=np.int8) for chunk in chunks(draws, units))


def chunks(draws: int, units: int) -> Iterator[range]:
    """numpy makes four bytes at a time, so in multiples of 100 the chunks do not change the draws."""
    size = 100 * max(1, CHUNK_CELLS // (100 * units))
    return (range(start, min(start + size, draws)) for start in range(0, draws, size))


def score_draws(
    metric: Metric[Any, Any],
    systems: Sequence[Sequence[Row]],
    draws: Iterable[Counts],
    only: str | None = None,
    also: str | None = None,
) -> list[Samples]:
    """Score each system's rows under the same draws: `only` that score, or the overview's and `also` that."""
    if not isinstance(metric, SummedMetric):
        scores: list[list[dict[str, float]]] = [[] for _ in systems]
        for counts in draws:
            for own, rows in zip(scores, systems, strict=True):
                own += metric.summarize_resamples(rows, counts)
        return list(map(_by_name, scores))

    tables = [_terms(metric, rows) for rows in systems]
    totals: list[list[NDArray[np.float64]]] = [[] for _ in systems]
    for counts in draws:
        for piece in np.array_split(counts, min(len(counts), 1 + counts.size // CHUNK_CELLS)):
            weights = np.ascontiguousarray(piece.T, float)
            for sums, (_, table) in zip(totals, tables, strict=True):
                sums.append(table @ weights)
    return [
        _from_totals(metric, keys, np.hstack(sums), only, also)
        for sums, (keys, _) in zip(totals, tables, strict=True)
    ]


def _terms(metric: SummedMetric[Any, Any], rows: Sequence[Row]) -> tuple[list[str], Any]:
    """Give the keys, and a (keys, rows) matrix. It is sparse, since a row has few of the labels."""
    from scipy.sparse import csc_array  # slow to import

    keys: dict[str, int] = {}
    values, places, ends = array("d"), array("i"), array("i", [0])
    for terms in map(metric.terms, rows):
        values.extend(terms.values())
        places.extend([keys.setdefault(key, len(keys)) for key in terms])
        ends.append(len(values))
    return list(keys), csc_array((values, places, ends), shape=(len(keys), len(rows)))


def _from_totals(
    metric: SummedMetric[Any, Any],
    keys: list[str],
    totals: NDArray[np.float64],
    only: str | None,
    also: str | None,
) -> Samples:
    if only and (at_once := metric.from_many_totals(only, dict(zip(keys, totals, strict=True)))) is not None:
        return {only: at_once}
    kept = []
    for line in totals.T:  # a system with many labels has thousands of scores
        scores = metric.from_totals(Counter(dict(zip(keys, line.tolist(), strict=True))))
        wanted = {only} if only else {also, *metric.overview(scores)}
        kept.append({name: score for name, score in scores.items() if name in wanted})
    return _by_name(kept)


def _by_name(scores: Sequence[Mapping[str, float]]) -> Samples:
    names = {name: None for score in scores for name in score}
    return {name: np.array([score.get(name, np.nan) for score in scores]) for name in names}
