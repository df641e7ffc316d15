"""Word vectors of unit length, and the vector of a text."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file
from sklearn.preprocessing import normalize

from baselines.core.errors import UserError
from baselines.core.reading import read_text
from baselines.core.writing import write_json
from baselines.corpora.text import words


class VectorTable(NamedTuple):
    ranks: dict[str, int]  # the commonest word has 0
    vectors: NDArray[Any]

    @classmethod
    def of(cls, vocabulary: Sequence[str], vectors: NDArray[Any]) -> Self:
        return cls({word: rank for rank, word in enumerate(vocabulary)}, normalize(vectors))

    @classmethod
    def load(cls, folder: Path) -> Self:
        ranks = {word: rank for rank, word in enumerate(json.loads(read_text(folder / "words.json")))}
        return cls(ranks, load_file(folder / "vectors.safetensors")["vectors"])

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
