"""The named detoxification data sets, and the sample."""

from baselines.core.downloads.sources import Remote
from baselines.core.files.formats import format_of
from baselines.core.files.source import Source
from baselines.core.interfaces import Dataset
from baselines.corpora.sample import BundledSample
from baselines.detox.comments import Comment, Comments, Rewrite
from baselines.detox.formats.reading import FORMATS, for_test, read_comments

RUSSE = ("s-nlp/russe_detox_2022", "a2f79da9f0c11de5c6c0f55a62899db1eff426ff")
MERA = ("MERA-Evaluation/MERA", "9cf05b2d04a17fa23c71d0d67ade591a6ef392d6")
RUSSE_SHA256 = {
    "train": "ab31fc826941f0742f4f94743e7ca56a6da41ffeb82b88cad68ae8d6a3e4da7e",
    "dev": "002601c4f1a7c4ebf4752ca8494effc560581d48be45dc2283236fe74f1c43ae",
    "test": "68bcb295ada7fc59eaa7e2ec8009c6d931c2b65f5f10c979e2a72c19a87faf84",
}


def russe_source(split: str) -> Remote:
    return Remote(*RUSSE, f"data/input/{split}.tsv", RUSSE_SHA256[split])


class RusseDetox(Dataset[Comment, Rewrite]):
    """Its dev set is MERA's test set, so a part of train chooses the best model."""

    splits = tuple(RUSSE_SHA256)
    default_split = "dev"

    def read(self, split: str) -> Comments:
        return read_comments(self.path / f"{split}.tsv" if self.path else russe_source(split).fetch())


class RuDetox(Dataset[Comment, Rewrite]):
    """RUSSE's dev set with MERA's prompts, as test. Train is RUSSE's."""

    licence = "MIT for test; none stated for train"
    submission_format = "mera"
    splits = ("train", "test")
    default_split = "test"
    source = Remote(
        *MERA,
        "humanbenchmarks/ruDetox/dataset.csv",
        "5f4127da5ea53c78285445e33baf1f0904951f1bc2db8cd0ca87a78e648f39ed",
    )

    def read(self, split: str) -> Comments:
        if split == "train":
            return read_comments(russe_source(split).fetch())
        path = self.path or self.source.fetch()
        return read_comments(Source.of(path, format=for_test(format_of(path, FORMATS)).name))


class ParaDetox(Dataset[Comment, Rewrite]):
    """It has no official split. Of every twenty comments, ours makes the first test and the second dev."""

    licence = "CC0"
    splits = ("train", "dev", "test")
    dev_split = "dev"
    default_split = "test"
    source = Remote(
        "s-nlp/paradetox",
        "d97b17d0813539cf05c74f9cdb5e66372704ca57",
        "paradetox/paradetox.tsv",
        "6e5e80def7deaf4a3410f7de6c638c13f100ce5ece09ee84a47f6f14ab69a0cd",
    )

    def read(self, split: str) -> Comments:
        whole = read_comments(self.path or self.source.fetch())
        held = {0: "test", 1: "dev"}
        return whole.select(c for n, c in enumerate(whole.inputs) if held.get(n % 20, "train") == split)


class Sample(BundledSample[Comment, Rewrite]):
    def read(self, split: str) -> Comments:
        return read_comments(self.file(f"{split}.tsv"))
