"""A learned segmenter: two logistic regressions, which tell where a token starts and where a sentence does."""

import json
import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import count, repeat
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baselines.core.errors import UserError
from baselines.core.interfaces import Baseline, Examples
from baselines.core.reading import read_text
from baselines.core.settings import CountOrZero, Range, Role, Share
from baselines.core.writing import write_text
from baselines.segmentation.models.features import LINE, PARAGRAPH, TEMPLATES, Boundaries
from baselines.segmentation.segments import SENTENCE, Segmentation, Text, sentence_bounds, token_bounds

FILE, FORMAT_VERSION = "weights.json", 1
MAX_ITERATIONS = 300
MIN_WEIGHT = 0.002  # a feature with less is dropped, which makes the model several times smaller
FOLD_BOUNDARIES = 1000  # neighbours share words, so they go to one fold together
MAX_UNREACHABLE = 0.01  # of the gold tokens, before the user is warned

Floats = NDArray[np.float64]  # a column for tokens, and one for sentences

log = logging.getLogger(__name__)


class Problem(NamedTuple):
    """The training data, with a row for each possible boundary."""

    texts: list[Boundaries]
    names: list[str]  # of the features
    features: NDArray[np.int32]  # (boundaries, templates)
    labels: Floats  # (boundaries, 2)
    prior: Floats  # (features, 2), the weights that training starts from and is pulled towards


class BoundaryClassifier(Baseline[Text, Segmentation]):
    uses_runtime = False

    def __init__(
        self,
        l2: Annotated[float, Range(1e-6)] = 0.1,
        threshold: Annotated[Share, Role.LAST_STAGE] = 0.5,
        split_lines: Annotated[bool, Role.LAST_STAGE] = False,
        folds: CountOrZero = 5,
    ) -> None:
        super().__init__()
        if folds == 1:
            raise UserError("baseline.folds is 1. Cross-validation needs at least 2, and 0 skips it.")
        self._l2, self._threshold, self._folds = l2, threshold, folds
        self._sentence_gaps = {PARAGRAPH, LINE} if split_lines else {PARAGRAPH}
        self._problem: Problem | None = None
        self._use({})

    def prepare(self, train: Examples[Text, Segmentation]) -> None:
        self._problem = problem = self._encode(train)
        self._use(dict(zip(problem.names, _fit(problem, slice(None), self._l2).tolist(), strict=True)))

    def tune(self, train: Examples[Text, Segmentation], runtime: object) -> dict[str, Segmentation] | None:
        """Decide each boundary by a model that did not learn from it. No setting is chosen."""
        if not (self._folds and (problem := self._problem)) or (size := len(problem.labels)) < self._folds:
            return None
        folds = np.arange(size) // min(FOLD_BOUNDARIES, size // self._folds) % self._folds
        logits = np.empty_like(problem.labels)
        for fold in range(self._folds):
            weights = _fit(problem, folds != fold, self._l2)
            logits[folds == fold] = weights[problem.features[folds == fold]].sum(1)
        parts = np.split(logits, np.cumsum([len(text.atoms) for text in problem.texts])[:-1])
        return {
            record.id: self._decode(record, text, part)
            for record, text, part in zip(train.inputs, problem.texts, parts, strict=True)
        }

    def predict(self, inputs: Sequence[Text], runtime: object) -> dict[str, Segmentation]:
        return {record.id: self._segment(record) for record in inputs}

    def save(self, folder: Path) -> None:
        weights = dict(zip(self._numbers, self._weights[1:].tolist(), strict=True))
        content = {"format_version": FORMAT_VERSION, "weights": weights}
        write_text(folder / FILE, json.dumps(content, ensure_ascii=False, separators=(",", ":")))

    def load(self, folder: Path) -> None:
        try:
            content = json.loads(read_text(folder / FILE))
            if content["format_version"] > FORMAT_VERSION:
                raise UserError(f"{folder / FILE} is of a later format. Upgrade shared-task-baselines.")
            self._use(content["weights"])
        except (ValueError, LookupError, TypeError, AttributeError):
            raise UserError(f"{folder / FILE} is damaged. Restore it, or train again.") from None

    def _use(self, weights: dict[str, list[float]]) -> None:
        """Row 0 stands for an unknown feature."""
        kept = {name: pair for name, pair in weights.items() if max(map(abs, pair)) >= MIN_WEIGHT}
        self._numbers = dict(zip(kept, count(1)))
        self._weights = np.array([[0.0, 0.0], *kept.values()]).round(3)

    def _segment(self, record: Text) -> Segmentation:
        boundaries = Boundaries(record.text)
        logits = np.zeros((len(boundaries.atoms), 2))
        for features in boundaries.features():
            logits += self._weights[_numbered(self._numbers.get, features)]
        return self._decode(record, boundaries, logits)

    def _decode(self, record: Text, boundaries: Boundaries, logits: Floats) -> Segmentation:
        chances = (1 + np.tanh(logits / 2)) / 2
        decisions = (chances > (0.5, self._threshold)).tolist()
        sentences: list[list[tuple[int, int]]] = []
        for atom, gap, (is_token, is_sentence) in zip(boundaries.atoms, boundaries.gaps, decisions, strict=True):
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
        numbers = defaultdict(count(len(self._numbers)).__next__, zip(self._numbers, count()))
        texts, features, labels, tokens = [Boundaries(record.text) for record in train.inputs], [], [], 0
        for record, text in zip(train.inputs, texts, strict=True):
            gold = train.gold[record.id]
            starts = [{start for start, _ in bounds(gold)} for bounds in (token_bounds, sentence_bounds)]
            labels += [[start in level for level in starts] for start, _ in text.atoms]
            features.append(np.stack([np.fromiter(map(numbers.__getitem__, f), np.int32) for f in text.features()], 1))
            tokens += len(starts[0])
        if not labels:
            raise UserError("The training data has no tokens. Check that it is the labelled file.")
        if (unreachable := tokens - sum(is_token for is_token, _ in labels)) > MAX_UNREACHABLE * tokens:
            log.warning(
                "%d of the %d gold tokens start inside a run of letters or digits, where this model cannot split.",
                unreachable,
                tokens,
            )
        prior = np.zeros((len(numbers), 2))
        prior[: len(self._numbers)] = self._weights[1:]
        return Problem(texts, list(numbers), np.concatenate(features), np.array(labels, float), prior)


def _numbered(get: Callable[..., Any], features: Iterable[str]) -> NDArray[np.int32]:
    return np.fromiter(map(get, features, repeat(0)), np.int32)


def _fit(problem: Problem, rows: Any, l2: float) -> Floats:
    """scikit-learn's regression can be pulled only towards zero, and refuses data of one class."""
    from scipy.optimize import minimize  # slow to import, and prediction needs none of it
    from scipy.sparse import csr_array
    from scipy.special import expit

    features, labels = problem.features[rows], problem.labels[rows]
    ends = np.arange(len(features) + 1) * len(TEMPLATES)
    matrix = csr_array((np.ones(features.size), features.ravel(), ends), (len(features), len(problem.names)))

    def loss(change: Floats, column: int) -> tuple[float, Floats]:
        logits, wanted = matrix @ (problem.prior[:, column] + change), labels[:, column]
        value = np.logaddexp(0, logits).sum() - logits @ wanted + l2 * (change @ change) / 2
        return value, matrix.T @ (expit(logits) - wanted) + l2 * change

    start, options = np.zeros(len(problem.names)), {"maxiter": MAX_ITERATIONS, "ftol": 1e-5}
    changes = [minimize(loss, start, (n,), "L-BFGS-B", jac=True, options=options).x for n in (0, 1)]
    return problem.prior + np.stack(changes, 1)
