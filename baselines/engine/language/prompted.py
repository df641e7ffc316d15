"""The baseline that only asks: a model on this machine, or one behind a server."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from baselines.core.errors import UserError
from baselines.core.interfaces import Examples, Gold, Input, Output
from baselines.core.settings import BatchSize, Count, Pretrained, Range, Role
from baselines.engine.language.prompting import STORED, Prompting
from baselines.engine.language.server import Server


class Prompted(Prompting[Input, Output, Gold]):
    """`configs/language/prompted.yaml` says what each setting does."""

    needs_training = False

    def __init__(
        self,
        model: Annotated[str, Pretrained(unless="url")],
        revision: str | None = None,
        url: Annotated[str | None, Role.ADDRESS, Role.FREE] = None,
        concurrency: Annotated[Count, Range(1, 512), Role.FREE] = 16,
        timeout_seconds: Annotated[float, Range(0.001), Role.FREE] = 300,
        predict_batch_size: BatchSize = 8,
        **prompting: Any,
    ) -> None:
        super().__init__(**prompting)
        self._model, self._revision, self._batch_size = model, revision, predict_batch_size
        self._weights: Any = None
        self.learns_from_gold, self.needs_gold, self.uses_runtime = self.takes_examples, False, not url
        if url:
            self._generator = Server(url, model, concurrency, timeout_seconds)

    def unused_settings(self) -> dict[str, str]:
        unused = dict.fromkeys(["baseline.revision", "baseline.predict_batch_size"], "a server has the model")
        if self.uses_runtime:
            unused = dict.fromkeys(["baseline.concurrency", "baseline.timeout_seconds"], "there is no server")
        return super().unused_settings() | unused

    def prepare(self, train: Examples[Input, Gold]) -> None:
        super().prepare(train)
        if self.uses_runtime and not self._weights:
            self._open(None)
            self._weights.is_saved_whole = self._weights.is_folder  # only a commit of the Hub stays as it is
            self.revisions[self._model] = self._weights.commit

    def _open(self, saved: Path | None) -> None:
        from baselines.engine.language.local import LocalModel  # a server needs no torch
        from baselines.engine.language.weights import Weights

        self._weights = Weights.load(saved) if saved else Weights(self._model, self._revision)
        self._generator = LocalModel(self._weights, self._batch_size)

    def stored(self) -> dict[str, Any]:
        return super().stored() | {"is_served": not self.uses_runtime}

    def restore(self, stored: Mapping[str, Any], folder: Path) -> None:
        if stored["is_served"] and self.uses_runtime:
            raise UserError(f"This run asks a server for {self._model}. Name that server with baseline.url=.")
        super().restore(stored, folder)

    def save(self, folder: Path) -> None:
        super().save(folder)
        if self._weights:
            self._weights.save(folder)

    def load(self, folder: Path) -> None:
        if (folder / STORED).exists() or self.takes_examples:  # the first format held only the model
            super().load(folder)
        if self.uses_runtime:
            self._open(folder)
