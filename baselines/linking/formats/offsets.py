"""Checking mentions against their names, and repairing those that were counted another way."""

from collections.abc import Sequence
from typing import NamedTuple

from baselines.core.files import offsets
from baselines.linking.records import Mention

WIDTHS: tuple[offsets.Width, ...] = (
    offsets.code_points,
    lambda character: not character.isspace(),  # as in the guideline's example
    offsets.utf16_units,
)
SHIFTS = (offsets.EXACT, offsets.INCLUSIVE, offsets.INCLUSIVE_FROM_ONE)


class Query(NamedTuple):
    """A mention as a file gives it."""

    id: str
    name: str
    start: int
    stop: int
    place: str


def locate(text: str, queries: Sequence[Query]) -> tuple[tuple[Mention, ...], list[str]]:
    """Give the mentions, and a description of each repair."""
    given = [offsets.Named(query.name, query.start, query.stop, query.place) for query in queries]
    found = [
        bounds or offsets.find_once(text, span, _bare(span.name))
        for span, bounds in zip(given, offsets.recount(text, given, _fits, WIDTHS, SHIFTS), strict=True)
    ]
    repairs = [
        offsets.describe_repair(span, bounds)
        for span, bounds in zip(given, found, strict=True)
        if bounds != (span.start, span.stop)
    ]
    return tuple(Mention(query.id, *bounds) for query, bounds in zip(queries, found, strict=True)), repairs


def _fits(held: str, name: str) -> bool:
    if held == name:
        return True
    # A span that takes in a space or one bracket too many is off by one, not another spelling.
    whole = held == held.strip() and held.startswith("《") == held.endswith("》")
    return whole and _bare(held).casefold().split() == _bare(name).casefold().split()


def _bare(name: str) -> str:
    return name.strip().strip("《》")
