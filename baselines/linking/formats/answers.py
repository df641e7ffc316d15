"""A document's links as a loaded model returns them, and as a table's cells."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from baselines.linking.records import Candidate, Document, Link, Links, Mention

JOINER = " | "  # between the answers for a row's mentions
COLUMNS = ("entity", "entity_name", "score", "candidates", "links")
CANDIDATES_SHOWN = 5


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


def answer_cells(linked: Sequence[LinkedMention]) -> dict[str, Any]:
    """Candidates are given only for a lone mention: an article's would not fit in a spreadsheet's cell."""
    only = linked[0] if len(linked) == 1 else None
    values = (
        JOINER.join(mention.entity for mention in linked),
        JOINER.join(mention.name for mention in linked),
        only.score if only else None,
        [candidate._asdict() for candidate in only.candidates[:CANDIDATES_SHOWN]] if only else [],
        [{key: value for key, value in vars(m).items() if key != "candidates"} for m in linked],
    )
    return dict(zip(COLUMNS, values, strict=True))
