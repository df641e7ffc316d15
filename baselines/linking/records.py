"""Documents with mentions, the entries of a knowledge base, and the links between them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from baselines.core.digests import digest

NIL = "NIL"


class Mention(NamedTuple):
    id: str  # unique within its document
    start: int
    stop: int


@dataclass(frozen=True)
class Document:
    id: str
    text: str
    mentions: tuple[Mention, ...]
    id_prefix: str = field(default="", compare=False)  # what a submission writes before the id
    other_ids: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)  # such as doc_id
    first_id: str = field(default="", compare=False, repr=False)  # its id before several files were joined

    def name(self, mention: Mention) -> str:
        return self.text[mention.start : mention.stop]

    def around(self, mention: Mention, characters: int) -> tuple[str, str]:
        left = self.text[max(mention.start - characters, 0) : mention.start]
        return left, self.text[mention.stop : mention.stop + characters]

    @cached_property
    def fingerprint(self) -> str:
        """Identify the document across files, where its id alone may not be unique."""
        return digest([self.first_id or self.id, self.text])[:16]


class Candidate(NamedTuple):
    entity: str
    name: str
    score: float  # a mention's scores add up to 1
    match: float  # similarity of the mention to the entry's nearest name, from 0 to 1


@dataclass(frozen=True)
class Link:
    entity: str  # an entry's id, or NIL
    candidates: tuple[Candidate, ...] | None = field(default=None, compare=False)  # the best first
    place: str = field(default="", compare=False, repr=False)  # where a file gave it
    name: str = field(default="", compare=False, repr=False)  # the entry's, if there are no candidates
    is_entry: bool = field(default=False, compare=False, repr=False)  # although its id looks like NIL_1


Links = dict[str, Link]  # by the id of the mention


class Assertion(NamedTuple):
    predicate: str
    object: str
    source: str = ""  # the fingerprint of the training document that it was taken from, if any


class Entry(NamedTuple):
    id: str
    name: str  # empty if only training mentions name it
    aliases: tuple[str, ...] = ()
    assertions: tuple[Assertion, ...] = ()


Base = Sequence[Entry]


def entity_id(written: str) -> str:
    return NIL if written.strip().upper() == NIL else written.strip()
