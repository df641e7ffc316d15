"""A pretrained encoder that puts a BIO tag on each token."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import numpy as np
from numpy.typing import NDArray

from baselines.core.errors import UserError, some
from baselines.core.interfaces import Examples, Learner
from baselines.core.settings import (
    BatchSize,
    CountOrZero,
    Model,
    Range,
    Role,
    Share,
)
from baselines.engine.neural import Neural
from baselines.engine.settings import TrainerSettings
from baselines.engine.tagger import taggers
from baselines.engine.tagger.words import MAX_WORD_SUBWORDS, Words
from baselines.ner import bio
from baselines.ner.models.token_tagger import TokenTagger, read_words, require_frozen_from_below
from baselines.ner.spans import Document, Spans
from baselines.ner.splitting import Splitter

if TYPE_CHECKING:  # these load torch, which an ONNX export does without
    from baselines.engine.runtime import Runtime
    from baselines.engine.tagger.tagging import WordTagger

SPLITTING_KEY = "token_splitting"  # in the model's config.json, which an export and a Hub model have too


class BertTagger(TokenTagger, Neural):
    """`configs/baseline/ner/bert_tagger.yaml` says what each setting does."""

    def __init__(
        self,
        model: Model,
        revision: str | None = None,
        window: Annotated[int, Range(MAX_WORD_SUBWORDS)] = 128,
        context: CountOrZero = 16,
        freeze_embeddings: Annotated[bool, Role.TRAINING] = True,
        freeze_layers: Annotated[CountOrZero, Role.TRAINING] = 0,
        pooling: Share = 0.5,
        predict_batch_size: BatchSize = 16,
    ) -> None:
        super().__init__(pooling)
        require_frozen_from_below(freeze_embeddings, freeze_layers)
        self._model, self._revision = model, revision
        self._window, self._context = window, context
        self._freeze_embeddings, self._freeze_layers = freeze_embeddings, freeze_layers
        self._predict_batch_size = predict_batch_size
        self._tagger: WordTagger

    def prepare(self, train: Examples[Document, Spans]) -> None:
        tags = self._tag_set(train)
        if not hasattr(self, "_tagger"):
            self._open(finished=False)
        self._fit_splitter(train)
        setattr(self._tagger.config, SPLITTING_KEY, self.splitter.to_record())
        texts = [read_words(document.text, self.splitter)[1] for document in train.inputs]
        self._tagger.prepare(texts, tags)
        self._tagger.use(self._build_network(self._tagger.model))

    def load_finished(self) -> bool:
        if not taggers.has_head(self._model, self._revision):
            return False
        self._open(finished=True)
        if bio.OUTSIDE not in map(bio.as_tag, self.labels):
            raise UserError(
                f"{self._model} has the labels {some(self.labels)}, and no tags such as O and B-PER. "
                "Name them under id2label in its config.json, or choose a model for NER."
            )
        self._tagger.use(self._load_network(self._tagger.model, None))
        return True

    def _open(self, *, finished: bool) -> None:
        self._tagger, self.revisions[self._model] = taggers.open_named(
            self._model, self._revision, self._window, self._context, finished=finished
        )
        self.splitter = self._stored_splitter() or Splitter(unspaced=finished)

    def _stored_splitter(self) -> Splitter | None:
        record = getattr(self._tagger.config, SPLITTING_KEY, None)
        return Splitter.from_record(record) if record else None

    def learner(
        self, train: Examples[Document, Spans], runtime: "Runtime", settings: TrainerSettings
    ) -> Learner:
        texts, tags = self._tagged(train)
        return self._tagger.learner(
            texts,
            [[sequence] for sequence in tags],
            self.loss,
            runtime,
            settings,
            freeze_embeddings=self._freeze_embeddings,
            freeze_layers=self._freeze_layers,
        )

    @property
    def labels(self) -> list[str]:
        return self._tagger.labels

    def log_probabilities(self, texts: Sequence[Words], runtime: "Runtime") -> list[NDArray[np.float32]]:
        return self._tagger.log_probabilities(texts, runtime, self._predict_batch_size)

    def save(self, folder: Path) -> None:
        self._tagger.save(folder)
        self._save_network(folder)

    def load(self, folder: Path) -> None:
        self._tagger = taggers.open_saved(folder, self._window, self._context)
        self.splitter = self._stored_splitter() or Splitter()  # the first release kept razdel's tokens whole
        if self._runs_in_torch(folder):
            self._tagger.use(self._load_network(self._tagger.model, folder))

    def convert_to_onnx(self, folder: Path) -> None:
        self._require_onnx_form()
        taggers.convert_to_onnx(folder)
