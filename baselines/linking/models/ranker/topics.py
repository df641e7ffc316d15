"""How well an entry's assertions fit the words around a mention."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from baselines.linking.keys import key, terms
from baselines.linking.records import Assertion, Base, Entry

BACKGROUND_ENTRIES = 20_000  # enough to tell common terms from rare ones
SMOOTHING = 5  # the weight of the background distribution, counted in assertions


class Profile(NamedTuple):
    size: int  # assertions
    counts: Counter[str]  # of the assertions that have each term
    terms: frozenset[str]  # the same terms: only two sets intersect in the time of the smaller


class Topics:
    def __init__(self, base: Base) -> None:
        self._base = base
        sample = base[:: len(base) // BACKGROUND_ENTRIES + 1]
        self._background = _profile([assertion for entry in sample for assertion in entry.assertions])
        self._whole = lru_cache(BACKGROUND_ENTRIES)(lambda number: _profile(base[number].assertions))
        self._by_source = lru_cache(BACKGROUND_ENTRIES)(lambda number: _by_source(base[number]))

    def fit(self, number: int, context: frozenset[str], hidden: str) -> tuple[float, float, float]:
        """Give the entry's size, its share of the context's terms, and the context's likelihood ratio."""
        if not (context and self._base[number].assertions):
            return 0, 0, 0
        whole, background = self._whole(number), self._background
        own = self._by_source(number).get(hidden, NOTHING) if hidden else NOTHING
        size, likelihood = whole.size - own.size, []
        for term in context & whole.terms:
            if count := whole.counts[term] - own.counts.get(term, 0):
                # A hidden document is in the background too, where its rare terms would give it away.
                others = max(background.counts[term] - (term in own.counts), count)
                likelihood.append(math.log1p(count * background.size / (SMOOTHING * others)))
        return math.log1p(size) / 4, len(likelihood) / len(context), math.fsum(likelihood) / len(context)


def _profile(assertions: Sequence[Assertion]) -> Profile:
    counts = Counter(term for assertion in assertions for term in _terms(assertion.object))
    return Profile(len(assertions), counts, frozenset(counts))


def _by_source(entry: Entry) -> dict[str, Profile]:
    groups = defaultdict(list)
    for assertion in entry.assertions:
        groups[assertion.source].append(assertion)
    return {source: _profile(own) for source, own in groups.items() if source}


@lru_cache(BACKGROUND_ENTRIES)  # an object is often another entry's name, and so recurs
def _terms(text: str) -> frozenset[str]:
    return terms(key(text))


NOTHING = _profile([])
