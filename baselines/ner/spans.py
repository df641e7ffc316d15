"""NER's records, and the rules that order spans, flatten them, and align them with tokens."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple, Self

from baselines.core.files.offsets import Bounds as Bounds


@dataclass(frozen=True)
class Document:
    id: str
    text: str


class Span(NamedTuple):
    """Offsets count code points of the original text; `stop` is exclusive."""

    start: int
    stop: int
    type: str


class Entity(Span):
    """A span with its text and a model's confidence. As a tuple, it is the span alone."""

    text: str = ""
    score: float | None = None

    def __new__(cls, start: int, stop: int, type: str, text: str = "", score: float | None = None) -> Self:
        entity = super().__new__(cls, start, stop, type)
        entity.text, entity.score = text, score
        return entity

    def __repr__(self) -> str:
        values = ", ".join(f"{name}={value!r}" for name, value in self._asdict().items())
        return f"Entity({values})"

    def _asdict(self) -> dict[str, Any]:
        return {**super()._asdict(), "text": self.text, "score": self.score}

    def _replace(self, /, **changes: Any) -> Self:
        """If an offset changes, the text is no longer the span's, so it is left empty."""
        values = self._asdict() | changes
        if (values["start"], values["stop"]) != (self.start, self.stop):
            values["text"] = changes.get("text", "")
        return type(self)(**values)

    __replace__ = _replace


Spans = tuple[Span, ...]  # they may nest, cross, or share both offsets

NAEVAL = "naeval"  # the `Examples.rules` of the data sets that are scored as Naeval scores them
RUNNE = "runne"  # and of the one that is scored as RuNNE 2022 was


@lru_cache(10_000)
def type_key(type: str) -> str:
    """Give what stays the same however a type is typed: in any case or Unicode form, or with a full stop."""
    visible = "".join(c for c in unicodedata.normalize("NFKC", type) if unicodedata.category(c) != "Cf")
    return " ".join(visible.lower().split()).rstrip(".。") or type


def moved(span: Span, offset: int) -> Span:
    start, stop = span.start + offset, span.stop + offset
    if isinstance(span, Entity):
        return Entity(start, stop, span.type, span.text, span.score)
    return Span(start, stop, span.type)


def in_order(spans: Iterable[Span]) -> list[Span]:
    """Put a span before those that it holds. Spans with the same offsets keep their order."""
    return sorted(spans, key=lambda span: (span.start, -span.stop))


def flatten(spans: Iterable[Span]) -> list[Span]:
    """Of spans that overlap, keep the earlier, then the longer, then the one listed first."""
    kept: list[Span] = []
    for span in in_order(spans):
        if not kept or span.start >= kept[-1].stop:
            kept.append(span)
    return kept


def is_flat(spans: Spans) -> bool:
    return len(flatten(spans)) == len(set(spans))


def inner_spans(spans: Iterable[Span]) -> set[Span]:
    """Give those that lie in a longer one."""
    inner, reach = set[Span](), 0
    for (_, stop), alike in groupby(in_order(spans), key=lambda span: span[:2]):
        inner.update(alike if stop <= reach else ())
        reach = max(reach, stop)
    return inner


def trim(span: Span, text: str, characters: str) -> Span:
    surface = text[span.start : span.stop]
    start = span.stop - len(surface.lstrip(characters))
    return span._replace(start=start, stop=start + len(surface.strip(characters)))


def trim_both(span: Span, text: str, characters: str) -> Span:
    """Trim only if both ends move: «Лукойл» loses its quotes, and ОАО «Лукойл» keeps them."""
    trimmed = trim(span, text, characters)
    return trimmed if trimmed.start > span.start and trimmed.stop < span.stop else span


def to_token_spans(spans: Iterable[Span], tokens: Sequence[Bounds]) -> list[Span]:
    """Count the spans in tokens instead of characters, and drop those that cut through a token."""
    starts = {start: index for index, (start, _) in enumerate(tokens)}
    stops = {stop: index + 1 for index, (_, stop) in enumerate(tokens)}
    return [Span(starts[a], stops[b], type) for a, b, type in spans if a in starts and b in stops]


def to_character_spans(spans: Iterable[Span], tokens: Sequence[Bounds]) -> Spans:
    return tuple(Span(tokens[start][0], tokens[stop - 1][1], type) for start, stop, type in spans)
