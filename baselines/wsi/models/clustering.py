"""The clustering step that baselines share, and choosing its settings by their ARI."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.preprocessing import normalize

Matrix = NDArray[Any]
Labels = NDArray[Any]

LINKAGES = ("average", "ward")
SAMPLE_SHARE, MAX_SAMPLE = 0.7, 500  # of a word's contexts, in each clustering that votes
MIN_TO_SAMPLE = 6


class Setting(NamedTuple):
    view: str  # which of the baseline's representations is clustered
    linkage: str
    max_senses: int


def similarities(vectors: Any, *, centred: bool = False) -> Matrix:
    """Give pairwise cosines. `centred` first subtracts the mean, which all contexts of a word share."""
    cosines: Matrix = cosine_similarity(vectors - vectors.mean(0) if centred else vectors)
    return cosines.astype(np.float64)


def partly_centred(vectors: Matrix, share: float) -> Matrix:
    """Give cosines after subtracting a share of the mean. Subtracting it all would split a dominant sense."""
    units = normalize(vectors)
    return similarities(units - share * units.mean(0))


def smoothed(similarity: Matrix, neighbours: int) -> Matrix:
    """Give the cosines that result when each context's vector gets the mean of its nearest ones added.

    That pulls an outlier towards a sense, where it would otherwise become a cluster of its own.
    """
    size = len(similarity)
    if not (count := min(neighbours, size - 1)):
        return similarity
    others = np.where(np.eye(size, dtype=bool), -np.inf, similarity)
    rows, mixing = np.arange(size), sparse.eye_array(size)
    for _ in range(count):  # unlike argpartition, argmax gives a tie to the first
        nearest = others.argmax(1)
        mixing += sparse.csr_array((np.full(size, 1 / count), (rows, nearest)), (size, size))
        others[rows, nearest] = -np.inf
    return cosines_of(mixing @ (mixing @ similarity).T)


def cosines_of(products: Matrix) -> Matrix:
    norms = np.sqrt(products.diagonal().clip(min=1e-12))
    cosines: Matrix = products / np.outer(norms, norms)
    return cosines


def partitions(
    similarity: Matrix, linkage: str, limits: Sequence[int], min_silhouette: float | None = None
) -> Iterator[Labels]:
    """For each limit on the number of clusters, yield the cut of the tree that has the best silhouette.

    One cluster has no silhouette, so it wins if no cut beats `min_silhouette`.
    """
    size = len(similarity)
    cuts = {1: (-np.inf if min_silhouette is None else min_silhouette, np.ones(size, int))}
    if size > 2:  # a silhouette needs two clusters, and one with two members
        distances = (1 - similarity).clip(min=0)
        np.fill_diagonal(distances, 0)
        condensed = squareform(distances, checks=False)
        tree = hierarchy.linkage(np.sqrt(2 * condensed) if linkage == "ward" else condensed, linkage)
        for count in range(2, min(max(limits), size - 1) + 1):
            labels = _in_order(hierarchy.fcluster(tree, count, "maxclust"))
            if labels.max() > 1:
                cuts[count] = (silhouette(distances, labels), labels)
    for limit in limits:
        yield max((cut for count, cut in cuts.items() if count <= limit), key=lambda cut: cut[0])[1]


def voted_partitions(
    similarity: Matrix, linkage: str, limits: Sequence[int], min_silhouette: float | None, samples: int
) -> Iterator[Labels]:
    """Partition several samples of the contexts, and join the contexts that most of them put together.

    A single tree hangs on a few outliers, and so does the number of clusters that it suggests.
    """
    size, chance = len(similarity), np.random.default_rng(0)
    if not samples or size < MIN_TO_SAMPLE:
        yield from partitions(similarity, linkage, limits, min_silhouette)
        return
    votes = np.empty((len(limits), size, samples), int)
    for sample in range(samples):
        rows = np.sort(chance.choice(size, min(round(SAMPLE_SHARE * size), MAX_SAMPLE), replace=False))
        to_sample = similarity[:, rows]
        cuts = partitions(to_sample[rows], linkage, limits, min_silhouette)
        for own, labels in zip(votes, cuts, strict=True):
            member = members(labels)
            own[:, sample] = (to_sample @ member / member.sum(0)).argmax(1)  # the rest join the nearest
            own[rows, sample] = member.argmax(1)
    for limit, own in zip(limits, votes, strict=True):
        tree = hierarchy.linkage(pdist(own, "hamming"), "average")
        labels = hierarchy.fcluster(tree, 0.5, "distance")
        yield _in_order(labels if labels.max() <= limit else hierarchy.fcluster(tree, limit, "maxclust"))


def members(labels: Labels) -> Matrix:
    """Give a one-hot row for each context: (contexts, clusters)."""
    rows: Matrix = np.equal.outer(labels, np.unique(labels)).astype(float)
    return rows


def silhouette(distances: Matrix, labels: Labels) -> float:
    """Equal to scikit-learn's, whose checks of its input would be most of the time that voting takes."""
    member = members(labels)
    sums, others = distances @ member, member @ member.sum(0) - 1
    inner = (sums * member).sum(1) / others.clip(min=1)
    outer = np.where(member, np.inf, sums / member.sum(0)).min(1)
    return float(((others > 0) * (outer - inner) / np.maximum(inner, outer).clip(min=1e-300)).mean())


def _in_order(labels: Labels) -> Labels:
    """Number clusters by their first members: SciPy's own numbers change with a device's rounding."""
    numbers = {label: number for number, label in enumerate(dict.fromkeys(labels), 1)}
    return np.array([numbers[label] for label in labels])


def best_setting(
    scores: Mapping[str, Mapping[Setting, float]], default: Setting, without: str = "", margin: float = 0
) -> Setting:
    """`scores` has each word's weighted ARI under each setting. A tie goes to the default.

    So does any gain under `margin` standard errors, which come from how the gain varies between words.
    """
    words = sorted(scores.keys() - {without})
    totals = {default: 0.0}
    for word in words:
        for setting, score in scores[word].items():
            totals[setting] = totals.get(setting, 0.0) + score

    def is_clear(setting: Setting) -> bool:
        gains = np.array([scores[word].get(setting, 0) - scores[word].get(default, 0) for word in words])
        return len(gains) > 1 and bool(gains.mean() >= margin * gains.std(ddof=1) / len(gains) ** 0.5)

    return max((s for s in totals if not margin or s == default or is_clear(s)), key=totals.__getitem__)
