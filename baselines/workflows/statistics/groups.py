"""Groups of ranks that a paired test cannot tell apart."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baselines.core.interfaces import Metric, Rows
from baselines.workflows.statistics import draws
from baselines.workflows.statistics.resampling import LEVEL, RESAMPLES

BLOCKS = 256
TAIL_SWAPS = 10  # chance alone would put this many of the swaps past the corrected level


def rank_groups(metric: Metric[Any, Any], ranked: Sequence[Rows], name: str, seed: int = 0) -> list[int]:
    """Number the groups from 1. A system opens a new one if the best of the last group beats it.

    The ranking chose which pairs are tested, so Bonferroni's correction counts all the pairs.
    """
    level = (1 - LEVEL) / max(len(ranked) * (len(ranked) - 1), 1)  # for one side of one pair
    groups, best = [1], ranked[0]
    for rows in ranked[1:]:
        is_beaten = _is_significant(metric.sign_of(name) * _leads(metric, best, rows, name), level, seed)
        groups.append(groups[-1] + is_beaten)
        best = rows if is_beaten else best
    return groups


def _leads(metric: Metric[Any, Any], first: Rows, second: Rows, name: str) -> NDArray[np.float64]:
    """Deal the units into blocks, and give each block's share in the first system's lead.

    That is how the score of both systems' pooled rows changes with whose rows the block has. Swapping the
    block's rows only flips its sign, so thousands of swaps need no more scoring, and the test stays exact.
    """
    blocks = min(BLOCKS, units := len(first))
    owners = np.arange(units) % blocks

    def pools(chunk: range) -> draws.Counts:
        lines = np.array(chunk)[:, None]
        favour = (owners == lines % blocks) * np.where(lines < blocks, 1, -1).astype(np.int8)
        return np.hstack([1 + favour, 1 - favour])

    rows = [*draws.in_order(first), *draws.in_order(second)]
    [samples] = draws.score_draws(metric, [rows], map(pools, draws.chunks(2 * blocks, units)), only=name)
    return np.nan_to_num(samples[name][:blocks] - samples[name][blocks:])


def _is_significant(leads: NDArray[np.float64], level: float, seed: int) -> bool:
    """Run a one-sided permutation test, and stop as soon as its answer is known."""
    leads = leads[np.abs(leads) > 1e-14]
    if (lead := leads.sum()) <= 0:
        return False
    if np.exp(-(lead**2) / (2 * leads @ leads)) <= level:  # Hoeffding's bound on the p-value
        return True
    random, as_large = np.random.default_rng(seed), 0
    rounds = int(np.ceil(TAIL_SWAPS / level / RESAMPLES))
    for _ in range(rounds):
        bits = random.integers(256, size=(RESAMPLES, len(leads) // 8 + 1), dtype=np.uint8)
        given_up = np.unpackbits(bits, axis=1, count=len(leads)) @ leads
        as_large += int(np.sum(given_up <= 1e-9 * lead))  # rounding must not break a tie
        if (1 + as_large) / (1 + rounds * RESAMPLES) > level:
            return False
    return True
