"""What a tagger does around its encoder: from words to windows of subwords, and back. It loads no torch."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baselines.core.errors import UserError
from baselines.engine.tagger.windows import plan_windows

MAX_WORD_SUBWORDS = 16  # the start of an address or a long code says all there is to say


class Words(NamedTuple):
    texts: Sequence[str]
    sentence_starts: Sequence[int]


@dataclass(frozen=True)
class Item:
    """One window, encoded."""

    text: int
    words: range
    ids: list[int]
    edges: list[int]  # where in `ids` each word starts, from `words` to the context's end, and the last stops

    @property
    def positions(self) -> list[int]:
        """Where in `ids` each of `words` has its first subword."""
        return self.edges[: len(self.words)]


class Framing(NamedTuple):
    """What an encoder expects of a sequence of ids."""

    opening: list[int]  # such as [CLS]
    closing: list[int]
    unknown_id: int
    max_length: int


class WindowEncoder:
    """It cuts texts into windows of subwords. `tokenize` must add no special tokens."""

    def __init__(
        self,
        name: str | Path,
        framing: Framing,
        tokenize: Callable[[list[str]], list[list[int]]],
        window: int,
        context: int,
    ) -> None:
        self._tokenize = tokenize
        self._opening, self._closing, self._unknown_id, max_length = framing
        self._window, self._context = window, context
        if window + 2 * context > (room := max_length - len(self._opening + self._closing)):
            raise UserError(
                f"The window with its context is {window} + 2 * {context} subwords, but {name} reads at most "
                f"{room}. Lower one of those two settings."
            )

    def encode(self, texts: Sequence[Words]) -> list[Item]:
        subwords = self._subwords(list({word for text in texts for word in text.texts}))
        items = []
        for number, text in enumerate(texts):
            pieces = [subwords[word] for word in text.texts]
            sizes = [len(ids) for ids in pieces]
            for core, seen in plan_windows(sizes, text.sentence_starts, self._window, self._context):
                ids = [*self._opening, *chain(*pieces[seen.start : seen.stop]), *self._closing]
                first = len(self._opening) + sum(sizes[seen.start : core.start])
                edges = list(accumulate(sizes[core.start : seen.stop], initial=first))
                items.append(Item(number, core, ids, edges))
        return items

    def _subwords(self, words: list[str]) -> dict[str, list[int]]:
        """Give every word at least one subword. Each distinct word is tokenised once."""
        # Byte-level tokenizers mark a word's start by the space before it; the others ignore that space.
        encoded = self._tokenize([f" {word}" for word in words]) if words else []
        unknown = [self._unknown_id]
        return {word: ids[:MAX_WORD_SUBWORDS] or unknown for word, ids in zip(words, encoded, strict=True)}


class Tagger(ABC):
    """A subclass runs the encoder, with torch or with ONNX Runtime."""

    def __init__(self, name: str | Path, framing: Framing, window: int, context: int) -> None:
        self.encode = WindowEncoder(name, framing, self._tokenize, window, context).encode

    @property
    @abstractmethod
    def config(self) -> Any:
        """The model's config. What is added to it is saved in its config.json."""

    @abstractmethod
    def _tokenize(self, texts: list[str]) -> list[list[int]]:
        """Add no special tokens, and read one that a text spells out as plain text."""

    @abstractmethod
    def _score(
        self, items: Sequence[Item], runtime: Any, batch_size: int
    ) -> Iterable[tuple[Item, NDArray[np.float32]]]:
        """Yield each item, in any order, with its (words, labels) log-probabilities."""

    @property
    def labels(self) -> list[str]:
        return [label for _, label in sorted(self.config.id2label.items())]

    def log_probabilities(
        self, texts: Sequence[Words], runtime: Any, batch_size: int
    ) -> list[NDArray[np.float32]]:
        """Give a (words, labels) table for each text."""
        width = len(self.labels)
        tables = [np.empty((len(text.texts), width), np.float32) for text in texts]
        for item, rows in self._score(self.encode(texts), runtime, batch_size):
            tables[item.text][item.words.start : item.words.stop] = rows
        return tables
