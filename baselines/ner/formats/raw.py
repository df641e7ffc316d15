"""What every format's reader is asked for and gives, and the documents that are made of it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from baselines.core.errors import OnError, UserError, fail
from baselines.core.files.columns import PREDICTION, Roles, Row
from baselines.core.files.offsets import CHARACTERS, Counting
from baselines.ner.formats.roles import ROLES
from baselines.ner.spans import Document

WORD = re.compile(r"[^\s\ufeff]+")


class Request(NamedTuple):
    role: str | None = None  # whose spans to read: "gold", "prediction", or None for the inputs alone
    labels: Sequence[str] = ()  # the names of tags that the file gives as numbers
    on_error: OnError = fail
    discontinuous: str | None = None  # what to do with a span that has gaps; None refuses it

    @property
    def roles(self) -> Roles:
        unread = {"gold", PREDICTION} - {self.role}
        return {role: names for role, names in ROLES.items() if role not in unread}


class RawSpan(NamedTuple):
    start: int
    stop: int
    type: str
    quote: str = ""  # the text that it should hold, if the file gives it
    score: float | None = None
    where: str = ""  # if it has a line of its own


class RawDocument(NamedTuple):
    """A document as its file gives it. Its offsets are not checked yet."""

    where: str
    text: str | None = None
    spans: Sequence[RawSpan] = ()
    id: str | None = None
    other_ids: Mapping[str, str] = {}
    # Tokens that we joined, and a table's cell, may differ from the input in their whitespace.
    kind: Literal["text", "tokens", "cell"] = "text"
    column: str = ""  # that the spans come from
    tags: Sequence[Sequence[str]] = ()  # in place of spans, if they come without tokens; a list for a layer
    names: Sequence[tuple[str, str]] = ()  # in place of spans, if predictions have only texts and types
    countings: Sequence[Counting] = (CHARACTERS,)  # its tool's way, then any other that such files have
    is_labelled: bool = True  # false if its annotators skipped or rejected it
    has_marker: bool = False  # true if a -DOCSTART- line opens it
    sentence_ids: Sequence[str] = ()  # of its lines, as CoNLL's comments or columns give them
    row: Row | None = None
    fault: UserError | None = None


@dataclass(frozen=True, eq=False)
class FileDocument(Document):
    """A document with more of what its file said. It compares, and is digested, as the document alone."""

    other_ids: Mapping[str, str] = field(compare=False)
    is_tokenized: bool = field(compare=False)
    has_marker: bool = field(compare=False)
    sentence_ids: Sequence[str] = field(compare=False, default=())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Document) and (self.id, self.text) == (other.id, other.text)

    __hash__ = Document.__hash__


class LabelledPart(list[Document]):
    """The labelled documents of a file that has others too. Predictions may cover the whole file."""

    def __init__(self, labelled: Iterable[Document], whole: Sequence[Document]) -> None:
        super().__init__(labelled)
        self.whole = whole


def whole_file(documents: Sequence[Document]) -> Sequence[Document]:
    return documents.whole if isinstance(documents, LabelledPart) else documents
