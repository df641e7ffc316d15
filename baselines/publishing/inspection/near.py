"""Near duplicates: texts whose sets of character 5-grams have a high Jaccard index.

MinHash with banding proposes the pairs, and each is then checked exactly. A text meets a bounded number of
others in each band, so the time is n log n even where many texts are alike.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

GRAM_CHARACTERS = 5
MIN_CHARACTERS = 16  # in a shorter text, one changed letter changes most of the grams
HASHES = 128
NEIGHBOURS = 2  # how many texts of its bucket a text meets, on each side of its own place
RECALL = 0.99  # of the bands, for a pair right at the threshold
SLACK = 0.12  # three standard errors of the index, as the hashes estimate it
BLOCK_GRAMS = 4096

Hashes = NDArray[np.uint64]
MULTIPLIERS: Hashes = np.random.default_rng(0).integers(0, 2**64, HASHES, dtype=np.uint64) | np.uint64(1)
MIXER, HALF = np.uint64(0x9E3779B97F4A7C15), np.uint64(32)


class Sketches:
    """The MinHash signatures of some texts. Short and repeated texts get none."""

    def __init__(self, texts: Sequence[str]) -> None:
        firsts = {text: n for n, text in reversed(list(enumerate(texts))) if len(text) >= MIN_CHARACTERS}
        self.places = np.array(sorted(firsts.values()), dtype=np.intp)
        self.signatures = np.empty((len(firsts), HASHES), np.uint32)
        for row, place in enumerate(self.places):
            self.signatures[row] = _signature(texts[place])

    def band(self, start: int, rows: int) -> Hashes:
        """The high half of a key names the bucket. The low half puts similar texts together within it."""
        key = np.zeros(len(self.places), np.uint64)
        for column in range(start, start + rows):
            key = (key + self.signatures[:, column]) * MIXER
        return key >> HALF << HALF | self.signatures[:, (start + rows) % HASHES]


def candidates(queries: Sketches, others: Sketches, threshold: float) -> Iterator[tuple[int, int]]:
    """Yield the places of pairs that are likely to reach the threshold. A pair may come several times."""
    if not len(others.places):
        return
    rows = max((r for r in range(1, 17) if 1 - (1 - threshold**r) ** (HASHES // r) >= RECALL), default=1)
    for start in range(0, HASHES - rows + 1, rows):
        wanted, keys = queries.band(start, rows), others.band(start, rows)
        order = np.argsort(keys, kind="stable")
        nearest = np.searchsorted(keys[order], wanted)
        if queries is others:  # among equal keys, each text has a place of its own
            nearest[order] = np.arange(len(order))
        for offset in range(-NEIGHBOURS, 0 if queries is others else NEIGHBOURS):
            met = order[np.clip(nearest + offset, 0, len(order) - 1)]
            own = np.flatnonzero(keys[met] >> HALF == wanted >> HALF)
            estimate = (queries.signatures[own] == others.signatures[met[own]]).mean(axis=1)
            own = own[estimate >= threshold - SLACK]
            yield from zip(queries.places[own].tolist(), others.places[met[own]].tolist(), strict=True)


@lru_cache(maxsize=100_000)  # several bands propose a pair
def jaccard(first: str, second: str) -> float:
    ours, theirs = _grams(first), _grams(second)
    shared = len(np.intersect1d(ours, theirs, assume_unique=True))
    return shared / (len(ours) + len(theirs) - shared)


def _grams(text: str) -> Hashes:
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    hashes = np.zeros(len(codes) - GRAM_CHARACTERS + 1, np.uint64)
    for offset in range(GRAM_CHARACTERS):
        hashes = (hashes + codes[offset : offset + len(hashes)]) * MIXER
    return np.unique(hashes ^ hashes >> HALF)


def _signature(text: str) -> Hashes:
    grams = _grams(text)
    blocks = (grams[start : start + BLOCK_GRAMS, None] for start in range(0, len(grams), BLOCK_GRAMS))
    least: Hashes = np.min([(block * MULTIPLIERS).min(axis=0) for block in blocks], axis=0)
    return least >> HALF
