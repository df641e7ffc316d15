"""The protocols: how three models' outputs become STA, SIM, FL and J."""

import logging
from abc import abstractmethod
from collections import Counter
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict

import numpy as np
from numpy.typing import NDArray

from baselines.core.downloads.hub_models import HubModel
from baselines.core.errors import UserError, unknown
from baselines.core.files.source import Source
from baselines.core.interfaces import Download, Rows, SummedMetric
from baselines.core.settings import File, Model, as_list
from baselines.core.writing import write_json
from baselines.detox.comments import Comment, Comments, Rewrite, texts_of
from baselines.detox.metric import Chrf
from baselines.detox.scorers.curves import (
    FACTORS,
    MERAS_KNOTS,
    RAW,
    SOURCE,
    Curve,
    document,
    is_pickle,
    knots_digest,
    read_curves,
)

if TYPE_CHECKING:
    from baselines.detox.scorers.judge import Judge

METRICS = (*FACTORS, "j", "chrf")
CALIBRATIONS = ("human_benchmark", "harness")
Scores = NDArray[np.floating[Any]]

log = logging.getLogger(__name__)


class Scorer(TypedDict):
    model: Model
    revision: str | None


class Protocol(SummedMetric[Comment, Rewrite]):
    """A row is a comment."""

    labels: Mapping[str, int | str | None]  # whose probability each judge gives; None gives a vector
    variant, scores_gold = "", True

    def __init__(
        self,
        name: str,
        sta: Scorer,
        sim: Scorer,
        fl: Scorer,
        metrics: object = METRICS,
        device: str = "auto",
        curves: File = None,
    ) -> None:
        models, metrics = dict(zip(FACTORS, (sta, sim, fl), strict=True)), as_list(metrics)
        for metric in metrics:
            if metric.lower() not in (*METRICS, Chrf.main):
                raise unknown("metric", metric, METRICS)
        wanted = {metric.lower() for metric in metrics}
        self._name, self._metrics, self._device = name, sorted(wanted), device
        self._models = {factor: models[factor] for factor in FACTORS if wanted & {factor, "j"}}
        self._chrf = Chrf() if wanted & {"chrf", Chrf.main} else None
        self._judges: dict[str, Judge] = {}
        self._path, self._curves = curves, dict[str, Curve]()
        self.needs_gold = not self._models
        # J can be gamed, so it chooses the best model only when chrF is left out.
        self.main = Chrf.main if self._chrf else "j" if len(self._models) == 3 else next(iter(self._models))

    @abstractmethod
    def score(self, factor: str, judge: "Judge", sources: list[str], outputs: list[str]) -> Scores:
        """Give one of STA, SIM and FL for each output, before any calibration."""

    def load_curves(self) -> dict[str, Curve]:
        """Give the curves to apply, and name them in `variant`."""
        if self._path and is_pickle(self._own_curves_file()):
            raise UserError(
                f"protocol.curves={self._path} is a pickle, and MERA's curves suit only protocol=mera. "
                "Name a JSON file that `baselines votes` wrote."
            )
        curves = {factor: curve for factor, curve in self._own_curves().items() if factor in self._models}
        if curves:
            self.variant = f"calibration:{'+'.join(curves)}@{knots_digest(curves)}"
        return curves

    def curve_of(self, factor: str) -> Curve | None:
        return self._curves.get(factor)

    def _own_curves_file(self) -> Path:
        if not (path := Source.of(self._path or "")).is_file():
            raise UserError(f"protocol.curves={path}: no such file. Check the path.")
        return path

    def _own_curves(self) -> dict[str, Curve]:
        return read_curves(self._own_curves_file()) if self._path else {}

    def load(self) -> None:
        if self._models and not self._judges:
            self._curves = self.load_curves()
        for factor in (factor for factor in self._models if factor not in self._judges):
            from baselines.detox.scorers.judge import Judge  # only now, since it loads torch

            key = f"protocol.{factor}.model"
            judge = Judge(key, self.labels[factor], self._device, **self._models[factor])
            self._check_curve(factor, judge)
            self._judges[factor] = judge

    def _check_curve(self, factor: str, judge: "Judge") -> None:
        curve, scorer = self.curve_of(factor), f"{self._name}|{factor}:{judge.name}"
        if self._path and not curve:
            log.warning("%s has no curve for %s, so that score is not calibrated.", self._path, factor)
        elif curve and curve.scorer and _scale_of(curve.scorer) != _scale_of(scorer):
            raise UserError(
                f"{self._path}: the curve for {factor} was fitted on the scores of {curve.scorer}, not those "
                f"of {scorer}. Fit it again with `baselines votes`. If the two are the same model, remove "
                'that curve\'s "scorer" from the file.'
            )

    def downloads(self) -> list[Download]:
        named = [
            HubModel(judge["model"], judge["revision"]) for judge in self._models.values() if judge["model"]
        ]
        return [model for model in named if not model.is_folder]

    def copy_models(self, folder: Path) -> dict[str, Any]:
        self.load()
        models = {
            factor: judge.copy_to(folder, Path("scorers", factor)) for factor, judge in self._judges.items()
        }
        if self._curves:
            write_json(folder / "curves.json", document(self._curves))
        curves = "curves.json" if self._curves else None
        return dict.fromkeys(FACTORS) | models | {"metrics": self._metrics, "curves": curves}

    def statistics(self, examples: Comments, predictions: Mapping[str, Rewrite]) -> Rows:
        self.load()
        sources = [comment.text for comment in examples.inputs]
        # Before training, the gold is scored as a check, and a comment may have none.
        outputs = [texts_of(predictions.get(comment.id, ""))[0].strip() for comment in examples.inputs]
        columns = {name: self.score(name, judge, sources, outputs) for name, judge in self._judges.items()}
        for name in self._judges:
            if curve := self.curve_of(name):  # a new curve is fitted on the raw scores, so rows keep them
                columns[RAW + name], columns[name] = columns[name], curve(columns[name])
        if len(self._judges) == len(FACTORS):
            columns["j"] = columns["sta"] * columns["sim"] * columns["fl"]
        # With no model in play, every protocol gives the same scores, and so the same signature.
        parts = ["detox", *filter(None, [self._name, self.variant] if columns else [])]
        parts += [f"{name}:{judge.name}" for name, judge in self._judges.items()]
        chrf: Rows = {}
        if self._chrf and (examples.gold or not columns):
            chrf = self._chrf.statistics(examples, predictions)
            parts.append(self._chrf.signature.removeprefix("detox|"))
        elif self._chrf:
            log.info("These comments have no references, so there is no chrF.")
        self.signature = "|".join(parts)
        return {
            comment.id: {name: float(column[n]) for name, column in columns.items()}
            | chrf.get(comment.id, {})
            for n, comment in enumerate(examples.inputs)
        }

    def terms(self, row: Mapping[str, float]) -> Mapping[str, float]:
        return {**Chrf().terms(row), "comments": 1}

    def from_totals(self, totals: Counter[str]) -> dict[str, float]:
        means = {name: totals[name] / totals["comments"] for name in (*FACTORS, "j") if name in totals}
        return means | Chrf().from_totals(totals)

    def headline(self, names: Collection[str]) -> str:
        """J ranks, as it does for the organisers."""
        return next((name for name in ("j", Chrf.main) if name in names), next(iter(names)))


def _scale_of(scorer: str) -> tuple[bool, str]:
    """A scorer's formula and its model's version decide its scores. The model's name does not."""
    return scorer.startswith("mera|"), scorer.rpartition("@")[2]


class Russe2022(Protocol):
    labels = {"sta": 0, "sim": None, "fl": 1}  # noqa: RUF012

    def score(self, factor: str, judge: "Judge", sources: list[str], outputs: list[str]) -> Scores:
        if factor == "sta":
            return 0.9 * judge.read(outputs) + 0.1
        before, after = judge.compare(sources, outputs)
        raw: Scores = 1.5 * (before * after).sum(1) - 0.5 if factor == "sim" else 1 + 1.15 * (after - before)
        return raw.clip(0, 1)


class Mera(Protocol):
    labels = {"sta": 0, "sim": "paraphrase", "fl": 1}  # noqa: RUF012

    def __init__(self, calibration: str, curves: File = None, **settings: Any) -> None:
        super().__init__(curves=curves, **settings)
        if calibration not in CALIBRATIONS:
            raise unknown("protocol.calibration", calibration, CALIBRATIONS)
        self._calibration = calibration

    def load_curves(self) -> dict[str, Curve]:
        """A user's curve applies to its own factor. MERA's stand in for those that the user's file lacks."""
        curves = self._fitted_curves()
        if lacking := [factor for factor in self._models if factor not in curves]:
            if curves:
                log.info("%s has no curve for %s, so MERA's is used.", self._path, " or ".join(lacking))
            theirs = self._own_curves() if self._has_copy() else read_curves(SOURCE.fetch("protocol.curves"))
            is_shared = self._calibration == "harness"
            curves = {factor: theirs["sta" if is_shared else factor] for factor in FACTORS} | curves
        self.variant = f"calibration:{self._calibration}@{knots_digest(curves)}"
        return curves

    def _has_copy(self) -> bool:
        """Tell whether `curves` names MERA's own: their file, or the JSON of it that a bundle holds."""
        if not self._path:
            return False
        return is_pickle(self._own_curves_file()) or knots_digest(self._own_curves()) == MERAS_KNOTS

    def _fitted_curves(self) -> dict[str, Curve]:
        return {} if self._has_copy() else self._own_curves()

    def downloads(self) -> list[Download]:
        if self._path and not Source.of(self._path).is_file():
            return super().downloads()
        needs_source = not self._has_copy() and self._models.keys() - self._fitted_curves().keys()
        return super().downloads() + ([SOURCE] if needs_source else [])

    def score(self, factor: str, judge: "Judge", sources: list[str], outputs: list[str]) -> Scores:
        return judge.read(list(zip(sources, outputs, strict=True)) if factor == "sim" else outputs)
