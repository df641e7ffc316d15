"""`validate` and `pack`: a submission is checked against the inputs, with no gold and no model."""

import logging
import tempfile
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError, some
from baselines.core.ids import Problem, Problems
from baselines.core.interfaces import Examples
from baselines.core.writing import write_zip
from baselines.workflows.composition import configure
from baselines.workflows.config import Config, build
from baselines.workflows.data import AnyExamples, AnyTask, read_base, read_inputs
from baselines.workflows.inference import predictor
from baselines.workflows.outputs import check_output, choose_format

log = logging.getLogger(__name__)


def validate(*overrides: str, **keywords: object) -> list[Problem]:
    """Give every problem of a file of predictions, each with its `id` and its `message`."""
    config = configure("validate", overrides, keywords)
    if not config["predictions"]:
        raise UserError("Name the file to check with predictions=.")
    task = build(config["task"])
    examples = read_inputs(config, task)
    try:
        _read(config, task, examples)
    except Problems as problems:
        return problems.all
    except UserError as error:
        return [Problem("", str(error))]
    return []


def pack(*overrides: str, **keywords: object) -> Path:
    """Write what the organisers ask for, from a file of predictions or from a run. Gives its path."""
    config = configure("pack", overrides, keywords)
    task = build(config["task"])
    official = build(config["dataset"]).submission_format if config["dataset"] else None
    format = choose_format(task, config["format"] or official or task.formats[0])
    config["output"] = config["output"] or f"submission.{'zip' if task.takes_zip else format}"
    output = Path(config["output"])
    if task.takes_zip and output.suffix.lower() != ".zip":
        raise UserError(f"The organisers ask for a zip, so output={output} must end in .zip.")
    check_output(config)
    examples = read_inputs(config, task)
    if config["predictions"]:
        predictions = _read(config, task, examples)
    else:
        predictions = predictor(config, task, examples.inputs)(examples.inputs)
    _write(output, task, examples, predictions, format)
    log.info("Wrote %s", output)
    return output


def _write(
    output: Path, task: AnyTask, examples: AnyExamples, predictions: dict[str, Any], format: str
) -> None:
    if format not in task.folder_formats:
        task.write_predictions(output, examples, predictions, format)  # a name in .zip is zipped
        return
    with tempfile.TemporaryDirectory() as scratch:
        task.write_predictions(Path(scratch, "submission"), examples, predictions, format)
        write_zip(output, Path(scratch, "submission"))


def _read(config: Config, task: AnyTask, examples: AnyExamples) -> dict[str, Any]:
    predictions = task.read_predictions(Path(config["predictions"]), examples.inputs)
    base = read_base(config, task, None) if config["kb"] else None
    if base is not None and (outside := task.gold_outside(base, Examples(examples.inputs, predictions))):
        ids = some(dict.fromkeys(id for _, id in outside))
        log.warning("%d answers are not in the base, and will count as wrong: %s.", len(outside), ids)
    return predictions
