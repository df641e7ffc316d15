"""Where the work runs: the device, the precision and this process's place among others."""

import atexit
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from datetime import timedelta
from typing import Any, TypeVar

import numpy as np
import torch
from accelerate import Accelerator, InitProcessGroupKwargs
from accelerate.utils import gather_object
from tqdm.auto import tqdm

from baselines.core.errors import UserError
from baselines.core.interfaces import Baseline, Input, Output, Task
from baselines.core.launch import is_launched
from baselines.core.settings import Role, declared
from baselines.engine import hardware
from baselines.engine.models.int8 import Int8Linear
from baselines.engine.models.unpadded import skip_padding
from baselines.engine.settings import FAST_PRECISIONS

T = TypeVar("T")
STEPS_BETWEEN_READS = {"cpu": 1, "cuda": 10, "mps": 10}  # reading a loss empties a GPU's queue of work
# The other processes wait while the first saves or uploads a model. NCCL would give up after ten minutes.
PROCESS_TIMEOUT = timedelta(hours=6)
SECONDS_BETWEEN_LINES = 60  # of progress in a log. metrics.jsonl has every step.
# The architectures that are commonly fine-tuned in fp16. The activations of others, such as T5, outgrow it.
FP16_ENCODERS = {"bert", "roberta", "xlm-roberta", "camembert", "distilbert", "electra"}


class Runtime:
    def __init__(
        self,
        device: str = "auto",
        precision: str = "auto",
        *,
        alone: bool = False,
        caches_outputs: bool = False,
        skips_padding: bool = False,
    ) -> None:
        """`alone` is for work inside a user's program: it joins no other process, and shows no progress."""
        self.device = hardware.choose_device(device)
        self.rank, self.processes = 0, 1
        self._is_quiet = alone
        self.caches_outputs = caches_outputs and not alone  # whether a baseline may keep them on disk
        self._skips_padding = skips_padding and self.device.type == "cpu"  # a GPU would wait for each text
        if is_launched() and not alone:
            self._join_processes()
        self.is_main = self.rank == 0
        if self.device.type == "cpu":
            hardware.reuse_freed_memory()
            if not alone:  # single calls repeat their shapes, and need the whole cache
                hardware.keep_few_kernels()
        self.is_fast = precision in FAST_PRECISIONS
        self.precision = hardware.choose_precision(precision, self.device)
        if precision == "fast":  # a timing chose it, and processes must agree
            self.precision = self.gather(self.precision)[0]
        self.steps_between_reads = STEPS_BETWEEN_READS[self.device.type]
        self._int8 = Int8Linear() if self.precision == "int8" else nullcontext()

    def _join_processes(self) -> None:
        """Accelerate does only this: it fixes a process's device and precision, which a sweep may vary."""
        # Its default arguments keep the group that exists when it is imported, and so that group's threads.
        import torch.distributed.nn  # noqa: F401

        patience = InitProcessGroupKwargs(timeout=PROCESS_TIMEOUT)
        on_cpu = self.device.type == "cpu"
        self._accelerator = Accelerator(cpu=on_cpu, device_placement=False, kwargs_handlers=[patience])
        self.device = self.device if on_cpu else self._accelerator.device
        self.rank, self.processes = self._accelerator.process_index, self._accelerator.num_processes
        if on_cpu:
            atexit.register(_leave_processes)

    def precision_of(self, module: object) -> str:
        """fp16 is only for a known encoder that no subclass has changed. The rest takes fp32 in its place."""
        if self.precision != "fp16":
            return self.precision
        parts = list(module.modules()) if isinstance(module, torch.nn.Module) else []
        kinds = {getattr(getattr(part, "config", None), "model_type", None) for part in parts} - {None}
        is_changed = any(hasattr(part, "is_changed") for part in parts)
        return "fp16" if kinds and kinds <= FP16_ENCODERS and not is_changed else "fp32"

    @contextmanager
    def autocast(self, *, fp16: bool = False) -> Iterator[None]:
        """Run a forward pass in the chosen precision. Only a caller that checks for overflow takes fp16."""
        half = torch.float16 if fp16 else torch.bfloat16
        halved = torch.autocast(self.device.type, half, enabled=fp16 or self.precision == "bf16")
        with halved, self._int8, self.kernels():
            yield

    @contextmanager
    def kernels(self) -> Iterator[None]:
        """Choose CUDA's kernels for a pass. The switches are the whole process's, so they are put back."""
        with (
            hardware.without_cudnn_attention() if self.device.type == "cuda" else nullcontext(),
            hardware.tensor_cores() if self.precision == "tf32" else nullcontext(),
        ):
            yield

    def place(self, module: Any) -> Any:
        """Move a model to the device."""
        if self._skips_padding and isinstance(module, torch.nn.Module):
            skip_padding(module)
        try:
            with hardware.raising_out_of_memory():
                return module.to(self.device)
        except torch.OutOfMemoryError:
            raise UserError(
                f"The model's weights do not fit on {self.device}. Choose a smaller model, or another device."
            ) from None

    def reseed(self, seed: int, step: int) -> None:
        """Make a step's randomness independent of the steps before, so that a checkpoint needs none.

        Step 0 makes the new weights, which must be the same in every process.
        """
        entropy = np.random.SeedSequence([seed, step, self.rank if step else 0])
        torch.manual_seed(int(entropy.generate_state(1)[0]))

    def gather(self, value: T) -> list[T]:
        """Give every process's value, by rank. Each process waits here for the others."""
        return list(gather_object([value])) if self.processes > 1 else [value]

    def wait_for_everyone(self) -> None:
        if self.processes > 1:
            self._accelerator.wait_for_everyone()

    def share(self, units: Sequence[T]) -> Sequence[T]:
        """Give this process's part of the work."""
        return units[self.rank :: self.processes]

    def progress(self, work: Iterable[T], name: str, total: int | None = None) -> Iterable[T]:
        """Show a bar in the main process, once the work has taken a while."""
        return tqdm(work, name, total, leave=False, delay=5) if self.is_main and not self._is_quiet else work

    def steps_bar(self, done: int, total: int) -> Any:
        """A file keeps every redrawing of a bar, so there it is redrawn seldom."""
        pause = (
            {}
            if sys.stderr.isatty()
            else dict.fromkeys(["mininterval", "maxinterval"], SECONDS_BETWEEN_LINES)
        )
        return tqdm(desc="train", total=total, initial=done, unit="step", disable=not self.is_main, **pause)

    def predict(
        self, task: Task[Input, Output], baseline: Baseline[Input, Output], inputs: Sequence[Input]
    ) -> dict[str, Output]:
        """Share the units out among the processes, and give each process all the answers."""
        units = set(self.share(list(dict.fromkeys(map(task.unit, inputs)))))
        share = [record for record in inputs if task.unit(record) in units]
        try:
            with hardware.raising_out_of_memory():
                own = baseline.predict(share, self) if share else {}
        except torch.OutOfMemoryError:
            sizes = [f"baseline.{key}" for key, s in declared(type(baseline)).items() if s.has(Role.BATCH)]
            raise UserError(
                f"{self.device} ran out of memory. Lower {[*sizes, 'the batch size'][0]}."
            ) from None
        answers = {id: answer for part in self.gather(own) for id, answer in part.items()}
        return {record.id: answers[record.id] for record in inputs}

    def take_usage(self, baseline: Baseline[Any, Any]) -> dict[str, int]:
        """Add up what each process has spent on predicting since the last call."""
        total = Counter[str]()
        for own in self.gather(dict(baseline.usage)):
            total.update(own)
        baseline.usage.clear()
        return dict(total)

    def describe(self) -> dict[str, Any]:
        return {
            "type": self.device.type,
            "name": hardware.device_name(self.device),
            "precision": self.precision,
            "threads": torch.get_num_threads(),
            "processes": self.processes,
        }


def _leave_processes() -> None:
    """Gloo's threads can abort the process if they are still running while Python shuts down."""
    if torch.distributed.is_initialized():
        torch.distributed.destroy_process_group()


def send(tensor: torch.Tensor, device: torch.device) -> torch.Tensor:
    """Copy to a device without waiting for the work that it has queued."""
    return tensor.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else tensor.to(device)
