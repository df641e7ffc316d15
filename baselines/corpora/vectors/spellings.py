"""Finding a word among the keys of some vectors, which may differ from it in case, in ё or in their tags."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from baselines.corpora.text import clean, normalize

# The parts of speech of Universal Dependencies, pymorphy and Mystem, as in замок_NOUN but not New_York.
PARTS_OF_SPEECH = (
    "ADJ ADP ADV AUX CCONJ CONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB "
    "ADJF ADJS ADVB COMP GRND INFN NPRO NUMR PRCL PRED PREP PRTF PRTS ADVPRO ANUM APRO COM PR SPRO UNKN"
)
TAG = re.compile(rf"(?<=.)_({PARTS_OF_SPEECH.replace(' ', '|')})$|(?<=[а-яё])_([SAVX])$")
ANY_TAG = re.compile(r"(?<=.)_([A-Z]+)$|(?<=[а-яё])_([A-Za-z][^_\s]*)$")  # in a file where most keys have one
JOINER = re.compile(r"(?<=\w)(?:\s+|_|::)(?=\w)")  # of a phrase's words. RusVectōrēs uses the last.


class Tagged(NamedTuple):
    word: str
    tag: str = ""

    @classmethod
    def of(cls, key: str, pattern: re.Pattern[str] = TAG) -> "Tagged":
        found = pattern.search(key) if "_" in key else None
        return cls(key[: found.start()], (found[1] or found[2]).upper()) if found else cls(key)

    def with_form(self, form: str) -> str:
        """Spell another form of the word, given in lower case, with this one's capitals and tag."""
        if form == normalize(self.word):
            form = self.word
        elif self.word[:1].isupper():
            form = form.upper() if self.word.isupper() else form.capitalize()
        return str(Tagged(form, self.tag))

    def __str__(self) -> str:
        return f"{self.word}_{self.tag}" if self.tag else self.word


def untagged(word: str) -> str:
    return Tagged.of(word).word


def tag_pattern(keys: Sequence[str]) -> re.Pattern[str]:
    """Only in a tagged file is any suffix a tag. Elsewhere vitamin_C is a phrase."""
    suffixed = sum("_" in key and bool(ANY_TAG.search(key)) for key in keys)
    return ANY_TAG if suffixed and 2 * suffixed >= len(keys) else TAG


class Spellings:
    """`rows` numbers the keys, from the commonest."""

    def __init__(self, rows: Mapping[str, int]) -> None:
        self._rows = rows

    def find(self, word: str) -> int | None:
        """Prefer the exact spelling, then another case, then е for ё. Another tag never matches."""
        if word in self._rows:
            return self._rows[word]
        word, tag = self.parse(word)
        spelled = _spaced(word)
        found = (
            (key.word != spelled, key.word.lower() != spelled.lower(), bool(tag) and key.tag != tag, row)
            for key, row in self._alike(normalize(spelled))
            if not (tag and key.tag) or key.tag == tag
        )
        return best[-1] if (best := min(found, default=None)) else None

    def parse(self, word: str) -> Tagged:
        return Tagged.of(word, self._tag_pattern)

    @cached_property
    def _tag_pattern(self) -> re.Pattern[str]:
        return tag_pattern(list(self._rows))

    def _alike(self, plain: str) -> Iterator[tuple[Tagged, int]]:
        yield from self._variants.get(plain, ())
        if plain in self._rows:
            yield Tagged(plain), self._rows[plain]

    @cached_property
    def _variants(self) -> dict[str, list[tuple[Tagged, int]]]:
        """The keys that differ from their plain spelling, by that spelling."""
        variants: dict[str, list[tuple[Tagged, int]]] = {}
        for key, row in self._rows.items():
            if not (key.isalpha() and key.islower()) or "ё" in key:  # or else it is plain, as most keys are
                word, tag = self.parse(key)
                variants.setdefault(normalize(word := _spaced(word)), []).append((Tagged(word, tag), row))
        return variants


def _spaced(word: str) -> str:
    return JOINER.sub(" ", clean(word))
