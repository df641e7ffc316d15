"""Finding the examples that a command names."""

import random
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from baselines.core.errors import UserError, unknown
from baselines.core.interfaces import Examples, Resource, Task
from baselines.workflows.command import Command

AnyTask = Task[Any, Any]
AnyExamples = Examples[Any, Any]


class Part(NamedTuple):
    name: str  # of its folder under a run's eval/
    examples: AnyExamples
    split: str | None = None  # of a named data set
    file: str | None = None
    whole: AnyExamples | None = None  # the examples with the part that was held out of them


def read_split(command: Command, split: str | None) -> Part:
    if not (dataset := command.dataset):
        own = "input" if "input" in command.config else "gold"
        raise UserError(f"The run was trained on files, which have no splits. Name dataset= or {own}=.")
    split = split or dataset.default_split
    if split not in dataset.splits:
        raise unknown(f"split of {dataset.name}", split, dataset.splits)
    examples = command.task.from_dataset(dataset.read(split))
    variant = f"-{examples.variant.replace(':', '-')}" if examples.variant else ""
    return Part(f"{dataset.name}-{split}{variant}", examples, split)


def read_labelled(task: AnyTask, path: str) -> Part:
    examples = task.read_examples(Path(path))
    require_records(examples.inputs, path)
    name = f"file-{Path(path).stem}-{examples.digest()[:8]}"  # stems alone would collide
    return Part(name, examples, file=path)


def read_gold(command: Command) -> Part:
    file = command.config["gold"]
    return read_labelled(command.task, file) if file else read_split(command, command.config["split"])


def read_inputs(command: Command) -> AnyExamples:
    if not (file := command.config["input"]):
        return read_split(command, command.config["split"]).examples
    examples = command.task.read_inputs(Path(file))
    require_records(examples.inputs, file)
    return examples


def require_records(records: Sequence[object], path: str) -> None:
    if not records:
        raise UserError(f"{path} has no records. Check that it is the right file or folder.")


def read_training_data(command: Command) -> tuple[Part, Part | None]:
    """Give the examples to learn from, and those that choose the best model."""
    config, task, dataset = command.config, command.task, command.dataset
    if not (dataset or config["train_file"]):
        raise UserError("There is no data to train on. Name train_file= or dataset=.")
    train = read_split(command, dataset.train_split) if dataset else read_labelled(task, config["train_file"])
    if config["dev_file"]:
        return train, read_labelled(task, config["dev_file"])
    if dataset and dataset.dev_split:
        return train, read_split(command, dataset.dev_split)
    rest, dev = set_aside(task, train.examples, config["trainer"]["dev_fraction"])
    if not any(gold or gold == 0 for gold in dev.gold.values()):  # too little data to spare a labelled part
        return train, None
    held_out = Part(f"{train.name}-heldout", dev, train.split)
    return train._replace(examples=rest, whole=train.examples), held_out


def set_aside(task: AnyTask, examples: AnyExamples, fraction: float) -> list[AnyExamples]:
    """Give the rest, and a share of the units. Its seed is fixed, so that all runs are scored on one part."""
    units = sorted(set(map(task.unit, examples.inputs)))
    held = set(random.Random(0).sample(units, int(fraction * len(units))))
    return [
        examples.select(r for r in examples.inputs if (task.unit(r) in held) == side)
        for side in (False, True)
    ]


def give_resources(command: Command, resources: Iterable[tuple[Resource, Any]], *parts: Part | None) -> None:
    """Hand the baseline its resources, and check the gold of these parts against those that it then has."""
    for resource, value in resources:
        held = resource.give(command.baseline, value)
        for part in filter(None, parts) if held is not None else ():
            resource.check_gold(held, part.examples, is_users=part.split is None)
