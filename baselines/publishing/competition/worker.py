"""A process that does work on strangers' files, and is killed if that takes too much time or memory."""

import gc
import logging
import os
import signal
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import Any, Generic, NamedTuple, NoReturn, TypeVar

import psutil

from baselines.core.errors import UserError

POLL_SECONDS = 0.01
PATIENCE = 10  # on a busy machine, the clock may run this many times as fast as the processor's time
MAX_WARNINGS, MAX_CHARACTERS = 20, 3000

Result = TypeVar("Result")
Owner = TypeVar("Owner")


class Limits(NamedTuple):
    seconds: float  # of processor time
    megabytes: float  # beyond what the command holds already


class Worker(Generic[Owner]):
    """A fork has `owner` and its gold with no copying. It is watched, as macOS ignores RLIMIT_AS.

    It must not use torch, whose threads and CUDA do not survive a fork.
    """

    def __init__(self, owner: Owner, limits: Limits) -> None:
        if not hasattr(os, "fork"):
            raise UserError("This system cannot limit what a submission takes. On Windows, use WSL.")
        self._owner, self._limits = owner, limits
        self._child: tuple[psutil.Process, Connection] | None = None

    def call(
        self, method: Callable[..., Result], *arguments: object, rephrase: Callable[[str], str]
    ) -> Result:
        """Run a method of the owner. Whatever goes wrong is a `UserError`, and the next call starts clean.

        `rephrase` is applied to that error and to each warning.
        """
        process, pipe = self._child = self._child or self._start()
        try:
            pipe.send((method, arguments))
            self._watch(process, pipe)
            result, logged = pipe.recv()
            if self._megabytes(process) > self._limits.megabytes / 4:  # the next file must not pay for it
                self.close()
        except (EOFError, OSError, psutil.Error):
            self.close()
            raise UserError("Reading it crashed. Save it again, as UTF-8 text.") from None
        except BaseException:
            self.close()
            raise
        for name, level, message in logged:
            logging.getLogger(name).log(level, "%s", rephrase(message))
        if isinstance(result, UserError):
            raise UserError(rephrase(str(result)))
        return result  # type: ignore[no-any-return]

    def close(self) -> None:
        if self._child:
            (process, pipe), self._child = self._child, None
            pipe.close()
            with suppress(psutil.Error, ChildProcessError):
                process.kill()
                os.waitpid(process.pid, 0)

    def _start(self) -> tuple[psutil.Process, Connection]:
        ours, theirs = Pipe()
        with warnings.catch_warnings(action="ignore"):  # of other threads, which the fork does not need
            pid = os.fork()
        if not pid:
            ours.close()
            self._serve(theirs)
        theirs.close()
        process = psutil.Process(pid)
        self._bytes_at_start = process.memory_info().rss
        return process, ours

    def _megabytes(self, process: psutil.Process) -> float:
        return float(process.memory_info().rss - self._bytes_at_start) / 1e6

    def _watch(self, process: psutil.Process, pipe: Connection) -> None:
        (seconds, megabytes), began, before = self._limits, time.monotonic(), sum(process.cpu_times()[:2])
        is_ready = False
        while not is_ready:
            is_ready = pipe.poll(POLL_SECONDS)
            spent = max(sum(process.cpu_times()[:2]) - before, (time.monotonic() - began) / PATIENCE)
            if spent > seconds:
                raise UserError(f"It takes over the limit of {seconds:,.3g} seconds (max_seconds).")
            if self._megabytes(process) > megabytes:
                raise UserError(f"It takes over the limit of {megabytes:,.0f} MB (max_memory_megabytes).")

    def _serve(self, pipe: Connection) -> NoReturn:
        try:
            gc.freeze()  # collecting would copy the parent's memory, and could free what it has on a GPU
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            log = logging.getLogger("baselines")
            log.handlers, log.propagate = [kept := _KeptLog()], False
            while True:
                method, arguments = pipe.recv()
                signal.alarm(int(min(2 * PATIENCE * self._limits.seconds, 1e9)) + 1)  # if the parent dies
                kept.lines = []
                try:
                    result = method(self._owner, *arguments)
                except Exception as error:
                    result = as_refusal(error)
                signal.alarm(0)
                pipe.send((result, kept.lines))
        finally:
            os._exit(0)


def as_refusal(error: Exception) -> UserError:
    return UserError(str(error)[: 10 * MAX_CHARACTERS] if isinstance(error, UserError) else f"{error!r:.200}")


class _KeptLog(logging.Handler):
    lines: list[Any]

    def emit(self, record: logging.LogRecord) -> None:
        if len(self.lines) < MAX_WARNINGS:
            self.lines.append((record.name, record.levelno, record.getMessage()[:MAX_CHARACTERS]))
