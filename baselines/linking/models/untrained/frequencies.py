"""How many of a knowledge base's names have a word, a Chinese character or a pair of such characters."""

import math
from collections import Counter
from collections.abc import Sequence

from baselines.linking.keys import PIECE

SAMPLED_KEYS = 50_000  # enough to tell common words from rare ones
COMMON_SHARE, MIN_COMMON, MAX_RARE = 0.02, 100, 3


class Frequencies:
    def __init__(self, keys: Sequence[str]) -> None:
        sample = keys[:: len(keys) // SAMPLED_KEYS + 1]
        self._keys = len(sample)
        self._counts = Counter(term for key in sample for term in {*tokens_of(key), *_pairs(key)})

    def weight(self, token: str) -> float:
        return 1 + math.log((self._keys + 1) / (self._counts[token] + 1))

    def is_common(self, chinese: str) -> bool:
        least = max(COMMON_SHARE * self._keys, MIN_COMMON)
        return any(self._counts[pair] >= least for pair in _pairs(chinese))

    def is_rare(self, chinese: str) -> bool:
        return any(self._counts[pair] <= MAX_RARE for pair in _pairs(chinese))


def tokens_of(key: str) -> list[str]:
    """Give each Chinese character, and each other word."""
    return [token for han, word in PIECE.findall(key) for token in (han or [word])]


def _pairs(key: str) -> list[str]:
    return [han[at : at + 2] for han, _ in PIECE.findall(key) for at in range(len(han) - 1)]
