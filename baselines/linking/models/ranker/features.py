"""The ranker's features: a row of numbers for each candidate of a mention. None depends on an entity's id."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz

from baselines.linking import keys
from baselines.linking.models.index.retrieval import RECENT_MENTIONS, Found, Retriever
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

Table = NDArray[np.float64]  # a row for each candidate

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


class Compared(NamedTuple):
    """What a mention's key alone says of its candidates, in whatever context."""

    basic: Table
    close: Table  # the first column is the similarity of the names
    rests: list[Terms]  # the terms of each one's name that the mention lacks

    def joined(self, other: "Compared") -> "Compared":
        basic, close = np.vstack([self.basic, other.basic]), np.vstack([self.close, other.close])
        return Compared(basic, close, self.rests + other.rests)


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
        alias_counts, sketches = self.retriever.alias_counts, self.retriever.sketches
        recent: dict[tuple[str, ...], Compared] = {}
        for document, found in zip(documents, retrieved, strict=True):
            own_keys = [keys.key(document.name(mention)) for mention in document.mentions]
            hidden, support = document.fingerprint if training else "", _support(own_keys, found)
            neighbours = Neighbours(document, own_keys, found, alias_counts, hidden)
            if training or len(recent) > RECENT_MENTIONS:  # each training document hides its own mentions
                recent.clear()
            for index, (mention, own_key) in enumerate(zip(document.mentions, own_keys, strict=True)):
                candidates, forms = found[index], tuple(keys.keys(document.name(mention)))
                compared = recent[forms] = recent.get(forms) or self._compare(own_key, candidates, hidden)
                columns: list[Table] = []
                if sketches:  # a model of format 1 has none
                    if added := {
                        e: own for e, own in neighbours.suggested(index).items() if e not in candidates
                    }:
                        candidates = candidates | added
                        compared = compared.joined(self._compare(own_key, added, hidden))
                    uses = self.usage.rows(own_key, Use.of(document, mention), candidates, hidden)
                    columns = [uses, compared.close, neighbours.rows(index, candidates)]
                times = [evidence.times for evidence in candidates.values()]
                shared = [*_shape(document, mention), bool(alias_counts.all), math.log1p(sum(times)) / 4]
                rests = dict(zip(candidates, compared.rests, strict=True))
                in_context = _table(self._context_rows(document, mention, own_key, rests, support, hidden))
                columns[:0] = np.full((len(candidates), len(shared)), shared), compared.basic, in_context
                yield CandidateSet(
                    document,
                    mention,
                    list(candidates),
                    [evidence.alias_key for evidence in candidates.values()],
                    [0.0 if entity == NIL else evidence.match for entity, evidence in candidates.items()],
                    compared.close[:, 0].tolist() if sketches else [],
                    times,
                    np.hstack(columns, dtype=np.float32),
                    hidden,
                )

    def _compare(self, own_key: str, candidates: Found, hidden: str) -> Compared:
        names, sketches = self.retriever.names, self.retriever.sketches
        own, costs = terms(own_key), self.wording.costs(own_key if hidden else None)
        times = sum(evidence.times for evidence in candidates.values())
        votes = sum(evidence.votes for evidence in candidates.values())
        basic, close, rests = [], [], []
        for entity, evidence in candidates.items():
            number = names.numbers.get(entity)
            entry_keys = [] if number is None else names.entry_keys[number]
            name_key = evidence.name_key or next(iter(entry_keys), "")
            rests.append(terms(name_key or evidence.alias_key) - own)
            basic.append(
                [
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
                    math.log1p(self.retriever.alias_counts.documents(entity, hidden)) / 4,
                ]
            )
            if sketches:
                close.append(
                    [
                        *_sketch_likeness(sketches, own_key, name_key, evidence.alias_key),
                        *self.wording.rewriting(own_key, name_key, is_hidden=bool(hidden)),
                        *self.profiles.fit(entity, own, terms(name_key), costs[0], hidden),
                    ]
                )
        return Compared(_table(basic), _table(close), rests)

    def _context_rows(
        self,
        document: Document,
        mention: Mention,
        own_key: str,
        rests: dict[str, Terms],
        support: dict[str, dict[str, float]],
        hidden: str,
    ) -> Iterator[list[float]]:
        own, numbers, fit = terms(own_key), self.retriever.names.numbers, self.topics.fit
        left, right = document.around(mention, NEAR_CHARACTERS)
        near, far = keys.terms(keys.key(f"{left} {right}")) - own, _far_terms(document, mention) - own
        for entity, rest in rests.items():
            number = numbers.get(entity)
            others = [m for key, m in support[entity].items() if key != own_key] if entity in support else ()
            yield [
                len(rest & near) / (len(rest) or 1),
                len(rest & far) / (len(rest) or 1),
                max(others) if others else 0,
                *((0,) * 5 if number is None else fit(number, far, hidden) + fit(number, near, hidden)[1:]),
            ]


def _support(own_keys: list[str], found: list[Found]) -> dict[str, dict[str, float]]:
    """A surname alone probably refers to an entry that another mention names in full."""
    support: dict[str, dict[str, float]] = {}
    for own_key, candidates in dict(zip(own_keys, found, strict=True)).items():
        for entity, evidence in candidates.items():
            if entity != NIL and evidence.match > 0.5:
                support.setdefault(entity, {})[own_key] = evidence.match
    return support


def _table(rows: Iterable[Sequence[float]]) -> Table:
    return np.array(list(rows), np.float64)


def _shape(document: Document, mention: Mention) -> list[float]:
    name = document.name(mention)
    words = name.split() or [""]
    return [
        math.log(len(name)) / 4,
        sum(word[:1].isupper() for word in words) / len(words),
        any(map(str.isdigit, name)),
        name.isascii(),
        any(m.start <= mention.start and mention.stop <= m.stop and m != mention for m in document.mentions),
    ]


def _likeness(own_key: str, other_key: str, own_costs: Costs, other_costs: Costs) -> list[float]:
    if not other_key:
        return [0] * 11
    own, other = terms(own_key), terms(other_key)
    dropped_total, dropped_most = own_costs.of(dropped := own - other)
    added_total, added_most = other_costs.of(added := other - own)
    return [
        1 - len(dropped) / (len(own) or 1),
        1 - len(added) / (len(other) or 1),
        *_spelling(own_key, other_key),
        dropped_total,
        added_total,
        dropped_most,
        added_most,
        own_costs.of(own & other)[0],
        own_key[0] == other_key[0],
    ]


def _sketch_likeness(sketches: Sketches, own_key: str, name_key: str, alias_key: str) -> list[float]:
    """The first number is the similarity of the mention and the name."""
    own_sketch, overlap = sketch(own_key), sketches.compare(own_key, name_key)
    order = fuzz.ratio(own_key[:MAX_COMPARED], name_key[:MAX_COMPARED]) / 100
    return [
        (1 - ORDER_WEIGHT) * overlap.cosine + ORDER_WEIGHT * order,
        *overlap[1:],
        *(overlap if alias_key == name_key else sketches.compare(own_key, alias_key)),
        fuzz.ratio(own_sketch[:MAX_COMPARED], sketch(name_key)[:MAX_COMPARED]) / 100,
        bool(own_sketch) and own_sketch in (initials(name_key), initials(alias_key)),
    ]


@lru_cache(1)  # a candidate's nearest name and nearest training mention are often the same
def _spelling(own_key: str, other_key: str) -> tuple[float, float, float]:
    first, second = own_key[:MAX_COMPARED], other_key[:MAX_COMPARED]
    length = math.tanh(math.log(len(second) / len(first)))
    return fuzz.ratio(first, second) / 100, fuzz.partial_ratio(first, second) / 100, length


def _far_terms(document: Document, mention: Mention) -> Terms:
    """Neighbouring mentions share one context window, so that it is split into terms only once."""
    start = mention.start // FAR_CHARACTERS * FAR_CHARACTERS
    return _text_terms(document.text[max(start - FAR_CHARACTERS, 0) : start + 2 * FAR_CHARACTERS])


@lru_cache(4)
def _text_terms(text: str) -> Terms:
    return keys.terms(keys.key(text))
