"""Spearman's correlation for graded gold and average precision for labels, under either protocol.

It uses only the standard library, which is all that a competition's scoring program has.
"""

import logging
import statistics
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate

from baselines.core.errors import UserError
from baselines.core.interfaces import Examples, Metric, Rows
from baselines.similarity.pairs import Pair, Score, are_labels, by_first_word
from baselines.similarity.rows import SUMS, Row, named_scores, points_of

# A pair with an unknown word scores 0 under the first protocol, and is dropped under the other.
RUSSE, NAEVAL = "russe", "naeval"
SIGNATURES = {RUSSE: "russe2015-unknown-as-0", NAEVAL: "naeval-unknown-dropped"}

log = logging.getLogger(__name__)


class RankAgreement(Metric[Pair, Score, float]):
    """A row is a first word, with the gold and the rank of each of its scored pairs.

    A rank is a share of the whole set. Unlike two systems' own numbers, their ranks have one scale, so the
    paired test can swap their rows.
    """

    main = "average_precision"
    scores_gold = True
    signature = f"similarity|{SIGNATURES[RUSSE]}"

    def signature_of(self, examples: Examples[Pair, float]) -> str:
        return f"similarity|{SIGNATURES[examples.rules or RUSSE]}"

    def in_full(self, examples: Examples[Pair, float]) -> Examples[Pair, float]:
        return replace(examples, rules=RUSSE) if examples.rules == NAEVAL else examples

    def share_scored(self, signature: str, scores: Mapping[str, float]) -> float:
        return scores.get("coverage", 0) if SIGNATURES[NAEVAL] in signature else 1

    def statistics(self, examples: Examples[Pair, float], predictions: Mapping[str, Score]) -> Rows:
        gold = examples.gold
        if len(set(gold.values())) < 2:
            raise UserError(
                "The gold needs at least two different values of sim, so that there is an order to score. "
                "Name a file with both related and unrelated pairs."
            )
        if unlabelled := len(examples.inputs) - len(gold):
            log.warning("%d of %d pairs have no gold, and are not scored.", unlabelled, len(examples.inputs))
        scores, is_labels = scored(examples, predictions), are_labels(gold.values())
        shares = {id: rank / len(scores) for id, rank in zip(scores, ranks(scores.values()), strict=True)}
        groups = by_first_word(pair for pair in examples.inputs if pair.id in gold)
        has_accuracy = is_labels and examples.rules != NAEVAL and _is_balanced(groups.values(), gold)
        rows: Rows = {}
        for word, pairs in groups.items():
            known = sum(predictions[pair.id] is not None for pair in pairs)
            row: dict[str, float] = {"pairs": len(pairs), "known": known, "graded": int(not is_labels)}
            if has_accuracy:
                row["correct"] = _correct(pairs, gold, scores)
            for number, pair in enumerate(pair for pair in pairs if pair.id in scores):
                row |= {f"gold {number}": gold[pair.id], f"rank {number}": shares[pair.id]}
            rows[word] = row
        return rows

    def summarize(self, rows: Iterable[Row]) -> dict[str, float]:
        rows = list(rows)
        points = [point for row in rows for point in points_of(row)]
        gold, predicted = [label for label, _ in points], [rank for _, rank in points]
        agreement = spearman(gold, predicted) if rows[0]["graded"] else average_precision(gold, predicted)
        return named_scores(rows[0], agreement, {key: sum(row.get(key, 0) for row in rows) for key in SUMS})

    def summarize_resamples(
        self, rows: Sequence[Row], counts: Iterable[Sequence[int]]
    ) -> list[dict[str, float]]:
        from baselines.similarity.resamples import summarize_resamples  # it needs numpy

        return summarize_resamples(rows, counts)


def scored(examples: Examples[Pair, float], predictions: Mapping[str, Score]) -> dict[str, float]:
    """Give the number of each pair that the protocol scores."""
    kept = (id for id in examples.gold if predictions[id] is not None or examples.rules != NAEVAL)
    return {id: predictions[id] or 0.0 for id in kept}


def ranks(values: Iterable[float]) -> list[float]:
    """Count from 1 for the lowest value. Equal values share the mean of their ranks."""
    values = list(values)
    counts = sorted(Counter(values).items())
    ends = accumulate(count for _, count in counts)
    mean_ranks = {value: end - (count - 1) / 2 for (value, count), end in zip(counts, ends, strict=True)}
    return [mean_ranks[value] for value in values]


def spearman(gold: Sequence[float], predicted: Sequence[float]) -> float:
    """Equal to SciPy's, except that it is 0 and not NaN if either side is constant."""
    if min(len(set(gold)), len(set(predicted))) < 2:
        return 0.0
    return statistics.correlation(ranks(gold), ranks(predicted))


def average_precision(gold: Sequence[float], predicted: Sequence[float]) -> float:
    """Equal to scikit-learn's: pairs with the same number are retrieved together."""
    related = Counter(value for value, label in zip(predicted, gold, strict=True) if label)
    total, found, retrieved = 0.0, 0, 0
    for value, count in sorted(Counter(predicted).items(), reverse=True):
        found, retrieved = found + related[value], retrieved + count
        total += related[value] * found / retrieved
    return total / found if found else 0.0


def _correct(pairs: Sequence[Pair], gold: Mapping[str, float], scores: Mapping[str, float]) -> int:
    """RUSSE calls the first half of a word's pairs related."""
    order = sorted(pairs, key=lambda pair: (-scores[pair.id], pair.word2))
    return sum(gold[pair.id] == (place < len(order) // 2) for place, pair in enumerate(order))


def _is_balanced(groups: Iterable[Sequence[Pair]], gold: Mapping[str, float]) -> bool:
    """Unless half of each word's pairs are related, RUSSE's accuracy marks even the gold as wrong."""
    return sum(_correct(pairs, gold, gold) for pairs in groups) == len(gold)
