"""Several trained taggers, whose probabilities are averaged."""

import math
from collections.abc import Mapping, Sequence
from functools import reduce
from operator import or_
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from baselines.core.errors import UserError
from baselines.core.interfaces import Examples
from baselines.core.settings import BatchSize, Role, Runs, Share, paths_in
from baselines.engine.tagger.words import Words
from baselines.ner import bio
from baselines.ner.models import members
from baselines.ner.models.members import Member
from baselines.ner.models.span_tagger.baseline import SpanTagger, predict_together
from baselines.ner.models.token_tagger import TokenTagger, as_array
from baselines.ner.spans import Document, Spans

KINDS = "An ensemble takes bert_tagger and cnn_tagger runs, or span_tagger runs."


class Ensemble(TokenTagger):
    needs_training = learns_from_gold = False

    def __init__(
        self,
        runs: Annotated[Runs, Role.FIXED] = None,
        weights: list[float] | None = None,
        pooling: Share = 0.5,
        predict_batch_size: BatchSize = 16,
    ) -> None:
        super().__init__(pooling)
        self._runs, self._weights = paths_in(runs), weights
        self._predict_batch_size = predict_batch_size
        self._members: list[Member] = []
        self._taggers: list[Any] = []  # all of them tag tokens, or all score spans

    @property
    def labels(self) -> list[str]:
        return bio.tag_set({type for tagger in self._taggers for type in members.types_of(tagger)})

    def unused_settings(self) -> Mapping[str, str]:
        scores_spans = self._taggers and isinstance(self._taggers[0], SpanTagger)
        return {"baseline.pooling": "the members score spans, and not words"} if scores_spans else {}

    def prepare(self, train: Examples[Document, Spans]) -> None:
        if self._taggers:
            return
        if len(runs := members.runs_in(self._runs)) < 2:
            raise UserError("An ensemble needs two runs or more, as in 'baseline.runs=[runs/a,runs/b]'.")
        chosen = [Member.of(run, members.OURS, members.OF_PROBABILITIES, KINDS) for run in runs]
        if len({isinstance(member.built(), SpanTagger) for member in chosen}) > 1:
            raise UserError(
                "A span_tagger scores spans, and the other taggers score tags, so they have no mean. "
                "Name runs of one kind in baseline.runs=."
            )
        self._open(chosen, [run.model for run in runs])
        members.require_same_types(runs, self._taggers)

    def _open(self, chosen: list[Member], folders: Sequence[Path]) -> None:
        self._members, self._weights = chosen, _checked(self._weights, len(chosen))
        for member, folder in zip(chosen, folders, strict=True):
            self._taggers.append(member.loaded(folder, predict_batch_size=self._predict_batch_size))
        self.splitter = reduce(or_, (tagger.splitter for tagger in self._taggers))

    def predict(self, inputs: Sequence[Document], runtime: Any) -> dict[str, Spans]:
        if isinstance(self._taggers[0], SpanTagger):
            return predict_together(self._taggers, self._weights or [], inputs, runtime)
        return super().predict(inputs, runtime)

    def log_probabilities(self, texts: Sequence[Words], runtime: Any) -> list[NDArray[np.float32]]:
        shares = np.log(np.divide(self._weights or [], sum(self._weights or []), dtype=np.float32))
        by_member = [self._over_all_labels(tagger, texts, runtime) for tagger in self._taggers]
        return [
            np.logaddexp.reduce(tables + shares[:, None, None]) for tables in zip(*by_member, strict=True)
        ]

    def _over_all_labels(
        self, tagger: TokenTagger, texts: Sequence[Words], runtime: Any
    ) -> list[NDArray[np.float32]]:
        """A label that the member lacks takes the last column, which has no probability."""
        columns = [tagger.labels.index(label) if label in tagger.labels else -1 for label in self.labels]
        tables = tagger.log_probabilities(texts, runtime)
        return [np.pad(table, ((0, 0), (0, 1)), constant_values=-np.inf)[:, columns] for table in tables]

    def transitions(self) -> NDArray[np.float32]:
        tables = np.zeros((len(self._taggers), len(self.labels), len(self.labels)), np.float32)
        for table, tagger in zip(tables, self._taggers, strict=True):
            own = [self.labels.index(label) for label in tagger.labels]
            table[np.ix_(own, own)] = as_array(tagger.transitions())
        return np.average(tables, 0, self._weights)

    def save(self, folder: Path) -> None:
        members.save(folder, self._members, self._taggers)

    def load(self, folder: Path) -> None:
        stored = members.stored_in(folder)
        self._open(stored, members.folders_of(folder, stored))

    def convert_to_onnx(self, folder: Path) -> None:
        stored = members.stored_in(folder)
        for member, own in zip(stored, members.folders_of(folder, stored), strict=True):
            member.built().convert_to_onnx(own)


def _checked(weights: object, count: int) -> list[float]:
    if weights is None:
        return [1] * count
    numbers = weights if isinstance(weights, list) else []
    if len(numbers) == count and all(isinstance(n, int | float) and 0 < n < math.inf for n in numbers):
        return numbers
    raise UserError(
        f"baseline.weights={weights} must list, in brackets, a number above 0 for each of the {count} runs."
    )
