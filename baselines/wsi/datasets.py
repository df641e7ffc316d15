"""The six data sets of RUSSE 2018, RuDSI, and the sample."""

from baselines.core.downloads.sources import Remote
from baselines.core.errors import UserError, unknown
from baselines.core.interfaces import Dataset, Examples
from baselines.corpora.sample import BundledSample
from baselines.wsi.contexts import Context, Sense
from baselines.wsi.formats.table import read_examples

REPO, COMMIT = "nlpub/russe-wsi-kit", "b5e20a589bceab8e0a98b30cba9b813bd6558c6e"
SHA256 = {
    "wiki-wiki": {
        "train": "05a4e5e731a668ae5d02034f3db0bdcd1e34609342997b2ade7fefd64a8e4dde",
        "test": "a6a2fe8448a5d06d64076d16ba272174aca6aaefe39272d92a0d46c232714526",
    },
    "bts-rnc": {
        "train": "ac0f42b9a50877110c6d0a248292a39b43055136947cb1360d77c9f245029401",
        "test": "7ac8d0c70c3f65c25858327f6ce5ec494fb369eae0b2d54495561c0af962c1fd",
    },
    "active-dict": {
        "train": "6c47e347903ea1f37080581c15b38f60fe70958519bf45d5aab38f24579f9258",
        "test": "bcd585a282b3bc73daca6ea1cb3f0c31c7e4ac39779208ed414d4b1c13dcd622",
    },
    "active-rnc": {"train": "24030c74c1741bdc5f38b641456e78fed5b956b5b85957bf96e78a8e6e70ad46"},
    "active-rutenten": {"train": "55d27acf4b5c8feaf83183291b550864ce9b8889e7173c3e295c2a0a5ae62f75"},
    "bts-rutenten": {"train": "b6947033ba4cc3286fc9c8c2fb9556f43fd0a46a70bf4e2c3d8d2cc4a8ff0df2"},
}
RUDSI = Remote(
    "kategavrishina/RuDSI",
    "dbc099bf8b6e7684c4da69d94a1e193a0df64a43",
    "rudsi_russe18.tsv",
    "8dfb8b2baae9c15a58753f5b3de609a21280ac901dfa6843f9522ee33e5651db",
)


class Russe(Dataset[Context, Sense]):
    default_split = "train"  # the kit has no labels for test

    def __init__(self, name: str, path: str | None = None) -> None:
        super().__init__(name, path)
        if name not in SHA256:
            raise unknown("RUSSE data set", name, SHA256)
        self.splits = tuple(SHA256[name])

    def source(self, split: str) -> Remote:
        group = "main" if "test" in self.splits else "additional"
        return Remote(REPO, COMMIT, f"data/{group}/{self.name}/{split}.csv", SHA256[self.name][split])

    def read(self, split: str) -> Examples[Context, Sense]:
        return read_examples(self.path / f"{split}.csv" if self.path else self.source(split).fetch())


class Rudsi(Dataset[Context, Sense]):
    """It is for reporting only, because some of its words are RUSSE's test words."""

    splits = ("test",)
    default_split = "test"

    @property
    def train_split(self) -> str:  # type: ignore[override]
        raise UserError(
            f"dataset={self.name} is for reporting only, so nothing trains or tunes on it. "
            f"Train on another data set, and then run: evaluate run=RUN dataset={self.name}"
        )

    def read(self, split: str) -> Examples[Context, Sense]:
        return read_examples(self.path / RUDSI.path if self.path else RUDSI.fetch())


class Sample(BundledSample[Context, Sense]):
    splits = ("train", "test")
    dev_split, default_split = None, "test"

    def read(self, split: str) -> Examples[Context, Sense]:
        return read_examples(self.file(f"{split}.csv"))
