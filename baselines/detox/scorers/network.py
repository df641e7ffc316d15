"""The classifier's encoder, in torch."""

from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModelForSequenceClassification

from baselines.detox.scorers.reading import encode, run_by_length
from baselines.engine import feeding
from baselines.engine.gradient import GradientLearner
from baselines.engine.models import pretrained
from baselines.engine.runtime import Runtime, send
from baselines.engine.settings import TrainerSettings
from baselines.engine.tagger.tagging import freeze


class Network:
    def __init__(self, name: str | Path, revision: str | None = None, *, finished: bool = False) -> None:
        """A model that is not `finished` may lack its head."""
        load = pretrained.load_whole_model if finished else pretrained.load_model
        self.tokenizer = pretrained.load_tokenizer(name, revision)
        self.model = load(AutoModelForSequenceClassification, name, revision)
        self.module = self.model  # what runs, which a subclass of the baseline may change

    def keep_layers(self, count: int | None) -> None:
        pretrained.keep_layers(self.model.base_model, count)

    def require_known_words(self, words: Sequence[str]) -> None:
        feeding.require_known_words(self.tokenizer, words)

    def learner(
        self,
        texts: Sequence[str],
        labels: Sequence[int],
        loss: Callable[[torch.Tensor, torch.Tensor], torch.Tensor],
        runtime: Runtime,
        settings: TrainerSettings,
        *,
        freeze_embeddings: bool,
    ) -> GradientLearner:
        freeze(self.model, embeddings=freeze_embeddings, layers=0)
        ids = [item["input_ids"] for item in encode(self.model, self.tokenizer, texts)]
        targets = torch.tensor(labels)

        def summed_loss(module: torch.nn.Module, batch: Sequence[int]) -> torch.Tensor:
            inputs = feeding.inputs_for(self.model, [ids[n] for n in batch], self.tokenizer, runtime.device)
            return loss(module(**inputs).logits.float(), send(targets[list(batch)], runtime.device))

        lengths, counts = list(map(len, ids)), [1] * len(ids)
        used_ids = chain(*ids) if self.module is self.model else None
        return GradientLearner(self.module, summed_loss, lengths, counts, runtime, settings, used_ids)

    def probabilities(self, texts: Sequence[str], runtime: Runtime, batch_size: int) -> NDArray[np.float32]:
        """Give a (texts, labels) table."""
        runtime.place(self.module).eval()
        with runtime.autocast():
            logits = run_by_length(self.module, self.tokenizer, texts, "logits", batch_size)
        return logits.softmax(-1).numpy()

    def save(self, folder: Path) -> None:
        pretrained.save_pretrained(folder, self.model, self.tokenizer)
