"""The models and vectors that the package natasha ships, which we need not import."""

import shutil
from abc import abstractmethod
from collections.abc import Mapping
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from baselines.core.errors import UserError
from baselines.core.interfaces import Baseline, Examples, Input, Output

NEWS_VECTORS = "data/emb/navec_news_v1_1B_250K_300d_100q.tar"


def in_natasha(path: str) -> Path:
    if not ((spec := find_spec("natasha")) and spec.origin):
        raise UserError(f"{Path(path).name} comes with the package natasha. Run: pip install natasha")
    return Path(spec.origin).parent / path


class NatashaModel(Baseline[Input, Output]):
    """A run keeps a copy of the files, so that a new release of the package does not change its answers."""

    needs_training = learns_from_gold = uses_runtime = False
    files: Mapping[str, str]  # a name in the run -> the path in the package
    _paths: Mapping[str, Path] = {}

    @abstractmethod
    def open(self, paths: Mapping[str, Path]) -> None: ...

    def prepare(self, train: Examples[Input, Output]) -> None:
        if not self._paths:
            self._paths = {name: in_natasha(path) for name, path in self.files.items()}
            self.open(self._paths)
            self.revisions["natasha"] = version("natasha")

    def save(self, folder: Path) -> None:
        for name, path in self._paths.items():
            shutil.copyfile(path, folder / name)

    def load(self, folder: Path) -> None:
        self._paths = {name: folder / name for name in self.files}
        self.open(self._paths)
