"""The public and the private gold, as `bundle` and `leaderboard` read and divide it."""

import logging

from baselines.config.config import Config
from baselines.core.digests import digest
from baselines.core.errors import UserError
from baselines.publishing.inspection import duplicates
from baselines.workflows.support.command import Command
from baselines.workflows.support.data import AnyTask, read_gold, read_labelled, read_split, set_aside
from baselines.workflows.support.parts import AnyExamples, Part

PRIVATE_KEYS = ("private_split", "private_gold", "private_fraction")

log = logging.getLogger(__name__)


def check_keys(config: Config) -> None:
    if len(private := [key for key in PRIVATE_KEYS if config[key]]) > 1:
        raise UserError(f"{private[0]}= and {private[1]}= both name the private data. Give one of them.")
    if config["private_split"] and not config["dataset"]:
        raise UserError("private_split= needs a named data set. With gold=, name a file with private_gold=.")


def read_parts(command: Command) -> list[Part]:
    """Give the gold, and then the private gold if it has a file or a split of its own."""
    config, parts = command.config, [read_gold(command)]
    if config["private_gold"]:
        parts.append(read_labelled(command, config.source("private_gold")))
    elif config["private_split"]:
        parts.append(read_split(command, config["private_split"]))
    return parts


def divided(
    task: AnyTask, examples: AnyExamples, fraction: float, *, by_hash: bool = False
) -> list[AnyExamples]:
    """Give a public and a private part. Equal texts go where the first of them was drawn to.

    `by_hash` is for ids that are made of the content. Then withdrawing an input hardly moves the others.
    """
    places = duplicates.groups(task, duplicates.Texts(task, examples.inputs))
    groups = [[examples.inputs[place] for place in group] for group in places]
    if by_hash:
        groups.sort(key=lambda group: digest(["private", min(map(task.unit, group))]))
        held = {group[0].id for group in groups[: int(fraction * len(groups))]}
    else:
        held = {record.id for record in set_aside(task, examples, fraction)[1].inputs}
    private = {record.id for group in groups if group[0].id in held for record in group}
    if len(private) in (0, len(examples.inputs)):
        raise UserError(
            f"private_fraction={fraction} leaves a part empty: the gold can be cut into only {len(groups)}. "
            "Change the share, or split the file with `baselines inspect` and name private_gold=."
        )
    if abs((share := len(private) / len(examples.inputs)) - fraction) > min(fraction, 1 - fraction) / 2:
        log.warning("Units and equal texts stay together, so %.0f%% of the inputs are private.", 100 * share)
    return [
        examples.select(r for r in examples.inputs if (r.id in private) == side) for side in (False, True)
    ]


def require_labels(task: AnyTask, examples: AnyExamples, subject: str) -> None:
    if not (examples.gold if task.metric.needs_gold else examples.inputs):
        raise UserError(f"{subject} has no labels to score against. Name more, or other, data.")
