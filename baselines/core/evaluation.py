"""Scoring predictions, and the record of the result."""

import heapq
import json
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

from baselines.core.errors import UserError, unknown
from baselines.core.interfaces import Examples, Rows, Task
from baselines.core.reading import read_text
from baselines.core.records import read_jsonl
from baselines.core.review import Mistake
from baselines.core.run import Run
from baselines.core.writing import staged, write_json, write_jsonl

MAX_MISTAKES = 100
TIMED_INPUTS = 100

OUT_OF_FOLD = "out-of-fold"  # each input was answered by a run that had not seen it

# How the scored data was used in training. Each makes a score optimistic, and the later ones more so.
CROSS_VALIDATED = "cross-validated"
CHOSE_THE_MODEL = "this data chose the model"
TRAINED_ON = "trained on this data"


def was_trained_on(use: str) -> bool:
    """Tell from a note whether training learned from any of the scored inputs."""
    return use.startswith("trained on")


def signature_of(
    task: Task[Any, Any], examples: Examples[Any, Any], predictions: Mapping[str, Any] | None = None
) -> str:
    """Ask after scoring: a metric's models are part of it."""
    method = task.metric.signature_for(examples, predictions or {})
    parts = [method, examples.variant, f"gold:{examples.unordered_digest()[:8]}"]
    return "|".join(part for part in parts if part)


class Objective(NamedTuple):
    """The one score by which a model is chosen, and a sweep's job is ranked."""

    name: str
    value: float
    sign: int  # 1 if a higher value is better, and -1 if a lower one is
    signature: str


class Evaluation:
    """Predictions with their per-unit rows, their scores and the signature of those scores."""

    def __init__(
        self,
        task: Task[Any, Any],
        examples: Examples[Any, Any],
        predictions: Mapping[str, Any],
        usage: Mapping[str, int] = {},
    ) -> None:
        self.usage = dict(usage)  # what the predictions cost, such as a language model's tokens
        self._task, self._examples, self._predictions = task, examples, predictions
        self.rows = task.metric.statistics(examples, predictions)
        self.scores = task.metric.summarize(self.rows.values())
        self.signature = signature_of(task, examples, predictions)

    def in_full(self) -> "Evaluation":
        """Score the items too that the examples' rules let these predictions leave out."""
        return Evaluation(self._task, self._task.metric.in_full(self._examples), self._predictions)

    def objective(self, select_by: str | None) -> Objective:
        metric, scores = self._task.metric, self.scores
        name = select_by or (metric.main if metric.main in scores else metric.headline(scores))
        if name not in scores:
            raise unknown("trainer.select_by", name, scores)
        return Objective(name, scores[name], metric.sign_of(name), self.signature)

    def report(self) -> dict[str, Any]:
        usage = {"usage": self.usage} if self.usage else {}
        return {"task": self._task.name, "signature": self.signature, "scores": self.scores, **usage}

    def save(
        self,
        folder: Path,
        data: str,
        note: str = "",
        changed: Mapping[str, Any] | None = None,
        *,
        is_published: bool = False,
    ) -> None:
        """Keep all that a report needs, so that it can be made without the data."""
        task, format = self._task, self._task.formats[0]
        mistakes = task.review(self._examples, self._predictions, self.rows)
        worst = heapq.nlargest(MAX_MISTAKES, mistakes, key=lambda mistake: mistake.loss)
        units = {task.unit(record) for record in self._examples.inputs[:TIMED_INPUTS]}
        timed = [record for record in self._examples.inputs if task.unit(record) in units]
        with staged(folder) as draft:
            draft.mkdir()
            write_json(draft / "scores.json", self.report())
            write_json(
                draft / "about.json",
                {"data": data, "note": note, "changed": changed or {}, "is_published": is_published},
            )
            write_jsonl(draft / "rows.jsonl", ({"unit": unit, **row} for unit, row in self.rows.items()))
            write_jsonl(draft / "errors.jsonl", (mistake._asdict() for mistake in worst))
            task.write_predictions(draft / f"predictions.{format}", self._examples, self._predictions, format)
            task.write_examples(draft / f"inputs.{task.examples_suffix}", Examples(timed))


@dataclass(frozen=True)
class SavedEvaluation:
    folder: Path
    task: str
    signature: str
    scores: dict[str, float]
    data: str
    note: str
    changed: dict[str, Any]  # the settings that were not the run's own
    is_published: bool = False  # whether anyone can download the gold
    usage: dict[str, int] = field(default_factory=dict)

    @classmethod
    def open(cls, folder: Path) -> Self:
        try:
            fields: dict[str, Any] = {"data": folder.name, "note": "", "changed": {}}
            for file in filter(Path.exists, (folder / "scores.json", folder / "about.json")):
                fields |= json.loads(read_text(file))
            return cls(folder, **fields)
        except (ValueError, TypeError):
            raise UserError(f"{folder} is damaged. Delete it, and evaluate again.") from None

    @classmethod
    def of_run(cls, run: Run) -> list[Self]:
        return [cls.open(file.parent) for file in sorted(run.evaluations.glob("*/scores.json"))]

    @property
    def failures(self) -> str:
        """Say how many questions a language model left to the fallback, if any."""
        return f"{count:,} unanswered" if (count := self.usage.get("failures")) else ""

    @cached_property
    def rows(self) -> Rows:
        """The rows share their keys, which would otherwise take most of the memory."""
        records = (row for _, row in read_jsonl(self.folder / "rows.jsonl"))
        return {row.pop("unit"): {sys.intern(key): value for key, value in row.items()} for row in records}

    def mistakes(self) -> list[Mistake]:
        """Give the worst, the worst first."""
        path = self.folder / "errors.jsonl"
        return [Mistake.from_record(record) for _, record in read_jsonl(path)] if path.exists() else []

    def timed_inputs(self) -> Path | None:
        return next(self.folder.glob("inputs.*"), None)
