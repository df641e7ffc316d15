"""Segmentation's records. Offsets count code points of the whole text, and `stop` is exclusive."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from baselines.core.files.offsets import Bounds

# What a text is. Naeval scores tokens on single sentences, and sentences on windows of ten.
RUNNING, SENTENCE, WINDOW = KINDS = ("running", "sentence", "window")
UNSPACED_END = re.compile(r"[。！？][”’」』）]*\Z")  # Chinese and Japanese put no space between sentences

# Each sentence's tokens, in order. They cover all of the text but its white space.
Segmentation = tuple[tuple[Bounds, ...], ...]


@dataclass(frozen=True)
class Text:
    id: str
    text: str
    kind: str = RUNNING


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
    return [
        Sentence(start, stop, text[start:stop], [Token(a, b, text[a:b]) for a, b in tokens])
        for (start, stop), tokens in zip(sentence_bounds(segmentation), segmentation, strict=True)
    ]


def joined(parts: Iterable[tuple[str, Segmentation]]) -> tuple[str, Segmentation]:
    """Join segmented texts with spaces."""
    texts, sentences, offset = [], [], 0
    for text, segmentation in parts:
        texts.append(text if UNSPACED_END.search(text) else f"{text} ")
        sentences += [tuple((a + offset, b + offset) for a, b in tokens) for tokens in segmentation]
        offset += len(texts[-1])
    return "".join(texts).removesuffix(" "), tuple(sentences)


def on_one_line(text: str) -> str:
    return " ".join(text.split())
