"""Putting off SIGTERM and Ctrl-C until the loop can save."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

from baselines.core.errors import Interrupted

# submitit handles this by putting the job back in Slurm's queue. It gets it once the run is saved.
REQUEUE = getattr(signal, "SIGUSR2", None)


class StopRequest:
    """Notes the first signal in `signal_number`. A second Ctrl-C stops at once."""

    def __init__(self) -> None:
        self.signal_number = 0
        self._previous: dict[int, Any] = {}
        self._at_once = self._requeues = False

    def __enter__(self) -> Self:
        if threading.current_thread() is threading.main_thread():  # no other thread may set a handler
            numbers = [signal.SIGINT, signal.SIGTERM]
            numbers += [REQUEUE] if REQUEUE and callable(signal.getsignal(REQUEUE)) else []
            self._previous = {number: signal.signal(number, self._note) for number in numbers}
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._previous.items():
            signal.signal(number, handler)
        if REQUEUE and self._requeues:
            signal.raise_signal(REQUEUE)

    @contextmanager
    def at_once(self) -> Iterator[None]:
        """Let a signal end work that is long and has nothing to save."""
        self._at_once = True
        try:
            if self.signal_number:
                self._note(self.signal_number, None)
            yield
        finally:
            self._at_once = False

    def _note(self, number: int, _frame: object) -> None:
        insists = self.signal_number and number == signal.SIGINT
        self.signal_number = self.signal_number or number
        self._requeues |= number == REQUEUE  # Slurm sends SIGTERM as well, before it or after
        if self._at_once:
            raise Interrupted(
                "Stopped. This baseline takes no steps, so resume= starts its work again.", self.signal_number
            )
        if insists:
            raise KeyboardInterrupt
