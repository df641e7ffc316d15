"""The named linking data sets: where their files are, how they are split, and their knowledge bases."""

import logging
from pathlib import Path

from baselines.core.downloads.sources import Remote
from baselines.core.errors import UserError
from baselines.core.interfaces import Dataset, Examples
from baselines.corpora import nerel
from baselines.corpora.sample import BundledSample
from baselines.linking.formats import corpora
from baselines.linking.formats.bases import read_base
from baselines.linking.formats.documents import read_examples
from baselines.linking.records import NIL, Base, Document, Link, Links

log = logging.getLogger(__name__)


class Chip2019(Dataset[Document, Links]):
    splits = ("train", "dev", "test")
    dev_split, default_split = "dev", "test"
    sources = tuple(
        Remote(
            "gechengze/simcse-chip-cdn", "09b5d49685f8423ba830372986ec3cff59dc4b3c", f"data/{file}", sha256
        )
        for file, sha256 in {
            "chip_cdn_train.csv": "68214aa294dd436f0526ad0edcfc739295d0c8f6f4cb40c6106f559e831cd223",
            "chip_cdn_dev.csv": "974bc904fd2ca2194e43f1fb7ecf00c983b4a37c970a98b82e415846afc34772",
            "chip_cdn_test.csv": "2bddc7c84ff37b2e146351113d1ca3269bee090cffa28bc37ffce34287ab4557",
            "code.txt": "edfa093cdaac9246b53784f2f2604254abcd43b43f3a0ad4c8189aaa659ce79a",
        }.items()
    )

    def read(self, split: str) -> Examples[Document, Links]:
        return corpora.read_chip(self._file(f"chip_cdn_{split}.csv"), split)

    def base(self) -> Base:
        return corpora.read_chip_base(self._file("code.txt"))

    def _file(self, name: str) -> Path:
        return self.path / name if self.path else next(s for s in self.sources if name in s.path).fetch()


class Nerel(Dataset[Document, Links]):
    splits = ("train", "dev", "test")
    dev_split, default_split = "dev", "test"
    source = nerel.SOURCE

    def read(self, split: str) -> Examples[Document, Links]:
        articles = self._articles(split)
        if malformed := [where for article in articles for where in article.malformed]:
            log.warning("Left out %d malformed links: %s", len(malformed), "; ".join(malformed))
        return Examples([a.document for a in articles], {a.document.id: a.gold for a in articles if a.gold})

    def base(self) -> Base:
        return corpora.nerel_base(self._articles("train"), [*self._articles("dev"), *self._articles("test")])

    def _articles(self, split: str) -> list[corpora.Article]:
        return list(map(corpora.read_nerel, nerel.annotation_files(self.path or self.source.fetch(), split)))


class Ccks2019(Dataset[Document, Links]):
    """The first four fifths of the texts are train. An entity that they lack is NIL in the rest."""

    splits = ("train", "test", "test-ambiguous")
    default_split = "test"
    source = Remote(
        "EduKgs/entity_linking",
        "66c80ceda5834ea808a8743dcfbc064338887f11",
        "entity_sort/data/train.json",
        "7ce48a184de10b9a9eabacae8a300274ab99d230ef2b9549241b2352666eaea0",
    )

    def read(self, split: str) -> Examples[Document, Links]:
        every = corpora.read_ccks(self.path or self.source.fetch())
        train = every.select(every.inputs[: len(every.inputs) * 4 // 5])
        if split == "train":
            return train
        test, entities = every.select(every.inputs[len(train.inputs) :]), corpora.entities_by_name(train)
        known = {entity for named in entities.values() for entity in named}
        gold: dict[str, Links] = {}
        for document in test.inputs:
            for mention in document.mentions:
                if split == "test" or len(entities.get(document.name(mention), ())) > 1:
                    link = test.gold[document.id][mention.id]
                    gold.setdefault(document.id, {})[mention.id] = link if link.entity in known else Link(NIL)
        return Examples(
            [document for document in test.inputs if split == "test" or document.id in gold], gold
        )

    def base(self) -> Base:
        return corpora.ccks_base(self.read("train"))


class Nlpcc2014(Dataset[Document, Links]):
    """The organisers give the files out, so the user names a folder of them."""

    splits = ("train", "test")
    default_split = "test"

    def read(self, split: str) -> Examples[Document, Links]:
        return read_examples(self._file(split))

    def base(self) -> Base:
        return read_base(self._file("kb"))

    def _file(self, stem: str) -> Path:
        layout = "a folder with train.xml, test.xml and kb.xml"
        if not self.path:
            raise UserError(
                f"dataset={self.name} has no download. Name your copy with dataset.path=: {layout}."
            )
        files = [file for file in self.path.glob("*") if file.name.lower().partition(".")[0] == stem]
        if len(files) != 1:
            raise UserError(
                f"dataset.path={self.path} has {len(files)} files named {stem}.*. It should be {layout}. "
                "Or name the files with train_file=, input=, gold= and kb=."
            )
        return files[0]


class Sample(BundledSample[Document, Links]):
    default_split = "test"

    def read(self, split: str) -> Examples[Document, Links]:
        return read_examples(self.file(f"{split}.jsonl"))

    def base(self) -> Base:
        return read_base(self.file("kb.jsonl"))
