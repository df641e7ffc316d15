"""Reading a file of predictions, and saying why it cannot match the gold."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from baselines.core.interfaces import Examples
from baselines.workflows.support.command import Command
from baselines.workflows.support.parts import AnyExamples, Held, interpreted


def read_predictions(command: Command, examples: AnyExamples, resources: Held) -> Mapping[str, Any]:
    with command.text_column():
        predictions = command.task.read_predictions(Path(command.config["predictions"]), examples.inputs)
    return interpreted(Examples(examples.inputs, predictions), resources).gold


def mismatches(
    command: Command, examples: AnyExamples, predictions: Mapping[str, Any], resources: Held
) -> list[str]:
    """Say why well-formed predictions cannot be right."""
    found = list(command.task.mismatches(examples, predictions))
    for resource, value in resources:
        found += (
            resource.mismatches(value, Examples(examples.inputs, predictions)) if value is not None else ()
        )
    return found
