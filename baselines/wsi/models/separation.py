"""How clearly a word's clusters differ. A word whose clusters hardly do gets one sense.

The silhouette cannot tell: it is as high for a chance split of a few contexts as for a true one of many.
"""

import numpy as np

from baselines.wsi.models.clustering import Labels, Matrix, cosines_of, members


def separation(similarity: Matrix, labels: Labels) -> float:
    """Give the geometric mean of the gap between the clusters and the spread of the similarities."""
    return geometric_mean(gap(similarity, labels), spread(similarity))


def centred_separation(similarity: Matrix, labels: Labels) -> float:
    """Centring frees it of a model's scale."""
    return shrunk(separation(cosines_of(_centred(similarity)), labels), len(labels), half_at=12)


def shrunk(value: float, contexts: int, *, half_at: int) -> float:
    """A few contexts can always be split somehow, so their separation counts for less."""
    return value * contexts / (contexts + half_at)


def geometric_mean(first: float, second: float) -> float:
    return float(np.sqrt(max(first, 0) * max(second, 0)))


def gap(similarity: Matrix, labels: Labels) -> float:
    """Give the mean similarity within clusters, less that between them."""
    sums, pairs = _blocks(similarity, labels)
    within = sums.trace() / max(pairs.trace(), 1)
    return float(within - (sums.sum() - sums.trace()) / (pairs.sum() - pairs.trace()))


def widest_gap(similarity: Matrix, labels: Labels) -> float:
    """Give the share of their inner similarity that the two least alike clusters lack between them.

    Similarities must not be negative. A lone context has no inner one, and is left out.
    """
    sums, pairs = _blocks(similarity, labels)
    kept = np.ix_(*[pairs.diagonal() > 0] * 2)
    return float(1 - cosines_of(sums[kept] / pairs[kept] + 1e-6).min(initial=1))


def spread(similarity: Matrix) -> float:
    """Give the standard deviation over pairs, once what all contexts share is taken out."""
    return float(_centred(similarity)[~np.eye(len(similarity), dtype=bool)].std())


def _centred(products: Matrix) -> Matrix:
    means = products.mean(0)
    centred: Matrix = products - means - means[:, None] + means.mean()
    return centred


def _blocks(similarity: Matrix, labels: Labels) -> tuple[Matrix, Matrix]:
    """For each two clusters, add up the similarities of their contexts, and count them."""
    member = members(labels)
    sizes = member.sum(0)
    sums = member.T @ similarity @ member - np.diag(similarity.diagonal() @ member)
    return sums, np.outer(sizes, sizes) - np.diag(sizes)
