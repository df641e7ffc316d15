"""Refitting one word's senses to a set of its contexts, by EM under AdaGram's likelihood and prior.

The tree's nodes stay fixed. A sense's vector has a Gaussian prior around the one that the corpus gave it.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit, log_expit, softmax

from baselines.wsi.models.adagram.model import SenseModel, expected_shares

Array = NDArray[Any]
Sides = tuple[list[int], list[int]]  # the known words to the left and to the right, each from the nearest

MIN_REFITTED = 6  # contexts: fewer are labelled better by the corpus's senses
PRECISION = 3  # of the prior on a vector
CONTEXT_WEIGHT = 8  # a context counts as this many words, as a training window does, however long it is
HALF_WEIGHT_DISTANCE = 5  # in words
ITERATIONS, SHIFT_ITERATIONS = 15, 5


class Fit(NamedTuple):
    labels: list[int]  # each context's sense
    shares: dict[int, float]  # by sense, as the vectors are
    vectors: dict[int, torch.Tensor]


class Likelihood:
    """Each context's log-likelihood under the hierarchical softmax, as a function of a sense's vector."""

    def __init__(self, model: SenseModel, word: int, contexts: Sequence[Sides]) -> None:
        assert model.kept is not None
        places = [
            (row, other, distance)
            for row, sides in enumerate(contexts)
            for side in sides
            for distance, other in enumerate(side)
            if other != word
        ]
        rows, words, distances = np.array(places, int).reshape(-1, 3).T
        # A word counts by its chance of surviving subsampling, since the nodes were trained on the survivors.
        weights = model.kept.numpy()[words] / (1 + distances / HALF_WEIGHT_DISTANCE)
        weights *= CONTEXT_WEIGHT / np.bincount(rows, weights)[rows]
        self.sizes = np.bincount(rows, weights, len(contexts))

        p = model.parameters
        paths, signs = (table[words.tolist()].cpu().numpy() for table in (p.paths, p.signs))
        tokens, depths = signs.nonzero()
        met, columns = np.unique(paths[tokens, depths], return_inverse=True)
        self._nodes = p.nodes[met.tolist()].cpu().double().numpy()
        self._visits, lefts = (
            sparse.csr_array((values, (rows[tokens], columns)), (len(contexts), len(met)))
            for values in (weights[tokens], weights[tokens] * (signs[tokens, depths] > 0))
        )
        self._linear = lefts @ self._nodes  # log σ(x) is x + log σ(-x)

    def __call__(self, vector: Array) -> Array:
        return np.asarray(self._linear @ vector + self._visits @ log_expit(-self._nodes @ vector))

    def gradients(self, vector: Array) -> Array:
        return np.asarray(self._linear - self._visits @ (expit(self._nodes @ vector)[:, None] * self._nodes))

    def curvature(self, vector: Array) -> Array:
        """Give minus the Hessian, for one word of context."""
        left = expit(self._nodes @ vector)
        spread = self._visits.sum(0) * left * (1 - left) / max(self.sizes.sum(), 1)
        return np.asarray((self._nodes.T * spread) @ self._nodes)


class Newton:
    """Newton's method for a sense's vector. One Hessian, taken at `vector`, serves all senses and steps."""

    def __init__(self, likelihood: Likelihood, vector: Array) -> None:
        self._likelihood = likelihood
        self._curvatures, self._axes = np.linalg.eigh(likelihood.curvature(vector))

    def step(self, vector: Array, centre: Array, posteriors: Array) -> Array:
        """Move towards the best vector for the weighted contexts, under a prior at `centre`."""

        def objective(at: Array) -> float:
            return float(posteriors @ self._likelihood(at) - PRECISION / 2 * np.sum((at - centre) ** 2))

        gradient = posteriors @ self._likelihood.gradients(vector) - PRECISION * (vector - centre)
        precisions = PRECISION + posteriors @ self._likelihood.sizes * self._curvatures
        step, before = self._axes @ (gradient @ self._axes / precisions), objective(vector)
        tries = (vector + step / 2**halvings for halvings in range(10))  # a whole step may overshoot
        return next((at for at in tries if objective(at) >= before), vector)

    def held_out(self, vector: Array, posteriors: Array) -> Array:
        """Approximate each context's log-likelihood under a vector that was fitted to the others alone.

        Otherwise a context would stay with its first sense, whose vector has learned its very words.
        """
        sizes, weights = self._likelihood.sizes[:, None], posteriors[:, None]
        gradients = self._likelihood.gradients(vector) @ self._axes
        pulls = weights * gradients / (PRECISION + (posteriors @ sizes - weights * sizes) * self._curvatures)
        gains = pulls * (gradients + sizes * self._curvatures * pulls / 2)
        return np.asarray(self._likelihood(vector) - gains.sum(1))


def refit(model: SenseModel, word: int, contexts: Sequence[Sides]) -> Fit:
    """Start from the senses that the corpus uses, and keep their numbers."""
    order = sorted(range(len(contexts)), key=contexts.__getitem__)  # or rounding would follow the rows' order
    likelihood, used = Likelihood(model, word, [contexts[row] for row in order]), model.used(word)
    learned = model.parameters.senses[word, list(used)].cpu().double().numpy()
    posteriors = softmax(np.log([*used.values()]) + np.stack(list(map(likelihood, learned)), 1), 1)

    # What all the contexts share, such as their genre, moves every sense alike.
    shifted = mean = np.average(learned, 0, [*used.values()])
    newton = Newton(likelihood, mean)
    for _ in range(SHIFT_ITERATIONS):
        shifted = newton.step(shifted, mean, np.ones(len(contexts)))
    newton, centres = Newton(likelihood, shifted), learned + shifted - mean

    def shares(counts: Array) -> Array:
        return expected_shares(torch.from_numpy(counts), model.alpha).numpy()

    vectors = list(centres)
    for _ in range(ITERATIONS):
        vectors = list(map(newton.step, vectors, centres, posteriors.T))
        scores = np.stack(list(map(newton.held_out, vectors, posteriors.T)), 1)
        posteriors = softmax(np.log(shares(posteriors.sum(0) - posteriors)) + scores, 1)
    return Fit(
        np.array([*used])[posteriors.argmax(1)][np.argsort(order)].tolist(),
        dict(zip(used, shares(posteriors.sum(0)).tolist(), strict=True)),
        {sense: torch.from_numpy(vector).float() for sense, vector in zip(used, vectors, strict=True)},
    )
