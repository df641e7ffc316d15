"""How well an entry's assertions fit the words around a mention."""

import math
from collections import Counter, defaultdict
from functools import lru_cache
from typing import NamedTuple

from baselines.linking.keys import key, terms
from baselines.linking.records import Base, Entry

BACKGROUND_ENTRIES = 20_000  # enough to tell common terms from rare ones
SMOOTHING = 5  # the weight of the background distribution, counted in assertions


class Profile(NamedTuple):
    size: int  # assertions
    counts: Counter[str]  # of the assertions that have each term


class Topics:
    def __init__(self, base: Base) -> None:
        self._base = base
        sample = base[:: len(base) // BACKGROUND_ENTRIES + 1]
        self._background = _profile([a.object for entry in sample for a in entry.assertions])
        self._profiles = lru_cache(BACKGROUND_ENTRIES)(lambda number: _profiles(base[number]))

    def fit(self, number: int, context: frozenset[str], hidden: str) -> tuple[float, float, float]:
        """Give the entry's size, its share of the context's terms, and the context's likelihood ratio."""
        if not (context and self._base[number].assertions):
            return 0, 0, 0
        whole, by_source = self._profiles(number)
        own, background = by_source.get(hidden, NOTHING), self._background
        size, shared, likelihood = whole.size - own.size, 0, []
        for term in context & whole.counts.keys():
            if count := whole.counts[term] - own.counts[term]:
                # A hidden document is in the background too, where its rare terms would give it away.
                others = max(background.counts[term] - (term in own.counts), count)
                shared += 1
                likelihood.append(math.log1p(count * background.size / (SMOOTHING * others)))
        return math.log1p(size) / 4, shared / len(context), math.fsum(likelihood) / len(context)


def _profile(objects: list[str]) -> Profile:
    return Profile(len(objects), Counter(term for text in objects for term in terms(key(text))))


def _profiles(entry: Entry) -> tuple[Profile, dict[str, Profile]]:
    objects = defaultdict(list)
    for assertion in entry.assertions:
        objects[assertion.source].append(assertion.object)
    by_source = {source: _profile(texts) for source, texts in objects.items() if source}
    return _profile([assertion.object for assertion in entry.assertions]), by_source


NOTHING = _profile([])
