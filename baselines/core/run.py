"""The run folder: where each thing lies, and its record, `run.json`. A folder of folds holds several."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from baselines.core.errors import UserError
from baselines.core.ids import natural_order
from baselines.core.interfaces import Baseline
from baselines.core.reading import read_text
from baselines.core.stored import reading_versioned, reporting_damage, write_versioned
from baselines.core.writing import SHARDS, link_shards, share_weights, staged, write_json

FORMAT_VERSION = 1
ONNX_FORMAT_VERSION = 1  # of the files that an ONNX export has in place of weights
FOLDS_FILE, FOLDS_FORMAT_VERSION = "folds.json", 1
LOCK = ".lock"


class Run:
    def __init__(self, folder: Path, record: dict[str, Any]) -> None:
        self.folder = folder
        self.record = record
        self.config_file = folder / "config.yaml"
        self.metrics_file = folder / "metrics.jsonl"
        self.checkpoints = folder / "checkpoints"
        self.exported = bool(record.get("exported"))
        self.onnx_precision: str | None = record["onnx"]["precision"] if "onnx" in record else None
        self.model = folder if self.exported else folder / "model"  # the Hub wants a model at the top
        self.evaluations = folder / "eval"

    @classmethod
    def open(cls, folder: str | Path) -> Self:
        path = Path(folder) / "run.json"
        if not path.is_file() and (folds := Folds.find(path.parent)):
            raise UserError(
                f"{folder} has a run for each fold. Name one, such as {folds.run_folder(1)}, "
                "or train without folds= for one model of all the data."
            )
        if not path.is_file() and (path.parent / LOCK).exists():
            raise UserError(
                f"{folder} has no run.json: its job never began to train. Give its command again."
            )
        if "," in str(folder) and not path.parent.exists():
            raise UserError(f"{folder} does not exist. If it is a list, it needs brackets: [runs/a,runs/b]")
        if not path.is_file():
            raise UserError(f"{folder} is not a run folder: it has no run.json. Name a run_dir of `train`.")
        try:
            record = json.loads(read_text(path))
            versions = [("format", int(record["format_version"]), FORMAT_VERSION)]
            if "onnx" in record:
                versions.append(("ONNX format", int(record["onnx"]["format_version"]), ONNX_FORMAT_VERSION))
            for kind, version, known in versions:
                if version > known:
                    raise UserError(
                        f"{folder} has {kind} version {version}, and this release reads up to {known}. "
                        "Upgrade shared-task-baselines."
                    )
            return cls(Path(folder), record)
        except (ValueError, KeyError, TypeError):
            raise UserError(f"{path} is damaged. Copy the run folder again, or train anew.") from None

    @classmethod
    def all_in(cls, folder: str | Path) -> list[Self]:
        """Open a run, or each run of a sweep's folder or a folder of folds."""
        if folds := Folds.find(Path(folder)):
            return list(map(cls.open, folds.run_folders()))
        records = [] if Path(folder, "run.json").exists() else ["run.json", FOLDS_FILE]
        jobs = [str(file.parent) for name in records for file in Path(folder).glob(f"*/{name}")]
        return [run for job in sorted(jobs, key=natural_order) for run in cls.all_in(job)] or [
            cls.open(folder)
        ]

    @property
    def finished(self) -> bool:
        return bool(self.record["status"] == "finished")

    def require_finished(self) -> None:
        if not self.finished:
            raise UserError(f"{self.folder} is not finished. First finish it with resume={self.folder}")

    def require_weights(self, purpose: str) -> None:
        """Refuse an ONNX export, for a `purpose` such as "be fine-tuned"."""
        if self.onnx_precision:
            raise UserError(
                f"{self.folder} is an ONNX export, which can only predict, and cannot {purpose}. "
                "Name the run that it was made from, or an export without format=onnx."
            )

    def baseline_settings(self) -> tuple[str, dict[str, Any]]:
        """Give the name of the baseline's class, and its settings, without importing it."""
        import yaml  # a bundle's scoring program imports this module, and has only the standard library

        with reporting_damage(self.config_file, yaml.YAMLError):
            settings = yaml.safe_load(read_text(self.config_file))["baseline"]
            return settings["_target_"].rpartition(".")[2], settings

    def save_model(self, baseline: Baseline[Any, Any], built_on: Sequence[Self] = ()) -> None:
        """Its shards take no new room if a run that it builds on, or one beside it, has them too."""
        with staged(self.model) as draft:
            draft.mkdir()
            baseline.save(draft)
            share_weights(draft, like=self.config_file)
            if shards := {self.model / shard.relative_to(draft) for shard in draft.rglob(SHARDS)}:
                records = sorted(self.folder.resolve().parent.glob("*/run.json"))
                beside = [record.with_name("model") for record in records]
                link_shards(draft, [*(run.model for run in built_on), *beside])
        # transformers would prefer an earlier release's single file to the new shards.
        for folder in {shard.parent for shard in shards}:
            for older in {*folder.glob(SHARDS), *folder.glob("model.safetensors")} - shards:
                older.unlink()

    def update(self, **fields: object) -> None:
        write_json(self.folder / "run.json", {"format_version": FORMAT_VERSION, **self.record, **fields})
        self.record.update(fields)


class Folds:
    """What `train folds=N` writes: a run for each fold, and the evaluation of their out-of-fold answers."""

    def __init__(self, folder: Path, record: dict[str, Any]) -> None:
        self.folder, self.record = folder, record
        self.record_file = folder / FOLDS_FILE
        self.pooled = folder / "out-of-fold"

    @classmethod
    def find(cls, folder: Path) -> Self | None:
        if not (folder / FOLDS_FILE).is_file():
            return None
        with reading_versioned(folder / FOLDS_FILE, FOLDS_FORMAT_VERSION) as record:
            kinds = {"count": int, "overrides": list, "working_folder": str, "data": str, "pooled": object}
            if not all(isinstance(record[key], kind) for key, kind in kinds.items()):
                raise TypeError
            if record["pooled"] and record["objective"]["name"] not in record["intervals"]:
                raise ValueError
            return cls(folder, record)

    @property
    def finished(self) -> bool:
        return bool(self.record["pooled"])

    def run_folder(self, fold: int) -> Path:
        return self.folder / f"fold-{fold}"

    def run_folders(self) -> list[Path]:
        if not self.finished:
            raise UserError(f"{self.folder} is not finished. First finish it with resume={self.folder}")
        return [self.run_folder(fold) for fold in range(1, self.record["count"] + 1)]

    def update(self, **fields: object) -> None:
        write_versioned(self.record_file, FOLDS_FORMAT_VERSION, self.record | fields)
        self.record.update(fields)
