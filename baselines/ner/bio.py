"""BIO tags, which exist only inside readers and models."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache
from itertools import accumulate

from baselines.ner.spans import Bounds, Span, Spans, to_character_spans
from baselines.ner.splitting import touched

OUTSIDE = "O"
TAG = re.compile(r"O|[BIEMSLU][-_][^\s|](?:[^|]*[^\s|])?", re.IGNORECASE)
PREFIXES = set("BIEMSLU")
UNTYPED = "ENTITY"  # the type of spans whose tags have none
OTHERWISE_MARKED = re.compile(
    r"(?P<prefix>[BIES])[.:+/ ](?P<type>\w[^|]*)|(?P<first>\w[^|]*)[-_](?P<last>[BIES])"
)
NUMBERS_ADVICE = "If the tags are numbers, give a name for each, from 0 on: labels=[O,B-PER,I-PER]."
BARE_TYPE = re.compile(r"[^\W\d_][^|]*")


def tag_set(types: Iterable[str]) -> list[str]:
    return [OUTSIDE, *(f"{prefix}-{type}" for type in sorted(types) for prefix in "BI")]


def is_prefixed(value: str) -> bool:
    return len(value) > 1 and bool(TAG.fullmatch(value))


def look_like_tags(values: Sequence[str]) -> bool:
    """Tell a CoNLL file's column from the words of prose, in which "E-mail" looks like a tag."""
    tags = list(filter(TAG.fullmatch, values))
    if len(tags) >= max(2, 0.8 * len(values)):
        return any(tag[:2] in (OUTSIDE, "B-", "I-") for tag in tags)
    # Tags that lack a prefix or a type look like any word. They are known by the O among them.
    return values.count(outside_in(values)) >= max(2, len(values) / 4)


def outside_in(values: Collection[str]) -> str:
    """Give 0 if it is typed for O: there is no O and no other number, and there are tags such as PER."""
    has_types = any(value.isupper() or is_prefixed(value) for value in values)
    is_zero = has_types and OUTSIDE not in values and set(filter(str.isdigit, values)) == {"0"}
    return "0" if is_zero else OUTSIDE


def tag_reader(written: Iterable[str], labels: Sequence[str] = ()) -> Callable[[str], str | None]:
    """Give a function that spells a tag as B-PER is, or gives None.

    `written` has all of a file's tags, and is gone through only if one is spelt otherwise.
    `labels` has the names of tags that are written as numbers.
    """
    names = {str(number): label for number, label in enumerate(labels)}

    @cache
    def spelled() -> dict[str, str]:
        seen = {names.get(value, value) for value in written}
        outside = outside_in(seen)
        others = seen - {outside, "o"}
        # If one tag has a prefix then all must, or a slip would become a type.
        return {outside: OUTSIDE} | ({} if any(map(is_prefixed, others)) else _spelled_out(others))

    @cache
    def read(value: str) -> str | None:
        tag = names.get(value, value)
        return tag if TAG.fullmatch(tag) else spelled().get(tag)

    return read


def _spelled_out(tags: Collection[str]) -> dict[str, str]:
    if all(tag.upper() in PREFIXES for tag in tags):
        return {tag: f"{tag}-{UNTYPED}" for tag in tags}
    marked = list(filter(None, map(OTHERWISE_MARKED.fullmatch, tags)))  # B.PER or PER-B
    if any((match["prefix"] or match["last"]) in "BI" for match in marked):
        return {m[0]: f"{m['prefix'] or m['last']}-{m['type'] or m['first']}" for m in marked}
    return {tag: f"I-{tag}" for tag in tags if BARE_TYPE.fullmatch(tag) and tag not in ("B", "I")}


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
        for number, index in enumerate(touched(tokens, span.start, span.stop)):
            tags[index] = f"{'I' if number else 'B'}-{span.type}"
    return tags


def tags_to_spans(tags: Sequence[str], tokens: Sequence[Bounds]) -> Spans:
    """Read BIO, IOB1, BIOES, BMES and BILOU alike: a tag that has nothing to continue opens a span."""
    spans: list[Span] = []
    unfinished = None
    for index, tag in enumerate(tags):
        if tag == OUTSIDE:  # most are
            unfinished = None
            continue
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
