"""From spans with probabilities to an answer, with thresholds that are chosen on dev data."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from baselines.ner.spans import Document, Entity, Span, Spans, in_order, type_key

Scored = dict[Span, float]  # spans with their probabilities

THRESHOLD = 0.4  # without dev data. For calibrated probabilities, the best is half of the F1.
LOGITS = np.arange(-4, 1.6, 0.25)  # the thresholds that are tried: .02 to .82
PRIOR_SPANS = 30  # with this many dev spans, a type's own best threshold counts as much as the common one


@dataclass(frozen=True)
class Decoder:
    is_flat: bool = False
    thresholds: Mapping[str, float] = field(default_factory=dict)

    def threshold(self, type: str) -> float:
        return self.thresholds.get(type, THRESHOLD)

    def decode(self, scored: Scored) -> Scored:
        """Take the spans that pass their type's threshold, the surest first, unless they clash."""
        passed = [span for span, p in scored.items() if p >= self.threshold(span.type)]
        kept: list[Span] = []
        covering: dict[int, list[Span]] = defaultdict(list)
        for span in sorted(passed, key=lambda span: (-scored[span], span)):
            characters = range(span.start, span.stop)
            others = (other for offset in characters for other in covering[offset])
            if self.is_flat:
                fits = not any(others)
            else:  # two doubtful spans that do not nest are mostly two readings of one mention
                fits = scored[span] > 0.5 or all(_nest(span, other) for other in others)
            if fits:
                kept.append(span)
                for offset in characters:
                    covering[offset].append(span)
        return {span: scored[span] for span in in_order(kept)}

    def fitted(self, documents: Sequence[tuple[Scored, Spans]], types: Sequence[str]) -> Self:
        """Choose each type's threshold for its F1. The fewer its spans, the nearer to the common one."""
        gold = [{span._replace(type=type_key(span.type)) for span in spans} for _, spans in documents]
        numbers = {type_key(type): number for number, type in enumerate(types)}
        support = np.bincount(
            [numbers[s.type] for spans in gold for s in spans if s.type in numbers], minlength=len(numbers)
        )
        correct, predicted = np.zeros((2, len(numbers), len(LOGITS)))
        for (scored, _), right in zip(documents, gold, strict=True):
            for span in replace(self, thresholds=dict.fromkeys(types, 0)).decode(scored):
                key, passes = type_key(span.type), _passes(scored[span])
                predicted[numbers[key]] += passes
                correct[numbers[key]] += passes * (span._replace(type=key) in right)

        total = support.sum()
        common = _best_logit(correct.sum(0), predicted.sum(0), total, np.log(THRESHOLD / (1 - THRESHOLD)))
        logits = [_best_logit(*own, common) for own in zip(correct, predicted, support, strict=True)]
        return replace(
            self, thresholds=dict(zip(types, _sigmoid(np.array(logits)).round(4).tolist(), strict=True))
        )


def entities(document: Document, scored: Scored) -> Spans:
    return tuple(Entity(*span, document.text[span.start : span.stop], p) for span, p in scored.items())


def _passes(probability: float) -> NDArray[np.float64]:
    """Count a span near a threshold in part, or a few lucky spans would decide where the F1 peaks."""
    above, below = probability**2, ((1 - probability) * np.exp(LOGITS)) ** 2
    return np.asarray(above / (above + below))


def _best_logit(
    correct: NDArray[np.float64], predicted: NDArray[np.float64], gold: int, prior: float
) -> float:
    f1 = 2 * correct / np.maximum(predicted + gold, 1)
    best = min(LOGITS[f1 == f1.max()], key=lambda logit: abs(logit - prior))
    return float(prior + (best - prior) * gold / (gold + PRIOR_SPANS))


def _sigmoid(logits: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(1 / (1 + np.exp(-logits)))


def _nest(a: Span, b: Span) -> bool:
    """Tell whether one of two overlapping spans lies in the other, and is shorter."""
    return a[:2] != b[:2] and (a.start - b.start) * (a.stop - b.stop) <= 0
