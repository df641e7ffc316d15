"""Calibration curves: ours in JSON, and MERA's, which are read from their pickles without unpickling them."""

import json
import pickletools
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baselines.core.digests import digest
from baselines.core.downloads.sources import Remote
from baselines.core.errors import UserError
from baselines.core.reading import read_text
from baselines.core.records import parse_json
from baselines.detox.datasets import MERA

SOURCE = Remote(
    *MERA,
    "humanbenchmarks/ruDetox/score_calibrations_ru.pkl",
    "c06cf986b68a94c12ecb93edfb3075fb370b982a6b3e3d4498debf73359dfcf0",
)
MERAS_KNOTS = "729dd999"  # the `knots_digest` of that file
FACTORS = ("sta", "sim", "fl")
VERSION = 1  # of the JSON
RAW = "raw_"  # before a factor's name, in a comment's row: its score before the curve
PICKLE_START = b"\x80"


class Curve(NamedTuple):
    x: NDArray[np.float64]
    y: NDArray[np.float64]
    scorer: str = ""  # the protocol and the model whose scores it was fitted on, if they are known

    def __call__(self, scores: NDArray[np.floating[Any]]) -> NDArray[np.float64]:
        return np.asarray(np.interp(scores, self.x, self.y))

    def record(self) -> dict[str, Any]:
        return {"scorer": self.scorer, "x": self.x.tolist(), "y": self.y.tolist()}


def knots_digest(curves: Mapping[str, Curve]) -> str:
    return digest([[curve.x.tolist(), curve.y.tolist()] for curve in curves.values()])[:8]


def document(curves: Mapping[str, Curve]) -> dict[str, Any]:
    """Give what a JSON file needs to have for `read_curves`."""
    return {"version": VERSION, "curves": {name: curve.record() for name, curve in curves.items()}}


def is_pickle(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(1) == PICKLE_START


def read_curves(path: Path) -> dict[str, Curve]:
    return _read_pickles(path) if is_pickle(path) else _read_json(path)


def _read_json(path: Path) -> dict[str, Curve]:
    advice = "Name a JSON file that `baselines votes` wrote with scores= and output=."
    try:
        saved = parse_json(read_text(path), str(path))
    except json.JSONDecodeError:
        raise UserError(f"{path} is not JSON. {advice}") from None
    if not (isinstance(saved, dict) and isinstance(saved.get("curves"), dict) and saved["curves"]):
        raise UserError(f"{path} has no calibration curves. {advice}")
    if (version := saved.get("version")) != VERSION:
        raise UserError(
            f"{path} has version {version}, and this release reads {VERSION}. Fit the curves again."
        )
    if others := saved["curves"].keys() - set(FACTORS):
        raise UserError(f"{path} has a curve for {min(others)!r}. Name each one of {', '.join(FACTORS)}.")
    return {
        name: _from_record(saved["curves"][name], f"{path}: the curve of {name}")
        for name in FACTORS
        if name in saved["curves"]
    }


def _from_record(record: Any, subject: str) -> Curve:
    try:
        x, y = np.array([record["x"], record["y"]], float)
        is_rising = x.ndim == 1 and (np.diff(x) > 0).all() and (np.diff(y) >= 0).all()
        if is_rising and np.isfinite(x).all() and 0 <= y[0] <= y[-1] <= 1:
            return Curve(x, y, str(record.get("scorer") or ""))
    except (ValueError, TypeError, LookupError, OverflowError):
        pass
    raise UserError(
        f"{subject} needs two lists of one length: x, which rises, and y, which never falls and lies "
        "from 0 to 1. Mend it, or fit it again."
    )


def _read_pickles(path: Path) -> dict[str, Curve]:
    try:
        with path.open("rb") as file:
            return {
                name: _curve([argument for _, argument, _ in pickletools.genops(file)]) for name in FACTORS
            }
    except (ValueError, StopIteration):
        raise UserError(f"{path} does not hold three isotonic curves. Name MERA's own file.") from None


def _curve(arguments: list[object]) -> Curve:
    """An array's data is the first long run of bytes after its attribute's name."""

    def array(name: str) -> NDArray[np.float64]:
        after = arguments[arguments.index(name) :]
        return np.frombuffer(next(a for a in after if isinstance(a, bytes) and len(a) > 1), "<f8")

    curve = Curve(array("X_thresholds_"), array("y_thresholds_"))
    if len(curve.x) != len(curve.y):
        raise ValueError
    return curve
