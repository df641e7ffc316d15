"""Checking spans against their names, and repairing those that were counted another way."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from baselines.core.errors import UserError
from baselines.linking.records import Mention

Span = tuple[int, int]
Reading = Callable[[int, int], Span | None]

# How many offset units a character takes, in each way of counting.
WIDTHS: tuple[Callable[[str], int], ...] = (
    lambda character: 1,
    lambda character: not character.isspace(),  # as in the guideline's example
    lambda character: len(character.encode("utf-16-le")) // 2,  # as Java counts an emoji
)
# Corrections to a start and an end: for correct offsets, an inclusive end, and an inclusive end from 1.
SHIFTS = ((0, 0), (0, 1), (-1, 0))


class Query(NamedTuple):
    """A mention as a file gives it."""

    id: str
    name: str
    start: int
    stop: int
    place: str


def locate(text: str, queries: Sequence[Query]) -> tuple[tuple[Mention, ...], list[str]]:
    """Give the mentions, and a description of each repair."""
    spans = [(query.start, query.stop) for query in queries]
    if not all(_fits(text, query, span) for query, span in zip(queries, spans, strict=True)):
        readings = [_reading(text, width, shift) for shift in SHIFTS for width in WIDTHS]
        # A document's offsets were probably all counted alike, so try the way that fits most spans first.
        usual = max(readings, key=lambda read: sum(_fits(text, q, read(q.start, q.stop)) for q in queries))
        spans = [_repair(text, query, usual, readings) for query in queries]
    repairs = [
        f"{query.place}: {query.start}-{query.stop} is now {start}-{stop}"
        for query, (start, stop) in zip(queries, spans, strict=True)
        if (start, stop) != (query.start, query.stop)
    ]
    return tuple(Mention(query.id, *span) for query, span in zip(queries, spans, strict=True)), repairs


def _repair(text: str, query: Query, usual: Reading, readings: Sequence[Reading]) -> Span:
    for tried in ([usual], readings[:1], readings):
        spans = {
            span for read in tried if (span := read(query.start, query.stop)) and _fits(text, query, span)
        }
        if len(spans) == 1:
            return spans.pop()
    name = _bare(query.name)
    if name and 0 <= text.find(name) == text.rfind(name):
        return text.find(name), text.find(name) + len(name)
    found = f"occurs {text.count(name)} times" if name and name in text else "is not in the text"
    raise UserError(
        f"{query.place}: the span {query.start}-{query.stop} holds {text[query.start : query.stop]!r}, "
        f"not the name {query.name!r}, which {found}. Count characters from 0; the end is exclusive."
    )


def _reading(text: str, width: Callable[[str], int], shift: Span) -> Reading:
    starts, stops, position = {}, {}, 0
    for index, character in enumerate(text):
        if size := width(character):
            starts[position], stops[position + size] = index, index + 1
            position += size

    def read(start: int, stop: int) -> Span | None:
        start, stop = start + shift[0], stop + shift[1]
        return (starts[start], stops[stop]) if start in starts and stop in stops else None

    return read


def _fits(text: str, query: Query, span: Span | None) -> bool:
    if span is None or not 0 <= span[0] < span[1] <= len(text):
        return False
    held = text[span[0] : span[1]]
    if held == query.name:
        return True
    # A span that takes in a space or one bracket too many is off by one, not another spelling.
    whole = held == held.strip() and held.startswith("《") == held.endswith("》")
    return whole and _bare(held).casefold().split() == _bare(query.name).casefold().split()


def _bare(name: str) -> str:
    return name.strip().strip("《》")
