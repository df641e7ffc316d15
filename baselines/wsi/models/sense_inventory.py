"""The knowledge-rich baseline: each context goes to the dictionary sense that reads most like it."""

import json
import logging
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from sklearn.metrics.pairwise import cosine_similarity

from baselines.core.digests import digest
from baselines.core.errors import some
from baselines.core.files.source import Source
from baselines.core.reading import read_text
from baselines.core.settings import BatchSize, Count, File, Model, Role
from baselines.core.writing import write_json
from baselines.corpora.text import normalize
from baselines.engine import feeding
from baselines.engine.models import pretrained
from baselines.engine.runtime import Runtime
from baselines.wsi.contexts import Context, Sense
from baselines.wsi.models.clustered import Clustered, Word
from baselines.wsi.models.clustering import Labels, Matrix, similarities
from baselines.wsi.models.dictionaries.dictionary import Entry, read_senses, wiktionary
from baselines.wsi.models.dictionaries.wiktionary import VERSION

log = logging.getLogger(__name__)


class SenseInventory(Clustered):
    """`configs/baseline/wsi/sense_inventory.yaml` says what each setting does."""

    track = "knowledge-rich"
    views = ("sentence",)

    def __init__(
        self,
        *,
        dictionary: Annotated[File, Role.FIXED],
        model: Model,
        revision: str | None,
        context_words: Count,
        predict_batch_size: BatchSize,
        **clustering: Any,
    ) -> None:
        super().__init__(**clustering)
        self._file, self._model, self._revision = dictionary, model, revision
        self._context_words, self._batch_size = context_words, predict_batch_size
        self._reported: set[str] = set()

    @cached_property
    def _entries(self) -> dict[str, Entry] | None:
        return read_senses(Source.of(self._file)) if self._file else None

    @cached_property
    def _encoder(self) -> Any:
        return pretrained.load_sentence_encoder(self._model, self._revision)

    def require_coverage(self, words: Sequence[str], contexts: Sequence[Context]) -> None:
        self._report_gaps(words)
        if "dictionary" not in self.revisions:
            self.revisions["dictionary"] = digest(self._entries) if self._entries else VERSION
        tokenizer = self._encoder.tokenizer
        if words:
            feeding.require_known_words(tokenizer, words)
        if self._model not in self.revisions:
            self.revisions[self._model] = pretrained.resolved_revision(self._model, self._revision)

    def assign(self, word: Word, runtime: Runtime) -> Labels | None:
        entry = self._entry(word.name)
        if len(entry) < 2:  # the task's words are ambiguous, so a lone sense means that some are missing
            return None
        vectors = self._encode([text for texts in entry.values() for text in texts], runtime)
        ends = np.cumsum([len(texts) for texts in entry.values()])
        senses = np.stack([part.mean(0) for part in np.split(vectors, ends[:-1])])
        nearest = cosine_similarity(self._vectors(word, runtime), senses).argmax(1)
        labels: Labels = np.array(list(entry))[nearest]
        return labels

    def predict(self, inputs: Sequence[Context], runtime: Runtime) -> dict[str, Sense]:
        self._report_gaps(sorted({context.word for context in inputs}))
        return super().predict(inputs, runtime)

    def compare(self, word: Word, runtime: Runtime) -> Iterator[tuple[str, Matrix]]:
        yield "sentence", similarities(self._vectors(word, runtime), centred=True)

    def save(self, folder: Path) -> None:
        super().save(folder)
        write_json(folder / "dictionary.json", self._entries)
        with pretrained.quiet():
            self._encoder.save(str(folder / "encoder"), create_model_card=False)

    def load(self, folder: Path) -> None:
        super().load(folder)
        self._entries = json.loads(read_text(folder / "dictionary.json"))
        self._encoder = pretrained.load_sentence_encoder(folder / "encoder")

    def _report_gaps(self, words: Sequence[str]) -> None:
        if lacking := [word for word in words if word not in self._reported and len(self._entry(word)) < 2]:
            message = "The dictionary has under two senses for %d of %d words, so they are clustered: %s."
            log.warning(message, len(lacking), len(words), some(lacking))
        self._reported.update(words)

    def _entry(self, word: str) -> Entry:
        return self._entries.get(normalize(word), {}) if self._entries else wiktionary(word)

    def _vectors(self, word: Word, runtime: Runtime) -> Matrix:
        texts = [passage.around(self._context_words) for passage in word.passages]
        return word.once("vectors", lambda: self._encode(texts, runtime))

    def _encode(self, texts: list[str], runtime: Runtime) -> Matrix:
        options = {"batch_size": self._batch_size, "device": str(runtime.device), "show_progress_bar": False}
        with runtime.autocast():
            vectors: Matrix = self._encoder.encode(texts, normalize_embeddings=True, **options)
        return vectors
