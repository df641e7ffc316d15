"""How well an entry's assertions fit the words around a mention."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from baselines.linking.keys import key, terms
from baselines.linking.models.index.bags import Numbers
from baselines.linking.records import Assertion, Base, Entry

BACKGROUND_ENTRIES = 20_000  # enough to tell common terms from rare ones
SMOOTHING = 5  # the weight of the background distribution, counted in assertions


class Profile(NamedTuple):
    size: int  # assertions
    counts: Counter[str]  # of the assertions that have each term


class Topic(dict[str, float]):
    """An entry's log-likelihood ratio of each of its terms, which is computed when a context first has it."""

    __slots__ = "_background", "_counts", "_hidden", "size", "terms"

    def __init__(self, whole: Profile, hidden: Profile, background: Profile) -> None:
        self._counts = whole.counts - hidden.counts if hidden.size else whole.counts
        self._hidden, self._background = hidden, background
        self.size = math.log1p(whole.size - hidden.size) / 4
        self.terms = frozenset(self._counts)  # only two sets intersect in the time of the smaller

    def __missing__(self, term: str) -> float:
        count, background = self._counts[term], self._background
        # A hidden document is in the background too, where its rare terms would give it away.
        others = max(background.counts[term] - (term in self._hidden.counts), count)
        ratio = self[term] = math.log1p(count * background.size / (SMOOTHING * others))
        return ratio


class Topics:
    def __init__(self, base: Base) -> None:
        sample = base[:: len(base) // BACKGROUND_ENTRIES + 1]
        self._background = _profile([assertion for entry in sample for assertion in entry.assertions])
        self._entries = {entry.id: entry for entry in base if entry.assertions}
        self._whole = lru_cache(BACKGROUND_ENTRIES)(lambda id: _profile(self._entries[id].assertions))
        self._by_source = lru_cache(BACKGROUND_ENTRIES)(lambda id: _by_source(self._entries[id]))
        self._topic = lru_cache(BACKGROUND_ENTRIES)(self._unhidden)

    def fit(self, entities: Sequence[str], contexts: Sequence[frozenset[str]], hidden: str) -> Numbers:
        """Give each entry's size and, for each context, its share of the terms and their likelihood ratio.

        Where the first context is empty, the sizes are 0.
        """
        topics = [self._without(e, hidden) for e in entities] if hidden else list(map(self._topic, entities))
        columns = [[topic.size if contexts[0] else 0 for topic in topics]]
        for context in contexts:
            shares, ratios = [0.0] * len(topics), [0.0] * len(topics)
            for row, topic in enumerate(topics):
                if shared := context & topic.terms:
                    shares[row] = len(shared) / len(context)
                    ratios[row] = math.fsum(map(topic.__getitem__, shared)) / len(context)
            columns += shares, ratios
        return np.array(columns)

    def _unhidden(self, entity: str) -> Topic:
        return Topic(self._whole(entity) if entity in self._entries else NOTHING, NOTHING, self._background)

    def _without(self, entity: str, hidden: str) -> Topic:
        if entity in self._entries and (own := self._by_source(entity).get(hidden)):
            return Topic(self._whole(entity), own, self._background)
        return self._topic(entity)


def _profile(assertions: Sequence[Assertion]) -> Profile:
    counts = Counter(chain.from_iterable(_terms(assertion.object) for assertion in assertions))
    return Profile(len(assertions), counts)


def _by_source(entry: Entry) -> dict[str, Profile]:
    groups = defaultdict(list)
    for assertion in entry.assertions:
        groups[assertion.source].append(assertion)
    return {source: _profile(own) for source, own in groups.items() if source}


@lru_cache(BACKGROUND_ENTRIES)  # an object is often another entry's name, and so recurs
def _terms(text: str) -> frozenset[str]:
    return terms(key(text))


NOTHING = _profile([])
