"""NLPCC's accuracy, with scores that separate NIL, retrieval and ranking errors."""

import logging
from collections import Counter
from collections.abc import Mapping
from typing import Any

from baselines.core.interfaces import Examples, Rows, SummedMetric
from baselines.linking import nil
from baselines.linking.records import NIL, Document, Link, Links

log = logging.getLogger(__name__)

# Each score's numerator and denominator. With nothing to count, a score is 0.
RATIOS = {
    "accuracy": ("correct", "queries"),
    "accuracy_linkable": ("correct_linkable", "linkable"),
    "nil_precision": ("correct_nil", "predicted_nil"),
    "nil_recall": ("correct_nil", "gold_nil"),
    "candidate_recall": ("retrieved", "searched"),
    "accuracy_retrieved": ("correct_retrieved", "retrieved"),
}
NEED_CANDIDATES = ("candidate_recall", "accuracy_retrieved")


class Accuracy(SummedMetric[Document, Links]):
    """A row is a document. A key that is absent counts as 0."""

    main = "accuracy"
    scores_gold = True
    signature = "linking|nlpcc2014-micro-accuracy"

    def statistics(self, examples: Examples[Document, Links], predictions: Mapping[str, Links]) -> Rows:
        rows: Rows = {}
        examples, predictions = nil.as_scored(examples, predictions)
        # If candidates counted only where they are listed, a system would gain by listing few.
        searches = any(link.candidates is not None for own in predictions.values() for link in own.values())
        for id, gold in examples.gold.items():
            facts = (
                _facts(link.entity, predictions[id][mention], searches) for mention, link in gold.items()
            )
            rows[id] = dict(Counter(name for true in facts for name in true))
        queries = sum(len(document.mentions) for document in examples.inputs)
        if unscored := queries - sum(map(len, examples.gold.values())):
            log.warning("%d of the %d mentions have no gold, and are not scored.", unscored, queries)
        return rows

    def score_names(self, examples: Examples[Document, Links]) -> list[str]:
        return [*super().score_names(examples), *NEED_CANDIDATES]

    def from_totals(self, totals: Counter[str]) -> dict[str, float]:
        return {
            name: totals[part] / totals[whole] if totals[whole] else 0.0
            for name, (part, whole) in RATIOS.items()
            if name not in NEED_CANDIDATES or totals["searched"]
        }

    def from_many_totals(self, name: str, totals: Mapping[str, Any]) -> Any:
        part, whole = RATIOS[name]
        if name in NEED_CANDIDATES or not {part, whole} <= totals.keys():
            return None
        return totals[part] / totals[whole].clip(1)


def _facts(gold: str, link: Link, searches: bool) -> list[str]:
    correct, linkable = link.entity == gold, gold != NIL
    retrieved = linkable and any(candidate.entity == gold for candidate in link.candidates or ())
    facts = {
        "queries": True,
        "correct": correct,
        "linkable": linkable,
        "correct_linkable": correct and linkable,
        "gold_nil": not linkable,
        "predicted_nil": link.entity == NIL,
        "correct_nil": correct and not linkable,
        "searched": linkable and searches,
        "retrieved": retrieved,
        "correct_retrieved": correct and retrieved,
    }
    return [name for name, true in facts.items() if true]
