"""Trained taggers inside another system's run, which then works without theirs."""

import os
from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from baselines.core.errors import UserError, some
from baselines.core.run import Folds, Run
from baselines.core.settings import Pretrained, declared, resolve
from baselines.core.stored import reading_versioned, write_versioned
from baselines.core.writing import link_shards, write_text
from baselines.ner.models.bert_tagger import BertTagger
from baselines.ner.models.cnn_tagger.baseline import CnnTagger
from baselines.ner.models.slovnet import Slovnet
from baselines.ner.models.span_tagger.baseline import SpanTagger
from baselines.ner.models.token_tagger import TokenTagger

Tagger = TokenTagger | SpanTagger | Slovnet

MEMBERS, FORMAT_VERSION = "members.json", 1
# A downloaded run names its members by these keys, and so cannot name other code.
KINDS: dict[str, Callable[..., Tagger]] = {
    "SpanTagger": partial(SpanTagger, ""),
    "BertTagger": partial(BertTagger, ""),
    "CnnTagger": CnnTagger,
    "Slovnet": lambda **_: Slovnet(),
}
OURS = (BertTagger, CnnTagger, SpanTagger)
OF_PROBABILITIES = ("window", "context")  # the settings of a member's run that decide these
OF_ANSWERS = (*OF_PROBABILITIES, "pooling")
# A member of a user's class needs this file too, and a download has no Python files unless it is trusted.
IMPORT = "member.py"


class Member(NamedTuple):
    kind: str  # a key of KINDS, or the _target_ of a subclass of one
    settings: dict[str, Any]

    @classmethod
    def of(cls, run: Run, classes: tuple[type, ...], settings: Collection[str], advice: str) -> "Member":
        run.require_finished()
        run.require_weights("be a member of another system")
        kind, baseline = run.baseline_settings()
        if not issubclass(own := resolve(target := baseline.pop("_target_")), classes):
            raise UserError(f"{run.folder} is a run of {kind}. {advice}")
        if own in classes:
            return cls(kind, {key: baseline[key] for key in settings if key in baseline})
        # Any setting may shape its network. As in an export, the paths of this machine are left out.
        paths = {key: None for key, s in declared(own).items() if s.is_path or s.mark(Pretrained)}
        return cls(target, {key: paths.get(key, value) for key, value in baseline.items()})

    def built(self, **more: int) -> Any:
        if self.kind in KINDS:
            return KINDS[self.kind](**self.settings, **more)
        taken = {key: value for key, value in more.items() if key in self.settings}
        return resolve(self.kind)(**self.settings | taken)

    def loaded(self, folder: Path, **more: int) -> Any:
        (tagger := self.built(**more)).load(folder)
        return tagger


def runs_in(folders: Sequence[str]) -> list[Run]:
    return [run for folder in folders for run in Run.all_in(folder)]


def types_of(tagger: Tagger) -> Collection[str]:
    if isinstance(tagger, TokenTagger):
        return [label[2:] for label in tagger.labels if label.startswith("B-")]
    return tagger.types


def require_same_types(runs: Sequence[Run], taggers: Sequence[Tagger]) -> None:
    found = dict[Path, list[str]]()
    for run, tagger in zip(runs, taggers, strict=True):
        # Folds count as one, since any of them may have held out every span of a rare type.
        whole = run.folder.parent if Folds.find(run.folder.parent) else run.folder
        found[whole] = sorted({*found.get(whole, ()), *types_of(tagger)})
    (first, wanted), *others = found.items()
    for folder, types in others:
        if types != wanted:
            raise UserError(
                f"{folder} finds {some(types, 10)}, and {first} finds {some(wanted, 10)}. "
                "Train the members on the same entity types."
            )


def save(folder: Path, members: Sequence[Member], taggers: Sequence[Tagger]) -> None:
    write_versioned(folder / MEMBERS, FORMAT_VERSION, {"members": [m._asdict() for m in members]})
    for (kind, _), tagger, own in zip(members, taggers, folders_of(folder, members), strict=True):
        own.mkdir()
        tagger.save(own)
        link_shards(folder)  # at once, or the draft would need room for every copy
        if kind not in KINDS:
            write_text(own / IMPORT, "from {} import {}\n".format(*kind.replace(":", ".").rsplit(".", 1)))


def stored_in(folder: Path) -> list[Member]:
    with reading_versioned(folder / MEMBERS, FORMAT_VERSION) as stored:
        members = [Member(**member) for member in stored["members"]]
        for (kind, settings), own in zip(members, folders_of(folder, members), strict=True):
            if "." not in kind and (kind not in KINDS or settings.keys() - OF_ANSWERS):
                raise ValueError
            if "." in kind and not (own.is_dir() and IMPORT in os.listdir(own)):  # in just that letter case
                raise UserError(
                    f"{own} names {kind}, and lacks {IMPORT}. A download has that file only with "
                    "trust_run=true. Add that only if you would run its author's code."
                )
    return members


def folders_of(folder: Path, members: Sequence[Member]) -> list[Path]:
    return [folder / f"member-{number + 1}" for number in range(len(members))]
