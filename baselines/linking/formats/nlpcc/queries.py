"""NLPCC's queries: `weibo` elements, each with a content and flat fields that are tied by their ids."""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from baselines.core.errors import UserError, place, some
from baselines.core.reading import read_text
from baselines.linking.formats.nlpcc import markup
from baselines.linking.formats.offsets import Query
from baselines.linking.records import Link, Links, entity_id

FIELDS = ("name", "startoffset", "endoffset", "kb")
TAG = re.compile(
    rf"<!--[\s\S]*?-->|<\s*(/?)\s*(weibo|content|{'|'.join(FIELDS)})((?:\s[^<>]*)?/?)>", re.IGNORECASE
)
CONTENT_END = re.compile(r"<\s*/?\s*(content)\s*>|<\s*/?\s*weibo[\s>]", re.IGNORECASE)

log = logging.getLogger(__name__)


@dataclass
class Draft:
    """A document as its file gives it, before its spans are checked."""

    id: str
    place: str
    text: str | None = None
    queries: list[Query] = field(default_factory=list)
    gold: Links = field(default_factory=dict)
    other_id: str = ""
    doubts: list[str] = field(default_factory=list)  # about spans that cannot be repaired


Fields = dict[str, dict[str, tuple[str, str]]]  # a query's id -> a tag -> its value and place


def read_weibos(path: Path) -> list[Draft]:
    weibos: list[tuple[Draft, Fields]] = []
    for tag, id, value, where in _elements(path):
        if tag != "content" and not id:
            raise UserError(f'{where}: <{tag}> has no id. Write it like <{tag} id="1">.')
        if tag == "weibo":
            weibos.append((Draft(id, where), {}))
            continue
        if not weibos:
            raise UserError(f'{where}: <{tag}> is outside any <weibo id="...">. Open one before it.')
        draft, fields = weibos[-1]
        if draft.text is not None if tag == "content" else tag in fields.get(id, ()):
            which = f'<{tag} id="{id}">' if id else f"<{tag}>"
            raise UserError(f"{where}: {which} is repeated in the weibo {draft.id!r}. Give it once.")
        if tag == "content":
            draft.text = value
        else:
            fields.setdefault(id, {})[tag] = value.strip(), where
    if not weibos:
        raise UserError(f'{path} has no document. In NLPCC\'s XML, each starts with <weibo id="...">.')
    if not any(fields for _, fields in weibos):
        raise UserError(
            f'{weibos[0][0].place}: no weibo has a mention. Write each as <name id="1">, with its offsets.'
        )
    if empty := [draft.id for draft, fields in weibos if not fields]:
        log.warning('%s: %d weibos have no <name id="..."> to link: %s.', path, len(empty), some(empty))
    return [_complete(draft, fields) for draft, fields in weibos]


def _elements(path: Path) -> Iterator[tuple[str, str, str, str]]:
    """Yield the name, id, value and place of each opening tag. A value runs to the next tag of ours."""
    text = read_text(path, translate_newlines=True)
    position, counted, line, open_field, in_weibo = 0, 0, 1, "", False
    while match := TAG.search(text, position):
        line, counted = line + text.count("\n", counted, match.start()), match.start()
        position, tag, inside = match.end(), (match[2] or "").lower(), match[3]
        if not tag:  # a comment
            continue
        closes, open_field = match[1] or (tag == open_field and not inside.strip()), ""  # <kb>…<kb>
        in_weibo = not closes if tag == "weibo" else in_weibo
        if closes:
            continue
        end = (CONTENT_END if tag == "content" else TAG).search(text, position)
        if tag == "content" and not (end and end[1]):
            raise UserError(f"{place(path, line)}: <content> is not closed. End it with </content>.")
        if tag in FIELDS and not end:
            raise UserError(f"{place(path, line)}: the file ends inside <{tag}>. Copy it again, whole.")
        value = text[position : end.start()] if end else ""
        yield tag, markup.attributes(inside).get("id", ""), markup.unescape(value), place(path, line)
        position, open_field = end.end() if end and tag == "content" else position, tag
    if in_weibo or text.rfind("<") > text.rfind(">"):
        raise UserError(
            f"{place(path, line)}: the file ends before </weibo>. Add it, or copy the whole file."
        )


def _complete(draft: Draft, fields: Fields) -> Draft:
    if draft.text is None:
        raise UserError(f"{draft.place}: the weibo {draft.id!r} has no <content>. Add its text.")
    for id, given in fields.items():
        where = next(iter(given.values()))[1]
        if missing := [tag for tag in FIELDS[:3] if not given.get(tag, ("", ""))[0]]:
            raise UserError(
                f'{where}: the query {id!r} has no <{missing[0]} id="{id}"> with a value. Add it.'
            )
        start, stop = (_offset(*given[tag]) for tag in ("startoffset", "endoffset"))
        draft.queries.append(Query(id, given["name"][0], start, stop, where))
        entity, where = given.get("kb", ("", ""))
        if entity:
            draft.gold[id] = Link(entity_id(entity), place=where)
    return draft


def _offset(value: str, where: str) -> int:
    if not re.fullmatch(r"-?\d{1,12}", value):
        raise UserError(f"{where}: the offset {value[:20]!r} is not a whole number. Count characters from 0.")
    return int(value)
