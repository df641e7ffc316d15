"""Where the work runs: the device, the precision and this process's place among others."""

import os
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from accelerate.utils import gather_object

from baselines.core.errors import UserError, unknown
from baselines.core.interfaces import Baseline, Input, Output, Task

T = TypeVar("T")
PRECISIONS = ("auto", "bf16", "fp32")


class Runtime:
    def __init__(self, device: str = "auto", precision: str = "auto") -> None:
        self.device = _choose_device(device)
        self.precision = _choose_precision(precision, self.device)
        # Accelerate keeps one device and one precision for the life of a process, while the jobs of a sweep
        # may differ in both. So it only joins the processes, and we place and autocast.
        launched = int(os.environ.get("WORLD_SIZE", 1)) > 1
        self.accelerator = Accelerator(
            cpu=launched and self.device.type == "cpu",
            device_placement=False,
            kwargs_handlers=[DistributedDataParallelKwargs(broadcast_buffers=False)],
        )
        if launched and self.device.type == "cuda":
            self.device = self.accelerator.device
        self.rank: int = self.accelerator.process_index
        self.processes: int = self.accelerator.num_processes
        self.is_main = self.rank == 0

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.precision == "bf16")

    def reseed(self, seed: int, step: int) -> None:
        """Make a step's randomness independent of the steps before, so that a checkpoint needs none."""
        torch.manual_seed(int(np.random.SeedSequence([seed, step, self.rank]).generate_state(1)[0]))

    def gather(self, value: T) -> list[T]:
        """Give every process's value, by rank. Each process waits here for the others."""
        return list(gather_object([value]))

    def predict(
        self, task: Task[Input, Output], baseline: Baseline[Input, Output], inputs: Sequence[Input]
    ) -> dict[str, Output]:
        """Share the units out among the processes, and give each process all the answers."""
        units = {unit: index for index, unit in enumerate(dict.fromkeys(map(task.unit, inputs)))}
        share = [record for record in inputs if units[task.unit(record)] % self.processes == self.rank]
        parts = self.gather(baseline.predict(share, self) if share else {})
        answers = {id: answer for part in parts for id, answer in part.items()}
        return {record.id: answers[record.id] for record in inputs}

    def describe(self) -> dict[str, Any]:
        on_gpu = self.device.type == "cuda"
        name = torch.cuda.get_device_name(self.device) if on_gpu else _processor().get("cpu_name")
        return {
            "type": self.device.type,
            "name": name,
            "precision": self.precision,
            "threads": torch.get_num_threads(),
            "processes": self.processes,
        }


def _processor() -> dict[str, Any]:
    return dict(torch.cpu.get_capabilities())


def _choose_device(name: str) -> torch.device:
    gpus = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    if name == "auto":
        return torch.device("cuda" if gpus else "cpu")
    if str(name).startswith("cuda") and not gpus:
        raise UserError(f"device={name}, but torch finds no GPU. Use device=cpu, or install a CUDA build.")
    if name not in (choices := ["auto", "cpu", "cuda", *gpus]):
        raise unknown("device", name, choices)
    return torch.device(name)


def _choose_precision(name: str, device: torch.device) -> str:
    if name not in PRECISIONS:
        raise unknown("precision", name, PRECISIONS)
    if name != "auto":
        return name
    # Emulated bf16 is slower than fp32.
    if device.type == "cuda":
        return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp32"
    return "bf16" if _processor().get("avx512_bf16") else "fp32"
