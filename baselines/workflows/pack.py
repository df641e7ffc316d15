"""`pack`: a submission in the form that its organisers ask for."""

import logging
import tempfile
from pathlib import Path

from baselines.config.overrides import Argument
from baselines.core.errors import UserError
from baselines.core.writing import write_zip
from baselines.workflows.support import unused_settings
from baselines.workflows.support.command import Command
from baselines.workflows.support.data import read_inputs, with_any_gold
from baselines.workflows.support.inference import predictor
from baselines.workflows.support.outputs import check_output, choose_format
from baselines.workflows.support.submissions import checked_predictions

log = logging.getLogger(__name__)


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
        labelled, resources = with_any_gold(command, examples), command.read_resources(named_only=True)
        predictions, faults = checked_predictions(command, labelled, examples, resources)
        for message in faults:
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
