"""PubTator: an article's title and abstract, and then a line for each mention."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from baselines.core.errors import UserError
from baselines.core.files.formats import Head
from baselines.core.reading import read_lines

SUFFIXES = (".pubtator",)
PASSAGE = re.compile(r"([^\s|]+)\|([ta])\|(.*)", re.DOTALL | re.IGNORECASE)
OFFSET = re.compile(r"[0-9]{1,18}")


class Annotation(NamedTuple):
    where: str
    start: int
    stop: int
    name: str
    type: str
    entity: str  # as written, so it may be empty, -1, or several ids


class Article(NamedTuple):
    where: str
    id: str
    text: str  # the title, a space and the abstract, which is what the offsets count
    annotations: list[Annotation]


def fits(head: Head) -> bool:
    return any((found := PASSAGE.match(line)) and found[2] in "tT" for line in head.lines[:1])


def read(path: Path) -> Iterator[Article]:
    article = None
    for where, line in read_lines(path):
        passage = PASSAGE.match(line)
        id, *fields = [passage[1]] if passage else [field.strip() for field in line.split("\t")]
        if passage and passage[2] in "tT":
            yield from [article] if article else ()
            article = Article(where, id, passage[3], [])
        elif not article or id != article.id or not (passage or len(fields) > 2):
            raise UserError(
                f"{where}: expected an article's title, as in 101|t|Title, and then its abstract and its "
                "mentions, each under the same id and with tabs between its fields."
            )
        elif passage:
            article = article._replace(text=f"{article.text} {passage[3]}" if passage[3] else article.text)
        elif OFFSET.fullmatch(fields[0]):  # any other line is a relation
            if len(fields) < 4 or not OFFSET.fullmatch(fields[1]):
                raise UserError(f"{where}: a mention needs an id, a start, an end, a name and a type.")
            name, type, entity = [*fields[2:], ""][:3]
            article.annotations.append(Annotation(where, int(fields[0]), int(fields[1]), name, type, entity))
    yield from [article] if article else ()
