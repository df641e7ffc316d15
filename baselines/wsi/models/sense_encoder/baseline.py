"""The knowledge-rich baseline that trains on a dictionary, and clusters with its help."""

import json
import logging
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from scipy.special import softmax
from sklearn.preprocessing import normalize as unit_rows
from torch import Tensor

from baselines.core.digests import digest
from baselines.core.errors import UserError, some
from baselines.core.files.source import Source
from baselines.core.interfaces import Examples, Learner
from baselines.core.reading import read_text
from baselines.core.settings import BatchSize, Count, CountOrZero, File, Model, Role, Share
from baselines.core.writing import write_json
from baselines.corpora.text import can_be_noun, normalize
from baselines.engine.neural import Neural
from baselines.engine.runtime import Runtime
from baselines.engine.settings import TrainerSettings
from baselines.wsi.contexts import Context, Sense
from baselines.wsi.models.clustered import Clustered, Word
from baselines.wsi.models.clustering import Labels, Matrix, partly_centred, similarities
from baselines.wsi.models.dictionaries import glosses, wiktionary
from baselines.wsi.models.dictionaries.dictionary import read_glosses
from baselines.wsi.models.dictionaries.glosses import Gloss, Glosses
from baselines.wsi.models.encoding.encoder import Encoder, Subwords
from baselines.wsi.models.sense_encoder.learner import (
    frozen_count,
    groups_of,
    learner_of,
    matching_loss,
    remove_dropout,
)
from baselines.wsi.models.sense_encoder.naming import named, nearest_label
from baselines.wsi.models.separation import separation

# How much of a word's mean vector each view subtracts. All of it suits senses of like size, but it
# scatters a dominant sense, which lies near that mean.
CENTRING = {"partly-centred": 0.75, "centred": 1.0, "plain": 0.0}
SHARPNESS = 20  # cosines are multiplied by this before the softmax over a word's senses
CONTEXT_WEIGHT = 0.5  # of the whole context's vector, against 1 for the target's
DICTIONARY_SHARE = 0.25

log = logging.getLogger(__name__)


class SenseEncoder(Clustered, Neural):
    """`configs/baseline/wsi/sense_encoder.yaml` says what each setting does."""

    needs_training = True
    track = "knowledge-rich"
    views = tuple(CENTRING)

    def __init__(
        self,
        *,
        dictionary: File,
        model: Model,
        revision: str | None,
        nouns_only: Annotated[bool, Role.TRAINING],
        examples_per_sense: Count,
        examples_per_group: Annotated[Count, Role.TRAINING],
        training_context: Count,
        frozen_layers: Annotated[CountOrZero | None, Role.TRAINING],
        predict_batch_size: BatchSize,
        context: Annotated[CountOrZero, Role.LAST_STAGE],
        learn: Annotated[bool, Role.LAST_STAGE, Role.TRAINING],
        min_cosine: Annotated[Share, Role.LAST_STAGE],
        **clustering: Any,
    ) -> None:
        super().__init__(**clustering)
        if learn and self.learns_from_gold:
            raise UserError(
                "A run either trains the encoder or tunes the clustering. Train it first, and then run: "
                "train init_from=RUN train_file=FILE baseline.learn=false baseline.tune=true"
            )
        self._learns, self._min_cosine = learn, min_cosine
        self._source = digest(dictionary and str(dictionary))  # an export must not show the path itself
        self._reported: set[str] = set()
        self._file, self._model, self._revision = dictionary, model, revision
        self._nouns_only = nouns_only
        self._per_sense, self._per_group = examples_per_sense, examples_per_group
        self._training_context, self._frozen_layers = training_context, frozen_layers
        self._context, self._batch_size = context, predict_batch_size

    def unused_settings(self) -> dict[str, str]:
        if self._learns:
            return super().unused_settings() | {"trainer.quick_dropout": "the encoder trains with no dropout"}
        keys = ("trainer", "baseline.nouns_only", "baseline.examples_per_group", "baseline.frozen_layers")
        return super().unused_settings() | dict.fromkeys(
            keys, "baseline.learn=false keeps the encoder as it is"
        )

    @cached_property
    def _entries(self) -> dict[str, Glosses] | None:
        return read_glosses(Source.of(self._file)) if self._file else None

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder.pinned(self.revisions, self._model, self._revision, self._context, self._batch_size)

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
        if self._learns:
            frozen_count(self._encoder.model, self._frozen_layers)  # refuse before the dictionary is read
            senses = [gloss for own in self._lessons.values() for gloss in own]
            counts = (sum(len(gloss.examples) for gloss in senses), len(senses), len(self._lessons))
            log.info("Learning from the dictionary alone: %d examples of %d senses of %d words.", *counts)
        super().prepare(train)
        remove_dropout(self._encoder.model)
        self._encoder.use(self._build_network(self._encoder.model))

    def require_coverage(self, words: Sequence[str], contexts: Sequence[Context]) -> None:
        self._encoder.require_words(words)

    def learner(
        self, train: Examples[Context, Sense], runtime: Runtime, settings: TrainerSettings
    ) -> Learner | None:
        if not self._learns:
            return None
        groups = groups_of(self._lessons.values(), self._encoder, self._training_context, self._per_group)
        return learner_of(self._encoder, groups, self.loss, self._frozen_layers, runtime, settings)

    def loss(self, examples: Tensor, definitions: Tensor, senses: Tensor) -> Tensor:  # type: ignore[override]
        """Sum over a group's examples. `senses` has, for each one's vector, its row of `definitions`."""
        return matching_loss(examples, definitions, senses)

    def predict(self, inputs: Sequence[Context], runtime: Runtime) -> dict[str, Sense]:
        words = {context.word for context in inputs} - self._reported
        if lacking := sorted(word for word in words if not self._entry(word)):
            log.warning("The dictionary lacks %s, so those clusters only get numbers.", some(lacking))
            self._reported.update(lacking)
        return super().predict(inputs, runtime)

    def compare(self, word: Word, runtime: Runtime) -> Iterator[tuple[str, Matrix]]:
        """Contexts are also alike if they spread their probability over the dictionary's senses alike."""
        vectors, overlaps = self._vectors(word, runtime), None
        if len(self._entry(word.name)) > 1:
            cosines = vectors["target"] @ self._senses(word, runtime).T
            overlaps = similarities(np.sqrt(softmax(SHARPNESS * cosines, axis=1)))
        for view, share in CENTRING.items():
            target, context = (partly_centred(vectors[key], share) for key in ("target", "context"))
            similarity = (target + CONTEXT_WEIGHT * context) / (1 + CONTEXT_WEIGHT)
            if overlaps is not None and view != "plain":
                similarity = (1 - DICTIONARY_SHARE) * similarity + DICTIONARY_SHARE * overlaps
            yield view, similarity

    def separation(self, word: Word, similarity: Matrix, labels: Labels, runtime: Runtime) -> float:
        """Training sets the scale of these cosines. Other views have others, so the first always serves."""
        return separation(word.once("first view", lambda: next(self.compare(word, runtime))[1]), labels)

    def name(self, word: Word, labels: Labels, runtime: Runtime) -> Labels:
        if not (entry := self._entry(word.name)):
            return labels
        targets = self._vectors(word, runtime)["target"]
        return named(labels, targets, self._senses(word, runtime), list(entry), self._min_cosine)

    def definition(self, word: str, label: Sense) -> str:
        entry = self._entry(word)
        return gloss.definition if (gloss := entry.get(label) or entry.get(nearest_label(label))) else ""

    def save(self, folder: Path) -> None:
        super().save(folder)
        write_json(
            folder / "dictionary.json", self._entries and {"source": self._source, "words": self._entries}
        )
        self._encoder.save(folder / "encoder")
        self._save_network(folder)

    def load(self, folder: Path) -> None:
        """The run's own copy of its dictionary serves if the file is gone, or if none is named."""
        super().load(folder)
        stored = json.loads(read_text(folder / "dictionary.json"))
        if stored and (not self._file or stored["source"] == self._source):
            own, self._source = glosses.from_json(stored["words"]), stored["source"]
            if not (self._file and Source.of(self._file).is_file()):
                self._entries = own
            elif digest(self._entries) != digest(own):
                message = (
                    "%s has changed, and is used as it is now. baseline.dictionary=null takes the run's copy."
                )
                log.warning(message, self._file)
        self._encoder = Encoder(folder / "encoder", None, self._context, self._batch_size)
        remove_dropout(self._encoder.model)
        self._encoder.use(self._load_network(self._encoder.model, folder))

    def _entry(self, word: str) -> Glosses:
        return self._entries.get(normalize(word), {}) if self._entries else wiktionary.glosses(word)

    def _vectors(self, word: Word, runtime: Runtime) -> dict[str, Matrix]:
        vectors = word.once("vectors", lambda: self._encoder.vectors(word.passages, runtime))
        return {key: unit_rows(own) for key, own in vectors.items()}

    def _senses(self, word: Word, runtime: Runtime) -> Matrix:
        """A sense's vector is the mean of its definition's and its examples'."""
        encoder, entry, cuts, owners = self._encoder, self._entry(word.name), list[Subwords](), list[int]()
        for number, (definition, examples) in enumerate(entry.values()):
            cuts += [encoder.whole(definition, 2 * self._training_context)] if definition else []
            cuts += map(encoder.cut, examples[: self._per_sense])
            owners += [number] * (len(cuts) - len(owners))
        means = word.once("senses", lambda: encoder.means(cuts, runtime)[:, 0])
        senses: Matrix = unit_rows(np.eye(len(entry))[:, owners] @ unit_rows(means))
        return senses
