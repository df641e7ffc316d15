"""Logistic regression on binary features.

scikit-learn's can pull the weights only towards zero, and refuses labels that are all the same.
"""

import numpy as np
from numpy.typing import NDArray

OPTIONS = {"maxiter": 300, "ftol": 1e-5}

Floats = NDArray[np.float64]


def fit(features: NDArray[np.int32], labels: Floats, prior: Floats, l2: float) -> Floats:
    """Give weights for each column of `labels`. A row of `features` lists the features that an item has."""
    from scipy.optimize import minimize  # slow to import, and prediction needs none of it
    from scipy.sparse import csr_array
    from scipy.special import expit

    items, width = features.shape
    entries = (np.ones(features.size), features.ravel(), np.arange(items + 1) * width)
    matrix = csr_array(entries, (items, len(prior)))

    def loss(change: Floats, column: int) -> tuple[float, Floats]:
        logits, wanted = matrix @ (prior[:, column] + change), labels[:, column]
        value = np.logaddexp(0, logits).sum() - logits @ wanted + l2 * (change @ change) / 2
        return value, matrix.T @ (expit(logits) - wanted) + l2 * change

    changes = [
        minimize(loss, np.zeros(len(prior)), (column,), "L-BFGS-B", jac=True, options=OPTIONS).x
        for column in range(labels.shape[1])
    ]
    return prior + np.stack(changes, 1)
