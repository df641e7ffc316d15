"""Missed and spurious boundaries, in their running text."""

from collections.abc import Iterator, Mapping

from baselines.core.files.offsets import Bounds
from baselines.core.interfaces import Examples
from baselines.core.review import Line, Mark, Mistake, Piece, in_context
from baselines.segmentation.metric import passages
from baselines.segmentation.segments import RUNNING, Segmentation, Text

MAX_LINES = 12
CONTEXT_CHARACTERS = 40


def review(
    examples: Examples[Text, Segmentation], predictions: Mapping[str, Segmentation]
) -> Iterator[Mistake]:
    """Naeval's texts are left out, since they would repeat the same errors."""
    for record in examples.inputs:
        if record.kind != RUNNING:
            continue
        for unit, _, gaps in passages(record.id, examples.gold[record.id], predictions[record.id]):
            wrong: list[tuple[Bounds, Mark, str]] = []
            counts = []
            for level, (gold, predicted) in reversed(gaps.items()):
                wrong += [(gap, "missed", level) for gap in sorted(gold - predicted)]
                wrong += [(gap, "spurious", level) for gap in sorted(predicted - gold)]
                counts.append(
                    f"{level} boundaries: {len(gold - predicted)} missed, {len(predicted - gold)} spurious"
                )
            if wrong:
                lines = [_line(record.text, *error) for error in sorted(wrong[:MAX_LINES])]
                yield Mistake(unit, len(wrong), "; ".join(counts), lines)


def _line(text: str, gap: Bounds, mark: Mark, level: str) -> Line:
    marked = [Piece("¦", mark, level)]
    return Line(str(gap[0]), in_context(text, gap[0], gap[0], marked, CONTEXT_CHARACTERS))
