"""The two chrF scores, which compare a rewrite with human references.

Both are counted here, so that a competition's scoring program needs no library. Tests hold them to the
organisers' figures and to sacreBLEU.
"""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

from baselines.core.errors import UserError
from baselines.core.interfaces import Rows, SummedMetric
from baselines.detox.comments import Comment, Comments, Rewrite, texts_of

ORDERS = range(1, 7)
ORGANISERS_BETA, SACREBLEU_BETA = 3, 2
EPSILON = 1e-16
SIDES = ("output", "reference", "shared")
Counts = Sequence[Sequence[float]]  # for each order, the n-grams of each of SIDES

log = logging.getLogger(__name__)


class Chrf(SummedMetric[Comment, Rewrite]):
    """A row is a comment. It has sacreBLEU's counts, since that score is of a corpus and not a mean."""

    main = "chrf_multi"
    scores_gold = True
    signature = "detox|chrf:russe2022+sacrebleu2"

    def statistics(self, examples: Comments, predictions: Mapping[str, Rewrite]) -> Rows:
        if not examples.gold:
            raise UserError("No comment has a reference, so chrF cannot be scored. Add neutral_comment1.")
        if bare := len(examples.inputs) - len(examples.gold):
            log.warning("%d of %d comments have no reference, and get no chrF.", bare, len(examples.inputs))
        rows: Rows = {}
        for id, gold in examples.gold.items():
            output, references = texts_of(predictions[id])[0], texts_of(gold)
            nearest = max((_counts(output, reference) for reference in references), key=sacrebleu_chrf)
            rows[id] = {"chrf": organisers_chrf(output, references)}
            for order, counts in zip(ORDERS, nearest, strict=True):
                rows[id] |= {f"{side}_{order}grams": n for side, n in zip(SIDES, counts, strict=True)}
        return rows

    def terms(self, row: Mapping[str, float]) -> Mapping[str, float]:
        return {**row, "referenced": "chrf" in row}

    def from_totals(self, totals: Counter[str]) -> dict[str, float]:
        if not totals["referenced"]:
            return {}
        counts = [[totals[f"{side}_{order}grams"] for side in SIDES] for order in ORDERS]
        return {"chrf": totals["chrf"] / totals["referenced"], "chrf_multi": sacrebleu_chrf(counts)}


def organisers_chrf(output: str, references: Iterable[str]) -> float:
    """nltk's chrF as RUSSE 2022 called it, which concatenates a comment's references into one text."""
    weight = ORGANISERS_BETA**2
    return fmean(
        (1 + weight) * shared / (weight * wanted + given) if shared else EPSILON
        for given, wanted, shared in _counts(output, "".join(references))
    )


def sacrebleu_chrf(counts: Counts) -> float:
    """Precision and recall are averaged first, over the orders that both sides have."""
    ratios = [(shared / given, shared / wanted) for given, wanted, shared in counts if given and wanted]
    if not any(map(any, ratios)):
        return 0.0
    precision, recall = (sum(column) / len(ratios) for column in zip(*ratios, strict=True))
    weight = SACREBLEU_BETA**2
    return float((1 + weight) * precision * recall / (weight * precision + recall))


def _counts(output: str, reference: str) -> Counts:
    ours, theirs = "".join(output.split()), "".join(reference.split())
    ngrams = [(_ngrams(ours, order), _ngrams(theirs, order)) for order in ORDERS]
    # An order that is longer than the reference counts for neither side.
    return [(a.total(), b.total(), (a & b).total()) if b else (0, 0, 0) for a, b in ngrams]


def _ngrams(text: str, order: int) -> Counter[str]:
    return Counter(text[start : start + order] for start in range(len(text) - order + 1))
