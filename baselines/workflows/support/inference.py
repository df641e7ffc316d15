"""Making a command's baseline ready to answer."""

import logging
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from baselines.config.defaults import bypassed_ready_system
from baselines.core.errors import UserError
from baselines.core.interfaces import Examples
from baselines.core.run import Run
from baselines.workflows.support import unused_settings
from baselines.workflows.support.command import Command
from baselines.workflows.support.ready import announce, stand_in

Predictor = Callable[[Sequence[Any]], dict[str, Any]]

log = logging.getLogger(__name__)


def predictor(command: Command, inputs: Sequence[Any]) -> Predictor:
    """Load the command's baseline, or the system that stands in for it on these inputs."""
    if other := stand_in(command, inputs):
        command.use_system(other.choice)
    if ready := other or command.config.ready:
        announce(ready)
    baseline = command.baseline
    _say_if_not_ready(command)
    answer: Predictor = partial(baseline.predict, runtime=None)
    if baseline.uses_runtime:
        answer = partial(command.prediction_runtime.predict, command.task, baseline)
    load_baseline(command, inputs)
    if baseline.needs_training and not command.run:
        model = _model_name(command)
        commit = baseline.revisions.get(model)
        log.info("Using %s as it is, with no training.", f"{model} at commit {commit}" if commit else model)
    if baseline.track:
        log.info("Track: %s", baseline.track)
    return partial(command.task.in_parts, answer)


def load_baseline(command: Command, inputs: Sequence[Any]) -> None:
    """Load the run or a finished model, or prepare a baseline that needs neither."""
    run, baseline = _trained(command.run), command.baseline
    if baseline.needs_training and not (run or command.config.get("finished")):
        raise _needs_training(command, "This baseline")
    with command.naming_model_keys():
        if run:
            baseline.load(run.model)
        elif baseline.needs_training and not baseline.load_finished():
            subject = f"{_model_name(command)} has no trained head for this baseline, so it"
            raise _needs_training(command, subject)
        command.give_resources(command.read_resources())
        if not (run or baseline.needs_training):
            baseline.prepare(_examples_for(command, inputs) or Examples(inputs))
    unused_settings.refuse(command.config.named, baseline.unused_settings())  # its model may add some


def _examples_for(command: Command, inputs: Sequence[Any]) -> Examples[Any, Any] | None:
    """Give the data set's training split, without the inputs that are to be answered."""
    dataset, task = command.dataset if inputs and command.baseline.takes_examples else None, command.task
    if not dataset or dataset.train_split not in dataset.splits:
        return None
    train, asked = task.from_dataset(dataset.read(dataset.train_split)), set(map(task.compared_text, inputs))
    train = train.select(record for record in train.inputs if task.compared_text(record) not in asked)
    if not train.gold:
        return None
    log.info("The examples come from %s-%s.", dataset.name, dataset.train_split)
    return train


def say_usage(usage: Mapping[str, int]) -> None:
    if usage:
        log.info("Usage: %s.", ", ".join(f"{name} {count:,}" for name, count in usage.items()))


def _say_if_not_ready(command: Command) -> None:
    config = command.config
    if (ready := bypassed_ready_system(config.verb, config.spec, config.named)) and not config.get(
        "finished"
    ):
        log.info(
            "A baseline setting is named, so %s answers. To give that setting to the ready system, add %s.",
            *(type(command.baseline).__name__, ready.choice),
        )


def _trained(run: Run | None) -> Run | None:
    if run and not run.finished:
        if run.record["best_step"] is None:
            raise UserError(f"{run.folder} has no trained model yet. Finish it with resume={run.folder}")
        log.warning("The run is not finished. Using its best model so far.")
    return run


def _model_name(command: Command) -> str:
    return next((name for name, _ in command.config.models("baseline.").values()), "The model")


def _needs_training(command: Command, subject: str) -> UserError:
    other = " To use a file instead, name predictions=." if "predictions" in command.config else ""
    return UserError(f"{subject} needs training. Train it, then name its folder with run=.{other}")
