"""Splitting razdel's tokens further, so that a span can start and end where the annotators put it."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Self

from baselines.core.errors import UserError
from baselines.core.files.tokenizer import tokenize
from baselines.ner.spans import Bounds, Spans

FORMAT_VERSION = 1
# The scripts that are written without spaces, and their punctuation.
UNSPACED = re.compile(
    "[\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Tibetan, Myanmar, Khmer
    "\u2e80-\u312f\u3190-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"  # Chinese characters, kana
    "\ufe10-\ufe1f\ufe30-\ufe6f\uff01-\uff0f\uff1a-\uff20\uff3b-\uff40\uff5b-\uff9f]"  # signs, narrow kana
)
MIN_AFFIX_SHARE = 0.2  # an affix that annotators leave out less often than this is taken for a slip

Labelled = Sequence[tuple[str, Spans]]
Edge = tuple[str, int, bool]  # the token at a span's edge, the edge's offset in it, and whether it is a start


@dataclass(frozen=True)
class Splitter:
    """Where to split razdel's tokens. With the defaults, they stay whole."""

    unspaced: bool = False  # around each character of a script that has no spaces
    punctuation: bool = False  # around each sign, as in London|-|based
    letters: bool = False  # around every character
    prefixes: frozenset[str] = frozenset()
    suffixes: frozenset[str] = frozenset()  # as in Berlin|s
    words: frozenset[tuple[str, int]] = frozenset()  # single words, each with an offset to split it at

    def __or__(self, other: Self) -> Self:
        """Split wherever either does."""
        return replace(self, **{key: value | vars(other)[key] for key, value in vars(self).items()})

    def tokenize(self, text: str) -> list[Bounds]:
        tokens = tokenize(text)
        if self.unspaced or self.punctuation or self.letters:
            tokens = split_at(tokens, self._character_edges(text))
        if self.prefixes or self.suffixes or self.words:
            tokens = split_at(tokens, (a + n for a, b in tokens for n in self._offsets_in(text[a:b])))
        return tokens

    def _character_edges(self, text: str) -> Iterator[int]:
        """A combining mark, such as a Thai vowel, stays with the character before it."""
        alone = {c for c in set(text) if self._stands_alone(c)}
        after_alone = False
        for offset, character in enumerate(text if alone else ""):
            if not unicodedata.category(character).startswith("M"):
                if after_alone or character in alone:
                    yield offset
                after_alone = character in alone

    def _stands_alone(self, character: str) -> bool:
        is_unspaced = bool(UNSPACED.match(character))
        return self.letters or (self.unspaced and is_unspaced) or (self.punctuation and _is_sign(character))

    def _offsets_in(self, word: str) -> Iterator[int]:
        for n in range(1, len(word)):
            if word[:n] in self.prefixes or word[n:] in self.suffixes or (word, n) in self.words:
                yield n

    def fitted(self, documents: Labelled) -> Self:
        """Add the splits that these documents need, so that each of their spans is made of whole tokens."""
        texts = "\n".join(text for text, _ in documents)
        letters = self.letters or _is_spelled_out(texts)
        punctuation = self.punctuation or _has_hyphens_apart(texts)
        edges = list(Splitter(True, punctuation, letters)._edges(documents))
        if any(_is_sign(word[n - 1]) or _is_sign(word[n]) for word, n, _ in edges if 0 < n < len(word)):
            punctuation = True
            edges = list(Splitter(True, punctuation, letters)._edges(documents))
        return replace(self, unspaced=True, punctuation=punctuation, letters=letters)._with_affixes(edges)

    def _with_affixes(self, edges: Sequence[Edge]) -> Self:
        """An affix that spans often leave out is split off every word. A rare one only off its own word."""
        starts = [(word, n) for word, n, is_start in edges if is_start]
        stops = [(word, n) for word, n, is_start in edges if not is_start]
        prefixes = _usual_prefixes(starts)
        suffixes = {s[::-1] for s in _usual_prefixes([(word[::-1], len(word) - n) for word, n in stops])}
        words = {
            (word, n)
            for word, n, _ in edges
            if 0 < n < len(word) and word[:n] not in prefixes and word[n:] not in suffixes
        }
        return replace(
            self,
            prefixes=self.prefixes | prefixes,
            suffixes=self.suffixes | suffixes,
            words=self.words | words,
        )

    def _edges(self, documents: Labelled) -> Iterator[Edge]:
        for text, spans in documents:
            tokens = self.tokenize(text) if spans else []
            for span in spans:
                if own := touched(tokens, span.start, span.stop):
                    (a, b), (c, d) = tokens[own[0]], tokens[own[-1]]
                    yield text[a:b], max(span.start - a, 0), True
                    yield text[c:d], min(span.stop, d) - c, False

    def to_record(self) -> dict[str, Any]:
        values = {key: sorted(v) if isinstance(v, frozenset) else v for key, v in vars(self).items()}
        return {"format_version": FORMAT_VERSION, **values}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        if (version := record["format_version"]) > FORMAT_VERSION:
            raise UserError(
                f"The model's rules for splitting text have format version {version}, and this release reads "
                f"up to {FORMAT_VERSION}. Upgrade shared-task-baselines."
            )
        return cls(
            unspaced=record["unspaced"],
            punctuation=record["punctuation"],
            letters=record["letters"],
            prefixes=frozenset(record["prefixes"]),
            suffixes=frozenset(record["suffixes"]),
            words=frozenset((word, offset) for word, offset in record["words"]),
        )


def split_at(tokens: Sequence[Bounds], offsets: Iterable[int]) -> list[Bounds]:
    """Split each token at those of the offsets that lie inside it."""
    cuts = sorted(set(offsets))
    return [
        piece
        for start, stop in tokens
        for piece in pairwise([start, *cuts[bisect_right(cuts, start) : bisect_left(cuts, stop)], stop])
    ]


def touched(tokens: Sequence[Bounds], start: int, stop: int) -> range:
    """Give the indices of the tokens that have a character between these offsets."""
    first = bisect_right(tokens, start, key=lambda token: token[1])
    return range(first, bisect_left(tokens, stop, key=lambda token: token[0]))


def _is_sign(character: str) -> bool:
    return unicodedata.category(character)[0] in "PS"


def _is_spelled_out(text: str) -> bool:
    """Tell whether a file with a character on each line also split its numbers and Latin words: I B M."""
    words = UNSPACED.sub(" . ", text).split()
    singles = sum(len(a) == len(b) == 1 and (a + b).isalnum() for a, b in pairwise(words))
    return singles > sum(len(word) > 1 and word.isalnum() for word in words)


def _has_hyphens_apart(text: str) -> bool:
    """Tell whether a tokenised file writes London-based as three tokens."""
    return bool(re.search(r"\w - \w", text)) and not re.search(r"[^\W\d]-[^\W\d]", text)


def _usual_prefixes(starts: Sequence[tuple[str, int]]) -> set[str]:
    """Of the words that spans start in, with the offsets, find the prefixes that are often left out."""
    left_out = Counter(word[:n] for word, n in starts if n)
    seen = Counter(word[:n] for word, _ in starts for n in range(1, len(word)) if word[:n] in left_out)
    return {prefix for prefix, count in left_out.items() if count >= MIN_AFFIX_SHARE * seen[prefix]}
