"""Several trained taggers, whose probabilities are averaged."""

import math
import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial, reduce
from operator import or_
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baselines.core.errors import UserError, some
from baselines.core.interfaces import Examples
from baselines.core.run import Folds, Run
from baselines.core.settings import BatchSize, Pretrained, Role, Runs, Share, declared, paths_in, resolve
from baselines.core.stored import reading_versioned, write_versioned
from baselines.core.writing import link_shards, write_text
from baselines.engine.tagger.words import Words
from baselines.ner import bio
from baselines.ner.models.bert_tagger import BertTagger
from baselines.ner.models.cnn_tagger.baseline import CnnTagger
from baselines.ner.models.span_tagger.baseline import SpanTagger, predict_together
from baselines.ner.models.token_tagger import TokenTagger, as_array
from baselines.ner.spans import Document, Spans

MEMBERS, FORMAT_VERSION = "members.json", 1
# A downloaded ensemble names its members by these keys, and so cannot name other code.
KINDS: dict[str, Callable[..., TokenTagger | SpanTagger]] = {
    "SpanTagger": partial(SpanTagger, ""),
    "BertTagger": partial(BertTagger, ""),
    "CnnTagger": CnnTagger,
}
SETTINGS = ("window", "context")  # those of a member's run that decide its probabilities
# A member of a user's class needs this file too, and a download has no Python files unless it is trusted.
IMPORT = "member.py"


class Member(NamedTuple):
    kind: str  # a key of KINDS, or the _target_ of a subclass of one
    settings: dict[str, Any]

    def built(self, **more: int) -> TokenTagger | SpanTagger:
        if self.kind in KINDS:
            return KINDS[self.kind](**self.settings, **more)
        taken = {key: value for key, value in more.items() if key in self.settings}
        tagger: TokenTagger | SpanTagger = resolve(self.kind)(**self.settings | taken)
        return tagger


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
        return bio.tag_set({type for tagger in self._taggers for type in _types(tagger)})

    def unused_settings(self) -> Mapping[str, str]:
        scores_spans = self._taggers and isinstance(self._taggers[0], SpanTagger)
        return {"baseline.pooling": "the members score spans, and not words"} if scores_spans else {}

    def prepare(self, train: Examples[Document, Spans]) -> None:
        if self._taggers:
            return
        lacks_brackets = len(self._runs) == 1 and "," in self._runs[0] and not Path(self._runs[0]).exists()
        runs = [] if lacks_brackets else [run for folder in self._runs for run in Run.all_in(folder)]
        if len(runs) < 2:
            raise UserError("An ensemble needs two runs or more, as in 'baseline.runs=[runs/a,runs/b]'.")
        members = list(map(_member, runs))
        if len({isinstance(member.built(), SpanTagger) for member in members}) > 1:
            raise UserError(
                "A span_tagger scores spans, and the other taggers score tags, so they have no mean. "
                "Name runs of one kind in baseline.runs=."
            )
        self._open(members, [run.model for run in runs])
        found = dict[Path, list[str]]()
        for run, tagger in zip(runs, self._taggers, strict=True):
            # Folds count as one, since any of them may have held out every span of a rare type.
            whole = run.folder.parent if Folds.find(run.folder.parent) else run.folder
            found[whole] = sorted({*found.get(whole, ()), *_types(tagger)})
        (first, wanted), *others = found.items()
        for folder, types in others:
            if types != wanted:
                raise UserError(
                    f"{folder} finds {some(types, 10)}, and {first} finds {some(wanted, 10)}. "
                    "Train the members of an ensemble on the same entity types."
                )

    def _open(self, members: list[Member], folders: Sequence[Path]) -> None:
        self._members, self._weights = members, _checked(self._weights, len(members))
        for member, folder in zip(members, folders, strict=True):
            self._taggers.append(member.built(predict_batch_size=self._predict_batch_size))
            self._taggers[-1].load(folder)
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
        write_versioned(folder / MEMBERS, FORMAT_VERSION, {"members": [m._asdict() for m in self._members]})
        for (kind, _), tagger, own in zip(
            self._members, self._taggers, _folders(folder, self._members), strict=True
        ):
            own.mkdir()
            tagger.save(own)
            link_shards(folder)  # at once, or the draft would need room for every copy
            if kind not in KINDS:
                write_text(own / IMPORT, "from {} import {}\n".format(*kind.replace(":", ".").rsplit(".", 1)))

    def load(self, folder: Path) -> None:
        members = _stored_members(folder)
        self._open(members, _folders(folder, members))

    def convert_to_onnx(self, folder: Path) -> None:
        members = _stored_members(folder)
        for member, own in zip(members, _folders(folder, members), strict=True):
            member.built().convert_to_onnx(own)


def _member(run: Run) -> Member:
    run.require_finished()
    run.require_weights("join an ensemble")
    kind, baseline = run.baseline_settings()
    target, ours = baseline.pop("_target_"), (BertTagger, CnnTagger, SpanTagger)
    if not issubclass(own := resolve(target), ours):
        raise UserError(
            f"{run.folder} is a run of {kind}. "
            "An ensemble takes bert_tagger and cnn_tagger runs, or span_tagger runs."
        )
    if own in ours:
        return Member(kind, {key: baseline[key] for key in SETTINGS if key in baseline})
    # Any setting may shape its network. As in an export, the paths of this machine are left out.
    paths = {key: None for key, s in declared(own).items() if s.is_path or s.mark(Pretrained)}
    return Member(target, {key: paths.get(key, value) for key, value in baseline.items()})


def _stored_members(folder: Path) -> list[Member]:
    with reading_versioned(folder / MEMBERS, FORMAT_VERSION) as stored:
        members = [Member(**member) for member in stored["members"]]
        for (kind, settings), own in zip(members, _folders(folder, members), strict=True):
            if "." not in kind and (kind not in KINDS or settings.keys() - SETTINGS):
                raise ValueError
            if "." in kind and not (own.is_dir() and IMPORT in os.listdir(own)):  # in just that letter case
                raise UserError(
                    f"{own} names {kind}, and lacks {IMPORT}. A download has that file only with "
                    "trust_run=true. Add that only if you would run its author's code."
                )
    return members


def _folders(folder: Path, members: Sequence[Member]) -> list[Path]:
    return [folder / f"member-{number + 1}" for number in range(len(members))]


def _checked(weights: object, members: int) -> list[float]:
    if weights is None:
        return [1] * members
    numbers = weights if isinstance(weights, list) else []
    if len(numbers) == members and all(isinstance(n, int | float) and 0 < n < math.inf for n in numbers):
        return numbers
    raise UserError(
        f"baseline.weights={weights} must list, in brackets, a number above 0 for each of the {members} runs."
    )


def _types(tagger: TokenTagger | SpanTagger) -> list[str]:
    if isinstance(tagger, SpanTagger):
        return tagger.types
    return [label[2:] for label in tagger.labels if label.startswith("B-")]
