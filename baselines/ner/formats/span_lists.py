"""From a file's list of spans, in any tool's spelling, to spans that hold their own text."""

import json
import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

from baselines.core.errors import UserError
from baselines.core.files.offsets import Named
from baselines.ner.formats import repairs as kinds
from baselines.ner.formats.entries import Entry
from baselines.ner.formats.repairs import Repairs, likeliest, locate
from baselines.ner.spans import Entity, Span, Spans, in_order

EXAMPLE = '{"start": 0, "stop": 6, "type": "LOC"}'
# Where spaCy has `start_char`, its `start` counts tokens.
START_KEYS = ("start_char", "start", "start_offset", "begin")
STOP_KEYS = ("end_char", "stop", "end", "end_offset")
TYPE_KEYS = ("type", "label", "labels", "entity_group", "tag")
UNKNOWN = re.compile(r"\[UNK\]|<unk>|\ufffd")
WHOLE_NUMBER = re.compile(r"\s*(-?[0-9]{1,18})(\.0*)?\s*")


class Tidied(tuple[Span, ...]):
    """Spans that were trimmed, for `validate` to see how the file gave them."""

    given: Spans = ()


def read_spans(entry: Entry, text: str, repairs: Repairs) -> Spans:
    where = entry.where
    if not isinstance(entry.spans, list):
        raise UserError(f'{where}: no "spans" list. Write [{EXAMPLE}], or [] if there are no entities.')
    listed = [span for value in entry.spans for span in _parse(value, where)]
    named = [Named(span.text, span.start, span.stop, where) for span in listed if span.text]
    unnamed = [(span.start, span.stop) for span in listed if not span.text]
    recounted = likeliest(text, unnamed, entry.widths)
    if recounted != unnamed:
        repairs.note(kinds.RECOUNTED, where)
    places = {True: iter(locate(text, named, repairs)), False: iter(recounted)}
    spans = [_placed(span, *next(places[bool(span.text)]), text, where) for span in listed]
    return _tidy(spans, text, where, repairs)


def quotes_its_spans(entry: Entry) -> bool:
    """Tell whether the offsets of any span that `read_spans` took were checked against its own text."""
    listed = entry.spans if isinstance(entry.spans, list) else []
    return any(span.text for value in listed for span in _parse(value, entry.where))


def _parse(value: object, where: str) -> list[Entity]:
    """Label Studio gives a list of types, so one value may stand for several spans."""
    fields: Any = value
    name = score = None
    if isinstance(value, dict):
        fields = [_first(value, keys) for keys in (START_KEYS, STOP_KEYS, TYPE_KEYS)]
        name, score = value.get("text") or _pipeline_word(value), value.get("score")
    if isinstance(fields, list) and len(fields) == 3:
        start, stop = (WHOLE_NUMBER.fullmatch(str(offset)) for offset in fields[:2])
        types = fields[2] if isinstance(fields[2], list) else [fields[2]]
        if start and stop and types and all(isinstance(type, str) and type.strip() for type in types):
            name = name if isinstance(name, str) and name.strip() else ""
            score = score if isinstance(score, float) and math.isfinite(score) else None
            return [Entity(int(start[1]), int(stop[1]), type.strip(), name, score) for type in types]
    shown = json.dumps(value, ensure_ascii=False, default=str)
    raise UserError(f"{where}: {shown} is not a span. Write it like {EXAMPLE}.")


def _pipeline_word(value: dict[str, Any]) -> str:
    """The transformers pipeline decodes a span's subwords, which loses the characters that it lacks."""
    word = value.get("word") if "entity_group" in value else None
    return word.removeprefix("##") if isinstance(word, str) and not UNKNOWN.search(word) else ""


def _first(value: dict[str, Any], keys: Sequence[str]) -> Any:
    return next((value[key] for key in keys if value.get(key) is not None), None)


def _placed(span: Entity, start: int, stop: int, text: str, where: str) -> Span:
    if not 0 <= start < stop <= len(text):
        raise UserError(
            f"{where}: the span {start}-{stop} is empty or outside its text of {len(text)} characters. "
            "Count characters, not bytes, from 0; stop is exclusive."
        )
    if span.score is None:
        return Span(start, stop, span.type)
    return Entity(start, stop, span.type, text[start:stop], span.score)


def _tidy(given: Sequence[Span], text: str, where: str, repairs: Repairs) -> Spans:
    trimmed = list(_trimmed(given, text, where, repairs))
    firsts: dict[tuple[int, int, str], Span] = {}
    for span in trimmed:  # a span that is listed twice counts once, with the first spelling of its type
        firsts.setdefault((span.start, span.stop, span.type.lower()), span)
    distinct = in_order(firsts.values())
    if trimmed == given:
        return tuple(distinct)
    tidied = Tidied(distinct)
    tidied.given = tuple(given)
    return tidied


def _trimmed(spans: Iterable[Span], text: str, where: str, repairs: Repairs) -> Iterable[Span]:
    for span in spans:
        held = text[span.start : span.stop]
        if held != held.strip():
            repairs.note(kinds.TRIMMED if held.strip() else kinds.BLANK, f"{where}: {held!r}")
            span = span._replace(start=span.stop - len(held.lstrip()), stop=span.start + len(held.rstrip()))
        if held.strip():
            yield span
