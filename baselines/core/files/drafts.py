"""The folders in which outputs are written until they are whole, and removing those of killed commands."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

DRAFT_PREFIX = ".partial-"
HELD = ".held"  # a file that the writer keeps locked. The system lifts the lock however the writer dies.


@contextmanager
def draft_folder(parent: Path) -> Iterator[Path]:
    remove_abandoned(parent)
    with (
        tempfile.TemporaryDirectory(None, DRAFT_PREFIX, parent, True) as scratch,
        open(new := Path(scratch, f"{HELD}.new"), "wb") as file,
    ):
        with suppress(OSError):  # not every file system has locks
            _lock(file)
            new.rename(new.with_name(HELD))  # only now, or another command could find it unlocked
        yield Path(scratch)


def remove_abandoned(parent: Path) -> None:
    for held in parent.glob(f"{DRAFT_PREFIX}*/{HELD}"):
        with suppress(OSError):  # it is in use, gone already, or another user's
            with open(held, "r+b") as file:
                _lock(file)
            shutil.rmtree(held.parent)


def _lock(file: IO[bytes]) -> None:
    """A bundle's scoring program writes too, and has no `filelock`."""
    if sys.platform == "win32":
        raise OSError("Windows has no flock.")
    import fcntl

    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
