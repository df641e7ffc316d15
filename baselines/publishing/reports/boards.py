"""Systems' scores, sorted into boards. Only scores with one signature share a board."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import stdev
from typing import Any

from baselines.core.interfaces import Metric
from baselines.core.review import Breakdown, Mistake
from baselines.publishing.statistics.resampling import Interval, mean_scores

MEASURED, RECORDED = "measured", "recorded"
OUTPUT = "published output"  # someone's predictions, which we scored
PUBLISHED = "published"  # a figure that we only quote
Curve = Sequence[Mapping[str, float]]  # the lines of a run's metrics.jsonl


@dataclass(frozen=True, kw_only=True)
class Entry:
    system: str
    source: str
    task: str
    data: str
    signature: str
    seeds: Sequence[Mapping[str, float]]  # the scores of each
    intervals: Mapping[str, Interval] = field(default_factory=dict)
    units: int | None = None
    cost: Mapping[str, float] = field(default_factory=dict)
    notes: Sequence[str] = ()
    mistakes: Sequence[Mistake] = ()
    breakdowns: Sequence[Breakdown] = ()
    curves: Mapping[str, Curve] = field(default_factory=dict)  # by the name of the run

    @property
    def scores(self) -> dict[str, float]:
        return mean_scores(self.seeds)

    def spread(self, name: str) -> float | None:
        """Give the standard deviation over the seeds."""
        return stdev(seed[name] for seed in self.seeds) if len(self.seeds) > 1 else None


class Board:
    def __init__(self, entries: Sequence[Entry], metric: Metric[Any, Any], chosen: str | None = None) -> None:
        self.task, self.data, self.signature = entries[0].task, entries[0].data, entries[0].signature
        names = list({name: None for entry in entries for name in entry.scores})
        self.headline = chosen if chosen and chosen in names else metric.headline(names)
        self.dev_score, self.sign = metric.main, metric.sign_of(self.headline)
        self.entries = sorted(entries, key=self._merit, reverse=True)
        shown = metric.overview(name for entry in self.entries for name in entry.scores)
        self.names = list(dict.fromkeys([self.headline, *shown]))
        self.units = next((entry.units for entry in entries if entry.units), None)

    def rank(self, entry: Entry) -> int | None:
        """Equal scores share a rank. A quoted figure gets none, since we did not score it."""
        ranked = [e for e in self.entries if e.source != PUBLISHED and self.headline in e.scores]
        if not any(entry is other for other in ranked):
            return None
        own = self._merit(entry) + 1e-6  # a recorded score has six places
        return 1 + sum(self._merit(other) > own for other in ranked)

    def _merit(self, entry: Entry) -> float:
        return self.sign * entry.scores.get(self.headline, -self.sign * float("inf"))


def by_signature(entries: Iterable[Entry]) -> list[list[Entry]]:
    """Keep the groups of one task and data set next to each other, in the order in which they came."""
    places: dict[tuple[str, str], dict[str, list[Entry]]] = {}
    groups: dict[tuple[str, str], list[Entry]] = {}
    for entry in entries:
        if (key := (entry.task, entry.signature)) not in groups:
            groups[key] = places.setdefault((entry.task, entry.data), {})[entry.signature] = []
        groups[key].append(entry)
    return [group for place in places.values() for group in place.values()]
