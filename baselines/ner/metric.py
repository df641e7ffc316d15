"""Naeval's token F1, and exact-match F1 over spans."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping
from importlib.metadata import version

from baselines.core.errors import UserError
from baselines.core.interfaces import Examples, Rows, SummedMetric
from baselines.ner.spans import Document, Span, Spans, to_token_spans, tokenize

log = logging.getLogger(__name__)


class TokenF1(SummedMetric[Document, Spans]):
    """A row is a document. Its keys are like `per/gold_tokens`; a key that is absent counts as 0."""

    main = "f1"
    scores_gold = True
    signature = f"ner|naeval-token-f1|razdel:{version('razdel')}"

    def statistics(self, examples: Examples[Document, Spans], predictions: Mapping[str, Spans]) -> Rows:
        rows: Rows = {}
        dropped_gold = dropped_predicted = 0
        for document in examples.inputs:
            tokens = tokenize(document.text)
            gold = to_token_spans(examples.gold[document.id], tokens)
            predicted = to_token_spans(predictions[document.id], tokens)
            dropped_gold += len(examples.gold[document.id]) - len(gold)
            dropped_predicted += len(predictions[document.id]) - len(predicted)
            rows[document.id] = {
                **_count("tokens", _each_token(gold), _each_token(predicted)),
                **_count("spans", gold, predicted),
            }
        if dropped_gold or dropped_predicted:
            log.warning(
                "%d gold and %d predicted spans do not start and end on token boundaries. "
                "As in Naeval, they are not scored.",
                dropped_gold,
                dropped_predicted,
            )
        if dropped_gold == sum(map(len, examples.gold.values())):
            raise UserError("The gold has no spans to score. Check that it is the labelled file.")
        return rows

    def from_totals(self, totals: Counter[str]) -> dict[str, float]:
        types = sorted(key.removesuffix("/gold_spans") for key in +totals if key.endswith("/gold_spans"))

        def f1(unit: str, types: list[str]) -> float:
            correct, gold, predicted = (
                sum(totals[f"{type}/{side}_{unit}"] for type in types)
                for side in ("correct", "gold", "predicted")
            )
            return 2 * correct / (gold + predicted) if correct else 0.0

        by_type = {f"f1_{type}": f1("tokens", [type]) for type in types}
        mean = sum(by_type.values()) / len(types) if types else 0.0
        return {"f1": mean, **by_type, "span_f1": f1("spans", types)}


def _each_token(spans: Iterable[Span]) -> list[Span]:
    return [Span(index, index + 1, type) for start, stop, type in spans for index in range(start, stop)]


def _count(unit: str, gold: Iterable[Span], predicted: Iterable[Span]) -> Counter[str]:
    wanted, given = ({span._replace(type=span.type.lower()) for span in spans} for spans in (gold, predicted))
    sides = {"gold": wanted, "predicted": given, "correct": wanted & given}
    return Counter(sorted(f"{span.type}/{side}_{unit}" for side, spans in sides.items() for span in spans))
