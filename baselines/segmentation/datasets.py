"""The named segmentation data sets."""

from pathlib import Path

from baselines.core.errors import UserError
from baselines.core.interfaces import Dataset, Examples
from baselines.corpora.sample import BundledSample
from baselines.corpora.treebanks import LICENCES, SOURCES
from baselines.segmentation.formats.reading import read_examples
from baselines.segmentation.naeval import naevals_form
from baselines.segmentation.segments import Segmentation, Text


class Treebank(Dataset[Text, Segmentation]):
    """`test` is the test file as running text, and `all` adds the texts that Naeval cuts from it."""

    train_split = "dev"  # the only other file that we pin
    default_split = "all"
    all_includes_training = False

    def __init__(self, name: str, path: str | None = None) -> None:
        super().__init__(name, path)
        self.licence, self.splits = LICENCES[name], (*SOURCES[name], "all")

    def read(self, split: str) -> Examples[Text, Segmentation]:
        file = self._file("test" if split == "all" else split)
        if not (examples := read_examples(file)).inputs:
            raise UserError(f"{file} has no sentences. Check that it is the right file.")
        return naevals_form(examples) if split == "all" else examples

    def _file(self, part: str) -> Path:
        if not self.path:
            return SOURCES[self.name][part].fetch()
        if not self.path.is_dir():
            if part != "test":  # or a run would be scored on its training data, with no warning
                raise UserError(
                    f"dataset.path={self.path} is no folder, so it stands for the test file alone. "
                    "Train on a file with train_file=, or score it with gold=."
                )
            return self.path
        if len(files := list(self.path.glob(f"*{part}.conllu"))) != 1:
            raise UserError(f"{self.path} has {len(files)} files named *{part}.conllu. It must have one.")
        return files[0]


class Sample(BundledSample[Text, Segmentation]):
    def read(self, split: str) -> Examples[Text, Segmentation]:
        return read_examples(self.file(f"{split}.conllu"))
