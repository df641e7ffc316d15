"""A pretrained encoder that puts a BIO tag on each razdel token."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import razdel

from baselines.core.errors import UserError, some
from baselines.core.interfaces import Baseline, Examples, Learner
from baselines.core.settings import (
    BatchSize,
    CountOrZero,
    Model,
    Range,
    Share,
)
from baselines.engine.pretrained import has_head, resolved_revision
from baselines.engine.runtime import Runtime
from baselines.engine.settings import TrainerSettings
from baselines.engine.tagging import MAX_WORD_SUBWORDS, Words, WordTagger
from baselines.ner import bio
from baselines.ner.pooling import pool_mentions
from baselines.ner.spans import Bounds, Document, Spans, tokenize
from baselines.ner.viterbi import best_tags

# Stress marks, soft hyphens and zero-width characters would only break a word into rare subwords.
INVISIBLE = re.compile("[\u0300\u0301\u00ad\u200b-\u200f\u2060\ufeff]")
BLANK_LINE = re.compile(r"\n[^\S\n]*\n")


class BertTagger(Baseline[Document, Spans]):
    """`configs/baseline/ner/bert_tagger.yaml` says what each setting does."""

    def __init__(
        self,
        model: Model,
        revision: str | None = None,
        window: Annotated[int, Range(MAX_WORD_SUBWORDS)] = 128,
        context: CountOrZero = 16,
        freeze_embeddings: bool = True,
        freeze_layers: CountOrZero = 0,
        pooling: Share = 0.5,
        predict_batch_size: BatchSize = 16,
    ) -> None:
        super().__init__()
        if freeze_layers and not freeze_embeddings:
            raise UserError("baseline.freeze_layers also freezes the embeddings. To train them, set it to 0.")
        self._model, self._revision = model, revision
        self._window, self._context = window, context
        self._freeze_embeddings, self._freeze_layers = freeze_embeddings, freeze_layers
        self._pooling = pooling
        self._predict_batch_size = predict_batch_size
        self._tagger: WordTagger

    def prepare(self, train: Examples[Document, Spans]) -> None:
        types = {span.type for spans in train.gold.values() for span in spans}
        texts = [read_words(document.text)[1] for document in train.inputs]
        if not types or not any(words.texts for words in texts):
            raise UserError("The training documents have no entities to learn. Check the file's spans.")
        if not hasattr(self, "_tagger"):
            self._open(finished=False)
        self._tagger.prepare(texts, bio.tag_set(types))

    def load_finished(self) -> bool:
        if not has_head(self._model, self._revision, "TokenClassification"):
            return False
        self._open(finished=True)
        labels = self._tagger.labels
        if bio.OUTSIDE not in map(bio.as_tag, labels):
            raise UserError(
                f"{self._model} has the labels {some(labels)}, and no tags such as O and B-PER. "
                "Name them under id2label in its config.json, or choose a model for NER."
            )
        return True

    def _open(self, *, finished: bool) -> None:
        self._tagger = WordTagger(self._model, self._revision, self._window, self._context, finished=finished)
        self.revisions[self._model] = resolved_revision(self._model, self._revision)

    def learner(
        self, train: Examples[Document, Spans], runtime: Runtime, settings: TrainerSettings
    ) -> Learner:
        texts, tags = [], []
        for document in train.inputs:
            tokens, words = read_words(document.text)
            texts.append(words)
            tags.append(bio.spans_to_tags(train.gold[document.id], tokens))
        return self._tagger.learner(
            texts,
            [[sequence] for sequence in tags],
            runtime,
            settings,
            freeze_embeddings=self._freeze_embeddings,
            freeze_layers=self._freeze_layers,
        )

    def predict(self, inputs: Sequence[Document], runtime: Runtime) -> dict[str, Spans]:
        read = [read_words(document.text) for document in inputs]
        texts, labels = [words for _, words in read], self._tagger.labels
        tables = self._tagger.log_probabilities(texts, runtime, self._predict_batch_size)
        is_own = labels == bio.tag_set({label[2:] for label in labels if label != bio.OUTSIDE})
        predictions = {}
        for document, (tokens, words), table in zip(inputs, read, tables, strict=True):
            # The encoder sees no line breaks, and would join a headline's last name to the text's first.
            paragraphs = {_token_at(match.end(), tokens) for match in BLANK_LINE.finditer(document.text)}
            if is_own:
                scores = pool_mentions(table, words.texts, labels, self._pooling)
                tags = best_tags(scores, labels, fresh=paragraphs)
            else:  # a model from elsewhere may have learned IOB1 or BIOES, which Viterbi's rules would break
                tags = [bio.as_tag(labels[n], opens=at in paragraphs) for at, n in enumerate(table.argmax(1))]
            predictions[document.id] = bio.tags_to_spans(tags, tokens)
        return predictions

    def save(self, folder: Path) -> None:
        self._tagger.save(folder)

    def load(self, folder: Path) -> None:
        self._tagger = WordTagger(folder, None, self._window, self._context)


def read_words(text: str) -> tuple[list[Bounds], Words]:
    """Give the tokens that have visible characters, and the words that the encoder gets for them."""
    words = {(a, b): INVISIBLE.sub("", unicodedata.normalize("NFC", text[a:b])) for a, b in tokenize(text)}
    tokens = [token for token, word in words.items() if word]
    starts = [_token_at(sentence.start, tokens) for sentence in razdel.sentenize(text)] if tokens else []
    return tokens, Words([words[token] for token in tokens], starts)


def _token_at(offset: int, tokens: Sequence[Bounds]) -> int:
    return bisect_left(tokens, offset, key=lambda token: token[0])
