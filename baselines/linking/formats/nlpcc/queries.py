"""NLPCC's queries: `weibo` elements, each with a content and flat fields that are tied by their ids."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path

from baselines.core.errors import UserError, place, some
from baselines.core.reading import read_text
from baselines.linking.formats.drafts import Draft, Given, with_distinct_ids
from baselines.linking.formats.nlpcc import markup
from baselines.linking.records import Link, entity_id

WEIBO_PREFIX = "weibo-"  # the guideline submits id="1" as weibo-1
FIELDS = ("name", "startoffset", "endoffset", "kb")
TAG = re.compile(
    rf"<!--[\s\S]*?-->|<\s*(/?)\s*(weibo|content|{'|'.join(FIELDS)})((?:\s[^<>]*)?/?)>", re.IGNORECASE
)
CONTENT_END = re.compile(r"<\s*/?\s*(content)\s*>|<\s*/?\s*weibo[\s>]", re.IGNORECASE)

log = logging.getLogger(__name__)

Fields = dict[str, tuple[str, str]]  # a tag -> its value and place


def read_weibos(path: Path) -> list[Draft]:
    weibos: list[tuple[str, str, dict[str, Fields]]] = []  # with each query's fields; the content has no id
    for tag, id, value, where in _elements(path):
        if tag != "content" and not id:
            raise UserError(f'{where}: <{tag}> has no id. Write it like <{tag} id="1">.')
        if tag == "weibo":
            weibos.append((where, id, {}))
            continue
        if not weibos:
            raise UserError(f'{where}: <{tag}> is outside any <weibo id="...">. Open one before it.')
        if tag in (fields := weibos[-1][2].setdefault("" if tag == "content" else id, {})):
            which = f'<{tag} id="{id}">' if id else f"<{tag}>"
            raise UserError(f"{where}: {which} is repeated in the weibo {weibos[-1][1]!r}. Give it once.")
        fields[tag] = value if tag == "content" else value.strip(), where
    if not weibos:
        raise UserError(f'{path} has no document. In NLPCC\'s XML, each starts with <weibo id="...">.')
    prefix = WEIBO_PREFIX * all(id.isdigit() for _, id, _ in weibos)
    drafts = list(with_distinct_ids(_draft(*weibo)._replace(id_prefix=prefix) for weibo in weibos))
    if len(empty := [draft.id for draft in drafts if not draft.mentions]) == len(drafts):
        raise UserError(
            f'{drafts[0].where}: no weibo has a mention. Write each as <name id="1">, with its offsets.'
        )
    if empty:
        log.warning('%s: %d weibos have no <name id="..."> to link: %s.', path, len(empty), some(empty))
    return drafts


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


def _draft(where: str, id: str, queries: dict[str, Fields]) -> Draft:
    if "" not in queries:
        raise UserError(f"{where}: the weibo {id!r} has no <content>. Add its text.")
    return Draft(where, id, queries.pop("")["content"][0], [_mention(*query) for query in queries.items()])


def _mention(id: str, fields: Fields) -> Given:
    where = next(iter(fields.values()))[1]
    if missing := [tag for tag in FIELDS[:3] if not fields.get(tag, ("", ""))[0]]:
        raise UserError(f'{where}: the query {id!r} has no <{missing[0]} id="{id}"> with a value. Add it.')
    span = _offset(*fields["startoffset"]), _offset(*fields["endoffset"])
    entity, its_place = fields.get("kb", ("", ""))
    link = Link(entity_id(entity), place=its_place) if entity else None
    return Given(where, fields["name"][0], span, link, id)


def _offset(value: str, where: str) -> int:
    if not re.fullmatch(r"-?\d{1,12}", value):
        raise UserError(f"{where}: the offset {value[:20]!r} is not a whole number. Count characters from 0.")
    return int(value)
