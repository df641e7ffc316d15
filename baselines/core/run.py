"""The run folder: where each thing lies, and its record, `run.json`."""

import json
from pathlib import Path
from typing import Any, Self

from baselines.core.errors import UserError
from baselines.core.interfaces import Baseline
from baselines.core.reading import read_text
from baselines.core.writing import share_weights, staged, write_json

FORMAT_VERSION = 1
LOCK = ".lock"


class Run:
    def __init__(self, folder: Path, record: dict[str, Any]) -> None:
        self.folder = folder
        self.record = record
        self.config_file = folder / "config.yaml"
        self.metrics_file = folder / "metrics.jsonl"
        self.checkpoints = folder / "checkpoints"
        self.exported = bool(record.get("exported"))
        self.model = folder if self.exported else folder / "model"  # the Hub wants a model at the top
        self.evaluations = folder / "eval"

    @classmethod
    def open(cls, folder: str | Path) -> Self:
        path = Path(folder) / "run.json"
        if not path.is_file() and (path.parent / LOCK).exists():
            raise UserError(
                f"{folder} has no run.json: its job never began to train. Give its command again."
            )
        if not path.is_file():
            raise UserError(f"{folder} is not a run folder: it has no run.json. Name a run_dir of `train`.")
        try:
            record = json.loads(read_text(path))
            version = int(record["format_version"])
        except (ValueError, KeyError, TypeError):
            raise UserError(f"{path} is damaged. Copy the run folder again, or train anew.") from None
        if version > FORMAT_VERSION:
            raise UserError(
                f"{folder} has format version {version}, and this release reads up to {FORMAT_VERSION}. "
                "Upgrade shared-task-baselines."
            )
        return cls(Path(folder), record)

    @property
    def finished(self) -> bool:
        return bool(self.record["status"] == "finished")

    def require_finished(self) -> None:
        if not self.finished:
            raise UserError(f"{self.folder} is not finished. First finish it with resume={self.folder}")

    def save_model(self, baseline: Baseline[Any, Any]) -> None:
        with staged(self.model) as draft:
            draft.mkdir()
            baseline.save(draft)
            share_weights(draft, like=self.config_file)

    def update(self, **fields: object) -> None:
        write_json(self.folder / "run.json", {"format_version": FORMAT_VERSION, **self.record, **fields})
        self.record.update(fields)
