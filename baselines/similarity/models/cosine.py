"""What the baselines that compare vectors share."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baselines.core.interfaces import Baseline
from baselines.similarity.pairs import Pair, Score

Vector = NDArray[Any]


class Cosine(Baseline[Pair, Score, float]):
    """A pair's score is the cosine of its words' vectors, or of the nearest two if a word has several."""

    needs_training = learns_from_gold = uses_runtime = False

    @abstractmethod
    def embed(self, words: Sequence[str], runtime: Any) -> Iterable[Vector | None]:
        """Give each word a vector of unit length, a matrix of such rows, or None if it is unknown."""

    def predict(self, inputs: Sequence[Pair], runtime: Any) -> dict[str, Score]:
        words = list(dict.fromkeys(word for pair in inputs for word in (pair.word1, pair.word2)))
        vectors = dict(zip(words, self.embed(words, runtime), strict=True))
        return {pair.id: _nearest(vectors[pair.word1], vectors[pair.word2]) for pair in inputs}


def _nearest(first: Vector | None, second: Vector | None) -> Score:
    return None if first is None or second is None else float(np.inner(first, second).max())


def unit(vector: Vector) -> Vector:
    """Zeros stay zeros."""
    return vector / (float(np.linalg.norm(vector)) or 1)


def known(vector: Vector) -> Vector | None:
    return unit(vector) if vector.any() else None
