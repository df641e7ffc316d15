"""Logistic regression on binary features.

scikit-learn's can pull the weights only towards zero, and refuses labels that are all the same.
"""

import numpy as np
from numpy.typing import NDArray

OPTIONS = {"maxiter": 300, "ftol": 1e-5}
ITEMS_AT_ONCE = 10_000  # bounds the memory that a long text takes

Floats = NDArray[np.float64]


def logits_of(features: NDArray[np.int32], weights: Floats) -> Floats:
    """A row of `features` lists the features that an item has."""
    logits = np.empty((len(features), weights.shape[1]))
    for start in range(0, len(features), ITEMS_AT_ONCE):
        part = slice(start, start + ITEMS_AT_ONCE)
        logits[part] = weights.take(features[part].T, axis=0).sum(0)
    return logits


def fit(features: NDArray[np.int32], labels: Floats, prior: Floats, l2: float) -> Floats:
    """Give weights for each column of `labels`. The penalty pulls them towards `prior`. NaN is no label."""
    from scipy.optimize import minimize  # slow to import, and prediction needs none of it
    from scipy.sparse import csr_array
    from scipy.special import expit

    items, width = features.shape
    entries = (np.ones(features.size), features.ravel(), np.arange(items + 1) * width)
    matrix = csr_array(entries, (items, len(prior)))
    known, labels = ~np.isnan(labels), np.nan_to_num(labels)

    def loss(change: Floats, column: int) -> tuple[float, Floats]:
        logits, wanted = matrix @ (prior[:, column] + change), labels[:, column]
        value = (
            (np.logaddexp(0, logits) * known[:, column]).sum() - logits @ wanted + l2 * (change @ change) / 2
        )
        return value, matrix.T @ (expit(logits) * known[:, column] - wanted) + l2 * change

    changes: list[Floats] = [
        minimize(loss, np.zeros(len(prior)), (column,), "L-BFGS-B", jac=True, options=OPTIONS).x
        for column in range(labels.shape[1])
    ]
    return prior + np.stack(changes, 1)
