"""A segmenter's texts, whose sentences are tagged one by one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from baselines.core.files.cells import as_text
from baselines.core.files.sentences import SENTENCES, Segment, SentenceText, segments_in
from baselines.ner.formats.raw import FileDocument
from baselines.ner.formats.roles import GOLD_NAMES
from baselines.ner.spans import Document, Spans, moved


@dataclass(frozen=True, eq=False)
class CutDocument(FileDocument):
    sentences: Sequence[Segment] = field(compare=False, default=())
    offset: int = field(compare=False, default=0)  # in a longer text, if it is a sentence of one


def with_cuts(document: Document, cells: Mapping[str, Any]) -> Document:
    """A labelled text is always tagged whole, as it is in training and by `evaluate`."""
    id, text = document.id, document.text
    other_ids = document.other_ids if isinstance(document, FileDocument) else {}
    if isinstance(text, SentenceText):
        return CutDocument(id, str(text), other_ids, False, False, offset=text.offset)
    if SENTENCES not in cells or any(_may_be_spans(cells[name]) for name in cells.keys() & GOLD_NAMES):
        return document
    sentences = segments_in(cells, text, [SENTENCES])
    return CutDocument(id, text, other_ids, False, False, sentences=sentences) if sentences else document


def _may_be_spans(cell: object) -> bool:
    """A review's `label` is one word or number."""
    return as_text(cell).lstrip()[:1] in ("", "[", "{")


def by_sentence(
    predict: Callable[[Sequence[Document]], dict[str, Spans]], documents: Sequence[Document]
) -> dict[str, Spans]:
    """The spans' offsets are into the whole text."""
    if not any(isinstance(document, CutDocument) for document in documents):
        return predict(documents)
    parts = {document.id: _parts(document) for document in documents}
    found = predict([part for own in parts.values() for _, part in own])
    return {
        id: tuple(moved(span, start) for start, part in own for span in found[part.id])
        for id, own in parts.items()
    }


def _parts(document: Document) -> list[tuple[int, Document]]:
    if not (isinstance(document, CutDocument) and document.sentences):
        return [(0, document)]
    return [
        (start, Document(f"{document.id}, sentence {number}", document.text[start:stop]))
        for number, (start, stop, _) in enumerate(document.sentences, start=1)
    ]
