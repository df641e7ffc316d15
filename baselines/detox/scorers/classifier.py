"""A pretrained encoder that gives a text one of two labels."""

import random
from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import regex
import torch
from transformers import AutoModelForSequenceClassification

from baselines.core.errors import UserError
from baselines.core.interfaces import Baseline, Learner
from baselines.core.settings import (
    BatchSize,
    Count,
    Model,
    Role,
    Share,
)
from baselines.detox.scorers.reading import encode, run_by_length
from baselines.detox.scorers.texts import Text, Texts
from baselines.engine import feeding, pretrained
from baselines.engine.gradient import GradientLearner
from baselines.engine.runtime import Runtime, send
from baselines.engine.settings import TrainerSettings


class Classifier(Baseline[Text, float]):
    """`configs/baseline/detox_scorers/classifier.yaml` says what each setting does."""

    def __init__(
        self,
        model: Model,
        revision: str | None = None,
        layers: Annotated[Count | None, Role.FIXED] = None,
        plain_share: Share = 0,
        freeze_embeddings: bool = True,
        predict_batch_size: BatchSize = 32,
    ) -> None:
        super().__init__()
        self._name, self._revision, self._layers = model, revision, layers
        self._plain_share, self._freeze_embeddings = plain_share, freeze_embeddings
        self._predict_batch_size = predict_batch_size
        self._model: Any

    def prepare(self, train: Texts) -> None:
        if not hasattr(self, "_model"):
            self._open_named(pretrained.load_model)
            pretrained.keep_layers(self._model.base_model, self._layers)
        feeding.require_known_words(self._tokenizer, " ".join(t.text for t in train.inputs[:100]).split())

    def load_finished(self) -> bool:
        if not pretrained.has_head(self._name, self._revision, "SequenceClassification"):
            return False
        self._open_named(pretrained.load_whole_model)
        return True

    def learner(self, train: Texts, runtime: Runtime, settings: TrainerSettings) -> Learner:
        self._model.get_input_embeddings().requires_grad_(not self._freeze_embeddings)
        texts = [self._restyled(text.text) for text in train.inputs]
        ids = [item["input_ids"] for item in encode(self._model, self._tokenizer, texts)]
        labels = torch.tensor([int(train.gold[text.id]) for text in train.inputs])

        def summed_loss(module: torch.nn.Module, batch: Sequence[int]) -> torch.Tensor:
            inputs = feeding.inputs_for(module, [ids[n] for n in batch], self._tokenizer, runtime.device)
            logits = module(**inputs).logits
            wanted = send(labels[list(batch)], runtime.device)
            return torch.nn.functional.cross_entropy(logits.float(), wanted, reduction="sum")

        lengths, counts = list(map(len, ids)), [1] * len(ids)
        return GradientLearner(self._model, summed_loss, lengths, counts, runtime, settings, chain(*ids))

    def _restyled(self, text: str) -> str:
        """Randomly strip case and punctuation, or the model would take tidy writing for politeness."""
        chance = random.Random(text).random
        text = text.lower() if chance() < self._plain_share else text
        return regex.sub(r"\p{P}+", " ", text) if chance() < self._plain_share else text

    def predict(self, inputs: Sequence[Text], runtime: Runtime) -> dict[str, float]:
        runtime.place(self._model).eval()
        with runtime.autocast():
            texts = [text.text for text in inputs]
            logits = run_by_length(self._model, self._tokenizer, texts, "logits", self._predict_batch_size)
        return dict(zip((text.id for text in inputs), logits.softmax(-1)[:, 1].tolist(), strict=True))

    def save(self, folder: Path) -> None:
        pretrained.save_pretrained(folder, self._model, self._tokenizer)

    def load(self, folder: Path) -> None:
        self._open(folder, None, pretrained.load_model)

    def _open_named(self, load: Callable[..., Any]) -> None:
        self._open(self._name, self._revision, load)
        self.revisions[self._name] = pretrained.resolved_revision(self._name, self._revision)
        if self._model.config.num_labels != 2:
            raise UserError(f"{self._name} has a head of other than two labels. Name a plain encoder.")

    def _open(self, name: str | Path, revision: str | None, load: Callable[..., Any]) -> None:
        self._tokenizer = pretrained.load_tokenizer(name, revision)
        self._model = load(AutoModelForSequenceClassification, name, revision)
