"""The features that compare a mention's key with its candidates' names, in whatever context."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process

from baselines.linking.models.index.bags import Numbers, numbered
from baselines.linking.models.index.retrieval import Found, Retriever
from baselines.linking.models.index.sketches import Sketches, initials, sketch
from baselines.linking.models.ranker.profiles import Profiles
from baselines.linking.models.ranker.wording import Costs, TermBags, Wording, fold_of
from baselines.linking.records import NIL

MAX_COMPARED = 200  # characters of a name
ORDER_WEIGHT = 0.25  # of the edit similarity, beside the sketches' cosine
EVIDENCE = attrgetter("exact", "name_cosine", "dense_cosine", "alias_cosine", "times", "votes")


class Query(NamedTuple):
    key: str
    candidates: Found
    hidden: str  # the fingerprint of the training document that it is from


class Compared(NamedTuple):
    """Each has a row for each candidate."""

    basic: Numbers
    close: Numbers  # the first column is the similarity of the names. A model of format 1 has no columns.
    name_keys: list[str]  # the nearest name or, if there is none, the nearest training mention


@dataclass(frozen=True)
class Comparer:
    retriever: Retriever
    wording: Wording
    profiles: Profiles

    def compare(self, queries: Sequence[Query]) -> list[Compared]:
        """Give many queries at once: a column costs little more for all their candidates than for one."""
        folds: dict[int | None, list[int]] = {}
        for index, query in enumerate(queries):
            folds.setdefault(fold_of(query.key) if query.hidden else None, []).append(index)
        compared: dict[int, Compared] = {}
        for fold, indices in folds.items():
            whole = self._compare([queries[index] for index in indices], fold)
            stops = np.cumsum([0, *(len(queries[index].candidates) for index in indices)]).tolist()
            for index, (a, b) in zip(indices, pairwise(stops), strict=True):
                compared[index] = Compared(whole.basic[a:b], whole.close[a:b], whole.name_keys[a:b])
        return [compared[index] for index in range(len(queries))]

    def _compare(self, queries: Sequence[Query], fold: int | None) -> Compared:
        names, sketches = self.retriever.names, self.retriever.sketches
        owners = np.repeat(np.arange(len(queries)), [len(query.candidates) for query in queries])
        entities = [entity for query in queries for entity in query.candidates]
        found = [evidence for query in queries for evidence in query.candidates.values()]
        hidden = [query.hidden for query in queries for _ in query.candidates]
        first_keys = [names.first_key(entity) for entity in entities]
        own = TermBags([query.key for query in queries for _ in query.candidates])
        name = TermBags([e.name_key or first for e, first in zip(found, first_keys, strict=True)])
        alias = TermBags([evidence.alias_key for evidence in found])
        exact, name_cosine, dense_cosine, alias_cosine, times, votes = np.array([*map(EVIDENCE, found)]).T
        own_costs, name_costs = self.wording.costs(fold)

        # A candidate's nearest name and nearest training mention are often the same.
        pairs, places = numbered(zip(own.keys * 2, name.keys + alias.keys, strict=True))
        firsts, seconds = [first for first, _ in pairs], [second for _, second in pairs]
        name_spelling, alias_spelling = np.hsplit(_spelling(firsts, seconds)[:, places], 2)
        basic = [
            [entity == NIL for entity in entities],
            # Names in the knowledge base
            list(map(bool, name.keys)),
            exact,
            exact * list(map(str.__eq__, name.keys, first_keys)),
            name_cosine,
            dense_cosine,
            *_likeness(own, name, own_costs, name_costs, name_spelling),
            # The training mentions, and the prior
            alias_cosine,
            *_likeness(own, alias, own_costs, own_costs, alias_spelling),
            times > 0,
            _shares(times, owners),
            _shares(votes, owners),
            np.log1p(votes),
            np.log1p(list(map(self.retriever.alias_counts.documents, entities, hidden))) / 4,
        ]
        close = np.empty((0, len(found)))
        if sketches:
            by_name, by_alias = np.hsplit(_sketch_likeness(sketches, firsts, seconds)[:, places], 2)
            close = np.vstack(
                [
                    (1 - ORDER_WEIGHT) * by_name[0] + ORDER_WEIGHT * name_spelling[0],
                    *by_name[1:3],
                    *by_alias[:3],
                    by_name[3],
                    np.maximum(by_name[4], by_alias[4]),
                    *self.wording.rewriting(own, name, fold),
                    *self.profiles.fit(entities, own, name, own_costs, hidden),
                ]
            )
        nearest = [first or second for first, second in zip(name.keys, alias.keys, strict=True)]
        return Compared(np.array(basic, np.float32).T, close.T, nearest)


def _shares(values: Numbers, owners: Numbers) -> Numbers:
    """Give each candidate's share of the sum over its query."""
    sums = np.bincount(owners, values)[owners]
    shares: Numbers = values / np.where(sums, sums, 1)
    return shares


def _likeness(
    own: TermBags, other: TermBags, own_costs: Costs, other_costs: Costs, spelling: Numbers
) -> Numbers:
    """Give 11 columns, which are 0 where there is no other key."""
    dropped, added = own.absent_from(other), other.absent_from(own)
    dropped_total, dropped_most = own_costs.of(own, dropped)
    added_total, added_most = other_costs.of(other, added)
    columns = [
        1 - own.mean(dropped),
        1 - other.mean(added),
        *spelling[:3],
        dropped_total,
        added_total,
        dropped_most,
        added_most,
        own_costs.of(own, ~dropped)[0],
        spelling[3],
    ]
    return np.where(list(map(bool, other.keys)), columns, 0)


def _spelling(own_keys: list[str], other_keys: list[str]) -> Numbers:
    """Give the edit similarities of whole and part, the ratio of lengths, and whether they start alike."""
    firsts, seconds = _cut(own_keys), _cut(other_keys)
    lengths = np.array([list(map(len, firsts)), list(map(len, seconds))]).clip(min=1)
    return np.array(
        [
            process.cpdist(firsts, seconds, scorer=fuzz.ratio, dtype=np.float64) / 100,
            process.cpdist(firsts, seconds, scorer=fuzz.partial_ratio, dtype=np.float64) / 100,
            np.tanh(np.log(lengths[1] / lengths[0])),
            np.array(firsts, "U1") == np.array(seconds, "U1"),
        ]
    )


def _sketch_likeness(sketches: Sketches, own_keys: list[str], other_keys: list[str]) -> Numbers:
    """Give the three overlaps, the edit similarity, and whether the first key is the second's acronym."""
    firsts, seconds = list(map(sketch, own_keys)), list(map(sketch, other_keys))
    return np.array(
        [
            *np.where(list(map(bool, other_keys)), sketches.ngrams.overlaps(firsts, seconds), 0),
            process.cpdist(_cut(firsts), _cut(seconds), scorer=fuzz.ratio, dtype=np.float64) / 100,
            [bool(own) and own == initials(key) for own, key in zip(firsts, other_keys, strict=True)],
        ]
    )


def _cut(keys: list[str]) -> list[str]:
    return [key[:MAX_COMPARED] for key in keys]
