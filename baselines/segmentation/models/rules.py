"""The segmenters that learn nothing."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from itertools import pairwise

import razdel

from baselines.core.interfaces import Stateless
from baselines.core.offsets import Bounds
from baselines.segmentation.segments import SENTENCE, Segmentation, Text

TOKEN = re.compile(r"\w+(?:-\w+)*|\S")
SENTENCE_END = re.compile(r"(?<=[.?!…])\s|\Z")


class Rules(Stateless[Text, Segmentation]):
    """It splits a text into sentences, and then each sentence into tokens."""

    @abstractmethod
    def sentences(self, text: str) -> Iterable[Bounds]: ...

    @abstractmethod
    def tokens(self, sentence: str) -> Iterable[Bounds]: ...

    def predict(self, inputs: Sequence[Text], runtime: object) -> dict[str, Segmentation]:
        return {record.id: self._segment(record) for record in inputs}

    def _segment(self, record: Text) -> Segmentation:
        text = record.text
        sentences = (
            tuple((start + a, start + b) for a, b in self.tokens(text[start:stop]))
            for start, stop in ([(0, len(text))] if record.kind == SENTENCE else self.sentences(text))
        )
        return tuple(filter(None, sentences))


class Razdel(Rules):
    def sentences(self, text: str) -> Iterable[Bounds]:
        return ((sentence.start, sentence.stop) for sentence in razdel.sentenize(text))

    def tokens(self, sentence: str) -> Iterable[Bounds]:
        return ((token.start, token.stop) for token in razdel.tokenize(sentence) if token.text)


class Regex(Rules):
    def sentences(self, text: str) -> Iterable[Bounds]:
        return pairwise([0, *(match.end() for match in SENTENCE_END.finditer(text))])

    def tokens(self, sentence: str) -> Iterable[Bounds]:
        return (match.span() for match in TOKEN.finditer(sentence))
