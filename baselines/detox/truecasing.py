"""Truecasing: a passage that is shouted in capitals gets ordinary case, as in most human rewrites."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from baselines.detox.edits import tokenize

SHOUTED_WORDS = 3  # fewer words in capitals are as likely to be abbreviations, as in «МВД РФ»
SENTENCE_END = re.compile(r"[.!?…\n]")


class Word(NamedTuple):
    text: str
    start: int
    opens_sentence: bool
    is_shouted: bool


def usual_spellings(texts: Iterable[str]) -> dict[str, str]:
    """Find the words that mostly have a capital within a sentence: names and abbreviations."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for text in texts:
        for word in _words(text):
            if not (word.opens_sentence or word.is_shouted):
                counts[word.text.lower()][word.text] += 1
    return {
        lower: usual
        for lower, spellings in counts.items()
        if spellings[usual := spellings.most_common(1)[0][0]] > spellings[lower]
    }


def truecased(text: str, spellings: Mapping[str, str]) -> str:
    """A shouted word takes its usual spelling, or else lower case. Nothing else changes."""
    parts, done = [], 0
    for word in _words(text):
        if word.is_shouted:
            new = spellings.get(lower := word.text.lower(), lower)
            parts += [text[done : word.start], word.text[0] + new[1:] if word.opens_sentence else new]
            done = word.start + len(word.text)
    return "".join([*parts, text[done:]])


def _words(text: str) -> Iterator[Word]:
    """Only words with letter case count, so a number or an emoji does not end a shouted passage."""
    cased, done = (token for token in tokenize(text) if token[0].lower() != token[0].upper()), 0
    for in_capitals, group in groupby(cased, lambda token: token[0].isupper()):
        tokens = list(group)
        for token in tokens:
            opens = not done or bool(SENTENCE_END.search(text, done, token.start()))
            yield Word(token[0], token.start(), opens, in_capitals and len(tokens) >= SHOUTED_WORDS)
            done = token.end()
