"""The files of a folder and of its subfolders."""

import logging
from collections.abc import Collection, Iterable
from pathlib import Path

from baselines.core.errors import some
from baselines.core.reading import CLUTTER

log = logging.getLogger(__name__)


def contents(folder: Path) -> list[Path]:
    """Leave out hidden files. A link to a folder is listed but not followed: it may lead in a circle."""
    found = (path for path in sorted(folder.rglob("*")) if path.is_symlink() or not path.is_dir())
    return [path for path in found if not CLUTTER.search(path.relative_to(folder).as_posix())]


def warn_of_unread(folder: Path, paths: Iterable[Path], read: Collection[Path], kinds: str) -> None:
    if others := [path.relative_to(folder).as_posix() for path in paths if path not in read]:
        log.warning(
            "%s: left out %s. In a folder, only %s files are read.", folder, some(others, show=str), kinds
        )
