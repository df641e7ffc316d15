"""Recorded results: what each experiment scored, and what others published. A task has one YAML file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from baselines.config import catalog
from baselines.core.errors import UserError
from baselines.core.reading import read_text
from baselines.core.writing import write_text

FORMAT_VERSION = 1
DEFAULT_TOLERANCE = 0.005


@dataclass(kw_only=True)
class Record:
    """It is of an `experiment`, of a published `output`, or a figure `published` in the place named."""

    system: str
    experiment: str = ""
    output: dict[str, Any] = field(default_factory=dict)  # the repo, commit, path and sha256 of the file
    published: str = ""
    train: list[str] = field(default_factory=list)  # overrides
    export: list[str] = field(default_factory=list)  # with any, the run's export is scored and timed
    evaluate: list[str] = field(default_factory=list)  # with none, a tuned run's cross-validated score
    tolerance: float = DEFAULT_TOLERANCE
    note: str = ""
    use: str = ""  # how training used the scored data
    data: str = ""
    signature: str = ""
    hardware: str = ""
    precision: str = ""
    units: int | None = None
    seeds: dict[int, dict[str, float]] = field(default_factory=dict)
    intervals: dict[str, list[float]] = field(default_factory=dict)
    cost: dict[str, float] = field(default_factory=dict)


ByTask = dict[str, list[Record]]


def read_records(folder: str | None) -> ByTask:
    """Read a user's folder of results or, with none, each task's own file."""
    ours = {name: spec.recorded for name, spec in sorted(catalog.specs().items())}
    files = {path.stem: path for path in sorted(Path(folder).glob("*.yaml"))} if folder else ours
    return {task: _read(path) for task, path in files.items() if path and path.exists()}


def write_records(folder: str | None, task: str, records: Sequence[Record]) -> None:
    if not (path := Path(folder, f"{task}.yaml") if folder else catalog.specs()[task].recorded):
        raise UserError(f"task={task} names no file for its results. Name a folder with results=.")
    content = {"format_version": FORMAT_VERSION, "results": [_filled(r) for r in records]}
    write_text(
        path, yaml.safe_dump(content, allow_unicode=True, sort_keys=False, default_flow_style=None, width=200)
    )


def _read(path: Path) -> list[Record]:
    try:
        content = yaml.safe_load(read_text(path))
        if content["format_version"] > FORMAT_VERSION:
            raise UserError(f"{path} is of a later format. Upgrade shared-task-baselines.")
        return [_checked(Record(**record)) for record in content["results"]]
    except (yaml.YAMLError, LookupError, TypeError, ValueError, AttributeError) as error:
        reason = " ".join(str(error).split())
        raise UserError(f"{path} is not a file of results ({reason}). See docs/reports.md.") from None


def _checked(record: Record) -> Record:
    if sum(map(bool, (record.experiment, record.output, record.published))) != 1:
        raise ValueError(f"{record.system} needs one of experiment, output and published")
    if record.seeds and not (record.data and record.signature):
        raise ValueError(f"{record.system} has scores, and so needs data and signature")
    record.seeds = {int(n): {k: float(v) for k, v in scores.items()} for n, scores in record.seeds.items()}
    record.tolerance = float(record.tolerance)
    return record


def _filled(record: Record) -> Mapping[str, Any]:
    """A quoted figure has no use for a tolerance. Any other keeps its own, even a zero."""
    kept = {name: bool(value) for name, value in vars(record).items()} | {"tolerance": not record.published}
    return {name: value for name, value in vars(record).items() if kept[name]}
