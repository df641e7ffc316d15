"""Recorded results: what each experiment scored, and what others published. A task has one YAML file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from baselines.core.errors import UserError
from baselines.core.reading import read_text
from baselines.core.writing import write_text
from baselines.reporting.leaderboard import OUTPUT, PUBLISHED, RECORDED, Entry

FORMAT_VERSION = 1
OURS = Path(__file__).with_name("recorded")
DEFAULT_TOLERANCE = 0.005


@dataclass(kw_only=True)
class Record:
    """It is of an `experiment`, of a published `output`, or a figure `published` in the place named."""

    system: str
    experiment: str = ""
    output: dict[str, Any] = field(default_factory=dict)  # the repo, commit, path and sha256 of the file
    published: str = ""
    train: list[str] = field(default_factory=list)  # overrides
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

    def entry(self, task: str) -> Entry:
        return Entry(
            system=self.system,
            source=PUBLISHED if self.published else OUTPUT if self.output else RECORDED,
            task=task,
            data=self.data,
            signature=self.signature,
            seeds=list(self.seeds.values()),
            intervals={name: (low, high) for name, (low, high) in self.intervals.items()},
            units=self.units,
            cost=self.cost,
            notes=[note for note in (self.published, self.use, self.note, self.hardware) if note],
        )


def read_records(folder: Path) -> dict[str, list[Record]]:
    """Give them by task."""
    return {path.stem: _read(path) for path in sorted(folder.glob("*.yaml"))}


def write_records(folder: Path, task: str, records: Sequence[Record]) -> None:
    content = {"format_version": FORMAT_VERSION, "results": [_filled(r) for r in records]}
    text = yaml.safe_dump(content, allow_unicode=True, sort_keys=False, default_flow_style=None, width=200)
    write_text(folder / f"{task}.yaml", text)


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
