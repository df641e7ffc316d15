"""Cosines of a sentence encoder's vectors, with each word read as a sentence."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

import torch

from baselines.core.errors import unknown
from baselines.core.interfaces import Examples
from baselines.core.settings import BatchSize, Model, Role
from baselines.corpora.vectors.spellings import untagged
from baselines.engine.models.pretrained import load_sentence_encoder, quiet, resolved_revision
from baselines.engine.runtime import Runtime
from baselines.similarity.models.cosine import Cosine, Vector, known
from baselines.similarity.pairs import Pair

COMMON_WORDS, STEP = 20_000, 100  # every hundredth of a language's commonest words gives the mean vector
WORDS_AT_ONCE = 4096


class SentenceEncoder(Cosine):
    """`configs/baseline/similarity/sentence_encoder.yaml` says what each setting does."""

    uses_runtime = True

    def __init__(
        self,
        model: Model,
        revision: str | None,
        language: Annotated[str | None, Role.FIXED],
        predict_batch_size: BatchSize,
    ) -> None:
        super().__init__()
        self._name, self._revision, self._batch_size = model, revision, predict_batch_size
        self._typical = _typical_words(language) if language else []
        self._centre: Vector | None = None
        self._encoder: Any = None

    def prepare(self, train: Examples[Pair, float]) -> None:
        if self._encoder is None:
            self._encoder = load_sentence_encoder(self._name, self._revision)
            self.revisions[self._name] = resolved_revision(self._name, self._revision)

    def embed(self, words: Sequence[str], runtime: Runtime) -> Iterator[Vector | None]:
        """All single words lie in a narrow cone. Their own mean would make a score depend on other pairs."""
        if self._centre is None and self._typical:
            self._centre = self._encode(self._typical, runtime).mean(0)
        for start in runtime.progress(range(0, len(words), WORDS_AT_ONCE), "words"):
            vectors = self._encode(words[start : start + WORDS_AT_ONCE], runtime)
            yield from map(known, vectors if self._centre is None else vectors - self._centre)

    def _encode(self, words: Sequence[str], runtime: Runtime) -> Vector:
        options = {"device": str(runtime.device), "convert_to_tensor": True, "show_progress_bar": False}
        with runtime.autocast():
            vectors = self._encoder.encode(list(map(untagged, words)), batch_size=self._batch_size, **options)
        return torch.nn.functional.normalize(vectors.float()).cpu().numpy()

    def save(self, folder: Path) -> None:
        with quiet():
            self._encoder.save(str(folder / "encoder"), create_model_card=False)

    def load(self, folder: Path) -> None:
        self._encoder = load_sentence_encoder(folder / "encoder")


def _typical_words(language: str) -> list[str]:
    import wordfreq  # a kit for an offline machine may leave it out

    if language.lower() not in wordfreq.available_languages():
        raise unknown("baseline.language", language, wordfreq.available_languages())
    return wordfreq.top_n_list(language.lower(), COMMON_WORDS)[::STEP]
