"""PubTator's articles as documents. The entities that mentions are linked to are not read."""

from collections.abc import Iterator
from pathlib import Path

from baselines.corpora import pubtator
from baselines.ner.formats.raw import RawDocument, RawSpan, Request


def read(path: Path, request: Request) -> Iterator[RawDocument]:
    for article in pubtator.read(path):
        spans = [RawSpan(a.start, a.stop, a.type, a.name, where=a.where) for a in article.annotations]
        yield RawDocument(article.where, article.text, spans, article.id)
