"""BIO tags, which exist only inside readers and models."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate

from baselines.ner.spans import Bounds, Span, Spans, to_character_spans

OUTSIDE = "O"
TAG = re.compile(r"O|[BIEMSLU][-_][^\s|](?:[^|]*[^\s|])?", re.IGNORECASE)


def tag_set(types: Iterable[str]) -> list[str]:
    return [OUTSIDE, *(f"{prefix}-{type}" for type in sorted(types) for prefix in "BI")]


def as_tag(label: str, *, opens: bool = False) -> str:
    """Convert a model's label to a tag. A bare type becomes I-. With `opens`, the tag continues no span."""
    if not TAG.fullmatch(label):
        label = f"I-{label}"
    prefix = label[0].upper()
    return ({"I": "B", "M": "B", "E": "S", "L": "U"}.get(prefix, prefix) if opens else prefix) + label[1:]


def spans_to_tags(spans: Iterable[Span], tokens: Sequence[Bounds]) -> list[str]:
    """Tag every token that a span touches."""
    tags = [OUTSIDE] * len(tokens)
    for span in spans:
        first = bisect_right(tokens, span.start, key=lambda token: token[1])
        stop = bisect_left(tokens, span.stop, key=lambda token: token[0])
        for index in range(first, stop):
            tags[index] = f"{'B' if index == first else 'I'}-{span.type}"
    return tags


def tags_to_spans(tags: Sequence[str], tokens: Sequence[Bounds]) -> Spans:
    """Read BIO, IOB1, BIOES, BMES and BILOU alike: a tag that has nothing to continue opens a span."""
    spans: list[Span] = []
    unfinished = None
    for index, tag in enumerate(tags):
        prefix, type = tag[0].upper(), tag[2:]
        if prefix in "IMEL" and type.lower() == unfinished:
            spans[-1] = spans[-1]._replace(stop=index + 1)
        elif prefix != OUTSIDE:
            spans.append(Span(index, index + 1, type))
        unfinished = type.lower() if prefix in "BIM" else None
    return to_character_spans(spans, tokens)


def join(words: Sequence[str], tags: Sequence[str], start: int = 0) -> tuple[str, Spans]:
    """Make a text of tagged words, with a space between them. Its offsets begin at `start`."""
    starts = accumulate((len(word) + 1 for word in words), initial=start)
    tokens = [(first, first + len(word)) for first, word in zip(starts, words, strict=False)]
    return " ".join(words), tags_to_spans(tags, tokens)
