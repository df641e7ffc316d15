"""Boards as one self-contained HTML page, as Markdown, as CSV and as LaTeX."""

from collections.abc import Sequence
from pathlib import Path

from baselines.core.errors import UserError
from baselines.core.writing import require_writable, write_text
from baselines.publishing.rendering import render
from baselines.publishing.reports import tables
from baselines.publishing.reports.boards import Board
from baselines.publishing.statistics.resampling import FEW_UNITS, RESAMPLES

SUFFIXES = (".html", ".md", ".csv", ".tex")
BESIDE = (".md", ".csv")  # not .tex, since report.tex is often the user's own paper
MARKS = (b"Written by `baselines report`", b"task,data,rank,system,source")


def checked_paths(named: str | None, beside: Sequence[str], marks: Sequence[bytes], verb: str) -> list[Path]:
    """Give the files to write: a page with the tables beside it, or one table alone.

    `marks` tell the verb's earlier output from a user's file of the same name, such as their predictions.
    """
    output = Path(named or "")
    if output.suffix.lower() not in SUFFIXES:
        raise UserError(f"output={output} must end in {', '.join(SUFFIXES)}.")
    paths = [output, *map(output.with_suffix, beside if output.suffix.lower() == ".html" else ())]
    for path in paths:
        require_writable(path)
        if path.exists() and not _has_mark(path, marks):
            raise UserError(f"{path} exists, and is not a {verb} to replace. Choose another output=.")
    return paths


def _has_mark(path: Path, marks: Sequence[bytes]) -> bool:
    with path.open("rb") as file:
        start = file.read(200)
    return not start or any(mark in start for mark in marks)


def write(paths: Sequence[Path], title: str, boards: Sequence[Board]) -> None:
    tasks = {first.task: [board for board in boards if board.task == first.task] for first in boards}
    values = {"title": title, "tasks": tasks, "tables": tables, "few": FEW_UNITS, "resamples": RESAMPLES}
    for path in paths:
        if path.suffix.lower() == ".csv":
            write_text(path, tables.to_csv(boards))
        elif path.suffix.lower() == ".md":
            write_text(path, render("report.md", **values))
        elif path.suffix.lower() == ".tex":
            captioned, columns = list(map(tables.paper_table, boards)), tables.TEXT_COLUMNS
            write_text(path, render("tables.tex", verb="report", captioned=captioned, text_columns=columns))
        else:
            from baselines.publishing.reports import plots  # slow to import

            curves = {}
            for task, own in tasks.items():
                runs = {name: c for board in own for e in board.entries for name, c in e.curves.items()}
                curves[task] = plots.learning_curves(runs, own[0].dev_score)
            write_text(path, render("report.html", **values, plots=plots, curves=curves))
