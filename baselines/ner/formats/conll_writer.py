"""Writing spans as CoNLL columns: a token, a tab and a BIO tag on each line."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryFile

from baselines.core.errors import UserError
from baselines.core.files.sentenizer import sentenize
from baselines.core.writing import write_text
from baselines.ner import bio
from baselines.ner.formats.layouts import DOCUMENT_START
from baselines.ner.formats.raw import WORD, FileDocument
from baselines.ner.spans import Bounds, Document, Spans, flatten, in_order
from baselines.ner.splitting import Splitter, split_at, touched

MARKER = f"{DOCUMENT_START}\tO\n\n"
TEXT_START = "\t\n"  # stands in for a marker in the draft; no token's line starts with a tab

log = logging.getLogger(__name__)


def write(path: Path, answers: Iterable[tuple[Document, Spans]]) -> None:
    write_text(path, _lines(answers), ".conll")


def write_flat(path: Path, answers: Iterable[tuple[Document, Spans]]) -> None:
    write(path, ((document, tuple(flatten(spans))) for document, spans in answers))


def _lines(answers: Iterable[tuple[Document, Spans]]) -> Iterator[str]:
    """A file of tokens keeps its own markers. Raw texts get them only if nothing else would part them."""
    texts, has_long_text, cut = 0, False, 0
    with TemporaryFile("w+", encoding="utf-8", newline="\n") as draft:
        for document, spans in answers:
            _require_tags_can_hold(document, spans)
            if isinstance(document, FileDocument) and document.is_tokenized:
                draft.write(MARKER * document.has_marker)
                words = [match.span() for match in WORD.finditer(document.text)]
                cut += len(split_at(words, _edges(spans))) - len(words)
                draft.writelines(_sentences(document.text, spans, _shared_edges(spans, words)))
            else:
                sentences = _sentences_of_text(document.text, spans)
                texts, has_long_text = texts + 1, has_long_text or len(sentences) > 1
                draft.writelines([TEXT_START, *sentences])
        if cut:
            log.warning(
                "%d edges of spans lie inside the input's tokens. Such a token is tagged whole, or is split "
                "if two spans share it. format=jsonl keeps the exact offsets.",
                cut,
            )
        draft.seek(0)
        marker = MARKER if texts > 1 and has_long_text else ""
        yield from (marker if line == TEXT_START else line for line in draft)


def _require_tags_can_hold(document: Document, spans: Spans) -> None:
    if unfit := [span.type for span in spans if not re.fullmatch(r"[^|\t\r\n]+", span.type)]:
        raise UserError(f"A CoNLL tag cannot hold the type {unfit[0]!r}. Use format=jsonl.")
    for first, second in pairwise(in_order(spans)):
        if second.start < first.stop:
            raise UserError(
                f"In the document {document.id!r}, the spans {list(first)} and {list(second)} overlap, and "
                "CoNLL has one tag for a token. Use format=jsonl, or format=conll_flat for the outermost."
            )


def _edges(spans: Spans) -> list[int]:
    return [edge for span in spans for edge in (span.start, span.stop)]


def _shared_edges(spans: Spans, words: Sequence[Bounds]) -> list[int]:
    """Give where one span ends and the next starts within a word. Other words must keep their lines."""
    return [
        edge
        for first, second in pairwise(in_order(spans))
        if set(touched(words, first.start, first.stop)) & set(touched(words, second.start, second.stop))
        for edge in (first.stop, second.start)
    ]


def _sentences_of_text(text: str, spans: Spans) -> list[str]:
    """A token is split where a span starts or ends inside it, so that the tags say exactly the spans."""
    edges = [edge for token in Splitter(unspaced=True).tokenize(text) for edge in token]
    starts = [sentence.start for sentence in sentenize(text)] if text.strip() else []
    starts += [match.end() for match in re.finditer(r"[。！？]+[”」』）]*\s*", text)]
    return _sentences(text, spans, edges + _edges(spans), starts)


def _sentences(text: str, spans: Spans, edges: list[int], starts: Iterable[int] = ()) -> list[str]:
    """Give each sentence's lines. Tokens also end at `edges`, and sentences also begin at `starts`."""
    starts = {*starts, *(match.end() for match in re.finditer(r"[\r\n]\s*", text))}
    markers = [match.start() + 1 for match in re.finditer(DOCUMENT_START, text)]  # whole, it would be one
    tokens = split_at([match.span() for match in WORD.finditer(text)], edges + markers)
    sentences: list[list[str]] = []
    for (start, stop), tag in zip(tokens, bio.spans_to_tags(spans, tokens), strict=True):
        if not sentences or (start in starts and not tag.startswith("I")):
            sentences.append([])
        sentences[-1].append(f"{text[start:stop]}\t{tag}\n")
    return ["".join(lines) + "\n" for lines in sentences]
