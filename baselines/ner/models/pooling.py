"""A name mostly keeps its type through a document, so its clear mentions can settle a doubtful one."""

from collections import defaultdict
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
    own = np.exp(scores, dtype=np.float64) @ same_type  # (words, tags): the probability of each tag's type
    places = defaultdict(list)
    for place, word in enumerate(words):
        if word[0].isupper():
            places[word].append(place)
    pooled = scores.copy()
    for rows in places.values():
        pooled[rows] += np.log(1 - share + share * own[rows].mean(0) / own[rows])
    return pooled
