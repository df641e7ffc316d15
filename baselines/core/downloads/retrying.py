"""Trying a download again when the server is busy or the connection drops."""

import logging
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")
BUSY_STATUSES = (408, 429, 500, 502, 503, 504)
PAUSE_SECONDS = (1, 2, 4, 8)
MAX_PAUSE_SECONDS = 120  # Retry-After could ask for a day

log = logging.getLogger(__name__)


def with_retries(download: Callable[[], T], dropped: tuple[type[Exception], ...] = ()) -> T:
    """Call `download` until it succeeds. `dropped` are the errors by which its client reports a lost link."""
    for pause in PAUSE_SECONDS:
        try:
            return download()
        except Exception as error:
            # The Hub client wraps a busy server's error in one of its own.
            response = getattr(error, "response", getattr(error.__cause__, "response", None))
            is_busy = response is not None and response.status_code in BUSY_STATUSES
            if not (is_busy or isinstance(error, dropped)):
                raise
            asked = response.headers.get("Retry-After", "") if response is not None else ""
            seconds = min(int(asked), MAX_PAUSE_SECONDS) if asked.isdecimal() else pause
            reason = "The server is busy" if is_busy else "The connection failed"
            log.warning("%s. Trying the download again in %d s.", reason, seconds)
            time.sleep(seconds)
    return download()
