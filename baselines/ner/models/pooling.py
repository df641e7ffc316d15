"""A name mostly keeps its type through a document, so its clear mentions can settle a doubtful one."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray


def pool_mentions(
    scores: NDArray[np.float32], words: Sequence[str], tags: Sequence[str], share: float
) -> NDArray[np.float32]:
    """Mix each capitalised word's type probabilities with their mean over its repeats, weighted by `share`.

    `scores` are log-probabilities (words, tags). B- and I- keep their ratio: that depends on the place alone.
    """
    same_type = np.array([[tag[2:] == other[2:] for tag in tags] for other in tags])
    places = [place for place, word in enumerate(words) if word[0].isupper()]
    numbers: dict[str, int] = {}
    names = np.array([numbers.setdefault(words[place], len(numbers)) for place in places], int)
    own = np.exp(scores[places], dtype=np.float64) @ same_type  # the probability of each tag's type
    sums = np.zeros((len(numbers), len(tags)))
    np.add.at(sums, names, own)
    means = sums[names] / np.bincount(names)[names, None]
    pooled = scores.copy()
    pooled[places] += np.log(1 - share + share * means / own)
    return pooled
