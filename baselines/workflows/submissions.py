"""`validate` and `pack`: a submission is checked against the inputs, with no need of gold or a model."""

import logging
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from baselines.config.overrides import Argument
from baselines.core.errors import UserError
from baselines.core.ids import Problem, Problems
from baselines.core.interfaces import Examples
from baselines.core.writing import write_zip
from baselines.workflows import unused_settings
from baselines.workflows.command import Command
from baselines.workflows.data import read_gold, read_inputs, read_labelled
from baselines.workflows.inference import predictor
from baselines.workflows.outputs import check_output, choose_format
from baselines.workflows.parts import AnyExamples, Held, interpreted

log = logging.getLogger(__name__)


def validate(*overrides: Argument, **keywords: object) -> list[Problem]:
    """Give every problem of a file of predictions, each with its `id` and its `message`."""
    command = Command("validate", overrides, keywords)
    if not command.config["predictions"]:
        raise UserError("Name the file to check with predictions=.")
    gold = read_gold(command).examples if command.config["gold"] else None
    examples = read_inputs(command) if command.config["input"] or not gold else gold
    if gold and {record.id for record in gold.inputs} != {record.id for record in examples.inputs}:
        raise UserError(
            "input= and gold= have different ids. Name the gold of these inputs, or one of the two."
        )
    resources = command.read_resources(named_only=True)
    try:
        predictions = read_predictions(command, examples, resources)
    except Problems as problems:
        return problems.all
    except UserError as error:
        return [Problem("", str(error))]
    labelled = interpreted(gold or _with_labels(command, examples), resources)
    return [Problem("", message) for message in mismatches(command, labelled, predictions, resources)]


def _with_labels(command: Command, examples: AnyExamples) -> AnyExamples:
    """A file of inputs may have its gold, which a task's reader of inputs leaves out."""
    config = command.config
    if examples.gold or not config["input"] or any(map(config.get, config.spec.text_keys)):
        return examples
    try:
        labelled = read_labelled(command, config["input"]).examples
    except UserError:
        return examples
    return labelled if labelled.inputs == examples.inputs else examples


def pack(*overrides: Argument, **keywords: object) -> Path:
    """Write what the organisers ask for, from a file of predictions or from a run. Gives its path."""
    command = Command("pack", overrides, keywords)
    unused_settings.refuse(command.config.named, unused_settings.of_predictions(command.config))
    config, task = command.config, command.task
    official = command.dataset and command.dataset.submission_format
    format = choose_format(task, config["format"] or official or task.formats[0])
    usual = config.own_path("output", f"submission.{'zip' if task.takes_zip else format}")
    output = config["output"] = Path(config["output"] or usual)
    if task.takes_zip and output.suffix.lower() != ".zip":
        raise UserError(f"The organisers ask for a zip, so output={output} must end in .zip.")
    check_output(config)
    examples = read_inputs(command)
    if config["predictions"]:
        resources = command.read_resources(named_only=True)
        predictions = read_predictions(command, examples, resources)
        for message in mismatches(command, examples, predictions, resources):
            log.warning("%s", message)
    else:
        predictions = predictor(command, examples.inputs)(examples.inputs)
    if format in task.folder_formats:
        with tempfile.TemporaryDirectory() as scratch:
            task.write_predictions(Path(scratch, "submission"), examples, predictions, format)
            write_zip(output, Path(scratch, "submission"))
    else:
        task.write_predictions(output, examples, predictions, format)  # a name in .zip is zipped
    log.info("Wrote %s", output)
    return output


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
