"""Cosines of vectors from a file: navec's, any word2vec or fastText file, or a file of sense vectors."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, cast

import numpy as np
from safetensors.numpy import load_file, save_file

from baselines.core.errors import UserError, some
from baselines.core.interfaces import Examples
from baselines.core.settings import File, Role
from baselines.corpora.morphology import lemma
from baselines.corpora.text import clean, normalize
from baselines.corpora.vectors.formats import Ngrams
from baselines.corpora.vectors.navec import Quantised, news_vectors, read_quantised
from baselines.corpora.vectors.spellings import Spellings, untagged
from baselines.corpora.vectors.vector_table import VectorTable, unit_rows
from baselines.corpora.vectors.word2vec import read_as_spelled
from baselines.similarity.models.cosine import Cosine, Vector, known
from baselines.similarity.pairs import Pair

VectorFile = Annotated[File, Role.FIXED]
NGRAMS = "ngrams.safetensors"


def find(spellings: Spellings, word: str, *, lemmas: bool) -> int | None:
    """Look a word up, and then its lemma."""
    if (row := spellings.find(word)) is not None or not lemmas:
        return row
    tagged = spellings.parse(word)
    return spellings.find(tagged.with_form(lemma(normalize(tagged.word))))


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

    def _row(self, rank: int | None) -> Vector | None:
        return None if rank is None else known(self._table.vectors[rank])

    def save(self, folder: Path) -> None:
        self._table.save(folder)

    def load(self, folder: Path) -> None:
        self._use(VectorTable.load(folder))


class Unpacking:
    """Stands in for an array of unit vectors, and unpacks only the rows that are asked for."""

    def __init__(self, vectors: Quantised) -> None:
        self._vectors = vectors

    def __getitem__(self, rows: int | slice) -> Vector:
        return unit_rows(self._vectors.unpack(rows))


class Navec(FromTable):
    """Words are looked up as they are spelled, as Naeval does, and then with no tag and in lower case."""

    def __init__(self, vectors: VectorFile = None) -> None:
        super().__init__()
        self._file, self._is_own = vectors, bool(vectors)

    def _read(self) -> VectorTable:
        path = Path(self._file) if self._file else news_vectors()
        try:
            words, vectors = read_quantised(path)
        except (OSError, ValueError) as error:
            raise UserError(
                f"Could not read navec's vectors in {path}: {error}. For other formats, use word_vectors."
            ) from None
        return VectorTable({word: rank for rank, word in enumerate(words)}, cast(Vector, Unpacking(vectors)))

    def _vector(self, word: str) -> Vector | None:
        ranks, bare = self._table.ranks, untagged(word)
        return self._row(next((ranks[key] for key in (word, bare, bare.lower()) if key in ranks), None))

    def save(self, folder: Path) -> None:
        if self._is_own:  # the news vectors come with a package, and take 300 MB once they are unpacked
            VectorTable(self._table.ranks, self._table.vectors[:]).save(folder)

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
        words, vectors, self._ngrams = read_as_spelled(self._file)
        return VectorTable.of(words, vectors)

    def _vector(self, word: str) -> Vector | None:
        """A phrase that the table lacks gets the mean of its known words."""
        parts = clean(word).split()
        if (whole := self._row(self._table.find(" ".join(parts)))) is not None:
            return whole
        found = [vector for vector in map(self._single, parts) if vector is not None]
        return known(np.sum(found, axis=0)) if found else None

    def _single(self, word: str) -> Vector | None:
        vector = self._row(find(self._table.spellings, word, lemmas=self._lemmas))
        if vector is None and self._ngrams:
            return known(self._ngrams.vector(normalize(untagged(word))))
        return vector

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
        keys, vectors, _ = read_as_spelled(self._file)
        if plain := [key for key in keys if "#" not in key]:
            raise UserError(f"{self._file} has keys that are not like замок#2: {some(plain, 3)}. {export}")
        return VectorTable.of(keys, vectors)

    def _use(self, table: VectorTable) -> None:
        senses = dict[str, list[int]]()
        for key, row in table.ranks.items():
            senses.setdefault(key.rpartition("#")[0], []).append(row)
        self._table, self._senses = table, list(senses.values())
        self._words = Spellings({word: number for number, word in enumerate(senses)})

    def _vector(self, word: str) -> Vector | None:
        number = find(self._words, word.strip(), lemmas=self._lemmas)
        return None if number is None else self._table.vectors[self._senses[number]]
