"""Mentions as JSON, a table's row or a caller gives them: by their offsets, by their names, or by both."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from math import isnan
from numbers import Integral
from typing import Any, NamedTuple

from baselines.core.errors import UserError
from baselines.core.files.tables import as_text
from baselines.core.ids import Ids, json_id
from baselines.linking.formats import cells, spelling
from baselines.linking.formats.offsets import Query
from baselines.linking.records import NIL, Candidate, Link, entity_id

EXAMPLE = '{"start": 0, "stop": 4, "entity": "Q1"}'
NAME_KEYS = ("mention", "mention_text", "surface", "surface_form", "упоминание", "term")
OFFSET_FORMS = ("{}", "{}_offset", "{}_char", "{}_index", "{}_idx", "{}_pos", "char_{}", "mention_{}")
START_KEYS = (*(form.format("start") for form in OFFSET_FORMS), "begin", "offset")
STOP_KEYS = ("stop", *(form.format("end") for form in OFFSET_FORMS))
ENTITY_KEYS = ("entity", "entity_id", "kb_id", "qid")
SPAN_KEYS = ("spans", "entities")  # as taggers list what they find
JOINER = " | "  # between the answers for a row's mentions


class Given(NamedTuple):
    """A mention before it is checked against its text."""

    id: str | None
    span: tuple[int, int] | None
    name: str
    link: Link | None
    surface: str = ""  # what a list says that the span holds. Unlike the name, it cannot move the span.


def first_of(record: Mapping[str, Any], keys: Iterable[str]) -> Any:
    return next((record[key] for key in keys if record.get(key) not in (None, "")), None)


def listed_in(record: Mapping[str, Any], text: str, where: str) -> list[Given] | None:
    """Give the mentions of a JSON record or of a row. Give None if it has no place for any."""
    if record.get("mentions") is not None:
        return parse_list(record["mentions"], text, where)
    if record.keys() & set(NAME_KEYS) or (record.keys() & set(START_KEYS) and record.keys() & set(STOP_KEYS)):
        return in_row(record, text, where)
    if has_links(record):
        return with_entities(parse_list(record["links"], text, where), record, where)
    return next((parse_list(record[key], text, where) for key in SPAN_KEYS if key in record), None)


def in_row(row: Mapping[str, Any], text: str, where: str) -> list[Given]:
    """Give the one mention that a row's cells describe, unless they are empty."""
    own = {key: row[key] for key in (*START_KEYS, *STOP_KEYS, *ENTITY_KEYS) if row.get(key, "") != ""}
    name = first_of(row, NAME_KEYS)
    own |= {"id": row.get("mention_id"), "name": None if name is None else str(name).strip()}
    return [parse(own, text, where)] if first_of(own, own) is not None else []


def has_links(row: Mapping[str, Any]) -> bool:
    """Tell the column that we write from a user's own, which may hold addresses."""
    links = row.get("links")
    listed = cells.as_list(links.strip()) if isinstance(links, str) else links
    return isinstance(listed, list) and all(isinstance(link, dict) and "start" in link for link in listed)


def with_entities(given: list[Given], row: Mapping[str, Any], where: str) -> list[Given]:
    """A row's entity cell has the last word, since that is the one that people edit."""
    if not (row.keys() & set(ENTITY_KEYS) and given):
        return given
    cell = str(first_of(row, ENTITY_KEYS) or "")
    entities = cell.split(JOINER) if len(given) > 1 else [cell]
    if len(entities) != len(given):
        raise UserError(f"{where}: the row has {len(given)} mentions. Join an entity for each by {JOINER!r}.")
    return [own._replace(link=link_in({"entity": e}, where)) for own, e in zip(given, entities, strict=True)]


def parse_list(value: object, text: str, where: str) -> list[Given]:
    if isinstance(value, str):
        listed = cells.as_list(value.strip())
        is_one_name = value.strip() and value.strip() in text
        value = (
            [value] if is_one_name else cells.names_in(value, at_commas=True) if listed is None else listed
        )
    if not isinstance(value := _plain(value), list | tuple):
        raise UserError(f'{where}: "mentions" is not a list. Write [{EXAMPLE}], or [] if there are none.')
    is_one_span = len(value) > 1 and isinstance(value[0], Integral)
    return [parse(_plain(item), text, where) for item in ([value] if is_one_span else value)]


def parse(item: object, text: str, where: str) -> Given:
    if isinstance(item, str):
        return Given(None, None, item.strip(), None)
    if isinstance(item, list | tuple) and len(item) > 1:
        item = {"start": item[0], "stop": item[1]}
    if not isinstance(item, Mapping):
        raise _not_a_mention(item, where)
    offsets = [first_of(item, keys) for keys in (START_KEYS, STOP_KEYS)]
    surface, name = first_of(item, (*NAME_KEYS, "text")), item.get("name") or ""
    surface = surface.strip() if isinstance(surface, str) else ""
    if not isinstance(name, str):
        raise _not_a_mention(item, where)
    if item.keys() >= {"text", "entity", "score"}:  # one of our own answers, whose name is the entry's
        name = ""
    span = None
    if offsets[0] is not None and offsets[1] is None and (length := len(name or surface)):
        offsets[1] = _offset(offsets[0], item, where) + length
    if offsets != [None, None]:
        span = _offset(offsets[0], item, where), _offset(offsets[1], item, where)
    if not (span and _is_inside(span, text)):
        name = name or surface
    id = first_of(item, ["id"])
    return Given(None if id is None else json_id(id, where), span, name, link_in(item, where), surface)


def queries(given: Sequence[Given], text: str, where: str) -> Iterator[Query]:
    """A name with no offsets is its first occurrence. If it is given again, it is the next."""
    ids, taken = Ids(), set[tuple[int, int]]()
    for number, (id, span, name, *_) in enumerate(given, start=1):
        ids.add(id := str(number) if id is None else id, f"{where}, mention {number}")
        if span is None:
            if not name:
                raise UserError(f"{where}: a mention has no offsets and no name. Write it like {EXAMPLE}.")
            if not (spans := spelling.occurrences(name, text)):
                raise UserError(
                    f"{where}: the mention {name!r} is not in its text. Write it as the text does."
                )
            taken.add(span := next((span for span in spans if span not in taken), spans[0]))
            name = ""
        elif name:
            name = spelling.near(span, name, text) or name
        elif not _is_inside(span, text):
            raise UserError(
                f"{where}: the span {span[0]}-{span[1]} is empty or outside its text of {len(text)} "
                "characters. Count characters, not bytes, from 0; stop is exclusive."
            )
        yield Query(id, name or text[span[0] : span[1]], *span, where)


def doubts(given: Iterable[Given], text: str, where: str) -> Iterator[str]:
    """Check each span that has no name to repair it by. Refuse a wrong one, and describe an unusual one."""
    for _, span, name, _, surface in given:
        if span and not name:
            held = text[span[0] : span[1]]
            found = f"{where}: the span {span[0]}-{span[1]} holds {held!r}"
            is_cut = spelling.cuts_word(span, text)
            if (
                surface
                and not spelling.holds(span, surface, text)
                and (is_cut or not spelling.as_words(surface, held))
            ):
                raise UserError(
                    f'{found}, not {surface!r}. Correct the offsets, or give that as its "name" to have them '
                    "repaired."
                )
            if is_cut and not surface:
                yield f"{found}, which cuts a word. Count characters from 0; the end is exclusive."


def link_in(mention: Mapping[str, Any], where: str) -> Link | None:
    written, listed = next((mention[k] for k in ENTITY_KEYS if k in mention), None), mention.get("candidates")
    if isinstance(written, float) and (written.is_integer() or isnan(written)):
        written = as_text(written)  # pandas saves 2 as 2.0, and a gap as NaN
    if written is None or not (entity := entity_id(json_id(written, where, "entity"))):
        return None
    try:
        candidates = None if listed is None else tuple(_candidate(**fields) for fields in listed)
    except (TypeError, ValueError, OverflowError):
        example = json.dumps([{"entity": "Q1", "score": 0.9}, {"entity": NIL, "score": 0.1}])
        raise UserError(f'{where}: cannot read "candidates". Write them like {example}.') from None
    return Link(entity, candidates, where, is_entry=mention.get("is_entry") is True)


def _candidate(entity: object, name: str = "", score: float = 0, match: float = 0, **_: object) -> Candidate:
    return Candidate(entity_id(str(entity)), str(name), float(score), float(match))


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value  # as NumPy's and pandas's arrays have


def _is_inside(span: tuple[int, int], text: str) -> bool:
    return 0 <= span[0] < span[1] <= len(text)


def _offset(value: Any, mention: object, where: str) -> int:
    with suppress(TypeError, ValueError, OverflowError):
        if not isinstance(value, bool) and float(value).is_integer():
            return int(float(value))
    raise _not_a_mention(mention, where)


def _not_a_mention(item: object, where: str) -> UserError:
    given = (
        {key: value for key, value in item.items() if value is not None} if isinstance(item, dict) else item
    )
    shown = json.dumps(given, ensure_ascii=False, default=str)
    return UserError(f"{where}: {shown} is not a mention. Give whole numbers as offsets, as in {EXAMPLE}.")
