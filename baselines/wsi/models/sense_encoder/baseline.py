"""The knowledge-rich baseline that trains on a dictionary, and clusters with its help."""

import json
import logging
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

from baselines.core.digests import digest
from baselines.core.errors import UserError
from baselines.core.interfaces import Examples, Learner
from baselines.core.reading import read_text
from baselines.core.settings import BatchSize, Count, CountOrZero, File, Model, Role
from baselines.core.writing import write_json
from baselines.engine.feeding import require_known_words
from baselines.engine.pretrained import resolved_revision
from baselines.engine.runtime import Runtime
from baselines.engine.settings import TrainerSettings
from baselines.wsi import glosses, wiktionary
from baselines.wsi.clustering import Matrix, similarities
from baselines.wsi.contexts import Context, Passage, Sense
from baselines.wsi.dictionary import read_glosses
from baselines.wsi.encoder import Encoder
from baselines.wsi.glosses import Gloss, Glosses
from baselines.wsi.models.clustered import Clustered
from baselines.wsi.models.sense_encoder.learner import groups_of, learner_of
from baselines.wsi.text import can_be_noun

log = logging.getLogger(__name__)


class SenseEncoder(Clustered):
    """`configs/baseline/wsi/sense_encoder.yaml` says what each setting does."""

    needs_training = True
    track = "knowledge-rich"
    views = ("target",)

    def __init__(
        self,
        *,
        dictionary: Annotated[File, Role.FIXED],
        model: Model,
        revision: str | None,
        nouns_only: bool,
        examples_per_sense: Count,
        examples_per_group: Count,
        training_context: Count,
        frozen_layers: CountOrZero,
        predict_batch_size: BatchSize,
        context: CountOrZero = 24,
        **clustering: Any,
    ) -> None:
        super().__init__(**{"view": "target", "linkage": "ward", "max_senses": 4} | clustering)
        self._file, self._model, self._revision = dictionary, model, revision
        self._nouns_only, self._per_sense, self._per_group = (
            nouns_only,
            examples_per_sense,
            examples_per_group,
        )
        self._training_context, self._frozen_layers = training_context, frozen_layers
        self._context, self._batch_size = context, predict_batch_size

    @cached_property
    def _entries(self) -> dict[str, Glosses] | None:
        return read_glosses(Path(self._file)) if self._file else None

    @cached_property
    def _encoder(self) -> Encoder:
        encoder = Encoder(self._model, self._revision, self._context, self._batch_size)
        self.revisions[self._model] = resolved_revision(self._model, self._revision)
        return encoder

    @cached_property
    def _lessons(self) -> dict[str, list[Gloss]]:
        """The words that can teach: those with examples of two senses or more."""
        found = {}
        for word in self._entries or wiktionary.ambiguous_words():
            if not self._nouns_only or can_be_noun(word):
                entry = self._entries[word] if self._entries else wiktionary.glosses(word)
                own = [Gloss(text, examples[: self._per_sense]) for text, examples in entry.values()]
                if len(senses := [gloss for gloss in own if all(gloss)]) > 1:
                    found[word] = senses
        if not found:
            raise UserError(
                f"{self._file} has no {'noun' if self._nouns_only else 'word'} with two senses that each "
                "have a definition and an example of that word. Add a column example. Or train on "
                "Wiktionary, and name your baseline.dictionary= only to predict."
            )
        return found

    def prepare(self, train: Examples[Context, Sense]) -> None:
        self.revisions["dictionary"] = digest(self._entries) if self._entries else wiktionary.VERSION
        senses = [gloss for own in self._lessons.values() for gloss in own]
        counts = (sum(len(gloss.examples) for gloss in senses), len(senses), len(self._lessons))
        log.info("Learning from the dictionary alone: %d examples of %d senses of %d words.", *counts)
        super().prepare(train)

    def require_coverage(self, words: Sequence[str], contexts: Sequence[Context]) -> None:
        tokenizer = self._encoder.tokenizer
        if words:
            require_known_words(tokenizer, words)

    def learner(
        self, train: Examples[Context, Sense], runtime: Runtime, settings: TrainerSettings
    ) -> Learner | None:
        groups = groups_of(self._lessons.values(), self._encoder, self._training_context, self._per_group)
        return learner_of(self._encoder, groups, self._frozen_layers, runtime, settings)

    def compare(self, passages: Sequence[Passage], runtime: Runtime) -> Iterator[tuple[str, Matrix]]:
        yield "target", similarities(self._encoder.vectors(passages, runtime)["target"], centred=True)

    def save(self, folder: Path) -> None:
        super().save(folder)
        write_json(folder / "dictionary.json", self._entries)
        self._encoder.save(folder / "encoder")

    def load(self, folder: Path) -> None:
        super().load(folder)
        stored = json.loads(read_text(folder / "dictionary.json"))
        self._entries = stored and glosses.from_json(stored)
        self._encoder = Encoder(folder / "encoder", None, self._context, self._batch_size)
