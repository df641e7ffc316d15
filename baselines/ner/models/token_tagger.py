"""What our taggers share: from a text to words, and from the words' tag probabilities to spans."""

import logging
import re
import unicodedata
from abc import abstractmethod
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baselines.core.errors import UserError
from baselines.core.files.sentenizer import sentenize
from baselines.core.interfaces import Baseline, Examples, HasOnnxForm
from baselines.engine.tagger.words import Words
from baselines.ner import bio
from baselines.ner.models.pooling import pool_mentions
from baselines.ner.models.viterbi import best_tags
from baselines.ner.spans import NAEVAL, Bounds, Document, Entity, Span, Spans, flatten
from baselines.ner.splitting import Splitter, touched

# Stress marks, soft hyphens and zero-width characters would only break a word into rare subwords.
INVISIBLE = re.compile("[\u0300\u0301\u00ad\u200b-\u200f\u2060\ufeff]")
BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
WIDE_STOP = re.compile(r"[。！？][\s。！？”’」』）]*")  # razdel ends no sentence at these

log = logging.getLogger(__name__)


class TokenTagger(Baseline[Document, Spans], HasOnnxForm):
    def __init__(self, pooling: float) -> None:
        super().__init__()
        self._pooling = pooling
        self.splitter = Splitter()

    @property
    @abstractmethod
    def labels(self) -> list[str]: ...

    @abstractmethod
    def log_probabilities(self, texts: Sequence[Words], runtime: Any) -> list[NDArray[np.float32]]:
        """Give a (words, labels) table for each text."""

    def transitions(self) -> Any:
        """Give what decoding adds for each two neighbouring tags, as a CRF does: a (before, after) table."""
        return np.zeros((len(self.labels), len(self.labels)))

    def _tag_set(self, train: Examples[Document, Spans]) -> list[str]:
        """A token has one tag, so of spans that overlap, the tagger learns the earlier or longer."""
        learned = [span for spans in train.gold.values() for span in flatten(spans)]
        if (total := sum(map(len, train.gold.values()))) > len(learned):
            log.warning(
                "This tagger gives flat spans, and learns the outermost. It can never find the %d of the %d "
                "training spans (%.1f%%) that lie in or across those. Its scores count such spans as missed. "
                "baseline=span_tagger can find them, and can start from a run with baseline.model=RUN/model.",
                *(total - len(learned), total, 100 * (1 - len(learned) / total)),
            )
        require_entities(train, self.splitter)
        return bio.tag_set({span.type for span in learned})

    def _fit_splitter(self, train: Examples[Document, Spans]) -> None:
        outermost = {id: tuple(flatten(spans)) for id, spans in train.gold.items()}
        self.splitter = fit_splitter(self.splitter, replace(train, gold=outermost))

    def _tagged(self, train: Examples[Document, Spans]) -> tuple[list[Words], list[list[str]]]:
        texts, tags = [], []
        for document in train.inputs:
            tokens, words = read_words(document.text, self.splitter)
            texts.append(words)
            tags.append(bio.spans_to_tags(flatten(train.gold[document.id]), tokens))
        return texts, tags

    def predict(self, inputs: Sequence[Document], runtime: Any) -> dict[str, Spans]:
        read, labels = [read_words(document.text, self.splitter) for document in inputs], self.labels
        tables = self.log_probabilities([words for _, words in read], runtime)
        is_own = labels == bio.tag_set({label[2:] for label in labels if label != bio.OUTSIDE})
        pooling = 0 if self.splitter.letters else self._pooling  # a repeated letter is no repeated name
        transitions = as_array(self.transitions())
        predictions: dict[str, Spans] = {}
        for document, (tokens, words), table in zip(inputs, read, tables, strict=True):
            # The model sees no line breaks, and would join a headline's last name to the text's first.
            paragraphs = {_token_at(match.end(), tokens) for match in BLANK_LINE.finditer(document.text)}
            if is_own:
                scores = pool_mentions(table, words.texts, labels, pooling)
                tags = best_tags(scores, labels, paragraphs, transitions)
                chosen = scores[np.arange(len(tags)), list(map(labels.index, tags))]
            else:  # a model from elsewhere may have learned IOB1 or BIOES, which Viterbi's rules would break
                tags = [bio.as_tag(labels[n], opens=at in paragraphs) for at, n in enumerate(table.argmax(1))]
                chosen = table.max(1)
            spans, shares = bio.tags_to_spans(tags, tokens), np.exp(chosen).tolist()
            predictions[document.id] = tuple(_entity(span, document.text, tokens, shares) for span in spans)
        return predictions


def as_array(table: Any) -> NDArray[np.float32]:
    """Take an array, or a tensor on any device, without importing torch."""
    return np.array(table.tolist(), np.float32)


def require_frozen_from_below(freeze_embeddings: bool, freeze_layers: int) -> None:
    if freeze_layers and not freeze_embeddings:
        raise UserError("baseline.freeze_layers also freezes the embeddings. To train them, set it to 0.")


def require_entities(train: Examples[Document, Spans], splitter: Splitter) -> None:
    if not any(train.gold.values()) or not any(read_words(d.text, splitter)[0] for d in train.inputs):
        raise UserError("The training documents have no entities to learn. Check the file's spans.")


def fit_splitter(splitter: Splitter, train: Examples[Document, Spans]) -> Splitter:
    if train.rules == NAEVAL:  # there, only spans of razdel's whole tokens are scored
        return splitter
    return splitter.fitted([(document.text, train.gold[document.id]) for document in train.inputs])


def read_words(text: str, splitter: Splitter) -> tuple[list[Bounds], Words]:
    """Give the tokens that have visible characters, and the words that the encoder gets for them."""
    tokens = splitter.tokenize(text)
    words = [text[start:stop] for start, stop in tokens]
    if INVISIBLE.search(text) or not unicodedata.is_normalized("NFC", text):
        words = [INVISIBLE.sub("", unicodedata.normalize("NFC", word)) for word in words]
        tokens, words = list(compress(tokens, words)), list(filter(None, words))
    starts = [sentence.start for sentence in sentenize(text)] if tokens else []
    starts += [stop.end() for stop in WIDE_STOP.finditer(text)] if splitter.unspaced else []
    return tokens, Words(words, sorted(_token_at(n, tokens) for n in starts))


def _entity(span: Span, text: str, tokens: Sequence[Bounds], shares: Sequence[float]) -> Entity:
    """Its score is the mean probability of its tokens' tags, which are in `shares`."""
    own = touched(tokens, span.start, span.stop)
    score = sum(shares[own.start : own.stop]) / len(own)
    return Entity(*span, text[span.start : span.stop], round(score, 4))


def _token_at(offset: int, tokens: Sequence[Bounds]) -> int:
    return bisect_left(tokens, offset, key=lambda token: token[0])
