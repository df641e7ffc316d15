"""Boards as one self-contained HTML page, as Markdown and as CSV."""

from collections.abc import Sequence
from pathlib import Path

from baselines.core.writing import write_text
from baselines.publishing import tables
from baselines.publishing.boards import Board
from baselines.publishing.rendering import render
from baselines.publishing.resampling import FEW_UNITS, RESAMPLES

SUFFIXES = (".html", ".md", ".csv")

MARKS = (b"Written by `baselines report`", b"task,data,rank,system,source")


def is_ours(path: Path) -> bool:
    """Tell an earlier report from a user's file of the same name, such as their predictions."""
    with path.open("rb") as file:
        start = file.read(200)
    return not start or any(mark in start for mark in MARKS)


def paths_for(output: Path) -> list[Path]:
    """A page comes with its two tables. Either table may be asked for alone."""
    others = SUFFIXES[1:] if output.suffix.lower() == ".html" else ()
    return [output, *(output.with_suffix(suffix) for suffix in others)]


def write(output: Path, title: str, boards: Sequence[Board]) -> None:
    tasks = {first.task: [board for board in boards if board.task == first.task] for first in boards}
    values = {"title": title, "tasks": tasks, "tables": tables, "few": FEW_UNITS, "resamples": RESAMPLES}
    for path in paths_for(output):
        if path.suffix.lower() == ".csv":
            write_text(path, tables.to_csv(boards))
        elif path.suffix.lower() == ".md":
            write_text(path, render("report.md", **values))
        else:
            from baselines.publishing import plots  # slow to import

            curves = {}
            for task, own in tasks.items():
                runs = {name: c for board in own for e in board.entries for name, c in e.curves.items()}
                curves[task] = plots.learning_curves(runs, own[0].dev_score)
            write_text(path, render("report.html", **values, plots=plots, curves=curves))
