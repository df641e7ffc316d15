"""Finding names in a text, for a system that gives no offsets."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from baselines.ner.spans import Bounds, Span, Spans
from baselines.ner.splitting import UNSPACED

SOFT_HYPHEN, DIAERESIS = "\u00ad", "\u0308"


def find_names(text: str, names: Iterable[tuple[str, str]]) -> tuple[Spans, list[str]]:
    """Mark each occurrence of each (name, type). Give flat spans in order, and the names that the text lacks.

    A name matches whole words. Letter case, ё and spacing are forgiven only if its exact form is absent.
    If it is listed as often as it occurs, its types go to its occurrences in order. If not, the first wins.
    """
    finder, missing = _Finder(text), dict[str, None]()
    listed: dict[tuple[bool, tuple[Bounds, ...]], list[str]] = {}  # the types given to the same places
    for name, type in names:
        exact = finder.exact(name)
        if places := exact or finder.loose(name):
            listed.setdefault((not exact, places), []).append(type)
        else:
            missing[name] = None
    # Of two spellings that meet at one place, the exact one comes first and takes it.
    groups = sorted(listed.items(), key=lambda group: group[0][0])
    free, spans = _longest({place for (_, places), _ in groups for place in places}, len(text)), []
    for (_, places), types in groups:
        own = [place for place in places if place in free]
        free.difference_update(own)
        counted = next((some for some in (own, places) if len(some) == len(types)), ())
        in_turn = dict(zip(counted, types, strict=False))
        spans += [Span(*place, in_turn.get(place, types[0])) for place in own]
    return tuple(sorted(spans)), list(missing)


class _Finder:
    def __init__(self, text: str) -> None:
        self._text = text

    def exact(self, name: str) -> tuple[Bounds, ...]:
        return self._whole(_occurrences(self._text, name.strip()))

    def loose(self, name: str) -> tuple[Bounds, ...]:
        text, offsets = self._folded
        found = _occurrences(text, _fold(name.strip())[0])
        # One character may fold into several, as ß does. A name takes all of them or none.
        uncut = (place for place in found if all(n == 0 or offsets[n - 1] != offsets[n] for n in place))
        return self._whole((offsets[start], offsets[stop]) for start, stop in uncut)

    @cached_property
    def _folded(self) -> tuple[str, Sequence[int]]:
        return _fold(self._text)

    def _whole(self, places: Iterable[Bounds]) -> tuple[Bounds, ...]:
        return tuple(place for place in places if not any(_is_in_word(self._text, edge) for edge in place))


def _occurrences(text: str, name: str) -> Iterator[Bounds]:
    start = -1
    while name and (start := text.find(name, start + 1)) >= 0:
        yield start, start + len(name)


def _fold(text: str) -> tuple[str, Sequence[int]]:
    """Give a text in one case, Unicode form and spacing, with where each character came from, and its end."""
    folded, offsets, last = list[str](), list[int](), ""
    for offset, character in enumerate(text):
        for part in " " if character.isspace() else unicodedata.normalize("NFD", character.casefold()):
            if last + part not in ("  ", "е" + DIAERESIS):
                folded.append(last := part)
                offsets.append(offset)
    return "".join(folded), [*offsets, len(text)]


def _is_in_word(text: str, edge: int) -> bool:
    if not 0 < edge < len(text):
        return False
    return _is_mark(text[edge]) or all(map(_joins, text[edge - 1 : edge + 1]))


def _is_mark(character: str) -> bool:
    """An accent belongs to the letter before it. The selector that colours an emoji is no accent."""
    return unicodedata.category(character) in ("Mn", "Mc") and not "\ufe00" <= character <= "\ufe0f"


def _joins(character: str) -> bool:
    """In a script with no spaces, a word may end anywhere."""
    is_of_word = character.isalpha() or character.isdecimal() or character == SOFT_HYPHEN
    return (is_of_word or _is_mark(character)) and not UNSPACED.match(character)


def _longest(places: Iterable[Bounds], size: int) -> set[Bounds]:
    """Of places that overlap, keep the longer, and then the earlier."""
    kept, taken = set[Bounds](), bytearray(size)
    for start, stop in sorted(places, key=lambda place: (place[0] - place[1], place)):
        if not any(taken[start:stop]):
            taken[start:stop] = b"\1" * (stop - start)
            kept.add((start, stop))
    return kept
