"""Truecasing: a passage that is shouted in capitals gets ordinary case, as in most human rewrites."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from baselines.detox.models.edits import is_word, tokenize

SHOUTED_WORDS = 3  # of two letters or more; fewer are as likely to be abbreviations, as in «МВД РФ»
MIN_OCCURRENCES = 2  # a word that has a capital only once may have been stressed or quoted
SENTENCE_END = re.compile(r"[.!?…\n]")
# Links, addresses and handles, hashtags and Roman numerals keep their case.
VERBATIM = re.compile(r"(?i:https?://|www\.)\S+|(?<![\w.+-])[\w.+-]*@[\w.-]*\w|#\w+|\b[IVX]+\b")


class Word(NamedTuple):
    text: str
    start: int
    opens_sentence: bool


def usual_spellings(texts: Iterable[str]) -> dict[str, str]:
    """Find the words that mostly have a capital within a sentence: names and abbreviations."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for text in texts:
        for word in _passages(text, shouted=False):
            if not word.opens_sentence:
                counts[word.text.lower()][word.text] += 1
    usual = {}
    for lower, spellings in counts.items():
        [(spelling, count)] = spellings.most_common(1)
        if count >= MIN_OCCURRENCES and count > spellings[lower]:
            usual[lower] = spelling
    return usual


def truecased(text: str, spellings: Mapping[str, str]) -> str:
    """A shouted word takes its usual spelling, or else lower case. Nothing else changes."""
    parts, done = [], 0
    for word in _passages(text, shouted=True):
        new = spellings.get(lower := word.text.lower(), lower)
        parts += [text[done : word.start], word.text[0] + new[1:] if word.opens_sentence else new]
        done = word.start + len(word.text)
    return "".join([*parts, text[done:]])


def _passages(text: str, *, shouted: bool) -> Iterator[Word]:
    """Yield the words of the shouted passages, or of the others."""
    for in_capitals, group in groupby(_cased_words(text), lambda word: word.text.isupper()):
        words = list(group)
        if shouted == (in_capitals and sum(len(word.text) > 1 for word in words) >= SHOUTED_WORDS):
            yield from words


def _cased_words(text: str) -> Iterator[Word]:
    """A number, an emoji or a link has no case to change, and does not end a shouted passage."""
    text, done = VERBATIM.sub(lambda found: "0".rjust(len(found[0])), text), 0  # each stands as a number
    for token in tokenize(text):
        if is_word(word := token[0]):
            if word.lower() != word.upper():
                opens = not done or SENTENCE_END.search(text, done, token.start())
                yield Word(word, token.start(), bool(opens))
            done = token.end()
