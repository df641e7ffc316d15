"""Documents with their mentions, from NLPCC's queries or JSON Lines, and linked documents as JSON Lines."""

import json
import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError
from baselines.core.ids import Checklist, Ids, StreamedIds, json_id
from baselines.core.interfaces import Examples
from baselines.core.records import is_jsonl, read_jsonl
from baselines.core.writing import write_jsonl
from baselines.linking.offsets import Query, locate
from baselines.linking.queries import Draft, read_weibos
from baselines.linking.records import NIL, Candidate, Document, Link, Links, entity_id, query_id

MENTION_EXAMPLE = '{"id": "1", "start": 0, "stop": 4, "entity": "Q1"}'
WEIBO_PREFIX = "weibo-"
REPAIRS_SHOWN = 10

log = logging.getLogger(__name__)


def read_examples(path: Path) -> Examples[Document, Links]:
    return _collect(stream(path))


def check_spans(drafts: Iterable[Draft]) -> Examples[Document, Links]:
    return _collect(_checked(drafts))


def stream(path: Path) -> Iterator[tuple[Document, Links]]:
    """Yield each document with its gold."""
    if is_jsonl(path):
        return _checked(_drafts(path))
    drafts = read_weibos(path)
    numbered = all(draft.id.isdigit() for draft in drafts)  # the guideline submits id="1" as weibo-1
    return _checked(drafts, WEIBO_PREFIX if numbered else "")


def _collect(labelled: Iterable[tuple[Document, Links]]) -> Examples[Document, Links]:
    pairs = list(labelled)
    return Examples([document for document, _ in pairs], {d.id: gold for d, gold in pairs if gold})


def _checked(drafts: Iterable[Draft], id_prefix: str = "") -> Iterator[tuple[Document, Links]]:
    repairs, shown = 0, list[str]()
    with closing(StreamedIds()) as ids:
        for draft in drafts:
            ids.add(draft.id, draft.place)
            mentions, repaired = locate(draft.text or "", draft.queries)
            repairs, shown = repairs + len(repaired), [*shown, *repaired][:REPAIRS_SHOWN]
            yield Document(draft.id, draft.text or "", mentions, id_prefix), draft.gold
    if repairs:
        log.warning("Repaired %d spans that did not hold their names:", repairs)
        log.warning("\n".join(f"  {repair}" for repair in shown + ["..."] * (repairs > len(shown))))


def read_links(path: Path, documents: Sequence[Document], ids: Checklist) -> Iterator[tuple[str, str, Link]]:
    """Yield the document's id, the mention's id and the link of each predicted mention."""
    spans = {(d.id, m.id): [m.start, m.stop] for d in documents for m in d.mentions}
    for number, (where, record) in enumerate(read_jsonl(path, ids.note), start=1):
        mentions = []
        with ids.row():
            id = json_id(record.get("id", number), where)
            mentions = list(_mentions(record, where))
        for mention_id, mention in mentions:
            with ids.row(query_id(id, mention_id)):
                yield id, mention_id, _predicted(mention_id, mention, spans.get((id, mention_id)), where)


def _predicted(id: str, mention: Mapping[str, Any], wanted: list[int] | None, where: str) -> Link:
    if not (link := _link(mention, where)):
        raise UserError(f'{where}: the mention {id!r} has no "entity". Give an id, or "NIL".')
    span = [mention.get("start"), mention.get("stop")]
    if wanted and None not in span and span != wanted:
        raise UserError(
            f"{where}: the mention {id!r} is at {span} here, but at {wanted} "
            "in the inputs. Keep each mention's id with its offsets."
        )
    return link


def write_links(path: Path, answers: Iterable[tuple[Document, Links]]) -> None:
    """Write each document's mentions, with the links of those that have one."""

    def linked(document: Document, links: Links) -> Iterator[dict[str, Any]]:
        for mention in document.mentions:
            record: dict[str, Any] = mention._asdict()
            if link := links.get(mention.id):
                record["entity"] = link.entity
                if link.candidates is not None:
                    record["candidates"] = [candidate._asdict() for candidate in link.candidates]
            yield record

    write_jsonl(path, ({"id": d.id, "text": d.text, "mentions": list(linked(d, own))} for d, own in answers))


def _drafts(path: Path) -> Iterator[Draft]:
    for number, (where, record) in enumerate(read_jsonl(path), start=1):
        id = json_id(record.get("id", number), where)
        if not isinstance(text := record.get("text"), str):
            raise UserError(f'{where}: no "text" string. Write {{"id": "1", "text": "...", "mentions": []}}.')
        draft = Draft(id, where, text)
        for mention_id, mention in _mentions(record, where):
            draft.queries.append(_query(mention_id, mention, text, where))
            if link := _link(mention, where):
                draft.gold[mention_id] = Link(link.entity, place=where)
        yield draft


def _mentions(record: Mapping[str, Any], where: str) -> Iterator[tuple[str, dict[str, Any]]]:
    mentions, ids = record.get("mentions"), Ids()
    if not isinstance(mentions, list) or not all(isinstance(mention, dict) for mention in mentions):
        raise UserError(f'{where}: no "mentions" list. Write [{MENTION_EXAMPLE}], or [] if there are none.')
    for number, mention in enumerate(mentions, start=1):
        id = json_id(mention.get("id", number), where)
        ids.add(id, f"{where}, mention {number}")
        yield id, mention


def _query(id: str, mention: dict[str, Any], text: str, where: str) -> Query:
    start, stop, name = mention.get("start"), mention.get("stop"), mention.get("name") or ""
    if type(start) is not int or type(stop) is not int or not isinstance(name, str):
        shown = json.dumps(mention, ensure_ascii=False)
        raise UserError(f"{where}: {shown} is not a mention. Write it like {MENTION_EXAMPLE}.")
    if not name and not 0 <= start < stop <= len(text):
        raise UserError(
            f"{where}: the span {start}-{stop} is empty or outside its text of {len(text)} characters. "
            "Count characters, not bytes, from 0; stop is exclusive."
        )
    return Query(id, name or text[start:stop], start, stop, where)


def _link(mention: Mapping[str, Any], where: str) -> Link | None:
    if mention.get("entity") in (None, ""):
        return None
    entity, listed = entity_id(json_id(mention["entity"], where, "entity")), mention.get("candidates")
    try:
        candidates = None if listed is None else tuple(_candidate(**fields) for fields in listed)
    except (TypeError, ValueError, OverflowError):
        example = json.dumps([{"entity": "Q1", "score": 0.9}, {"entity": NIL, "score": 0.1}])
        raise UserError(f'{where}: cannot read "candidates". Write them like {example}.') from None
    return Link(entity, candidates, where)


def _candidate(entity: object, name: str = "", score: float = 0, match: float = 0, **_: object) -> Candidate:
    return Candidate(entity_id(str(entity)), str(name), float(score), float(match))
