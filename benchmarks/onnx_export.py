"""Compare a run in torch with its ONNX exports: the score, the answers, the speed, the start-up and the size.

    python -m benchmarks.onnx_export runs/ner dataset=collection5 split=dev

Times are processor times, which other jobs disturb less than they do the clock. So set OMP_NUM_THREADS=1.
"""

import argparse
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from tabulate import tabulate

from baselines import workflows
from baselines.core.evaluation import Evaluation
from baselines.core.interfaces import Examples
from baselines.core.run import Run
from baselines.publishing.reports.cost import disk_mb
from baselines.workflows.statistics import resampling
from baselines.workflows.support.command import Command
from baselines.workflows.support.data import read_gold
from baselines.workflows.support.inference import predictor
from benchmarks.timing import spread

REFERENCE = "torch, fp32"
ROUNDING = 1e-4  # of an answer that is a probability


def seconds_of(work: Callable[..., Any], *arguments: Any) -> float:
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


def start_up_seconds(settings: Sequence[str], one_input: Path) -> float:
    """Time the command line on one input."""
    before = os.times()
    command = [sys.executable, "-m", "baselines", "predict", *settings, f"input={one_input}"]
    subprocess.run(command, check=True, capture_output=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def is_same(first: Any, second: Any) -> bool:
    return (
        math.isclose(first, second, abs_tol=ROUNDING) if isinstance(first, float) else bool(first == second)
    )


def compare(systems: dict[str, tuple[Path, str]], options: argparse.Namespace, scratch: Path) -> None:
    command = Command("evaluate", options.data, {"run": options.run})
    task, examples = command.task, read_gold(command).examples
    examples = examples.select(examples.inputs[: options.inputs])
    timed, metric = examples.inputs[: options.timed], task.metric
    task.write_examples(one_input := scratch / f"one.{task.examples_suffix}", Examples(timed[:1]))
    metric.load()

    settings = {name: [f"run={run}", f"precision={p}", "device=cpu"] for name, (run, p) in systems.items()}
    predictors = {name: predictor(Command("predict", own), timed) for name, own in settings.items()}
    answers = {name: answer(examples.inputs) for name, answer in predictors.items()}
    rows = {name: Evaluation(task, examples, own).rows for name, own in answers.items()}
    rates, start_ups = ({name: list[float]() for name in systems} for _ in range(2))
    for number in range(options.rounds):
        for name in list(systems)[:: -1 if number % 2 else 1]:
            rates[name].append(len(timed) / seconds_of(predictors[name], timed))
            start_ups[name].append(start_up_seconds(settings[name], one_input))

    table = []
    for name, (run, _) in systems.items():
        differences = resampling.compare(metric, rows[REFERENCE], rows[name])
        score = metric.headline(differences)
        found = differences[score]
        table.append(
            {
                "Way": name,
                score: f"{found.second:.4f}",
                "Change, with its 95% interval": "{:+.4f} ({:+.4f}, {:+.4f})".format(
                    found.difference, *found.interval
                ),
                f"Same answers, of {len(examples.inputs)}": sum(
                    is_same(answer, answers[name][id]) for id, answer in answers[REFERENCE].items()
                ),
                "Inputs a second": spread(rates[name]),
                "Start-up, seconds": spread(start_ups[name]),
                "Disk, MB": f"{disk_mb(Run.open(run).model):.1f}",
            }
        )
    print(tabulate(table, "keys", "pipe", disable_numparse=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("run", type=Path, help="a finished run of a baseline that has an ONNX form")
    parser.add_argument("data", nargs="*", help="the settings that name the data, as for evaluate")
    parser.add_argument("--inputs", type=int, help="score only this many of the first inputs")
    parser.add_argument("--timed", type=int, default=20, help="time this many of the first inputs")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        full = workflows.export(run=options.run, output=scratch / "fp32", format="onnx")
        small = workflows.export(run=full, output=scratch / "int8", format="onnx", precision="int8")
        systems = {REFERENCE: (options.run, "fp32"), "torch, precision=fast": (options.run, "fast")}
        compare(systems | {"ONNX, fp32": (full, "fp32"), "ONNX, int8": (small, "int8")}, options, scratch)


if __name__ == "__main__":
    main()
