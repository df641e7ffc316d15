"""Documents with their mentions, from a file of any layout or from a plain text."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError
from baselines.core.ids import StreamedIds, json_id
from baselines.core.interfaces import Examples
from baselines.core.reading import read_lines
from baselines.core.writing import write_jsonl
from baselines.linking import layouts, mention_table, mentions
from baselines.linking.offsets import locate
from baselines.linking.queries import Draft, read_weibos
from baselines.linking.records import Document, Link, Links

OTHER_ID_KEY = re.compile(r"(?!entity|kb|mention|name|system)(\w*[_-]|doc|g?u|uu)id|idx")
WEIBO_PREFIX = "weibo-"
REPAIRS_SHOWN = 10

log = logging.getLogger(__name__)


def read_examples(path: Path) -> Examples[Document, Links]:
    return _collect(stream(path))


def check_spans(drafts: Iterable[Draft]) -> Examples[Document, Links]:
    return _collect(_checked(drafts))


def stream(path: Path) -> Iterator[tuple[Document, Links]]:
    """Yield each document with its gold."""
    layout = layouts.of(path, mention_table.TEXT_COLUMNS, "weibo")
    if layout != "xml":
        return _checked({"json": _json_drafts, "table": _table_drafts, "text": _line_drafts}[layout](path))
    drafts = read_weibos(path)
    numbered = all(draft.id.isdigit() for draft in drafts)  # the guideline submits id="1" as weibo-1
    return _checked(drafts, WEIBO_PREFIX if numbered else "")


def from_text(id: str, text: str, fields: Mapping[str, Any]) -> Document:
    draft = _row_draft(id, f"Text {id}", text, fields)
    located, repairs = locate(text := draft.text or "", draft.queries)
    for repair in repairs:
        log.warning("Repaired a span that did not hold its name. %s", repair)
    return Document(id, text, located, other_id=draft.other_id)


def other_id(record: Mapping[str, Any]) -> str:
    """Give the id that a record has under another key, if it has none under "id"."""
    keys = () if "id" in record else ("doc_id", *filter(OTHER_ID_KEY.fullmatch, record))
    value = mentions.first_of(record, keys)
    return "" if value is None else str(value).strip()


def write_links(path: Path, answers: Iterable[tuple[Document, Links]]) -> None:
    """Write each document's mentions as JSON Lines, with the links of those that have one."""

    def linked(document: Document, links: Links) -> Iterator[dict[str, Any]]:
        for mention in document.mentions:
            record: dict[str, Any] = mention._asdict()
            if link := links.get(mention.id):
                record |= {"entity": link.entity, **({"is_entry": True} if link.is_entry else {})}
                if link.candidates is not None:
                    record["candidates"] = [candidate._asdict() for candidate in link.candidates]
            yield record

    write_jsonl(path, ({"id": d.id, "text": d.text, "mentions": list(linked(d, own))} for d, own in answers))


def _collect(labelled: Iterable[tuple[Document, Links]]) -> Examples[Document, Links]:
    pairs = list(labelled)
    return Examples([document for document, _ in pairs], {d.id: gold for d, gold in pairs if gold})


def _checked(drafts: Iterable[Draft], id_prefix: str = "") -> Iterator[tuple[Document, Links]]:
    repairs, shown = 0, list[str]()
    with closing(StreamedIds()) as ids:
        for draft in drafts:
            ids.add(draft.id, draft.place)
            located, repaired = locate(draft.text or "", draft.queries)
            repairs, shown = repairs + len(repaired), [*shown, *repaired][:REPAIRS_SHOWN]
            yield Document(draft.id, draft.text or "", located, id_prefix, draft.other_id), draft.gold
    if repairs:
        log.warning("Repaired %d spans that did not hold their names:", repairs)
        log.warning("\n".join(f"  {repair}" for repair in shown + ["..."] * (repairs > len(shown))))


def _json_drafts(path: Path) -> Iterator[Draft]:
    for number, (where, record) in enumerate(layouts.read_json(path), start=1):
        id = json_id(record.get("id", number), where)
        if not isinstance(text := record.get("text", record.get("mention")), str):
            raise UserError(f'{where}: no "text" string. Write {{"id": "1", "text": "...", "mentions": []}}.')
        if (given := mentions.listed_in(record, text, where)) is None:
            raise UserError(
                f'{where}: no "mentions" list. Write [{mentions.EXAMPLE}], or [] if there are none. '
                "Or name an NER run that finds them, with mentions=runs/ner."
            )
        yield _draft(id, where, text, given, other_id(record))


def _table_drafts(path: Path) -> Iterator[Draft]:
    blank = 0
    for row in mention_table.read_rows(path):
        yield (draft := _row_draft(*row))
        blank += not draft.queries
    if blank:
        log.warning("%s: %d rows have no mention, so nothing is linked in them.", path, blank)


def _line_drafts(path: Path) -> Iterator[Draft]:
    log.info("%s marks no mentions, so each line is linked as a whole. mentions=RUN finds them.", path)
    return (_row_draft(str(n), where, line, {}) for n, (where, line) in enumerate(read_lines(path), start=1))


def _row_draft(id: str, where: str, text: str, row: Mapping[str, Any]) -> Draft:
    text = text if text.strip() else str(mentions.first_of(row, mentions.NAME_KEYS) or text)
    if (given := mentions.listed_in(row, text, where)) is None:
        given = mentions.whole_text(text, row, where)
    if text.startswith(" ") and any(g.span and not g.name and text[g.span[0] :][:1] == " " for g in given):
        raise UserError(
            f"{where}: the span starts at a space. Remove the space before the text, or count it."
        )
    return _draft(id, where, text, given, other_id(row))


def _draft(id: str, where: str, text: str, given: Sequence[mentions.Given], other: str) -> Draft:
    queries = list(mentions.queries(given, text, where))
    links = ((query.id, own.link) for query, own in zip(queries, given, strict=True) if own.link)
    gold = {id: Link(link.entity, place=where, is_entry=link.is_entry) for id, link in links}
    return Draft(id, where, text, queries, gold, other)
