"""A linear model of the scores that the other baselines give a pair."""

import logging
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression, Ridge

from baselines.core.errors import UserError, unknown
from baselines.core.interfaces import Baseline, Download, Examples
from baselines.core.settings import BatchSize, Count, Pretrained, Role
from baselines.core.stored import reading_versioned, write_versioned
from baselines.engine.runtime import Runtime
from baselines.similarity.models.corpus_vectors import CorpusVectors, FixedCount
from baselines.similarity.models.cosine import Vector
from baselines.similarity.models.enriched import Enriched
from baselines.similarity.models.sentence_encoder import SentenceEncoder
from baselines.similarity.models.spelling import Spelling
from baselines.similarity.models.word_vectors import Navec, NearestSenses, VectorFile, WordVectors
from baselines.similarity.pairs import Pair, Score, are_labels

NAVEC_FORMS = ("plain", "enriched")
WEIGHTS, FORMAT_VERSION = "weights.json", 1
PENALTY = 0.1  # on the squared weights

log = logging.getLogger(__name__)


class Supervised(Baseline[Pair, Score, float]):
    """No feature describes one word alone, and none says that a word is unknown.

    RUSSE's unrelated training pairs take their second words from far down a frequency list, so a model with
    such features would learn that rare words are unrelated.
    """

    def __init__(
        self,
        *,
        navec: Annotated[str | None, Role.FIXED],
        wiktionary: Annotated[bool, Role.FIXED],
        vectors: VectorFile,
        senses: VectorFile,
        corpus: Annotated[str | None, Role.READ, Role.FIXED, Role.FREE],
        min_count: FixedCount,
        model: Annotated[str | None, Pretrained()],
        revision: str | None,
        language: Annotated[str | None, Role.FIXED],
        predict_batch_size: BatchSize,
        max_pairs: Annotated[Count | None, Role.TRAINING],
        seed: Annotated[int, Role.SEED, Role.TRAINING],
    ) -> None:
        super().__init__()
        if navec is not None and navec not in NAVEC_FORMS:
            raise unknown("baseline.navec", navec, [*NAVEC_FORMS, "null"])
        self._max_pairs, self._seed = max_pairs, seed
        # Every part can be built, since an export forgets which files were named. `load` keeps the run's.
        self._possible: dict[str, Baseline[Pair, Score, float]] = {
            "spelling": Spelling(),
            "navec": Navec() if navec == "plain" else Enriched(wiktionary=wiktionary),
            "vectors": WordVectors(vectors),
            "senses": NearestSenses(senses),
            "corpus": CorpusVectors(corpus=corpus or "", min_count=min_count),
            "model": SentenceEncoder(model or "", revision, language if model else None, predict_batch_size),
        }
        named = {"navec": navec, "vectors": vectors, "senses": senses, "corpus": corpus, "model": model}
        self._weights = {name: 0.0 for name in self._possible if named.get(name, True)}
        self._bias, self._is_probability = 0.0, True

    def unused_settings(self) -> dict[str, str]:
        unused = {} if self._max_pairs else {"baseline.seed": "baseline.max_pairs=null takes all the pairs"}
        if not ("navec" in self._weights and isinstance(self._possible["navec"], Enriched)):
            unused["baseline.wiktionary"] = "only baseline.navec=enriched uses Wiktionary"
        if "corpus" not in self._weights:
            unused["baseline.min_count"] = "no corpus= is named"
        if "model" not in self._weights:
            keys = ("baseline.revision", "baseline.language", "baseline.predict_batch_size")
            unused |= dict.fromkeys(keys, "baseline.model=null leaves the encoder out")
        return unused

    @property
    def _parts(self) -> dict[str, Baseline[Pair, Score, float]]:
        return {name: self._possible[name] for name in self._weights}

    def downloads(self) -> list[Download]:
        return [download for part in self._parts.values() for download in part.downloads()]

    def prepare(self, train: Examples[Pair, float]) -> None:
        if len(set(train.gold.values())) < 2:
            raise UserError(
                "All the training pairs have the same sim. Give both related and unrelated pairs."
            )
        for part in self._parts.values():
            part.prepare(train)
            self.revisions |= part.revisions

    def tune(self, train: Examples[Pair, float], runtime: Runtime) -> None:
        """Labels get a logistic regression, and graded judgements a ridge regression."""
        pairs = [pair for pair in train.inputs if pair.id in train.gold]
        if self._max_pairs and len(pairs) > self._max_pairs:
            pairs = random.Random(self._seed).sample(pairs, self._max_pairs)
        gold, self._is_probability = [train.gold[pair.id] for pair in pairs], are_labels(train.gold.values())
        if len(set(gold)) < 2:
            raise UserError("All the sampled training pairs have the same sim. Raise baseline.max_pairs.")
        model = LogisticRegression(C=1 / PENALTY) if self._is_probability else Ridge(PENALTY)
        model.fit(self._features(pairs, runtime), gold)
        self._weights = dict(zip(self._weights, np.ravel(model.coef_).tolist(), strict=True))
        self._bias = np.ravel(model.intercept_).item()
        log.info("Weights: %s.", ", ".join(f"{name} {weight:.2f}" for name, weight in self._weights.items()))

    def predict(self, inputs: Sequence[Pair], runtime: Runtime) -> dict[str, Score]:
        if any(pair.in_whole_set for pair in inputs):
            raise UserError(
                "A supervised model is scored only as RUSSE does, because Naeval's whole sets include "
                "training pairs. Name split=test, with dataset=hj, rt, ae or ae2."
            )
        sums = self._features(inputs, runtime) @ np.array(list(self._weights.values())) + self._bias
        scores = expit(sums) if self._is_probability else sums
        return {pair.id: float(score) for pair, score in zip(inputs, scores, strict=True)}

    def _features(self, pairs: Sequence[Pair], runtime: Runtime) -> Vector:
        answers = [part.predict(pairs, runtime) for part in self._parts.values()]
        return np.array([[scores[pair.id] or 0.0 for pair in pairs] for scores in answers]).T

    def save(self, folder: Path) -> None:
        stored = {"weights": self._weights, "bias": self._bias, "is_probability": self._is_probability}
        write_versioned(folder / WEIGHTS, FORMAT_VERSION, stored)
        for name, part in self._parts.items():
            (folder / name).mkdir()
            part.save(folder / name)

    def load(self, folder: Path) -> None:
        with reading_versioned(folder / WEIGHTS, FORMAT_VERSION) as stored:
            self._weights, self._bias = stored["weights"], stored["bias"]
            self._is_probability, parts = stored["is_probability"], self._parts
        for name, part in parts.items():
            part.load(folder / name)
