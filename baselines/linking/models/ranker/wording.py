"""Which differences between a mention and a name matter, by how often true pairs have them.

A mention's 左侧 (left) is seldom in its entry's name, as is a name's 单侧 (one side) in the mention.
"""

import math
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence

from baselines.linking.keys import terms

Terms = frozenset[str]
Pair = tuple[str, str]  # the keys of a mention and of its entry's name

FOLDS = 8
PRIOR_PAIRS = 2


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


class Wording:
    def __init__(self, pairs: Sequence[Pair]) -> None:
        self.pairs = pairs
        self._tables: dict[int | None, tuple[Costs, Costs]] = {}

    def costs(self, without: str | None = None) -> tuple[Costs, Costs]:
        """Give the costs of a mention's terms and of a name's, from pairs that lack the mention `without`."""
        fold = None if without is None else _fold(without)
        if fold not in self._tables:
            kept = [(terms(mention), terms(name)) for mention, name in self.pairs if _fold(mention) != fold]
            self._tables[fold] = Costs(kept), Costs([pair[::-1] for pair in kept])
        return self._tables[fold]


def _fold(key: str) -> int:
    return zlib.crc32(key.encode()) % FOLDS
