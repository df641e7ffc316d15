"""Showing spans in their text: all of a document's, or the missed and spurious ones."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise

from baselines.core.interfaces import Examples
from baselines.core.review import Line, Mark, Mistake, Piece, in_context
from baselines.ner.spans import Document, Span, Spans, in_order, type_key

MAX_LINES = 12


def bracketed(text: str, spans: Spans) -> str:
    """Write [Мэр [Москвы LOC] PER]. A span that crosses another is listed below the text."""
    marks: dict[int, str] = defaultdict(str)
    nested: list[Span] = []
    around: list[Span] = []
    crossing = ""
    for span in in_order(spans):
        around = [outer for outer in around if outer.stop > span.start]
        if around and around[-1].stop < span.stop:
            crossing += f"\nAlso, at {span.start}: [{text[span.start : span.stop]} {span.type}]"
        else:
            around.append(span)
            nested.append(span)
    for span in reversed(nested):
        marks[span.stop] += f" {span.type}]"
    for span in nested:
        marks[span.start] += "["
    cuts = [*sorted({0, *marks}), len(text)]
    return "".join(marks[start] + text[start:stop] for start, stop in pairwise(cuts)) + crossing


def review(examples: Examples[Document, Spans], predictions: Mapping[str, Spans]) -> Iterator[Mistake]:
    for document in examples.inputs:
        gold, predicted = (
            {span._replace(type=type_key(span.type).upper()) for span in spans[document.id]}
            for spans in (examples.gold, predictions)
        )
        wrong: list[tuple[Span, Mark]] = [(span, "missed") for span in gold - predicted]
        wrong += [(span, "spurious") for span in predicted - gold]
        if wrong:
            lines = [_line(document.text, span, mark) for span, mark in sorted(wrong)[:MAX_LINES]]
            summary = f"{len(gold - predicted)} of {len(gold)} spans missed, {len(predicted - gold)} spurious"
            yield Mistake(document.id, len(wrong), summary, lines)


def _line(text: str, span: Span, mark: Mark) -> Line:
    marked = [Piece(text[span.start : span.stop], mark, span.type)]
    return Line(f"{span.start}-{span.stop}", in_context(text, span.start, span.stop, marked))
