"""Segmentation's records. Offsets count code points of the whole text, and `stop` is exclusive."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise, repeat
from statistics import mode
from typing import NamedTuple

from baselines.core.files.offsets import Bounds

# What a text is. Naeval scores tokens on single sentences, and sentences on windows of ten.
RUNNING, SENTENCE, WINDOW = KINDS = ("running", "sentence", "window")
UNSPACED_END = re.compile(r"[。！？][”’」』）]*\Z")  # Chinese and Japanese put no space between sentences
STOPS = frozenset(".,。，、")  # raw text seldom has a space before one
MAX_SPACED_SHARE = 0.2  # of the sentences that have a stop
# Gaps that stand out: any but a single space, and a space within Chinese or Japanese.
ODD_GAP, NEEDLESS_SPACE = re.compile(r"\s\s+|[^\S ]"), re.compile(r"(?<![A-Za-z0-9]) (?=[\u3040-\u9fff])")
MIN_TELLING_GAPS, TELLING_SHARE = 3, 0.9

# Each sentence's tokens, in order. They cover all of the text but its white space.
Segmentation = tuple[tuple[Bounds, ...], ...]
Segmented = tuple[str, Segmentation]


class Untokenised(Segmentation):
    """Sentences whose file gave no tokens. Each has one span, which is the whole of it."""

    __slots__ = ()


@dataclass(frozen=True)
class Text:
    id: str
    text: str
    kind: str = RUNNING
    file_ids: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)  # such as doc_id
    gap: str | None = field(default=None, compare=False, repr=False)  # after it, in the text it was cut from


class Token(NamedTuple):
    start: int
    stop: int
    text: str


class Sentence(NamedTuple):
    start: int
    stop: int
    text: str
    tokens: list[Token]


def token_bounds(segmentation: Segmentation) -> list[Bounds]:
    return [token for sentence in segmentation for token in sentence]


def sentence_bounds(segmentation: Segmentation) -> list[Bounds]:
    return [(tokens[0][0], tokens[-1][1]) for tokens in segmentation]


def sentences_of(text: str, segmentation: Segmentation) -> list[Sentence]:
    has_tokens = not isinstance(segmentation, Untokenised)
    return [
        Sentence(start, stop, text[start:stop], [Token(a, b, text[a:b]) for a, b in tokens if has_tokens])
        for (start, stop), tokens in zip(sentence_bounds(segmentation), segmentation, strict=True)
    ]


def apart(text: str, segmentation: Segmentation) -> Iterator[Segmented]:
    """Give each sentence as a text of its own."""
    for (start, stop), tokens in zip(sentence_bounds(segmentation), segmentation, strict=True):
        yield text[start:stop], type(segmentation)([tuple((a - start, b - start) for a, b in tokens)])


def gaps_after(text: str, segmentation: Segmentation) -> list[str | None]:
    """Give the white space after each sentence. The last gets the commonest, if there are any others."""
    gaps = [text[stop:start] for (_, stop), (start, _) in pairwise(sentence_bounds(segmentation))]
    return [*gaps, mode(gaps) if gaps else None]


def joined(parts: Iterable[Segmented], gaps: Iterable[str | None] = repeat(None)) -> Segmented:
    """Join segmented texts with their gaps, or else spaces. The whole has tokens only if each of them has."""
    texts, sentences, offset, has_tokens, gap = [], [], 0, True, ""
    for (text, segmentation), own in zip(parts, gaps, strict=False):
        gap = own if own is not None else "" if UNSPACED_END.search(text) else " "
        texts.append(text + gap)
        sentences += [tuple((a + offset, b + offset) for a, b in tokens) for tokens in segmentation]
        offset += len(texts[-1])
        has_tokens &= not isinstance(segmentation, Untokenised)
    return "".join(texts).removesuffix(gap), (tuple if has_tokens else Untokenised)(sentences)


def tokenised_sample(parts: Iterable[Segmented]) -> str:
    """Give a sentence that is its tokens joined by spaces, if all are, or many of those that have a stop."""
    spaced, has_touching, with_stops = list[tuple[str, bool]](), False, 0
    for text, [tokens] in (sentence for part in parts for sentence in apart(*part)):
        with_stops += (has_stop := any(text[start:stop] in STOPS for start, stop in tokens[1:]))
        if any(first[1] == second[0] for first, second in pairwise(tokens)):
            has_touching = True
        elif len(tokens) > 1:
            spaced.append((text, has_stop))
    samples = [text for text, has_stop in spaced if has_stop or not has_touching]
    return samples[0] if len(samples) > MAX_SPACED_SHARE * with_stops else ""


def gaps_tell_sentences(parts: Iterable[Segmented]) -> bool:
    """Tell if one kind of gap is at nearly every boundary between sentences, and nearly nowhere else."""
    odd, spaces, starts, unstopped = (set[tuple[int, int]]() for _ in range(4))
    for number, (text, segmentation) in enumerate(part for part in parts if part[1]):
        bounds = sentence_bounds(segmentation)
        first, last = bounds[0][0], bounds[-1][1]
        odd |= {(number, gap.end()) for gap in ODD_GAP.finditer(text, first, last)}
        spaces |= {(number, gap.end()) for gap in NEEDLESS_SPACE.finditer(text, first, last)}
        for (a, b), (start, _) in pairwise(bounds):
            starts.add((number, start))
            if NEEDLESS_SPACE.match(f"{text[b - 1]} {text[start]}", 1) and not UNSPACED_END.search(
                text, a, b
            ):
                unstopped.add((number, start))
    return any(
        len(gaps & ends) >= max(MIN_TELLING_GAPS, TELLING_SHARE * len(ends))
        and len(gaps & starts) >= TELLING_SHARE * len(gaps)
        for gaps, ends in ((odd, starts), (spaces, unstopped))
    )
