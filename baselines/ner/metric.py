"""Precision, recall and F1, by token and by exact span."""

import logging
import sys
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from importlib.metadata import version
from itertools import starmap, zip_longest
from typing import Any, NamedTuple

from baselines.core.errors import UserError
from baselines.core.files.tokenizer import tokenize
from baselines.core.interfaces import Examples, Rows, SummedMetric
from baselines.core.review import Breakdown
from baselines.ner.spans import (
    NAEVAL,
    RUNNE,
    Bounds,
    Document,
    Span,
    Spans,
    flatten,
    inner_spans,
    to_token_spans,
    type_key,
)
from baselines.ner.splitting import Splitter, split_at, touched

log = logging.getLogger(__name__)

ALL_SPANS = "all_spans"  # marks a row in which every span counts; other rows follow Naeval's rules
FEW_SHOT = ("disease", "penalty", "work_of_art")  # RuNNE has about 30 training spans of each
PREFIXES = {"tokens": "", "spans": "span_"}  # of the scores' names, by what they count
MAX_OTHER_TYPES = 1000  # each type has scores of its own, in every resample
OVERALL = ("f1", "macro_f1", "few_shot_f1", "span_f1", "precision", "recall", "span_precision", "span_recall")


class Tally(NamedTuple):
    correct: float
    gold: float
    predicted: float

    def scores(self) -> dict[str, float]:
        """A score with an empty denominator is 0, as in conlleval."""
        correct, gold, predicted = self
        return {
            "precision": correct / predicted if correct else 0.0,
            "recall": correct / gold if correct else 0.0,
            "f1": 2 * correct / (gold + predicted) if correct else 0.0,
            "support": round(gold),
        }


class TokenF1(SummedMetric[Document, Spans]):
    """A row is a document. Its keys are like `per/gold_tokens`; a key that is absent counts as 0."""

    main = "f1"
    main_on_own_gold = "span_f1"
    scores_gold = True
    signature = f"ner|token-f1|spans:all+nested|razdel:{version('razdel')}"

    def signature_of(self, examples: Examples[Document, Spans]) -> str:
        if examples.rules == RUNNE:
            return "ner|runne-macro-f1"
        is_naevals = examples.rules == NAEVAL
        return f"ner|naeval-token-f1|razdel:{version('razdel')}" if is_naevals else self.signature

    def statistics(self, examples: Examples[Document, Spans], predictions: Mapping[str, Spans]) -> Rows:
        _require_few_types(examples, predictions)
        make_row = {NAEVAL: _naevals_row, RUNNE: _runnes_row}.get(examples.rules, _row)
        rows: Rows = {}
        distinct = 0
        given, predictions = predictions, as_scored(examples, predictions)
        if hidden := sum(len(given[id]) - len(spans) for id, spans in predictions.items()):
            log.warning(
                "%d predicted spans overlap an earlier or longer one. "
                "Naeval's gold is flat, so they are not scored.",
                hidden,
            )
        for document in examples.inputs:
            gold, predicted = (
                {Span(a, b, type_key(type)) for a, b, type in spans[document.id]}
                for spans in (examples.gold, predictions)
            )
            row, distinct = make_row(document.text, gold, predicted), distinct + len(predicted)
            rows[document.id] = {sys.intern(key): count for key, count in row.items()}  # it saves memory
        totals = _sum(rows.values())
        if not _types(totals, "gold"):
            raise UserError("The gold has no spans to score. Check that it is the labelled file.")
        scored = _tally(totals, "spans", _types(totals, "predicted")).predicted
        if dropped := distinct - scored:
            log.warning(
                "%d predicted spans do not start and end on token boundaries. "
                "As in Naeval, they are not scored.",
                dropped,
            )
        return rows

    def terms(self, row: Mapping[str, float]) -> Mapping[str, float]:
        return {key: count for key, count in row.items() if not key.endswith("/pairs")}

    def from_totals(self, totals: Counter[str]) -> dict[str, float]:
        if totals[RUNNE]:
            return _runnes_scores(totals)
        by_token, by_span = (_by_type(totals, unit) for unit in PREFIXES)
        micro = _tally(totals, "spans", by_span).scores()
        macro = {name: sum(own[name] for own in by_token.values()) / (len(by_token) or 1) for name in micro}
        scores = {"f1": macro["f1"], **{f"f1_{type}": own["f1"] for type, own in by_token.items()}}
        scores |= {"span_f1": micro["f1"], "precision": macro["precision"], "recall": macro["recall"]}
        scores |= {"span_precision": micro["precision"], "span_recall": micro["recall"]}
        for prefix, by_type in zip(PREFIXES.values(), (by_token, by_span), strict=True):
            scores |= {f"{prefix}{name}_{type}": own[name] for type, own in by_type.items() for name in own}
        return scores

    def from_many_totals(self, name: str, totals: Mapping[str, Any]) -> Any:
        if name not in ("f1", "span_f1"):
            return None
        sums: Any = Counter(totals)
        types = {key.rpartition("/")[0] for key in sums if key.endswith("_spans") and key != ALL_SPANS}
        in_gold = {type: sums[f"{type}/gold_spans"] > 0 for type in sorted(types)}
        if name == "f1":
            by_type = (_f1(*_tally(sums, "tokens", [type])) * has for type, has in in_gold.items())
            present = sum(in_gold.values())
            return sum(by_type) / (present + (present == 0))
        counted = {type: has | (sums[ALL_SPANS] > 0) for type, has in in_gold.items()}
        return _f1(*(sum(sums[f"{t}/{side}_spans"] * counted[t] for t in counted) for side in Tally._fields))

    def overview(self, names: Iterable[str]) -> list[str]:
        """Choose the scores that a table of systems shows. `breakdowns` has the others."""
        return [name for name in names if name in OVERALL or name.startswith("f1_")]

    def headline(self, names: Collection[str]) -> str:
        return "macro_f1" if "macro_f1" in names else super().headline(names)

    def breakdowns(self, rows: Iterable[Mapping[str, float]]) -> Sequence[Breakdown]:
        totals = _sum(rows)
        tables = [
            Breakdown(
                f"Scores by {unit.removesuffix('s')}",
                ["Type", "Precision", "Recall", "F1", "Support"],
                [[type.upper(), *own.values()] for type, own in _by_type(totals, unit).items()],
            )
            for unit in (["spans"] if totals[RUNNE] else PREFIXES)
        ]
        tables += [_recall_by_nesting(totals)] if totals["gold_inner"] else []
        has_pairs = any(key.endswith("/pairs") for key in totals)  # the first release's rows have none
        return [*tables, _confusions(totals)] if has_pairs else tables


def as_scored(examples: Examples[Document, Spans], predictions: Mapping[str, Spans]) -> Mapping[str, Spans]:
    """On Naeval's data sets, predictions are flattened as their gold was."""
    if examples.rules != NAEVAL:
        return predictions
    return {id: tuple(flatten(spans)) for id, spans in predictions.items()}


def _require_few_types(examples: Examples[Document, Spans], predictions: Mapping[str, Spans]) -> None:
    sides = (examples.gold, predictions)
    gold, predicted = ({span.type for spans in side.values() for span in spans} for side in sides)
    if len(others := set(map(type_key, predicted)) - set(map(type_key, gold))) > MAX_OTHER_TYPES:
        raise UserError(
            f"The predictions have {len(others):,} types that the gold lacks, over the limit of "
            f"{MAX_OTHER_TYPES:,}. Check that each span has its type, and not its text or id."
        )


def _f1(correct: Any, gold: Any, predicted: Any) -> Any:
    return 2 * correct / (gold + predicted + (gold + predicted == 0))


def _row(text: str, gold: set[Span], predicted: set[Span]) -> dict[str, float]:
    """The tokens do not depend on the predictions. A predicted part of a token is a wrong token."""
    edges = (edge for span in gold for edge in (span.start, span.stop))
    tokens = split_at(Splitter(unspaced=True).tokenize(text), edges)
    by_token = _count("tokens", _pieces(gold, tokens), _pieces(predicted, tokens))
    return {**by_token, **_all_spans(gold, predicted)}


def _naevals_row(text: str, gold: set[Span], predicted: set[Span]) -> dict[str, float]:
    """Naeval drops a span that cuts through one of razdel's tokens."""
    tokens = tokenize(text)
    gold, predicted = (set(to_token_spans(spans, tokens)) for spans in (gold, predicted))
    indices = [(index, index + 1) for index in range(len(tokens))]
    by_token = _count("tokens", _pieces(gold, indices), _pieces(predicted, indices))
    return {**by_token, **_count("spans", gold, predicted), **_pairs(gold, predicted)}


def _runnes_row(text: str, gold: set[Span], predicted: set[Span]) -> dict[str, float]:
    return {**_all_spans(gold, predicted), RUNNE: 1}


def _all_spans(gold: set[Span], predicted: set[Span]) -> dict[str, float]:
    inner = inner_spans(gold)
    nested = {"gold_inner": len(inner), "correct_inner": len(inner & predicted)} if inner else {}
    return {**_count("spans", gold, predicted), **_pairs(gold, predicted), **nested, ALL_SPANS: 1}


def _runnes_scores(totals: Counter[str]) -> dict[str, float]:
    """A rare type that the gold lacks counts as 0. Any other is then left out of the mean."""
    by_type = _by_type(totals, "spans")
    usual = [own["f1"] for type, own in by_type.items() if own["support"] and type not in FEW_SHOT]
    micro = _tally(totals, "spans", by_type).scores()
    return {
        "macro_f1": sum(usual) / (len(usual) or 1),
        "few_shot_f1": sum(by_type[type]["f1"] for type in FEW_SHOT if type in by_type) / len(FEW_SHOT),
        **{f"span_{name}": micro[name] for name in ("f1", "precision", "recall")},
        **{f"span_{name}_{type}": own[name] for type, own in by_type.items() for name in own},
    }


def _pieces(spans: Iterable[Span], tokens: Sequence[Bounds]) -> set[Span]:
    """Give what each span covers of each token."""
    return {
        Span(max(start, tokens[index][0]), min(stop, tokens[index][1]), type)
        for start, stop, type in spans
        for index in touched(tokens, start, stop)
    }


def _count(unit: str, gold: set[Span], predicted: set[Span]) -> Counter[str]:
    sides = {"gold": gold, "predicted": predicted, "correct": gold & predicted}
    return Counter(sorted(f"{span.type}/{side}_{unit}" for side, spans in sides.items() for span in spans))


def _pairs(gold: set[Span], predicted: set[Span]) -> Counter[str]:
    """Pair the gold and the predicted types at the same offsets, equal ones first. A lone one has no mate."""
    wrong: dict[Bounds, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for span in sorted(gold ^ predicted):
        wrong[span.start, span.stop][span in predicted].append(span.type)
    pairs = [(span.type, span.type) for span in gold & predicted]
    pairs += [pair for sides in wrong.values() for pair in zip_longest(*sides, fillvalue="")]
    return Counter(sorted(starmap(_pair, pairs)))


def _pair(gold: str, predicted: str) -> str:
    return f"{gold}>{predicted}/pairs"


def _sum(rows: Iterable[Mapping[str, float]]) -> Counter[str]:
    totals: Counter[str] = Counter()
    for row in rows:
        totals.update(row)
    return totals


def _types(totals: Counter[str], *sides: str) -> list[str]:
    endings = tuple(f"/{side}_spans" for side in sides)
    return sorted(
        {key.rpartition("/")[0] for key, count in totals.items() if count and key.endswith(endings)}
    )


def _tally(totals: Counter[str], unit: str, types: Collection[str]) -> Tally:
    return Tally(*(sum(totals[f"{type}/{side}_{unit}"] for type in types) for side in Tally._fields))


def _by_type(totals: Counter[str], unit: str) -> dict[str, dict[str, float]]:
    """A type that the gold lacks counts in the span scores, as in conlleval, but not by Naeval's rules."""
    sides = ("gold", "predicted") if unit == "spans" and totals[ALL_SPANS] else ("gold",)
    return {type: _tally(totals, unit, [type]).scores() for type in _types(totals, *sides)}


def _recall_by_nesting(totals: Counter[str]) -> Breakdown:
    correct, gold, _ = _tally(totals, "spans", _types(totals, "gold"))
    inner = totals["correct_inner"], totals["gold_inner"]
    sides = {"Outer": (correct - inner[0], gold - inner[1]), "Inner": inner}
    rows: list[list[str | int | float]] = [[name, a / b, round(b)] for name, (a, b) in sides.items()]
    return Breakdown(
        "Recall by nesting: an inner span lies in a longer one", ["Spans", "Recall", "Support"], rows
    )


def _confusions(totals: Counter[str]) -> Breakdown:
    types = _types(totals, "gold", "predicted")
    rows: list[list[str | int | float]] = [
        [gold.upper(), *(totals[_pair(gold, predicted)] for predicted in (*types, ""))]
        for gold in _types(totals, "gold")
    ]
    rows.append(["spurious", *(totals[_pair("", predicted)] for predicted in types), ""])
    title = "Confusion of spans: a row is a gold type, and a column is a predicted type"
    return Breakdown(title, ["Gold", *map(str.upper, types), "missed"], rows)
