"""Replies, kept in the user's cache folder as they come, so that none is paid for twice."""

import json
import logging
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

from baselines.core.digests import digest
from baselines.core.downloads.sources import cache_folder
from baselines.core.errors import UserError
from baselines.engine.language.chat import Generator, Reply, Request

FORMAT_VERSION = 1
LOCK_SECONDS = 60

log = logging.getLogger(__name__)


def replies_to(requests: Sequence[Request], generator: Generator, runtime: Any) -> dict[Request, Reply]:
    """A request is stored only as its hash."""
    found, lock = dict[Request, Reply](), threading.Lock()
    with _database(generator.identity(runtime)) as database:
        for request in requests:
            for (stored,) in database.execute("SELECT reply FROM replies WHERE key = ?", [digest(request)]):
                found[request] = Reply(*json.loads(stored))
        if found:
            log.info("%d of %d replies are in the cache.", len(found), len(requests))

        def keep(request: Request, reply: Reply) -> None:
            found[request] = reply
            if reply.is_lasting:
                with lock, database:
                    database.execute(
                        "REPLACE INTO replies VALUES (?, ?)", [digest(request), json.dumps(reply)]
                    )

        if missing := [request for request in requests if request not in found]:
            generator.generate(missing, runtime, keep)
    return found


@contextmanager
def _database(identity: object) -> Iterator[sqlite3.Connection]:
    file = cache_folder("replies") / f"{FORMAT_VERSION}-{digest(identity)[:32]}.sqlite"
    file.parent.mkdir(0o700, parents=True, exist_ok=True)  # replies quote the user's texts
    try:
        with closing(sqlite3.connect(file, LOCK_SECONDS, check_same_thread=False)) as database:
            database.execute("PRAGMA synchronous = OFF")  # a killed job still loses nothing
            database.execute("CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, reply TEXT)")
            yield database
    except sqlite3.Error as error:
        raise UserError(
            f"Replies cannot be kept in {file}: {error}. Make room, delete it, or add cache_outputs=false."
        ) from None
