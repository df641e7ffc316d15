"""Reading a file of predictions, and saying why it cannot match the gold."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError, without_warnings
from baselines.core.files.columns import OTHER_IDS, PREDICTED, PREDICTION, columns_of, names_for, names_in
from baselines.core.files.source import Source
from baselines.core.ids import Problems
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
    task, gold = command.task, interpreted(part.examples, resources).gold

    def is_copy(answers: Mapping[str, Any]) -> bool:
        return all(task.is_gold(answers[id], gold[id]) for id in gold if id in answers)

    def has_other_answers(column: str) -> bool:
        other = Source.of(file, columns={**file.columns, PREDICTION: column})
        try:
            with without_warnings():  # of a reading that is only tried
                return not is_copy(read_predictions(command, other, part.examples, resources))
        except UserError as error:  # a system may have failed on a few rows
            failed = {problem.id for problem in error.all} - {""} if isinstance(error, Problems) else ()
            return 0 < len(failed) <= len(predictions) / 2

    roles = task.tables.roles
    if PREDICTION not in roles or PREDICTION in file.columns or not (gold and is_copy(predictions)):
        return
    columns, known = columns_of(file, roles), _known_columns(command, file, part, predictions)
    others = sorted(name for name in columns if name.removeprefix(PREDICTED) not in known)
    if column := next(filter(has_other_answers, others), None):
        read = next((name for name in names_for(file, roles, PREDICTION) if name in columns), "NAME")
        raise UserError(
            f"{file}: the answers equal the gold on every row, and {column!r} could be the answers too. "
            f"Name the system's column: columns.prediction={column}, or columns.prediction={read}."
        )


def _known_columns(command: Command, file: Source, part: Part, predictions: Mapping[str, Any]) -> set[str]:
    """Give those of the gold's file and of our own output, which hold no system's answers."""
    task, roles = command.task, command.task.tables.roles
    record = next(record for record in part.examples.inputs if record.id in predictions)
    known = {"", *task.input_cells(record), *task.answer_cells(record, predictions[record.id])}
    known -= set(names_for(file, roles, "gold") if "gold" in roles else ())
    known |= {name for role in roles.keys() - {"gold", PREDICTION} for name in names_for(file, roles, role)}
    for other in (*command.config.sources("gold"), *command.config.sources("input")):
        if other.is_file() and not other.samefile(file):  # one file may hold the gold and several systems
            known |= names_in(other)
    return known | OTHER_IDS | set(task.tables.written)


def checked_predictions(
    command: Command, labelled: AnyExamples, inputs: AnyExamples, resources: Held
) -> tuple[Mapping[str, Any], list[str]]:
    """Read a submission for these inputs, and say why it cannot match any gold that they have."""
    file = Source.of(command.config.source("predictions"), is_submission=bool(command.config["input"]))
    predictions = read_predictions(command, file, inputs, resources)
    require_no_gold_copy(command, file, Part("", labelled), predictions, resources)
    return predictions, mismatches(command, interpreted(labelled, resources), predictions, resources)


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
