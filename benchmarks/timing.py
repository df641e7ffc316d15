"""Timing several ways of doing one job, side by side."""

import multiprocessing
import os
import statistics
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor, wait
from contextlib import ExitStack
from typing import Any, NamedTuple

Work = Callable[[], Any]
OURS = "ours"

_work: Work
_started: float
_context: Any = multiprocessing.get_context("spawn")


class Race(NamedTuple):
    seconds: dict[str, list[float]]
    results: dict[str, Any]

    def rate(self, name: str, units: float) -> str:
        return spread([units / seconds for seconds in self.seconds[name]])

    def ratio(self, quicker: str, slower: str) -> str:
        """Within each round, since a shared machine's speed drifts."""
        return spread([b / a for a, b in zip(self.seconds[quicker], self.seconds[slower], strict=True)])


def spread(values: Sequence[float]) -> str:
    digits = 0 if statistics.median(values) >= 100 else 2
    return "{1:,.{0}f} ({2:,.{0}f}–{3:,.{0}f})".format(
        digits, statistics.median(values), min(values), max(values)
    )


def import_once(modules: Sequence[str]) -> None:
    """Fork later workers from one process that has these modules. Importing is most of their start-up."""
    global _context
    os.environ["PYTORCH_NVML_BASED_CUDA_CHECK"] = "1"  # so that asking for a GPU does not start CUDA there
    _context = multiprocessing.get_context("forkserver")
    _context.set_forkserver_preload(list(modules))


def race(ways: Mapping[str, Callable[[], Work]], rounds: int, *, warm_up: bool = True) -> Race:
    """Set each way up in its own process, so that none gains from what another does to the allocator.

    They run one at a time, in alternating order. With `warm_up`, a first call is not timed.
    """
    os.environ.update(TQDM_DISABLE="1")  # the workers' bars would break up the figures
    outcome = Race({name: [] for name in ways}, {})
    with ExitStack() as stack:
        workers = {name: stack.enter_context(ProcessPoolExecutor(1, _context)) for name in ways}
        # A worker imports its way's module on receiving it. They all do that at once; `id` is a no-op.
        wait([workers[name].submit(id, set_up) for name, set_up in ways.items()])
        for name, set_up in ways.items():
            workers[name].submit(_set_up, set_up, warm_up).result()
        for number in range(rounds):
            for name in list(ways)[:: -1 if number % 2 else 1]:
                seconds, outcome.results[name] = workers[name].submit(_time).result()
                outcome.seconds[name].append(seconds)
    return outcome


def _set_up(set_up: Callable[[], Work], warm_up: bool) -> None:
    global _work
    _work = set_up()
    if warm_up:
        _work()
    _free_gpu()


def start_clock() -> None:
    """Work may call this again, so that its own set-up is not timed."""
    global _started
    _started = time.perf_counter()


def _time() -> tuple[float, Any]:
    """Work ends by reading a result, which waits for a GPU."""
    start_clock()
    result = _work()
    seconds = time.perf_counter() - _started
    _free_gpu()
    return seconds, result


def _free_gpu() -> None:
    """The next way needs the memory that this one has cached."""
    if torch := sys.modules.get("torch"):
        torch.cuda.empty_cache()
