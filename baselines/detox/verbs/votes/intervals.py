"""95% intervals in closed form. Items are grouped by their source, since its rewrites resemble each other."""

from collections.abc import Sequence
from math import log, sqrt
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

Z = NormalDist().inv_cdf(0.975)
FEW_VERDICTS = 5  # with fewer good or bad ones, an AUC gets no interval

Numbers = NDArray[np.float64]


def share_interval(outcomes: Sequence[bool], sources: Sequence[str]) -> list[float]:
    """Wilson's interval. Kish's design effect gives the number of independent items that these are worth."""
    share = sum(outcomes) / len(outcomes)
    errors = np.array(outcomes, float) - share
    size = float(len(set(sources)))  # if all agree, the data cannot show that a source's rewrites differ
    if errors.any():
        size = len(outcomes) / max(1.0, _grouped_squares(errors, sources) / float(errors @ errors))
    middle, half = share + Z**2 / (2 * size), Z * sqrt(share * (1 - share) / size + (Z / (2 * size)) ** 2)
    low, high = ((middle + sign * half) / (1 + Z**2 / size) for sign in (-1, 1))
    return [0.0 if share == 0 else low, 1.0 if share == 1 else high]


def auc(
    scores: Numbers, is_good: NDArray[np.bool_], sources: Sequence[str]
) -> tuple[float, list[float] | None]:
    """Give the chance that a good item outscores a bad one, with DeLong's interval on the logit scale."""
    good, bad = scores[is_good], scores[~is_good]
    wins, losses = _share_below(good, bad), _share_below(-bad, -good)
    area, groups = float(wins.mean()), len(set(sources))
    influence = np.zeros(len(scores))
    influence[is_good], influence[~is_good] = (wins - area) / len(good), (losses - area) / len(bad)
    if min(len(good), len(bad), groups) < FEW_VERDICTS or not influence.any():
        return area, None
    spread = Z * sqrt(_grouped_squares(influence, sources) * groups / (groups - 1)) / (area * (1 - area))
    return area, [float(1 / (1 + np.exp(side - log(area / (1 - area))))) for side in (spread, -spread)]


def _share_below(values: Numbers, others: Numbers) -> Numbers:
    """A tie counts as a half."""
    ordered = np.sort(others)
    return (ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right")) / (2 * len(others))


def _grouped_squares(values: Numbers, sources: Sequence[str]) -> float:
    numbers: dict[str, int] = {}
    sums = np.bincount([numbers.setdefault(source, len(numbers)) for source in sources], values)
    return float(sums @ sums)
