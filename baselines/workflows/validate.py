"""`validate`: a submission is checked against the inputs, with no need of gold or a model."""

from baselines.config.overrides import Argument
from baselines.core.errors import UserError
from baselines.core.ids import Problem, Problems
from baselines.workflows.support.command import Command
from baselines.workflows.support.data import read_gold, read_inputs, with_any_gold
from baselines.workflows.support.submissions import checked_predictions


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
    labelled = gold or with_any_gold(command, examples)
    resources = command.read_resources(named_only=True)
    try:
        _, faults = checked_predictions(command, labelled, examples, resources)
    except Problems as problems:
        return problems.all
    except UserError as error:
        faults = [str(error)]
    return [Problem("", message) for message in faults]
