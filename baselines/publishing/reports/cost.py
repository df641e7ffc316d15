"""Naeval's cost columns. `main` is the fresh process that they are measured in."""

import json
import logging
import subprocess
import sys
import time
from pathlib import Path

from baselines.config.overrides import from_keywords
from baselines.core.errors import UserError
from baselines.core.evaluation import SavedEvaluation
from baselines.core.run import Run
from baselines.core.settings import Role
from baselines.workflows.support.command import Command
from baselines.workflows.support.data import read_inputs
from baselines.workflows.support.inference import predictor
from baselines.workflows.training import provenance

log = logging.getLogger(__name__)

Cost = tuple[dict[str, float], str]  # the figures, and the hardware


def measure(run: Run, saved: SavedEvaluation, **settings: object) -> Cost:
    """Time a run on the inputs that an evaluation has kept. A failure leaves the columns empty."""
    if (inputs := saved.timed_inputs()) is None:
        return {}, ""
    log.info("Measuring the cost of %s on %s", run.folder, saved.data)
    overrides = from_keywords({"run": run.folder.absolute(), "input": inputs, **saved.changed, **settings})
    program = f"from {__name__} import main; main()"
    command = [sys.executable, "-c", program, str(time.time()), *map(str, overrides)]
    child = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    if child.returncode:
        log.warning("Its cost was not measured: %s", child.stderr.strip().rpartition("\n")[2])
        return {}, ""
    figures, hardware = json.loads(child.stdout.splitlines()[-1])
    figures["disk_mb"] = disk_mb(run.model)
    return {name: round(value, 2) for name, value in figures.items()}, hardware


def disk_mb(model: Path) -> float:
    """Leave out hidden folders: a clone of an export has its weights again in .git."""
    files = [file for file in model.rglob("*") if not file.relative_to(model).parts[0].startswith(".")]
    return sum(file.stat().st_size for file in files if file.is_file()) / 1e6


def _measure_here(launched: float, overrides: list[str]) -> Cost:
    command = Command("predict", overrides, {"cache_outputs": False})  # or the cache would be timed
    command.config.settle_component("baseline")
    if any(command.config.having(Role.ADDRESS).values()):
        raise UserError("it would send the server more requests, which may have a price.")
    inputs = read_inputs(command).inputs
    answer = predictor(command, inputs)
    answer(inputs[:1])  # what loads lazily belongs to the start-up
    startup_seconds, started = time.time() - launched, time.perf_counter()
    answer(inputs)
    speed = len(inputs) / (time.perf_counter() - started)
    figures = {"startup_seconds": startup_seconds, "items_per_second": speed, **provenance.peak_memory()}
    return figures, provenance.hardware(command.prediction_runtime.describe())


def main() -> None:
    try:
        print(f"\n{json.dumps(_measure_here(float(sys.argv[1]), sys.argv[2:]))}")
    except UserError as error:
        sys.exit(" ".join(str(error).split()))
