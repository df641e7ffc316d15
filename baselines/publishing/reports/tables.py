"""A board as cells of text for people, and as rows of unrounded figures for programs."""

from collections.abc import Collection, Mapping, Sequence
from statistics import stdev
from typing import NamedTuple

from tabulate import tabulate

from baselines.core.review import Breakdown
from baselines.publishing.reports.boards import Board, Standing

COSTS = {
    "startup_seconds": "Start-up, s",
    "disk_mb": "Disk, MB",
    "peak_memory_mb": "Memory, MB",
    "items_per_second": "Items a second",
}


class Table(NamedTuple):
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: Collection[str] = ("System", "Team", "Source", "Notes")  # the others hold numbers

    def as_text(self, width: int) -> str:
        """Lay out this many of the columns for a terminal."""
        columns, rows = self.columns[:width], [row[:width] for row in self.rows]
        sides = ["left" if column in self.text_columns else "right" for column in columns]
        return str(tabulate(rows, columns, disable_numparse=True, colalign=sides))


def score_table(board: Board) -> Table:
    return _without_empty_columns([_cells(board, standing) for standing in board.standings])


def paper_table(board: Board) -> tuple[Table, list[str]]:
    """Leave out the costs. Notes are too long for a cell, so they are numbered, and given for the caption."""
    notes = list(dict.fromkeys(note for standing in board.standings for note in standing.notes))
    rows = []
    for standing in board.standings:
        marks = ", ".join(str(notes.index(note) + 1) for note in standing.notes)
        rows.append(_cells(board, standing) | dict.fromkeys(COSTS.values(), "") | {"Notes": marks})
    return _without_empty_columns(rows), [f"({n}) {t.removesuffix('.')}." for n, t in enumerate(notes, 1)]


def breakdown_table(breakdown: Breakdown) -> Table:
    rows = [[f"{c:.4f}" if isinstance(c, float) else str(c) for c in row] for row in breakdown.rows]
    return Table(breakdown.columns, rows, text_columns=breakdown.columns[:1])


def figures(board: Board, own: Standing) -> dict[str, object]:
    """Give the columns of a CSV file that describe the scores."""
    name, (low, high) = board.names[0] if own.scores else "", own.interval or (None, None)
    row: dict[str, object] = {"ranked_by": name, "score": own.scores.get(name), "low": low, "high": high}
    row |= {"seeds": len(own.seeds), "seed_sd": _spread(own, name)} if own.seeds else {}
    row |= {name: score for name, score in own.scores.items() if name in board.names}
    return row | {"signature": board.signature}


def _spread(standing: Standing, name: str) -> float | None:
    """Give a score's standard deviation over the seeds."""
    is_known = len(standing.seeds) > 1 and name in standing.scores
    return stdev(seed[name] for seed in standing.seeds) if is_known else None


def _without_empty_columns(rows: Sequence[Mapping[str, str]]) -> Table:
    columns = [name for name in rows[0] if any(row[name] for row in rows)]
    return Table(columns, [[row[name] for name in columns] for row in rows])


def _cells(board: Board, own: Standing) -> dict[str, str]:
    scores = {name: _figure(own, name) if name in own.scores else "" for name in board.names}
    deviation = _spread(own, headline := board.names[0])
    return {
        "Rank": str(own.rank or ""),
        "Group": str(own.group or ""),
        "Team" if own.submission else "System": own.name,
        "Source": own.source,
        headline: scores.pop(headline),
        "95% interval": "{:.3f} to {:.3f}".format(*own.interval) if own.interval else "",
        "SD over seeds": "" if deviation is None else f"{deviation:.4f} of {len(own.seeds)}",
        **scores,
        **{label: _rounded(own.cost[key]) if key in own.cost else "" for key, label in COSTS.items()},
        "Notes": "; ".join(own.notes),
    }


def _figure(own: Standing, name: str) -> str:
    """A figure with no rows behind it keeps its own digits. It gets zeros only as far as its fellows show."""
    digits = {key: len(f"{score:.5f}".rstrip("0").partition(".")[2]) for key, score in own.scores.items()}
    places = 4 if own.intervals else max(digits[name], min(3, max(digits.values())))
    return f"{own.scores[name]:.{places}f}"


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}"
