"""Finding the keys that share most character n-grams with a query."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.preprocessing import normalize
from sparse_dot_topn import sp_matmul_topn

from baselines.linking.keys import ngrams

Hits = list[tuple[int, float]]  # the number of a key and its cosine, the nearest first

# Hashed, so that a query's unknown n-grams still count against it. A vocabulary would drop them.
BUCKETS = 2**31 - 1
HASHER = HashingVectorizer(
    analyzer=ngrams, n_features=BUCKETS, alternate_sign=False, norm=None, dtype=np.float32
)


class NgramIndex:
    """TF-IDF cosine, through an inverted index: a query meets only the keys that it shares an n-gram with."""

    def __init__(self, counts: Any) -> None:
        self._counts = counts  # (keys, buckets)
        # A column for each bucket in use, and a last one for all the n-grams that no key has.
        used, frequencies = np.unique(counts.indices, return_counts=True)
        self._columns = np.append(used, BUCKETS).astype(np.int32)
        self._idf = 1 + np.log((1 + counts.shape[0]) / (1 + np.append(frequencies, 0)), dtype=np.float32)
        self._postings = self._weigh(counts).T.tocsr()  # (columns, keys)

    @classmethod
    def build(cls, keys: Sequence[str]) -> Self:
        return cls(_count(keys))

    def vectors(self, keys: Sequence[str]) -> Any:
        return self._weigh(_count(keys))

    def search(self, keys: Sequence[str], count: int) -> list[Hits]:
        if not (keys and self._postings.nnz):
            return [[] for _ in keys]
        found = sp_matmul_topn(self.vectors(keys), self._postings, count, n_threads=torch.get_num_threads())
        hits = list(zip(found.indices.tolist(), found.data.clip(max=1).tolist(), strict=True))
        return [sorted(hits[a:b], key=lambda hit: (-hit[1], hit[0])) for a, b in pairwise(found.indptr)]

    def save(self, path: Path) -> None:
        sparse.save_npz(path, self._counts, compressed=False)

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(sparse.load_npz(path))

    def _weigh(self, counts: Any) -> Any:
        columns = np.searchsorted(self._columns, counts.indices).astype(np.int32)
        columns[self._columns[columns] != counts.indices] = len(self._columns) - 1
        values = (counts.data * self._idf[columns]) ** 2
        shape = counts.shape[0], len(self._columns)
        squares = sparse.csr_matrix((values, columns, counts.indptr.copy()), shape)
        squares.sum_duplicates()
        return normalize(squares, "l1", copy=False).sqrt() if squares.nnz else squares


def _count(keys: Sequence[str]) -> Any:
    return HASHER.transform(keys) if keys else sparse.csr_matrix((0, BUCKETS), dtype=np.float32)
