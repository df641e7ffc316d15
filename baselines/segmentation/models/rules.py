"""The segmenters that learn nothing."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from itertools import pairwise

from baselines.core.files.offsets import Bounds
from baselines.core.files.sentenizer import sentenize
from baselines.core.files.tokenizer import tokenize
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
        return {record.id: self.tokenised(record.text, self._sentences_of(record)) for record in inputs}

    def tokenised(self, text: str, sentences: Iterable[Bounds]) -> Segmentation:
        found = (tuple((at + a, at + b) for a, b in self.tokens(text[at:stop])) for at, stop in sentences)
        return tuple(filter(None, found))

    def _sentences_of(self, record: Text) -> Iterable[Bounds]:
        text = record.text
        if record.kind == SENTENCE:
            return [(0, len(text))]
        cuts = [match.end() for match in BLANK_LINE.finditer(text)] if self._split_paragraphs else []
        parts = pairwise([0, *cuts, len(text)])
        return ((at + a, at + b) for at, stop in parts for a, b in self.sentences(text[at:stop]))


class Razdel(Rules):
    def sentences(self, text: str) -> Iterable[Bounds]:
        return ((sentence.start, sentence.stop) for sentence in sentenize(text))

    def tokens(self, sentence: str) -> Iterable[Bounds]:
        return tokenize(sentence)


class Regex(Rules):
    def sentences(self, text: str) -> Iterable[Bounds]:
        return pairwise([0, *(match.end() for match in SENTENCE_END.finditer(text))])

    def tokens(self, sentence: str) -> Iterable[Bounds]:
        return (match.span() for match in TOKEN.finditer(sentence))
