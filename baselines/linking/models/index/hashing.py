"""Counting hashed n-grams as scikit-learn does, which takes longer to import than a small job takes."""

from array import array
from collections.abc import Sequence
from typing import Any

import mmh3
import numpy as np
from scipy import sparse

from baselines.linking.keys import ngrams

# Hashed, so that a query's unknown n-grams still count against it. A vocabulary would drop them.
BUCKETS = 2**31 - 1


def count_ngrams(keys: Sequence[str]) -> Any:
    """Give a sparse matrix of (keys, buckets)."""
    hashes, starts = array("i"), [0]
    for key in keys:
        hashes.extend(map(mmh3.hash, ngrams(key)))
        starts.append(len(hashes))
    ones, buckets = np.ones(len(hashes), np.float32), _folded(np.array(hashes, np.int64))
    counts = sparse.csr_matrix((ones, buckets, starts), (len(keys), BUCKETS))
    counts.sum_duplicates()
    return counts


def bucket(gram: str) -> np.int32:
    return np.int32(_folded(mmh3.hash(gram)))


def _folded(hashes: Any) -> Any:
    """Stored indexes depend on this: the absolute value of the signed 32-bit MurmurHash3."""
    return abs(hashes) % BUCKETS
