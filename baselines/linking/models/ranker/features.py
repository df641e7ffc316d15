"""The ranker's features: a row of numbers for each candidate of a mention. None depends on an entity's id."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baselines.linking import keys
from baselines.linking.models.index.bags import Numbers
from baselines.linking.models.index.retrieval import Found, Retriever
from baselines.linking.models.ranker import usage
from baselines.linking.models.ranker.likeness import Compared, Comparer, Query
from baselines.linking.models.ranker.neighbours import Neighbours
from baselines.linking.models.ranker.profiles import Profiles
from baselines.linking.models.ranker.topics import Topics
from baselines.linking.models.ranker.usage import Usage, Use
from baselines.linking.models.ranker.wording import Terms, Wording
from baselines.linking.records import NIL, Document, Mention

NEAR_CHARACTERS, FAR_CHARACTERS = 30, 2000  # on each side of a mention
BASIC_FEATURES = 49  # the first columns, which are all that a model of format 1 has
USAGE_COLUMNS = slice(BASIC_FEATURES, BASIC_FEATURES + usage.FEATURES)
FEATURES = USAGE_COLUMNS.stop + 38
BATCH_CHARACTERS = 2_000_000  # of the keys that are compared at once, to bound memory
USUAL_NAME = 10  # characters

Queries = dict[tuple[str, ...], Query]  # equal ones have one id, since names recur
Support = dict[str, dict[str, float]]  # each entity's matches with a document's keys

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


class Placed(NamedTuple):
    """A mention in its document, before it has features."""

    document: Document
    number: int  # among the document's mentions
    neighbours: Neighbours
    support: Support
    queries: Queries  # its retrieved candidates, and any that its neighbours add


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
        comparer = Comparer(self.retriever, self.wording, self.profiles)
        for batch, queries in _batches(self._placed(documents, training)):
            compared = dict(zip(queries, comparer.compare(list(queries.values())), strict=True))
            for placed in batch:
                yield self._candidate_set(placed, [compared[id] for id in placed.queries])

    def _placed(self, documents: Sequence[Document], training: bool) -> Iterator[Placed]:
        retrieved = self.retriever.retrieve(documents, training=training)
        for document, found in zip(documents, retrieved, strict=True):
            forms = [keys.keys(document.name(mention)) for mention in document.mentions]
            own_keys, hidden = [own[0] for own in forms], document.fingerprint if training else ""
            neighbours = Neighbours(document, own_keys, found, self.retriever.alias_counts, hidden)
            support = _support(own_keys, found)
            for number, (key, candidates) in enumerate(zip(own_keys, found, strict=True)):
                queries = {("retrieved", hidden, *forms[number]): Query(key, candidates, hidden)}
                suggested = neighbours.suggested(number) if self.retriever.sketches else {}
                if added := {entity: own for entity, own in suggested.items() if entity not in candidates}:
                    queries["added", hidden, key, *added] = Query(key, added, hidden)
                yield Placed(document, number, neighbours, support, queries)

    def _candidate_set(self, placed: Placed, compared: list[Compared]) -> CandidateSet:
        document, mention = placed.document, placed.document.mentions[placed.number]
        (own_key, candidates, hidden), *added = placed.queries.values()
        for query in added:
            candidates = candidates | query.candidates
        entities, times = list(candidates), [evidence.times for evidence in candidates.values()]
        shared = [
            *_shape(document, mention),
            bool(self.retriever.alias_counts.all),
            math.log1p(sum(times)) / 4,
        ]
        own, close = terms(own_key), np.concatenate([part.close for part in compared])
        contexts = _far_terms(document, mention) - own, _near_terms(document, mention) - own
        columns = [
            np.full((len(entities), len(shared)), shared),
            np.concatenate([part.basic for part in compared]),
            _rests_in(contexts[::-1], [key for part in compared for key in part.name_keys], own).T,
            _supported(entities, own_key, placed.support)[:, None],
            self.topics.fit(entities, contexts, hidden).T,
        ]
        if self.retriever.sketches:  # a model of format 1 has none
            uses = self.usage.rows(own_key, Use.of(document, mention), entities, hidden)
            columns += uses, close, placed.neighbours.rows(placed.number, entities)
        return CandidateSet(
            document,
            mention,
            entities,
            [evidence.alias_key for evidence in candidates.values()],
            [0.0 if entity == NIL else evidence.match for entity, evidence in candidates.items()],
            close[:, :1].ravel().tolist(),
            times,
            np.concatenate(columns, axis=1, dtype=np.float32),
            hidden,
        )


def _batches(mentions: Iterable[Placed]) -> Iterator[tuple[list[Placed], Queries]]:
    """Give each batch of mentions with its distinct queries."""
    batch, queries, size = list[Placed](), Queries(), 0
    for placed in mentions:
        batch.append(placed)
        for id, query in placed.queries.items():
            if id not in queries:
                queries[id] = query
                size += len(query.candidates) * (len(query.key) + USUAL_NAME)
        if size >= BATCH_CHARACTERS:
            yield batch, queries
            batch, queries, size = [], {}, 0
    yield batch, queries


def _rests_in(contexts: Sequence[Terms], name_keys: list[str], own: Terms) -> Numbers:
    """Of each name's terms that the mention lacks, give the share that each context has."""
    shares, names = np.zeros((len(contexts), len(name_keys))), list(map(terms, name_keys))
    for column, context in zip(shares, contexts, strict=True):
        for row, name in enumerate(names):
            if not name.isdisjoint(context):
                column[row] = len(name & context) / len(name - own)
    return shares


def _supported(entities: list[str], own_key: str, support: Support) -> Numbers:
    """Give each entity's best match with another of the document's keys."""
    matches = np.zeros(len(entities))
    for row, entity in enumerate(entities):
        if entity in support:
            matches[row] = max((m for key, m in support[entity].items() if key != own_key), default=0)
    return matches


def _support(own_keys: list[str], found: list[Found]) -> Support:
    """A surname alone probably refers to an entry that another mention names in full."""
    support: Support = {}
    for own_key, candidates in dict(zip(own_keys, found, strict=True)).items():
        for entity, evidence in candidates.items():
            if entity != NIL and evidence.match > 0.5:
                support.setdefault(entity, {})[own_key] = evidence.match
    return support


def _shape(document: Document, mention: Mention) -> list[float]:
    name, (_, start, stop) = document.name(mention), mention
    words = name.split() or [""]
    return [
        math.log(len(name)) / 4,
        sum(word[:1].isupper() for word in words) / len(words),
        any(map(str.isdigit, name)),
        name.isascii(),
        any(m.start <= start and stop <= m.stop and m != mention for m in document.mentions),
    ]


def _near_terms(document: Document, mention: Mention) -> Terms:
    return keys.terms(keys.key(" ".join(document.around(mention, NEAR_CHARACTERS))))


def _far_terms(document: Document, mention: Mention) -> Terms:
    """Neighbouring mentions share one context window, so that it is split into terms only once."""
    start = mention.start // FAR_CHARACTERS * FAR_CHARACTERS
    return _text_terms(document.text[max(start - FAR_CHARACTERS, 0) : start + 2 * FAR_CHARACTERS])


@lru_cache(4)
def _text_terms(text: str) -> Terms:
    return keys.terms(keys.key(text))
