"""What every format's reader gives, and the documents that are made of it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from baselines.core.errors import UserError
from baselines.core.files.offsets import Width
from baselines.core.records import Record
from baselines.ner.spans import Document

Role = Literal["inputs", "gold", "predictions"]
ID_KEY = re.compile(r"(\w*_|doc|document|text|sent|u|gu|uu)?id|idx|index|doc|document|key|name|file(_?name)?")
TEXT_KEYS = ("text", "texts", "sentence", "content", "body", "review", "comment", "message", "текст", "文本")
BLANKS = re.compile(r"[\s\ufeff]+")


class Entry(NamedTuple):
    """One document as a file gives it. Its values are not checked yet."""

    where: str
    text: object = None
    spans: object = None
    ids: Mapping[str, object] = {}  # its `id`, and other keys that may name it, such as `doc_id`
    # Tokens that we joined, and a table's cell, may differ from the input in their whitespace.
    source: Literal["text", "tokens", "cell"] = "text"
    widths: Sequence[Width] = ()  # the ways in which its tool may count offsets, the likeliest first
    is_labelled: bool = True  # false if its annotators skipped or rejected it
    fault: UserError | None = None
    others: Mapping[str, str] = {}  # its other strings and whole numbers, which may name it too
    has_marker: bool = False  # true if a -DOCSTART- line opens it


@dataclass(frozen=True, eq=False)
class FileDocument(Document):
    """A document with more of what its file said. It compares, and is digested, as the document alone."""

    ids: Mapping[str, str] = field(compare=False)
    is_tokenized: bool = field(compare=False)
    others: Mapping[str, str] = field(compare=False, default_factory=dict)
    has_marker: bool = field(compare=False, default=False)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Document) and (self.id, self.text) == (other.id, other.text)

    __hash__ = Document.__hash__


class LabelledPart(list[Document]):
    """The labelled documents of a file that has others too. Predictions may cover the whole file."""

    def __init__(self, labelled: Iterable[Document], whole: Sequence[Document]) -> None:
        super().__init__(labelled)
        self.whole = whole


def ids_in(record: Record) -> dict[str, object]:
    return {
        key: value
        for key, value in record.items()
        if key == "id" or (ID_KEY.fullmatch(key) and type(value) in (str, int))
    }


def others_in(record: Record) -> dict[str, str]:
    return {k: str(v) for k, v in record.items() if type(v) in (str, int) and not ID_KEY.fullmatch(k)}


def others_of(document: Document) -> Mapping[str, str]:
    return document.others if isinstance(document, FileDocument) else {}


def ids_of(document: Document) -> Mapping[str, str]:
    return document.ids if isinstance(document, FileDocument) else {}


def is_tokenized(document: Document) -> bool:
    return isinstance(document, FileDocument) and document.is_tokenized


def has_marker(document: Document) -> bool:
    return isinstance(document, FileDocument) and document.has_marker


def squeezed(text: str) -> str:
    """Give what stays the same however a text is tokenised or spaced."""
    return BLANKS.sub("", text)


def shared_length(first: str, second: str) -> int:
    """Count the characters that both texts start with."""
    differences = (n for n, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))
