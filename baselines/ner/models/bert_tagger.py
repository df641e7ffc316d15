"""A pretrained encoder that puts a BIO tag on each token."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import numpy as np
import razdel
from numpy.typing import NDArray

from baselines.core.errors import UserError, some
from baselines.core.interfaces import Baseline, Examples, HasOnnxForm, Learner
from baselines.core.settings import (
    BatchSize,
    CountOrZero,
    Model,
    Range,
    Share,
)
from baselines.engine import taggers
from baselines.engine.settings import TrainerSettings
from baselines.engine.words import MAX_WORD_SUBWORDS, Words
from baselines.ner import bio
from baselines.ner.pooling import pool_mentions
from baselines.ner.spans import NAEVAL, Bounds, Document, Entity, Span, Spans
from baselines.ner.splitting import Splitter, touched
from baselines.ner.viterbi import best_tags

if TYPE_CHECKING:  # these load torch, which an ONNX export does without
    from baselines.engine.runtime import Runtime
    from baselines.engine.tagging import WordTagger

# Stress marks, soft hyphens and zero-width characters would only break a word into rare subwords.
INVISIBLE = re.compile("[\u0300\u0301\u00ad\u200b-\u200f\u2060\ufeff]")
BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
WIDE_STOP = re.compile(r"[。！？][\s。！？”’」』）]*")  # razdel ends no sentence at these
SPLITTING_KEY = "token_splitting"  # in the model's config.json, which an export and a Hub model have too


class BertTagger(Baseline[Document, Spans], HasOnnxForm):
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
        self._splitter = Splitter()

    def prepare(self, train: Examples[Document, Spans]) -> None:
        types = {span.type for spans in train.gold.values() for span in spans}
        if not types or not any(read_words(document.text, self._splitter)[0] for document in train.inputs):
            raise UserError("The training documents have no entities to learn. Check the file's spans.")
        if not hasattr(self, "_tagger"):
            self._open(finished=False)
        if train.rules != NAEVAL:  # there, only spans of razdel's whole tokens are scored
            self._splitter = self._splitter.fitted([(d.text, train.gold[d.id]) for d in train.inputs])
        setattr(self._tagger.config, SPLITTING_KEY, self._splitter.to_record())
        texts = [read_words(document.text, self._splitter)[1] for document in train.inputs]
        self._tagger.prepare(texts, bio.tag_set(types))

    def load_finished(self) -> bool:
        if not taggers.has_head(self._model, self._revision):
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
        self._tagger, self.revisions[self._model] = taggers.open_named(
            self._model, self._revision, self._window, self._context, finished=finished
        )
        self._splitter = self._stored_splitter() or Splitter(unspaced=finished)

    def _stored_splitter(self) -> Splitter | None:
        record = getattr(self._tagger.config, SPLITTING_KEY, None)
        return Splitter.from_record(record) if record else None

    def learner(
        self, train: Examples[Document, Spans], runtime: "Runtime", settings: TrainerSettings
    ) -> Learner:
        texts, tags = [], []
        for document in train.inputs:
            tokens, words = read_words(document.text, self._splitter)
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

    def predict(self, inputs: Sequence[Document], runtime: "Runtime") -> dict[str, Spans]:
        read = [read_words(document.text, self._splitter) for document in inputs]
        texts, labels = [words for _, words in read], self._tagger.labels
        tables = self._tagger.log_probabilities(texts, runtime, self._predict_batch_size)
        is_own = labels == bio.tag_set({label[2:] for label in labels if label != bio.OUTSIDE})
        pooling = 0 if self._splitter.letters else self._pooling  # a repeated letter is no repeated name
        predictions: dict[str, Spans] = {}
        for document, (tokens, words), table in zip(inputs, read, tables, strict=True):
            # The encoder sees no line breaks, and would join a headline's last name to the text's first.
            paragraphs = {_token_at(match.end(), tokens) for match in BLANK_LINE.finditer(document.text)}
            if is_own:
                scores = pool_mentions(table, words.texts, labels, pooling)
                tags = best_tags(scores, labels, fresh=paragraphs)
                chosen = scores[range(len(tags)), [labels.index(tag) for tag in tags]]
            else:  # a model from elsewhere may have learned IOB1 or BIOES, which Viterbi's rules would break
                tags = [bio.as_tag(labels[n], opens=at in paragraphs) for at, n in enumerate(table.argmax(1))]
                chosen = table.max(1)
            spans = bio.tags_to_spans(tags, tokens)
            predictions[document.id] = tuple(_entity(span, document.text, tokens, chosen) for span in spans)
        return predictions

    def save(self, folder: Path) -> None:
        self._tagger.save(folder)

    def load(self, folder: Path) -> None:
        self._tagger = taggers.open_saved(folder, self._window, self._context)
        self._splitter = self._stored_splitter() or Splitter()  # the first release kept razdel's tokens whole

    def convert_to_onnx(self, folder: Path) -> None:
        taggers.convert_to_onnx(folder)


def read_words(text: str, splitter: Splitter) -> tuple[list[Bounds], Words]:
    """Give the tokens that have visible characters, and the words that the encoder gets for them."""
    bounds = splitter.tokenize(text)
    words = {(a, b): INVISIBLE.sub("", unicodedata.normalize("NFC", text[a:b])) for a, b in bounds}
    tokens = [token for token, word in words.items() if word]
    starts = [sentence.start for sentence in razdel.sentenize(text)] if tokens else []
    starts += [stop.end() for stop in WIDE_STOP.finditer(text)] if splitter.unspaced else []
    return tokens, Words([words[token] for token in tokens], sorted(_token_at(n, tokens) for n in starts))


def _entity(span: Span, text: str, tokens: Sequence[Bounds], chosen: NDArray[np.float32]) -> Entity:
    """Its score is the mean probability of its tokens' tags. `chosen` has their logarithms."""
    score = np.exp(chosen[touched(tokens, span.start, span.stop)]).mean()
    return Entity(*span, text[span.start : span.stop], round(float(score), 4))


def _token_at(offset: int, tokens: Sequence[Bounds]) -> int:
    return bisect_left(tokens, offset, key=lambda token: token[0])
