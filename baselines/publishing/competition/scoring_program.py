"""A competition's scoring program. Codabench runs it with the folders of its input and its output.

It imports only what the bundle carries beside it.
"""

import importlib
import json
import logging
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError
from baselines.core.evaluation import Evaluation
from baselines.core.files.source import Source
from baselines.core.ids import Problems
from baselines.core.interfaces import Examples, Task
from baselines.core.reading import read_text
from baselines.core.writing import write_json
from baselines.publishing.competition.intake import Intake, without_settings

MAX_PROBLEMS = 200
MAX_MEGABYTES = 200  # as on the final board
ABOUT_GOLD = "about.json"  # what a named data set says of its gold, and a file of examples cannot hold


def main(program: Path, inputs: Path, output: Path) -> None:
    logging.basicConfig(format="%(message)s")
    try:
        evaluation = _evaluate(json.loads(read_text(program / "settings.json")), inputs)
    except UserError as error:
        lines = list(map(str, error.all)) if isinstance(error, Problems) else [str(error)]
        more = [f"There are {len(lines) - MAX_PROBLEMS} more."] * (len(lines) > MAX_PROBLEMS)
        message = "\n".join(
            ["The submission was not scored.", *map(without_settings, lines[:MAX_PROBLEMS]), *more]
        )
        sys.exit(message.replace(f"{inputs / 'res'}/", ""))
    write_json(output / "scores.json", evaluation.scores)
    print(json.dumps(evaluation.report(), indent=2))


def read_reference(task: Task[Any, Any], folder: Path) -> Examples[Any, Any]:
    examples, about = task.read_examples(folder / f"gold.{task.examples_suffix}"), folder / ABOUT_GOLD
    return replace(examples, **json.loads(read_text(about))) if about.exists() else examples


def _evaluate(settings: dict[str, Any], inputs: Path) -> Evaluation:
    task: Task[Any, Any] = _build(**settings["task"])
    if metric := settings["metric"]:
        task.metric = _build(**metric)
    examples = read_reference(task, inputs / "ref")

    def read(path: Path) -> Mapping[str, Any]:
        return task.read_predictions(Source.of(path, is_submission=True), examples.inputs)

    intake, file = Intake(task, examples.inputs, read, MAX_MEGABYTES), None
    try:
        with tempfile.TemporaryDirectory() as scratch:
            predictions = read(file := intake.predictions_in(inputs / "res", Path(scratch)))
    except ModuleNotFoundError as error:  # a workbook or a Parquet file needs a library
        raise UserError(
            f"{file or 'Parquet'} cannot be read here, since the scoring program does not have {error.name}. "
            f"Save it as UTF-8 text, in the form of the kit's submission.{task.formats[0]}, and zip that."
        ) from None
    return Evaluation(task, examples, predictions)


def _build(_target_: str, **keywords: object) -> Any:
    module, _, name = _target_.rpartition(".")
    return getattr(importlib.import_module(module), name)(**keywords)
