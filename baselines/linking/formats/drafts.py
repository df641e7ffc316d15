"""A document as its file gives it, and placing its mentions in its text."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from typing import NamedTuple

from baselines.core.errors import UserError
from baselines.core.files.columns import Row
from baselines.core.files.offsets import CHARACTERS, COUNTINGS, Bounds, Counting, Named, proven_counting
from baselines.core.ids import Ids, StreamedIds
from baselines.core.interfaces import Examples
from baselines.linking.formats import spelling
from baselines.linking.records import Document, Link, Links, Mention

# The example in NLPCC's guideline counts so.
NO_SPACES = Counting("no spaces", lambda character: not character.isspace())


class Given(NamedTuple):
    """A mention by its name, by its offsets, or by both. A prediction may have neither."""

    where: str
    name: str = ""
    span: Bounds | None = None
    link: Link | None = None
    id: str | None = None


class Draft(NamedTuple):
    where: str
    id: str  # a prediction may have no id, and no text
    text: str
    mentions: Sequence[Given]
    other_ids: Mapping[str, str] = {}
    row: Row | None = None  # set if it is the row of one mention, so that others may have the same text
    id_prefix: str = ""


def counting_of(drafts: Sequence[Draft]) -> Counting | None:
    """Give the one way of counting under which all these offsets hold their names."""
    texts = [
        (draft.text, [_named(m, draft.text) for m in draft.mentions if m.span and m.name]) for draft in drafts
    ]
    return proven_counting(texts, _fits, (*COUNTINGS, NO_SPACES))


class Miscounted(UserError):
    """A span does not hold its name."""


def placed(
    draft: Draft, counting: Counting = CHARACTERS, turns: Counter[Hashable] | None = None
) -> tuple[Document, Links]:
    """A name with no offsets is its first occurrence, and then the next. `turns` counts that across rows."""
    text, ids, mentions, gold = draft.text, Ids(), [], {}
    turns = turns if draft.row and turns is not None else Counter()
    counted = iter(counting.in_characters(text, [given.span for given in draft.mentions if given.span]))
    for number, given in enumerate(draft.mentions, start=1):
        ids.add(id := given.id or str(number), f"{given.where}, mention {number}")
        span = _checked(given, next(counted), text) if given.span else _occurrence(given, text, turns)
        mentions.append(Mention(id, *span))
        if given.link:
            gold[id] = given.link
    return Document(draft.id, text, tuple(mentions), draft.id_prefix, draft.other_ids), gold


def examples_of(labelled: Iterable[tuple[Document, Links]]) -> Examples[Document, Links]:
    pairs = list(labelled)
    return Examples([document for document, _ in pairs], {d.id: gold for d, gold in pairs if gold})


def with_distinct_ids(drafts: Iterable[Draft]) -> Iterator[Draft]:
    with closing(StreamedIds()) as ids:
        for draft in drafts:
            ids.add(draft.id, draft.where)
            yield draft


def _occurrence(given: Given, text: str, turns: Counter[Hashable]) -> Bounds:
    if not given.name:
        raise UserError(f'{given.where}: a mention has no offsets and no name. Give it "start" and "stop".')
    if not (spans := spelling.occurrences(given.name, text)):
        raise UserError(
            f"{given.where}: the mention {given.name!r} is not in its text. Write it as the text does."
        )
    if len(spans) > 1:
        turns[key := hash((text, *spans))] += 1
        return spans[(turns[key] - 1) % len(spans)]
    return spans[0]


def _checked(given: Given, span: Bounds | None, text: str) -> Bounds:
    if span and (not given.name or _fits(text[span[0] : span[1]], _named(given, text).name)):
        return span
    _, start, stop, where = _named(given, text)
    fault = f"holds {text[start:stop]!r}, not the name {given.name!r}"
    raise Miscounted(
        f"{where}: the span {start}-{stop} {fault if span else 'is empty or outside its text'}. "
        "Count characters from 0 in the whole file; the end is exclusive."
    )


def _named(given: Given, text: str) -> Named:
    assert given.span
    return Named(spelling.near(given.span, given.name, text), *given.span, given.where)


def _fits(held: str, name: str) -> bool:
    """A Chinese title's brackets may be in the name alone, or in the span alone."""
    return held in (name, f"《{name}》") or name == f"《{held}》"
