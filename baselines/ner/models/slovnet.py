"""Natasha's slovnet, a small tagger of Russian news that needs no training."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from baselines.corpora.natasha import NEWS_VECTORS, NatashaModel
from baselines.ner.spans import Document, Span, Spans

FILES = {
    "navec.tar": NEWS_VECTORS,
    "slovnet.tar": "data/model/slovnet_ner_news_v1.tar",
}


class Slovnet(NatashaModel[Document, Spans]):
    files = FILES
    types = ("LOC", "ORG", "PER")
    _tagger: Any

    def predict(self, inputs: Sequence[Document], runtime: object) -> dict[str, Spans]:
        written = [document for document in inputs if document.text.strip()]  # it fails on blank text
        predictions: dict[str, Spans] = {document.id: () for document in inputs}
        for document in written:  # one at a time, as Naeval asks it
            spans = self._tagger(document.text).spans
            predictions[document.id] = tuple(Span(span.start, span.stop, span.type) for span in spans)
        return predictions

    def open(self, paths: Mapping[str, Path]) -> None:
        from navec import Navec
        from slovnet import NER

        self._tagger = NER.load(paths["slovnet.tar"]).navec(Navec.load(paths["navec.tar"]))
