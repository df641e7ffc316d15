"""Scoring predictions, and the record of the result."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from baselines.core.files import staged, write_json, write_jsonl
from baselines.core.interfaces import Examples, Task


class Evaluation:
    """Predictions with their per-unit rows, their scores and the signature of those scores."""

    def __init__(
        self, task: Task[Any, Any], examples: Examples[Any, Any], predictions: Mapping[str, Any]
    ) -> None:
        self._task, self._examples, self._predictions = task, examples, predictions
        self.rows = task.metric.statistics(examples, predictions)
        self.scores = task.metric.summarize(self.rows.values())
        gold = examples.select(sorted(examples.inputs, key=lambda record: record.id)).digest()
        parts = [task.metric.signature, examples.variant, f"gold:{gold[:8]}"]
        self.signature = "|".join(part for part in parts if part)

    def report(self) -> dict[str, Any]:
        return {"task": self._task.name, "signature": self.signature, "scores": self.scores}

    def save(self, folder: Path) -> None:
        format = self._task.formats[0]
        with staged(folder) as draft:
            draft.mkdir()
            write_json(draft / "scores.json", self.report())
            write_jsonl(draft / "rows.jsonl", ({"unit": unit, **row} for unit, row in self.rows.items()))
            path = draft / f"predictions.{format}"
            self._task.write_predictions(path, self._examples, self._predictions, format)
