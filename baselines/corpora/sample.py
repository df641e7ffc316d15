"""The data set `sample`, which each task ships in its folder."""

import inspect
from pathlib import Path

from baselines.core.interfaces import Dataset, Input, Output


class BundledSample(Dataset[Input, Output]):
    """Model-written and model-labelled: enough to try the commands, too little to measure with."""

    licence = "MIT"
    splits: tuple[str, ...] = ("train", "dev", "test")
    dev_split: str | None = "dev"
    default_split = "dev"

    def file(self, name: str) -> Path:
        return (self.path or Path(inspect.getfile(type(self))).with_name("sample")) / name
