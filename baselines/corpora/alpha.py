"""Krippendorff's alpha: how far annotators agree beyond chance, however many of them label each item."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import accumulate

# Krippendorff's own thresholds: rely on data from the first, and draw tentative conclusions from the second.
RELIABLE, TENTATIVE = 0.8, 0.667


def alpha(items: Iterable[Iterable[Hashable]], order: Sequence[Hashable] | None = None) -> float | None:
    """Each item is the labels that it got. They are nominal, or ordinal if `order` lists them all by rank.

    Give None where alpha is undefined: no item has two labels, or all of those labels are the same.
    """
    counted = [counts for counts in map(Counter, items) if counts.total() > 1]
    totals: Counter[Hashable] = Counter()
    for counts in counted:
        totals.update(counts)
    if len(totals) < 2:
        return None
    ends = accumulate(totals[label] for label in order or ())
    ranks = {label: end - totals[label] / 2 for label, end in zip(order or (), ends, strict=True)}

    def disagreement(counts: Counter[Hashable]) -> float:
        """Sum the distances within all pairs of these labels, in time linear in the number of labels."""
        size = counts.total()
        if order is None:
            return (size**2 - sum(count**2 for count in counts.values())) / (size - 1)
        mean = sum(count * ranks[label] for label, count in counts.items()) / size
        return 2 * size * sum(n * (ranks[label] - mean) ** 2 for label, n in counts.items()) / (size - 1)

    return 1 - sum(map(disagreement, counted)) / disagreement(totals)


def describe_alpha(value: float) -> str:
    return "high" if value >= RELIABLE else "moderate" if value >= TENTATIVE else "low"
