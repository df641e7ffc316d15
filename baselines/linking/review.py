"""Linked mentions with their candidates: all of a text's, or the wrong ones."""

from collections.abc import Iterator, Mapping, Sequence

from baselines.core.interfaces import Examples
from baselines.core.review import Figure, Label, Line, Mistake, Piece, in_context
from baselines.linking import nil
from baselines.linking.formats.answers import LinkedMention
from baselines.linking.records import Document, Link, Links, Mention

MAX_MENTIONS = 4
MAX_CANDIDATES = 5


def draw(text: str, linked: Sequence[LinkedMention]) -> Figure:
    labels = []
    for mention in linked:
        best = (f"{c.score:.2f} {_titled(c.entity, c.name)}" for c in mention.candidates[:MAX_CANDIDATES])
        labels.append(
            Label(mention.start, mention.stop, _titled(mention.entity, mention.name), "\n".join(best))
        )
    return Figure(text, labels, caption="" if labels else "No mentions")


def review(examples: Examples[Document, Links], predictions: Mapping[str, Links]) -> Iterator[Mistake]:
    examples, predictions = nil.as_scored(examples, predictions)
    for document in examples.inputs:
        gold, links = examples.gold.get(document.id, {}), predictions[document.id]
        wrong = [m for m in document.mentions if m.id in gold and links[m.id].entity != gold[m.id].entity]
        if wrong:
            shown = (_lines(document, m, links[m.id], gold[m.id].entity) for m in wrong[:MAX_MENTIONS])
            summary = f"{len(wrong)} of {len(gold)} mentions wrong"
            yield Mistake(document.id, len(wrong), summary, [line for lines in shown for line in lines])


def _lines(document: Document, mention: Mention, link: Link, gold: str) -> Iterator[Line]:
    marked = [Piece(document.name(mention), tag=f"mention {mention.id}")]
    yield Line("text", in_context(document.text, mention.start, mention.stop, marked))
    for rank, (entity, name, score, _) in enumerate(link.candidates or (), start=1):
        if rank <= MAX_CANDIDATES or entity in (gold, link.entity):
            yield Line(f"candidate {rank}: {score:.2f}", [_entry(entity, name, link.entity, gold)])
    listed = {candidate.entity for candidate in link.candidates or ()}
    absent = "gold" if link.candidates is None else "gold, not retrieved"
    for label, entity in (("answer", link.entity), (absent, gold)):
        if entity not in listed:
            yield Line(label, [_entry(entity, "", link.entity, gold)])


def _entry(entity: str, name: str, answer: str, gold: str) -> Piece:
    return Piece(
        _titled(entity, name), "missed" if entity == gold else "spurious" if entity == answer else ""
    )


def _titled(entity: str, name: str) -> str:
    return entity if name in ("", entity) else f"{name} ({entity})"
