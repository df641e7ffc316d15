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
from baselines.config.records import read_records
from baselines.core.digests import digest
from baselines.core.errors import UserError, some, unknown
from baselines.core.evaluation import SavedEvaluation
from baselines.core.interfaces import Metric
from baselines.core.records import read_jsonl
from baselines.core.run import Run
from baselines.publishing.reports import cost, plots, tables
from baselines.publishing.reports.boards import (
    MEASURED,
    OUTPUT,
    PUBLISHED,
    RECORDED,
    Board,
    Curve,
    Standing,
    merged,
)
from baselines.publishing.reports.pages import Pages
from baselines.publishing.reports.systems import System, on_same_items, read_systems, recipe_and_seed
from baselines.workflows.statistics import resampling
from baselines.workflows.support.command import Command

USUAL_ERRORS = 10
CSV_START, CSV_END = "task,data,rank,system,source", [*tables.COSTS, "notes", "signature"]

log = logging.getLogger(__name__)


class Seed(NamedTuple):
    system: System
    saved: SavedEvaluation


def report(*arguments: Argument, **keywords: object) -> Path:
    """Write the leaderboards of the runs and files named or, with none, of the recorded results."""
    sources, config, settings = configure_around("report", arguments, keywords)
    named = named_values(settings)
    pages = Pages(config, beside=[".md", ".csv"], first=CSV_START, last=CSV_END)  # report.tex may be a paper
    with tempfile.TemporaryDirectory() as scratch:
        systems = read_systems(sources, settings, Path(scratch))
        systems = on_same_items(systems, Path(scratch), joins_seeds=True)
        machine = {key: value for key, value in named.items() if key in ("device", "precision")}
        metrics = {task: s.metric() for task, s in {s.evaluations[0].task: s for s in systems}.items()}
        groups = _seed_groups(systems)
        boards = [
            _measured(seeds, systems, metrics[seeds[0].saved.task], config, machine) for seeds in groups
        ]
    if not sources:
        boards = _all_recorded(config, named)
    elif config["recorded"]:
        shown = {key for board in boards for key in (board.signature, (board.task, board.data))}
        boards += [b for b in _recorded(config) if b.signature in shown or (b.task, b.data) in shown]
    names = {name: None for board in boards for name in board.standings[0].scores}
    if config["score"] and config["score"] not in names:
        raise unknown("score", config["score"], names)

    search_path = [override for override in settings if override.key == SEARCH_PATH]
    for task in {board.task for board in boards} - metrics.keys():
        metrics[task] = Command("evaluate", search_path, {"task": task}).task.metric
    boards = [board.ranked(metrics[board.task], config["score"]) for board in merged(boards)]
    tasks = {first.task: [board for board in boards if board.task == first.task] for first in boards}
    rows = [_csv_row(board, own) for board in boards for own in board.standings]
    pages.write(rows, title=str(config["title"]), tasks=tasks, metric_of=metrics, plots=plots)
    own = {saved.data: None for system in systems for saved in system.evaluations if not saved.is_published}
    if own and config["errors"] is None and pages.paths[0].suffix.lower() == ".html":
        log.info(
            "It shows no errors on %s, since they would quote your gold. Add errors=10 to see them.",
            some(own, show=str),
        )
    return pages.paths[0]


def _csv_row(board: Board, own: Standing) -> dict[str, object]:
    row = {"task": board.task, "data": board.data, "rank": own.rank, "system": own.name, "source": own.source}
    return {**row, **tables.figures(board, own), **own.cost, "notes": "; ".join(own.notes)}


def _recorded(config: Config) -> Iterator[Board]:
    """Give a board of one system for each record."""
    if not (by_task := read_records(folder := config["results"])):
        raise UserError(f"results={folder} has no recorded results. Write them with `reproduce record=true`.")
    for task, record in ((task, record) for task, own in by_task.items() for record in own if record.seeds):
        standing = Standing(
            name=record.system,
            scores=resampling.mean_scores(seeds := list(record.seeds.values())),
            intervals={name: (low, high) for name, (low, high) in record.intervals.items()},
            source=PUBLISHED if record.published else OUTPUT if record.output else RECORDED,
            seeds=seeds,
            cost=record.cost,
            notes=[note for note in (record.published, record.use, record.note, record.hardware) if note],
        )
        yield Board(task, record.data, record.signature, record.units, [standing])


def _all_recorded(config: Config, named: dict[str, object]) -> list[Board]:
    task = named.pop("task", None)
    if others := named.keys() - {SEARCH_PATH}:
        raise UserError(f"{min(others)}= needs a run or a file of predictions to score. Name one.")
    recorded = list(_recorded(config))
    if not (chosen := [board for board in recorded if task in (None, board.task)]):
        raise unknown("task with recorded results", task, (board.task for board in recorded))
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


def _measured(
    seeds: list[Seed],
    systems: Sequence[System],
    metric: Metric[Any, Any],
    config: Config,
    machine: dict[str, object],
) -> Board:
    """Give a board of one system. Its first seed stands for the others in cost, errors and breakdowns."""
    run, saved = seeds[0].system.run, seeds[0].saved
    figures, hardware = cost.measure(run, saved, **machine) if run and config["cost"] else ({}, "")
    changed = [
        f"{key}={Path(value).name if os.path.isabs(str(value)) else value}"
        for key, value in saved.changed.items()
    ] + [saved.failures] * bool(saved.failures)
    errors = USUAL_ERRORS * saved.is_published if config["errors"] is None else config["errors"]
    unfinished = any(system.run and not system.run.finished for system, _ in seeds)
    standing = Standing(
        name=_name([system for system, _ in seeds], systems),
        scores=resampling.mean_scores(scores := [seed.saved.scores for seed in seeds]),
        intervals=resampling.intervals(metric, [seed.saved.rows for seed in seeds], also=config["score"]),
        source=MEASURED,
        seeds=scores,
        cost=figures,
        notes=[note for note in (*changed, saved.note, "unfinished" * unfinished, hardware) if note],
        mistakes=saved.mistakes()[:errors],
        breakdowns=metric.breakdowns(saved.rows.values()),
        curves={name: _curve(own) for system, _ in seeds for name, own in system.runs.items()},
    )
    return Board(saved.task, saved.data, saved.signature, len(saved.rows), [standing])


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
