"""Making a config's baseline ready to answer."""

import logging
import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError
from baselines.core.interfaces import Examples
from baselines.core.run import Run
from baselines.workflows.config import Config, build
from baselines.workflows.data import AnyTask, Part, check_gold, read_base

Predictor = Callable[[Sequence[Any]], dict[str, Any]]

log = logging.getLogger(__name__)


def is_main_process() -> bool:
    return os.environ.get("RANK", "0") == "0"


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
    if run is None and baseline.needs_training:
        other = " To use a file instead, name predictions=." if "predictions" in config else ""
        raise UserError(f"This baseline needs training. Train it, then name its folder with run=.{other}")
    answer: Predictor = partial(baseline.predict, runtime=None)
    if baseline.uses_runtime:
        from baselines.engine.runtime import Runtime  # only now, since it loads torch

        answer = partial(Runtime(config["device"], config["precision"]).predict, task, baseline)
    if gold:
        task.metric.load()
    if run:
        baseline.load(run.model)
    if (base := read_base(config, task, run)) is not None:
        baseline.use_base(base)
    if gold:
        check_gold(task, baseline.base, gold)
    if not run:
        baseline.prepare(Examples(inputs))
    if baseline.track:
        log.info("Track: %s", baseline.track)
    return answer
