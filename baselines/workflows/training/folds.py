"""Dividing the training data into folds, and keeping a fold's gold from the run that predicts it."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import filterfalse
from pathlib import Path
from typing import Any, NamedTuple

from baselines.config.config import Config
from baselines.core.errors import UserError, some
from baselines.core.interfaces import Examples, with_id
from baselines.core.run import Run
from baselines.core.seen import Seen, hash_of, hashes_in, hashes_of, is_seen
from baselines.workflows.support.data import AnyTask
from baselines.workflows.support.parts import AnyExamples, Part, joined


class Division(NamedTuple):
    task: AnyTask
    parts: Sequence[Part]
    whole: Part  # those parts, joined
    folds: Sequence[int]  # of each of its inputs, from 1
    is_in_pieces: bool  # whether the inputs were too few, and were cut into the task's pieces
    parts_duplicates: bool  # whether they chain most units together, and so could not stay in one fold

    def held_out(self, fold: int) -> AnyExamples:
        whole = self.whole.examples
        own = whole.select(r for r, number in zip(whole.inputs, self.folds, strict=True) if number == fold)
        if not self.is_in_pieces:
            return own
        own = self.task.join_pieces(own)
        inputs = [with_id(record, f"fold-{fold}:{record.id}") for record in own.inputs]
        return Examples(inputs, {f"fold-{fold}:{id}": answer for id, answer in own.gold.items()})

    def rest(self, fold: int) -> list[Part]:
        """Give each part without this fold, and without its duplicates."""
        rests, folds = [], iter(self.folds)
        for part in self.parts:
            own = part.examples.select(record for record in part.examples.inputs if next(folds) != fold)
            if self.parts_duplicates:
                own = own.select(filterfalse(overlap_with(self.task, self.held_out(fold)), own.inputs))
            if own.inputs:
                own = self.task.join_pieces(own) if self.is_in_pieces else own
                rests.append(
                    part._replace(name=f"{part.name}-without-{fold}", examples=own, sources=part.wholes)
                )
        if not rests:
            raise UserError(f"All the data repeats the inputs of fold {fold}. Remove the duplicates.")
        return rests

    def pooled(self) -> AnyExamples:
        """Give what all the folds hold out."""
        if not self.is_in_pieces:
            return self.whole.examples
        held = list(map(self.held_out, sorted(set(self.folds))))
        gold = {id: answer for own in held for id, answer in own.gold.items()}
        return Examples([record for own in held for record in own.inputs], gold)


def divide(task: AnyTask, parts: Sequence[Part], count: int) -> Division:
    """The division depends on the data alone, so all seeds and systems get the same folds."""
    pieces = [task.cut_into_pieces(part.examples) for part in parts]
    is_in_pieces = sum(len(part.examples.gold) for part in parts) < count <= sum(len(p.gold) for p in pieces)
    if is_in_pieces:
        parts = [
            part._replace(examples=own.select(r for r in own.inputs if r.id in own.gold), sources=part.wholes)
            for part, own in zip(parts, pieces, strict=True)
        ]
    whole = joined(task, parts)
    inputs, gold = whole.examples.inputs, whole.examples.gold
    groups = _places_by(_chained_units(task, whole.examples))
    # A run that held such a group out would have little to learn from.
    if parts_duplicates := max(map(len, groups)) > max(1.5 / count, 1 / 3) * len(inputs):
        parts_duplicates = len(units := _places_by(map(task.unit, inputs))) > len(groups)
        groups = units
    sizes = [sum(inputs[place].id in gold for place in group) for group in groups]
    if (labelled := sum(map(bool, sizes))) < count:
        fewer = f", or lower it to folds={labelled}" * (labelled > 1)
        raise UserError(
            f"Units and duplicates stay in one fold, which leaves {labelled} with gold for folds={count}. "
            f"Add data{fewer}."
        )
    numbers = (_in_order if is_in_pieces else _at_random)(sizes, count)
    by_place = {place: number + 1 for group, number in zip(groups, numbers, strict=True) for place in group}
    folds = [by_place[place] for place in range(len(inputs))]
    return Division(task, parts, whole, folds, is_in_pieces, parts_duplicates)


def _places_by(keys: Iterable[str]) -> list[list[int]]:
    groups = defaultdict[str, list[int]](list)
    for place, key in enumerate(keys):
        groups[key].append(place)
    return list(groups.values())


def _chained_units(task: AnyTask, examples: AnyExamples) -> list[str]:
    """Name each input's group, so that no unit is parted and no input is seen in the other groups."""
    from scipy.cluster.hierarchy import DisjointSet  # slow to import

    units, inputs = DisjointSet(map(task.unit, examples.inputs)), examples.inputs
    owners = defaultdict[str, list[str]](list)
    for record in inputs:
        for key in hashes_of(task, record):
            owners[key].append(task.unit(record))
    for record in inputs:
        unit, shared = task.unit(record), {key for key in hashes_of(task, record) if len(owners[key]) > 1}
        # The rarest sentence goes first, or one that ends many texts would join them all.
        for key in sorted(shared, key=lambda key: (len(owners[key]), key)):
            outside = {k for k in shared if not all(units.connected(unit, other) for other in owners[k])}
            if not is_seen(task, record, outside):
                break
            for other in owners[key]:
                units.merge(unit, other)
            owners[key] = [unit]
    return [units[task.unit(record)] for record in inputs]


def _at_random(sizes: Sequence[int], count: int) -> list[int]:
    """Each group goes to the fold that has least, and the large ones go first."""
    totals, folds = [0] * count, [0] * len(sizes)
    for group in sorted(random.Random(0).sample(range(len(sizes)), len(sizes)), key=lambda n: -sizes[n]):
        folds[group] = totals.index(min(totals))
        totals[folds[group]] += sizes[group]
    return folds


def _in_order(sizes: Sequence[int], count: int) -> list[int]:
    """Pieces of a running text keep their neighbours. No fold stays empty."""
    folds, done, total = [-1], 0, sum(sizes)
    for number, size in enumerate(sizes):
        folds.append(min(folds[-1] + 1, max(done * count // total, count - (len(sizes) - number))))
        done += size
    return folds[1:]


def overlap_with(task: AnyTask, examples: AnyExamples) -> Callable[[Any], bool]:
    """Give a test of whether another input repeats these, or has one of them as a sentence."""
    hashes = hashes_in(task, examples)
    wholes = {hash_of(task, record) for record in task.cut_into_pieces(examples).inputs}
    return lambda record: is_seen(task, record, hashes) or not wholes.isdisjoint(hashes_of(task, record))


def require_unseen(config: Config, task: AnyTask, parts: Sequence[Part], earlier: Sequence[Run]) -> None:
    """Every input is held out once, so no run that the folds build on may know the gold of any."""
    models = [Path(name) for name, _ in config.models("baseline.").values() if Path(name).is_dir()]
    around = [folder for model in models for folder in (model, model.resolve().parent)]  # as in RUN/model
    for run in [*earlier, *(Run.open(folder) for folder in around if (folder / "run.json").is_file())]:
        seen = Seen.inherited_from([run.folder])
        hashes, sources = seen.trained | seen.dev, run.record.get("learned_from", [])
        for part in parts:
            name, pieces = part.file or part.name, task.cut_into_pieces(part.examples)
            if known := [r.id for r in pieces.inputs if r.id in pieces.gold and is_seen(task, r, hashes)]:
                reason = f"has seen the gold of {len(known):,} inputs of {name} ({some(known, 3)})"
            elif part.dataset and any(
                (s["dataset"], s["split"]) == (part.dataset.name, part.split) for s in sources
            ):
                reason = f"has learned from {name}"
            elif seen.unrecorded:
                reason = f"has no record of its inputs, which may be those of {name}"
            else:
                continue
            raise UserError(
                f"{run.folder} {reason}, so scores on held-out folds would be optimistic. "
                "Build on a run that was trained on other data, or leave folds= out."
            )
