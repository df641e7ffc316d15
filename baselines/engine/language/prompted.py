"""The baseline that only asks: a model on this machine, or one behind a server."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

from baselines.core.errors import UserError
from baselines.core.interfaces import Examples, Gold, Input, Output
from baselines.core.launch import is_launched
from baselines.core.settings import BatchSize, Count, Pretrained, Range, Role
from baselines.engine.language.prompting import Prompting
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
        self.learns_from_gold, self.needs_gold, self._is_local = self.takes_examples, False, not url
        self.uses_runtime = self._is_local or is_launched()  # which shares the inputs out among processes
        if url:
            self._generator = Server(url, model, concurrency, timeout_seconds)

    def unused_settings(self) -> dict[str, str]:
        unused = dict.fromkeys(["baseline.revision", "baseline.predict_batch_size"], "a server has the model")
        if self._is_local:
            unused = dict.fromkeys(["baseline.concurrency", "baseline.timeout_seconds"], "there is no server")
        return super().unused_settings() | unused

    def prepare(self, train: Examples[Input, Gold]) -> None:
        super().prepare(train)
        if self._is_local and not self._weights:
            self._open(None)
            self._weights.is_saved_whole = self._weights.is_folder  # only a commit of the Hub stays as it is
            self.revisions[self._model] = self._weights.commit

    def _open(self, saved: Path | None) -> None:
        from baselines.engine.language.local import LocalModel  # a server needs no torch

        self._generator = local = LocalModel.open(self._model, self._revision, saved, self._batch_size)
        self._weights = local.weights

    def predict(self, inputs: Sequence[Input], runtime: Any) -> dict[str, Output]:
        if isinstance(self._generator, Server):
            self.revisions["served_model"] = self._generator.served_model
        return super().predict(inputs, runtime)

    def stored(self) -> dict[str, Any]:
        return super().stored() | {"is_served": not self._is_local}

    def restore(self, stored: Mapping[str, Any], folder: Path) -> None:
        if stored["is_served"] and self._is_local:
            raise UserError(
                f"This export asks a server for {self._model}. Name that server with baseline.url=. "
                "As a teacher, name the run that it was made from."
            )
        super().restore(stored, folder)

    def save(self, folder: Path) -> None:
        super().save(folder)
        if self._weights:
            self._weights.save(folder)

    def load(self, folder: Path) -> None:
        super().load(folder)
        if self._is_local:
            self._open(folder)
