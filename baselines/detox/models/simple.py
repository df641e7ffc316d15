"""The baselines that any system must beat."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import regex

from baselines.core.downloads.sources import Remote
from baselines.core.errors import UserError
from baselines.core.files.source import Source
from baselines.core.interfaces import Baseline, Download, Stateless
from baselines.core.reading import read_lines
from baselines.core.settings import File, Role
from baselines.core.writing import write_text
from baselines.detox.comments import Comment, Comments, Rewrite, one_line

LEXICON = Remote(
    "s-nlp/rudetoxifier",
    "aef59899fb99c8da77d4bd6dc69c9c88607e7b6e",
    "data/train/MAT_FINAL_with_unigram_inflections.txt",
    "4aa36196fd6168e5d2d503114a6ba1c4ec018e38a3d359b109806fa11be4ba6e",
)
PUNCTUATION = regex.compile(r"(?!\b-\b)\p{P}")  # a hyphen within a word is a part of it


class Copy(Stateless[Comment, Rewrite]):
    def predict(self, inputs: Sequence[Comment], runtime: object) -> dict[str, Rewrite]:
        return {comment.id: one_line(comment.text) for comment in inputs}


class Delete(Baseline[Comment, Rewrite]):
    needs_training = learns_from_gold = uses_runtime = False

    def __init__(self, lexicon: Annotated[File, Role.FIXED] = None) -> None:
        super().__init__()
        self._path = lexicon
        self._obscene: set[str] = set()

    def downloads(self) -> list[Download]:
        return [] if self._path else [LEXICON]

    def prepare(self, train: Comments) -> None:
        if not self._obscene:
            self._read(Source.of(self._path) if self._path else LEXICON.fetch(setting="baseline.lexicon"))

    def predict(self, inputs: Sequence[Comment], runtime: object) -> dict[str, Rewrite]:
        words = {comment.id: PUNCTUATION.sub(" ", comment.text).split() for comment in inputs}
        return {id: " ".join(w for w in text if w.lower() not in self._obscene) for id, text in words.items()}

    def save(self, folder: Path) -> None:
        write_text(folder / "lexicon.txt", (f"{word}\n" for word in sorted(self._obscene)))

    def load(self, folder: Path) -> None:
        self._read(folder / "lexicon.txt")

    def _read(self, path: Path) -> None:
        self._obscene = {line.strip().lower() for _, line in read_lines(path)}
        if not any(PUNCTUATION.sub(" ", line).split() == [line] for line in self._obscene):
            raise UserError(f"{path} has no line that is one word. Write a word on each line.")
