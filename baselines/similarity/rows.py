"""A row of the metric's statistics, which holds a first word's pairs, and the scores of its totals."""

from collections.abc import Iterator, Mapping

Row = Mapping[str, float]
SUMS = ("pairs", "known", "correct")


def points_of(row: Row) -> Iterator[tuple[float, float]]:
    count = sum(key.startswith("gold ") for key in row)
    return ((row[f"gold {number}"], row[f"rank {number}"]) for number in range(count))


def named_scores(any_row: Row, agreement: float, totals: Row) -> dict[str, float]:
    scores = {"spearman" if any_row["graded"] else "average_precision": agreement}
    scores["coverage"] = totals["known"] / totals["pairs"]
    return scores | ({"accuracy": totals["correct"] / totals["pairs"]} if "correct" in any_row else {})
