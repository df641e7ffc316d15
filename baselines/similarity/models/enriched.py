"""Word vectors averaged with those of a word's forms, of words with its stem, and of its dictionary entry."""

import json
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

import numpy as np

from baselines.core.digests import file_digest
from baselines.core.files.caches import cached
from baselines.core.settings import CountOrZero, Role, Share
from baselines.core.writing import write_json
from baselines.corpora.morphology import analyzer
from baselines.corpora.text import WORD, clean, normalize
from baselines.corpora.vectors.navec import news_vectors
from baselines.corpora.vectors.spellings import Tagged
from baselines.corpora.vectors.vector_table import VectorTable
from baselines.corpora.vectors.word2vec import read_as_spelled, read_cased
from baselines.similarity.models.cosine import Vector, known, unit
from baselines.similarity.models.dictionary import Dictionary
from baselines.similarity.models.spelling import shared_trigrams
from baselines.similarity.models.word_vectors import Navec, VectorFile
from baselines.similarity.pairs import Pair, Score

HALF_WEIGHT_RANK = 1000  # in a phrase or a definition, commoner words than this count for less than half
SHORTEST_STEM, LONGEST_STEM, ENDING = 4, 30, 2  # in letters
OTHERS_WEIGHT = 0.5  # of each other source, where the word's own forms have 1
CACHE_VERSION = 1  # raise it when the same vectors would give another table or list

Prepared = tuple[VectorTable, list[str]]  # and its words in alphabetical order


class Enriched(Navec):
    """`configs/baseline/similarity/enriched.yaml` says what each setting does."""

    def __init__(
        self,
        vectors: VectorFile = None,
        removed_components: Annotated[CountOrZero, Role.FIXED] = 3,
        wiktionary: bool = True,
        spelling_weight: Share = 0,
        known_only: bool = False,
    ) -> None:
        super().__init__(vectors)
        self._removed, self._uses_dictionary = removed_components, wiktionary
        self._spelling_weight, self._known_only = spelling_weight, known_only

    def _read(self) -> VectorTable:
        if self._file:
            return self._without_components(VectorTable.of(*read_as_spelled(self._file)[:2]))

        def make() -> Prepared:
            table = self._without_components(VectorTable.of(*read_cased(news_vectors())))
            return table, _sorted_words(table)

        key = CACHE_VERSION, file_digest(news_vectors()), self._removed
        table, self._alphabetical = cached("enriched", key, make, _write_prepared, _read_prepared)
        return table

    def _without_components(self, table: VectorTable) -> VectorTable:
        """Remove the mean and the first principal components, which mostly tell a word's frequency."""
        vectors = table.vectors
        vectors -= vectors.mean(0)
        axes = np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, ::-1][:, : self._removed]
        vectors -= vectors @ axes @ axes.T
        return VectorTable.of(list(table.ranks), vectors)

    def _use(self, table: VectorTable) -> None:
        self._table = table
        self._dictionary = Dictionary() if self._uses_dictionary else None

    @cached_property
    def _alphabetical(self) -> list[str]:
        return _sorted_words(self._table)

    def predict(self, inputs: Sequence[Pair], runtime: Any) -> dict[str, Score]:
        scores, weight = super().predict(inputs, runtime), self._spelling_weight
        for pair in inputs if weight else ():
            if (cosine := scores[pair.id]) is not None:
                scores[pair.id] = (1 - weight) * cosine + weight * shared_trigrams(pair)
        return scores

    def _vector(self, word: str) -> Vector | None:
        """The word's own case and tag choose among homographs, also for its forms and its stem."""
        word = clean(word).strip()
        if self._known_only and self._table.find(word) is None:
            return None
        plain = normalize((tagged := self._table.spellings.parse(word)).word)
        others = self._mean(word if own == plain else own for own in self._with_same_stem(plain))
        if dictionary := self._dictionary:
            others += self._mean(dictionary.related(plain))
            others += self._mean(dictionary.defining(plain), HALF_WEIGHT_RANK)
        return known(self._of_forms(word, tagged) + OTHERS_WEIGHT * others)

    def _of_forms(self, word: str, tagged: Tagged) -> Vector:
        parts = [part for own in word.split() for part in self._words_in(own)]
        if len(parts) > 1 and self._table.find(word) is None:
            return self._mean(parts, HALF_WEIGHT_RANK)
        forms = {normalize(form.word) for form in analyzer().parse(normalize(tagged.word))[0].lexeme}
        return unit(self._mean([word]) + self._mean(map(tagged.with_form, sorted(forms))))

    def _words_in(self, part: str) -> list[str]:
        """Cut a compound at its hyphens. Each of its words takes its tag."""
        word, tag = self._table.spellings.parse(part)
        return [str(Tagged(own, tag)) for own in WORD.findall(word)]

    def _with_same_stem(self, word: str) -> list[str]:
        """Take the longest start of the word, short of its ending, that the vocabulary has."""
        longest = min(len(word), max(len(word) - ENDING, SHORTEST_STEM + 1), LONGEST_STEM)
        for length in range(longest, max(SHORTEST_STEM - 1, longest // 2), -1):
            start, stop = (bisect_left(self._alphabetical, word[:length] + end) for end in ("", "\uffff"))
            if start < stop:
                return self._alphabetical[start:stop]
        return []

    def _mean(self, words: Iterable[str], half_weight_rank: int = 0) -> Vector:
        ranks = [rank for rank in map(self._table.find, words) if rank is not None]
        return unit(self._table.weighted_sum(ranks, half_weight_rank)).astype(np.float32)


def _sorted_words(table: VectorTable) -> list[str]:
    return sorted({table.spellings.parse(key).word.lower() for key in table.ranks})


def _write_prepared(prepared: Prepared, folder: Path) -> None:
    table, alphabetical = prepared
    np.save(folder / "vectors.npy", table.vectors)
    write_json(folder / "words.json", [list(table.ranks), alphabetical])


def _read_prepared(folder: Path) -> Prepared:
    """The vectors are mapped, so only the rows in use are read, and jobs share them."""
    keys, alphabetical = json.loads((folder / "words.json").read_bytes())
    vectors = np.asarray(np.load(folder / "vectors.npy", mmap_mode="r"))
    return VectorTable(dict(zip(keys, range(len(vectors)), strict=True)), vectors), alphabetical
