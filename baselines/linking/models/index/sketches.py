"""Sketches: transliterated, order-free variants of names, for fuzzy retrieval.

A sketch has each Chinese character apart, so word order does not matter, and other words in rough Latin
spelling, so that Медуза meets Meduza.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Self

from baselines.linking.keys import PIECE
from baselines.linking.models.index.search import Hits, NgramIndex

LATIN = str.maketrans(
    dict(zip("абвгдезийклмнопрстуфхыэwyq", "abvgdeziiklmnoprstufhievik", strict=True))
    | {"ж": "j", "ц": "s", "ч": "ch", "ш": "sh", "щ": "sh", "ю": "iu", "я": "ia", "ъ": "", "ь": "", "x": "ks"}
)
SPELLINGS = [("d?zh|dj", "j"), ("kh", "h"), ("ph", "f"), ("th", "t"), ("c(?=[ei])|ts", "s"), ("c(?!h)", "k")]
MINOR_WORDS = {"of", "the", "for", "and", "по", "за", "для", "при", "на"}  # and those of one letter
FILE = "sketches.npz"


@lru_cache(100_000)
def sketch(key: str) -> str:
    return " ".join(" ".join(han) or _latin(word) for han, word in PIECE.findall(key))


@lru_cache(100_000)
def initials(key: str) -> str:
    """Give the acronym of a name of several words, as a sketch: fbk for фонд борьба с коррупция."""
    words = [word for _, word in PIECE.findall(key) if len(word) > 1 and word not in MINOR_WORDS]
    return _latin("".join(word[0] for word in words)) if len(words) > 1 else ""


@lru_cache(100_000)
def _latin(word: str) -> str:
    word = "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))
    word = word.translate(LATIN)
    for spelling, sound in SPELLINGS:
        word = re.sub(spelling, sound, word)
    return re.sub(r"([a-z])\1+", r"\1", word)


class Sketches:
    """An index of the sketches of a knowledge base's keys. A key is known by its number."""

    def __init__(self, keys: Sequence[str], ngrams: NgramIndex | None = None) -> None:
        self._keys = keys
        self.ngrams = ngrams or NgramIndex.build([sketch(key) for key in keys])

    def search(self, queries: Sequence[str], count: int) -> list[Hits]:
        return self.ngrams.search([sketch(query) for query in queries], count)

    def spelt_out(self, query: str) -> list[str]:
        """Give the keys that this may be the acronym of."""
        return self._by_initials.get(sketch(query), [])

    def save(self, folder: Path) -> None:
        self.ngrams.save(folder / FILE)

    @classmethod
    def load(cls, folder: Path, keys: Sequence[str]) -> Self:
        return cls(keys, NgramIndex.load(folder / FILE))

    @cached_property
    def _by_initials(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for key in self._keys:
            if short := initials(key):
                found.setdefault(short, []).append(key)
        return found
