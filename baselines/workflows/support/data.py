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


def read_labelled(command: Command, path: Path) -> Part:
    if "," in path.name and not path.exists():
        raise UserError(f"{path}: no such file. Only train_file takes several, as in 'train_file=[a,b]'.")
    examples = command.task.read_examples(path)
    require_records(examples.inputs, path)
    name = f"file-{path.stem}-{examples.digest()[:8]}"  # stems alone would collide
    return Part(name, examples, file=str(path))


def read_gold(command: Command) -> Part:
    config = command.config
    return (
        read_labelled(command, config.source("gold"))
        if config["gold"]
        else read_split(command, config["split"])
    )


def read_inputs(command: Command, texts: PlainTexts | None = None) -> AnyExamples:
    """`texts` is given if the file is to be read as plain texts although no setting asks for that."""
    if not texts and (named := PlainTexts.of(command)) and named.are_asked_for:
        texts = named
    if not (file := command.config["input"]):
        return read_split(command, command.config["split"]).examples
    examples = (
        Examples(list(texts.inputs())) if texts else command.task.read_inputs(command.config.source("input"))
    )
    require_records(examples.inputs, file)
    return examples


def require_records(records: Sequence[object], path: object) -> None:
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


def with_any_gold(command: Command, examples: AnyExamples) -> AnyExamples:
    """A file of inputs may have its gold, which a task's reader of inputs leaves out."""
    config = command.config
    if examples.gold or not config["input"] or any(map(config.get, config.spec.text_keys)):
        return examples
    try:
        labelled = command.task.read_examples(config.source("input"))
    except UserError:
        return examples
    return labelled if labelled.inputs == examples.inputs else examples
