"""Finding the keys that share most character n-grams with a query."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy import sparse
from sparse_dot_topn import sp_matmul_topn

from baselines.core.launch import threads
from baselines.linking.keys import ngrams
from baselines.linking.models.index.bags import Bags, Numbers
from baselines.linking.models.index.hashing import BUCKETS, bucket, count_ngrams

Hits = list[tuple[int, float]]  # the number of a key and its cosine, the nearest first


class NgramIndex:
    """TF-IDF cosine, through an inverted index: a query meets only the keys that it shares an n-gram with."""

    def __init__(self, counts: Any) -> None:
        self._counts = counts  # (keys, buckets)
        # A column for each bucket in use, and a last one for all the n-grams that no key has.
        used, frequencies = np.unique(counts.indices, return_counts=True)
        self._columns = np.append(used, BUCKETS).astype(np.int32)
        self._idf = 1 + np.log((1 + counts.shape[0]) / (1 + np.append(frequencies, 0)), dtype=np.float32)
        self._postings = self._weigh(counts).T.tocsr()  # (columns, keys)
        self._vector = lru_cache(50_000)(self._weigh_one)
        self._idf_of = lru_cache(50_000)(self._look_up)

    @classmethod
    def build(cls, keys: Sequence[str]) -> Self:
        return cls(count_ngrams(keys))

    def vectors(self, keys: Sequence[str]) -> Any:
        return self._weigh(count_ngrams(keys))

    def cosine(self, own: str, other: str) -> float:
        """Compare two keys, which need not be in the index."""
        first, second = self._vector(own), self._vector(other)
        return min(sum(weight * second[gram] for gram, weight in first.items() if gram in second), 1.0)

    def overlaps(self, own: Sequence[str], other: Sequence[str]) -> list[Numbers]:
        """Give each pair's cosine, and how much of each key's squared weight the other key has."""
        first = Bags(own, self._vector)
        theirs = first.weights_in(Bags(other, self._vector))
        shared = first.weights * (theirs > 0)
        return [first.sum(shared * theirs).clip(max=1), first.sum(shared**2), first.sum(theirs**2)]

    def search(self, keys: Sequence[str], count: int) -> list[Hits]:
        if not (keys and self._postings.nnz):
            return [[] for _ in keys]
        found = sp_matmul_topn(self.vectors(keys), self._postings, count, n_threads=threads())
        cosines, rows = found.data.clip(max=1), np.repeat(np.arange(len(keys)), np.diff(found.indptr))
        order = np.lexsort([found.indices, -cosines, rows])
        hits = list(zip(found.indices[order].tolist(), cosines[order].tolist(), strict=True))
        return [hits[a:b] for a, b in pairwise(found.indptr.tolist())]

    def save(self, path: Path) -> None:
        sparse.save_npz(path, self._counts, compressed=False)

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(sparse.load_npz(path))

    def _weigh_one(self, key: str) -> dict[str, float]:
        """Give a key's vector by its n-grams, without the overhead of a sparse matrix."""
        weights: dict[str, float] = {}
        for gram in ngrams(key):
            weights[gram] = weights.get(gram, 0) + self._idf_of(gram)
        length = math.hypot(*weights.values())
        return {gram: weight / length for gram, weight in weights.items()}

    def _look_up(self, gram: str) -> float:
        column = self._columns.searchsorted(own := bucket(gram))
        return float(self._idf[column if self._columns[column] == own else -1])

    def _weigh(self, counts: Any) -> Any:
        columns = np.searchsorted(self._columns, counts.indices).astype(np.int32)
        columns[self._columns[columns] != counts.indices] = len(self._columns) - 1
        values = (counts.data * self._idf[columns]) ** 2
        shape = counts.shape[0], len(self._columns)
        squares = sparse.csr_matrix((values, columns, counts.indptr.copy()), shape)
        squares.sum_duplicates()
        rows = np.repeat(np.arange(shape[0]), np.diff(squares.indptr))
        squares.data /= np.bincount(rows, squares.data)[rows]
        return squares.sqrt()
