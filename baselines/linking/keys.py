"""Keys: names normalised for the index. The text that offsets point into is never normalised."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

import opencc

from baselines.corpora.morphology import lemma

HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
HAS_HAN = re.compile(f"[{HAN}]")
PIECE = re.compile(rf"([{HAN}]+)|([^\W_{HAN}]+)")
IGNORED = re.compile('[\u0300\u0301\u00ad\u200b-\u200f\u2060\ufeff《》〈〉「」『』«»“”"]')
RUSSIAN = re.compile(r"\b[а-я]{3,30}\b")
SPACE_BY_HAN = re.compile(f"(?<=[{HAN}]) | (?=[{HAN}])")
SAME = {"ё": "е", "•": "·", "・": "·", "‧": "·", "_": " "}
QUALIFIER = re.compile(r"(?<=\S)\s*\([^()]*\)$")  # as in 苹果 (电影)
STEM_LETTERS = 6


def fold(name: str, script: str = "t2s") -> str:
    """Remove the differences of width, case and script."""
    text = IGNORED.sub("", unicodedata.normalize("NFKC", name)).casefold()
    for sign, usual in SAME.items():  # several times as fast as `translate`
        text = text.replace(sign, usual)
    text = " ".join(text.split())
    if HAS_HAN.search(text):
        text = _converter(script).convert(SPACE_BY_HAN.sub("", text).replace("\0", ""))
    return text or name.strip()  # a name may be nothing but such signs


def key(name: str, script: str = "t2s") -> str:
    """Fold, and put Russian words in their dictionary form."""
    return RUSSIAN.sub(lambda word: lemma(word[0]), fold(name, script))


def keys(name: str) -> list[str]:
    """Give the key, then its mainland Chinese variant if that differs: 欧巴马, 奥巴马."""
    if not HAS_HAN.search(unicodedata.normalize("NFKC", name)):
        return [key(name)]
    return list(dict.fromkeys([key(name), key(name, "tw2sp")]))


def unqualified(key: str) -> str:
    return QUALIFIER.sub("", key)


def ngrams(key: str) -> list[str]:
    """Give the character unigrams and bigrams of Chinese, and the character trigrams of other words."""
    grams = []
    for han, word in PIECE.findall(key):
        edged = f" {word} "
        grams += _han_grams(han) if han else [edged[at : at + 3] for at in range(len(word))]
    return grams or [key]


@lru_cache(100_000)
def cached_terms(key: str) -> frozenset[str]:
    """For names, which recur, and not for texts."""
    return terms(key)


def terms(key: str) -> frozenset[str]:
    """Like `ngrams`, but a non-Chinese word gives one term: its first letters, as a crude stem."""
    pieces = PIECE.findall(key)
    return frozenset(term for han, word in pieces for term in (_han_grams(han) or [word[:STEM_LETTERS]]))


def _han_grams(run: str) -> list[str]:
    return [*run, *(run[at : at + 2] for at in range(len(run) - 1))]


@cache
def _converter(script: str) -> Any:
    return opencc.OpenCC(f"{script}.json")
