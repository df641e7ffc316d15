"""Documents with their mentions and their gold, from a file of any format or from a plain text."""

import logging
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError, some
from baselines.core.files.columns import JSON, OTHER_IDS, PREDICTED, ReadRows, Row, table_format, with_ids
from baselines.core.files.formats import Format, format_of
from baselines.core.files.offsets import CHARACTERS, Counting
from baselines.core.files.source import Source
from baselines.core.ids import RowNumber
from baselines.core.interfaces import Examples
from baselines.core.reading import read_lines
from baselines.core.writing import write_jsonl
from baselines.corpora.pubtator import SUFFIXES, fits
from baselines.linking.formats import answers, pubtator, rows, spelling
from baselines.linking.formats.drafts import Draft, Given, Miscounted, counting_of, examples_of, placed
from baselines.linking.formats.nlpcc import markup, queries
from baselines.linking.records import Document, Links

MAX_TERM_CHARACTERS, MAX_TERM_WORDS = 200, 5
SENTENCE = re.compile(r"\s.*[.!?…][\"'»”)]?$|[。！？\t]", re.DOTALL)
ABBREVIATION = re.compile(r"\b(?:\w\.\w|Inc|Ltd|Corp|Co|Jr|Sr)\.$")
KNOWN_COLUMNS = {"", "unnamed:_0", *OTHER_IDS, *answers.COLUMNS, *rows.GOLD_NAMES, "prediction"}
LINKED_WHOLE = "%s marks no mentions, so each text is linked as a whole. mentions=RUN finds them."
TABLE = table_format(rows.ROLES, "text")

log = logging.getLogger(__name__)


def read_examples(path: Path) -> Examples[Document, Links]:
    return examples_of(stream(path))


def stream(path: Path) -> Iterator[tuple[Document, Links]]:
    """Yield each document with its gold. The file is read again only if a span misses its name."""
    read, counting, turns = format_of(path, FORMATS).read, CHARACTERS, Counter[Hashable]()
    cut = []
    for number, draft in enumerate(read(path)):
        try:
            document, gold = placed(draft, counting, turns)
        except Miscounted:
            if counting is not CHARACTERS or not (proven := _recounted(list(read(path)), number)):
                raise
            log.warning("%s: the names show that its offsets count %s.", path, proven.name)
            document, gold = placed(draft, counting := proven, turns)
        for given, mention in zip(draft.mentions, document.mentions, strict=True):
            if not given.name and spelling.cuts_word(mention[1:], draft.text):
                cut.append(f"{given.where}: the span holds {document.name(mention)!r}")
        yield document, gold
    if cut:
        log.warning("%s, which cuts a word. The end is exclusive. Such spans: %d.", cut[0], len(cut))


def _recounted(drafts: list[Draft], given_out: int) -> Counting | None:
    """Give the file's own counting, unless it would move the spans that were given out already."""
    if (counting := counting_of(drafts)) in (None, CHARACTERS):
        return None
    earlier = ((d.text, [m.span for m in d.mentions if m.span]) for d in drafts[:given_out])
    return counting if all(counting.in_characters(text, spans) == spans for text, spans in earlier) else None


def from_text(id: str, text: str, mentions: object) -> Document:
    where = f"Text {id}"
    try:
        given = _whole(Given(where), text) if mentions is None else rows.PLAIN.listed(mentions, text, where)
        # A tagger may give one span two types. A repeated name means its next occurrence.
        distinct = {mention if mention.span else number: mention for number, mention in enumerate(given)}
        return placed(Draft(where, id, text, list(distinct.values())))[0]
    except UserError as error:  # the caller knows the place better
        raise UserError(str(error).removeprefix(f"{where}: ")) from None


def write_links(path: Path, linked: Iterable[tuple[Document, Links]]) -> None:
    """Write each document's mentions as JSON Lines, with the links of those that have one."""

    def mentions(document: Document, links: Links) -> Iterator[dict[str, Any]]:
        for mention in document.mentions:
            record: dict[str, Any] = mention._asdict()
            if link := links.get(mention.id):
                record |= {"entity": link.entity, **({"is_entry": True} if link.is_entry else {})}
                if link.candidates is not None:
                    record["candidates"] = [candidate._asdict() for candidate in link.candidates]
            yield record

    write_jsonl(path, ({"id": d.id, "text": d.text, "mentions": list(mentions(d, own))} for d, own in linked))


def _read_rows(read: ReadRows, path: Path) -> Iterator[Draft]:
    reader, named, blank, whole = rows.RowReader(path, "gold"), Source.of(path).columns, 0, 0
    required = ["mention" if "mention" in named else "text"]
    for id, row in with_ids(partial(read, path, reader.roles, required), path):
        draft = reader.draft(id, row)
        if isinstance(id, RowNumber) and row.id:  # rows may share the id of their document
            draft = draft._replace(other_ids={**draft.other_ids, "shared id": row.id})
        if draft.row and not draft.mentions:
            blank += 1
        elif draft.row and rows.has_context(row) and not rows.marks_one(row):
            draft, whole = _as_term(draft, row), whole + 1
        elif draft.row:
            _check_context(draft, row, is_named="text" in named)
            draft = draft if draft.text.strip() else draft._replace(text=draft.mentions[0].name)
        yield draft
    if blank:
        log.warning("%s: nothing is linked in a row with no mention. Such rows: %d.", path, blank)
    if whole:
        log.info(LINKED_WHOLE, path)


def _check_context(draft: Draft, row: Row, *, is_named: bool) -> None:
    [(_, name, span, *_)], own = draft.mentions, row.columns.get("mention")
    if rows.has_sides(row):
        for side in (side for side in ("left", "right") if not row.has(side)):
            _refuse_others(row, f"{side} context", f"columns.{side}", "Or add an empty column for it.")
    elif not (rows.has_context(row) or is_named or own == "term"):
        fix = f"For two sides, give columns.left= and columns.right=. For no context, give text_column={own}."
        _refuse_others(row, "context", "text_column", fix)
    elif span and not name and draft.text[:1] == draft.text[span[0] :][:1] == " ":
        raise UserError(
            f"{row.where}: the span starts at a space. Remove the space before the text, or count it."
        )


def _as_term(draft: Draft, row: Row) -> Draft:
    if row.is_json:
        raise UserError(
            f'{row.where}: no "mentions" list. Write [{rows.EXAMPLE}], or [] if there are none, or name its '
            "key with columns.mentions=. Or name an NER run that finds them, with mentions=runs/ner."
        )
    mentions = _whole(draft.mentions[0], draft.text)
    _refuse_others(row, "mention", "columns.mention", 'To link each text whole, name its column "term".')
    return draft._replace(mentions=mentions)


def _refuse_others(row: Row, lacked: str, key: str, otherwise: str) -> None:
    """A column with no role may hold what the row lacks, and linking without that would be wrong."""
    if others := [name for name in row.others if name.removeprefix(PREDICTED) not in KNOWN_COLUMNS]:
        raise UserError(
            f"{row.where}: no column is known to hold the {lacked}. If one of {some(others)} does, name it, "
            f"as in {key}={others[0]}. {otherwise}"
        )


def _whole(given: Given, text: str) -> list[Given]:
    """A text with no marked mention is linked whole, as in term normalisation. A sentence is no term."""
    is_long = len(term := text.strip()) > MAX_TERM_CHARACTERS or len(term.split()) > MAX_TERM_WORDS
    if is_long or SENTENCE.search(ABBREVIATION.sub("", term)):
        raise UserError(
            f"{given.where}: no mentions are marked in {term[:40]!r}. Name an NER run that finds them, with "
            "mentions=runs/ner. Or give them: in a table's column that columns.mention= names, or in Python "
            "as mentions=[name, ...] or mentions=[(start, stop), ...]. A long term is its own mention."
        )
    return [given._replace(name=term)] if term else []


def _read_terms(path: Path) -> Iterator[Draft]:
    log.info(LINKED_WHOLE, path)
    for number, (where, line) in enumerate(read_lines(path), start=1):
        yield Draft(where, RowNumber(number), line, _whole(Given(where), line))


JSONL = Format(JSON.name, JSON.suffixes, JSON.fits, partial(_read_rows, JSON.read), write_links)
PUBTATOR = Format("pubtator", SUFFIXES, fits, pubtator.read_documents)
FORMATS: tuple[Format[Any], ...] = (
    Format(TABLE.name, TABLE.suffixes, TABLE.fits, partial(_read_rows, TABLE.read)),
    JSONL,
    PUBTATOR,
    Format("nlpcc", (".xml",), partial(markup.has_tag, "weibo"), queries.read_weibos),
    Format("lines", (".txt",), None, _read_terms),
)
