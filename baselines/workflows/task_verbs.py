"""The verbs that a task adds. Each calls a function of that task, most with the command's baseline."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from baselines.config.catalog import resolve
from baselines.config.overrides import Argument
from baselines.config.sources import require_effect, sources_of
from baselines.core.errors import UserError
from baselines.workflows.support.command import Command
from baselines.workflows.support.data import read_inputs, read_split
from baselines.workflows.support.inference import predictor
from baselines.workflows.support.outputs import check_output
from baselines.workflows.support.parts import AnyExamples
from baselines.workflows.support.texts import PlainTexts

DATA_KEYS = ("input", "dataset", "split")


def ask_run(verb: str, *overrides: Argument, **keywords: object) -> Any:
    """Call the task's function with the loaded baseline, and with the settings that its parameters name.

    Three names are no settings: `predict` answers a list of inputs, `find_inputs` is the function below,
    and `names_inputs` tells whether the user named any. A function that takes `predict` can do without a run.
    A verb that takes no baseline gets its settings alone.
    """
    command = Command(verb, overrides, keywords)
    config = command.config
    if not (own := config.spec.verbs.get(verb)):
        subject = f"{config['run']} is a run of" if command.run else "You named"
        raise UserError(f"{subject} task={config.spec.name}, which has no verb {verb}.")
    function = resolve(own.function)
    keys = list(inspect.signature(function).parameters)[own.takes_baseline :]
    values = {**config, **config.sources_for("")}
    if "output" in keys:
        check_output(config)
    if not own.takes_baseline:
        require_effect(config, config.named)
        return function(**{key: values[key] for key in keys})
    names_inputs = any(config.named.get(key) for key in DATA_KEYS)
    if not (command.run or (names_inputs and "predict" in keys)):
        other = "\nFor a baseline that needs no training, input= is enough." * ("predict" in keys)
        raise UserError(f"Name a run, as in: {verb} run=runs/mine{other}")
    given = {
        "predict": predictor(command, find_inputs(command, lambda _: True) if config.ready else []),
        "find_inputs": partial(find_inputs, command),
        "names_inputs": names_inputs,
    }
    return function(command.baseline, **{key: (given if key in given else values)[key] for key in keys})


def find_inputs(command: Command, is_wanted: Callable[[Any], bool]) -> list[Any]:
    """Give the wanted inputs of the first source that has any."""
    return next(filter(None, (list(filter(is_wanted, inputs)) for inputs in _sources(command))), [])


def _sources(command: Command) -> Iterator[Sequence[Any]]:
    """Yield the user's inputs, or else each split of the data set and then the run's training files."""
    config = command.config
    if config.get("input"):
        # Where the file has a value for each text, the setting only selects among them.
        config.update(dict.fromkeys(PlainTexts(command).columns.keys() & config.spec.text_keys))
        yield read_inputs(command).inputs
    elif config.get("split"):
        yield read_split(command, config["split"]).examples.inputs
    else:
        if dataset := command.dataset:
            for split in dict.fromkeys([dataset.default_split, *dataset.splits]):
                yield read_split(command, split).examples.inputs
        if "dataset" not in config.named and (files := sources_of(config.stored or {}, "train_file")):
            parts = [_training_file(command, file) for file in files]
            yield (command.task.joined(parts) if len(parts) > 1 else parts[0]).inputs


def _training_file(command: Command, path: Path) -> AnyExamples:
    if not path.exists():
        raise UserError(f"The run's training file, {path}, is not there. Name the inputs with input=.")
    return command.task.read_inputs(path)
