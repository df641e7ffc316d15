"""Cosines of vectors from a file: navec's, any word2vec or fastText file, or a file of sense vectors."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from safetensors.numpy import load_file, save_file

from baselines.core.errors import UserError, some
from baselines.core.interfaces import Examples
from baselines.core.morphology import lemma
from baselines.core.settings import File, Role
from baselines.corpora.navec import news_vectors, read_navec
from baselines.corpora.text import normalize
from baselines.corpora.vector_table import VectorTable
from baselines.corpora.word2vec import TAG, Ngrams, read_vectors, read_with_ngrams
from baselines.similarity.models.cosine import Cosine, Vector, known
from baselines.similarity.pairs import Pair

VectorFile = Annotated[File, Role.FIXED]
JOINERS = (" ", "_", "::")  # of a phrase's words. RusVectōrēs uses the last.
NGRAMS = "ngrams.safetensors"


class FromTable(Cosine):
    """A run keeps the table, so it no longer needs the file."""

    _table: VectorTable

    @abstractmethod
    def _read(self) -> VectorTable: ...

    @abstractmethod
    def _vector(self, word: str) -> Vector | None: ...

    def prepare(self, train: Examples[Pair, float]) -> None:
        if not hasattr(self, "_table"):
            self._use(self._read())

    def _use(self, table: VectorTable) -> None:
        self._table = table

    def embed(self, words: Sequence[str], runtime: Any) -> Iterator[Vector | None]:
        return map(self._vector, words)

    def _first_known(self, *spellings: str) -> Vector | None:
        ranks = self._table.ranks
        return next((known(self._table.vectors[ranks[word]]) for word in spellings if word in ranks), None)

    def save(self, folder: Path) -> None:
        self._table.save(folder)

    def load(self, folder: Path) -> None:
        self._use(VectorTable.load(folder))


class Navec(FromTable):
    """Words are looked up as they are spelled, as Naeval does, and then in lower case."""

    def __init__(self, vectors: VectorFile = None) -> None:
        super().__init__()
        self._file, self._is_own = vectors, bool(vectors)

    def _read(self) -> VectorTable:
        path = Path(self._file) if self._file else news_vectors()
        try:
            return VectorTable.of(*read_navec(path))
        except (OSError, ValueError) as error:
            raise UserError(
                f"Could not read navec's vectors in {path}: {error}. For other formats, use word_vectors."
            ) from None

    def _vector(self, word: str) -> Vector | None:
        return self._first_known(word, word.lower())

    def save(self, folder: Path) -> None:
        if self._is_own:  # the news vectors come with a package, and take 300 MB once they are unpacked
            super().save(folder)

    def load(self, folder: Path) -> None:
        self._is_own = any(folder.glob("*.safetensors"))  # an export does not name the file
        self._use(VectorTable.load(folder) if self._is_own else self._read())


class WordVectors(FromTable):
    def __init__(self, vectors: VectorFile, lemmas: bool = True) -> None:
        super().__init__()
        self._file, self._lemmas = vectors, lemmas
        self._ngrams: Ngrams | None = None

    def _read(self) -> VectorTable:
        if not self._file:
            raise UserError("Name the file of vectors, as in baseline.vectors=model.vec.")
        words, vectors, self._ngrams = read_with_ngrams(Path(self._file))
        return VectorTable.of(words, vectors)

    def _vector(self, word: str) -> Vector | None:
        """A phrase that the table lacks gets the mean of its known words."""
        parts = normalize(TAG.sub("", word)).split()
        if (whole := self._first_known(*(joiner.join(parts) for joiner in JOINERS))) is not None:
            return whole
        found = [vector for vector in map(self._single, parts) if vector is not None]
        return known(np.sum(found, axis=0)) if found else None

    def _single(self, word: str) -> Vector | None:
        vector = self._first_known(word)
        if vector is None and self._lemmas:
            vector = self._first_known(lemma(word))
        return known(self._ngrams.vector(word)) if vector is None and self._ngrams else vector

    def save(self, folder: Path) -> None:
        super().save(folder)
        if ngrams := self._ngrams:
            lengths = np.array([ngrams.shortest, ngrams.longest])
            save_file({"vectors": ngrams.vectors, "lengths": lengths}, folder / NGRAMS)

    def load(self, folder: Path) -> None:
        super().load(folder)
        if (folder / NGRAMS).exists():
            stored = load_file(folder / NGRAMS)
            self._ngrams = Ngrams(stored["vectors"], *stored["lengths"].tolist())


class NearestSenses(FromTable):
    """A key is a word and the label of one of its senses, as in замок#2."""

    def __init__(self, vectors: VectorFile, lemmas: bool = True) -> None:
        super().__init__()
        self._file, self._lemmas = vectors, lemmas

    def _read(self) -> VectorTable:
        export = "Write one from a run of AdaGram with `baselines sense_vectors run=RUN output=senses.vec`."
        if not self._file:
            raise UserError(f"Name a file of sense vectors with baseline.vectors=. {export}")
        keys, vectors = read_vectors(Path(self._file))
        if plain := [key for key in keys if "#" not in key]:
            raise UserError(f"{self._file} has keys that are not like замок#2: {some(plain, 3)}. {export}")
        return VectorTable.of(keys, vectors)

    def _use(self, table: VectorTable) -> None:
        self._table, self._senses = table, dict[str, list[int]]()
        for key, row in table.ranks.items():
            self._senses.setdefault(key.rpartition("#")[0], []).append(row)

    def _vector(self, word: str) -> Vector | None:
        form = normalize(word).strip()
        rows = self._senses.get(form) or (self._lemmas and self._senses.get(lemma(form)))
        return self._table.vectors[rows] if rows else None
