"""Finding the examples that a command names."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError, unknown
from baselines.core.interfaces import Dataset, Examples, Task
from baselines.core.settings import paths_in
from baselines.workflows.command import Command
from baselines.workflows.parts import AnyExamples, Part
from baselines.workflows.texts import PlainTexts

AnyTask = Task[Any, Any]


def read_split(command: Command, split: str | None, dataset: Dataset[Any, Any] | None = None) -> Part:
    if not (dataset := dataset or command.dataset):
        own = "input" if "input" in command.config else "gold"
        raise UserError(f"The run was trained on files, which have no splits. Name dataset= or {own}=.")
    split = split or dataset.default_split
    if split not in dataset.splits:
        raise unknown(f"split of {dataset.name}", split, dataset.splits)
    examples = command.task.from_dataset(dataset.read(split))
    variant = f"-{examples.variant.replace(':', '-')}" if examples.variant else ""
    return Part(f"{dataset.name}-{split}{variant}", examples, split, dataset=dataset)


def read_labelled(command: Command, path: str) -> Part:
    if "," in Path(path).name and not Path(path).exists():
        raise UserError(f"{path}: no such file. Only train_file takes several, as in 'train_file=[a,b]'.")
    with command.text_column():
        examples = command.task.read_examples(Path(path))
    require_records(examples.inputs, path)
    name = f"file-{Path(path).stem}-{examples.digest()[:8]}"  # stems alone would collide
    return Part(name, examples, file=path)


def read_gold(command: Command) -> Part:
    file = command.config["gold"]
    return read_labelled(command, file) if file else read_split(command, command.config["split"])


def read_inputs(command: Command) -> AnyExamples:
    texts = PlainTexts.of(command)
    if not (file := command.config["input"]):
        return read_split(command, command.config["split"]).examples
    examples = Examples(list(texts.inputs())) if texts else command.task.read_inputs(Path(file))
    require_records(examples.inputs, file)
    return examples


def require_records(records: Sequence[object], path: str) -> None:
    if not records:
        raise UserError(f"{path} has no records. Check that it is the right file or folder.")


def read_training_data(command: Command) -> tuple[Part, Part | None]:
    """Give the examples to learn from, and those that choose the best model."""
    config, task = command.config, command.task
    parts = [read_labelled(command, path) for path in paths_in(config["train_file"])]
    parts += [read_split(command, dataset.train_split, dataset) for dataset in command.datasets]
    if not parts:
        raise UserError("There is no data to train on. Name train_file= or dataset=.")
    names = [part.file or part.name for part in parts]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise UserError(f"{repeated[0]} is named twice. Name each file or data set once.")
    if config["dev_file"]:
        return _joined(task, parts), read_labelled(command, config["dev_file"])
    trains = [part for part in parts if part.dataset and part.dataset.dev_split]
    devs = [read_split(command, part.dataset.dev_split, part.dataset) for part in trains]
    if others := [part for part in parts if not (part.dataset and part.dataset.dev_split)]:
        whole = _joined(task, others)
        rest, dev = set_aside(task, whole.examples, config["trainer"]["dev_fraction"])
        if any(gold or gold == 0 for gold in dev.gold.values()):  # or there is too little data to spare any
            devs.append(Part(f"{whole.name}-heldout", dev, whole.split))
            whole = whole._replace(examples=rest, sources=whole.wholes)
        trains.append(whole)
    return _joined(task, trains), _joined(task, devs) if devs else None


def _joined(task: AnyTask, parts: Sequence[Part]) -> Part:
    if len(parts) == 1:
        return parts[0]
    examples = task.joined([part.examples for part in parts])
    sources = tuple(whole for part in parts for whole in part.wholes)
    return Part(f"joined-{len(sources)}-{examples.digest()[:8]}", examples, sources=sources)


def set_aside(task: AnyTask, examples: AnyExamples, fraction: float) -> list[AnyExamples]:
    """Give the rest, and a share of the units. Its seed is fixed, so that all runs are scored on one part."""
    units = sorted(set(map(task.unit, examples.inputs)))
    held = set(random.Random(0).sample(units, int(fraction * len(units))))
    return [
        examples.select(r for r in examples.inputs if (task.unit(r) in held) == side)
        for side in (False, True)
    ]
