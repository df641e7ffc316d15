"""Running and timing fresh processes. This one stays small: a child's peak memory counts its parent's."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from huggingface_hub.constants import HF_HOME

from baselines.core.downloads.sources import cache_folder, data_folder

ROOT = Path(__file__).resolve().parents[2]
NO_MODEL = re.compile(r": Could not load the model (\S+?):? ")
MACHINE = """
import sys
from baselines.engine.runtime import Runtime
runtime = Runtime(sys.argv[1])
print(runtime.device, runtime.precision)
"""


class Unloadable(Exception):
    """Its argument is the name of the model."""


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: str


@dataclass
class Bench:
    runs: Path
    scratch: Path
    size: float
    rounds: int
    device: str
    cpu_time: bool

    def python(self, *arguments: object, cache: Path | None = None) -> Cost:
        """The cache folder is our own, so that no answer comes from an earlier command."""
        cache = cache or self.runs / "cache"
        shutil.rmtree(cache / cache_folder("").name / "outputs", ignore_errors=True)
        places = {"XDG_CACHE_HOME": cache, "HF_HOME": HF_HOME, "BASELINES_DATA": data_folder().absolute()}
        environment = os.environ | {name: str(place) for name, place in places.items()}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package is not compiled at each start
        command, errors = [sys.executable, *map(str, arguments)], self.scratch / "errors.txt"
        started = time.perf_counter()
        with (
            errors.open("wb") as file,
            subprocess.Popen(
                command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, stderr=file
            ) as child,
        ):
            output = b"".join(child.stdout or ()).decode()
            _, status, usage = os.wait4(child.pid, 0)
        seconds = usage.ru_utime + usage.ru_stime if self.cpu_time else time.perf_counter() - started
        if status:
            message = errors.read_text("utf-8")
            missing = NO_MODEL.search(message)
            raise Unloadable(missing[1]) if missing else SystemExit(f"{' '.join(command)}\n{message}")
        return Cost(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), output)

    def predict(self, *settings: str, output: str = "answers", cache: Path | None = None) -> Cost:
        return self.python(
            "-m", "baselines", "predict", *settings, f"output={self.scratch / output}", cache=cache
        )

    def calls(self, function: str, arguments: Sequence[str], files: Sequence[Path]) -> dict[str, float]:
        """Give the seconds of the whole process, and of its parts, as `calls.py` names them."""
        clock = "process_time" if self.cpu_time else "perf_counter"
        answers = self.scratch / "answers"
        cost = self.python("-m", "benchmarks.costs.calls", clock, *files, answers, function, *arguments)
        return {"process": cost.seconds, **json.loads(cost.output.splitlines()[-1])}

    def trained(self, name: str, settings: Sequence[str]) -> Path:
        """Train a run, unless it is kept. One that was stopped goes on."""
        record = (folder := self.runs / name) / "run.json"
        if not record.exists():
            self.python("-m", "baselines", "train", *settings, f"run_dir={folder}")
        elif json.loads(record.read_bytes())["status"] != "finished":
            self.python("-m", "baselines", "train", f"resume={folder}")
        return folder

    @cached_property
    def machine(self) -> list[str]:
        """The device and the precision that our commands take, so that a floor can take the same."""
        return self.python("-c", MACHINE, self.device).output.split()
