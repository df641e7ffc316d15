"""`validate`: a submission is checked against the inputs, with no need of gold or a model."""

from baselines.config.overrides import Argument
from baselines.core.errors import UserError
from baselines.core.ids import Problem, Problems
from baselines.workflows.support.command import Command
from baselines.workflows.support.data import read_gold, read_inputs, read_labelled
from baselines.workflows.support.parts import AnyExamples, interpreted
from baselines.workflows.support.submissions import mismatches, read_predictions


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
        predictions = read_predictions(command, command.config.source("predictions"), examples, resources)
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
        labelled = read_labelled(command, config.source("input")).examples
    except UserError:
        return examples
    return labelled if labelled.inputs == examples.inputs else examples
