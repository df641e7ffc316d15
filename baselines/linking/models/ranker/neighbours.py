"""What a document's other mentions say about a candidate: Панфилов is probably its Глеб Панфилов."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from baselines.linking.models.index.alias_counts import NO_SOURCES, AliasCounts
from baselines.linking.models.index.retrieval import Evidence, Found
from baselines.linking.models.index.sketches import initials, sketch
from baselines.linking.records import NIL, Document

Beliefs = dict[str, float]  # by entity, from 0 to 1

MIN_BELIEF, SURE_BELIEF, MAX_BELIEFS = 0.2, 0.7, 3
STEM_LETTERS = 5
ADJACENT_CHARACTERS = 8  # as in "King's College London (KCL)"
MAX_RELATED = 20  # mentions, so that a long document takes linear time
MAX_DOCUMENTS = 200  # an entity in more training documents than this says little about a topic


class Neighbours:
    def __init__(
        self,
        document: Document,
        keys: Sequence[str],
        found: Sequence[Found],
        alias_counts: AliasCounts,
        hidden: str,
    ) -> None:
        self._mentions, self._keys, self._counts = document.mentions, keys, Counter(keys)
        self._alias_counts, self._hidden = alias_counts, hidden
        self._order = sorted(range(len(keys)), key=lambda index: document.mentions[index][1:])
        self._places = {index: place for place, index in enumerate(self._order)}
        self._around = [self._surroundings(index) for index in range(len(keys))]
        self._beliefs = {key: _beliefs(own) for key, own in dict(zip(keys, found, strict=True)).items()}
        self._rare = {key: list(self._rare_entities(own)) for key, own in self._beliefs.items()}
        self._proper = {
            key for key, m in zip(keys, document.mentions, strict=True) if document.name(m).istitle()
        }
        self._fuller = _fuller_forms(list(self._beliefs))
        self._shorter: defaultdict[str, list[str]] = defaultdict(list)
        for key, fuller in self._fuller.items():
            for other in fuller:
                self._shorter[other].append(key)
        self._topics: dict[str, NDArray[np.float64]] = {}
        self._fits: dict[tuple[str, ...], NDArray[np.float64]] = {}

    def suggested(self, index: int) -> Found:
        """Give the likely entities of a mention's fuller forms, and of the mentions next to it."""
        related = [*self._fuller[self._keys[index]], *self._around[index][2]]
        return {entity: Evidence() for entity in self._pooled(related)}

    def rows(self, index: int, entities: Collection[str]) -> NDArray[np.float64]:
        key = self._keys[index]
        outer, inner, adjacent = self._around[index]
        fuller = [other for other in self._fuller[key] if other not in outer]
        shorter = [other for other in self._shorter[key][:MAX_RELATED] if other not in inner]
        groups = fuller, [other for other in fuller if other in self._proper], shorter, outer, inner, adjacent
        shared = [*map(bool, groups[:2]), bool(inner), math.log(self._counts[key]) / 2]
        beliefs = np.zeros((len(entities), len(groups)))
        places = {entity: row for row, entity in enumerate(entities)}
        for column, group in enumerate(groups):
            for entity, belief in self._pooled(group).items():
                if entity in places:
                    beliefs[places[entity], column] = belief
        if (pair := (key, *entities)) not in self._fits:
            self._fits[pair] = self._topic_fits(index, entities)
        return np.concatenate([np.full((len(entities), len(shared)), shared), beliefs, self._fits[pair]], 1)

    def _topic_fits(self, index: int, entities: Collection[str]) -> NDArray[np.float64]:
        """Give the highest and the mean score of the training documents that have each entity."""
        sources = [NO_SOURCES if entity == NIL else self._alias_counts.sources(entity) for entity in entities]
        counts, documents = np.fromiter(map(len, sources), np.intp), np.concatenate(sources)
        rows, scores = np.arange(len(entities)).repeat(counts), self._similar_documents(index)[documents]
        np.maximum.at(best := np.zeros(len(entities)), rows, scores)
        if self._hidden in self._alias_counts.numbers:
            counts[rows[documents == self._alias_counts.numbers[self._hidden]]] -= 1
        return np.log1p([best, np.bincount(rows, scores, len(entities)) / np.maximum(counts, 1)]).T / 2

    def _surroundings(self, index: int) -> tuple[list[str], list[str], list[str]]:
        """Give the keys of the mentions that enclose this one, that it encloses, and that are next to it."""
        own, place = self._mentions[index], self._places[index]
        outer, inner, adjacent = [], [], []
        for number in self._order[max(place - MAX_RELATED, 0) : place + MAX_RELATED]:
            other, key = self._mentions[number], self._keys[number]
            if key == self._keys[index]:
                continue
            if other.start <= own.start and own.stop <= other.stop:
                outer.append(key)
            elif own.start <= other.start and other.stop <= own.stop:
                inner.append(key)
            elif max(other.start - own.stop, own.start - other.stop) <= ADJACENT_CHARACTERS:
                adjacent.append(key)
        return outer, inner, adjacent

    def _pooled(self, keys: Iterable[str]) -> Beliefs:
        pooled: Beliefs = {}
        for key in keys:
            for entity, belief in self._beliefs[key].items():
                pooled[entity] = max(belief, pooled.get(entity, 0))
        return pooled

    def _rare_entities(self, beliefs: Beliefs) -> Iterator[tuple[str, float]]:
        """Give those that are sure, each with how much it says of a topic."""
        for entity, belief in beliefs.items():
            count = self._alias_counts.documents(entity, self._hidden)
            if belief >= SURE_BELIEF and entity != NIL and 0 < count < MAX_DOCUMENTS:
                yield entity, math.log(MAX_DOCUMENTS / count) / 4

    def _similar_documents(self, index: int) -> NDArray[np.float64]:
        """Score the training documents by the rare entities that they share with the other mentions."""
        key, place = self._keys[index], self._places[index]
        if key not in self._topics:
            near = self._order[max(place - 5 * MAX_RELATED, 0) : place + 5 * MAX_RELATED]
            others = dict.fromkeys(map(self._keys.__getitem__, near))
            scores = self._topics[key] = np.zeros(len(self._alias_counts.numbers))
            for entity, weight in {e: w for other in others for e, w in self._rare[other]}.items():
                if entity not in self._beliefs[key]:
                    scores[self._alias_counts.sources(entity)] += weight
            if self._hidden in self._alias_counts.numbers:
                scores[self._alias_counts.numbers[self._hidden]] = 0
        return self._topics[key]


def _beliefs(found: Found) -> Beliefs:
    """Guess a mention's entity from its prior or, if training never saw it, from its nearest names."""
    if times := sum(evidence.times for evidence in found.values()):
        guesses = {entity: evidence.times / times for entity, evidence in found.items()}
    else:
        guesses = {entity: evidence.match for entity, evidence in found.items() if entity != NIL}
        best = max(guesses.values(), default=0)
        guesses = {entity: match * (match / (best or 1)) ** 4 for entity, match in guesses.items()}
        guesses[NIL] = 1 - best
    likeliest = sorted(guesses, key=lambda entity: -guesses[entity])[:MAX_BELIEFS]
    return {entity: guesses[entity] for entity in likeliest if guesses[entity] >= MIN_BELIEF}


def _fuller_forms(keys: Sequence[str]) -> dict[str, list[str]]:
    """For each key, give the others that have all its words, or that it is the acronym of."""
    stems = {
        key: {word.rstrip("aeiou")[:STEM_LETTERS] or word for word in sketch(key).split()} for key in keys
    }
    having: defaultdict[str, list[str]] = defaultdict(list)
    spelt_out: defaultdict[str, list[str]] = defaultdict(list)
    for key, own in stems.items():
        spelt_out[initials(key)].append(key)
        for stem in own:
            having[stem].append(key)
    fuller: dict[str, list[str]] = {key: [] for key in keys}
    for key, own in stems.items():
        if own:
            rarest = min(sorted(own), key=lambda stem: len(having[stem]))
            wider = [
                other for other in having[rarest][: 5 * MAX_RELATED] if other != key and own <= stems[other]
            ]
            fuller[key] = [*spelt_out[sketch(key)], *wider][:MAX_RELATED]
    return fuller
