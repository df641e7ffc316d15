"""Word vectors of unit length, and the vector of a text."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from baselines.core.errors import UserError
from baselines.core.reading import read_text
from baselines.core.stored import reporting_damage
from baselines.core.writing import write_json
from baselines.corpora.text import words


class VectorTable(NamedTuple):
    ranks: dict[str, int]  # the commonest word has 0
    vectors: NDArray[Any]

    @classmethod
    def of(cls, vocabulary: Sequence[str], vectors: NDArray[Any]) -> Self:
        from sklearn.preprocessing import normalize  # slow to import

        return cls({word: rank for rank, word in enumerate(vocabulary)}, normalize(vectors))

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

    def known(self, text: str, *, lemmas: bool) -> list[int]:
        return [self.ranks[word] for word in words(text, lemmas=lemmas) if word in self.ranks]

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
