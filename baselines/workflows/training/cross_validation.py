"""`train folds=N`: a kept run for each fold, and one score of their out-of-fold predictions."""

import logging
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import chdir, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from baselines.config.composition import configure
from baselines.config.config import absolute
from baselines.config.overrides import Override
from baselines.config.sources import option_of
from baselines.core.errors import Interrupted, UserError
from baselines.core.evaluation import OUT_OF_FOLD, Evaluation
from baselines.core.launch import is_launched, is_main_process
from baselines.core.run import LOCK, Folds, Run
from baselines.core.settings import Role
from baselines.core.writing import write_jsonl
from baselines.workflows.statistics import resampling
from baselines.workflows.support.command import Command
from baselines.workflows.support.inference import predictor
from baselines.workflows.support.parts import interpreted
from baselines.workflows.training import run_folders
from baselines.workflows.training.earlier_runs import Kept
from baselines.workflows.training.folds import Division, divide
from baselines.workflows.training.training_data import read_parts

log = logging.getLogger(__name__)

TrainOnce = Callable[[Kept], Path]


def begin(command: Command, train_once: TrainOnce) -> Path:
    """A stopped command that is given again goes on in its folder, as a job must that Slurm has requeued."""
    config = command.config
    overrides = list(map(str, {override.key: override for override in config.overrides}.values()))
    folder = run_folders.new_folder(config)
    folds = Folds.find(folder)
    if not folds or folds.finished or folds.record["overrides"] != overrides:
        run_folders.require_free(folder)
        folder = command.runtime.gather(folder)[0] if is_launched() else folder
        record = {"count": config["folds"], "overrides": overrides, "working_folder": os.getcwd()}
        folds = Folds(folder, record | {"data": None, "pooled": None})
    return _finish(folds, command, {}, train_once)


def named_to_resume(overrides: Sequence[Override]) -> Folds | None:
    paths = [override.as_text().value for override in overrides if override.key == "resume"]
    return Folds.find(Path(absolute(paths[-1]))) if paths and paths[-1] else None


def resume(folds: Folds, overrides: Sequence[Override], train_once: TrainOnce) -> Path:
    """The settings that may change are those that a lone run's may."""
    others = [override for override in overrides if override.key != "resume"]
    config = configure("train", others, {"resume": folds.run_folder(1)})
    run_folders.open_to_resume(config)
    if folds.finished:
        log.info("%s is finished already.", folds.folder)
        return folds.folder
    free = {key: value for key, value in config.named.items() if option_of(key)}
    free |= {key: value for key, value in config.having(Role.FREE).items() if key in config.named}
    del free["resume"]
    began_in = folds.record["working_folder"]  # the folds that are yet to begin read its relative paths
    with chdir(began_in) if os.path.isdir(began_in) else nullcontext():
        return _finish(folds, Command("train", folds.record["overrides"], free), free, train_once)


def _finish(folds: Folds, command: Command, free: Mapping[str, object], train_once: TrainOnce) -> Path:
    division = divide(command.task, read_parts(command), count := folds.record["count"])
    data = division.whole.examples.digest()
    if folds.record["data"] not in (None, data):
        raise UserError(f"The data has changed since {folds.folder} began. Restore it, or train anew.")
    if division.parts_duplicates:
        log.info(
            "Duplicates chain too many units together, so each run leaves out those of its fold instead."
        )
    with _holding(folds, data) if is_main_process() else nullcontext():
        for fold in range(1, count + 1):
            size = f"{division.folds.count(fold):,} of {len(division.folds):,}"
            log.info("Fold %d of %d holds out %s inputs.", fold, count, size)
            recipe = [*folds.record["overrides"], *_chosen_baseline(folds), f"fold={fold}"]
            train_once(Kept(folds.run_folder(fold), recipe, free))
        _pool(folds, command, division)
    command.runtime.wait_for_everyone()
    return folds.folder


@contextmanager
def _holding(folds: Folds, data: str) -> Iterator[None]:
    try:
        with run_folders.locked(folds.folder):
            folds.update(data=data)
            try:
                yield
            finally:
                if not (folds.run_folder(1) / "run.json").exists():  # the mended command may have the folder
                    folds.record_file.unlink()
                    with suppress(OSError):
                        (folds.folder / LOCK).unlink()
                        folds.folder.rmdir()
    except Interrupted as stop:
        if not folds.record_file.exists():
            raise
        raise Interrupted(f"Stopped. Continue with resume={folds.folder}", stop.signal_number) from None


def _chosen_baseline(folds: Folds) -> list[str]:
    """If the data chose the first fold's baseline, that choice holds for all."""
    first = folds.run_folder(1)
    overrides = Run.open(first).record["overrides"] if (first / "run.json").exists() else []
    return [override for override in overrides if override.startswith("baseline=")][-1:]


def _pool(folds: Folds, command: Command, division: Division) -> None:
    config, task, whole = command.config, command.task, division.whole
    predictions, held_out_by = dict[str, Any](), dict[str, int]()
    for fold in range(1, folds.record["count"] + 1):
        machine = {key: config[key] for key in ("device", "precision", "cache_outputs")}
        kept = Command("predict", [], {"run": folds.run_folder(fold), **machine})
        inputs = division.held_out(fold).inputs
        predictions |= predictor(kept, inputs)(inputs)
        held_out_by |= {record.id: fold for record in inputs}
    if not is_main_process():
        return
    examples = interpreted(division.pooled(), kept.give_resources())
    evaluation = Evaluation(task, examples, predictions)
    objective = evaluation.objective(Run.open(folds.run_folder(1)).record["select_by"])
    intervals = resampling.intervals(task.metric, [evaluation.rows], also=objective.name)
    evaluation.save(folds.pooled, whole.name, OUT_OF_FOLD, is_published=whole.is_published)
    write_jsonl(
        folds.pooled / "folds.jsonl", ({"id": r.id, "fold": held_out_by[r.id]} for r in examples.inputs)
    )
    if whole.sources and config.spec.can_bundle:  # no file of the user's has these ids
        task.write_examples(folds.pooled / f"gold.{task.examples_suffix}", examples)
    folds.update(pooled=evaluation.report(), objective=objective._asdict(), intervals=intervals)
