"""What a model has computed for each context, kept in the user's cache folder.

A model has one SQLite file, whose transactions let jobs share it and survive being killed.
"""

import hashlib
import logging
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from baselines.core.digests import digest
from baselines.core.downloads.sources import cache_folder
from baselines.corpora.vectors.packed_arrays import DamagedArray, packed, unpacked
from baselines.engine.runtime import Runtime

T = TypeVar("T")
Array = NDArray[np.float32]

FORMAT_VERSION = 2  # raise it when the same inputs come to give other arrays, or those are stored otherwise
LOCK_SECONDS = 60
DAMAGE = (
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_NOTADB,
    sqlite3.SQLITE_ERROR,
)  # the last is for a lost column
NOT_COMPUTING = ("_name_or_path", "architectures", "transformers_version", "dtype", "torch_dtype")

log = logging.getLogger(__name__)


class OutputCache:
    """The model must not change after the first call."""

    def __init__(self, model: Any) -> None:
        self._model, self.is_on = model, True

    def arrays(
        self,
        settings: object,
        inputs: Sequence[T],
        compute: Callable[[Sequence[T]], Array],
        runtime: Runtime,
        at_once: int = 512,
    ) -> Array:
        """Give what `compute(inputs)` does, a row for each input. Rows are saved `at_once` at a time.

        `settings` must hold all that decides a row, apart from the model, its input and the runtime.
        """
        if not (self.is_on and runtime.caches_outputs):
            return compute(inputs)
        keys = [digest([settings, runtime.device.type, runtime.precision, input]) for input in inputs]
        found = self._read(keys)
        missing = list(
            {key: input for key, input in zip(keys, inputs, strict=True) if key not in found}.items()
        )
        for start in range(0, len(missing), at_once):
            own_keys, own_inputs = zip(*missing[start : start + at_once], strict=True)
            self._write(new := dict(zip(own_keys, compute(own_inputs), strict=True)))
            found |= new
        return np.stack([found[key] for key in keys])

    @cached_property
    def _identity(self) -> str:
        """Hash the weights, not a name: a run holds a copy of its model, and a folder may be rewritten."""
        config = {
            key: value for key, value in self._model.config.to_dict().items() if key not in NOT_COMPUTING
        }
        found = hashlib.sha256(digest([transformers.__version__, config]).encode())
        for name, weight in self._model.named_parameters():
            if not name.startswith("pooler."):  # it is unused, and may be random
                found.update(weight.detach().cpu().contiguous().view(torch.uint8).numpy())
        return found.hexdigest()[:32]

    def _read(self, keys: Sequence[str]) -> dict[str, Array]:
        found = {}
        with self._forgiving(), self._database() as database:
            for key in keys:
                for (stored,) in database.execute("SELECT value FROM arrays WHERE key = ?", [key]).fetchall():
                    with suppress(DamagedArray, TypeError):  # it is then computed and written again
                        found[key] = unpacked(stored)
        return found

    def _write(self, arrays: dict[str, Array]) -> None:
        if self.is_on:
            with self._forgiving(), self._database() as database:
                rows = [(key, packed(array)) for key, array in arrays.items()]
                database.executemany("INSERT OR REPLACE INTO arrays VALUES (?, ?)", rows)

    @property
    def _file(self) -> Path:
        return cache_folder("outputs") / f"{FORMAT_VERSION}-{self._identity}.sqlite"

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        self._file.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self._file, timeout=LOCK_SECONDS)) as database, database:
            database.execute("CREATE TABLE IF NOT EXISTS arrays (key TEXT PRIMARY KEY, value BLOB)")
            yield database

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        """A damaged file is deleted, and the next write starts a new one. A full disk costs only time."""
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in DAMAGE:  # the high bits hold details
                with suppress(OSError):
                    self._file.unlink(missing_ok=True)
                    log.info("The cache %s was damaged. Building it again.", self._file)
                    return
            self.is_on = False
            message = "Going on without the cache in %s: %s. It is safe to delete that folder."
            log.warning(message, cache_folder("outputs"), error)
