"""Run the GPU tests and the benchmarks with no network, within a time limit, writing figures as they come.

It needs only the standard library, since it is what unpacks the kit.
"""

import argparse
import os
import shutil
import signal
import subprocess
import sys
import tarfile
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TextIO

ROOT = Path(__file__).resolve().parents[1]
KIT = ROOT / "offline" / "kit.tar.gz"
SITE = KIT.with_name("site")
# The most that a step may take of the time that is left, so that a slow one leaves some for the others
SHARES = {"tests": 0.5, "training": 0.5, "memory": 0.55}
NO_COMPILING = "--deselect tests/test_devices.py::test_a_speed_option_still_learns[trainer.compile=true]"
DESCRIBE = """
import platform, sys, torch, transformers
if sys.argv[1] != "cpu" and not torch.cuda.is_available():
    sys.exit("torch finds no GPU. DEVICE=cpu rehearses the run without one.")
print(torch.cuda.get_device_name() if sys.argv[1] != "cpu" else "No GPU: a rehearsal on a CPU")
print("Python", platform.python_version(), *(f"{m.__name__} {m.__version__}" for m in (torch, transformers)))
"""


def steps(device: str) -> dict[str, list[str]]:
    def benchmark(name: str, *more: str) -> list[str]:
        return [sys.executable, "-m", f"benchmarks.{name}", "--generated", "--device", device, *more]

    return {
        "machine": [sys.executable, "-c", DESCRIBE, device],
        "tests": ["make", "--silent", "test-gpu", f"WITH={sys.executable}", f"DEVICE={device}"],
        "training": benchmark("training"),
        "memory": benchmark("memory"),
        "prediction": benchmark("prediction", "--fraction", "0.125"),
    }


def unpack_kit() -> None:
    """With no kit, the interpreter is expected to have every package."""
    if not KIT.is_file():
        return
    shutil.rmtree(SITE, ignore_errors=True)
    with tarfile.open(KIT) as archive:
        archive.extractall(KIT.parent, filter="data")
    own, packed = "{}.{}".format(*sys.version_info), (SITE / "python-version.txt").read_text()
    if own.split(".") != packed.split(".")[:2]:
        sys.exit(f"The kit is for Python {packed}, and this is {own}. Make it again with FOR_PYTHON={own}.")


def run_step(command: Sequence[str], environment: Mapping[str, str], seconds: float, figures: TextIO) -> str:
    """Copy each line to the file at once, so that it is kept whatever happens later. Give the outcome."""
    started = time.monotonic()
    with subprocess.Popen(
        command,
        cwd=ROOT,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        process_group=0,
    ) as process:

        def stop() -> None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)  # with its workers

        (timer := threading.Timer(seconds, stop)).start()
        try:
            for line in process.stdout or ():
                say(line.rstrip(), figures)
            status = process.wait()
        finally:
            timer.cancel()
            stop()
    return "ok" if status == 0 else "OUT OF TIME" if time.monotonic() - started >= seconds else "FAILED"


def say(line: str, figures: TextIO) -> None:
    for stream in (sys.stdout, figures):
        print(line, file=stream, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda", choices=["cuda", "cpu"])
    parser.add_argument("--figures", type=Path, default=KIT.with_name("figures.txt"))
    parser.add_argument("--seconds", type=float, default=470, help="the limit for the whole run")
    options = parser.parse_args()
    deadline = time.monotonic() + options.seconds
    unpack_kit()
    path = os.pathsep.join(filter(None, [str(ROOT), str(SITE), os.environ.get("PYTHONPATH")]))
    environment = os.environ | {"PYTHONPATH": path, "PYTHONUNBUFFERED": "1", "HF_HUB_OFFLINE": "1"}
    environment["PYTEST_ADDOPTS"] = NO_COMPILING  # it needs a C compiler, and may take minutes
    options.figures.parent.mkdir(parents=True, exist_ok=True)
    outcomes = {}
    with options.figures.open("a", encoding="utf-8") as figures:  # an earlier run's figures stay
        for name, command in steps(options.device).items():
            say(f"\n== {name}", figures)
            started = time.monotonic()
            seconds = max(deadline - started, 0) * SHARES.get(name, 1)
            outcomes[name] = run_step(command, environment, seconds, figures)
            say(f"== {name}: {outcomes[name]}, after {time.monotonic() - started:.0f} seconds", figures)
            if outcomes["machine"] != "ok":
                break
    print(f"The figures are in {options.figures}.")
    sys.exit(any(outcome != "ok" for outcome in outcomes.values()))


if __name__ == "__main__":
    main()
