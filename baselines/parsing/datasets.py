"""Naeval's sets from GramEval 2020, two training sets that share no sentence with them, and treebanks."""

import random
from collections.abc import Iterable
from pathlib import Path

from baselines.core.downloads.sources import Remote
from baselines.core.errors import UserError
from baselines.core.interfaces import Dataset, Examples
from baselines.corpora import treebanks
from baselines.corpora.sample import BundledSample
from baselines.parsing.formats import reading
from baselines.parsing.formats.reading import Labelled
from baselines.parsing.records import Passage, Trees


def _grameval(path: str, sha256: str) -> Remote:
    commit = "c11bb62e61540704e97c252a2992822104ec3a68"
    return Remote("dialogue-evaluation/GramEval2020", commit, f"{path}.conllu", sha256)


GRAMEVAL = {
    "Lenta-news-dev": _grameval(
        "dataOpenTest/GramEval2020-RuEval2017-Lenta-news-dev",
        "b6998c5ddac88dc5fdcbf6016ca39c48aab42c349854e466bf7a750d4f64e0b6",
    ),
    "Lenta-train": _grameval(
        "dataTrain/MorphoRuEval2017-Lenta-train",
        "f3376e8f5ed2225a7abbc3da5564b1e65e4763f5cba653718bda33d3d97721a1",
    ),
    "social-dev": _grameval(
        "dataOpenTest/GramEval2020-RuEval2017-social-dev",
        "b2d64a070beaa728efe57a67d73e69091c391d0ce32d3614a9b83c8bf3c226e8",
    ),
    "Taiga-social-train": _grameval(
        "dataTrain/GramEval2020-Taiga-social-train",
        "8e1a9fc635a7fabd7bdfe343ec4af0d6c86900bb6316cae39ce9b1eaa5987377",
    ),
    "VK-gold": _grameval(
        "dataTrain/MorphoRuEval2017-VK-gold",
        "2f1350b8a9054d9f792725e5c25b18b17090a94f0624c26df9f3fca890468204",
    ),
    "poetry-dev": _grameval(
        "dataOpenTest/GramEval2020-Taiga-poetry-dev",
        "d967679ac3fd195ff8584f4e4c5ac572881cc6e0acb6bc57ea618dd6e2d26346",
    ),
    "poetry-train": _grameval(
        "dataTrain/GramEval2020-Taiga-poetry-train",
        "73e1d237cf950c49045dcd9874b85573dc52ec1da1587e85cf1af86d23755333",
    ),
    "wiki-dev": _grameval(
        "dataOpenTest/GramEval2020-GSD-wiki-dev",
        "4dd9331af516c039fdc659cc4f01aa2a32ff297f9234ca4507795ed4f39a28b5",
    ),
    "SynTagRus-dev": _grameval(
        "dataOpenTest/GramEval2020-SynTagRus-dev",
        "b5556af59b2172513f689e6ffda274ae4872c7edec29b64a29ca055c5c8c9242",
    ),
    "JZ-gold": _grameval(
        "dataTrain/MorphoRuEval2017-JZ-gold",
        "d97e036bf5e3181496b1756ea6cbdb745e4fdff62a6f1fd84a320e51e573dc9d",
    ),
    "Taiga-news-train": _grameval(
        "dataTrain/GramEval2020-Taiga-news-train",
        "c0fa281faeb6a530b7c5f23ca78e2cda112d2acab95b174e14a25bb45222ac2c",
    ),
}
TREEBANKS = {
    f"{name}-{split}": source
    for name, splits in treebanks.SOURCES.items()
    for split, source in splits.items()
}
FILES = GRAMEVAL | TREEBANKS
SOCIAL = ("social-dev", "Taiga-social-train", "VK-gold")
SOCIAL_SIZE = 1000
SETS = {
    "news": ("Lenta-news-dev", "Lenta-train"),
    "social": SOCIAL,
    "poetry": ("poetry-dev", "poetry-train"),
    "wiki-dev": ("wiki-dev",),
    "fiction-dev": ("SynTagRus-dev",),
}
POOL = ("gsd-dev", "taiga-dev", "JZ-gold", "Taiga-news-train", *SOCIAL)
TEST_FILES = ("gsd-test", "pud-test", "taiga-test")


class Corpus(Dataset[Passage, Trees]):
    """A sentence's id is its file's short name and its position there."""

    def sentences(self, names: Iterable[str]) -> list[Labelled]:
        found: list[Labelled] = []
        for name in names:
            treebank = "grameval" if name in GRAMEVAL else name.partition("-")[0]
            found += reading.read_labelled(self._find(FILES[name]), f"{name}:", treebank)
        return found

    def naevals_set(self, name: str) -> list[Labelled]:
        sentences = self.sentences(SETS[name])
        return random.Random(1).sample(sentences, SOCIAL_SIZE) if name == "social" else sentences

    def _find(self, source: Remote) -> Path:
        if not self.path:
            return source.fetch()
        name = Path(source.path).name
        if not (files := sorted(self.path.rglob(name))):
            raise UserError(f"dataset.path={self.path} has no {name}. Name the folder that holds it.")
        return files[0]


class Naeval(Corpus):
    """One of the five sets. They are only for scoring."""

    splits = ("all",)
    default_split = "all"

    @property
    def train_split(self) -> str:  # type: ignore[override]
        raise _only_for_scoring(self.name)

    def read(self, split: str) -> Examples[Passage, Trees]:
        return reading.as_examples(self.naevals_set(self.name))


class Pool(Corpus):
    """`wide` also learns from the treebanks' test files, and `strict` leaves their sentences out."""

    licence = "CC BY-SA 4.0 and 3.0 for the treebanks; none stated for GramEval 2020"
    splits = ("train",)
    default_split = "train"

    def read(self, split: str) -> Examples[Passage, Trees]:
        scored = [sentence for name in SETS for sentence in self.naevals_set(name)]
        pool, tests = self.sentences(POOL), self.sentences(TEST_FILES)
        (pool if self.name == "wide" else scored).extend(tests)
        seen, kept = {key_of(passage) for passage, _ in scored}, []
        for passage, trees in pool:
            if (key := key_of(passage)) not in seen:
                seen.add(key)
                kept.append((passage, trees))
        return reading.as_examples(kept)


class Treebank(Corpus):
    """Only the dev and test files are pinned, so a model is trained on the dev file."""

    default_split = "test"

    def __init__(self, name: str, path: str | None = None) -> None:
        super().__init__(name, path)
        self.splits, self.licence = tuple(treebanks.SOURCES[name]), treebanks.LICENCES[name]

    @property
    def train_split(self) -> str:  # type: ignore[override]
        if "dev" not in self.splits:
            raise _only_for_scoring(self.name)
        return "dev"

    def read(self, split: str) -> Examples[Passage, Trees]:
        return reading.as_examples(self.sentences([f"{self.name}-{split}"]))


class Sample(BundledSample[Passage, Trees]):
    def read(self, split: str) -> Examples[Passage, Trees]:
        return reading.read_examples(self.file(f"{split}.conllu"))


def key_of(passage: Passage) -> str:
    """The files repeat each other's sentences, with other tokens, quotes and letter case."""
    return "".join(filter(str.isalnum, "".join(form for words in passage.words for form in words).lower()))


def _only_for_scoring(name: str) -> UserError:
    return UserError(
        f"dataset={name} is only for scoring. Train on another data set, such as strict, "
        f"and then run: evaluate run=RUN dataset={name}"
    )
