"""Two baselines: a coin, and logistic regression on the words."""

import json
import random
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import torch

from baselines.core.interfaces import Baseline, Learner, Stateless
from baselines.core.reading import read_text
from baselines.core.settings import Count, File, Role
from baselines.core.writing import write_json
from baselines.engine.gradient import GradientLearner
from sentiment.task import Review, Reviews


class Random(Stateless[Review, float, str]):
    def predict(self, inputs: Sequence[Review], runtime: Any) -> dict[str, float]:
        return {review.id: random.Random(review.id).random() for review in inputs}


class BagOfWords(Baseline[Review, float, str]):
    def __init__(
        self, stop_words: Annotated[File, Role.FIXED] = None, letters: Annotated[Count, Role.FIXED] = 6
    ):
        super().__init__()
        self._stop_words, self._letters = stop_words, letters

    def prepare(self, train: Reviews) -> None:
        if not hasattr(self, "_layer"):  # or a run is being fine-tuned
            unwanted = self._stems(read_text(self._stop_words)) if self._stop_words else set()
            words = sorted(self._stems(" ".join(review.text for review in train.inputs)) - unwanted)
            self._set(dict.fromkeys(words, 0.0))

    def learner(self, train: Reviews, runtime: Any, settings: Any) -> Learner:
        features = self._features(train.inputs)
        wanted = torch.tensor([float(train.gold[review.id] == "positive") for review in train.inputs])

        def summed_loss(layer: torch.nn.Module, batch: Sequence[int]) -> torch.Tensor:
            logits = layer(features[list(batch)].to(runtime.device))[:, 0].float()
            labels = wanted[list(batch)].to(runtime.device)
            return torch.nn.functional.binary_cross_entropy_with_logits(logits, labels, reduction="sum")

        ones = [1] * len(wanted)  # each review's length, and its number of terms in the loss
        return GradientLearner(self._layer, summed_loss, ones, ones, runtime, settings)

    def predict(self, inputs: Sequence[Review], runtime: Any) -> dict[str, float]:
        chances = (self._features(inputs) @ self._layer.weight[0].cpu()).sigmoid().tolist()
        return {review.id: chance for review, chance in zip(inputs, chances, strict=True)}

    def save(self, folder: Path) -> None:
        write_json(
            folder / "weights.json", dict(zip(self._words, self._layer.weight[0].tolist(), strict=True))
        )

    def load(self, folder: Path) -> None:
        self._set(json.loads(read_text(folder / "weights.json")))

    def _set(self, weights: dict[str, float]) -> None:
        self._words, self._layer = list(weights), torch.nn.Linear(len(weights), 1, bias=False)
        self._layer.load_state_dict({"weight": torch.tensor([list(weights.values())])})

    def _stems(self, text: str) -> set[str]:
        return {word[: self._letters] for word in re.findall(r"\w+", text.lower())}

    def _features(self, reviews: Sequence[Review]) -> torch.Tensor:
        found = (self._stems(review.text) for review in reviews)
        return torch.tensor([[float(word in stems) for word in self._words] for stems in found])
