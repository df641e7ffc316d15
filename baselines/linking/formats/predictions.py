"""Matching a file's links to the mentions of the inputs."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError, some
from baselines.core.files.tables import find_column, read_table, with_answers
from baselines.core.ids import Checklist, json_id
from baselines.linking.formats import layouts, mentions
from baselines.linking.formats.documents import other_id
from baselines.linking.formats.mention_table import TEXT_COLUMNS
from baselines.linking.formats.mentions import ENTITY_KEYS, NAME_KEYS, Given
from baselines.linking.formats.nlpcc import submission
from baselines.linking.formats.slots import Key, Slots, fits, spaced
from baselines.linking.records import Document, Link, Links, Mention, query_id

# Beside such a column, "entity" holds the gold.
PREDICTION_KEYS = tuple(
    form.format(word, key)
    for word in ("prediction", "predictions", "predicted", "pred", "preds")
    for key in (*ENTITY_KEYS, "id", "label", "y")
    for form in ("{}", "{}_{}", "{1}_{0}")
)
ANSWER_KEYS = (*ENTITY_KEYS, *PREDICTION_KEYS)
TABLE_COLUMNS = ("id", "doc_id", *ANSWER_KEYS, *TEXT_COLUMNS)

Record = Mapping[str, Any]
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


def _links(path: Path, slots: Slots, ids: Checklist) -> Found:
    layout = layouts.of(path, TABLE_COLUMNS, "weibo")
    if layout == "json":
        records = list(layouts.read_json(path, ids.note))
    elif find_column(path, submission.OWN_COLUMNS) or not find_column(path, TABLE_COLUMNS):
        yield from ((slots.known_id(id), name, link) for id, name, link in submission.read_links(path, ids))
        return
    else:
        rows = read_table(path, [find_column(path, ANSWER_KEYS) or "entity"], on_error=ids.note)
        records = [(where, _as_record(row)) for where, row in rows]
    finder = Finder(slots, [record for _, record in records], are_rows=layout != "json")
    for number, (where, record) in enumerate(records, start=1):
        listed: list[Given] = []
        with ids.row():
            key = finder.key(record, number, where)
            listed = _listed(record, finder.text(record), where)
        for position, given in enumerate(listed, start=1):
            if slot := slots.take(key, given):
                with ids.row(query_id(slot[0].id, slot[1].id)):
                    # In a list of mentions the order tells which is meant, and "name" may be the entry's.
                    own = given._replace(name="") if isinstance(record.get("mentions"), list) else given
                    yield slot[0].id, slot[1].id, _checked(own, *slot, where)
            else:
                query = query_id(key.id or key.other_id or str(number), given.id or str(position))
                ids.note(slots.unknown(query, where), query)


class Finder:
    """Finds a record's document by its id, or else by its text. Its line number is the last resort."""

    def __init__(self, slots: Slots, records: Sequence[Record], *, are_rows: bool) -> None:
        self._slots, self._are_rows = slots, are_rows
        self._text_keys = (_text_key(records, slots.texts), *TEXT_COLUMNS)
        # Where the inputs have only numbers, ids that are not those numbers can tell nothing.
        are_known = all(Key(other_id=id) in slots for id in map(other_id, records) if id)
        self._uses_other_ids = are_known or slots.have_other_ids or not slots.are_numbered
        # A system may change a text, as by lowering its case. Its line then tells, if no other has moved.
        texts = enumerate((spaced(self.text(record)) for record in records), start=1)
        self._are_in_order = all(Key(str(n), "", t) in slots for n, t in texts if Key(text=t) in slots)

    def text(self, record: Record) -> str:
        return str(mentions.first_of(record, self._text_keys) or "")

    def key(self, record: Record, number: int, where: str) -> Key:
        slots, text = self._slots, spaced(self.text(record))
        if "id" in record:
            id = slots.known_id(json_id(record["id"], where))
            readings = [Key(id=id), Key(other_id=id)]  # a table's rows may share an id
            return slots.of(readings[::-1] if self._are_rows else readings, text, where)
        if self._uses_other_ids and (other := other_id(record)):
            return slots.of([Key(other_id=other)], text, where)
        if Key(text=text) in slots:
            return Key(text=text)
        is_own_text = text and not mentions.first_of(record, NAME_KEYS)  # a name is checked later
        trusts_line = self._are_in_order and isinstance(record.get("mentions"), list)
        if is_own_text and not trusts_line and Key(id=str(number)) in slots:
            raise UserError(f'{where}: no input has this text. Give the document\'s "id".')
        return Key(id=str(number))


def _text_key(records: Sequence[Record], texts: set[str]) -> str:
    """A column that has most of the inputs' texts holds the texts, unless it is an answer to a term."""
    for key in (*TEXT_COLUMNS, *(records[0] if records else ())):
        is_answer = key in ANSWER_KEYS or key.endswith(("name", "label", "title"))
        if not is_answer and 2 * len(texts & {spaced(str(r.get(key, ""))) for r in records}) > len(texts):
            return key
    return "text"


def _as_record(row: dict[str, str]) -> dict[str, str]:
    """Read back a row. Its answers may replace the columns that had their names, but never its id."""
    record = with_answers(row)
    record.pop("id", None)
    if row.get("id", "").strip() and not {"doc_id", "mention_id"} <= row.keys():  # or it numbers the rows
        record["id"] = with_answers({"id": row["id"]})["id"]
    return record


def _listed(record: Record, text: str, where: str) -> list[Given]:
    if isinstance(record.get("mentions"), list):
        return mentions.parse_list(record["mentions"], text, where)
    is_ours = mentions.has_links(record)
    keys = [] if is_ours else [key for key in record if key in PREDICTION_KEYS]
    if len(keys) > 1:
        raise UserError(f"{where}: {some(keys)} may all hold the predictions. Keep one.")
    keys = keys or [key for key in ENTITY_KEYS if key in record]
    row = {key: value for key, value in record.items() if key not in ENTITY_KEYS}
    if keys:
        row["entity"] = record[keys[0]]
    if is_ours:
        return mentions.with_entities(mentions.parse_list(row["links"], text, where), row, where)
    if (listed := mentions.listed_in(row, text, where)) is not None:
        return mentions.with_entities(listed, row, where) if "mentions" in row else listed
    if keys:
        return [mentions.parse({"id": row.get("mention_id"), "entity": row["entity"]}, text, where)]
    raise UserError(f'{where}: no "mentions" list. Write [{mentions.EXAMPLE}], or [] if there are none.')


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
    if given.id is None and not fits(given, document, mention):
        raise UserError(
            f"{where}: the mention is {given.name!r} here, but {document.name(mention)!r} in the inputs. "
            "Check that the predictions were made for these inputs."
        )
    return given.link
