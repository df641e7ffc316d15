"""From nested matches, and from a system's own tokens, to flat spans of characters."""

from collections.abc import Iterable, Sequence
from itertools import accumulate

from baselines.ner import bio
from baselines.ner.spans import Bounds, Span, Spans

APOSTROPHES = str.maketrans("’`", "''")  # MITIE writes all three alike
DOUBLE_QUOTES = ('"', "''")  # NLTK, which DeepPavlov uses, writes two backticks or apostrophes for either
DROPPED = ".\ufeff"  # MITIE leaves out the full stop of "St."


def innermost(spans: Sequence[Span]) -> list[Span]:
    """Cut at the ends of every span. A piece gets the type of its shortest span, or the last of those."""
    edges = sorted({edge for span in spans for edge in (span.start, span.stop)})
    numbers = {edge: number for number, edge in enumerate(edges)}
    types: dict[int, str] = {}
    for span in sorted(spans, key=lambda span: span.start - span.stop):
        types |= dict.fromkeys(range(numbers[span.start], numbers[span.stop]), span.type)
    return [Span(edges[number], edges[number + 1], types[number]) for number in sorted(types)]


def find_tokens(tokens: Iterable[str], text: str) -> list[Bounds]:
    """Find each token right after the one before it. A token of whitespace gets no characters."""
    folded, stop, found = text.translate(APOSTROPHES), 0, []
    for token in tokens:
        written = token.strip().translate(APOSTROPHES)
        forms, start = DOUBLE_QUOTES if written in DOUBLE_QUOTES else (written,), stop
        while not folded.startswith(forms, start):
            if start == len(text) or not (text[start].isspace() or text[start] in DROPPED):
                raise ValueError(
                    f"it has the token {token!r} where the text has {text[start : start + 20]!r}"
                )
            start += 1
        stop = start + next(len(form) for form in forms if folded.startswith(form, start))
        found.append((start, stop))
    if any(map(str.isalnum, text[stop:])):  # the entities there would silently count as missed
        raise ValueError(f"its tokens end, but the text goes on with {text[stop:].lstrip()[:20]!r}")
    return found


def tagged_spans(tags: Sequence[str], tokens: Sequence[Bounds]) -> Spans:
    """Read tags as Naeval does: I- continues the open span, whatever its type, and is ignored after O."""
    if len(tags) != len(tokens):
        raise ValueError(f"it has {len(tokens)} tokens and {len(tags)} tags")
    if wrong := [tag for tag in tags if not bio.TAG.fullmatch(tag)]:
        raise ValueError(f"{wrong[0]!r} is not a tag like B-PER")

    def continued(before: str, tag: str) -> str:
        if not tag.startswith("I-"):
            return tag
        return bio.OUTSIDE if before == bio.OUTSIDE else f"I-{before[2:]}"

    return bio.tags_to_spans(list(accumulate(tags, continued, initial=bio.OUTSIDE))[1:], tokens)
