"""Choosing the solved examples that go before a question."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from operator import itemgetter
from typing import Any, NamedTuple

from baselines.engine.language.chat import Question

PICKS = ("random", "nearest")
SEARCHED_AT_ONCE = 256


class Example(NamedTuple):
    text: str
    fields: Mapping[str, Any]
    reply: str


class Pool:
    """No question gets itself as an example, which would hand it its gold."""

    def __init__(self, examples: Iterable[Example] = ()) -> None:
        by_text: dict[str, Example] = {}
        for example in examples:
            by_text.setdefault(example.text, example)
        self.examples = list(by_text.values())

    def first(self, questions: Sequence[Question], count: int) -> Iterator[list[Example]]:
        return (_others(self.examples, question, count) for question in questions)

    def nearest(self, questions: Sequence[Question], count: int) -> Iterator[list[Example]]:
        """By character n-grams, the nearest first."""
        vectorizer, vectors = self._index
        for start in range(0, len(questions), SEARCHED_AT_ONCE):
            part = questions[start : start + SEARCHED_AT_ONCE]
            cosines = (vectorizer.transform([question.text for question in part]) @ vectors).toarray()
            for question, order in zip(part, (-cosines).argsort(kind="stable"), strict=True):
                yield _others((self.examples[number] for number in order), question, count)

    @cached_property
    def _index(self) -> tuple[Any, Any]:
        from sklearn.feature_extraction.text import TfidfVectorizer  # slow to import

        vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), sublinear_tf=True)
        return vectorizer, vectorizer.fit_transform([example.text for example in self.examples]).T.tocsr()


def drawn(records: Sequence[Any], count: int, seed: int) -> list[Any]:
    return random.Random(seed).sample(records, min(count, len(records)))


def varied(examples: Sequence[Example], count: int, seed: int) -> list[Example]:
    """Draw a reply again only when all have had a turn. If most examples find nothing, so does the model."""
    times, turns = Counter[str](), []
    for example in drawn(examples, len(examples), seed):
        turns.append((times[example.reply], example))
        times[example.reply] += 1
    return [example for _, example in sorted(turns, key=itemgetter(0))[:count]]


def _others(examples: Iterable[Example], question: Question, count: int) -> list[Example]:
    own = question.text.casefold().split()
    return list(islice((example for example in examples if example.text.casefold().split() != own), count))
