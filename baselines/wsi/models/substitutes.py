"""Clusters of the nouns that a masked language model would put beside the target word."""

import json
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

from sklearn.feature_extraction.text import TfidfVectorizer

from baselines.core.reading import read_text
from baselines.core.settings import (
    BatchSize,
    Count,
    CountOrZero,
    Model,
    Pretrained,
    Role,
)
from baselines.core.writing import write_json
from baselines.engine.feeding import require_known_words
from baselines.engine.pretrained import resolved_revision
from baselines.engine.runtime import Runtime
from baselines.wsi.clustering import Matrix, similarities
from baselines.wsi.contexts import Context, Passage
from baselines.wsi.encoder import Encoder
from baselines.wsi.masked import MaskedModel
from baselines.wsi.models.clustered import Clustered
from baselines.wsi.nouns import Nouns, common_nouns


class Substitutes(Clustered):
    """`configs/baseline/wsi/substitutes.yaml` says what each setting does."""

    def __init__(
        self,
        *,
        model: Model,
        revision: str | None,
        context: CountOrZero,
        conjunction: str,
        vocabulary: Annotated[Count, Role.FIXED],
        top: Count,
        encoder: Annotated[str | None, Pretrained("encoder_revision")],
        encoder_revision: str | None,
        encoder_context: CountOrZero,
        predict_batch_size: BatchSize,
        **clustering: Any,
    ) -> None:
        self.views = ("substitutes", "joined") if encoder else ("substitutes",)
        if not encoder and clustering["view"] == "joined":
            clustering["view"] = "substitutes"  # there is no encoder vector to join with
        super().__init__(**clustering)
        self._model, self._revision, self._context = model, revision, context
        self._conjunction, self._vocabulary, self._top = conjunction, vocabulary, top
        self._encoder_name, self._encoder_revision = encoder, encoder_revision
        self._encoder_context, self._batch_size = encoder_context, predict_batch_size

    @cached_property
    def _masked(self) -> MaskedModel:
        masked = MaskedModel(self._model, self._revision, self._context, self._batch_size)
        self.revisions[self._model] = resolved_revision(self._model, self._revision)
        return masked

    @cached_property
    def _encoder(self) -> Encoder | None:
        if not (name := self._encoder_name):
            return None
        encoder = Encoder(name, self._encoder_revision, self._encoder_context, self._batch_size)
        self.revisions[name] = resolved_revision(name, self._encoder_revision)
        return encoder

    @cached_property
    def _nouns(self) -> Nouns:
        return Nouns(self._masked, common_nouns(self._vocabulary))

    def require_coverage(self, words: Sequence[str], contexts: Sequence[Context]) -> None:
        for model in filter(None, (self._masked, self._encoder)):
            if words:
                require_known_words(model.tokenizer, words)

    def compare(self, passages: Sequence[Passage], runtime: Runtime) -> Iterator[tuple[str, Matrix]]:
        states = self._masked.mask_states(passages, self._conjunction, runtime)
        bags = self._nouns.likeliest(states, self._top)
        substitutes = similarities(TfidfVectorizer(analyzer=list).fit_transform(bags))
        yield "substitutes", substitutes
        if self._encoder:
            target = similarities(self._encoder.vectors(passages, runtime)["target"], centred=True)
            yield "joined", (substitutes + target) / 2

    def save(self, folder: Path) -> None:
        super().save(folder)
        write_json(folder / "nouns.json", self._nouns.lemmas)
        self._masked.save(folder / "masked")
        if self._encoder:
            self._encoder.save(folder / "encoder")

    def load(self, folder: Path) -> None:
        super().load(folder)
        self._masked = MaskedModel(folder / "masked", None, self._context, self._batch_size)
        self._nouns = Nouns(self._masked, json.loads(read_text(folder / "nouns.json")))
        if self._encoder_name:
            self._encoder = Encoder(folder / "encoder", None, self._encoder_context, self._batch_size)
