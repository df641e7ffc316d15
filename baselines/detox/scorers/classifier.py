"""A pretrained encoder that gives a text one of two labels.

torch is imported only where it is used, since an ONNX export does without it.
"""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import regex

from baselines.core.errors import UserError
from baselines.core.interfaces import Baseline, HasOnnxForm, Learner
from baselines.core.settings import BatchSize, Count, Model, Role, Share
from baselines.detox.scorers.texts import MAX_TOKENS, Text, Texts
from baselines.engine.neural import Neural
from baselines.engine.onnx.models import OnnxClassifier
from baselines.engine.settings import TrainerSettings

if TYPE_CHECKING:
    from baselines.engine.runtime import Runtime

HEAD = "SequenceClassification"


class Classifier(Baseline[Text, float], HasOnnxForm, Neural):
    """`configs/baseline/detox_scorers/classifier.yaml` says what each setting does."""

    def __init__(
        self,
        model: Model,
        revision: str | None = None,
        layers: Annotated[Count | None, Role.FIXED, Role.TRAINING] = None,
        plain_share: Annotated[Share, Role.TRAINING] = 0,
        freeze_embeddings: Annotated[bool, Role.TRAINING] = True,
        predict_batch_size: BatchSize = 32,
    ) -> None:
        super().__init__()
        self._name, self._revision, self._layers = model, revision, layers
        self._plain_share, self._freeze_embeddings = plain_share, freeze_embeddings
        self._predict_batch_size = predict_batch_size
        self._network: Any  # a `Network` or, for a converted folder, an `OnnxClassifier`

    def prepare(self, train: Texts) -> None:
        if not hasattr(self, "_network"):
            self._open_named(finished=False)
            self._network.keep_layers(self._layers)
        self._network.require_known_words(" ".join(t.text for t in train.inputs[:100]).split())
        self._network.module = self._build_network(self._network.model)

    def load_finished(self) -> bool:
        from baselines.engine.models.pretrained import has_head

        if not has_head(self._name, self._revision, HEAD):
            return False
        self._open_named(finished=True)
        self._network.module = self._load_network(self._network.model, None)
        return True

    def learner(self, train: Texts, runtime: "Runtime", settings: TrainerSettings) -> Learner:
        texts = [self._restyled(text.text) for text in train.inputs]
        labels = [int(train.gold[text.id]) for text in train.inputs]
        learner: Learner = self._network.learner(
            texts, labels, self.loss, runtime, settings, freeze_embeddings=self._freeze_embeddings
        )
        return learner

    def _restyled(self, text: str) -> str:
        """Randomly strip case and punctuation, or the model would take tidy writing for politeness."""
        chance = random.Random(text).random
        text = text.lower() if chance() < self._plain_share else text
        return regex.sub(r"\p{P}+", " ", text) if chance() < self._plain_share else text

    def predict(self, inputs: Sequence[Text], runtime: "Runtime") -> dict[str, float]:
        table = self._network.probabilities([text.text for text in inputs], runtime, self._predict_batch_size)
        return dict(zip((text.id for text in inputs), table[:, 1].tolist(), strict=True))

    def save(self, folder: Path) -> None:
        self._network.save(folder)
        self._save_network(folder)

    def load(self, folder: Path) -> None:
        if self._runs_in_torch(folder):
            from baselines.detox.scorers.network import Network

            self._network = Network(folder)
            self._network.module = self._load_network(self._network.model, folder)
        else:
            self._network = OnnxClassifier(folder, MAX_TOKENS)

    def convert_to_onnx(self, folder: Path) -> None:
        from baselines.engine.onnx.conversion import convert

        self._require_onnx_form()
        convert(folder, HEAD)

    def _open_named(self, *, finished: bool) -> None:
        from baselines.detox.scorers.network import Network
        from baselines.engine.models.pretrained import resolved_revision

        self._network = Network(self._name, self._revision, finished=finished)
        self.revisions[self._name] = resolved_revision(self._name, self._revision)
        if self._network.model.config.num_labels != 2:
            raise UserError(f"{self._name} has a head of other than two labels. Name a plain encoder.")
