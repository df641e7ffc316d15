"""How each entity of an ambiguous name was used in training: its spelling, and the words beside it."""

import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from baselines.core.interfaces import Examples
from baselines.core.reading import read_lines
from baselines.core.writing import write_jsonl
from baselines.linking import keys
from baselines.linking.models.index.alias_counts import TrainingMention
from baselines.linking.records import Document, Links, Mention

WINDOW = 30  # characters on each side of a mention
MAX_USES = 40  # of one name for one entity, to compare with
BACKGROUND_USES = 5000  # enough to tell common terms from rare ones
TOKEN = re.compile(rf"[^\W{keys.HAN}]+|\S")
FILE = "usage.jsonl"
CUES = 6
FEATURES = CUES + 3


class Use(NamedTuple):
    left: str
    name: str
    right: str

    @classmethod
    def of(cls, document: Document, mention: Mention) -> Self:
        left, right = document.around(mention, WINDOW)
        return cls(left, document.name(mention)[:WINDOW], right)


class Usage:
    def __init__(self, uses: Mapping[TrainingMention, Use]) -> None:
        self._uses = uses
        self._vector = lru_cache(50_000)(self._weigh)
        self._by_key: defaultdict[str, dict[str, list[tuple[str, Use]]]] = defaultdict(dict)
        for seen, use in uses.items():
            self._by_key[seen.key].setdefault(seen.entity, []).append((seen.source, use))

    def rows(self, key: str, use: Use, entities: Collection[str], hidden: str) -> NDArray[np.float64]:
        fits, rows = self._fit(key, use, hidden), np.zeros((len(entities), FEATURES))
        for row, entity in enumerate(entities):
            if entity in fits:
                rows[row] = fits[entity]
        return rows

    def _fit(self, key: str, use: Use, hidden: str) -> dict[str, list[float]]:
        """For each entity of this key, say how much each cue raises its probability over the prior."""
        visible = {
            entity: others
            for entity, own in self._by_key.get(key, {}).items()
            if (others := [other for source, other in own if source != hidden])
        }
        if len(visible) < 2:
            return {}
        cues, vector = _cues(use), self._vector(use)
        total = sum(map(len, visible.values()))
        votes, nearest = {}, {}
        for entity, others in visible.items():
            sample = others[:MAX_USES]
            cosines = [_cosine(vector, self._vector(other)) for other in sample]
            agreed = [
                theirs.count(cue)
                for cue, theirs in zip(cues, zip(*map(_cues, sample), strict=True), strict=True)
            ]
            counts = [*agreed, 100 * sum(cosine**2 for cosine in cosines)]
            votes[entity] = [count * len(others) / len(sample) for count in counts]
            nearest[entity] = max(cosines)
        sums = [sum(column) for column in zip(*votes.values(), strict=True)]
        rows = {}
        for entity, own in votes.items():
            prior = len(visible[entity]) / total
            gains = [math.log((n + prior) / (all_ + 1) / prior) for n, all_ in zip(own, sums, strict=True)]
            rows[entity] = [*gains, nearest[entity], math.log(prior)]
        return rows

    @cached_property
    def _background(self) -> tuple[int, Counter[str]]:
        sample = list(self._uses.values())[:: len(self._uses) // BACKGROUND_USES + 1]
        return len(sample), Counter(term for use in sample for term in _terms(use))

    def _weigh(self, use: Use) -> dict[str, float]:
        size, frequencies = self._background
        weights = {term: math.log((size + 2) / (frequencies[term] + 1)) for term in _terms(use)}
        length = math.sqrt(math.fsum(weight**2 for weight in weights.values()))
        return {term: weight / length for term, weight in weights.items()}


def uses_in(train: Examples[Document, Links]) -> Iterator[tuple[TrainingMention, Use]]:
    for document in train.inputs:
        gold = train.gold.get(document.id, {})
        for mention in (mention for mention in document.mentions if mention.id in gold):
            key = keys.key(document.name(mention))
            yield (
                TrainingMention(key, gold[mention.id].entity, document.fingerprint),
                Use.of(document, mention),
            )


def write_uses(folder: Path, uses: Mapping[TrainingMention, Use]) -> None:
    write_jsonl(folder / FILE, uses.items())


def read_uses(folder: Path) -> dict[TrainingMention, Use]:
    rows = (json.loads(line) for _, line in read_lines(folder / FILE))
    return {TrainingMention(*seen): Use(*use) for seen, use in rows}


@lru_cache(50_000)
def _cues(use: Use) -> Sequence[object]:
    """The spelling, one and two tokens on each side, and whether the mention is in quotes."""
    before, after = (TOKEN.findall(side.casefold()) for side in (use.left, use.right))
    is_quoted = use.left.endswith(tuple('《「«“"')) and use.right.startswith(tuple('》」»”"'))
    return use.name, before[-1:], after[:1], before[-2:], after[:2], is_quoted


def _terms(use: Use) -> Iterable[str]:
    return keys.terms(keys.key(f"{use.left} {use.right}")) - keys.terms(keys.key(use.name))


def _cosine(first: dict[str, float], second: dict[str, float]) -> float:
    return math.fsum(first[term] * second[term] for term in first.keys() & second.keys())
