"""A board as cells of text, and boards as CSV."""

import csv
import io
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from baselines.core.files.tables import no_formula
from baselines.core.review import Breakdown
from baselines.publishing.reports.boards import Board, Entry

COSTS = {
    "startup_seconds": "Start-up, s",
    "disk_mb": "Disk, MB",
    "peak_memory_mb": "Memory, MB",
    "items_per_second": "Items a second",
}
TEXT_COLUMNS = ("System", "Team", "Source", "Notes")


class Table(NamedTuple):
    columns: list[str]
    rows: list[list[str]]


def table(board: Board) -> Table:
    """Leave out the columns that are empty."""
    rows = [_cells(board, entry) for entry in board.entries]
    columns = [name for name in rows[0] if any(row[name] for row in rows)]
    return Table(columns, [[row[name] for name in columns] for row in rows])


def paper_table(board: Board) -> tuple[str, Table]:
    """Give a caption, and a table without the costs. Notes are too long for a cell, so they are numbered."""
    columns, rows = table(board)
    kept = [n for n, name in enumerate(columns) if name not in (*COSTS.values(), "Notes")]
    notes = {text: n for n, text in enumerate(dict.fromkeys(t for e in board.entries for t in e.notes), 1)}
    marks = [[", ".join(str(notes[text]) for text in entry.notes)] * bool(notes) for entry in board.entries]
    caption = [f"{board.task} on {board.data}."]
    caption += [f"A lower {board.headline} is better."] * (board.sign < 0)
    caption += [f"({n}) {text.removesuffix('.')}." for text, n in notes.items()]
    cells = [[row[n] for n in kept] + own for row, own in zip(rows, marks, strict=True)]
    return " ".join(caption), Table([columns[n] for n in kept] + ["Notes"] * bool(notes), cells)


def breakdown_table(breakdown: Breakdown) -> Table:
    rows = [
        [f"{cell:.4f}" if isinstance(cell, float) else str(cell) for cell in row] for row in breakdown.rows
    ]
    return Table(list(breakdown.columns), rows)


def to_csv(boards: Sequence[Board]) -> str:
    """One table for all the boards, with the numbers unrounded."""
    rows = [_record(board, entry) for board in boards for entry in board.entries]
    return csv_text(rows, last=[*COSTS, "notes", "signature"])


def csv_text(rows: Sequence[Mapping[str, object]], last: list[str]) -> str:
    columns = list({name: None for row in rows for name in row if name not in last})
    text = io.StringIO("\ufeff")  # or Excel garbles Cyrillic
    text.seek(1)
    writer = csv.writer(text)
    writer.writerow(map(no_formula, columns + last))
    writer.writerows([no_formula(row.get(name)) for name in columns + last] for row in rows)
    return text.getvalue()


def _cells(board: Board, entry: Entry) -> dict[str, str]:
    scores = {name: _figure(entry, name) if name in entry.scores else "" for name in board.names}
    interval, spread = entry.intervals.get(board.headline), _spread(board, entry)
    return {
        "Rank": str(board.rank(entry) or ""),
        "System": entry.system,
        "Source": entry.source,
        board.headline: scores.pop(board.headline),
        "95% interval": "{:.3f} to {:.3f}".format(*interval) if interval else "",
        "SD over seeds": "" if spread is None else f"{spread:.4f} of {len(entry.seeds)}",
        **scores,
        **{label: _rounded(entry.cost[key]) if key in entry.cost else "" for key, label in COSTS.items()},
        "Notes": "; ".join(entry.notes),
    }


def _record(board: Board, entry: Entry) -> dict[str, object]:
    low, high = entry.intervals.get(board.headline, (None, None))
    return {
        "task": board.task,
        "data": board.data,
        "rank": board.rank(entry),
        "system": entry.system,
        "source": entry.source,
        "ranked_by": board.headline,
        "score": entry.scores.get(board.headline),
        "low": low,
        "high": high,
        "seeds": len(entry.seeds),
        "seed_sd": _spread(board, entry),
        **{name: score for name, score in entry.scores.items() if name in board.names},
        **entry.cost,
        "notes": "; ".join(entry.notes),
        "signature": board.signature,
    }


def _figure(entry: Entry, name: str) -> str:
    """A figure with no rows behind it keeps its own digits. It gets zeros only as far as its fellows show."""
    digits = {key: len(f"{score:.5f}".rstrip("0").partition(".")[2]) for key, score in entry.scores.items()}
    places = 4 if entry.intervals else max(digits[name], min(3, max(digits.values())))
    return f"{entry.scores[name]:.{places}f}"


def _spread(board: Board, entry: Entry) -> float | None:
    return entry.spread(board.headline) if board.headline in entry.scores else None


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}"
