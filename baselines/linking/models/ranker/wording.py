"""Which differences between a mention and a name matter, by how often true pairs have them.

A mention's 左侧 (left) is seldom in its entry's name, as is a name's 单侧 (one side) in the mention.
And where a mention has 肿瘤 (tumour), its entry's name often has 病损 (lesion) instead.
"""

import math
import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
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
RECENT_SETS = 2000  # of terms. Each fold has its own caches, and a Chinese name has dozens of terms.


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
        self.of = lru_cache(RECENT_SETS)(self._of)

    def __missing__(self, term: str) -> float:
        return self._usual

    def _of(self, missing: Terms) -> tuple[float, float]:
        """Give the total and the highest cost, scaled as features."""
        return _scaled([self[term] for term in missing])


class Rewrites:
    """How often a term of one side comes with a new term on the other, as in a translation table."""

    def __init__(self, pairs: Sequence[tuple[Terms, Terms]]) -> None:
        self._pairs: defaultdict[str, list[tuple[Terms, Terms]]] = defaultdict(list)
        for own, other in pairs:
            for term in own:
                self._pairs[term].append((own, other - own))
        self._row = lru_cache(20_000)(self._count)
        self._rows = lru_cache(RECENT_SETS)(lambda own: [row for term in own if (row := self._row(term)[0])])

    def unexplained(self, own: Terms, other: Terms) -> tuple[float, ...]:
        """Give the total and the highest cost of the other side's new terms, and then of its new characters.

        A term's probability is by the term of `own` that implies it most.
        """
        rows, costs, of_characters = self._rows(own), [], []
        for term in other - own:
            best = 0.0
            for row in rows:
                if term in row and row[term] > best:
                    best = row[term]
            costs.append(cost := -math.log(best + UNEXPLAINED))
            if len(term) == 1:
                of_characters.append(cost)
        return _scaled(costs) + _scaled(of_characters)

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
        missed, met = 0.0, 0.0
        for term, cost in self._likely(mention, fold).items():
            if term in other:
                met += cost
            else:
                missed += cost
        return [
            *forward.unexplained(own, other),
            *backward.unexplained(other, own),
            math.log1p(missed),
            math.log1p(met),
        ]

    def _both_ways(self, fold: int | None) -> tuple[list[tuple[Terms, Terms]], ...]:
        kept = [(terms(mention), terms(name)) for mention, name in self.pairs if _fold(mention) != fold]
        return kept, [(name, mention) for mention, name in kept]


def _scaled(costs: list[float]) -> tuple[float, float]:
    """Give the total and the highest. `fsum` does not depend on a set's order."""
    return (math.log1p(max(math.fsum(costs), 0)) / 2, max(costs) / 4) if costs else (0.0, 0.0)


def _fold(key: str) -> int:
    return zlib.crc32(key.encode()) % FOLDS
