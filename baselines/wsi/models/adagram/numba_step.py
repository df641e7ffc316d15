"""AdaGram's step for a CPU: a token at a time, on threads that share the parameters without locks."""

import math
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits
from torch import Tensor

from baselines.corpora.corpus import LINE_END
from baselines.wsi.models.adagram.model import MIN_POSTERIOR, Parameters

Array = NDArray[Any]
compiled = numba.njit(nogil=True, cache=True, error_model="numpy", fastmath={"reassoc", "contract", "nsz"})

# log σ and σ are read from a table: an exp and a log for each node would cost more than all the rest.
REACH, POINTS_PER_UNIT = 16, 128
_GRID = np.arange(-REACH * POINTS_PER_UNIT, REACH * POINTS_PER_UNIT + 2) / POINTS_PER_UNIT
_CURVES = np.stack([-np.logaddexp(0, -_GRID), 1 / (1 + np.exp(-_GRID))], 1).astype(np.float32)
LOG_SIGMOID, SIGMOID = 0, 1


def learn(p: Parameters, tokens: Tensor, window: int, alpha: float, rate: float, threads: int) -> float:
    """Learn from each token, and give the sum of their expected log-likelihoods."""
    learned = p.senses.numpy(), p.nodes.numpy(), p.counts.numpy()
    fixed = p.frequencies.numpy(), p.paths.numpy(), p.signs.numpy(), tokens.numpy()
    bounds = np.linspace(0, len(tokens), threads + 1, dtype=int)

    def learn_part(start: int, stop: int) -> float:
        return float(_learn(*learned, *fixed, start, stop, window, float(alpha), float(rate)))

    with threadpool_limits(1, "blas"), ThreadPoolExecutor(threads) as pool:  # or each would start more
        return sum(pool.map(learn_part, bounds[:-1], bounds[1:]))


@compiled
def _learn(
    senses: Array, nodes: Array, counts: Array, frequencies: Array, paths: Array, signs: Array,
    tokens: Array, start: int, stop: int, window: int, alpha: float, rate: float,
) -> float:  # fmt: skip
    most = 2 * window * paths.shape[1]
    slots = np.full(len(nodes), -1, np.int32)
    met, visits, rights = np.empty(most, np.int32), np.empty(most, np.float32), np.empty(most, np.float32)
    block = np.empty((most, nodes.shape[1]), np.float32)  # the nodes met, side by side for BLAS
    likelihoods, posteriors = np.empty(senses.shape[1]), np.empty(senses.shape[1])
    total = 0.0
    for position in range(start, stop):
        word = tokens[position]
        if word == LINE_END:
            continue
        size = _gather_nodes(paths, signs, tokens, position, window, slots, met, visits, rights)
        for slot, node in enumerate(met[:size]):
            for d in range(block.shape[1]):
                block[slot, d] = nodes[node, d]
        dots = senses[word] @ block[:size].T
        _score_senses(dots, visits, rights, likelihoods)
        _infer_posteriors(counts[word], alpha, likelihoods, posteriors)
        _to_steps(dots, visits, rights, posteriors, rate)
        _climb(senses[word], nodes, met[:size], block[:size], dots)
        for k in range(len(posteriors)):
            counts[word, k] += rate * (frequencies[word] * posteriors[k] - counts[word, k])
            total += posteriors[k] * likelihoods[k]
    return total


@compiled
def _gather_nodes(
    paths: Array, signs: Array, tokens: Array, position: int, window: int,
    slots: Array, met: Array, visits: Array, rights: Array,
) -> int:  # fmt: skip
    """List each node on the window's paths once, with its visits and its turns of sign -1: paths overlap."""
    size = 0
    for direction in (-1, 1):
        for distance in range(1, window + 1):
            place = position + direction * distance
            if not 0 <= place < len(tokens) or tokens[place] == LINE_END:
                break
            word = tokens[place]
            for depth in range(paths.shape[1]):
                if signs[word, depth] == 0:
                    break
                node = paths[word, depth]
                if slots[node] < 0:
                    slots[node], met[size], visits[size], rights[size] = size, node, 0, 0
                    size += 1
                visits[slots[node]] += 1
                rights[slots[node]] += signs[word, depth] < 0
    for slot in range(size):
        slots[met[slot]] = -1
    return size


@compiled
def _score_senses(dots: Array, visits: Array, rights: Array, likelihoods: Array) -> None:
    for k in range(len(dots)):
        likelihood = 0.0
        for slot in range(dots.shape[1]):  # log σ(-x) is log σ(x) - x
            dot = dots[k, slot]
            likelihood += visits[slot] * (_curve(LOG_SIGMOID, dot) + min(dot + REACH, 0)) - rights[slot] * dot
        likelihoods[k] = likelihood


@compiled
def _infer_posteriors(counts: Array, alpha: float, likelihoods: Array, posteriors: Array) -> None:
    remaining, left = counts.sum(), 0.0
    for k in range(len(counts) - 1):
        remaining = max(remaining - counts[k], 0.0)
        own, later = 1 + counts[k], alpha + remaining
        whole = _digamma(own + later)
        posteriors[k] = left + _digamma(own) - whole + likelihoods[k]
        left += _digamma(later) - whole
    posteriors[-1] = left + likelihoods[-1]
    posteriors -= posteriors.max()
    np.exp(posteriors, posteriors)
    posteriors /= posteriors.sum()


@compiled
def _to_steps(dots: Array, visits: Array, rights: Array, posteriors: Array, rate: float) -> None:
    """Replace each dot product with the rate times its gradient."""
    for k in range(len(dots)):
        if posteriors[k] < MIN_POSTERIOR:
            dots[k] = 0
            continue
        for slot in range(dots.shape[1]):
            slope = visits[slot] * (1 - _curve(SIGMOID, dots[k, slot])) - rights[slot]
            dots[k, slot] = rate * posteriors[k] * slope


@compiled
def _climb(own: Array, nodes: Array, met: Array, block: Array, steps: Array) -> None:
    """Take the step for the senses and the nodes, each from the values that the other had before it."""
    change = steps @ block
    np.dot(steps.T, own, block)
    own += change
    for slot, node in enumerate(met):
        for d in range(block.shape[1]):
            nodes[node, d] += block[slot, d]


@compiled
def _curve(curve: int, x: float) -> Any:
    clamped = x if -REACH < x < REACH else math.copysign(REACH, x)  # NaN too must stay inside the table
    place = (clamped + REACH) * POINTS_PER_UNIT
    below = int(place)
    return _CURVES[below, curve] + (place - below) * (_CURVES[below + 1, curve] - _CURVES[below, curve])


@compiled
def _digamma(x: float) -> float:
    shift = 0.0
    while x < 6:  # where the asymptotic series is good to nine places
        shift, x = shift - 1 / x, x + 1
    y = 1 / (x * x)
    return shift + math.log(x) - 0.5 / x - y * (1 / 12 - y * (1 / 120 - y / 252))
