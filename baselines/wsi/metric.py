"""The adjusted Rand index of each word, averaged with its number of contexts as the weight."""

import logging
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from math import comb
from typing import Any

from baselines.core.errors import UserError
from baselines.core.interfaces import Examples, Rows, SummedMetric
from baselines.wsi.contexts import Context, Sense, by_word

log = logging.getLogger(__name__)


class WeightedAri(SummedMetric[Context, Sense]):
    """A row is a word."""

    main = "ari"
    scores_gold = True
    signature = "wsi|russe2018-weighted-ari"

    def statistics(self, examples: Examples[Context, Sense], predictions: Mapping[str, Sense]) -> Rows:
        if not examples.gold:
            raise UserError(
                "No row has a gold_sense_id, so there is nothing to score. RUSSE's kit has no labels for "
                "its test splits: use split=train, or name a labelled file with gold=."
            )
        if unlabelled := len(examples.inputs) - len(examples.gold):
            log.warning("%d of %d rows have no gold, and are not scored.", unlabelled, len(examples.inputs))
        rows: Rows = {}
        for word, contexts in by_word(c for c in examples.inputs if c.id in examples.gold).items():
            gold, predicted = [examples.gold[c.id] for c in contexts], [predictions[c.id] for c in contexts]
            rows[word] = {
                "ari": adjusted_rand_index(gold, predicted),
                "contexts": len(contexts),
                "senses": len(set(gold)),
                "clusters": len(set(predicted)),
            }
        return rows

    def terms(self, row: Mapping[str, float]) -> Mapping[str, float]:
        return {"weighted": row["ari"] * row["contexts"], "contexts": row["contexts"]}

    def from_totals(self, totals: Counter[str]) -> dict[str, float]:
        return {"ari": totals["weighted"] / totals["contexts"]}

    def from_many_totals(self, name: str, totals: Mapping[str, Any]) -> Any:
        return self.from_totals(Counter(totals))[name]


def adjusted_rand_index(first: Sequence[Hashable], second: Sequence[Hashable]) -> float:
    """Equal to scikit-learn's, whose checks of its input would be most of the time that tuning takes."""
    in_both, in_first, in_second = map(_pairs_together, (zip(first, second, strict=True), first, second))
    if in_both == in_first == in_second:
        return 1.0
    expected = in_first * in_second / comb(len(first), 2)
    return (in_both - expected) / ((in_first + in_second) / 2 - expected)


def _pairs_together(labels: Iterable[Hashable]) -> int:
    return sum(comb(count, 2) for count in Counter(labels).values())
