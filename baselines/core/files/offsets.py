"""Checking spans against their own text, and repairing those whose offsets were counted another way."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from baselines.core.errors import UserError

Bounds = tuple[int, int]
Width = Callable[[str], int]  # how many offset units a character takes, in one way of counting
Reading = Callable[[int, int], Bounds | None]  # from a file's offsets to ours, if they fall on characters
Fits = Callable[[str, str], bool]  # whether the text at some offsets is a span's name

# Corrections to a start and an end.
EXACT, INCLUSIVE, INCLUSIVE_FROM_ONE, FROM_ONE = (0, 0), (0, 1), (-1, 0), (-1, -1)


class Named(NamedTuple):
    """A span as a file gives it, with the text that it should hold."""

    name: str
    start: int
    stop: int
    place: str


def code_points(character: str) -> int:
    return 1


def utf16_units(character: str) -> int:
    """Java and JavaScript count an emoji as two."""
    return 2 if character > "\uffff" else 1


def utf8_bytes(character: str) -> int:
    return len(character.encode(errors="surrogatepass"))


def crlf_as_one(character: str) -> int:
    return int(character != "\r")


def readings(text: str, widths: Sequence[Width], shifts: Sequence[Bounds] = (EXACT,)) -> list[Reading]:
    """Give a reading for each width under the first shift, then for each under the second, and so on."""
    edges = [_edges(text, width) for width in widths]
    return [partial(_read, starts, stops, shift) for shift in shifts for starts, stops in edges]


def recount(
    text: str, spans: Sequence[Named], fits: Fits, widths: Sequence[Width], shifts: Sequence[Bounds]
) -> list[Bounds | None]:
    """Give where each span holds its name, or None. The first width and shift are the correct ones."""

    def holds(span: Named, bounds: Bounds | None) -> bool:
        if bounds is None or not 0 <= bounds[0] < bounds[1] <= len(text):
            return False
        return fits(text[bounds[0] : bounds[1]], span.name)

    def repair(span: Named) -> Bounds | None:
        for tried in ([usual], ways[:1], ways):
            found = {bounds for read in tried if holds(span, bounds := read(span.start, span.stop))}
            if len(found) == 1:
                return found.pop()
        return None

    if all(holds(span, (span.start, span.stop)) for span in spans):
        return [(span.start, span.stop) for span in spans]
    ways = readings(text, widths, shifts)
    # A document's offsets were probably all counted alike, so try the way that fits most spans first.
    usual = max(ways, key=lambda read: sum(holds(span, read(span.start, span.stop)) for span in spans))
    return list(map(repair, spans))


def find_once(text: str, span: Named, name: str) -> Bounds:
    """The last resort: find a name that occurs only once. `name` is the span's, as the text would have it."""
    if name and 0 <= text.find(name) == text.rfind(name):
        return text.find(name), text.find(name) + len(name)
    found = f"occurs {text.count(name)} times" if name and name in text else "is not in the text"
    raise UserError(
        f"{span.place}: the span {span.start}-{span.stop} holds {text[span.start : span.stop]!r}, "
        f"not the name {span.name!r}, which {found}. Count characters from 0; the end is exclusive."
    )


def describe_repair(span: Named, bounds: Bounds) -> str:
    return f"{span.place}: {span.start}-{span.stop} is now {bounds[0]}-{bounds[1]}"


def _edges(text: str, width: Width) -> tuple[dict[int, int], dict[int, int]]:
    starts, stops, position = {}, {}, 0
    for index, character in enumerate(text):
        if size := width(character):
            starts[position], stops[position + size] = index, index + 1
            position += size
    return starts, stops


def _read(
    starts: dict[int, int], stops: dict[int, int], shift: Bounds, start: int, stop: int
) -> Bounds | None:
    start, stop = start + shift[0], stop + shift[1]
    return (starts[start], stops[stop]) if start in starts and stop in stops else None


# NEW: everything above but Bounds, Width, Fits, Named and the widths is OLD.
class Counting(NamedTuple):
    """One way of counting offsets."""

    name: str  # completes "its offsets count …"
    width: Width = code_points
    start: int = 0  # added to a start
    stop: int = 0

    def in_characters(self, text: str, spans: Sequence[Bounds]) -> list[Bounds | None]:
        """Give our offsets of each span, or None if it does not fall on the text's characters."""
        shifted = [(start + self.start, stop + self.stop) for start, stop in spans]
        if self.width is code_points:
            return [(start, stop) if 0 <= start < stop <= len(text) else None for start, stop in shifted]
        starts, stops = _edges(text, self.width)
        return [(starts[a], stops[b]) if a < b and a in starts and b in stops else None for a, b in shifted]


CHARACTERS = Counting("characters")
UTF16 = Counting("UTF-16 units, in which an emoji is two", utf16_units)
COUNTINGS = (
    CHARACTERS,
    Counting("the last character in", stop=1),
    Counting("from 1, with the last character in", start=-1),
    UTF16,
    Counting("UTF-8 bytes", utf8_bytes),
    Counting("CRLF as one character", crlf_as_one),
)


def proven_counting(
    texts: Sequence[tuple[str, Sequence[Named]]], fits: Fits, countings: Sequence[Counting] = COUNTINGS
) -> Counting | None:
    """Give the first way of counting under which every quoted span of a file holds its own text."""

    def holds(counting: Counting, text: str, spans: Sequence[Named]) -> bool:
        found = counting.in_characters(text, [(span.start, span.stop) for span in spans])
        return all(at and fits(text[at[0] : at[1]], span.name) for at, span in zip(found, spans, strict=True))

    return next((c for c in countings if all(holds(c, text, spans) for text, spans in texts if spans)), None)
