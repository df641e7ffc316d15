"""Cosines of skip-gram vectors that gensim trains on a corpus."""

from functools import partial
from typing import Annotated

from baselines.core.interfaces import Download
from baselines.core.settings import Count, Role
from baselines.corpora.corpus import CorpusSource
from baselines.corpora.vectors.skip_gram import skip_gram
from baselines.corpora.vectors.vector_table import VectorTable
from baselines.similarity.models.word_vectors import WordVectors

FixedCount = Annotated[Count, Role.FIXED]


class CorpusVectors(WordVectors):
    needs_training = True

    def __init__(
        self,
        *,
        corpus: Annotated[str, Role.READ, Role.FIXED, Role.FREE],
        lemmas: Annotated[bool, Role.FIXED] = True,
        min_count: FixedCount = 20,
        max_corpus_words: Annotated[Count | None, Role.FIXED] = None,
        size: FixedCount = 100,
        window: FixedCount = 5,
        word2vec_epochs: FixedCount = 5,
    ) -> None:
        super().__init__(None, lemmas)
        self._corpus = CorpusSource(corpus, lemmas, min_count, max_corpus_words)
        self._train = partial(skip_gram, vector_size=size, window=window, epochs=word2vec_epochs)

    def downloads(self) -> list[Download]:
        return self._corpus.downloads()

    def _read(self) -> VectorTable:
        corpus = self._corpus.load()
        self.revisions["corpus"] = corpus.digest()
        vectors = self._train(corpus).wv[corpus.words]
        # Skip-gram's vectors share one large component, which makes all rare words alike.
        return VectorTable.of(corpus.words, vectors - vectors.mean(0))
