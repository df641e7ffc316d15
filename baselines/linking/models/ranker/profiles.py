"""How well a mention fits all the training mentions of an entity, taken together."""

import math
from collections import Counter, defaultdict
from functools import lru_cache

from baselines.linking.keys import cached_terms as terms
from baselines.linking.models.index.alias_counts import AliasCounts
from baselines.linking.models.ranker.wording import Costs, Terms
from baselines.linking.records import NIL

FEATURES = 8


class Profiles:
    def __init__(self, alias_counts: AliasCounts) -> None:
        self._terms: defaultdict[str, dict[str, Terms]] = defaultdict(dict)  # by entity and document
        for seen in alias_counts.all:
            own = self._terms[seen.entity]
            own[seen.source] = own.get(seen.source, frozenset()) | terms(seen.key)
        self._profile = lru_cache(20_000)(self._count)

    def fit(self, entity: str, own: Terms, name: Terms, costs: Costs, hidden: str) -> list[float]:
        """Compare a mention's terms with those of the entity's name and training mentions."""
        if entity == NIL:
            return [0] * FEATURES
        size, counts, squares = self._profile(entity, hidden if hidden in self._terms[entity] else "")
        unseen, likelihoods = (own - name).difference(counts), []
        for term in own:
            count = counts.get(term, 0)
            likelihoods.append(math.log((count + (term in name) + 0.05) / (size + 1.1)))
            squares -= count**2
        needed = [(counts.get(term, 0) + 1) / (size + 2) for term in name - own]
        usual = squares / (size + 1) ** 2
        return [
            len(unseen) / (len(own) or 1),
            *costs.of(unseen),
            2 * costs.of(frozenset([term for term in unseen if len(term) == 1]))[0],
            math.fsum(likelihoods) / (3 * len(own) or 1),
            max(needed) if needed else 0,  # the name's terms that its mentions keep, but this one lacks
            math.log1p(math.fsum(needed)) / 2,
            math.log1p(usual) / 2,  # any terms that its mentions tend to have, but this one lacks
        ]

    def _count(self, entity: str, hidden: str) -> tuple[int, dict[str, int], int]:
        """Count the entity's documents, and those that have each term in a mention of it."""
        visible = [own for source, own in self._terms[entity].items() if source != hidden]
        counts = Counter(term for own in visible for term in own)
        return len(visible), dict(counts), sum(count**2 for count in counts.values())
