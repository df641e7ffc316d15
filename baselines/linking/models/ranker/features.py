"""The ranker's features: a row of numbers for each candidate of a mention. None depends on an entity's id."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz

from baselines.linking import keys
from baselines.linking.models.index.retrieval import Found, Retriever
from baselines.linking.models.index.sketches import Sketches, initials, sketch
from baselines.linking.models.ranker import usage
from baselines.linking.models.ranker.neighbours import Neighbours
from baselines.linking.models.ranker.profiles import Profiles
from baselines.linking.models.ranker.topics import Topics
from baselines.linking.models.ranker.usage import Usage, Use
from baselines.linking.models.ranker.wording import Costs, Terms, Wording
from baselines.linking.records import NIL, Document, Mention

NEAR_CHARACTERS, FAR_CHARACTERS = 30, 2000  # on each side of a mention
MAX_COMPARED = 200  # characters of a name
BASIC_FEATURES = 49  # the first columns, which are all that a model of format 1 has
USAGE_COLUMNS = slice(BASIC_FEATURES, BASIC_FEATURES + usage.FEATURES)
FEATURES = USAGE_COLUMNS.stop + 38
ORDER_WEIGHT = 0.25  # of the edit similarity, beside the sketches' cosine

terms = keys.cached_terms


@dataclass(frozen=True)
class CandidateSet:
    """A mention with its candidates. NIL is the first."""

    document: Document
    mention: Mention
    entities: list[str]
    alias_keys: list[str]  # each one's nearest training mention
    matches: list[float]
    similarities: list[float]  # of the names alone, with nothing learned
    times: list[int]  # training documents that link this very key to each
    features: NDArray[np.float32]  # (candidates, FEATURES)
    hidden: str  # the fingerprint of the document whose own mentions and assertions are hidden


@dataclass(frozen=True)
class Matcher:
    retriever: Retriever
    wording: Wording
    topics: Topics
    usage: Usage
    profiles: Profiles

    def candidate_sets(
        self, documents: Sequence[Document], *, training: bool = False
    ) -> Iterator[CandidateSet]:
        retrieved = self.retriever.retrieve(documents, training=training)
        for document, found in zip(documents, retrieved, strict=True):
            own_keys = [keys.key(document.name(mention)) for mention in document.mentions]
            # A surname alone probably refers to an entry that another mention names in full.
            support: dict[str, dict[str, float]] = {}
            for own_key, candidates in dict(zip(own_keys, found, strict=True)).items():
                for entity, evidence in candidates.items():
                    if entity != NIL and evidence.match > 0.5:
                        support.setdefault(entity, {})[own_key] = evidence.match
            hidden = document.fingerprint if training else ""
            neighbours = Neighbours(document, own_keys, found, self.retriever.alias_counts, hidden)
            for index, (mention, own_key) in enumerate(zip(document.mentions, own_keys, strict=True)):
                candidates, columns = found[index], []
                if sketches := self.retriever.sketches:  # a model of format 1 has none
                    candidates = candidates | neighbours.suggested(index) | candidates
                    columns = [
                        self.usage.rows(own_key, Use.of(document, mention), candidates, hidden),
                        list(self._name_rows(sketches, own_key, candidates, hidden)),
                        neighbours.rows(index, candidates),
                    ]
                columns.insert(0, list(self._rows(document, mention, own_key, candidates, support, hidden)))
                yield CandidateSet(
                    document,
                    mention,
                    list(candidates),
                    [evidence.alias_key for evidence in candidates.values()],
                    [0.0 if entity == NIL else evidence.match for entity, evidence in candidates.items()],
                    [row[0] for row in columns[2]] if sketches else [],
                    [evidence.times for evidence in candidates.values()],
                    np.hstack([np.array(rows, np.float32) for rows in columns]),
                    hidden,
                )

    def _rows(
        self,
        document: Document,
        mention: Mention,
        own_key: str,
        candidates: Found,
        support: dict[str, dict[str, float]],
        hidden: str,
    ) -> Iterator[list[float]]:
        names, alias_counts = self.retriever.names, self.retriever.alias_counts
        own = terms(own_key)
        left, right = document.around(mention, NEAR_CHARACTERS)
        near, far = keys.terms(keys.key(f"{left} {right}")), _far_terms(document, mention)
        topic = far - own
        costs = self.wording.costs(own_key if hidden else None)
        times = sum(evidence.times for evidence in candidates.values())
        votes = sum(evidence.votes for evidence in candidates.values())
        shared = [*_shape(document, mention), bool(alias_counts.all), math.log1p(times) / 4]
        for entity, evidence in candidates.items():
            number = names.numbers.get(entity)
            entry_keys = [] if number is None else names.entry_keys[number]
            name_key = evidence.name_key or next(iter(entry_keys), "")
            rest = terms(name_key or evidence.alias_key) - own
            others = [match for key, match in support.get(entity, {}).items() if key != own_key]
            yield [
                *shared,
                entity == NIL,
                # Names in the knowledge base
                bool(name_key),
                evidence.exact,
                evidence.exact and name_key == entry_keys[0],
                evidence.name_cosine,
                evidence.dense_cosine,
                *_likeness(own_key, name_key, *costs),
                # The training mentions, and the prior
                evidence.alias_cosine,
                *_likeness(own_key, evidence.alias_key, costs[0], costs[0]),
                evidence.times > 0,
                evidence.times / (times or 1),
                evidence.votes / (votes or 1),
                math.log1p(evidence.votes),
                math.log1p(alias_counts.documents(entity, hidden)) / 4,
                # The document
                len(rest & near) / (len(rest) or 1),
                len(rest & far) / (len(rest) or 1),
                max(others, default=0),
                *(
                    (0, 0, 0, 0, 0)
                    if number is None
                    else (
                        *self.topics.fit(number, topic, hidden),
                        *self.topics.fit(number, near - own, hidden)[1:],
                    )
                ),
            ]

    def _name_rows(
        self, sketches: Sketches, own_key: str, candidates: Found, hidden: str
    ) -> Iterator[list[float]]:
        """Compare the mention with each name more closely. The first column is their similarity."""
        names, own_sketch = self.retriever.names, sketch(own_key)
        costs = self.wording.costs(own_key if hidden else None)[0]
        for entity, evidence in candidates.items():
            number = names.numbers.get(entity)
            first_key = "" if number is None else next(iter(names.entry_keys[number]), "")
            name_key = evidence.name_key or first_key
            overlap = sketches.compare(own_key, name_key)
            order = fuzz.ratio(own_key[:MAX_COMPARED], name_key[:MAX_COMPARED]) / 100
            yield [
                (1 - ORDER_WEIGHT) * overlap.cosine + ORDER_WEIGHT * order,
                *overlap[1:],
                *sketches.compare(own_key, evidence.alias_key),
                fuzz.ratio(own_sketch[:MAX_COMPARED], sketch(name_key)[:MAX_COMPARED]) / 100,
                bool(own_sketch) and own_sketch in (initials(name_key), initials(evidence.alias_key)),
                *self.wording.rewriting(own_key, name_key, is_hidden=bool(hidden)),
                *self.profiles.fit(entity, terms(own_key), terms(name_key), costs, hidden),
            ]


def _shape(document: Document, mention: Mention) -> list[float]:
    name = document.name(mention)
    words = name.split() or [""]
    return [
        math.log(len(name)) / 4,
        sum(word[:1].isupper() for word in words) / len(words),
        any(map(str.isdigit, name)),
        name.isascii(),
        any(m != mention and m.start <= mention.start and mention.stop <= m.stop for m in document.mentions),
    ]


def _likeness(own_key: str, other_key: str, own_costs: Costs, other_costs: Costs) -> list[float]:
    if not other_key:
        return [0] * 11
    own, other = terms(own_key), terms(other_key)
    dropped, added = own_costs.of(own - other), other_costs.of(other - own)
    first, second = own_key[:MAX_COMPARED], other_key[:MAX_COMPARED]
    return [
        1 - len(dropped) / (len(own) or 1),
        1 - len(added) / (len(other) or 1),
        fuzz.ratio(first, second) / 100,
        fuzz.partial_ratio(first, second) / 100,
        math.tanh(math.log(len(second) / len(first))),
        *(math.log1p(sum(costs)) / 2 for costs in (dropped, added)),
        *(costs[-1] / 4 if costs else 0 for costs in (dropped, added)),
        math.log1p(sum(own_costs.of(own & other))) / 2,
        first[0] == second[0],
    ]


def _far_terms(document: Document, mention: Mention) -> Terms:
    """Neighbouring mentions share one context window, so that it is split into terms only once."""
    start = mention.start // FAR_CHARACTERS * FAR_CHARACTERS
    return _text_terms(document.text[max(start - FAR_CHARACTERS, 0) : start + 2 * FAR_CHARACTERS])


@lru_cache(4)
def _text_terms(text: str) -> Terms:
    return keys.terms(keys.key(text))
