"""`reproduce`: run recorded experiments again, and say which results left their tolerance."""

import json
import logging
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from baselines.config import records
from baselines.config.config import Config
from baselines.config.overrides import Argument
from baselines.config.recipes import choose, configure_reproduce
from baselines.config.records import Record
from baselines.core.digests import digest
from baselines.core.downloads.sources import Remote
from baselines.core.errors import UserError, require_number
from baselines.core.evaluation import CROSS_VALIDATED, SavedEvaluation
from baselines.core.interfaces import Metric
from baselines.core.reading import read_text
from baselines.core.run import Run
from baselines.core.settings import as_list
from baselines.core.writing import write_json
from baselines.publishing.export import export
from baselines.publishing.reports import cost
from baselines.workflows.evaluate import score
from baselines.workflows.statistics import resampling
from baselines.workflows.support.command import Command
from baselines.workflows.train import train_once
from baselines.workflows.training import provenance
from baselines.workflows.training.earlier_runs import Kept
from baselines.workflows.training.fingerprints import fingerprints
from baselines.workflows.training.run_folders import recipe_folder

WITHIN, OUTSIDE, UNRECORDED, FAILED = "within tolerance", "OUT OF TOLERANCE", "not recorded", "FAILED"
INCOMPARABLE = "OTHER SIGNATURE"
FINGERPRINT = re.compile(r"@\w+")  # scorers that were built again differ in these, and still compare

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Outcome:
    system: str
    data: str
    seed: int
    status: str
    score: str = ""  # the name of the one that ranks
    value: float | None = None
    recorded: float | None = None
    tolerance: float | None = None
    remark: str = ""

    @property
    def ok(self) -> bool:
        return self.status in (WITHIN, UNRECORDED)


def reproduce(*arguments: Argument, **keywords: object) -> list[Outcome]:
    """Run the named experiments, or all of a task's. One that fails does not stop the others."""
    config, by_task = configure_reproduce(arguments, keywords)
    seeds, outcomes = _seeds(config), []
    for task, record in choose(config, by_task):
        metric = Command("evaluate", [], {"task": task}).task.metric
        results = {}
        kept = list(record.seeds) if config["record"] or not seeds else []  # a record loses no seed
        for seed in [0] if record.output else sorted({*kept, *seeds}) or [0]:
            try:
                results[seed] = _result(record, seed, config)
                outcomes.append(_outcome(record, seed, results[seed], metric))
            except UserError as error:
                log.error("%s failed: %s", record.system, error)
                outcomes.append(Outcome(record.system, record.data, seed, FAILED, remark=str(error)))
                break
        else:
            if config["record"]:
                _update(record, results, metric, config)
                records.write_records(config["results"], task, by_task[task])
    return outcomes


def _seeds(config: Config) -> list[int]:
    seeds = [config["seeds"]] if isinstance(config["seeds"], int) else as_list(config["seeds"])
    numbers = [int(seed) if str(seed).isdecimal() else seed for seed in seeds]
    for number in numbers:
        require_number("A seed", number, 0, whole=True)
    return list(dict.fromkeys(map(int, numbers)))


def _folder(record: Record, seed: int, config: Config) -> Path:
    names = [record.experiment, *record.train] if record.experiment else [record.system]
    return recipe_folder(config["run_dir"], names, seed)


def _machine(record: Record, config: Config) -> dict[str, str]:
    return {"device": config["device"], "precision": config["precision"] or record.precision or "auto"}


def _system(record: Record, seed: int, config: Config) -> tuple[Path, dict[str, str]]:
    """Give the trained run or its export, and the settings to predict with."""
    folder, machine = _folder(record, seed, config), _machine(record, config)
    if not record.export:
        return folder, machine
    if not (exported := folder / "eval" / "exports" / digest(record.export)[:8]).exists():
        export(*record.export, run=folder, output=exported)
    return exported, machine | ({"precision": "auto"} if Run.open(exported).onnx_precision else {})


def _result(record: Record, seed: int, config: Config) -> SavedEvaluation:
    folder = _folder(record, seed, config)
    if record.experiment:
        recipe = [f"experiment={record.experiment}", *record.train, f"seed={seed}"]
        free = _machine(record, config) | {"tracker": config["tracker"], "first_stage_dir": config["run_dir"]}
        train_once(Kept(folder, recipe, free))
        tuned = next(folder.glob(f"eval/*-{CROSS_VALIDATED}"), None)
        if tuned and not (record.evaluate or record.export):
            return SavedEvaluation.open(tuned)

    # Which folder of eval/ each list of settings has written. Training again empties eval/.
    index_file = folder / "eval" / "reproduced.json"
    run, machine = _system(record, seed, config)
    source = {"predictions": Remote(**record.output).fetch()} if record.output else {"run": run}
    command = Command("evaluate", record.evaluate, machine | source)
    files = fingerprints(command.config)  # such as the gold, or scorers that were built again
    key = digest([record.evaluate, record.output, *record.export, *sorted(files.items())])[:16]
    index = json.loads(read_text(index_file)) if index_file.exists() else {}
    if key not in index or not (index_file.parent / index[key]).is_dir():
        scored = score(command)
        # An export's scores lie a level deeper, or a report would take them for the run's own.
        place = f"exports/{key}" if record.export else key
        if kept := scored.keep_with_run():
            place = kept.folder.name
        else:
            scored.save(index_file.parent / place)
        write_json(index_file, index := index | {key: place})
    return SavedEvaluation.open(index_file.parent / index[key])


def _outcome(record: Record, seed: int, saved: SavedEvaluation, metric: Metric[Any, Any]) -> Outcome:
    """A seed that has no record of its own is held to the mean of those that have."""
    name = metric.headline(saved.scores)
    held_to = [record.seeds[seed]] if seed in record.seeds else list(record.seeds.values())
    recorded, value = resampling.mean_scores(held_to or [{}]).get(name), saved.scores[name]
    within = recorded is not None and abs(value - recorded) <= record.tolerance + 1e-6
    status = WITHIN if within else OUTSIDE if record.seeds else UNRECORDED
    if record.seeds and FINGERPRINT.sub("", record.signature) != FINGERPRINT.sub("", saved.signature):
        status = INCOMPARABLE
    remark = "" if record.signature in ("", saved.signature) else f"its signature is now {saved.signature}"
    return Outcome(record.system, saved.data, seed, status, name, value, recorded, record.tolerance, remark)


def _update(
    record: Record, results: dict[int, SavedEvaluation], metric: Metric[Any, Any], config: Config
) -> None:
    """Replace the figures. The tolerance and the note are a person's to change."""
    seed, first = next(iter(results.items()))
    headline = metric.headline(first.scores)
    interval = resampling.intervals(metric, [saved.rows for saved in results.values()])[headline]
    record.data, record.signature, record.units = first.data, first.signature, len(first.rows)
    record.seeds = {
        number: {name: round(saved.scores[name], 6) for name in metric.overview(saved.scores)}
        for number, saved in results.items()
    }
    record.intervals, record.cost = {headline: [round(end, 6) for end in interval]}, {}
    record.use = first.note
    if record.experiment:
        run = Run.open(_folder(record, seed, config))
        record.precision = run.record["device"]["precision"]
        record.hardware = provenance.hardware(run.record["device"])
        if config["cost"]:
            timed, machine = _system(record, seed, config)
            record.cost, hardware = cost.measure(Run.open(timed), first, **machine)
            record.hardware += "" if hardware in ("", record.hardware) else f"; cost on {hardware}"
