"""From words to the network's inputs. It loads no torch."""

import re
import zlib
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baselines.corpora.text import normalize
from baselines.corpora.vectors.vector_table import VectorTable
from baselines.engine.tagger.windows import plan_windows
from baselines.engine.tagger.words import Words

DILATIONS = (1, 2, 4, 1)  # of the layers, each of which reads a word and two others this far from it
REACH = sum(DILATIONS)
BUCKETS = 1 << 16  # the spelling features share these rows of one table
FEATURES = 7  # of a word's spelling
LEVELS = 127  # vectors are kept as 8-bit integers
LONG_RUN = re.compile(r"(.)\1{3,}")

Inputs = dict[str, NDArray[Any]]


class Piece(NamedTuple):
    """A window of a text. `words` are rows of a `Lexicon`, and the network answers for `words[core]`."""

    text: int
    start: int  # of the core, in the text
    words: NDArray[np.int64]
    opens_sentence: NDArray[np.bool_]
    core: slice


class Lexicon:
    """The features of each distinct word of some texts. Row 0 stands for a gap between two pieces."""

    def __init__(self, texts: Sequence[Words], table: VectorTable) -> None:
        self._texts, self._vectors = texts, table.vectors
        distinct = dict.fromkeys(["", *(word for text in texts for word in text.texts)])
        self._rows = {word: row for row, word in enumerate(distinct)}
        plain = [word.lower().replace("ё", "е") if word.isalpha() else normalize(word) for word in distinct]
        self._spellings = np.array(list(map(_spelling, distinct, plain)), np.int64)
        # A compound that has no vector takes that of its last part.
        keys = (word.replace("ё", "е").replace("Ё", "Е") for word in distinct)
        self._ranks = np.array([table.find(key) or table.find(key.split("-")[-1]) or 0 for key in keys])

    def pieces(self, size: int, context: int) -> list[Piece]:
        found = []
        for number, text in enumerate(self._texts):
            words = np.array([self._rows[word] for word in text.texts], np.int64)
            opens = np.isin(np.arange(len(words)), text.sentence_starts)
            for core, seen in plan_windows([1] * len(words), text.sentence_starts, size, context):
                part, inner = slice(seen.start, seen.stop), core.start - seen.start
                found.append(
                    Piece(number, core.start, words[part], opens[part], slice(inner, inner + len(core)))
                )
        return found

    def inputs(self, pieces: Iterable[Piece]) -> tuple[Inputs, NDArray[np.int64]]:
        """Join the pieces into one sequence, which needs no padding. Also give the places of their cores."""
        gap = np.zeros(max(DILATIONS), np.int64)  # the network keeps it at zero, so no layer reads across it
        parts, opens, places, length = [], [], [], 0
        for piece in pieces:
            parts += [piece.words, gap]
            opens += [piece.opens_sentence, gap]
            places.append(np.arange(length + piece.core.start, length + piece.core.stop))
            length += len(piece.words) + len(gap)
        words = np.concatenate(parts)
        ranks = self._ranks[words]
        inputs = {
            "vectors": self._vectors[ranks].astype(np.float32) / LEVELS,
            "spellings": self._spellings[words],
            "flags": np.stack([words > 0, ranks > 0, np.concatenate(opens)], 1).astype(np.float32),
        }
        return inputs, np.concatenate(places)


def rounded_table(words: Sequence[str], vectors: NDArray[Any]) -> VectorTable:
    """Give the vectors at unit length and in 8 bits, after a row of zeros for unknown words."""
    unit = VectorTable.of(words, vectors).vectors
    scale = LEVELS / (np.quantile(np.abs(unit[:1000]), 0.9999) or 1)
    rounded = (unit * scale).round().clip(-LEVELS, LEVELS).astype(np.int8)
    ranks = {word: rank for rank, word in enumerate([" ", *words])}
    return VectorTable(ranks, np.concatenate([np.zeros_like(rounded[:1]), rounded]))


def no_vectors() -> VectorTable:
    return VectorTable({" ": 0}, np.zeros((1, 1), np.int8))


def _spelling(word: str, plain: str) -> list[int]:
    """The first feature is the word itself, which training sometimes hides."""
    features = (plain, _shape(word[:20]), word[:1], plain[:3], plain[-2:], plain[-3:], plain[-5:])
    return [zlib.crc32(text.encode(errors="replace"), kind) % BUCKETS for kind, text in enumerate(features)]


def _shape(word: str) -> str:
    """Give Xxxx for Moscow, Яяяя for Москва, and Яя-00 for Ту-22."""
    if word.isalpha() and word.islower() and len(word) > 2:  # most words
        return "xxx" if word.isascii() else "яяя"
    return LONG_RUN.sub(r"\1\1\1", "".join(map(_kind, word)))


def _kind(character: str) -> str:
    if not character.isalnum():
        return character
    small = "0" if character.isdigit() else "x" if character.isascii() else "я"
    return small.upper() if character.isupper() else small
