"""CoNLL 2018's F1 of exactly matching spans, and Naeval's errors per 1,000 gaps."""

import logging
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from baselines.core.errors import UserError
from baselines.core.files.offsets import Bounds
from baselines.core.interfaces import Examples, Rows, SummedMetric
from baselines.core.review import Breakdown
from baselines.segmentation.naeval import is_naevals
from baselines.segmentation.segments import (
    RUNNING,
    SENTENCE,
    Segmentation,
    Text,
    Untokenised,
    sentence_bounds,
    token_bounds,
)

LEVELS = {"token": token_bounds, "sentence": sentence_bounds}
OVERVIEW = ("sentence_f1", "token_f1", "sentence_errors", "token_errors")
# A wrong boundary spoils the sentences on both sides, so one sentence is too small a unit.
UNIT_SENTENCES = 10

log = logging.getLogger(__name__)


class Sides(NamedTuple):
    """Spans, or the gaps between them."""

    gold: set[Bounds]
    predicted: set[Bounds]


class Passage(NamedTuple):
    """Ten gold sentences of a running text, with the spans and the gaps that start in them, by level."""

    unit: str
    spans: dict[str, Sides]
    gaps: dict[str, Sides]


class SegmentationMetric(SummedMetric[Text, Segmentation]):
    """A row is a passage of a running text, or one of Naeval's sentences or windows."""

    main = "sentence_f1"
    higher_is_better = {"sentence_errors": False, "token_errors": False}  # noqa: RUF012
    scores_gold = True
    signature = "segmentation|conll2018-f1|errors:running-text"

    def signature_of(self, examples: Examples[Text, Segmentation]) -> str:
        return "segmentation|conll2018-f1|errors:naeval" if is_naevals(examples.inputs) else self.signature

    def statistics(
        self, examples: Examples[Text, Segmentation], predictions: Mapping[str, Segmentation]
    ) -> Rows:
        if not any(examples.gold.values()):
            raise UserError("The gold has no sentences to score. Check that it is the labelled file.")
        rows: Rows = {}
        counts_running_gaps = not is_naevals(examples.inputs)
        for record in examples.inputs:
            gold, predicted = examples.gold[record.id], predictions.get(record.id)
            if predicted is None:  # it keeps its row, so that a paired test has the same units on both sides
                rows[record.id] = {}
            elif record.kind == RUNNING:
                for unit, spans, gaps in passages(record.id, gold, predicted):
                    rows[unit] = _span_counts(spans) | (_gap_counts(gaps) if counts_running_gaps else {})
            else:
                level = "token" if record.kind == SENTENCE else "sentence"
                sides = Sides(*(_gaps(LEVELS[level](side)) for side in (gold, predicted)))
                rows[record.id] = _gap_counts({level: sides}) if level in levels_of(gold, predicted) else {}
        if any(record.id not in predictions for record in examples.inputs):
            log.warning(
                "The predictions are of the running text alone, so they get only the F1 scores. Naeval's "
                "errors need answers to its own texts. split=test counts the errors in the running text."
            )
        return rows

    def from_totals(self, totals: Counter[str]) -> dict[str, float]:
        scores = {}
        for level in LEVELS:
            gold, predicted, correct = (totals[f"{level}/{key}"] for key in ("gold", "predicted", "correct"))
            if gold:
                scores[f"{level}_f1"] = 2 * correct / (gold + predicted)
                scores[f"{level}_precision"] = correct / predicted if correct else 0.0
                scores[f"{level}_recall"] = correct / gold
            if f"{level}/gaps" in totals:
                errors = totals[f"{level}/extra"] + totals[f"{level}/missed"]
                scores[f"{level}_errors"] = 1000 * errors / (totals[f"{level}/gaps"] + 1)
        return {name: scores[name] for name in OVERVIEW if name in scores} | scores

    def overview(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if name in OVERVIEW]

    def breakdowns(self, rows: Iterable[Mapping[str, float]]) -> Sequence[Breakdown]:
        totals: Counter[str] = Counter()
        for row in rows:
            totals.update(row)
        lines: list[list[str | int | float]] = [
            [f"{level.capitalize()}s", *(totals[f"{level}/{key}"] for key in ("gaps", "missed", "extra"))]
            for level in LEVELS
            if f"{level}/gaps" in totals
        ]
        return [Breakdown("Gaps", ["Between", "Gold", "Missed", "Extra"], lines)] if lines else []


def levels_of(*sides: Segmentation) -> Mapping[str, Callable[[Segmentation], list[Bounds]]]:
    """Tokens are scored only if both sides have them."""
    return {"sentence": sentence_bounds} if any(isinstance(side, Untokenised) for side in sides) else LEVELS


def passages(id: str, gold: Segmentation, predicted: Segmentation) -> Iterator[Passage]:
    """Cut a text's counts into units for resampling. The baseline saw it whole, so no sum changes."""
    starts = [tokens[0][0] for tokens in gold[::UNIT_SENTENCES]]

    def dealt(sides: Iterable[Iterable[Bounds]]) -> list[Sides]:
        parts = [Sides(set(), set()) for _ in starts]
        for side, found in enumerate(sides):
            for bounds in found:
                parts[bisect_right(starts, bounds[0]) - 1][side].add(bounds)
        return parts

    spans, gaps = {}, {}
    for level, bounds_of in levels_of(gold, predicted).items():
        # Naeval tokenises each sentence alone, so the gaps between gold sentences are no token gaps.
        ignored = _gaps(sentence_bounds(gold)) if level == "token" else set()
        spans[level] = dealt(bounds_of(side) for side in (gold, predicted))
        gaps[level] = dealt(_gaps(bounds_of(side)) - ignored for side in (gold, predicted))
    for number, first in enumerate(range(0, len(gold), UNIT_SENTENCES)):
        unit = f"{id}, sentences {first + 1}-{min(first + UNIT_SENTENCES, len(gold))}"
        yield Passage(unit, *({level: parts[level][number] for level in spans} for parts in (spans, gaps)))


def _gaps(segments: Sequence[Bounds]) -> set[Bounds]:
    return {(left[1], right[0]) for left, right in pairwise(segments)}


def _span_counts(spans: Mapping[str, Sides]) -> dict[str, float]:
    return {
        f"{level}/{key}": len(found)
        for level, (gold, predicted) in spans.items()
        for key, found in (("gold", gold), ("predicted", predicted), ("correct", gold & predicted))
    }


def _gap_counts(gaps: Mapping[str, Sides]) -> dict[str, float]:
    return {
        f"{level}/{key}": len(found)
        for level, (gold, predicted) in gaps.items()
        for key, found in (("gaps", gold), ("missed", gold - predicted), ("extra", predicted - gold))
    }
