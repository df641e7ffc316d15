"""The report's figures, each as the address of an image that holds its own data."""

import base64
import io
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from baselines.publishing.reports.boards import MEASURED, Board

MAX_POINTS = 200
STYLE = {
    "text.parse_math": False,  # a system's name may have dollars
    "svg.fonttype": "none",  # the browser has fonts for more scripts than matplotlib
    "svg.hashsalt": "fixed",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.alpha": 0.25,
}


def quality_against_speed(board: Board) -> str | None:
    name = board.names[0]
    if not (
        timed := [own for own in board.standings if "items_per_second" in own.cost and name in own.scores]
    ):
        return None
    with _figure() as figure:
        axes = figure.add_subplot(xscale="log", xlabel="items a second", ylabel=name)
        marks, names = [], []
        for number, own in enumerate(timed):
            speed, colour = own.cost["items_per_second"], f"C{number}"
            if own.interval:
                axes.vlines(speed, *own.interval, color=colour)
            face = colour if own.source == MEASURED else "white"
            marks += axes.plot(speed, own.scores[name], "o", color=colour, markerfacecolor=face)
            names.append(own.name if own.source == MEASURED else f"{own.name} ({own.source})")
        axes.xaxis.set_major_formatter("{x:,.10g}")
        axes.xaxis.set_minor_formatter("")
        low, high = np.log10(axes.get_xlim())
        axes.set_xlim(10 ** np.floor(low), 10 ** np.ceil(high))
        figure.legend(marks, names, loc="outside right upper", frameon=False)
        return _address(figure)


def learning_curves(boards: Iterable[Board], score: str) -> str | None:
    runs = (run for board in boards for own in board.standings for run in own.curves.items())
    if not (curves := {name: curve for name, curve in runs if curve and "loss" in curve[0]}):
        return None
    key = f"dev/{score}"
    with _figure() as figure:
        left = figure.add_subplot(121, xlabel="step", ylabel="training loss")
        right = figure.add_subplot(122, xlabel="step", ylabel=f"dev {score}", sharex=left)
        marks = []
        for number, curve in enumerate(curves.values()):
            points = np.array([(line["step"], line["loss"]) for line in curve])
            means = [part.mean(0) for part in np.array_split(points, min(len(points), MAX_POINTS))]
            marks += left.plot(*np.transpose(means), color=f"C{number}", linewidth=1)
            scored = [line for line in curve if key in line]
            right.plot([x["step"] for x in scored], [x[key] for x in scored], "o-", color=f"C{number}")
        right.set_visible(any(key in line for curve in curves.values() for line in curve))
        figure.legend(marks, list(curves), loc="outside right upper", frameon=False)
        return _address(figure)


@contextmanager
def _figure() -> Iterator[Any]:
    import matplotlib.figure  # slow to import

    with matplotlib.rc_context(STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield matplotlib.figure.Figure(figsize=(11, 2.8), layout="constrained")


def _address(figure: Any) -> str:
    image = io.BytesIO()
    figure.savefig(image, format="svg", metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + base64.b64encode(image.getvalue()).decode()
