"""`validate` and `pack`: a submission is checked against the inputs, with no gold and no model."""

import logging
import tempfile
from pathlib import Path
from typing import Any

from baselines.config.overrides import Argument
from baselines.core.errors import UserError
from baselines.core.ids import Problem, Problems
from baselines.core.interfaces import Examples
from baselines.core.writing import write_zip
from baselines.workflows.command import Command
from baselines.workflows.data import AnyExamples, read_inputs
from baselines.workflows.inference import predictor
from baselines.workflows.outputs import check_output, choose_format

log = logging.getLogger(__name__)


def validate(*overrides: Argument, **keywords: object) -> list[Problem]:
    """Give every problem of a file of predictions, each with its `id` and its `message`."""
    command = Command("validate", overrides, keywords)
    if not command.config["predictions"]:
        raise UserError("Name the file to check with predictions=.")
    examples = read_inputs(command)
    try:
        _read(command, examples)
    except Problems as problems:
        return problems.all
    except UserError as error:
        return [Problem("", str(error))]
    return []


def pack(*overrides: Argument, **keywords: object) -> Path:
    """Write what the organisers ask for, from a file of predictions or from a run. Gives its path."""
    command = Command("pack", overrides, keywords)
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
        predictions = _read(command, examples)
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


def _read(command: Command, examples: AnyExamples) -> dict[str, Any]:
    predictions = command.task.read_predictions(Path(command.config["predictions"]), examples.inputs)
    for resource, value in command.read_resources(named_only=True):
        for message in resource.mismatches(value, Examples(examples.inputs, predictions)):
            log.warning("%s", message)
    return predictions
