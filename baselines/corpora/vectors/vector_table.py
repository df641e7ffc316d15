"""Word vectors of unit length, and the vector of a text."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from baselines.core.errors import UserError
from baselines.core.reading import read_text
from baselines.core.stored import reporting_damage
from baselines.core.writing import write_json
from baselines.corpora.morphology import lemma
from baselines.corpora.text import WORD, clean, normalize
from baselines.corpora.vectors.spellings import Spellings, Tagged


def unit_rows(vectors: NDArray[Any]) -> NDArray[Any]:
    """Scale one vector, or each row, as scikit-learn's `normalize` does, which is slow to import."""
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None]
    scaled: NDArray[Any] = vectors / np.where(lengths < 10 * np.finfo(lengths.dtype).eps, 1, lengths)
    return scaled


@dataclass(frozen=True, eq=False)
class VectorTable:
    ranks: dict[str, int]  # the commonest word has 0
    vectors: NDArray[Any]

    @classmethod
    def of(cls, vocabulary: Sequence[str], vectors: NDArray[Any]) -> Self:
        return cls({word: rank for rank, word in enumerate(vocabulary)}, unit_rows(vectors))

    @classmethod
    def load(cls, folder: Path) -> Self:
        """The first release wrote these two files, so the run's format version is theirs."""
        with reporting_damage(folder / "vectors.safetensors", SafetensorError):
            vectors = load_file(folder / "vectors.safetensors")["vectors"]
        with reporting_damage(folder / "words.json"):
            vocabulary = json.loads(read_text(folder / "words.json"))
            return cls(dict(zip(vocabulary, range(len(vectors)), strict=True)), vectors)

    def save(self, folder: Path) -> None:
        write_json(folder / "words.json", list(self.ranks))
        save_file({"vectors": self.vectors}, folder / "vectors.safetensors")

    @cached_property
    def spellings(self) -> Spellings:
        return Spellings(self.ranks)

    def find(self, word: str) -> int | None:
        """Give the rank of a word or, if that is absent, of its nearest spelling."""
        return self.spellings.find(word)

    def known(self, text: str, *, lemmas: bool) -> list[int]:
        """Give the ranks of a text's words. A lemma is looked up in the letter case of its word."""
        words = WORD.findall(clean(text))
        keys = (Tagged(word).with_form(lemma(normalize(word))) for word in words) if lemmas else words
        return [rank for rank in map(self.find, keys) if rank is not None]

    def weighted_sum(self, known: Sequence[int], half_weight_rank: int) -> NDArray[Any]:
        """A word weighs rank / (rank + half_weight_rank): by Zipf's law, its smooth inverse frequency."""
        ranks = np.array(known, int)
        total: NDArray[Any] = (ranks + 1) / (ranks + 1 + half_weight_rank) @ self.vectors[ranks]
        return total

    def require_coverage(self, texts: Sequence[str], *, lemmas: bool) -> None:
        if texts and not any(self.known(text, lemmas=lemmas) for text in texts):
            raise UserError(
                "The vectors cover no word of the contexts. Check their language, and the setting for lemmas."
            )
