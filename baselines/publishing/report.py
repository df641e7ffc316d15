"""`report`: leaderboards of runs, prediction files and recorded results."""

import logging
import os
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from baselines.config.composition import SEARCH_PATH, configure_around
from baselines.config.config import Config
from baselines.config.overrides import Argument, named_values
from baselines.config.records import Record, read_records
from baselines.core.digests import digest
from baselines.core.errors import UserError, some, unknown
from baselines.core.evaluation import SavedEvaluation
from baselines.core.interfaces import Metric
from baselines.core.records import read_jsonl
from baselines.core.run import Run
from baselines.publishing.reports import cost, pages
from baselines.publishing.reports.boards import (
    MEASURED,
    OUTPUT,
    PUBLISHED,
    RECORDED,
    Board,
    Curve,
    Entry,
    by_signature,
)
from baselines.publishing.reports.systems import System, read_systems, recipe_and_seed
from baselines.publishing.statistics import resampling
from baselines.workflows.support.command import Command

USUAL_ERRORS = 10

log = logging.getLogger(__name__)


class Seed(NamedTuple):
    system: System
    saved: SavedEvaluation


def report(*arguments: Argument, **keywords: object) -> Path:
    """Write the leaderboards of the runs and files named or, with none, of the recorded results."""
    sources, config, settings = configure_around("report", arguments, keywords)
    named = named_values(settings)
    outputs = pages.checked_paths(config["output"], pages.BESIDE, pages.MARKS, "report")
    with tempfile.TemporaryDirectory() as scratch:
        systems = read_systems(sources, settings, Path(scratch))
        machine = {key: value for key, value in named.items() if key in ("device", "precision")}
        metrics = {task: s.metric() for task, s in {s.evaluations[0].task: s for s in systems}.items()}
        groups = _seed_groups(systems)
        entries = [_entry(seeds, systems, metrics[seeds[0].saved.task], config, machine) for seeds in groups]
    if not sources:
        entries = _all_recorded(config, named)
    elif config["recorded"]:
        shown = {key for entry in entries for key in (entry.signature, (entry.task, entry.data))}
        entries += [e for e in _recorded(config) if e.signature in shown or (e.task, e.data) in shown]
    if config["score"] and not any(config["score"] in entry.scores for entry in entries):
        raise unknown("score", config["score"], (name for entry in entries for name in entry.scores))

    search_path = [override for override in settings if override.key == SEARCH_PATH]
    for task in {entry.task for entry in entries} - metrics.keys():
        metrics[task] = Command("evaluate", search_path, {"task": task}).task.metric
    boards = [Board(group, metrics[group[0].task], config["score"]) for group in by_signature(entries)]
    pages.write(outputs, str(config["title"]), boards)
    log.info("Wrote %s", ", ".join(map(str, outputs)))
    own = {saved.data: None for system in systems for saved in system.evaluations if not saved.is_published}
    if own and config["errors"] is None and outputs[0].suffix.lower() == ".html":
        log.info(
            "It shows no errors on %s, since they would quote your gold. Add errors=10 to see them.",
            some(own, show=str),
        )
    return outputs[0]


def _recorded(config: Config) -> Iterator[Entry]:
    if not (by_task := read_records(folder := config["results"])):
        raise UserError(f"results={folder} has no recorded results. Write them with `reproduce record=true`.")
    return (_recorded_entry(record, task) for task, own in by_task.items() for record in own if record.seeds)


def _recorded_entry(record: Record, task: str) -> Entry:
    return Entry(
        system=record.system,
        source=PUBLISHED if record.published else OUTPUT if record.output else RECORDED,
        task=task,
        data=record.data,
        signature=record.signature,
        seeds=list(record.seeds.values()),
        intervals={name: (low, high) for name, (low, high) in record.intervals.items()},
        units=record.units,
        cost=record.cost,
        notes=[note for note in (record.published, record.use, record.note, record.hardware) if note],
    )


def _all_recorded(config: Config, named: dict[str, object]) -> list[Entry]:
    task = named.pop("task", None)
    if others := named.keys() - {SEARCH_PATH}:
        raise UserError(f"{min(others)}= needs a run or a file of predictions to score. Name one.")
    recorded = list(_recorded(config))
    if not (chosen := [entry for entry in recorded if task in (None, entry.task)]):
        raise unknown("task with recorded results", task, (entry.task for entry in recorded))
    return chosen


def _seed_groups(systems: Sequence[System]) -> Iterator[list[Seed]]:
    """Group the evaluations that differ only in their run's seed. A seed that comes again stands apart."""
    groups: dict[str, list[dict[str, Seed]]] = {}
    for system in systems:
        recipe, seed = recipe_and_seed(system.run) if system.run else (None, "")
        for saved in system.evaluations:
            like = groups.setdefault(digest([recipe, saved.signature, saved.note, saved.changed]), [])
            if (group := next((g for g in like if seed not in g), None)) is None:
                like.append(group := {})
            group[seed] = Seed(system, saved)
    return (list(group.values()) for like in groups.values() for group in like)


def _entry(
    seeds: list[Seed],
    systems: Sequence[System],
    metric: Metric[Any, Any],
    config: Config,
    machine: dict[str, object],
) -> Entry:
    """The first seed stands for the others in cost, in errors and in breakdowns."""
    run, saved = seeds[0].system.run, seeds[0].saved
    figures, hardware = cost.measure(run, saved, **machine) if run and config["cost"] else ({}, "")
    changed = [
        f"{key}={Path(value).name if os.path.isabs(str(value)) else value}"
        for key, value in saved.changed.items()
    ]
    errors = config["errors"]
    if errors is None:
        errors = USUAL_ERRORS if saved.is_published else 0
    unfinished = any(system.run and not system.run.finished for system, _ in seeds)
    return Entry(
        system=_name([system for system, _ in seeds], systems),
        source=MEASURED,
        task=saved.task,
        data=saved.data,
        signature=saved.signature,
        seeds=[seed.saved.scores for seed in seeds],
        intervals=resampling.intervals(metric, [seed.saved.rows for seed in seeds], also=config["score"]),
        units=len(saved.rows),
        cost=figures,
        notes=[note for note in (*changed, saved.note, "unfinished" * unfinished, hardware) if note],
        mistakes=saved.mistakes()[:errors],
        breakdowns=metric.breakdowns(saved.rows.values()),
        curves={system.name: _curve(system.run) for system, _ in seeds if system.run},
    )


def _name(group: Sequence[System], systems: Sequence[System]) -> str:
    """Seeds that have a folder to themselves, as those of a sweep do, go by its name."""
    folder = group[0].path.parent
    if len(group) > 1 and [system for system in systems if system.path.parent == folder] == list(group):
        return str(PurePosixPath(group[0].name).parent).removesuffix(".") or folder.name
    return ", ".join(system.name for system in group)


def _curve(run: Run) -> Curve:
    """A run that is training, or was killed, may have half a last line."""
    lines = read_jsonl(run.metrics_file, lambda _: None) if run.metrics_file.exists() else ()
    return [line for _, line in lines]
