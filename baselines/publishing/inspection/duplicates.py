"""Inputs with equal or nearly equal texts, within one part of the data and between two."""

import unicodedata
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any

import regex

from baselines.corpora.text import normalize
from baselines.publishing.inspection import near
from baselines.workflows.support.data import AnyTask

IGNORED = regex.compile(r"[\p{P}\p{Z}\p{Cc}\p{Cf}]+")


def keys_of(task: AnyTask, inputs: Iterable[Any]) -> list[str]:
    """Give each text without its letter case, spacing and punctuation. A blank one gives ""."""
    texts = (normalize(unicodedata.normalize("NFKC", task.compared_text(record))) for record in inputs)
    return [IGNORED.sub("", text) or "".join(text.split()) for text in texts]


class Texts:
    """The inputs of one part, ready to be compared. They are named by their places in it."""

    def __init__(self, task: AnyTask, inputs: Sequence[Any], threshold: float | None = None) -> None:
        self.inputs, self.keys = inputs, keys_of(task, inputs)
        self.threshold = threshold if task.has_near_duplicates else None
        self.firsts = {key: place for place, key in reversed(list(enumerate(self.keys))) if key}

    @cached_property
    def sketches(self) -> near.Sketches:
        return near.Sketches(self.keys)

    def equal_in(self, other: "Texts") -> dict[int, int]:
        """Give, for each input that has one, the first input of the other part with the same text."""
        return {place: other.firsts[key] for place, key in enumerate(self.keys) if key in other.firsts}

    def near_in(self, other: "Texts") -> dict[int, int]:
        """Give a near duplicate in the other part, for each input that has one there and no equal."""
        if not self.threshold:
            return {}
        found: dict[str, int] = {}
        for place, theirs in near.candidates(self.sketches, other.sketches, self.threshold):
            is_open = (key := self.keys[place]) not in found and key not in other.firsts
            if is_open and near.jaccard(key, other.keys[theirs]) >= self.threshold:
                found[key] = theirs
        return {place: found[key] for place, key in enumerate(self.keys) if key in found}

    @cached_property
    def near_pairs(self) -> list[tuple[int, int]]:
        """Enough pairs of different texts to connect each cluster of near duplicates."""
        if not self.threshold:
            return []
        clusters, pairs = _Clusters(len(self.keys)), []
        for first, second in near.candidates(self.sketches, self.sketches, self.threshold):
            are_apart = clusters.root(first) != clusters.root(second)
            if are_apart and near.jaccard(self.keys[first], self.keys[second]) >= self.threshold:
                clusters.join(first, second)
                pairs.append((max(first, second), min(first, second)))
        return sorted(pairs)


def groups(task: AnyTask, texts: Texts) -> list[list[int]]:
    """Give the smallest groups of inputs that part no unit and no duplicates."""
    clusters, units = _Clusters(len(texts.inputs)), dict[Hashable, int]()
    pairs = [(place, units.setdefault(task.unit(record), place)) for place, record in enumerate(texts.inputs)]
    for pair in (*pairs, *texts.equal_in(texts).items(), *texts.near_pairs):
        clusters.join(*pair)
    found: dict[int, list[int]] = {}
    for place in range(len(texts.inputs)):
        found.setdefault(clusters.root(place), []).append(place)
    return list(found.values())


class _Clusters:
    """Disjoint sets, with path halving. SciPy has them too, but takes a second to import."""

    def __init__(self, size: int) -> None:
        self._parents = list(range(size))

    def root(self, item: int) -> int:
        while (parent := self._parents[item]) != item:
            self._parents[item] = self._parents[parent]
            item = self._parents[item]
        return item

    def join(self, first: int, second: int) -> None:
        self._parents[self.root(first)] = self.root(second)
