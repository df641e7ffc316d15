"""Mentions as JSON, a table's row or a caller gives them: by their offsets, by their names, or by both."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from importlib.util import find_spec
from typing import Any, NamedTuple

from baselines.core.errors import UserError
from baselines.core.ids import Ids, json_id
from baselines.linking import cells
from baselines.linking.offsets import Query
from baselines.linking.records import NIL, Candidate, Link, entity_id

EXAMPLE = '{"start": 0, "stop": 4, "entity": "Q1"}'
NAME_KEYS = ("mention", "mention_text", "surface", "surface_form", "упоминание")
START_KEYS, STOP_KEYS = ("start", "start_offset", "begin"), ("stop", "end", "end_offset")
ENTITY_KEYS = ("entity", "entity_id", "kb_id", "qid")
SPAN_KEYS = ("spans", "entities")  # as taggers list what they find
JOINER = " | "  # between the answers for a row's mentions
MAX_TERM_CHARACTERS = 200
SENTENCE = re.compile(r"(?:\S+\s+){3}\S+[.!?…]$|[。！？\t]")
SPACED = r"[^\W\u3040-\u9fff]"  # a letter of a script that puts spaces between its words


class Given(NamedTuple):
    """A mention before it is checked against its text."""

    id: str | None
    span: tuple[int, int] | None
    name: str
    link: Link | None


def first_of(record: Mapping[str, Any], keys: Iterable[str]) -> Any:
    return next((record[key] for key in keys if record.get(key) not in (None, "")), None)


def listed_in(record: Mapping[str, Any], text: str, where: str) -> list[Given] | None:
    """Give the mentions of a JSON record or of a row. Give None if it has no place for any."""
    if record.get("mentions") is not None:
        return parse_list(record["mentions"], text, where)
    if record.keys() & {*NAME_KEYS, *START_KEYS}:
        own = {
            key: record.get(key) for key in (*NAME_KEYS, *START_KEYS, *STOP_KEYS, *ENTITY_KEYS, "mention_id")
        }
        return [parse(own, text, where)] if first_of(own, own) is not None else []
    if "links" in record:
        return linked_in(record, text, where)
    return next((parse_list(record[key], text, where) for key in SPAN_KEYS if key in record), None)


def linked_in(row: Mapping[str, Any], text: str, where: str) -> list[Given]:
    """Read a row that we wrote. Its entity cell has the last word, since that is the one that people edit."""
    given, cell = parse_list(row["links"], text, where), str(first_of(row, ENTITY_KEYS) or "")
    entities = cell.split(JOINER) if len(given) > 1 else [cell]
    if not (row.keys() & set(ENTITY_KEYS) and given):
        return given
    if len(entities) != len(given):
        raise UserError(f"{where}: {len(entities)} entities for {len(given)} links. Give one for each.")
    return [own._replace(link=link_in({"entity": e}, where)) for own, e in zip(given, entities, strict=True)]


def parse_list(value: object, text: str, where: str) -> list[Given]:
    if isinstance(value, str):
        listed = cells.as_list(value.strip())
        is_one_name = value.strip() and value.strip() in text
        value = (
            [value] if is_one_name else cells.names_in(value, at_commas=True) if listed is None else listed
        )
    if not isinstance(value, list | tuple):
        raise UserError(f'{where}: "mentions" is not a list. Write [{EXAMPLE}], or [] if there are none.')
    is_one_span = len(value) > 1 and isinstance(value[0], int)
    return [parse(item, text, where) for item in ([value] if is_one_span else value)]


def parse(item: object, text: str, where: str) -> Given:
    if isinstance(item, str):
        return Given(None, None, item.strip(), None)
    if isinstance(item, list | tuple) and len(item) > 1:
        item = {"start": item[0], "stop": item[1]}
    if not isinstance(item, Mapping):
        raise _not_a_mention(item, where)
    offsets = [first_of(item, keys) for keys in (START_KEYS, STOP_KEYS)]
    surface, name = first_of(item, (*NAME_KEYS, "text")) or "", item.get("name") or ""
    if not (isinstance(name, str) and isinstance(surface, str)):
        raise _not_a_mention(item, where)
    if surface and "score" in item:  # one of our own answers, whose name is the entry's
        name = ""
    span = None
    if offsets[0] is not None and offsets[1] is None and (length := len(name or surface.strip())):
        offsets[1] = _offset(offsets[0], item, where) + length
    if offsets != [None, None]:
        span = _offset(offsets[0], item, where), _offset(offsets[1], item, where)
    if span is None or surface.strip() in text:  # or else it is a normal form, which cannot check the span
        name = name or surface.strip()
    id = first_of(item, ("id", "mention_id"))
    return Given(None if id is None else json_id(id, where), span, name, link_in(item, where))


def whole_text(text: str, record: Mapping[str, Any], where: str) -> list[Given]:
    """A text with no mentions is itself the mention, as in term normalisation, unless it is a sentence."""
    if len(term := text.strip()) > MAX_TERM_CHARACTERS or SENTENCE.search(term):
        raise UserError(
            f"{where}: no mentions are marked in {term[:40]!r}. Name an NER run that finds them, with "
            'mentions=runs/ner. Or give them: in a table\'s column "mention", or in Python as '
            "mentions=[name, ...] or mentions=[(start, stop), ...]."
        )
    return [Given(None, None, term, link_in(record, where))] if term else []


def queries(given: Sequence[Given], text: str, where: str) -> Iterator[Query]:
    """A name with no offsets is its first occurrence. If it is given again, it is the next."""
    ids, taken = Ids(), set[tuple[int, int]]()
    for number, (id, span, name, _) in enumerate(given, start=1):
        ids.add(id := str(number) if id is None else id, f"{where}, mention {number}")
        if span is None:
            if not name:
                raise UserError(f"{where}: a mention has no offsets and no name. Write it like {EXAMPLE}.")
            if not (spans := occurrences(name, text)):
                raise UserError(
                    f"{where}: the mention {name!r} is not in its text. Write it as the text does."
                )
            taken.add(span := next((span for span in spans if span not in taken), spans[0]))
            name = ""
        elif not name and not 0 <= span[0] < span[1] <= len(text):
            raise UserError(
                f"{where}: the span {span[0]}-{span[1]} is empty or outside its text of {len(text)} "
                "characters. Count characters, not bytes, from 0; stop is exclusive."
            )
        yield Query(id, name or text[span[0] : span[1]], *span, where)


def link_in(mention: Mapping[str, Any], where: str) -> Link | None:
    written, listed = first_of(mention, ENTITY_KEYS), mention.get("candidates")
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


def occurrences(name: str, text: str) -> list[tuple[int, int]]:
    """Look for whole words first, then for another letter case or Russian form, and last inside words."""
    inside = r"\s+".join(map(re.escape, name.split()))
    whole = f"(?<!{SPACED}){inside}(?!{SPACED})"

    def find(pattern: str) -> list[tuple[int, int]]:
        return [match.span() for match in re.finditer(pattern, text)]

    return find(whole) or find(f"(?i){whole}") or _inflected(name, text) or find(inside)


def _inflected(name: str, text: str) -> list[tuple[int, int]]:
    if not (re.search("[а-яА-Я]", name) and find_spec("pymorphy3")):  # a scoring program runs without it
        return []
    from baselines.linking.keys import key

    words, count = list(re.finditer(r"\w+", text)), len(re.findall(r"\w+", name))
    spans = (
        (first.start(), last.end()) for first, last in zip(words, words[max(count - 1, 0) :], strict=False)
    )
    return [(start, stop) for start, stop in spans if key(text[start:stop]) == key(name)]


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
