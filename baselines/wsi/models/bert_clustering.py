"""Clusters of an encoder's vectors at the target word."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from baselines.core.settings import BatchSize, CountOrZero, Model
from baselines.engine.runtime import Runtime
from baselines.wsi.contexts import Context
from baselines.wsi.models.clustered import Clustered, Word
from baselines.wsi.models.clustering import Matrix, similarities
from baselines.wsi.models.encoding.encoder import Encoder


class BertClustering(Clustered):
    """`configs/baseline/wsi/bert_clustering.yaml` says what each setting does."""

    views: Sequence[str] = ("target", "target+context")

    def __init__(
        self,
        *,
        model: Model,
        revision: str | None,
        context: CountOrZero,
        centred: bool,
        predict_batch_size: BatchSize,
        **clustering: Any,
    ) -> None:
        super().__init__(**clustering)
        self._model, self._revision = model, revision
        self._context, self._centred, self._batch_size = context, centred, predict_batch_size

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder.pinned(self.revisions, self._model, self._revision, self._context, self._batch_size)

    def require_coverage(self, words: Sequence[str], contexts: Sequence[Context]) -> None:
        self._encoder.require_words(words)

    def compare(self, word: Word, runtime: Runtime) -> Iterator[tuple[str, Matrix]]:
        vectors = self._encoder.vectors(word.passages, runtime)
        target, context = (similarities(vectors[key], centred=self._centred) for key in ("target", "context"))
        yield "target", target
        yield "target+context", (target + context) / 2

    def save(self, folder: Path) -> None:
        super().save(folder)
        self._encoder.save(folder / "encoder")

    def load(self, folder: Path) -> None:
        super().load(folder)
        self._encoder = Encoder(folder / "encoder", None, self._context, self._batch_size)
