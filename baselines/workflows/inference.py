"""Making a config's baseline ready to answer."""

import logging
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError
from baselines.core.interfaces import Baseline, Examples
from baselines.core.run import Run
from baselines.workflows.config import Config, build
from baselines.workflows.data import AnyTask, Part, check_gold, read_base

Predictor = Callable[[Sequence[Any]], dict[str, Any]]

log = logging.getLogger(__name__)


def open_trained(folder: str | Path) -> Run:
    run = Run.open(folder)
    if not run.finished:
        if run.record["best_step"] is None:
            raise UserError(f"{run.folder} has no trained model yet. Finish it with resume={run.folder}")
        log.warning("The run is not finished. Using its best model so far.")
    return run


def predictor(config: Config, task: AnyTask, inputs: Sequence[Any], gold: Part | None = None) -> Predictor:
    """Load the run, or prepare a baseline that needs none. With `gold`, check first that it can be scored."""
    run = open_trained(config["run"]) if config["run"] else None
    baseline = build(config["baseline"])
    lacks_run = run is None and baseline.needs_training
    if lacks_run and not config.get("finished"):
        raise _needs_training(config, "This baseline")
    answer: Predictor = partial(baseline.predict, runtime=None)
    if baseline.uses_runtime:
        from baselines.engine.runtime import Runtime  # only now, since it loads torch

        answer = partial(Runtime(config["device"], config["precision"]).predict, task, baseline)
    if gold:
        task.metric.load()
    if run:
        baseline.load(run.model)
    elif lacks_run:
        _load_finished(baseline, config)
    if (base := read_base(config, task, run)) is not None:
        baseline.use_base(base)
    if gold:
        check_gold(task, baseline.base, gold)
    if not (run or lacks_run):
        baseline.prepare(Examples(inputs))
    if baseline.track:
        log.info("Track: %s", baseline.track)
    return answer


def _load_finished(baseline: Baseline[Any, Any], config: Config) -> None:
    model = config["baseline"].get("model", "The model")
    if not baseline.load_finished():
        raise _needs_training(config, f"{model} has no trained head for this baseline, so it")
    commit = baseline.revisions.get(model)
    log.info("Using %s as it is, with no training.", f"{model} at commit {commit}" if commit else model)


def _needs_training(config: Config, subject: str) -> UserError:
    other = " To use a file instead, name predictions=." if "predictions" in config else ""
    return UserError(f"{subject} needs training. Train it, then name its folder with run=.{other}")
