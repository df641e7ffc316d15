"""Clusters of an encoder's vectors at the target word."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from sklearn.preprocessing import normalize

from baselines.core.settings import BatchSize, CountOrZero, Model
from baselines.engine.runtime import Runtime
from baselines.wsi.contexts import Context
from baselines.wsi.models.clustered import Clustered, Word
from baselines.wsi.models.clustering import Labels, Matrix, similarities
from baselines.wsi.models.encoding.encoder import Encoder
from baselines.wsi.models.separation import separation, shrunk

FEW_CONTEXTS = 6  # fewer are held to the same bar, or they could never be split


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
        vectors = self._vectors(word, runtime)
        target, context = (similarities(vectors[key], centred=self._centred) for key in ("target", "context"))
        yield "target", target
        yield "target+context", (target + context) / 2

    def separation(self, word: Word, similarity: Matrix, labels: Labels, runtime: Runtime) -> float:
        """Centring would make grammar look like sense. The unit is how far the word is from its contexts."""
        target, context = (normalize(self._vectors(word, runtime)[key]) for key in ("target", "context"))
        unit = max(1 - float(target.mean(0) @ context.mean(0)), 1e-6)
        own = separation(word.once("cosines", lambda: similarities(target)), labels) / unit
        return shrunk(own, max(len(labels), FEW_CONTEXTS), half_at=24)

    def _vectors(self, word: Word, runtime: Runtime) -> dict[str, Matrix]:
        return word.once("vectors", lambda: self._encoder.vectors(word.passages, runtime))

    def save(self, folder: Path) -> None:
        super().save(folder)
        self._encoder.save(folder / "encoder")

    def load(self, folder: Path) -> None:
        super().load(folder)
        self._encoder = Encoder(folder / "encoder", None, self._context, self._batch_size)
