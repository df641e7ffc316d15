"""Matching a file's links to the mentions of the inputs."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError, some
from baselines.core.ids import Checklist, json_id
from baselines.core.tables import find_column, read_table, with_answers
from baselines.linking import layouts, mentions, submission
from baselines.linking.documents import WEIBO_PREFIX, other_id
from baselines.linking.mention_table import TEXT_COLUMNS
from baselines.linking.mentions import ENTITY_KEYS, Given
from baselines.linking.records import Document, Link, Links, Mention, query_id

TABLE_COLUMNS = ("id", "doc_id", *ENTITY_KEYS, *TEXT_COLUMNS)

Slot = tuple[Document, Mention]
Found = Iterator[tuple[str, str, Link]]  # the document's id, the mention's id and the link


def read_predictions(path: Path, documents: Sequence[Document]) -> dict[str, Links]:
    """Require exactly one link for each mention, from JSON Lines, a table or NLPCC's submission."""
    queries = dict.fromkeys(query_id(d.id, mention.id) for d in documents for mention in d.mentions)
    predictions: dict[str, Links] = {document.id: {} for document in documents}
    with Checklist(queries, path) as ids:
        for id, mention_id, link in _links(path, Slots(documents), ids):
            with ids.row():
                ids.add(query_id(id, mention_id), link.place)
                if not link.entity:
                    raise UserError(f"{link.place}: KB-id is empty. Give an entry's id, or NIL.")
                predictions[id][mention_id] = link
    return predictions


class Slots:
    """The mentions that wait for an answer, by each thing that a record may name their document with."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents, self._answered = documents, set[tuple[str, str]]()
        self._ids = {document.id for document in documents}
        self._slots: defaultdict[tuple[str, str], list[Slot]] = defaultdict(list)
        for d in documents:
            for key in (("id", d.id), ("other", d.other_id or d.id), ("text", _spaced(d.text))):
                self._slots[key] += [(d, mention) for mention in d.mentions]

    def known_id(self, written: str) -> str:
        bare = written[len(WEIBO_PREFIX) :] if written.lower().startswith(WEIBO_PREFIX) else written
        return next((form for form in (written, bare, WEIBO_PREFIX + bare) if form in self._ids), written)

    def of(
        self, record: Mapping[str, Any], text: str, number: int, where: str, *, is_row: bool
    ) -> tuple[str, list[Slot]]:
        """Find a record's document by its id, or else by its text. Its line number is the last resort."""
        text = _spaced(text)
        if "id" in record:
            id = self.known_id(json_id(record["id"], where))
            kinds = ("other", "id") if is_row else ("id", "other")  # a table's rows may share an id
            found = [slots for kind in kinds if (slots := self._slots.get((kind, id)))]
            return id, max(found, key=lambda slots: _spaced(slots[0][0].text) == text, default=[])
        if (other := other_id(record)) and (
            ("other", other) in self._slots or ("text", text) not in self._slots
        ):
            return other, self._slots.get(("other", other), [])
        if ("text", text) in self._slots:
            return str(number), self._slots["text", text]
        is_own_text = text and not mentions.first_of(record, mentions.NAME_KEYS)  # a name is checked later
        if is_own_text and self._slots.get(("id", str(number))):
            raise UserError(f'{where}: no input has this text. Give the document\'s "id".')
        return str(number), self._slots.get(("id", str(number)), [])

    def take(self, slots: list[Slot], given: Given) -> Slot | None:
        """Give the first waiting mention that fits, or else the one that the record probably meant."""
        named = [(d, m) for d, m in slots if given.id == m.id] if given.id is not None else slots
        waiting = (slot for slot in named if (slot[0].id, slot[1].id) not in self._answered)
        first = next(waiting, None)
        fitting = (
            slot for part in ([first], waiting, named) for slot in part if slot and _fits(given, *slot)
        )
        if chosen := next(fitting, first or next(iter(named), None)):
            self._answered.add((chosen[0].id, chosen[1].id))
        return chosen

    def unknown(self, query: str, where: str) -> UserError:
        queries = [query_id(d.other_id or d.id, m.id) for d in self._documents[:3] for m in d.mentions][:3]
        return UserError(
            f"{where}: unknown id {query!r}. The inputs have ids such as {some(queries)}. "
            "Check that the predictions were made for this data set and split."
        )


def _links(path: Path, slots: Slots, ids: Checklist) -> Found:
    layout = layouts.of(path, TABLE_COLUMNS, "weibo")
    if layout == "json":
        records = layouts.read_json(path, ids.note)
    elif find_column(path, submission.OWN_COLUMNS) or not find_column(path, TABLE_COLUMNS):
        yield from ((slots.known_id(id), name, link) for id, name, link in submission.read_links(path, ids))
        return
    else:
        rows = read_table(path, [find_column(path, ENTITY_KEYS) or "entity"], on_error=ids.note)
        records = ((where, _as_record(row)) for where, row in rows)
    for number, (where, record) in enumerate(records, start=1):
        listed: list[Given] = []
        with ids.row():
            text = str(mentions.first_of(record, TEXT_COLUMNS) or "")
            id, own = slots.of(record, text, number, where, is_row=layout != "json")
            listed = _listed(record, text, where)
        for position, given in enumerate(listed, start=1):
            if slot := slots.take(own, given):
                with ids.row(query_id(slot[0].id, slot[1].id)):
                    yield slot[0].id, slot[1].id, _checked(given, *slot, where)
            else:
                ids.note(slots.unknown(query := query_id(id, given.id or str(position)), where), query)


def _as_record(row: dict[str, str]) -> dict[str, str]:
    if {"doc_id", "mention_id"} <= row.keys():  # then an id can only number the rows
        row.pop("id", None)
    return with_answers(row)


def _spaced(text: str) -> str:
    return " ".join(text.split())


def _listed(record: Mapping[str, Any], text: str, where: str) -> list[Given]:
    if "links" in record:
        return mentions.linked_in(record, text, where)
    if (listed := mentions.listed_in(record, text, where)) is not None:
        return listed
    if record.keys() & set(ENTITY_KEYS):
        return [mentions.parse({key: record.get(key) for key in ("mention_id", *ENTITY_KEYS)}, text, where)]
    raise UserError(f'{where}: no "mentions" list. Write [{mentions.EXAMPLE}], or [] if there are none.')


def _fits(given: Given, document: Document, mention: Mention) -> bool:
    if given.span:
        return given.span == mention[1:]
    return not given.name or mention[1:] in mentions.occurrences(given.name, document.text)


def _checked(given: Given, document: Document, mention: Mention, where: str) -> Link:
    if not given.link:
        raise UserError(f'{where}: the mention {mention.id!r} has no "entity". Give an id, or "NIL".')
    if given.span and given.span != mention[1:]:
        is_inclusive = given.span == (mention.start, mention.stop - 1)
        fix = "The end is exclusive." if is_inclusive else "Keep each mention's id with its offsets."
        raise UserError(
            f"{where}: the mention {mention.id!r} is at {list(given.span)} here, but at "
            f"{list(mention[1:])} in the inputs. {fix}"
        )
    if given.id is None and not _fits(given, document, mention):
        raise UserError(
            f"{where}: the mention is {given.name!r} here, but {document.name(mention)!r} in the inputs. "
            "Check that the predictions were made for these inputs."
        )
    return given.link
