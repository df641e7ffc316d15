"""Automatic scores against people's verdicts: how well they agree, and the curves from one to the other."""

import logging
from collections.abc import Iterator, Mapping
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from baselines.detox.scorers.curves import FACTORS, Curve
from baselines.detox.verbs.votes import calibration
from baselines.detox.verbs.votes.automatic import Automatic
from baselines.detox.verbs.votes.intervals import Numbers, auc
from baselines.detox.verbs.votes.pools import Item
from baselines.detox.verbs.votes.study import Study

MIN_SYSTEMS = 3  # two always correlate perfectly

log = logging.getLogger(__name__)


class Pairs(NamedTuple):
    """The items that have both a score and a verdict."""

    scores: Numbers
    is_good: NDArray[np.bool_]
    sources: list[str]

    @property
    def has_both_verdicts(self) -> bool:
        return bool(self.is_good.any() and not self.is_good.all())


def _pairs(study: Study, scores: Mapping[Item, float], human: str) -> Pairs:
    is_good = study.is_good[human]
    items = [item for item in study.items if item in scores and item in is_good]
    return Pairs(
        np.array([scores[item] for item in items], float),
        np.array([is_good[item] for item in items], bool),
        list(map(study.source_of, items)),
    )


def by_item(study: Study, automatic: Automatic) -> Iterator[dict[str, Any]]:
    for name, scores in automatic.scores.items():
        for human in study.is_good:
            pairs = _pairs(study, scores, human)
            area, interval = auc(*pairs) if pairs.has_both_verdicts else (None, None)
            figures = {"auc": area, "interval": interval, "spearman": _spearman(pairs.scores, pairs.is_good)}
            yield {"automatic": name, "human": human, "items": len(pairs.scores), **figures}


def by_system(study: Study, automatic: Automatic) -> Iterator[dict[str, Any]]:
    """Correlate the systems' mean scores with their human scores, on the items that have both."""
    for name, scores in automatic.scores.items():
        for human, is_good in study.is_good.items():
            shared = ([i for i in items if i in scores and i in is_good] for items in study.systems.values())
            means = [[fmean(side[i] for i in own) for side in (scores, is_good)] for own in shared if own]
            if len(means) >= MIN_SYSTEMS:
                correlation = _spearman(*np.transpose(means))
                yield {"automatic": name, "human": human, "systems": len(means), "spearman": correlation}


def calibrate(study: Study, automatic: Automatic, folds: int) -> tuple[dict[str, Curve], dict[str, Any]]:
    """Give a curve for each factor that can have one, and its cross-validation."""
    curves, checks = {}, {}
    judged = [factor for factor in FACTORS if factor in study.is_good]
    if not (factors := [factor for factor in judged if factor in automatic.raw]):
        log.info("No curve is fitted. That needs an automatic score named %s.", " or ".join(judged))
    for factor in factors:
        pairs = _pairs(study, automatic.raw[factor], factor)
        if not pairs.has_both_verdicts or len(set(pairs.sources)) < 2:
            log.warning("%s gets no curve. That needs good and bad verdicts, on two or more sources.", factor)
            continue
        verdicts = pairs.is_good.astype(float)
        curves[factor] = calibration.fit(pairs.scores, verdicts, automatic.scorers.get(factor, ""))
        checks[factor] = calibration.cross_validate(pairs.scores, verdicts, pairs.sources, folds)
    return curves, checks


def _spearman(first: ArrayLike, second: ArrayLike) -> float | None:
    from scipy.stats import spearmanr  # slow to import

    sides = np.array([first, second], float)
    return float(spearmanr(*sides).statistic) if sides.size and np.ptp(sides, axis=1).all() else None
