"""Clusters of weighted means of word vectors."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from sklearn.preprocessing import normalize

from baselines.core.interfaces import Download
from baselines.core.settings import Count, File, Role
from baselines.corpora.corpus import CorpusSource
from baselines.corpora.vectors.skip_gram import skip_gram
from baselines.corpora.vectors.vector_table import VectorTable
from baselines.corpora.vectors.word2vec import read_cased
from baselines.engine.runtime import Runtime
from baselines.wsi.contexts import Context
from baselines.wsi.models.clustered import Clustered, Word
from baselines.wsi.models.clustering import Matrix, similarities

HALF_WEIGHT_RANKS = {"soft-weights": 100, "sharp-weights": 1000}
OF_CORPUS = ("corpus", "min_count", "max_corpus_words", "size", "window", "word2vec_epochs")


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

    def unused_settings(self) -> dict[str, str]:
        keys = [f"baseline.{name}" for name in OF_CORPUS] if self._file else []
        return super().unused_settings() | dict.fromkeys(keys, "baseline.vectors= brings trained vectors")

    @cached_property
    def _table(self) -> VectorTable:
        if self._file:
            return VectorTable.of(*read_cased(self._file))
        corpus = self._corpus.load()
        self.revisions["corpus"] = corpus.digest()
        return VectorTable.of(corpus.words, self._train(corpus).wv[corpus.words])

    def downloads(self) -> list[Download]:
        return [] if self._file else self._corpus.downloads()

    def require_coverage(self, words: Sequence[str], contexts: Sequence[Context]) -> None:
        self._table.require_coverage([context.text for context in contexts], lemmas=self._lemmas)

    def compare(self, word: Word, runtime: Runtime) -> Iterator[tuple[str, Matrix]]:
        known = [self._table.known(f"{p.left} {p.right}", lemmas=self._lemmas) for p in word.passages]
        for view, half in HALF_WEIGHT_RANKS.items():
            sums = np.stack([self._table.weighted_sum(ranks, half) for ranks in known])
            yield view, similarities(normalize(sums), centred=True)

    def save(self, folder: Path) -> None:
        super().save(folder)
        self._table.save(folder)

    def load(self, folder: Path) -> None:
        super().load(folder)
        self._table = VectorTable.load(folder)
