"""PubTator's articles, as documents or as predictions."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path

from baselines.core.ids import Ids
from baselines.corpora import pubtator
from baselines.linking.formats.drafts import Draft, Given
from baselines.linking.records import NIL, Link, entity_id

# "Renal and hepatic failure" is D051437|D017093. A comma or a plus in a title such as C++ joins nothing.
COMPOSITE = re.compile(r"(?:(?=[^|+,;]*\d)[\w:.-]++(?:[|+,;] ?|$))++")

log = logging.getLogger(__name__)


def read_documents(path: Path) -> Iterator[Draft]:
    """A mention with no id has no gold. Nor has one with several, since a linker gives one."""
    several, ids = [], Ids()
    for article in pubtator.read(path):
        ids.add(article.id, article.where)
        several += [own.where for own in article.annotations if len(_entities(own.entity)) > 1]
        yield _draft(article, is_gold=True)
    if several:
        log.warning(
            "%s: a mention with several ids has no gold. Such mentions: %d.", several[0], len(several)
        )


def read_predictions(path: Path, _: object) -> Iterator[Draft]:
    """A system leaves the id out where it finds no entry."""
    return (_draft(article, is_gold=False) for article in pubtator.read(path))


def _draft(article: pubtator.Article, *, is_gold: bool) -> Draft:
    mentions = []
    for where, start, stop, name, _, written in article.annotations:
        entity = "|".join(entities := _entities(written))
        link = None if is_gold and (len(entities) > 1 or not entity) else Link(entity or NIL, place=where)
        mentions.append(Given(where, name, (start, stop), link))
    return Draft(article.where, article.id, article.text, mentions)


def _entities(written: str) -> list[str]:
    ids = re.split("[|+,;]", written) if COMPOSITE.fullmatch(written) else [written]
    return list(dict.fromkeys(NIL if id in ("-1", "-") else id for id in map(entity_id, ids)))
