"""Writing spans as CoNLL columns."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import razdel

from baselines.core.errors import UserError
from baselines.core.writing import write_text
from baselines.ner import bio
from baselines.ner.conll import DOCUMENT_START
from baselines.ner.entries import is_tokenized
from baselines.ner.spans import Document, Spans
from baselines.ner.splitting import Splitter, split_at


def write(path: Path, answers: Iterable[tuple[Document, Spans]]) -> None:
    """Write a token, a tab and a BIO tag on each line, and -DOCSTART- before each document."""
    write_text(path, (line for answer in answers for line in _written(*answer)), ".conll")


def _written(document: Document, spans: Spans) -> Iterator[str]:
    """A token is split where a span starts or ends inside it, so that the tags say exactly the spans."""
    text, edges = document.text, [edge for span in spans for edge in span[:2]]
    if unfit := [span.type for span in spans if not re.fullmatch(r"[^|\t\r\n]+", span.type)]:
        raise UserError(f"A CoNLL tag cannot hold the type {unfit[0]!r}. Use format=jsonl.")
    starts = {match.end() for match in re.finditer(r"[\r\n]\s*", text)}
    if not is_tokenized(document):  # or else the file's own tokens and sentences are kept
        edges += [edge for token in Splitter(unspaced=True).tokenize(text) for edge in token]
        starts |= {sentence.start for sentence in razdel.sentenize(text)} if text.strip() else set()
        starts |= {match.end() for match in re.finditer(r"[。！？]+[”」』）]*\s*", text)}
    edges += [match.start() + 1 for match in re.finditer(DOCUMENT_START, text)]  # or it would be a marker
    tokens = split_at([match.span() for match in re.finditer(r"[^\s\ufeff]+", text)], edges)
    yield f"{DOCUMENT_START}\tO\n"
    for number, ((start, stop), tag) in enumerate(zip(tokens, bio.spans_to_tags(spans, tokens), strict=True)):
        opens_sentence = number == 0 or (start in starts and not tag.startswith("I"))
        yield "\n" * opens_sentence + f"{text[start:stop]}\t{tag}\n"
    yield "\n"
