"""Reading a file of predictions, and saying why it cannot match the gold."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError
from baselines.core.files.columns import OTHER_IDS, PREDICTED, PREDICTION, columns_of, names_for, names_in
from baselines.core.files.source import Source
from baselines.core.interfaces import Examples
from baselines.workflows.support.command import Command
from baselines.workflows.support.parts import AnyExamples, Held, Part, interpreted


def read_predictions(
    command: Command, file: Path, examples: AnyExamples, resources: Held
) -> Mapping[str, Any]:
    predictions = command.task.read_predictions(file, examples.inputs)
    return interpreted(Examples(examples.inputs, predictions), resources).gold


def require_no_gold_copy(
    command: Command, file: Source, part: Part, predictions: Mapping[str, Any], resources: Held
) -> None:
    """People add their answers to a copy of the gold. Reading the wrong column would give a perfect score."""
    task = command.task
    gold, roles = interpreted(part.examples, resources).gold, task.tables.roles

    def is_copy(answers: Mapping[str, Any]) -> bool:
        return all(task.is_gold(answers[id], gold[id]) for id in gold if id in answers)

    if PREDICTION not in roles or PREDICTION in file.columns or not (gold and is_copy(predictions)):
        return
    record = next(record for record in part.examples.inputs if record.id in predictions)
    known = {*OTHER_IDS, "", *task.input_cells(record), *task.answer_cells(record, predictions[record.id])}
    known |= set(task.tables.written)
    known |= {name for role in roles.keys() - {"gold", PREDICTION} for name in names_for(file, roles, role)}
    for other in command.config.sources("gold"):
        if other.is_file() and not other.samefile(file):  # one file may hold the gold and several systems
            known |= names_in(other)
    for column in sorted(
        name for name in columns_of(file, roles) if name.removeprefix(PREDICTED) not in known
    ):
        answers, other = None, Source.of(file, columns={**file.columns, PREDICTION: column})
        logging.disable(logging.WARNING)  # of a reading that is only tried
        with suppress(UserError):
            answers = read_predictions(command, other, part.examples, resources)
        logging.disable(logging.NOTSET)
        if answers and not is_copy(answers):
            raise UserError(
                f"{file}: the answers equal the gold on every row, and {column!r} could be the answers too. "
                f"Name the system's column, as in columns.prediction={column}."
            )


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
