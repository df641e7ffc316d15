"""The four sets of RUSSE 2015, the two that Naeval adds, and the sample.

HJ and LRWC have spaces around a few words. They stay, since the reference figures count those as unknown.
"""

import re
from dataclasses import replace
from pathlib import Path

from baselines.core.downloads.sources import Remote
from baselines.core.errors import UserError, unknown
from baselines.core.ids import RowNumber
from baselines.core.interfaces import Dataset, Examples
from baselines.corpora.sample import BundledSample
from baselines.similarity.formats.table import read_examples, read_inputs
from baselines.similarity.metric import NAEVAL, RUSSE
from baselines.similarity.pairs import Pair

RUSSE_KIT = "nlpub/russe-evaluation", "bc2cf2504fabed650561399716c9a74ae64a2300"
NAVEC = "natasha/navec", "512ce51ba0fcf9b72562d355fde85c4f8c843228"
SHA256 = {
    "test.csv": "988677383d3689e064799d28711aec8eb99852dba0c28539738d85599e7f7687",
    "hj.csv": "b03a3854b0bf423a9f35307b9e8a8c6ca4a293c77d60e02404c4be604ce1e5a3",
    "hj-test.csv": "a84a5c2849215abf12fd6bb8aed5d36b0d27892a5f1a282db9897ff10ba28816",
    "hj-train.csv": "2e78f55f45a00957555b38142bc519f410da3268241c20902c01a9ced48f8969",
    "rt-test.csv": "db33d6daa8e328130caef75778e841fbfcf46ca4557dec3cd15cbc586229435b",
    "rt.csv": "c72ce744726de1d3f7d83155a511946dddca9788ba9c79a5d2dd603caa166f0c",
    "ae-test.csv": "0441532710fae0b699c28f3583696d6af7ce1363876838e4780a436a23be38d2",
    "ae-train.csv": "6c95b29dce15a483c2ba85ab5a5495b5795ab38dfd7ad0399fd3338e23dde796",
    "ae2-test.csv": "e0eaccb69490f6448097628a3b1608ab00c3ca6bc20818a44f1aa7a1dc71ffea",
    "ae2-train.csv": "4e3c38688978a799fb4663c58a2a257084ff5c7bee9251968e2a8b5b420465c4",
    "ae2.csv": "3d28a5dd985a65083152a38fae743051722070b49059d53ff1ba9fe50ba39350",
    "ru_simlex965_tagged.tsv": "876e2c6ff419ad313d0b8c82f9215f0eba24b3ff51f6dfc2ff27c18e6079aace",
    "lrwc.tsv": "1e171211795ae32fdeb185ebeb2c8288287f7eac7b1ab8b5dc4b73105053d7f1",
}
FILES = {  # of each split. `rt` has no training file here, and holds all of its test pairs.
    "hj": {"train": ["hj-train.csv"], "test": ["hj-test.csv"], "all": ["hj.csv"]},
    "rt": {"train": ["rt.csv"], "test": ["rt-test.csv"], "all": ["rt.csv"]},
    "ae": {"train": ["ae-train.csv"], "test": ["ae-test.csv"], "all": ["ae-test.csv", "ae-train.csv"]},
    "ae2": {"train": ["ae2-train.csv"], "test": ["ae2-test.csv"], "all": ["ae2.csv"]},
}
BLANK_SUBMISSION = "test.csv"  # the test pairs of all four sets
NAEVAL_FILES = {"simlex": "ru_simlex965_tagged.tsv", "lrwc": "lrwc.tsv"}
TAG = re.compile(r"_[A-Z]+$")


class Russe(Dataset[Pair, float]):
    """`test` is RUSSE's form of a set, `all` is Naeval's, and `submission` has every set's test pairs."""

    splits = ("train", "test", "all", "submission")
    default_split = "test"
    licence = "MIT"

    def __init__(self, name: str, path: str | None = None) -> None:
        super().__init__(name, path)
        if name not in FILES:
            raise unknown("RUSSE 2015 data set", name, FILES)

    def read(self, split: str) -> Examples[Pair, float]:
        if split == "submission":
            return read_inputs(self._file(BLANK_SUBMISSION))
        parts = [read_examples(self._file(name), keeps_spaces=True) for name in FILES[self.name][split]]
        rows = [(pair.word1, pair.word2, part.gold.get(pair.id)) for part in parts for pair in part.inputs]
        if split == "train":
            held = {_unordered(pair.word1, pair.word2) for pair in self.read("submission").inputs}
            rows = [row for row in rows if _unordered(row[0], row[1]) not in held]
        pairs = [Pair(RowNumber(n), *row[:2], split == "all") for n, row in enumerate(rows, 1)]
        gold = {str(n): value for n, (_, _, value) in enumerate(rows, 1) if value is not None}
        return Examples(pairs, gold, rules=NAEVAL if split == "all" else RUSSE)

    def _file(self, name: str) -> Path:
        return _fetch(self.path, RUSSE_KIT, "russe/evaluation", name)


class Naeval(Dataset[Pair, float]):
    """A set that is only ever scored whole."""

    splits = ("all",)
    default_split = "all"

    def __init__(self, name: str, path: str | None = None) -> None:
        super().__init__(name, path)
        if name not in NAEVAL_FILES:
            raise unknown("data set", name, NAEVAL_FILES)

    @property
    def train_split(self) -> str:  # type: ignore[override]
        raise UserError(
            f"dataset={self.name} has no training pairs. "
            f"Train on another data set, and then run: evaluate run=RUN dataset={self.name}"
        )

    def read(self, split: str) -> Examples[Pair, float]:
        file = _fetch(self.path, NAVEC, "data/eval", NAEVAL_FILES[self.name])
        examples = read_examples(file, keeps_spaces=True)
        pairs = [Pair(p.id, TAG.sub("", p.word1), TAG.sub("", p.word2), True) for p in examples.inputs]
        return replace(examples, inputs=pairs, rules=NAEVAL)


class Sample(BundledSample[Pair, float]):
    splits = ("train", "test")
    dev_split, default_split = None, "test"

    def read(self, split: str) -> Examples[Pair, float]:
        file = self.file(f"{split}.csv")
        return replace(read_examples(file), rules=RUSSE)


def _fetch(own: Path | None, repository: tuple[str, str], folder: str, name: str) -> Path:
    if own and own.is_file():
        raise UserError(
            f"dataset.path={own} is a file. Name the folder that has {name}, or score this file with gold=."
        )
    return own / name if own else Remote(*repository, f"{folder}/{name}", SHA256[name]).fetch()


def _unordered(*words: str) -> frozenset[str]:
    """Baselines read е for ё, so such a spelling of a test pair must not be learned either."""
    return frozenset(word.strip().lower().replace("ё", "е") for word in words)
