"""Documents with their mentions, from a file of any layout or from a plain text."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from baselines.core.digests import digest
from baselines.core.errors import UserError
from baselines.core.ids import StreamedIds, json_id
from baselines.core.interfaces import Examples
from baselines.core.reading import read_lines
from baselines.core.writing import write_jsonl
from baselines.linking.formats import layouts, mention_table, mentions, spelling, terms
from baselines.linking.formats.mentions import NAME_KEYS, Given
from baselines.linking.formats.nlpcc.queries import Draft, read_weibos
from baselines.linking.formats.offsets import locate
from baselines.linking.records import Document, Link, Links

OTHER_ID_KEY = re.compile(
    r"(doc(ument)?|text|sent(ence)?|post|tweet|weibo|article|review|example|sample|record|row|g?u|uu)[_-]?id|idx"
)
WEIBO_PREFIX = "weibo-"
SPANS_SHOWN = 10

log = logging.getLogger(__name__)


def read_examples(path: Path) -> Examples[Document, Links]:
    return _collect(stream(path))


def check_spans(drafts: Iterable[Draft]) -> Examples[Document, Links]:
    return _collect(Reader().checked(drafts))


def stream(path: Path) -> Iterator[tuple[Document, Links]]:
    """Yield each document with its gold."""
    layout, reader = layouts.of(path, mention_table.TEXT_COLUMNS, "weibo"), Reader()
    if layout != "xml":
        read = {"json": reader.json_drafts, "table": reader.table_drafts, "text": reader.line_drafts}[layout]
        return reader.checked(read(path))
    drafts = read_weibos(path)
    numbered = all(draft.id.isdigit() for draft in drafts)  # the guideline submits id="1" as weibo-1
    return reader.checked(drafts, WEIBO_PREFIX if numbered else "")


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


class Reader:
    """Makes the documents of one file, or of the texts that one model is given."""

    def __init__(self) -> None:
        self._repairs = self._warnings = 0
        self._is_whole = False
        self._rows: defaultdict[str, dict[str, int]] = defaultdict(dict)  # that share a text and a name

    def checked(self, drafts: Iterable[Draft], id_prefix: str = "") -> Iterator[tuple[Document, Links]]:
        with closing(StreamedIds()) as ids:
            for draft in drafts:
                ids.add(draft.id, draft.place)
                yield self._document(draft, id_prefix), draft.gold
        if self._repairs > 1:
            log.warning("Repaired %d spans in all.", self._repairs)

    def from_text(self, id: str, text: str, fields: Mapping[str, Any]) -> Document:
        where = f"Text {id}"
        try:
            return self._document(self._row_draft(id, where, text, fields))
        except UserError as error:  # the caller knows the place better
            raise UserError(str(error).removeprefix(f"{where}: ")) from None

    def json_drafts(self, path: Path) -> Iterator[Draft]:
        for number, (where, record) in enumerate(layouts.read_json(path), start=1):
            id = json_id(record.get("id", number), where)
            key = next((key for key in mention_table.TEXT_COLUMNS if key in record), "text")
            if not isinstance(text := record.get(key), str):
                raise UserError(
                    f'{where}: no "text" string. Write {{"id": "1", "text": "...", "mentions": []}}, '
                    "or name the key of the texts with text_column=."
                )
            if key in NAME_KEYS:
                terms.require_no_context(text, record, where)
            if (given := self._listed(id, where, text, record)) is None:
                raise UserError(
                    f'{where}: no "mentions" list. Write [{mentions.EXAMPLE}], or [] if there are none. '
                    "Or name an NER run that finds them, with mentions=runs/ner."
                )
            yield _draft(id, where, text, given, other_id(record))

    def table_drafts(self, path: Path) -> Iterator[Draft]:
        blank = 0
        for row in mention_table.read_rows(path):
            yield (draft := self._row_draft(*row))
            blank += not draft.queries
        if blank:
            log.warning("%s: nothing is linked in a row with no mention. Such rows: %d.", path, blank)

    def line_drafts(self, path: Path) -> Iterator[Draft]:
        log.info("%s marks no mentions, so each line is linked as a whole. mentions=RUN finds them.", path)
        for number, (where, line) in enumerate(read_lines(path), start=1):
            yield self._row_draft(str(number), where, line, {})

    def _row_draft(self, id: str, where: str, text: str, row: Mapping[str, Any]) -> Draft:
        text = text if text.strip() else str(mentions.first_of(row, NAME_KEYS) or text)
        if (given := self._listed(id, where, text, row)) is None:
            given = self._whole(where, text, row)
        if text[:1] == " " and any(g.span and not g.name and text[g.span[0] :][:1] == " " for g in given):
            raise UserError(
                f"{where}: the span starts at a space. Remove the space before the text, or count it."
            )
        shared_id = str(row.get("id", "")).strip()  # where ids repeat, the rows are numbered instead
        return _draft(id, where, text, given, other_id(row) if shared_id in ("", id) else shared_id)

    def _listed(self, id: str, where: str, text: str, row: Mapping[str, Any]) -> list[Given] | None:
        """Rows that repeat a text and a name take the name's occurrences in turn."""
        given = mentions.listed_in(row, text, where)
        if not given or given[0].span or row.get("mentions") is not None or not row.keys() & set(NAME_KEYS):
            return given
        if len(spans := spelling.occurrences(given[0].name, text)) < 2:
            return given
        rows = self._rows[digest([text, given[0].name])]
        return [given[0]._replace(span=spans[rows.setdefault(id, len(rows)) % len(spans)])]

    def _whole(self, where: str, text: str, row: Mapping[str, Any]) -> list[Given]:
        terms.require_term(text, row, where)
        if row.keys() - {"mentions"} and not self._is_whole:
            log.info("No column marks mentions, so each text is linked as a whole. mentions=RUN finds them.")
            self._is_whole = True
        return [Given(None, None, text.strip(), mentions.link_in(row, where))] if text.strip() else []

    def _document(self, draft: Draft, id_prefix: str = "") -> Document:
        located, repairs = locate(draft.text or "", draft.queries)
        self._repairs += len(repairs)
        for warning in (*(f"{repair}. The span did not hold its name." for repair in repairs), *draft.doubts):
            self._warnings += 1
            if self._warnings <= SPANS_SHOWN:
                log.warning("%s", warning)
            elif self._warnings == SPANS_SHOWN + 1:
                log.warning("More spans are like these. They are not shown.")
        return Document(draft.id, draft.text or "", located, id_prefix, draft.other_id)


def _draft(id: str, where: str, text: str, given: Sequence[Given], other: str) -> Draft:
    queries = list(mentions.queries(given, text, where))
    links = ((query.id, own.link) for query, own in zip(queries, given, strict=True) if own.link)
    gold = {id: Link(link.entity, place=where, is_entry=link.is_entry) for id, link in links}
    return Draft(id, where, text, queries, gold, other, list(mentions.doubts(given, text, where)))
