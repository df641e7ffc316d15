"""What is slow to make and can be made again, kept in the user's cache folder."""

import logging
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from baselines.core.digests import digest
from baselines.core.downloads.sources import cache_folder
from baselines.core.writing import staged

T = TypeVar("T")

log = logging.getLogger(__name__)


def cached(
    kind: str,
    key: object,
    make: Callable[[], T],
    write: Callable[[T, Path], object],
    read: Callable[[Path], T],
) -> T:
    """`key` must tell the content of the sources and the version of the code. A folder appears only whole."""
    folder = cache_folder(kind) / digest(key)[:16]
    with suppress(OSError, ValueError, EOFError, sqlite3.Error):  # it is absent or damaged
        return read(folder)
    made = make()
    try:
        with staged(folder) as draft:
            draft.mkdir()
            write(made, draft)
    except (OSError, sqlite3.Error) as error:
        if not folder.exists():  # or else another job has just written it
            log.warning("Going on without the cache in %s, so the next start is slow too: %s", folder, error)
    return made
