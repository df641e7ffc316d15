"""Checking spans against their own text, and telling the user what a reader changed."""

import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from baselines.core.files import offsets
from baselines.core.files.offsets import Bounds, Named, Width
from baselines.ner.formats.entries import squeezed
from baselines.ner.splitting import UNSPACED

WIDTHS: tuple[Width, ...] = (
    offsets.code_points,
    offsets.utf16_units,
    offsets.utf8_bytes,
    offsets.crlf_as_one,
    lambda character: offsets.crlf_as_one(character) * offsets.utf16_units(character),  # as in a browser
    lambda character: 1 + (character == "\n"),  # the text had CRLF when it was annotated
)
SHIFTS = (offsets.EXACT, offsets.INCLUSIVE, offsets.INCLUSIVE_FROM_ONE, offsets.FROM_ONE)
ACCENTS = re.compile("[\u0300-\u036f]")

MOVED = "repaired the offsets of %d spans that did not hold their own text"
RECOUNTED = "read the offsets of %d documents as UTF-16 units, in which an emoji counts as two"
KEPT = "kept the offsets of %d spans that lie on whole words, although their own text differs"
TRIMMED = "trimmed whitespace from the edges of %d spans"
BLANK = "left out %d spans that hold only whitespace"
JOINED = "read %d discontinuous spans from their first character to their last"

log = logging.getLogger(__name__)


class Repairs:
    """Counts each kind of change, so that a file gets one warning for it."""

    def __init__(self) -> None:
        self._counts, self._first = Counter[str](), dict[str, str]()

    def note(self, kind: str, example: str, count: int = 1) -> None:
        self._counts[kind] += count
        self._first.setdefault(kind, example)

    def warn(self, source: object) -> None:
        for kind, count in (+self._counts).items():
            log.warning("%s: %s. The first: %s", source, kind % count, self._first[kind])


def locate(text: str, spans: Sequence[Named], repairs: Repairs, *, verbatim: bool = False) -> list[Bounds]:
    """Give each span's place. Unless `verbatim`, its own text may be a lemma, such as Москва for Москве."""
    found = []
    for span, recounted in zip(spans, offsets.recount(text, spans, _fits, WIDTHS, SHIFTS), strict=True):
        given = span.start, span.stop
        is_unexplained = not recounted or cuts_a_spaced_word(text, recounted)
        if is_unexplained and not verbatim and _holds_words(text, given):
            repairs.note(KEPT, f"{span.place}: {text[span.start : span.stop]!r} for {span.name!r}")
            recounted = given
        found.append(bounds := recounted or offsets.find_once(text, span, span.name.strip()))
        if bounds != given:
            repairs.note(MOVED, offsets.describe_repair(span, bounds))
    return found


def likeliest(text: str, spans: Sequence[Bounds], widths: Sequence[Width]) -> list[Bounds]:
    """Read offsets that have no text to check: choose the count that puts most of them on whole words."""
    if not widths or max(text, default="") <= "\uffff":
        return list(spans)
    ways = [[read(*span) for span in spans] for read in offsets.readings(text, widths)]
    possible = [list(filter(None, way)) for way in ways if all(way)]
    return max(possible, key=lambda way: sum(is_whole(text, span) for span in way), default=list(spans))


def is_whole(text: str, bounds: Bounds) -> bool:
    """Tell whether a span starts where a word starts, and ends where one ends."""
    start, stop = bounds
    is_inside = 0 <= start < stop <= len(text)
    return is_inside and (text[start] + text[stop - 1]).isalnum() and not cuts_a_word(text, bounds)


def cuts_a_word(text: str, bounds: Bounds) -> bool:
    return any(0 < edge < len(text) and text[edge - 1 : edge + 1].isalnum() for edge in bounds)


def cuts_a_spaced_word(text: str, bounds: Bounds) -> bool:
    """In a script with no spaces, a word may end anywhere."""
    return cuts_a_word(text, bounds) and not UNSPACED.search(text, bounds[0] - 1, bounds[1] + 1)


def _holds_words(text: str, bounds: Bounds) -> bool:
    start, stop = bounds
    is_inside = 0 <= start < stop <= len(text)
    return is_inside and any(map(str.isalnum, text[start:stop])) and not cuts_a_word(text, bounds)


def _fits(held: str, name: str) -> bool:
    return held == name or squeezed(_plain(held)) == squeezed(_plain(name))


def _plain(text: str) -> str:
    """Label Studio writes a line break as a backslash and an n. An uncased model drops accents."""
    return ACCENTS.sub("", unicodedata.normalize("NFKD", text.replace("\\n", "\n")).casefold())
