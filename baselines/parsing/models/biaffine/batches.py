"""Turning sentences into the network's inputs and targets."""

from collections.abc import Sequence
from itertools import accumulate, chain, pairwise
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from baselines.corpora.conllu import EMPTY
from baselines.engine import feeding
from baselines.engine.neural import IGNORED
from baselines.engine.runtime import send
from baselines.engine.tagger.windows import plan_windows
from baselines.parsing.models.biaffine.cues import cues_of, plain
from baselines.parsing.models.biaffine.network import Batch
from baselines.parsing.models.biaffine.vocabulary import Vocabulary
from baselines.parsing.records import Tree

MAX_WORDS = 500  # that are parsed together, since the scores of arcs grow with the square of this
MAX_WORD_SUBWORDS = 8
MAX_WINDOW = 384  # subwords; an encoder with fewer positions gets a smaller one
MAX_PADDING = 20  # subwords in a window


class Item(NamedTuple):
    """A sentence, or at most `MAX_WORDS` words of a longer one."""

    sentence: int
    start: int
    words: Sequence[str]
    subwords: list[list[int]]
    treebank: int


class Batcher:
    def __init__(self, encoder: Any, tokenizer: Any, vocabulary: Vocabulary, pymorphy: bool) -> None:
        self._encoder, self._tokenizer = encoder, tokenizer
        self._vocabulary, self._pymorphy = vocabulary, pymorphy
        self._opening, self._closing = feeding.special_ids(tokenizer)
        # RoBERTa keeps two of its positions for padding.
        room = feeding.max_length(encoder, tokenizer) - len(self._opening + self._closing) - 2
        self._context = min(room, MAX_WINDOW) // 8
        self._window = min(room - 2 * self._context, MAX_WINDOW)

    def items(self, sentences: Sequence[Sequence[str]], treebanks: Sequence[int]) -> list[Item]:
        subwords = self._subwords(list({word for words in sentences for word in words}))
        return [
            Item(number, start, part, [subwords[word] for word in part], treebanks[number])
            for number, words in enumerate(sentences)
            for start in range(0, len(words), MAX_WORDS)
            for part in [words[start : start + MAX_WORDS]]
        ]

    def _subwords(self, words: list[str]) -> dict[str, list[int]]:
        """Give every word at least one subword. A very long word keeps its start and its ending."""
        if not words:
            return {}
        spaced = [f" {plain(word)}" for word in words]  # byte-level tokenizers mark a word's start so
        encoded = self._tokenizer(spaced, add_special_tokens=False, split_special_tokens=True, verbose=False)
        unknown = [self._tokenizer.unk_token_id or 0]
        return {
            word: ids[:-1][: MAX_WORD_SUBWORDS - 1] + ids[-1:] or unknown
            for word, ids in zip(words, encoded.input_ids, strict=True)
        }

    def batch(self, items: Sequence[Item], device: torch.device) -> Batch:
        """The encoder reads a long item in overlapping windows."""
        windows: list[list[int]] = []
        spans: list[list[tuple[int, range]]] = []  # for each word: its window, and its places there
        for item in items:
            sizes = list(map(len, item.subwords))
            spans.append([])
            for core, seen in plan_windows(sizes, (), self._window, self._context):
                first = len(self._opening) + sum(sizes[seen.start : core.start])
                edges = accumulate(sizes[core.start : core.stop], initial=first)
                spans[-1] += [(len(windows), range(*pair)) for pair in pairwise(edges)]
                windows.append(
                    [*self._opening, *chain(*item.subwords[seen.start : seen.stop]), *self._closing]
                )
        groups, starts, size = _by_width(windows), {}, 0
        for group in groups:
            for row in group:
                starts[row], size = size, size + len(windows[group[0]])
        places = [[[starts[row] + place for place in span] for row, span in words] for words in spans]
        parts = ([windows[row] for row in group] for group in groups)
        known = self._vocabulary.cues
        cues = [
            [[known[c] for c in cues_of(w, self._pymorphy) if c in known] for w in i.words] for i in items
        ]
        return Batch(
            [feeding.inputs_for(self._encoder, part, self._tokenizer, device) for part in parts],
            send(_padded(places, -1), device),
            send(_padded(cues, 0), device),
            send(torch.tensor([item.treebank for item in items]), device),
        )

    def targets(self, item: Item, tree: Tree) -> Tensor:
        """Give a row for each word: its tag, its head, its relation, and the value of each feature."""
        vocabulary, groups, rows = self._vocabulary, self._vocabulary.feature_groups(), []
        for place, word in enumerate(tree[item.start : item.start + len(item.words)], start=1):
            head = word.head and word.head - item.start
            if head is None or (word.head and not 0 < head <= len(item.words)) or head == place:
                head = IGNORED
            relation = vocabulary.relations.get(word.deprel, IGNORED)
            features = word.features
            values = [
                own.index(features[name]) + 1 if name in features else 0 for name, own in groups.items()
            ]
            tags = [vocabulary.tags.get(word.upos, IGNORED), *(values or [0])]
            tag, *values = [IGNORED] * len(tags) if word.upos == EMPTY else tags
            rows.append([tag, head, relation if head == 0 or (head > 0 and relation) else IGNORED, *values])
        return torch.tensor(rows)


def stacked(rows: Sequence[Tensor], padding: int, device: torch.device) -> Tensor:
    return send(pad_sequence(list(rows), batch_first=True, padding_value=padding), device)


def _by_width(windows: Sequence[Sequence[int]]) -> list[list[int]]:
    """Group the windows, longest first, so that one long sentence does not make all the others as long."""
    groups: list[list[int]] = []
    for row in sorted(range(len(windows)), key=lambda row: -len(windows[row])):
        if groups and len(windows[groups[-1][0]]) - len(windows[row]) <= MAX_PADDING:
            groups[-1].append(row)
        else:
            groups.append([row])
    return groups


def _padded(sentences: Sequence[Sequence[Sequence[int]]], padding: int) -> Tensor:
    depth = max(len(numbers) for words in sentences for numbers in words)
    table = np.full((len(sentences), max(map(len, sentences)), max(depth, 1)), padding)
    for row, words in zip(table, sentences, strict=True):
        for cells, numbers in zip(row, words, strict=False):
            cells[: len(numbers)] = numbers
    return torch.from_numpy(table)
