"""Finding the keys that share most character n-grams with a query."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse
from sparse_dot_topn import sp_matmul_topn

from baselines.core.launch import threads
from baselines.linking.keys import ngrams
from baselines.linking.models.index.hashing import BUCKETS, buckets, count_ngrams

Hits = list[tuple[int, float]]  # the number of a key and its cosine, the nearest first


class Overlap(NamedTuple):
    cosine: float
    own_share: float  # how much of the first key's squared weight the second has
    other_share: float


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

    def compare(self, own: str, other: str) -> Overlap:
        """Compare two keys, which need not be in the index."""
        first, second = self._vector(own), self._vector(other)
        cosine = own_share = other_share = 0.0
        for gram, weight in first.items():
            if theirs := second.get(gram):
                cosine += weight * theirs
                own_share += weight * weight
                other_share += theirs * theirs
        return Overlap(min(cosine, 1.0), own_share, other_share)

    def search(self, keys: Sequence[str], count: int) -> list[Hits]:
        if not (keys and self._postings.nnz):
            return [[] for _ in keys]
        found = sp_matmul_topn(self.vectors(keys), self._postings, count, n_threads=threads())
        hits = list(zip(found.indices.tolist(), found.data.clip(max=1).tolist(), strict=True))
        return [sorted(hits[a:b], key=lambda hit: (-hit[1], hit[0])) for a, b in pairwise(found.indptr)]

    def save(self, path: Path) -> None:
        sparse.save_npz(path, self._counts, compressed=False)

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(sparse.load_npz(path))

    def _weigh_one(self, key: str) -> dict[str, float]:
        """Give a key's vector by its n-grams, without the overhead of a sparse matrix."""
        counts = Counter(ngrams(key))
        values = np.array([count * self._idf_of(gram) for gram, count in counts.items()])
        return dict(zip(counts, (values / math.sqrt(values.dot(values))).tolist(), strict=True))

    def _look_up(self, gram: str) -> float:
        return float(self._idf[self._columns_of(buckets([gram]))[0]])

    def _columns_of(self, buckets: Any) -> Any:
        columns = np.searchsorted(self._columns, buckets).astype(np.int32)
        columns[self._columns[columns] != buckets] = len(self._columns) - 1
        return columns

    def _weigh(self, counts: Any) -> Any:
        columns = self._columns_of(counts.indices)
        values = (counts.data * self._idf[columns]) ** 2
        shape = counts.shape[0], len(self._columns)
        squares = sparse.csr_matrix((values, columns, counts.indptr.copy()), shape)
        squares.sum_duplicates()
        rows = np.repeat(np.arange(shape[0]), np.diff(squares.indptr))
        squares.data /= np.bincount(rows, squares.data)[rows]
        return squares.sqrt()
