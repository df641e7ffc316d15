"""The examples that a run learns from, and the held-out ones that choose its model."""

import random
from collections.abc import Callable, Sequence, Set
from functools import partial
from typing import Any, NamedTuple

from baselines.core.errors import UserError
from baselines.core.interfaces import Examples
from baselines.core.run import Run
from baselines.core.seen import Seen, hash_of, hashes_in, is_seen
from baselines.workflows.support.command import Command
from baselines.workflows.support.data import AnyTask, read_labelled, read_split, set_aside
from baselines.workflows.support.parts import AnyExamples, Part, joined
from baselines.workflows.training.folds import divide, overlap_with


class TrainingData(NamedTuple):
    task: AnyTask
    parts: Sequence[Part]  # the files and the data sets to learn from
    dev_splits: Sequence[
        tuple[Part, Part | None]
    ]  # those that have a dev split, each with what is left of it
    dev_file: Part | None
    dev_fraction: float
    wholes: Sequence[Part]  # those parts as they were read, with any held-out fold

    @property
    def undivided(self) -> list[Part]:
        """The parts that the held-out share comes from."""
        return [] if self.dev_file else [p for p in self.parts if not (p.dataset and p.dataset.dev_split)]

    def divided(self, earlier: Set[str] | None) -> tuple[Part, Part | None]:
        """Give the training part, and dev data that neither it nor the `earlier` hashes hold.

        None is for resuming a run that has no record of its inputs: the data is then as that run read it.
        """
        task = self.task
        trains = list(self.parts) if self.dev_file else [train for train, _ in self.dev_splits]
        # Each has the inputs that may stay in it: what a data set's own splits share is its makers' choice.
        devs = [(dev, hashes_in(task, train.examples)) for train, dev in self.dev_splits if dev]
        devs += [(self.dev_file, frozenset())] if self.dev_file else []
        if self.undivided:
            rest, held = self._held_out(joined(task, self.undivided), earlier)
            trains.append(rest)
            devs += [(held, frozenset())] if held else []
        train, kept = joined(task, trains), [dev for dev, _ in devs]
        if earlier is None:
            train, *kept = (
                part._replace(examples=task.as_first_read(part.examples)) for part in (train, *kept)
            )
        elif devs:
            seen = {*earlier, *hashes_in(task, train.examples)}
            unseen = (_without(task, dev, partial(is_seen, task, hashes=seen - own)) for dev, own in devs)
            kept = list(filter(None, unseen))
        # A dev_file that is all training data is a check that the model learns, and its scores say so.
        return train, joined(task, kept) if kept else self.dev_file

    def _held_out(self, whole: Part, earlier: Set[str] | None) -> tuple[Part, Part | None]:
        task, examples = self.task, whole.examples
        drawn = set_aside(task, examples, self.dev_fraction)[1].inputs
        units = set(map(task.unit, drawn))
        # A published set is divided as it was for the recorded results, unless that leaves little to score.
        is_usable = whole.is_published and 2 * sum(is_seen(task, r, earlier or set()) for r in drawn) <= len(
            drawn
        )
        if earlier is not None and not is_usable:
            units = _apart_from_the_rest(task, examples, units, earlier)
        rest, dev = (
            examples.select(r for r in examples.inputs if (task.unit(r) in units) == side)
            for side in (False, True)
        )
        if not _has_gold(dev):  # there is too little data to spare any
            return whole, None
        return whole._replace(examples=rest, sources=whole.wholes), Part(
            f"{whole.name}-heldout", dev, whole.split
        )


def read_parts(command: Command) -> list[Part]:
    config = command.config
    parts = [read_labelled(command, path) for path in config.sources("train_file")]
    parts += [read_split(command, dataset.train_split, dataset) for dataset in command.datasets]
    if not parts and config["unlabelled"] and not config["folds"]:
        return [Part("no gold", Examples([]))]
    if not parts:
        raise UserError("There is no data to train on. Name train_file= or dataset=.")
    names = [part.file or part.name for part in parts]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise UserError(f"{repeated[0]} is named twice. Name each file or data set once.")
    return parts


def read_training_data(command: Command) -> TrainingData:
    """A held-out fold is in neither the training data nor the dev data, so it chooses nothing."""
    config, task = command.config, command.task
    parts = wholes = read_parts(command)
    overlaps = None
    if config["fold"]:
        division = divide(task, wholes, config["folds"])
        parts, overlaps = division.rest(config["fold"]), overlap_with(task, division.held_out(config["fold"]))

    def as_dev(part: Part) -> Part | None:
        return _without(task, part, overlaps) if overlaps else part

    dev_file = as_dev(read_labelled(command, config.source("dev_file"))) if config["dev_file"] else None
    trains = [part for part in parts if part.dataset and part.dataset.dev_split and not dev_file]
    dev_splits = [
        (part, as_dev(read_split(command, part.dataset.dev_split, part.dataset))) for part in trains
    ]
    return TrainingData(task, parts, dev_splits, dev_file, config["trainer"]["dev_fraction"], wholes)


def earlier_inputs(run: Run) -> Set[str] | None:
    """Give what a run's data was divided with, to divide it so again."""
    return seen.earlier if (seen := Seen.open(run.folder)) else None


def _apart_from_the_rest(
    task: AnyTask, examples: AnyExamples, drawn: Set[str], earlier: Set[str]
) -> set[str]:
    """Give at most as many units as were drawn, and those first. Units that share a text stay together."""
    groups = {task.unit(record): {task.unit(record)} for record in examples.inputs}
    firsts: dict[str, str] = {}
    for record in examples.inputs if drawn else ():
        unit = task.unit(record)
        other = firsts.setdefault(key, unit) if (key := hash_of(task, record)) else unit
        if groups[unit] is not groups[other]:
            small, large = sorted((groups[unit], groups[other]), key=len)
            large |= small
            groups |= dict.fromkeys(small, large)
    seen = {task.unit(record) for record in examples.inputs if is_seen(task, record, earlier)}
    chance, held = random.Random(0), set[str]()
    for side in (sorted(drawn), sorted(groups.keys() - drawn)):
        for unit in chance.sample(side, len(side)):
            if unit not in held and len(held) + len(group := groups[unit]) <= len(drawn) and not group & seen:
                held |= group
    while held:  # a unit that the rest gives away, sentence by sentence, goes back
        rest = hashes_in(task, examples.select(r for r in examples.inputs if task.unit(r) not in held))
        known = {unit for r in examples.inputs if (unit := task.unit(r)) in held and is_seen(task, r, rest)}
        if not known:
            break
        held -= known
    return held


def _without(task: AnyTask, dev: Part, is_known: Callable[[Any], bool]) -> Part | None:
    pieces = task.cut_into_pieces(dev.examples)
    kept = pieces.select(record for record in pieces.inputs if not is_known(record))
    if len(kept.inputs) == len(pieces.inputs):
        return dev
    if not _has_gold(kept):
        return None
    labelled = kept.select(record for record in kept.inputs if record.id in kept.gold)
    return dev._replace(
        name=f"{dev.name.removesuffix('-unseen')}-unseen", examples=task.join_pieces(labelled), file=None
    )


def _has_gold(examples: AnyExamples) -> bool:
    return any(gold or gold == 0 for gold in examples.gold.values())
