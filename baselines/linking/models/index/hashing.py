"""Counting hashed n-grams as scikit-learn does, which takes longer to import than a small job takes."""

from array import array
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from scipy import sparse

from baselines.linking.keys import ngrams

# Hashed, so that a query's unknown n-grams still count against it. A vocabulary would drop them.
BUCKETS = 2**31 - 1
WORD = 2**32 - 1
MANY_KEYS = 50_000  # from here on, its compiled hash makes up for its import


def count_ngrams(keys: Sequence[str]) -> Any:
    """Give a sparse matrix of (keys, buckets)."""
    if len(keys) >= MANY_KEYS:
        from sklearn.feature_extraction.text import HashingVectorizer

        options = {"alternate_sign": False, "norm": None, "dtype": np.float32}
        return HashingVectorizer(analyzer=ngrams, n_features=BUCKETS, **options).transform(keys)
    buckets, starts = array("i"), [0]
    for key in keys:
        buckets.extend(map(bucket, ngrams(key)))
        starts.append(len(buckets))
    counts = sparse.csr_matrix((np.ones(len(buckets), np.float32), buckets, starts), (len(keys), BUCKETS))
    counts.sum_duplicates()
    return counts


@lru_cache(100_000)
def bucket(gram: str) -> int:
    """Give the absolute value of the signed 32-bit MurmurHash3. Stored indexes depend on it."""
    data, state = gram.encode(), 0
    for start in range(0, len(data), 4):
        block = int.from_bytes(data[start : start + 4], "little") * 0xCC9E2D51 & WORD
        state ^= (block << 15 | block >> 17) * 0x1B873593 & WORD
        if start + 4 <= len(data):
            state = (state << 13 | state >> 19) * 5 + 0xE6546B64 & WORD
    state ^= len(data)
    state = (state ^ state >> 16) * 0x85EBCA6B & WORD
    state = (state ^ state >> 13) * 0xC2B2AE35 & WORD
    state ^= state >> 16
    return min(state, 2**32 - state) % BUCKETS
