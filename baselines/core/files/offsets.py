"""The ways in which tools count offsets, and proving which one a file has."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

Bounds = tuple[int, int]
Width = Callable[[str], int]  # how many offset units a character takes
Fits = Callable[[str, str], bool]  # whether the text at some offsets is a span's name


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
INCLUSIVE = Counting("the last character in", stop=1)
FROM_ONE = Counting("from 1", start=-1, stop=-1)
FROM_ONE_INCLUSIVE = Counting("from 1, with the last character in", start=-1)
BYTES = Counting("UTF-8 bytes", utf8_bytes)
CRLF = Counting("CRLF as one character", crlf_as_one)
COUNTINGS = (CHARACTERS, INCLUSIVE, FROM_ONE_INCLUSIVE, UTF16, BYTES, CRLF)


def proven_counting(
    texts: Sequence[tuple[str, Sequence[Named]]], fits: Fits, countings: Sequence[Counting] = COUNTINGS
) -> Counting | None:
    """Give the first way of counting under which every quoted span of a file holds its own text."""

    def holds(counting: Counting, text: str, spans: Sequence[Named]) -> bool:
        found = counting.in_characters(text, [(span.start, span.stop) for span in spans])
        return all(at and fits(text[at[0] : at[1]], span.name) for at, span in zip(found, spans, strict=True))

    return next((c for c in countings if all(holds(c, text, spans) for text, spans in texts if spans)), None)


def _edges(text: str, width: Width) -> tuple[dict[int, int], dict[int, int]]:
    starts, stops, position = {}, {}, 0
    for index, character in enumerate(text):
        if size := width(character):
            starts[position], stops[position + size] = index, index + 1
            position += size
    return starts, stops
