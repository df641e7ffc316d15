"""Which differences between a mention and a name matter, by how often true pairs have them.

A mention's 左侧 (left) is seldom in its entry's name, as is a name's 单侧 (one side) in the mention.
And where a mention has 肿瘤 (tumour), its entry's name often has 病损 (lesion) instead.
"""

import math
import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np

from baselines.linking.keys import cached_terms as terms
from baselines.linking.models.index.bags import Bags, Numbers

Terms = frozenset[str]
Pair = tuple[str, str]  # the keys of a mention and of its entry's name

FOLDS = 8
PRIOR_PAIRS = 2
UNEXPLAINED = 0.01  # the probability of a term that nothing on the other side implies
LIKELY = 0.1  # a rewrite this frequent is expected, so that its absence counts too
REWRITE_FEATURES = 10


class TermBags(Bags):
    """The terms of a key in each row."""

    def __init__(self, keys: list[str]) -> None:
        super().__init__(keys, _ordered_terms)
        self.keys = keys

    @cached_property
    def are_characters(self) -> Numbers:
        """Whether it is one character, by term."""
        return np.equal(self.map(len), 1)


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

    def of(self, bags: TermBags, missing: Numbers) -> list[Numbers]:
        """Give each row's total and highest cost of the terms that are marked as missing."""
        return _scaled(bags, bags.map(self.__getitem__) * missing)


class Rewrites:
    """How often a term of one side comes with a new term on the other, as in a translation table."""

    def __init__(self, pairs: Sequence[tuple[Terms, Terms]]) -> None:
        self._pairs: defaultdict[str, list[tuple[Terms, Terms]]] = defaultdict(list)
        for own, other in pairs:
            for term in own:
                self._pairs[term].append((own, other - own))
        self._row = lru_cache(20_000)(self._count)

    def unexplained(self, own: TermBags, other: TermBags) -> list[Numbers]:
        """Give the total and the highest cost of the other side's new terms, and then of its new characters.

        A term's probability is by the term of `own` that implies it most.
        """
        implied = {key: [row for term in terms(key) if (row := self._row(term)[0])] for key in {*own.keys}}
        probabilities = []
        for rows, others in zip(map(implied.__getitem__, own.keys), other, strict=True):
            for term in others:
                best = 0.0
                for row in rows:
                    if term in row and row[term] > best:
                        best = row[term]
                probabilities.append(best)
        costs = -np.log(np.array(probabilities) + UNEXPLAINED) * other.absent_from(own)
        return _scaled(other, costs) + _scaled(other, costs * other.are_characters)

    def likely(self, own: Terms) -> dict[str, float]:
        """Give the new terms that the other side is likely to have, each with the cost of its absence."""
        found = sorted((p, new) for term in own for new, p in self._row(term)[1] if new not in own)
        return {new: -math.log(1 - p) for p, new in found}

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

    def costs(self, fold: int | None = None) -> tuple[Costs, ...]:
        """Give the costs of a mention's terms and of a name's, from the pairs that are not in `fold`."""
        return self._costs(fold)

    def rewriting(self, mentions: TermBags, names: TermBags, fold: int | None = None) -> Numbers:
        """Say how well each side's terms explain those that only the other side has."""
        if not self.pairs:
            return np.zeros((REWRITE_FEATURES, len(names.keys)))
        forward, backward = self._rewrites(fold)
        likely = Bags(mentions.keys, lambda key: forward.likely(terms(key)))
        missed = likely.absent_from(names)
        columns = [
            *forward.unexplained(mentions, names),
            *backward.unexplained(names, mentions),
            np.log1p(likely.sum(likely.weights * missed)),
            np.log1p(likely.sum(likely.weights * ~missed)),
        ]
        return np.where(list(map(bool, names.keys)), columns, 0)

    def _both_ways(self, fold: int | None) -> tuple[list[tuple[Terms, Terms]], ...]:
        kept = [(terms(mention), terms(name)) for mention, name in self.pairs if fold_of(mention) != fold]
        return kept, [(name, mention) for mention, name in kept]


def fold_of(key: str) -> int:
    """A training mention is compared by the pairs of the other folds, so that it does not teach itself."""
    return zlib.crc32(key.encode()) % FOLDS


def _scaled(bags: Bags, costs: Numbers) -> list[Numbers]:
    """Give each row's total and highest."""
    return [np.log1p(bags.sum(costs).clip(min=0)) / 2, bags.max(costs) / 4]


@lru_cache(20_000)
def _ordered_terms(key: str) -> dict[str, float]:
    """A set's order varies between processes, and a sum's rounding would too."""
    return dict.fromkeys(sorted(terms(key)), 1)
