"""The requests that wait for the model. The HTTP thread adds them, and the model's takes them in batches."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, NamedTuple

from baselines.workflows.serving.guards import Refusal
from baselines.workflows.serving.messages import Query

LINGER_SECONDS = 0.005  # clients that were answered together send again at nearly the same time
WAKE_SECONDS = 0.5  # on Windows, Ctrl-C does not end a wait
STOPPING = "The server is stopping."


class Job(NamedTuple):
    query: Query
    present: Callable[[Any, Any], Any]  # makes an input's part of the reply, of it and its prediction
    reply: Future[list[Any]]


class WaitingRequests:
    def __init__(self, size: int, batch_texts: int) -> None:
        self._size, self._batch_texts = size, batch_texts
        self._jobs, self._taken = deque[Job](), list[Job]()
        self._changed, self._is_closed = threading.Condition(), False

    def __len__(self) -> int:
        with self._changed:
            self._jobs = deque(job for job in self._jobs if not job.reply.cancelled())  # their clients left
            return len(self._jobs)

    def add(self, job: Job) -> None:
        with self._changed:
            if self._is_closed:
                raise Refusal(503, STOPPING)
            if len(self) >= self._size:
                raise Refusal(503, f"The queue is full, at queue_size={self._size}. Try again soon.")
            self._jobs.append(job)
            self._changed.notify()

    def take(self) -> list[Job]:
        """Wait for a batch. Give none once closed. A lone client never waits for company."""
        with self._changed:
            had_company, self._taken, texts = len(self._taken) > 1, [], 0
            while texts < self._batch_texts and not self._is_closed:
                if self._jobs:
                    if (job := self._jobs.popleft()).reply.set_running_or_notify_cancel():
                        self._taken.append(job)
                        texts += len(job.query.texts) or 1
                elif not self._taken:
                    self._changed.wait(WAKE_SECONDS)
                elif not ((had_company or len(self._taken) > 1) and self._changed.wait(LINGER_SECONDS)):
                    break
            return [] if self._is_closed else self._taken

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify()

    def refuse_unanswered(self) -> None:
        """It is for the model's thread, after `close`."""
        waiting = [job for job in self._jobs if job.reply.set_running_or_notify_cancel()]
        for job in (*self._taken, *waiting):
            if not job.reply.done():
                job.reply.set_exception(Refusal(503, STOPPING))
