"""Natasha's slovnet, to be scored and timed beside our parser. Its parses are not always trees."""

import shutil
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError
from baselines.core.interfaces import Baseline, Examples
from baselines.corpora.navec import NEWS, in_natasha, lacks_extra
from baselines.parsing.records import Analysis, Passage, Trees, by_passage, feats_text

# Its weights ship in the natasha package, which we need not import.
FILES = {
    "navec.tar": NEWS,
    "morph.tar": "data/model/slovnet_morph_news_v1.tar",
    "syntax.tar": "data/model/slovnet_syntax_news_v1.tar",
}
NAME = "baseline=slovnet"
MAX_WORDS = 1000  # in a sentence; its memory grows with the square of this


class Slovnet(Baseline[Passage, Trees]):
    needs_training = learns_from_gold = uses_runtime = False

    def __init__(self) -> None:
        super().__init__()
        self._files: dict[str, Path] = {}
        self._tagger: Any
        self._parser: Any

    def prepare(self, train: Examples[Passage, Trees]) -> None:
        if not self._files:
            self._open({name: in_natasha(path, NAME) for name, path in FILES.items()})
            self.revisions["natasha"] = version("natasha")

    def predict(self, inputs: Sequence[Passage], runtime: object) -> dict[str, Trees]:
        for passage in inputs:
            if (size := max(map(len, passage.words), default=0)) > MAX_WORDS:
                raise UserError(
                    f"The input {passage.id} has a sentence of {size:,} words, and slovnet takes at most "
                    f"{MAX_WORDS:,}. Split it, or use baseline=biaffine."
                )
        # slovnet would take a word that is spelt like its padding for padding, and drop it.
        sentences = [
            ["<unk>" if w.lower() == "<pad>" else w for w in words]
            for passage in inputs
            for words in passage.words
        ]
        markups = zip(self._tagger.map(sentences), self._parser.map(sentences), strict=True)
        return by_passage(inputs, (tuple(map(_analysis, tags.tokens, arcs.tokens)) for tags, arcs in markups))

    def save(self, folder: Path) -> None:
        for name, path in self._files.items():
            shutil.copyfile(path, folder / name)

    def load(self, folder: Path) -> None:
        self._open({name: folder / name for name in FILES})

    def _open(self, files: dict[str, Path]) -> None:
        try:
            from navec import Navec
            from slovnet import Morph, Syntax
        except ImportError:
            raise lacks_extra(NAME) from None
        self._files, vectors = files, Navec.load(files["navec.tar"])
        self._tagger = Morph.load(files["morph.tar"]).navec(vectors)
        self._parser = Syntax.load(files["syntax.tar"]).navec(vectors)


def _analysis(tag: Any, arc: Any) -> Analysis:
    return Analysis(tag.pos, feats_text(tag.feats), int(arc.head_id), arc.rel)
