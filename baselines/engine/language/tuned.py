"""The baseline that learns: a causal model is fine-tuned on the same prompts."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from baselines.core.errors import UserError
from baselines.core.interfaces import Examples, Gold, Input, Learner, Output
from baselines.core.settings import BatchSize, Model
from baselines.engine.language.prompting import Prompting
from baselines.engine.neural import Neural
from baselines.engine.settings import TrainerSettings

if TYPE_CHECKING:  # a task's module also has the baseline that asks a server, which needs no torch
    from torch import Tensor

    from baselines.engine.language.local import LocalModel
    from baselines.engine.runtime import Runtime


class FineTuned(Prompting[Input, Output, Gold], Neural):
    """`configs/language/tuned.yaml` says what each setting does. `loss` gets only the replies' tokens."""

    _generator: "LocalModel"

    def __init__(
        self,
        model: Model,
        revision: str | None = None,
        predict_batch_size: BatchSize = 16,
        **prompting: Any,
    ) -> None:
        super().__init__(**prompting)
        self._model, self._revision, self._batch_size = model, revision, predict_batch_size
        self._weights: Any = None

    def unused_settings(self) -> dict[str, str]:
        return super().unused_settings() | {"trainer.quick_dropout": "few causal models have any dropout"}

    def prepare(self, train: Examples[Input, Gold]) -> None:
        super().prepare(train)
        if not self._weights:
            self._open(None)
            self.revisions[self._model] = self._weights.commit
        self._generator.network = self._build_network(self._weights.model)

    def _open(self, saved: Path | None) -> None:
        from baselines.engine.language.local import LocalModel

        self._generator = LocalModel.open(self._model, self._revision, saved, self._batch_size)
        self._weights = self._generator.weights

    def learner(self, train: Examples[Input, Gold], runtime: "Runtime", settings: TrainerSettings) -> Learner:
        from baselines.engine.gradient import GradientLearner
        from baselines.engine.language.local import reply_logits

        items = self._encoded(train)
        if rank := settings.lora_rank:
            self._weights.train_adapters(rank, settings.lora_alpha or 2 * rank)
        else:
            self._weights.merge()
        self._generator.network = self._build_network(self._weights.model)
        self.caches_outputs = False  # the weights will not be these again

        def summed_loss(network: Any, batch: Sequence[int]) -> "Tensor":
            loss: Tensor = self.loss(*reply_logits(network, [items[n] for n in batch], runtime.device))
            return loss

        lengths, counts = [len(prompt + reply) for prompt, reply in items], [len(reply) for _, reply in items]
        network = self._generator.in_precision(runtime.precision)
        # The learner's own LoRA would merge its adapters to score them, and so copy the base weights.
        settings = replace(settings, lora_rank=None, lora_alpha=None, quick_dropout=False)
        return GradientLearner(network, summed_loss, lengths, counts, runtime, settings)

    def _encoded(self, train: Examples[Input, Gold]) -> list[tuple[list[int], list[int]]]:
        solved, model, items = list(self.solved(train)), self._generator, []
        for (question, reply), request in zip(solved, self._requests([q for q, _ in solved]), strict=True):
            items.append((model.encode(request.messages), model.encode_reply(reply)))
            if (length := sum(map(len, items[-1]))) > model.context:
                raise UserError(
                    f"Training input {question.id!r} takes {length:,} tokens with its reply, and the model's "
                    f"context has {model.context:,}. Shorten it, or name another baseline.model=."
                )
        if not items:
            raise UserError("The training data gives no question with a right reply. Check its labels.")
        return items

    def choose(
        self, dev: Examples[Input, Gold], predict: Callable[[], dict[str, Output]]
    ) -> dict[str, Output]:
        """A model that has yet to learn the form of a reply must not end its own training."""
        self.unanswered = set()
        return predict()

    def save(self, folder: Path) -> None:
        super().save(folder)
        self._weights.save(folder)
        self._save_network(folder)

    def load(self, folder: Path) -> None:
        super().load(folder)
        self._open(folder)
        self._generator.network = self._load_network(self._weights.model, folder)
