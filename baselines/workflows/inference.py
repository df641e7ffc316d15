"""Making a command's baseline ready to answer."""

import inspect
import logging
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from baselines.config.catalog import resolve
from baselines.config.overrides import Argument
from baselines.core.errors import UserError
from baselines.core.interfaces import Examples
from baselines.core.run import Run
from baselines.workflows.command import Command
from baselines.workflows.data import Part, give_resources

Predictor = Callable[[Sequence[Any]], dict[str, Any]]

log = logging.getLogger(__name__)


def predictor(command: Command, inputs: Sequence[Any], gold: Part | None = None) -> Predictor:
    """Load the run, or prepare a baseline that needs none. With `gold`, check first that it can be scored."""
    run, baseline = _trained(command.run), command.baseline
    lacks_run = run is None and baseline.needs_training
    if lacks_run and not command.config.get("finished"):
        raise _needs_training(command, "This baseline")
    answer: Predictor = partial(baseline.predict, runtime=None)
    if baseline.uses_runtime:
        answer = partial(command.runtime.predict, command.task, baseline)
    if gold:
        command.task.metric.load()
    with command.naming_model_keys():
        if run:
            baseline.load(run.model)
        elif lacks_run:
            _load_finished(command)
        give_resources(command, command.read_resources(), gold)
        if not (run or lacks_run):
            baseline.prepare(Examples(inputs))
    if baseline.track:
        log.info("Track: %s", baseline.track)
    return answer


def ask_run(verb: str, *overrides: Argument, **keywords: object) -> Any:
    """Carry out a verb that a task adds: load the run's baseline, and call the task's function with it."""
    command = Command(verb, overrides, keywords)
    if not (run := _trained(command.run)):
        raise UserError(f"Name a run, as in: {verb} run=runs/mine")
    if not (own := command.config.spec.verbs.get(verb)):
        raise UserError(
            f"{run.folder} is a run of task={command.config.spec.name}, which has no verb {verb}."
        )
    command.baseline.load(run.model)
    give_resources(command, command.read_resources())
    function = resolve(own.function)
    _, *keys = inspect.signature(function).parameters
    return function(command.baseline, **{key: command.config[key] for key in keys})


def _trained(run: Run | None) -> Run | None:
    if run and not run.finished:
        if run.record["best_step"] is None:
            raise UserError(f"{run.folder} has no trained model yet. Finish it with resume={run.folder}")
        log.warning("The run is not finished. Using its best model so far.")
    return run


def _load_finished(command: Command) -> None:
    model = next((name for name, _ in command.config.models("baseline.").values()), "The model")
    if not command.baseline.load_finished():
        raise _needs_training(command, f"{model} has no trained head for this baseline, so it")
    commit = command.baseline.revisions.get(model)
    log.info("Using %s as it is, with no training.", f"{model} at commit {commit}" if commit else model)


def _needs_training(command: Command, subject: str) -> UserError:
    other = " To use a file instead, name predictions=." if "predictions" in command.config else ""
    return UserError(f"{subject} needs training. Train it, then name its folder with run=.{other}")
