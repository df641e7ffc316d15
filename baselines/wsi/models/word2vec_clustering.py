"""Clusters of weighted means of word vectors."""

import json
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
from safetensors.numpy import load_file, save_file
from sklearn.preprocessing import normalize

from baselines.core.errors import UserError
from baselines.core.interfaces import Download
from baselines.core.reading import read_text
from baselines.core.settings import (
    Count,
    File,
    Role,
)
from baselines.core.writing import write_json
from baselines.engine.runtime import Runtime
from baselines.wsi.clustering import Matrix, similarities
from baselines.wsi.contexts import Context, Passage
from baselines.wsi.corpus import CorpusSource
from baselines.wsi.models.clustered import Clustered
from baselines.wsi.skip_gram import skip_gram
from baselines.wsi.text import words as split_words
from baselines.wsi.word2vec import read_vectors

# A word weighs rank / (rank + this). By Zipf's law that is smooth inverse frequency, and needs no counts.
HALF_WEIGHT_RANKS = {"soft-weights": 100, "sharp-weights": 1000}


class Table(NamedTuple):
    ranks: dict[str, int]
    vectors: Matrix


class Word2VecClustering(Clustered):
    """`configs/baseline/wsi/word2vec_clustering.yaml` says what each setting does."""

    views = tuple(HALF_WEIGHT_RANKS)

    def __init__(
        self,
        *,
        vectors: Annotated[File, Role.FIXED],
        corpus: Annotated[str, Role.READ, Role.FIXED, Role.FREE],
        lemmas: Annotated[bool, Role.FIXED],
        min_count: Annotated[Count, Role.FIXED],
        max_corpus_words: Annotated[Count | None, Role.FIXED],
        size: Annotated[Count, Role.FIXED],
        window: Annotated[Count, Role.FIXED],
        word2vec_epochs: Annotated[Count, Role.FIXED],
        **clustering: Any,
    ) -> None:
        super().__init__(**clustering)
        self._file, self._lemmas, self.needs_training = vectors, lemmas, vectors is None
        self._corpus = CorpusSource(corpus, lemmas, min_count, max_corpus_words)
        self._train = partial(skip_gram, vector_size=size, window=window, epochs=word2vec_epochs)

    @cached_property
    def _table(self) -> Table:
        if self._file:
            return _table(*read_vectors(Path(self._file)))
        corpus = self._corpus.load()
        self.revisions["corpus"] = corpus.digest()
        return _table(corpus.words, self._train(corpus).wv[corpus.words])

    def downloads(self) -> list[Download]:
        return [] if self._file else self._corpus.downloads()

    def require_coverage(self, words: Sequence[str], contexts: Sequence[Context]) -> None:
        known = self._table.ranks
        found = (word in known for c in contexts for word in split_words(c.text, lemmas=self._lemmas))
        if contexts and not any(found):
            raise UserError(
                "The vectors cover no word of the contexts. Check their language, and baseline.lemmas."
            )

    def compare(self, passages: Sequence[Passage], runtime: Runtime) -> Iterator[tuple[str, Matrix]]:
        known = [np.array(self._ranks(f"{left} {right}"), int) for left, _, right in passages]
        for view, half in HALF_WEIGHT_RANKS.items():
            sums = np.stack(
                [(ranks + 1) / (ranks + 1 + half) @ self._table.vectors[ranks] for ranks in known]
            )
            yield view, similarities(normalize(sums), centred=True)

    def save(self, folder: Path) -> None:
        super().save(folder)
        write_json(folder / "words.json", list(self._table.ranks))
        save_file({"vectors": self._table.vectors}, folder / "vectors.safetensors")

    def load(self, folder: Path) -> None:
        super().load(folder)
        ranks = {word: rank for rank, word in enumerate(json.loads(read_text(folder / "words.json")))}
        self._table = Table(ranks, load_file(folder / "vectors.safetensors")["vectors"])

    def _ranks(self, text: str) -> list[int]:
        ranks = self._table.ranks
        return [ranks[word] for word in split_words(text, lemmas=self._lemmas) if word in ranks]


def _table(vocabulary: Sequence[str], vectors: Matrix) -> Table:
    return Table({word: rank for rank, word in enumerate(vocabulary)}, normalize(vectors))
