"""What the clustering baselines share. Each subclass supplies the similarity between contexts."""

import json
import logging
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, TypeVar

import numpy as np

from baselines.core.errors import some, unknown
from baselines.core.interfaces import Baseline, Examples
from baselines.core.reading import read_text
from baselines.core.settings import Count, CountOrZero, Range, Role, Share, Tuned
from baselines.core.writing import write_json
from baselines.engine.runtime import Runtime
from baselines.wsi.contexts import Context, Sense, checked_groups, has_target, passage
from baselines.wsi.metric import adjusted_rand_index
from baselines.wsi.models.clustering import LINKAGES, Labels, Matrix, Setting, best_setting, voted_partitions
from baselines.wsi.models.separation import centred_separation

T = TypeVar("T")
SENSE_LIMITS = (2, 3, 4, 6, 8)

log = logging.getLogger(__name__)


class Word:
    """A word's distinct passages, sorted, so that the order of the rows cannot matter."""

    def __init__(self, contexts: Sequence[Context]) -> None:
        self.name = contexts[0].word
        own = {context.id: passage(context) for context in contexts}
        self.passages = sorted(set(own.values()))
        rows = {passage: row for row, passage in enumerate(self.passages)}
        self._rows = {id: rows[passage] for id, passage in own.items()}
        self.kept: dict[str, Any] = {}

    def once(self, name: str, compute: Callable[[], T]) -> T:
        """Keep what several steps need of the word, such as its vectors."""
        if name not in self.kept:
            self.kept[name] = compute()
        value: T = self.kept[name]
        return value

    def senses(self, labels: Labels) -> dict[str, Sense]:
        return {id: str(labels[row]) for id, row in self._rows.items()}


class Clustered(Baseline[Context, Sense]):
    """The arguments are the settings until `tune` chooses better ones. With `tune` off, they stay."""

    needs_training = False
    track = "knowledge-free"
    views: Sequence[str]

    def __init__(
        self,
        *,
        view: Annotated[str, Tuned("tune")],
        linkage: Annotated[str, Tuned("tune")],
        max_senses: Annotated[Count, Tuned("tune")],
        tune: bool,
        margin: Annotated[float, Range(0), Role.LAST_STAGE, Role.TRAINING] = 0,
        min_silhouette: Annotated[Share | None, Role.LAST_STAGE] = None,
        samples: Annotated[CountOrZero, Role.LAST_STAGE] = 0,
        min_separation: Annotated[Share, Role.LAST_STAGE] = 0,
    ) -> None:
        super().__init__()
        for key, value, choices in (("view", view, self.views), ("linkage", linkage, LINKAGES)):
            if value not in choices:
                raise unknown(f"baseline.{key}", value, choices)
        self._default = self._setting = Setting(view, linkage, max_senses)
        self.learns_from_gold, self._margin, self._min_silhouette = tune, margin, min_silhouette
        self._samples, self._min_separation = samples, min_separation
        self._checks_inputs = False

    def unused_settings(self) -> dict[str, str]:
        return {} if self.learns_from_gold else {"baseline.margin": "baseline.tune=false chooses nothing"}

    @abstractmethod
    def require_coverage(self, words: Sequence[str], contexts: Sequence[Context]) -> None:
        """Load the models, and refuse them if they do not know the language. With no words, only load."""

    @abstractmethod
    def compare(self, word: Word, runtime: Runtime) -> Iterator[tuple[str, Matrix]]:
        """Encode the word's passages once, and yield each of `views` with its matrix of similarities."""

    def separation(self, word: Word, similarity: Matrix, labels: Labels, runtime: Runtime) -> float:
        """Say how clearly the clusters differ, on the scale of `min_separation`."""
        return centred_separation(similarity, labels)

    def assign(self, word: Word, runtime: Runtime) -> Labels | None:
        """Give labels for a word that needs no clustering."""
        return None

    def name(self, word: Word, labels: Labels, runtime: Runtime) -> Labels:
        """Give the clusters better labels than their numbers."""
        return labels

    def prepare(self, train: Examples[Context, Sense]) -> None:
        self._check(train.inputs)
        self._checks_inputs = not train.inputs  # a loaded model meets its words only when it is called

    def predict(self, inputs: Sequence[Context], runtime: Runtime) -> dict[str, Sense]:
        if self._checks_inputs:
            self._check(inputs)
        if absent := [
            name for name, group in checked_groups(inputs).items() if not any(map(has_target, group))
        ]:
            log.warning("No context of %s has a form of that word. Check its spelling.", some(absent))
        view, linkage, limit = self._setting
        senses: dict[str, Sense] = {}
        for word in _words(inputs, runtime):
            if (labels := self.assign(word, runtime)) is None:
                similarity = next(matrix for name, matrix in self.compare(word, runtime) if name == view)
                [clusters] = self._cluster(word, similarity, linkage, [limit], runtime)
                labels = self.name(word, clusters, runtime)
            senses |= word.senses(labels)
        return senses

    def tune(self, train: Examples[Context, Sense], runtime: Runtime) -> dict[str, Sense] | None:
        if not self.learns_from_gold:
            return None
        labelled = {context.word for context in train.inputs if context.id in train.gold}
        own = set(runtime.share(sorted(labelled)))
        words = _words([context for context in train.inputs if context.word in own], runtime)
        tried = list(chain(*runtime.gather([self._try_all(word, runtime) for word in words])))
        scores = defaultdict[str, dict[Setting, float]](lambda: defaultdict(float))
        for word, cuts, _ in tried:  # a word of two joined files comes twice, and is held out of both
            for setting, labels in cuts.items():
                scores[word.name][setting] += _weighted_ari(word.senses(labels), train.gold)
        self._setting = best_setting(scores, self._default, margin=self._margin)
        log.info("Chose %s.", ", ".join(f"{key}={value}" for key, value in self._setting._asdict().items()))
        held_out: dict[str, Sense] = {}
        for word, cuts, assigned in tried:
            clustered = cuts[best_setting(scores, self._default, word.name, self._margin)]
            held_out |= word.senses(clustered if assigned is None else assigned)
        return held_out

    def save(self, folder: Path) -> None:
        write_json(folder / "clustering.json", self._setting._asdict())

    def load(self, folder: Path) -> None:
        if self.learns_from_gold:
            self._setting = Setting(**json.loads(read_text(folder / "clustering.json")))

    def _check(self, contexts: Sequence[Context]) -> None:
        self.require_coverage(
            sorted({group[0].word for group in checked_groups(contexts).values()}), contexts
        )

    def _cluster(
        self, word: Word, similarity: Matrix, linkage: str, limits: Sequence[int], runtime: Runtime
    ) -> Iterator[Labels]:
        least = self._min_separation
        for labels in voted_partitions(similarity, linkage, limits, self._min_silhouette, self._samples):
            is_one = least and labels.max() > 1 and self.separation(word, similarity, labels, runtime) < least
            yield np.ones_like(labels) if is_one else labels

    def _try_all(self, word: Word, runtime: Runtime) -> tuple[Word, dict[Setting, Labels], Labels | None]:
        """Give the word's clusters under each setting, and the labels that are assigned in their place."""
        limits = sorted({*SENSE_LIMITS, self._default.max_senses})
        cuts = {
            Setting(view, linkage, limit): labels
            for view, similarity in self.compare(word, runtime)
            for linkage in LINKAGES
            for limit, labels in zip(
                limits, self._cluster(word, similarity, linkage, limits, runtime), strict=True
            )
        }
        assigned = self.assign(word, runtime)
        word.kept.clear()  # tuning holds all the words at once
        return word, cuts, assigned


def _words(contexts: Sequence[Context], runtime: Runtime) -> Iterator[Word]:
    return map(Word, runtime.progress(checked_groups(contexts).values(), "cluster"))


def _weighted_ari(senses: Mapping[str, Sense], gold: Mapping[str, Sense]) -> float:
    ids = [id for id in senses if id in gold]
    return len(ids) * adjusted_rand_index([gold[id] for id in ids], [senses[id] for id in ids])
