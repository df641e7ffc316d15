"""Where the work runs: the device, the precision and this process's place among others."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any, TypeVar

import numpy as np
import torch
from accelerate import Accelerator
from accelerate.utils import gather_object
from tqdm.auto import tqdm

from baselines.core.errors import UserError
from baselines.core.interfaces import Baseline, Input, Output, Task
from baselines.engine import hardware
from baselines.engine.int8 import Int8Linear
from baselines.engine.settings import FAST_PRECISIONS

T = TypeVar("T")
STEPS_BETWEEN_READS = {"cpu": 1, "cuda": 10}  # reading a loss empties a GPU's queue of work


class Runtime:
    def __init__(self, device: str = "auto", precision: str = "auto") -> None:
        self.device = hardware.choose_device(device)
        # Accelerate keeps one device and one precision for the life of a process, while the jobs of a sweep
        # may differ in both. So it only joins the processes, and we place and autocast.
        launched = int(os.environ.get("WORLD_SIZE", 1)) > 1
        self.accelerator = Accelerator(cpu=launched and self.device.type == "cpu", device_placement=False)
        if launched and self.device.type == "cuda":
            self.device = self.accelerator.device
        self.rank: int = self.accelerator.process_index
        self.processes: int = self.accelerator.num_processes
        self.is_main = self.rank == 0
        self.is_fast = precision in FAST_PRECISIONS
        self.precision = hardware.choose_precision(precision, self.device)
        if precision == "fast":  # a timing chose it, and processes must agree
            self.precision = self.gather(self.precision)[0]
        self.steps_between_reads = STEPS_BETWEEN_READS[self.device.type]
        self._int8 = Int8Linear() if self.precision == "int8" else nullcontext()
        if self.device.type == "cpu":
            hardware.reuse_freed_memory()

    @contextmanager
    def autocast(self) -> Iterator[None]:
        """Run a forward pass in the chosen precision."""
        halved = torch.autocast(self.device.type, torch.bfloat16, enabled=self.precision == "bf16")
        with halved, self._int8, self.tensor_cores():
            yield

    @contextmanager
    def tensor_cores(self) -> Iterator[None]:
        """Turn TF32 on, if it was chosen. The switch is the whole process's, and scorers need it off."""
        before = torch.get_float32_matmul_precision()
        torch.set_float32_matmul_precision("high" if self.precision == "tf32" else before)
        try:
            yield
        finally:
            torch.set_float32_matmul_precision(before)

    def reseed(self, seed: int, step: int) -> None:
        """Make a step's randomness independent of the steps before, so that a checkpoint needs none.

        Step 0 makes the new weights, which must be the same in every process.
        """
        entropy = np.random.SeedSequence([seed, step, self.rank if step else 0])
        torch.manual_seed(int(entropy.generate_state(1)[0]))

    def gather(self, value: T) -> list[T]:
        """Give every process's value, by rank. Each process waits here for the others."""
        return list(gather_object([value]))

    def share(self, units: Sequence[T]) -> Sequence[T]:
        """Give this process's part of the work."""
        return units[self.rank :: self.processes]

    def progress(self, work: Iterable[T], name: str, total: int | None = None) -> Iterable[T]:
        """Show a bar in the main process, once the work has taken a while."""
        return tqdm(work, name, total, leave=False, delay=5) if self.is_main else work

    def predict(
        self, task: Task[Input, Output], baseline: Baseline[Input, Output], inputs: Sequence[Input]
    ) -> dict[str, Output]:
        """Share the units out among the processes, and give each process all the answers."""
        units = set(self.share(list(dict.fromkeys(map(task.unit, inputs)))))
        share = [record for record in inputs if task.unit(record) in units]
        try:
            own = baseline.predict(share, self) if share else {}
        except torch.OutOfMemoryError:
            raise UserError(f"{self.device} ran out of memory. Lower baseline.predict_batch_size.") from None
        answers = {id: answer for part in self.gather(own) for id, answer in part.items()}
        return {record.id: answers[record.id] for record in inputs}

    def describe(self) -> dict[str, Any]:
        on_gpu = self.device.type == "cuda"
        return {
            "type": self.device.type,
            "name": torch.cuda.get_device_name(self.device)
            if on_gpu
            else hardware.processor().get("cpu_name"),
            "precision": self.precision,
            "threads": torch.get_num_threads(),
            "processes": self.processes,
        }


def send(tensor: torch.Tensor, device: torch.device) -> torch.Tensor:
    """Copy to a device without waiting for the work that it has queued."""
    return tensor.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else tensor
