"""Russian words and their lemmas."""

import re
import unicodedata
from functools import lru_cache

from baselines.corpora.morphology import analyzer, lemma

# Stress marks and soft hyphens lie inside words, and mean nothing to a model.
MARKS = re.compile("[\u0300\u0301\u00ad]")
WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f\u00ad])*")


def clean(text: str) -> str:
    return MARKS.sub("", unicodedata.normalize("NFC", text)).replace("\u00a0", " ")


def normalize(word: str) -> str:
    return clean(word).lower().replace("ё", "е")


def words(text: str, *, lemmas: bool) -> list[str]:
    found = WORD.findall(normalize(text))
    return [lemma(word) for word in found] if lemmas else found


def is_noun(word: str) -> bool:
    return bool(analyzer().parse(word)[0].tag.POS == "NOUN")


def can_be_noun(word: str) -> bool:
    """Tell whether a dictionary's headword is a common noun in any of its parses."""
    return word.isalpha() and any(
        p.tag.POS == "NOUN" and p.normal_form == word for p in analyzer().parse(word)
    )


def same_lexeme(first: str, second: str) -> bool:
    """Consider every parse: the likeliest one of лайка, рысь or гвоздика is another word's."""
    return bool(_all_lemmas(normalize(first)) & _all_lemmas(normalize(second)))


@lru_cache(maxsize=10_000)
def _all_lemmas(word: str) -> frozenset[str]:
    return frozenset([word, *(normalize(parse.normal_form) for parse in analyzer().parse(word))])
