"""A process that loads one model, ours or a floor, and times its calls. It imports nothing else."""

import json
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

Records = Sequence[dict[str, Any]]  # each has a text first, and then the keywords that go with it
Model = Callable[[Records], Sequence[Any]]


def ours(*settings: str) -> Model:
    import baselines

    model = baselines.load(*settings)

    def answers(records: Records) -> Sequence[Any]:
        columns = {key: [record[key] for record in records] for key in records[0]}
        return list(model(columns.pop(next(iter(columns))), **columns))

    return answers


def read(path: str | Path) -> list[Any]:
    with open(path, encoding="utf-8") as file:
        return list(map(json.loads, file))


def main(clock: str, small: str, large: str, output: str, function: str, *arguments: str) -> None:
    """`small` has the records of a call on each line. The first call is a command's work on one input."""
    now, is_ours = getattr(time, clock), function == "ours"
    model: Model = (ours if is_ours else resolve_name(f"benchmarks.costs.floors:{function}"))(*arguments)
    first, *others = read(small)
    model(first)
    started = now()
    for records in others:
        model(records)
    called = now()
    records = read(large)
    opened = now()
    answers = model(records)
    answered = now()
    if not is_ours:
        with open(output, "w", encoding="utf-8") as file:
            file.writelines(json.dumps(answer, ensure_ascii=False) + "\n" for answer in answers)
    del records, answers
    parts = {"calls": called - started, "file": now() - called, "large": answered - opened}
    print(json.dumps(parts | {"one": parts["calls"] / len(others)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
