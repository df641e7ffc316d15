"""A ranking of systems or teams. Only scores with one signature share a board."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from baselines.core.interfaces import Metric
from baselines.core.review import Breakdown, Mistake
from baselines.workflows.statistics.resampling import FEW_UNITS, Interval

MEASURED, RECORDED = "measured", "recorded"
OUTPUT = "published output"  # someone's predictions, which we scored
PUBLISHED = "published"  # a figure that we only quote
Curve = Sequence[Mapping[str, float]]  # the lines of a run's metrics.jsonl


@dataclass(frozen=True)
class Standing:
    """A system's line on a board, or a team's."""

    name: str
    scores: Mapping[str, float]
    intervals: Mapping[str, Interval] = field(default_factory=dict)
    rank: int | None = None
    interval: Interval | None = None  # of the score that ranks
    # Of a team:
    group: int | None = None
    submission: str = ""
    # Of a system:
    source: str = ""
    seeds: Sequence[Mapping[str, float]] = ()  # the scores of each
    cost: Mapping[str, float] = field(default_factory=dict)
    notes: Sequence[str] = ()
    mistakes: Sequence[Mistake] = ()
    breakdowns: Sequence[Breakdown] = ()
    curves: Mapping[str, Curve] = field(default_factory=dict)  # by the name of the run

    @property
    def team(self) -> str:
        return self.name


@dataclass(frozen=True)
class Board:
    task: str
    data: str  # a data set's split, or a competition's part
    signature: str
    units: int | None
    standings: Sequence[Standing]
    names: Sequence[str] = ()  # the scores to show; the first one ranks
    lower_is_better: bool = False
    is_uneven: bool = False  # if its systems were not scored on the same items

    def ranked(self, metric: Metric[Any, Any], score: str | None) -> Self:
        """Rank by this score, or else by the metric's own. A quoted figure gets no rank."""
        names = _score_names(self.standings)
        name = score if score and score in names else metric.headline(names)
        sign = metric.sign_of(name)
        rivals = [own for own in self.standings if name in own.scores and own.source != PUBLISHED]
        shares = {id(own): metric.share_scored(self.signature, own.scores) for own in self.standings}
        is_uneven = len(shares) > 1 and min(shares.values()) < 1

        def place(own: Standing) -> tuple[float, float]:
            return -shares[id(own)], -sign * own.scores.get(name, -sign * float("inf"))

        def beats(other: Standing, own: Standing) -> bool:
            is_rounded = {own.source, other.source} & {RECORDED, OUTPUT}  # a record has six places
            return sign * (other.scores[name] - own.scores[name]) > (1e-6 if is_rounded else 1e-12)

        standings = []
        for own in sorted(self.standings, key=place):
            rank = 1 + sum(beats(other, own) for other in rivals) if own in rivals and not is_uneven else None
            standings.append(replace(own, rank=rank, interval=own.intervals.get(name)))
        shown = list(dict.fromkeys([name, *metric.overview(_score_names(standings))]))
        return replace(self, standings=standings, names=shown, lower_is_better=sign < 0, is_uneven=is_uneven)

    @property
    def remarks(self) -> list[str]:
        if not self.standings:
            return ["No submission answers this part."]
        remarks = [f"A lower {self.names[0]} is better."] if self.lower_is_better else []
        if self.is_uneven:
            remarks.append("Each system is scored only on the items that it answered, so none has a rank.")
        if self.units and self.units < FEW_UNITS:
            remarks.append(f"With only {self.units} units, the intervals are too narrow.")
        return remarks


def merged(boards: Iterable[Board]) -> list[Board]:
    """Join the boards of each signature. Those of one data set stay together, in the order that they came."""
    joined: dict[tuple[str, str], Board] = {}
    for board in boards:
        first = joined.get(key := (board.task, board.signature)) or replace(board, standings=[])
        standings = [*first.standings, *board.standings]
        joined[key] = replace(first, units=first.units or board.units, standings=standings)
    places = [(board.task, board.data) for board in joined.values()]
    return sorted(joined.values(), key=lambda board: places.index((board.task, board.data)))


def _score_names(standings: Iterable[Standing]) -> list[str]:
    return list({name: None for standing in standings for name in standing.scores})
