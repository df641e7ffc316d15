"""What one part of the data holds, and what two parts have in common."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import median
from typing import Any, NamedTuple

import numpy as np

from baselines.core.digests import content_of, digest
from baselines.publishing.inspection import leaks
from baselines.publishing.inspection.duplicates import Texts
from baselines.publishing.inspection.leaks import MAX_GRADES, Leak
from baselines.workflows.support.data import AnyTask
from baselines.workflows.support.parts import AnyExamples

IdPairs = list[tuple[str, str]]
HISTOGRAM_BINS = 5


class Lengths(NamedTuple):
    least: int
    median: float
    percentile_95: int
    most: int


class Profile(NamedTuple):
    name: str
    description: str
    inputs: int
    with_gold: int
    units: int
    characters: Lengths
    words: Lengths  # as white space parts them
    label_counts: dict[str, int]
    blank: list[str]
    duplicates: IdPairs  # an input, and the first one with its text
    near_duplicates: IdPairs
    conflicts: IdPairs  # the very same input with other gold
    leaks: list[Leak]


class Overlap(NamedTuple):
    """What a part repeats of an earlier one. A pair has the id in the part, then that in the earlier one."""

    part: str
    earlier: str
    inputs: int  # of the part
    exact: IdPairs
    near: IdPairs
    shared_units: list[str]
    new_label_names: list[str]  # which the earlier part lacks


class Data:
    """A named part of the data, in the pieces that the task compares."""

    def __init__(self, task: AnyTask, name: str, examples: AnyExamples, threshold: float | None) -> None:
        self.task, self.name, self.whole = task, name, examples
        self.examples = task.cut_into_pieces(examples)
        self.texts = Texts(task, self.examples.inputs, threshold)
        self.units = set(map(task.unit, self.examples.inputs))
        self.label_counts = _label_counts(task, self.examples)

    @property
    def named_units(self) -> set[str]:
        """A unit that goes by an input's id means nothing in another file."""
        return set() if self.units <= {record.id for record in self.examples.inputs} else self.units

    def ids(self, pairs: Iterable[tuple[int, int]], other: "Data") -> IdPairs:
        return [(self.examples.inputs[ours].id, other.examples.inputs[theirs].id) for ours, theirs in pairs]


def profile(data: Data) -> Profile:
    task, examples, texts = data.task, data.examples, data.texts
    plain = [task.compared_text(record) for record in examples.inputs]
    repeats = [(place, first) for place, first in texts.equal_in(texts).items() if place != first]
    return Profile(
        name=data.name,
        description=task.describe_data(data.whole).partition("; labels ")[0] if examples.gold else "",
        inputs=len(examples.inputs),
        with_gold=len(examples.gold),
        units=len(data.units),
        characters=_lengths(list(map(len, plain))),
        words=_lengths([len(text.split()) for text in plain]),
        label_counts=data.label_counts,
        blank=[record.id for record, key in zip(examples.inputs, texts.keys, strict=True) if not key],
        duplicates=data.ids(repeats, data),
        near_duplicates=data.ids(texts.near_pairs, data),
        conflicts=_conflicts(data, sorted({place for pair in repeats for place in pair})),
        leaks=leaks.find(task, examples),
    )


def overlap(data: Data, earlier: Data) -> Overlap:
    golds = [*data.examples.gold.values(), *earlier.examples.gold.values()]
    has_label_set = earlier.label_counts and not (data.task.labels_are_per_unit or _are_numbers(golds))
    return Overlap(
        part=data.name,
        earlier=earlier.name,
        inputs=len(data.examples.inputs),
        exact=data.ids(data.texts.equal_in(earlier.texts).items(), earlier),
        near=data.ids(data.texts.near_in(earlier.texts).items(), earlier),
        shared_units=sorted(data.named_units & earlier.named_units),
        new_label_names=[n for n in data.label_counts if has_label_set and n not in earlier.label_counts],
    )


def _lengths(values: Sequence[int]) -> Lengths:
    return Lengths(min(values), median(values), sorted(values)[int(0.95 * len(values))], max(values))


def _are_numbers(golds: Iterable[Any]) -> bool:
    return all(isinstance(gold, float) for gold in golds)


def _label_counts(task: AnyTask, examples: AnyExamples) -> dict[str, int]:
    """Numbers are counted in their order, by value or else in a histogram. Labels go by frequency."""
    if _are_numbers(golds := list(examples.gold.values())):
        if len(counted := Counter(golds)) <= MAX_GRADES:
            return {f"{value:g}": count for value, count in sorted(counted.items())}
        counts, edges = np.histogram(golds, HISTOGRAM_BINS)
        return {f"{edges[n]:.3g} to {edges[n + 1]:.3g}": int(count) for n, count in enumerate(counts)}
    found = (
        f"{task.unit(record)}: {label}" if task.labels_are_per_unit else str(label)
        for record in examples.inputs
        if record.id in examples.gold
        for label in task.labels_in(examples.gold[record.id])
    )
    return dict(Counter(found).most_common())


def _conflicts(data: Data, places: Iterable[int]) -> IdPairs:
    """Only gold with labels can conflict. Free text, such as a rewrite, has many right answers."""
    gold, firsts, found = data.examples.gold, dict[str, str](), IdPairs()
    for record in (data.examples.inputs[place] for place in places if data.label_counts):
        if record.id in gold:
            first = firsts.setdefault(digest(content_of(record)), record.id)
            found += [(record.id, first)] * (gold[record.id] != gold[first])
    return found
