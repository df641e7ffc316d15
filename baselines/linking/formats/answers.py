"""A document's links as a loaded model returns them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from baselines.linking.records import Candidate, Document, Link, Links, Mention


@dataclass(frozen=True)
class LinkedMention:
    start: int
    stop: int
    text: str
    entity: str  # an entry's id, or NIL
    name: str = field(compare=False)  # the entry's
    score: float | None = field(compare=False)  # None if the baseline ranks nothing
    candidates: tuple[Candidate, ...] = field(compare=False, repr=False)  # the best first


class LinkedMentions(list[LinkedMention]):
    """It also equals the links that `workflows.predict` gives for the same mentions."""

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Mapping):
            return [Link(mention.entity) for mention in self] == list(other.values())
        return super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other


def linked_mentions(document: Document, links: Links) -> LinkedMentions:
    return LinkedMentions(_linked(document, mention, links[mention.id]) for mention in document.mentions)


def _linked(document: Document, mention: Mention, link: Link) -> LinkedMention:
    candidates = link.candidates or ()
    name, score = next(((c.name, c.score) for c in candidates if c.entity == link.entity), (link.name, None))
    return LinkedMention(
        mention.start, mention.stop, document.name(mention), link.entity, name, score, candidates
    )
