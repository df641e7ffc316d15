"""Finding the examples that a command names."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError, unknown
from baselines.core.interfaces import Dataset, Examples, Task
from baselines.workflows.support.command import Command
from baselines.workflows.support.parts import AnyExamples, Part
from baselines.workflows.support.texts import PlainTexts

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


def set_aside(task: AnyTask, examples: AnyExamples, fraction: float) -> list[AnyExamples]:
    """Give the rest, and a share of the units. Its seed is fixed, so that all runs are scored on one part."""
    units = sorted(set(map(task.unit, examples.inputs)))
    held = set(random.Random(0).sample(units, int(fraction * len(units))))
    return [
        examples.select(r for r in examples.inputs if (task.unit(r) in held) == side)
        for side in (False, True)
    ]
