"""How well a mention fits all the training mentions of an entity, taken together."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from baselines.linking.keys import cached_terms as terms
from baselines.linking.models.index.alias_counts import AliasCounts
from baselines.linking.models.index.bags import Bags, Numbers, numbered
from baselines.linking.models.ranker.wording import Costs, TermBags, Terms
from baselines.linking.records import NIL


class Profile(NamedTuple):
    size: int  # the entity's documents
    counts: Counter[str]  # of those that have each term in a mention of it
    squares: int  # of these counts, in all


class Profiles:
    def __init__(self, alias_counts: AliasCounts) -> None:
        self._terms: defaultdict[str, dict[str, Terms]] = defaultdict(dict)  # by entity and document
        for seen in (seen for seen in alias_counts.all if seen.entity != NIL):
            own = self._terms[seen.entity]
            own[seen.source] = own.get(seen.source, frozenset()) | terms(seen.key)
        self._profile = lru_cache(20_000)(self._count)

    def fit(
        self, entities: Sequence[str], own: TermBags, name: TermBags, costs: Costs, hidden: Sequence[str]
    ) -> Numbers:
        """Compare each mention's terms with those of an entity's name and training mentions, in 8 columns."""
        distinct, numbers = numbered(
            (entity, source if source and source in self._terms.get(entity, ()) else "")
            for entity, source in zip(entities, hidden, strict=True)
        )
        profiles = [self._profile(*view) for view in distinct]
        seen = Bags(numbers.tolist(), lambda number: profiles[number].counts)
        sizes, squares = np.array([(profile.size, profile.squares) for profile in profiles])[numbers].T
        counts, is_named = own.weights_in(seen), ~own.absent_from(name)
        unseen = (counts == 0) & ~is_named
        needed = name.absent_from(own) * (name.weights_in(seen) + 1) / (sizes[name.rows] + 2)
        usual = (squares - own.sum(counts**2)) / (sizes + 1) ** 2
        columns = [
            own.mean(unseen),
            *costs.of(own, unseen),
            2 * costs.of(own, unseen & own.are_characters)[0],
            own.mean(np.log((counts + is_named + 0.05) / (sizes[own.rows] + 1.1))) / 3,
            name.max(needed),  # the name's terms that its mentions keep, but this one lacks
            np.log1p(name.sum(needed)) / 2,
            np.log1p(usual) / 2,  # any terms that its mentions tend to have, but this one lacks
        ]
        return np.where([entity != NIL for entity in entities], columns, 0)

    def _count(self, entity: str, hidden: str) -> Profile:
        visible = [own for source, own in self._terms.get(entity, {}).items() if source != hidden]
        counts = Counter(term for own in visible for term in own)
        return Profile(len(visible), counts, sum(count**2 for count in counts.values()))
