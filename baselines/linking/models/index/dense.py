"""Dense retrieval: finding the keys closest in meaning to a query, with a sentence encoder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import torch
from safetensors.torch import load_file, save_file

from baselines.engine.models.pretrained import load_sentence_encoder, quiet
from baselines.engine.neural import Neural
from baselines.engine.runtime import Runtime
from baselines.linking.models.index.search import Hits

VECTORS = "vectors.safetensors"


class DenseIndex(Neural):
    """The keys are encoded at the first search, because the device is not known before it."""

    def __init__(self, name: str | Path, revision: str | None) -> None:
        self.encoder = load_sentence_encoder(name, revision)
        stored = Path(name, VECTORS)
        self._vectors = load_file(stored)["keys"] if stored.is_file() else None

    @classmethod
    def load(cls, folder: Path) -> Self:
        index = cls(folder, None)
        index._load_network(index.encoder, folder)
        return index

    def prepare(self) -> None:
        self._build_network(self.encoder)

    def loss(self, mentions: torch.Tensor, names: torch.Tensor) -> torch.Tensor:
        """Give a batch's mean loss. Each mention's vector must pick the name in its own row from them all."""
        from sentence_transformers.sentence_transformer.losses import MultipleNegativesRankingLoss  # slow

        ranking = MultipleNegativesRankingLoss(self.encoder)
        return ranking.compute_loss_from_embeddings([mentions, names], torch.empty(0))

    def forget(self) -> None:
        self._vectors = None

    def search(self, queries: Sequence[str], keys: Sequence[str], count: int, runtime: Runtime) -> list[Hits]:
        from sentence_transformers.util import semantic_search  # slower to import than torch

        if not (queries and keys):
            return [[] for _ in queries]
        if self._vectors is None:
            self._vectors = self._encode(keys, runtime).half().cpu()  # fp16: these can take gigabytes
        vectors = self._vectors.to(runtime.device).float()
        found = semantic_search(self._encode(queries, runtime), vectors, top_k=count)
        return [[(int(hit["corpus_id"]), float(hit["score"])) for hit in hits] for hits in found]

    def save(self, folder: Path) -> None:
        with quiet():
            self.encoder.save(str(folder), create_model_card=False)
        self._save_network(folder)
        if self._vectors is not None:
            save_file({"keys": self._vectors}, folder / VECTORS)

    def _encode(self, texts: Sequence[str], runtime: Runtime) -> torch.Tensor:
        options = {"device": str(runtime.device), "convert_to_tensor": True, "show_progress_bar": False}
        with runtime.autocast():
            vectors: torch.Tensor = self.module.encode(list(texts), batch_size=128, **options)
        return vectors.float()
