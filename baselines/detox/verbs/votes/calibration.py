"""Fitting a curve from a scorer's outputs to people's verdicts, and cross-validating it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from baselines.core.digests import digest
from baselines.detox.scorers.curves import Curve
from baselines.detox.verbs.votes.intervals import Numbers

BINS = 10


def fit(scores: Numbers, verdicts: Numbers, scorer: str = "") -> Curve:
    """A verdict is 1 if it is good, and otherwise 0."""
    from sklearn.isotonic import IsotonicRegression  # slow to import

    model = IsotonicRegression(y_min=0, y_max=1, out_of_bounds="clip").fit(scores, verdicts)
    return Curve(model.X_thresholds_, np.maximum.accumulate(model.y_thresholds_), scorer)


def assign_folds(sources: Sequence[str], folds: int) -> list[int]:
    """Keep a source's rewrites together. Hashes shuffle the sources, whatever their order in the file."""
    numbers = {source: n % folds for n, source in enumerate(sorted(set(sources), key=digest))}
    return [numbers[source] for source in sources]


def cross_validate(scores: Numbers, verdicts: Numbers, sources: Sequence[str], folds: int) -> dict[str, Any]:
    """Compare the curve's held-out predictions with the raw scores, and with the training folds' mean."""
    fold_of = np.array(assign_folds(sources, folds))
    by_curve, constant = np.empty(len(scores)), np.empty(len(scores))
    for held in (fold_of == fold for fold in np.unique(fold_of)):
        by_curve[held] = fit(scores[~held], verdicts[~held])(scores[held])
        constant[held] = verdicts[~held].mean()
    predictions = {"curve": by_curve, "raw": scores, "constant": constant}
    bin_of = np.minimum(
        (by_curve * BINS + 1e-9).astype(int), BINS - 1
    )  # rounding must not move .7 down a bin
    return {
        "items": len(scores),
        "bad": int((verdicts == 0).sum()),
        "folds": int(fold_of.max()) + 1,
        "squared_error": {name: float(np.mean((p - verdicts) ** 2)) for name, p in predictions.items()},
        "bins": [
            {
                "from": number / BINS,
                "to": (number + 1) / BINS,
                "items": int((bin_of == number).sum()),
                "mean_prediction": float(by_curve[bin_of == number].mean()),
                "mean_verdict": float(verdicts[bin_of == number].mean()),
            }
            for number in np.unique(bin_of).tolist()
        ],
    }
