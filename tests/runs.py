"""Looking into run folders, and running commands as processes."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from tests.tiny import read_jsonl

ROOT = Path(__file__).parents[1]
CUDA = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


def present(path):
    if not path.exists():
        pytest.skip("needs the real data in BASELINES_DATA: see docs/architecture.md")
    return path


def record(run):
    return json.loads((run / "run.json").read_text(encoding="utf-8"))


def metrics(run):
    return read_jsonl(run / "metrics.jsonl")


def weights(run):
    return load_file(run / "model" / "model.safetensors")


def weight_bytes(run):
    return (run / "model" / "model.safetensors").read_bytes()


def largest_difference(first, second):
    return largest_difference_of(weights(first), weights(second))


def largest_difference_of(ours, theirs):
    # A key's bias has no true gradient, so Adam blows its rounding errors up.
    names = [name for name in ours if not name.endswith("key.bias")]
    return max((ours[name].float() - theirs[name].float()).abs().max().item() for name in names)


def signal_training(overrides, run, signal_number, after_step):
    """Start train.py, send it a signal once it has logged a step, and give its status and stderr."""
    log = run / "metrics.jsonl"
    command = [sys.executable, ROOT / "train.py", *overrides, f"run_dir={run}"]
    with open("stderr.txt", "w+") as stderr, subprocess.Popen(command, stderr=stderr) as process:
        while process.poll() is None and not (log.exists() and log.read_bytes().count(b"\n") >= after_step):
            time.sleep(0.005)
        process.send_signal(signal_number)
        process.wait()
        stderr.seek(0)
        return process.returncode, stderr.read()


def within(rounding, predictions):
    """A probability moves with the rounding of its batch. Other answers are compared exactly."""
    is_number = isinstance(next(iter(predictions.values())), float)
    return pytest.approx(predictions, abs=rounding) if is_number else predictions


def without(settings, *keys):
    """Leave out the overrides that start so."""
    return [setting for setting in settings if not setting.startswith(keys)]


def imported_by(*arguments):
    """Run a command in a new process, and give the packages that it imports."""
    command = [sys.executable, "-X", "importtime", "-m", "baselines", *arguments]
    lines = subprocess.run(command, check=True, capture_output=True, text=True).stderr.splitlines()
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in lines}
