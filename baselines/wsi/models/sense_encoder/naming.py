"""Naming clusters after the nearest senses of a dictionary."""

import re
from collections.abc import Sequence

import numpy as np
from sklearn.preprocessing import normalize

from baselines.wsi.models.clustering import Labels, Matrix

NEW = re.compile(r"new-\d+-near-(.+)", re.DOTALL)


def named(
    clusters: Labels, vectors: Matrix, senses: Matrix, labels: Sequence[str], min_cosine: float
) -> Labels:
    """A sense gives its label to the nearest cluster that chose it, if that is within `min_cosine`.

    Any other cluster is a sense that the dictionary lacks, and gets a label such as new-1-near-4071.
    """
    numbers, rows = np.unique(clusters, return_inverse=True)
    cosines = normalize([vectors[clusters == number].mean(0) for number in numbers]) @ senses.T
    nearest, best = cosines.argmax(1), cosines.max(1)
    names, new = [], 0
    for cluster, sense in enumerate(nearest):
        is_known = best[cluster] >= min_cosine and np.where(nearest == sense, best, -2).argmax() == cluster
        new += not is_known
        names.append(labels[sense] if is_known else f"new-{new}-near-{labels[sense]}")
    return np.array(names)[rows]


def nearest_label(name: str) -> str:
    return match[1] if (match := NEW.fullmatch(name)) else name
