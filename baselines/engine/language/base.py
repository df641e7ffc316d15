"""The base model that a run names, since it is too large to hold."""

from pathlib import Path
from typing import NamedTuple, Self

from baselines.core.stored import reading_versioned, write_versioned

FILE, FORMAT_VERSION = "base_model.json", 1
ADAPTERS = "adapter_model.safetensors"


class Base(NamedTuple):
    name: str  # a Hub id, or a folder's absolute path
    commit: str | None  # pins the first
    fingerprint: str | None  # and this the second

    @classmethod
    def of(cls, folder: Path) -> Self | None:
        if not (folder / FILE).exists():
            return None
        with reading_versioned(folder / FILE, FORMAT_VERSION) as stored:
            return cls(**stored)

    @property
    def is_folder(self) -> bool:
        return self.fingerprint is not None

    def save(self, folder: Path) -> None:
        write_versioned(folder / FILE, FORMAT_VERSION, self._asdict())
