"""A learned segmenter: one logistic regression tells where tokens start, and another where sentences do."""

import json
import logging
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count, repeat
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baselines.core.errors import UserError
from baselines.core.files.offsets import Bounds
from baselines.core.interfaces import Baseline, Examples
from baselines.core.settings import CountOrZero, Range, Role, Share
from baselines.core.stored import reading_versioned
from baselines.core.writing import write_text
from baselines.segmentation.models.features import LINE, PARAGRAPH, TEMPLATES, Boundaries, Feature
from baselines.segmentation.models.regression import Floats, fit, logits_of
from baselines.segmentation.models.rules import Razdel
from baselines.segmentation.segments import (
    SENTENCE,
    Segmentation,
    Text,
    Untokenised,
    sentence_bounds,
    token_bounds,
)

FILE, FORMAT_VERSION = "weights.json", 1
MIN_WEIGHT = 0.03  # a feature with less is dropped, which makes the model several times smaller
FOLD_BOUNDARIES = 1000  # neighbours share words, so they go to one fold together
MAX_UNREACHABLE = 0.01  # of the gold tokens, before the user is warned

Threshold = Annotated[Share, Role.LAST_STAGE]

log = logging.getLogger(__name__)


class Problem(NamedTuple):
    """The training data, with a row for each possible boundary."""

    texts: list[Boundaries]
    names: list[Feature]  # of the features
    features: NDArray[np.int32]  # (boundaries, templates)
    labels: Floats  # (boundaries, 2): whether a token starts there, and whether a sentence does, or NaN
    prior: Floats  # (features, 2), the weights that training starts from and is pulled towards


class BoundaryClassifier(Baseline[Text, Segmentation]):
    uses_runtime = False

    def __init__(
        self,
        l2: Annotated[float, Range(1e-6), Role.TRAINING] = 0.3,
        razdel_threshold: Threshold = 0.05,
        punctuation_threshold: Threshold = 0.7,
        other_threshold: Threshold = 0.7,
        split_lines: Annotated[bool, Role.LAST_STAGE] = False,
        folds: Annotated[CountOrZero, Role.TRAINING] = 5,
    ) -> None:
        super().__init__()
        if folds == 1:
            raise UserError("baseline.folds is 1. Cross-validation needs at least 2, and 0 skips it.")
        self._l2, self._folds = l2, folds
        by_cue = (razdel_threshold, punctuation_threshold, other_threshold)
        self._thresholds = np.array([(0.5, threshold) for threshold in by_cue])  # of tokens, and of sentences
        self._sentence_gaps = {PARAGRAPH, LINE} if split_lines else {PARAGRAPH}
        self._problem: Problem | None = None
        self._use({})

    def prepare(self, train: Examples[Text, Segmentation]) -> None:
        self._problem = problem = self._encode(train)
        weights = fit(problem.features, problem.labels, problem.prior, self._l2)
        self._use(dict(zip(problem.names, weights.tolist(), strict=True)))

    def tune(self, train: Examples[Text, Segmentation], runtime: object) -> dict[str, Segmentation] | None:
        """Decide each boundary by a model that did not learn from it. No setting is chosen."""
        if not (self._folds and (problem := self._problem)) or (size := len(problem.labels)) < self._folds:
            return None
        folds = np.arange(size) // min(FOLD_BOUNDARIES, size // self._folds) % self._folds
        logits = np.empty_like(problem.labels)
        for fold in range(self._folds):
            held = folds == fold
            weights = fit(problem.features[~held], problem.labels[~held], problem.prior, self._l2)
            logits[held] = logits_of(problem.features[held], weights)
        parts = np.split(logits, np.cumsum([len(text.atoms) for text in problem.texts])[:-1])
        return {
            record.id: self._decode(record, text, part)
            for record, text, part in zip(train.inputs, problem.texts, parts, strict=True)
        }

    def predict(self, inputs: Sequence[Text], runtime: object) -> dict[str, Segmentation]:
        return {record.id: self._segment(record) for record in inputs}

    def save(self, folder: Path) -> None:
        weights = dict(zip(map(" ".join, self._numbers), self._weights[1:].tolist(), strict=True))
        content = {"format_version": FORMAT_VERSION, "weights": weights}
        write_text(folder / FILE, json.dumps(content, ensure_ascii=False, separators=(",", ":")))

    def load(self, folder: Path) -> None:
        with reading_versioned(folder / FILE, FORMAT_VERSION) as content:
            self._use({tuple(map(sys.intern, name.split(" "))): w for name, w in content["weights"].items()})

    def _use(self, weights: dict[Feature, list[float]]) -> None:
        """Row 0 stands for an unknown feature."""
        kept = {name: pair for name, pair in weights.items() if max(map(abs, pair)) >= MIN_WEIGHT}
        self._numbers = dict(zip(kept, count(1)))
        self._weights = np.array([[0.0, 0.0], *kept.values()]).round(3)

    def _segment(self, record: Text) -> Segmentation:
        boundaries = Boundaries(record.text)
        features = _matrix(map(self._numbers.get, boundaries.features(), repeat(0)))
        return self._decode(record, boundaries, logits_of(features, self._weights))

    def _decode(self, record: Text, boundaries: Boundaries, logits: Floats) -> Segmentation:
        chances = (1 + np.tanh(logits / 2)) / 2  # the sigmoid, with no overflow
        decisions = (chances > self._thresholds.take(boundaries.cues(), axis=0)).tolist()
        sentences: list[list[Bounds]] = []
        for atom, gap, (is_token, is_sentence) in zip(
            boundaries.atoms, boundaries.gaps, decisions, strict=True
        ):
            is_token = is_token or gap in (LINE, PARAGRAPH)
            is_sentence = (is_sentence and is_token) or gap in self._sentence_gaps
            if not sentences or (is_sentence and record.kind != SENTENCE):
                sentences.append([atom])
            elif is_token:
                sentences[-1].append(atom)
            else:
                sentences[-1][-1] = (sentences[-1][-1][0], atom[1])
        return tuple(map(tuple, sentences))

    def _encode(self, train: Examples[Text, Segmentation]) -> Problem:
        """The features of a loaded model keep their order, and new ones are numbered after them."""
        numbers = defaultdict(count(len(self._numbers)).__next__, zip(self._numbers, count()))
        texts = [Boundaries(record.text) for record in train.inputs]
        features, labels, tokens = [], [], 0
        # Sentences alone teach no tokens. A model that has nothing else to learn them from takes razdel's.
        needs_razdel = not self._numbers and all(isinstance(g, Untokenised) for g in train.gold.values() if g)
        for record, text in zip(train.inputs, texts, strict=True):
            gold = train.gold[record.id]
            gold = Razdel().tokenised(record.text, sentence_bounds(gold)) if needs_razdel else gold
            starts = [{start for start, _ in bounds(gold)} for bounds in (token_bounds, sentence_bounds)]
            has_tokens = not isinstance(gold, Untokenised)
            labels += [[a in starts[0] if has_tokens else np.nan, a in starts[1]] for a, _ in text.atoms]
            tokens += len(starts[0]) * has_tokens
            features.append(_matrix(map(numbers.__getitem__, text.features())))
        if not labels:
            raise UserError("The training data has no tokens. Check that it is the labelled file.")
        if (
            unreachable := tokens - sum(is_token is True for is_token, _ in labels)
        ) > MAX_UNREACHABLE * tokens:
            log.warning(
                "%d of the %d gold tokens start inside a word or a number, where this model cannot split.",
                unreachable,
                tokens,
            )
        prior = np.zeros((len(numbers), 2))
        prior[: len(self._numbers)] = self._weights[1:]
        return Problem(texts, list(numbers), np.concatenate(features), np.array(labels, float), prior)


def _matrix(numbers: Iterable[int]) -> NDArray[np.int32]:
    return np.fromiter(numbers, np.int32).reshape(len(TEMPLATES), -1).T
