"""The named NER data sets: where their files are, and how they are split."""

from abc import abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from baselines.core.downloads.sources import Remote
from baselines.core.errors import UserError
from baselines.core.interfaces import Dataset, Examples
from baselines.core.reading import read_text
from baselines.core.settings import File, Role
from baselines.corpora import nerel
from baselines.corpora.sample import BundledSample
from baselines.ner.formats import corpora, reading
from baselines.ner.formats.corpora import Labelled
from baselines.ner.formats.tools import brat
from baselines.ner.spans import NAEVAL, RUNNE, Document, Spans


class Corpus(Dataset[Document, Spans]):
    """A set that Naeval scores whole: `split=all`."""

    source: Remote | None = None
    variant = ""

    def read(self, split: str) -> Examples[Document, Spans]:
        if self.path:
            root: Path = self.path
        elif self.source:
            root = self.source.fetch()
        else:
            raise UserError(f"dataset={self.name} has no pinned download. Name your copy with dataset.path=.")
        if not root.exists():
            raise UserError(f"dataset.path={root}: no such file or folder. Check the path.")
        labelled = list(self.documents(root, split))
        if not labelled:
            raise UserError(f"{root} has no {self.name} documents for split={split}. See docs/ner.md.")
        gold = {document.id: spans for document, spans in labelled}
        return Examples([document for document, _ in labelled], gold, self.variant, NAEVAL)

    @abstractmethod
    def documents(self, root: Path, split: str) -> Iterable[Labelled]: ...


class FactRu(Corpus):
    licence = "MIT"
    submission_format = "factru"
    splits = ("dev", "test", "all")
    train_split = "dev"  # all that the shared task's participants had
    default_split = "dev"
    source = Remote(
        "dialogue-evaluation/factRuEval-2016",
        "dfe96237fce79fde13b2021d1938587e4ea3042e",
        "",
        "a5fba5789ef820afb3590cd524c811904279a1165f5a2a4c4f5dec75fc1119f0",
        ("*set/book_*.txt", "*set/book_*.spans", "*set/book_*.objects"),
    )

    def documents(self, root: Path, split: str) -> Iterable[Labelled]:
        parts = ("dev", "test") if split == "all" else (split,)
        files = (file for part in parts for file in sorted(root.glob(f"{part}set/book_*.txt")))
        return map(corpora.read_factru, files)


class Collection5(Corpus):
    """It has no official split. Ours makes dev of every tenth document in order of id, from the first."""

    licence = "CC BY-NC-SA 4.0"
    splits = ("train", "dev", "all")
    dev_split = default_split = "dev"
    source = Remote(
        "natasha/nerus",
        "8bdc28c5956e14eb39a17b7edfc3754b74d94307",
        "data/dumps/ne5.raw.jsonl.gz",
        "3f25d6b998745d760d4c3000053ff4c302d4db121ecaf7d2aa32b9f771be595b",
    )

    def documents(self, root: Path, split: str) -> Iterable[Labelled]:
        return corpora.read_collection5(root, lambda n: split in ("all", "train" if n % 10 else "dev"))


class Bsnlp(Corpus):
    splits = ("train", "test", "all")
    default_split = "test"
    source = Remote(
        "UL-FRI-Zitnik/BSNLP-2021-Shared-Task",
        "95796ee6027846c5edb13a2a9c96340b06fbd888",
        "data/challenge/2019",
        "70018096a2dfb11ae52b03c76cef24f67aac1ff4aeb6fcdbf6a80edfbde2b25a",
        ("train*/*/ru/*.*", "test/*/*/ru/*.*"),
    )

    def __init__(self, name: str, path: str | None = None, strip_mentions: bool = False) -> None:
        super().__init__(name, path)
        self._strip_mentions = strip_mentions
        self.variant = "mentions:stripped" if strip_mentions else ""

    def documents(self, root: Path, split: str) -> Iterable[Labelled]:
        for part in ("train", "test") if split == "all" else (split,):
            for folder in sorted(root.glob(f"{part}*/")):
                for raw in sorted(folder.glob("raw/**/ru/*.txt")):
                    out = folder / "annotated" / raw.relative_to(folder / "raw").with_suffix(".out")
                    id = f"{part}/{raw.stem}"
                    yield corpora.read_bsnlp(id, raw, out, strip_mentions=self._strip_mentions)


class Gareev(Corpus):
    splits = ("all",)
    train_split = default_split = "all"

    def documents(self, root: Path, split: str) -> Iterable[Labelled]:
        return map(corpora.read_gareev, sorted(root.rglob("*.iob")) if root.is_dir() else [root])


class WikiNer(Corpus):
    splits = ("all",)
    train_split = default_split = "all"

    def documents(self, root: Path, split: str) -> Iterable[Labelled]:
        return corpora.read_wikiner(root)


class Nerel(Dataset[Document, Spans]):
    splits = ("train", "dev", "test")
    dev_split, default_split = "dev", "test"
    source = nerel.SOURCE

    def read(self, split: str) -> Examples[Document, Spans]:
        return _read_nerel(self.path or self.source.fetch(), split)


class Runne(Dataset[Document, Spans]):
    """Its dev documents, with their gold, are NEREL's."""

    submission_format = "runne"
    splits = ("train", "dev", "test")
    dev_split, default_split = "dev", "test"
    sources = tuple(
        Remote(
            "dialogue-evaluation/RuNNE",
            "b595cff099db6fb1f45949eba7f9ba25f2882962",
            f"public_data/{file}",
            sha256,
        )
        for file, sha256 in {
            "train.jsonl": "eff27da719e7c1c1077685b1439c21a83a2fb8ee61d886d1364eb7a3a8234cec",
            "test.jsonl": "e6d7e53154286b7fba38ba3713b09b6cd0c5cad43c3906614bc8f5d282097882",
            "test_with_answers.jsonl": "166787db8c98dd8a5a6833f9a6160be1b300b2c6eec23634c4005794c02e9637",
        }.items()
    )

    def __init__(
        self, name: str, path: str | None = None, dev_path: Annotated[File, Role.FREE] = None
    ) -> None:
        super().__init__(name, path)
        self._dev_path = Path(dev_path) if dev_path else None

    def read(self, split: str) -> Examples[Document, Spans]:
        if split == "dev":
            return _read_nerel(self._dev_path or nerel.SOURCE.fetch("dataset.dev_path"), split, RUNNE)
        documents = list(reading.stream_documents(self._file(f"{split}.jsonl")))
        answers = self._file("test_with_answers.jsonl" if split == "test" else "train.jsonl")
        gold = reading.read_predictions(answers, documents)
        return Examples(documents, {d.id: tuple(sorted(gold[d.id])) for d in documents}, rules=RUNNE)

    def _file(self, name: str) -> Path:
        return self.path / name if self.path else next(s for s in self.sources if name in s.path).fetch()


def _read_nerel(root: Path, split: str, rules: str = "") -> Examples[Document, Spans]:
    documents, gold = [], {}
    for file in nerel.annotation_files(root, split):
        documents.append(Document(file.stem, text := read_text(file.with_suffix(".txt"))))
        gold[file.stem] = tuple(sorted(set(brat.read_spans(file, text))))
    return Examples(documents, gold, rules=rules)


class Wnut(Dataset[Document, Spans]):
    licence = "CC BY 4.0"
    splits = ("train", "dev", "test")
    dev_split, default_split = "dev", "test"
    sources = tuple(
        Remote("leondz/emerging_entities_17", "e52a2d2a71ac1a051ca2d532eef28653c5c02603", file, sha256)
        for file, sha256 in {
            "wnut17train.conll": "731820e13f71af324c6b55a1575ec2ce59fbaa2a0806f8f0400b98d56cd6a7a5",
            "emerging.dev.conll": "e053b752b8155113ca66e7db08af5f2f5f43ab993694e4774f1ec5bad42312d8",
            "emerging.test.annotated": "2aa79b764e56ec9264a1b30fdd9b70195bd00ff400b62edd8f399d5f13c178f0",
        }.items()
    )

    def read(self, split: str) -> Examples[Document, Spans]:
        source = self.sources[self.splits.index(split)]
        return reading.read_examples(self.path / source.path if self.path else source.fetch())


class Sample(BundledSample[Document, Spans]):
    def read(self, split: str) -> Examples[Document, Spans]:
        return reading.read_examples(self.file(f"{split}.jsonl"))
