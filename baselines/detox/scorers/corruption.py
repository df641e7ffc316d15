"""Corrupted copies of a text: the negative examples for the fluency classifier."""

import random
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

import regex

from baselines.corpora.morphology import analyzer

MAX_FAULTS = 3
LETTERS = regex.compile(r"\p{L}+")
Words = list[str]


class Corrupter:
    """Inserted words and letters come from `texts`, so unfamiliar vocabulary does not reveal a corruption."""

    def __init__(self, texts: Iterable[str]) -> None:
        sentences = sorted(text.split() for text in texts)
        self._words = [word for words in sentences for word in words]
        self._followers: dict[str, Words] = defaultdict(list)
        for words in sentences:
            for word, follower in pairwise(words):
                self._followers[word.lower()].append(follower)
        self._random = random.Random()
        self.faults = (
            *(self._replace_word, self._delete_word, self._insert_word, self._shuffle_words),
            *(self._replace_letter, self._delete_letter, self._insert_letter, self._swap_letters),
            *(self._inflect, self._change_case, self._refill),
        )

    def corrupt(self, text: str) -> str:
        """Make one to three faults in a text that is not blank. The text itself is the seed."""
        self._random.seed(text)
        words, left = text.split(), self._random.randint(1, MAX_FAULTS)
        while left or words == text.split():
            changed = self._random.choice(self.faults)(words, self._random.randrange(len(words)))
            if changed != words and changed and all(changed):  # not every fault suits every word
                words, left = changed, max(0, left - 1)
        return " ".join(words)

    def _replace_word(self, words: Words, at: int) -> Words:
        return _spliced(words, at, self._random.choice(self._words))

    def _delete_word(self, words: Words, at: int) -> Words:
        return _spliced(words, at)

    def _insert_word(self, words: Words, at: int) -> Words:
        return _spliced(words, at, self._random.choice(self._words), words[at])

    def _shuffle_words(self, words: Words, at: int) -> Words:
        run = words[at : at + 4]
        return [*words[:at], *self._random.sample(run, len(run)), *words[at + len(run) :]]

    def _replace_letter(self, words: Words, at: int) -> Words:
        head, tail = self._cut(words[at])
        return _spliced(words, at, head + self._letter() + tail[1:])

    def _delete_letter(self, words: Words, at: int) -> Words:
        head, tail = self._cut(words[at])
        return _spliced(words, at, head + tail[1:])

    def _insert_letter(self, words: Words, at: int) -> Words:
        head, tail = self._cut(words[at])
        return _spliced(words, at, head + self._letter() + tail)

    def _swap_letters(self, words: Words, at: int) -> Words:
        head, tail = self._cut(words[at])
        return _spliced(words, at, head + tail[:2][::-1] + tail[2:])

    def _inflect(self, words: Words, at: int) -> Words:
        def other_form(word: regex.Match[str]) -> str:
            form: str = self._random.choice(analyzer().parse(word[0])[0].lexeme).word
            if form.replace("ё", "е") == word[0].lower().replace("ё", "е"):
                return str(word[0])
            return form.capitalize() if word[0][0].isupper() else form

        return _spliced(words, at, LETTERS.sub(other_form, words[at], count=1))

    def _change_case(self, words: Words, at: int) -> Words:
        head, tail = self._cut(words[at])
        return _spliced(words, at, head + tail.swapcase())

    def _refill(self, words: Words, at: int) -> Words:
        """Fill a gap of two words from a bigram model: each word suits the one before it, and no more."""
        made = words[:at]
        for _ in words[at : at + 2]:
            followers = self._followers.get(made[-1].lower()) if made else None
            made.append(self._random.choice(followers or self._words))
        return [*made, *words[len(made) :]]

    def _cut(self, word: str) -> tuple[str, str]:
        place = self._random.randrange(len(word))
        return word[:place], word[place:]

    def _letter(self) -> str:
        return self._random.choice(self._random.choice(self._words))


def _spliced(words: Words, at: int, *new: str) -> Words:
    return [*words[:at], *new, *words[at + 1 :]]
