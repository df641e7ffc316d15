"""The labels that a parser can give, and the cues and treebanks that it has vectors for."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from baselines.core.stored import reading_versioned, write_versioned
from baselines.corpora.conllu import EMPTY
from baselines.parsing.records import ROOT, Analysis

FORMAT_VERSION = 2  # 1 has no `root_relations`
MIN_CUE_COUNT = 4  # the network would learn a rarer cue by heart

Numbers = dict[str, int]


@dataclass
class Vocabulary:
    """Entries are only ever appended, so that a model that is trained further keeps its rows."""

    tags: Numbers = field(default_factory=dict)
    features: Numbers = field(default_factory=dict)  # each is like Case=Nom
    relations: Numbers = field(default_factory=lambda: {ROOT: 0})
    root_relations: Numbers = field(default_factory=lambda: {ROOT: 0})  # those that a root may have
    cues: Numbers = field(default_factory=lambda: {"": 0})  # 0 is padding
    treebanks: Numbers = field(default_factory=lambda: {"": 0})  # 0 is the one that predictions follow

    def extend(self, words: Sequence[Analysis], cues: Counter[str], treebanks: Iterable[str]) -> None:
        _append(self.tags, {word.upos for word in words} - {EMPTY} or self.tags or {EMPTY})
        _append(self.features, {pair for word in words for pair in word.feats.split("|")} - {EMPTY})
        _append(self.relations, {word.deprel for word in words} - {EMPTY})
        _append(self.root_relations, {word.deprel for word in words if word.head == 0} - {EMPTY})
        if len(self.relations) == 1 and any(word.head is not None for word in words):
            _append(self.relations, ["dep"])
        _append(self.cues, [cue for cue, count in cues.items() if count >= MIN_CUE_COUNT])
        _append(self.treebanks, treebanks)

    @property
    def has_arcs(self) -> bool:
        """A model that learned from tags alone has no heads to give."""
        return len(self.relations) > 1

    def feature_groups(self) -> dict[str, list[str]]:
        """Give each feature's name with its values."""
        groups: dict[str, list[str]] = {}
        for name, _, value in (pair.partition("=") for pair in self.features):
            groups.setdefault(name, []).append(value)
        return groups

    def save(self, path: Path) -> None:
        lists = {kind: list(numbers) for kind, numbers in asdict(self).items()}
        write_versioned(path, FORMAT_VERSION, lists)

    @classmethod
    def load(cls, path: Path) -> Self:
        with reading_versioned(path, FORMAT_VERSION) as lists:
            return cls(**{kind: {name: n for n, name in enumerate(names)} for kind, names in lists.items()})


def _append(numbers: Numbers, names: Iterable[str]) -> None:
    for name in sorted(names):
        numbers.setdefault(name, len(numbers))
