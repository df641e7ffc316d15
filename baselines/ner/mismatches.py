"""Naming the cause when well-formed predictions cannot match the gold.

`validate` refuses what is listed here. So each check asks for a pattern that a weak system does not show.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from baselines.core.errors import some
from baselines.core.files import offsets
from baselines.core.files.tokenizer import tokenize
from baselines.core.interfaces import Examples
from baselines.ner import bio
from baselines.ner.formats.offsets import Tidied, cuts_a_spaced_word, cuts_a_word, is_whole
from baselines.ner.spans import Bounds, Document, Spans, type_key
from baselines.ner.splitting import UNSPACED

MIN_SHIFTED, SHIFTED_SHARE = 2, 2 / 3  # how many spans, and what share, another count must put right
MIN_RENAMED, RENAMED_SHARE = 10, 0.8  # likewise for the spans of one type that lie on those of another
MIN_ABBREVIATED = 2  # is enough if one name starts the other. PER on one PERCENT is a mere mistake.
SYNONYMS = (
    {"per", "pers", "person", "people", "name", "nr", "персона", "человек", "имя", "人名"},
    {"loc", "location", "gpe", "geo", "geopolit", "place", "ns", "локация", "место", "地名"},
    {"org", "organization", "organisation", "company", "nt", "организация", "机构名"},
)
NAMELESS = re.compile(rf"(label_)?\d+|{bio.UNTYPED}", re.IGNORECASE)


class Answer(NamedTuple):
    document: Document
    given: list[Bounds]  # as the file has them
    gold: set[Bounds]


class Miscount(NamedTuple):
    cause: str
    recount: Callable[[str, Sequence[Bounds]], list[Bounds | None]]
    needs_gold: bool = False  # true if it puts any offsets on whole words


def _in_tokens(
    split: Callable[[str], list[Bounds]], text: str, spans: Sequence[Bounds]
) -> list[Bounds | None]:
    tokens = split(text)
    return [(tokens[start][0], tokens[stop - 1][1]) if stop <= len(tokens) else None for start, stop in spans]


def _words(text: str) -> list[Bounds]:
    return [match.span() for match in re.finditer(r"\S+", text)]


FIXES = {
    offsets.INCLUSIVE: "The ends seem to be inclusive, so add 1 to each stop",
    offsets.FROM_ONE: "Subtract 1 from each start and stop",
    offsets.FROM_ONE_INCLUSIVE: "Subtract 1 from each start",
    offsets.Counting("from -1", start=1, stop=1): "Add 1 to each start and stop",
    offsets.UTF16: "Count code points instead",
    offsets.BYTES: "Count characters instead",
    offsets.CRLF: "Predict on the text with its own line ends",
}
IN_TOKENS = "The offsets seem to count tokens. Count characters instead"
MISCOUNTS = (
    *(Miscount(f"The offsets seem to count {c.name}. {fix}", c.in_characters) for c, fix in FIXES.items()),
    *(Miscount(IN_TOKENS, partial(_in_tokens, split), needs_gold=True) for split in (_words, tokenize)),
)


def find(examples: Examples[Document, Spans], predictions: Mapping[str, Spans]) -> list[str]:
    return [*_types(examples.gold, predictions), *_offsets(examples, predictions)]


def cut_words(examples: Examples[Document, Spans]) -> list[str]:
    """Describe the gold spans that start or end inside a word. Annotators may mean a part of one."""
    return [
        f"{document.text[start:stop]!r} in {document.id!r}"
        for document in examples.inputs
        for start, stop, _ in examples.gold[document.id]
        if cuts_a_spaced_word(document.text, (start, stop))
    ]


def miscount_in_gold(examples: Examples[Document, Spans]) -> str | None:
    """Name another count of offsets, if it puts such spans on whole words."""
    return next(_offsets(Examples(examples.inputs), examples.gold), None) if cut_words(examples) else None


def _types(gold: Mapping[str, Spans], predictions: Mapping[str, Spans]) -> Iterator[str]:
    """Look for a type that only the predictions have, which lies on a type that only the gold has."""
    predicted = {id: predictions.get(id, ()) for id in gold}
    wanted, given = (
        {type_key(span.type): span.type for spans in side.values() for span in spans}
        for side in (gold, predicted)
    )
    counts = Counter(type_key(span.type) for spans in predicted.values() for span in spans)
    pairs = Counter(
        (type_key(span.type), type_key(other.type))
        for id, spans in predicted.items()
        for span in spans
        if type_key(span.type) not in wanted
        for other in gold[id]
        if type_key(other.type) not in given and span.start < other.stop and other.start < span.stop
    )
    renamed = [
        f"{given[own]} for {wanted[theirs]}"
        for (own, theirs), count in pairs.most_common()
        if _is_renamed(own, theirs, count, counts[own])
    ]
    known = f"The gold has {some(sorted(wanted.values()), 10, str)}."
    has_enough = pairs.total() > 1 or counts.total() >= MIN_RENAMED
    if renamed:
        listed = some(renamed, 10, str)
        yield f"The predictions use other names for the gold's types: {listed}. {known} Rename them."
    elif wanted and has_enough and not wanted.keys() & given.keys():
        listed = some(sorted(given.values()), 10, str)
        yield f"None of the predicted types ({listed}) is in the gold. {known} Use the gold's types."


def _is_renamed(own: str, theirs: str, count: int, total: int) -> bool:
    """`count` of a type's `total` spans lie on the other type. The closer the names, the fewer must."""
    own = own[2:] if bio.is_prefixed(own) else own
    shorter, longer = sorted((re.sub(r"[\W_]", "", name) for name in (own, theirs)), key=len)
    is_nameless = any(NAMELESS.fullmatch(name) for name in (own, theirs))
    if is_nameless or shorter == longer or any({own, theirs} <= group for group in SYNONYMS):
        return True
    return count >= max(MIN_ABBREVIATED if longer.startswith(shorter) else MIN_RENAMED, RENAMED_SHARE * total)


def _offsets(examples: Examples[Document, Spans], predictions: Mapping[str, Spans]) -> Iterator[str]:
    """Look for another count that puts right most of the spans that it moves."""
    answers = []
    for document in examples.inputs:
        spans = predictions.get(document.id, ())
        given = [span[:2] for span in (spans.given if isinstance(spans, Tidied) else spans)]
        answers.append(Answer(document, given, {span[:2] for span in examples.gold.get(document.id, ())}))
    found = []
    for miscount in MISCOUNTS:
        mended = [example for answer in answers for example in _mended(answer, miscount)]
        if len(mended) >= MIN_SHIFTED and len(mended) >= SHIFTED_SHARE * _moved(answers, miscount):
            found.append((len(mended), f"{miscount.cause}. That mends {len(mended)} spans: {mended[0]}."))
    if found:
        yield max(found, key=lambda pair: pair[0])[1]


def _mended(answer: Answer, miscount: Miscount) -> Iterator[str]:
    """Describe each span that cuts a word, and that this count moves onto the gold or onto whole words."""
    id, text = answer.document.id, answer.document.text
    if not (broken := [old for old in answer.given if old not in answer.gold and cuts_a_word(text, old)]):
        return
    for old, new in zip(broken, miscount.recount(text, broken), strict=True):
        held = text[new[0] : new[1]] if new else ""
        is_word = new and is_whole(text, new) and not (miscount.needs_gold or UNSPACED.search(held))
        if is_word or new in answer.gold:
            yield f"in {id!r}, {text[old[0] : old[1]]!r} would become {held!r}"


def _moved(answers: Iterable[Answer], miscount: Miscount) -> int:
    ways = ((a.given, miscount.recount(a.document.text, a.given)) for a in answers if a.given)
    return sum(old != new for given, found in ways for old, new in zip(given, found, strict=True))
