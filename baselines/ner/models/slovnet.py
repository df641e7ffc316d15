"""Natasha's slovnet, a small tagger of Russian news that needs no training."""

import shutil
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from baselines.core.interfaces import Baseline, Examples
from baselines.corpora.vectors.navec import NEWS, in_natasha
from baselines.ner.spans import Document, Span, Spans

# Its weights ship in the natasha package, which we need not import.
FILES = {
    "navec.tar": NEWS,
    "slovnet.tar": "data/model/slovnet_ner_news_v1.tar",
}
NAME = "baseline=slovnet"


class Slovnet(Baseline[Document, Spans]):
    needs_training = learns_from_gold = uses_runtime = False

    def __init__(self) -> None:
        super().__init__()
        self._files: dict[str, Path] = {}
        self._tagger: Any

    def prepare(self, train: Examples[Document, Spans]) -> None:
        if not self._files:
            self._open({name: in_natasha(path, NAME) for name, path in FILES.items()})
            self.revisions["natasha"] = version("natasha")

    def predict(self, inputs: Sequence[Document], runtime: object) -> dict[str, Spans]:
        written = [document for document in inputs if document.text.strip()]  # it fails on blank text
        predictions: dict[str, Spans] = {document.id: () for document in inputs}
        for document in written:  # one at a time, as Naeval asks it
            spans = self._tagger(document.text).spans
            predictions[document.id] = tuple(Span(span.start, span.stop, span.type) for span in spans)
        return predictions

    def save(self, folder: Path) -> None:
        for name, path in self._files.items():
            shutil.copyfile(path, folder / name)

    def load(self, folder: Path) -> None:
        self._open({name: folder / name for name in FILES})

    def _open(self, files: dict[str, Path]) -> None:
        from navec import Navec
        from slovnet import NER

        self._files = files
        self._tagger = NER.load(files["slovnet.tar"]).navec(Navec.load(files["navec.tar"]))
