"""Mentions in a table's rows or in JSON records: one to a row, or a list of them."""

import json
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from numbers import Integral
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError
from baselines.core.files.cells import as_list, as_text
from baselines.core.files.columns import PREDICTED, PREDICTION, Row, assign, prediction_names
from baselines.core.files.offsets import Bounds
from baselines.core.ids import json_id
from baselines.linking.formats import spelling
from baselines.linking.formats.answers import JOINER
from baselines.linking.formats.drafts import Draft, Given
from baselines.linking.records import NIL, Candidate, Link, entity_id

EXAMPLE = '{"start": 0, "stop": 4, "entity": "Q1"}'
NAMES = ("mention", "mention_text", "surface", "surface_form", "упоминание", "term")
GOLD = ("entity", "entity_id kb_id qid", "label_title", "wikipedia_title", "label_id")  # the last are BLINK's
GOLD_NAMES = " ".join(GOLD).split()
STARTS = "start_char start_offset start_index start_idx start_pos char_start mention_start"
SYSTEMS = prediction_names(*GOLD)[: -len(GOLD)]
ROLES = {
    "id": ["id"],
    "text": ["text", "context", "sentence", "content", "текст", *NAMES],  # a mention may be its own text
    "left": ["context_left left_context"],
    "right": ["context_right right_context"],
    "mention": NAMES,
    "mention_id": ["mention_id"],
    "start": ["start", STARTS, "begin", "offset"],
    "stop": ["stop", "end", "end_char end_offset end_index end_idx end_pos char_end mention_end"],
    "mentions": ["mentions", "spans", "entities"],  # the last two as taggers list what they find
    "links": [f"{PREDICTED}links", "links"],
    "gold": GOLD,
    PREDICTION: [*SYSTEMS, "predicted_id pred_id entity_pred predicted_mentions", *GOLD],
}


class RowReader:
    """Reads the rows of one file, with their answers from the role "gold" or "prediction"."""

    def __init__(self, path: Path, answer: str) -> None:
        self._answer = answer
        self.roles = {r: names for r, names in ROLES.items() if r == answer or r not in ("gold", PREDICTION)}
        # In a list of predictions, "name" may be the entry's.
        names = {"mention_id": ["id"], "mention": [*NAMES, "text", *["name"] * (answer == "gold")]}
        listed = names | {role: ROLES[role] for role in ("start", "stop", answer)}
        self._columns = cache(lambda keys: assign(path, keys, listed))

    def draft(self, id: str, row: Row) -> Draft:
        text, listed = row.text("text"), self._list_in(row)
        given = self._mention(row) if listed is None or has_sides(row) else Given(row.where)
        if not (given.name or has_context(row)):
            given = given._replace(name=text.strip())
        if has_sides(row) and given.name:
            before = f"{left} " if (left := row.text("left").strip()) else ""
            text = f"{before}{given.name} {row.text('right').strip()}".rstrip()
            given = given._replace(span=(len(before), len(before) + len(given.name)))
        if listed is not None:
            return Draft(row.where, id, text, listed, row.other_ids)
        is_blank = marks_one(row) and not (given.name or given.span or given.link)
        return Draft(row.where, id, text, [] if is_blank else [given], row.other_ids, row)

    def _list_in(self, row: Row) -> list[Given] | None:
        text, is_system = row.text("text"), self._answer == PREDICTION
        if is_system and (own := row.listed(PREDICTION)) and isinstance(own[0], Mapping):
            return PLAIN.listed(own, text, row.where)
        # The list that we wrote has the offsets of what was answered, whatever the row's other cells say.
        if (links := _our_links(row)) is not None and (is_system or not marks_one(row)):
            return self._with_answers(row, self.listed(links, text, row.where))
        if row.get("mentions") is None or (marks_one(row) and row.columns["mentions"] != "mentions"):
            return None
        listed = self.listed(row.get("mentions"), text, row.where)
        has_answers = row.columns.get(self._answer) in GOLD_NAMES and any(given.link for given in listed)
        return listed if has_answers else self._with_answers(row, listed)

    def listed(self, value: object, text: str, where: str) -> list[Given]:
        if isinstance(value, str):
            is_one_name = value.strip() and value.strip() in text
            items = [value] if is_one_name else as_list(value, where)
            value = spelling.names_in(value, at_commas=True) if items is None else items
        if not isinstance(value := _plain(value), list | tuple):
            raise UserError(f'{where}: "mentions" is not a list. Write [{EXAMPLE}], or [] if there are none.')
        is_one_span = len(value) > 1 and isinstance(value[0], Integral)
        return [self._item(_plain(item), where) for item in ([value] if is_one_span else value)]

    def _item(self, item: object, where: str) -> Given:
        if isinstance(item, str):
            return Given(where, item.strip())
        if isinstance(item, list | tuple) and len(item) > 1:
            return Given(where, span=(_offset(item[0], where), _offset(item[1], where)))
        if not isinstance(item, Mapping):
            raise UserError(f"{where}: {as_text(item)!r} is not a mention. Write it like {EXAMPLE}.")
        return self._mention(Row(where, item, self._columns(tuple(item)), is_json=True), item)

    def _mention(self, row: Row, keys: Mapping[str, Any] = {}) -> Given:
        name, start, stop = row.text("mention").strip(), row.text("start").strip(), row.text("stop").strip()
        span: Bounds | None = None
        if start or stop:
            first = _offset(start, row.where)
            span = first, first + len(name) if name and not stop else _offset(stop, row.where)
        link = _link(row.get(self._answer) if row.is_json else row.text(self._answer), row.where, keys)
        return Given(row.where, name, span, link, row.text("mention_id").strip() or None)

    def _with_answers(self, row: Row, listed: list[Given]) -> list[Given]:
        """A row's own answers have the last word, since that is the cell that people edit."""
        if not (row.has(self._answer) and listed):
            return listed
        if (entities := row.listed(self._answer)) is None:
            entities = row.text(self._answer).split(JOINER, -1 if len(listed) > 1 else 0)
        if len(entities) != len(listed):
            raise UserError(
                f"{row.where}: the row has {len(listed)} mentions. Join an entity for each by {JOINER!r}."
            )
        return [own._replace(link=_link(e, row.where, {})) for own, e in zip(listed, entities, strict=True)]


PLAIN = RowReader(Path("mentions="), "gold")  # for a list whose keys have their usual names


def marks_one(row: Row) -> bool:
    return row.has("mention") or (row.has("start") and row.has("stop"))


def has_sides(row: Row) -> bool:
    """BLINK's records give the context on each side of the mention, in place of a text and offsets."""
    return (row.has("left") or row.has("right")) and not (row.has("start") and has_context(row))


def has_context(row: Row) -> bool:
    return row.has("text") and row.columns["text"] not in (row.columns.get("mention"), *NAMES)


def _our_links(row: Row) -> list[Any] | None:
    """Tell the column that we write from a user's own, which may hold addresses."""
    links = row.listed("links") if row.has("links") else None
    is_ours = links is not None and all(isinstance(link, dict) and "start" in link for link in links)
    return links if is_ours and (links or not row.is_json) else None


def _link(written: object, where: str, keys: Mapping[str, Any]) -> Link | None:
    if written is None or (isinstance(written, float) and (written.is_integer() or written != written)):
        written = as_text(written)  # pandas saves 2 as 2.0, and a gap as NaN
    if not (entity := entity_id(json_id(written, where, "entity"))):
        return None
    try:
        listed = keys.get("candidates")
        candidates = None if listed is None else tuple(_candidate(**fields) for fields in listed)
    except (TypeError, ValueError, OverflowError):
        example = json.dumps([{"entity": "Q1", "score": 0.9}, {"entity": NIL, "score": 0.1}])
        raise UserError(f'{where}: cannot read "candidates". Write them like {example}.') from None
    return Link(entity, candidates, where, is_entry=keys.get("is_entry") is True)


def _candidate(entity: object, name: str = "", score: float = 0, match: float = 0, **_: object) -> Candidate:
    return Candidate(entity_id(str(entity)), str(name), float(score), float(match))


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value  # as NumPy's and pandas's arrays have


def _offset(value: Any, where: str) -> int:
    with suppress(TypeError, ValueError, OverflowError):
        if not isinstance(value, bool) and float(value).is_integer():
            return int(float(value))
    raise UserError(f"{where}: {value!r} is not an offset. Give whole numbers, as in {EXAMPLE}.")
