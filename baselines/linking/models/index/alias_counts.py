"""The training mentions, which serve as aliases and give the prior."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from baselines.core.interfaces import Examples
from baselines.core.reading import read_lines
from baselines.core.writing import write_jsonl
from baselines.linking.keys import key
from baselines.linking.models.index.search import NgramIndex
from baselines.linking.records import Document, Links

NO_SOURCES = np.empty(0, np.intp)


class TrainingMention(NamedTuple):
    key: str
    entity: str  # or NIL
    source: str  # the document's fingerprint


def mentions_in(train: Examples[Document, Links]) -> Iterator[TrainingMention]:
    for document in train.inputs:
        gold = train.gold.get(document.id, {})
        for mention in (mention for mention in document.mentions if mention.id in gold):
            yield TrainingMention(key(document.name(mention)), gold[mention.id].entity, document.fingerprint)


class AliasCounts:
    """Count links by document. `hidden` excludes one document, so a training mention cannot find itself."""

    def __init__(self, mentions: Iterable[TrainingMention] = ()) -> None:
        self.all = dict.fromkeys(mentions)
        self._by_key: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.numbers: dict[str, int] = {}  # of the documents, by their fingerprints
        self._sources: defaultdict[str, set[int]] = defaultdict(set)
        for seen in self.all:
            self._by_key[seen.key][seen.entity] += 1
            self._sources[seen.entity].add(self.numbers.setdefault(seen.source, len(self.numbers)))
        self._arrays = {entity: np.array(sorted(own), np.intp) for entity, own in self._sources.items()}
        self.keys = list(self._by_key)
        self.ngrams = NgramIndex.build(self.keys)

    def entities(self, key: str, hidden: str = "") -> Mapping[str, int]:
        """Count the documents in which a key was linked to each entity."""
        if not hidden:
            return self._by_key.get(key, {})
        counts = ((e, n - ((key, e, hidden) in self.all)) for e, n in self._by_key.get(key, {}).items())
        return {entity: count for entity, count in counts if count}

    def sources(self, entity: str) -> NDArray[np.intp]:
        """Give the numbers of the documents that mention an entity."""
        return self._arrays.get(entity, NO_SOURCES)

    def documents(self, entity: str, hidden: str = "") -> int:
        sources = self._sources.get(entity, ())
        return len(sources) - (self.numbers.get(hidden) in sources)

    def save(self, folder: Path) -> None:
        write_jsonl(folder / "sightings.jsonl", self.all)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(TrainingMention(*json.loads(line)) for _, line in read_lines(folder / "sightings.jsonl"))
