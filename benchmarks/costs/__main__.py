"""Time each task's ready system and trained default beside its floor, and print a Markdown table.

python -m benchmarks.costs --runs runs/costs ner parsing xlsx
"""

import argparse
import os
import statistics
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from benchmarks.costs.bench import Bench, Unloadable
from benchmarks.costs.corners import CORNERS
from benchmarks.costs.systems import SYSTEMS, Pair, System, cells, describe

HEADER = ("System", "File", "Command, one", "Command, file", "`load`, one (ms)", "`load`, file")
SCALES = (1, 1, 1000, 1)


def cell(rounds: Sequence[Pair], scale: int = 1) -> str:
    """The ratio is taken within each round, since a shared machine's speed drifts."""
    ours, floor = map(statistics.median, zip(*rounds, strict=True))
    times = "/".join(f"{float(f'{scale * seconds:.3g}'):g}" for seconds in (ours, floor))
    return f"{times} ({statistics.median(a / b for a, b in rounds):.2f})"


def system_row(bench: Bench, system: System) -> list[str]:
    rounds = [cells(bench, system) for _ in range(bench.rounds)]
    return [describe(bench, system), *map(cell, zip(*rounds, strict=True), SCALES)]


def corner_row(bench: Bench, name: str) -> list[str]:
    rounds = [CORNERS[name].measure(bench) for _ in range(bench.rounds)]
    pairs = [found.pair for found in rounds]
    return [", ".join(filter(None, [cell(pairs) if all(map(all, pairs)) else "", rounds[-1].note]))]


def table(header: Sequence[str], rows: Mapping[str, Callable[[], list[str]]]) -> Iterator[str]:
    """Yield each line as soon as it is measured."""
    if rows:
        yield f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|"
    for title, measure in rows.items():
        try:
            found = measure()
        except Unloadable as error:
            found = [f"`{error}` cannot be loaded", *[""] * (len(header) - 2)]
        yield f"| {' | '.join([title, *found])} |"


def main(argv: Sequence[str] | None = None) -> None:
    names = [*dict.fromkeys(system.task for system in SYSTEMS), *CORNERS]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rows", nargs="*", help=f"by default, all of: {' '.join(names)}")
    parser.add_argument("--runs", type=Path, default="runs/costs", help="keeps the trained runs for reuse")
    parser.add_argument("--only", choices=["ready", "trained"], help="of a task's two systems")
    parser.add_argument("--size", type=float, default=1, help="times the usual size of the large files")
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--device", default="auto")
    parser.add_argument("--cpu-time", action="store_true", help="for one thread of a busy machine")
    options = parser.parse_args(argv)
    if unknown := set(options.rows) - set(names):
        parser.error(f"there is no row {min(unknown)}. Choose from: {' '.join(names)}")
    chosen = options.rows or names
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(
            options.runs.absolute(),
            Path(scratch),
            options.size,
            options.rounds,
            options.device,
            options.cpu_time,
        )
        systems = [s for s in SYSTEMS if s.task in chosen and options.only in (None, s.kind)]
        clock, threads = "CPU" if options.cpu_time else "wall", os.environ.get("OMP_NUM_THREADS", "unset")
        print(f"Ours/the floor (their ratio), in {clock} seconds. OMP_NUM_THREADS is {threads}.")
        for line in table(HEADER, {s.title: partial(system_row, bench, s) for s in systems}):
            print(line, flush=True)
        corners = {c.title: partial(corner_row, bench, n) for n, c in CORNERS.items() if n in chosen}
        for line in table(("Work", "Cost"), corners):
            print(line, flush=True)


if __name__ == "__main__":
    main()
