"""Which differences between a mention and a name matter, by how often true pairs have them.

A mention's 左侧 (left) is seldom in its entry's name, as is a name's 单侧 (one side) in the mention.
And where a mention has 肿瘤 (tumour), its entry's name often has 病损 (lesion) instead.
"""

import math
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain

from baselines.linking.keys import cached_terms as terms

Terms = frozenset[str]
Pair = tuple[str, str]  # the keys of a mention and of its entry's name

FOLDS = 8
PRIOR_PAIRS = 2
UNEXPLAINED = 0.01  # the probability of a term that nothing on the other side implies
LIKELY = 0.1  # a rewrite this frequent is expected, so that its absence counts too
REWRITE_FEATURES = 10


class Costs(dict[str, float]):
    """How surprising it is that a term of one side is missing from the other."""

    def __init__(self, pairs: Sequence[tuple[Terms, Terms]]) -> None:
        seen = Counter(term for own, _ in pairs for term in own)
        lost = Counter(term for own, other in pairs for term in own - other)
        usual = (lost.total() + 1) / (seen.total() + 2)
        super().__init__(
            (term, -math.log((lost[term] + PRIOR_PAIRS * usual) / (count + PRIOR_PAIRS)))
            for term, count in seen.items()
        )
        self._usual = -math.log(usual)

    def __missing__(self, term: str) -> float:
        return self._usual

    def of(self, missing: Iterable[str]) -> list[float]:
        return sorted(map(self.__getitem__, missing))  # sorted, so that sums do not depend on a set's order


class Rewrites:
    """How often a term of one side comes with a new term on the other, as in a translation table."""

    def __init__(self, pairs: Sequence[tuple[Terms, Terms]]) -> None:
        self._pairs: defaultdict[str, list[tuple[Terms, Terms]]] = defaultdict(list)
        for own, other in pairs:
            for term in own:
                self._pairs[term].append((own, other - own))
        self._row = lru_cache(20_000)(self._count)

    def implied(self, own: Terms, wanted: Iterable[str]) -> list[float]:
        """Give each wanted term's probability, by the term of `own` that implies it most."""
        rows = [row for term in own if (row := self._row(term)[0])]
        return sorted(max([row.get(term, 0.0) for row in rows], default=0.0) for term in wanted)

    def likely(self, own: Terms) -> dict[str, float]:
        """Give the new terms that the other side is likely to have."""
        found = sorted((p, new) for term in own for new, p in self._row(term)[1] if new not in own)
        return {new: p for p, new in found}

    def _count(self, term: str) -> tuple[dict[str, float], list[tuple[str, float]]]:
        pairs = self._pairs.get(term, [])
        present = Counter(chain.from_iterable(own for own, _ in pairs))
        added = Counter(chain.from_iterable(new for _, new in pairs))
        row = {new: count / (len(pairs) - present[new] + PRIOR_PAIRS) for new, count in added.items()}
        return row, [(new, p) for new, p in row.items() if p > LIKELY]


class Wording:
    def __init__(self, pairs: Sequence[Pair]) -> None:
        self.pairs = pairs
        self._costs = lru_cache(None)(lambda fold: tuple(map(Costs, self._both_ways(fold))))
        self._rewrites = lru_cache(None)(lambda fold: tuple(map(Rewrites, self._both_ways(fold))))
        self._likely = lru_cache(16)(lambda key, fold: self._rewrites(fold)[0].likely(terms(key)))

    def costs(self, without: str | None = None) -> tuple[Costs, ...]:
        """Give the costs of a mention's terms and of a name's, from pairs that lack the mention `without`."""
        return self._costs(None if without is None else _fold(without))

    def rewriting(self, mention: str, name: str, *, is_hidden: bool) -> list[float]:
        """Say how well each side's terms explain those that only the other side has."""
        if not (name and self.pairs):
            return [0] * REWRITE_FEATURES
        fold = _fold(mention) if is_hidden else None
        (forward, backward), own, other = self._rewrites(fold), terms(mention), terms(name)
        features = [*_unexplained(forward, own, other), *_unexplained(backward, other, own)]
        missed, met = 0.0, 0.0
        for term, probability in self._likely(mention, fold).items():
            if term in other:
                met -= math.log(1 - probability)
            else:
                missed -= math.log(1 - probability)
        return [*features, math.log1p(missed), math.log1p(met)]

    def _both_ways(self, fold: int | None) -> tuple[list[tuple[Terms, Terms]], ...]:
        kept = [(terms(mention), terms(name)) for mention, name in self.pairs if _fold(mention) != fold]
        return kept, [(name, mention) for mention, name in kept]


def _unexplained(rewrites: Rewrites, own: Terms, other: Terms) -> Iterator[float]:
    """Give the total and the highest cost of the other side's new terms, and then of its new characters."""
    new = other - own
    characters = {term for term in new if len(term) == 1}
    short = [-math.log(p + UNEXPLAINED) for p in rewrites.implied(own, characters)]
    long = [-math.log(p + UNEXPLAINED) for p in rewrites.implied(own, new - characters)]
    for costs in (short + long, short):
        yield math.log1p(max(sum(costs), 0)) / 2
        yield max(costs, default=0) / 4


def _fold(key: str) -> int:
    return zlib.crc32(key.encode()) % FOLDS
