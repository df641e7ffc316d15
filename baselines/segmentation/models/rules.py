"""The segmenters that learn nothing."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import razdel

from baselines.core.files.offsets import Bounds
from baselines.core.interfaces import Stateless
from baselines.segmentation.segments import SENTENCE, Segmentation, Text

TOKEN = re.compile(r"\w+(?:-\w+)*|\S")
SENTENCE_END = re.compile(r"(?<=[.?!…])\s|\Z")
BLANK_LINE = re.compile(r"\n\s*\n")


class Rules(Stateless[Text, Segmentation]):
    """It splits a text into sentences, and then each sentence into tokens."""

    def __init__(self, split_paragraphs: bool = False) -> None:
        super().__init__()
        self._split_paragraphs = split_paragraphs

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
            for start, stop in ([(0, len(text))] if record.kind == SENTENCE else self._sentences_of(text))
        )
        return tuple(filter(None, sentences))

    def _sentences_of(self, text: str) -> Iterator[Bounds]:
        cuts = [match.end() for match in BLANK_LINE.finditer(text)] if self._split_paragraphs else []
        for start, stop in pairwise([0, *cuts, len(text)]):
            yield from ((start + a, start + b) for a, b in self.sentences(text[start:stop]))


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
