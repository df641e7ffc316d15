"""What stands in for `Runtime` when an ONNX export predicts."""

import logging
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from tqdm.auto import tqdm

from baselines.core.errors import UserError, unknown
from baselines.core.interfaces import Baseline, Input, Output, Task
from baselines.core.launch import is_main_process, threads
from baselines.core.run import Run
from baselines.engine.onnx import PRECISIONS

T = TypeVar("T")
CHOOSING = ("auto", "fast")  # these leave the precision to the export

log = logging.getLogger(__name__)


class OnnxRuntime:
    def __init__(self, export: Run, device: str, precision: str, *, alone: bool = False) -> None:
        """`alone` is for work inside a user's program, where it shows no progress."""
        self.precision = export.onnx_precision
        self._is_quiet = alone or not is_main_process()
        if precision in PRECISIONS and precision != self.precision:
            raise UserError(
                f"{export.folder} is an ONNX export in {self.precision}. Leave precision= out, "
                f"or make another with: export format=onnx precision={precision}"
            )
        if precision not in (choices := (*CHOOSING, *PRECISIONS)):
            raise unknown("precision for an ONNX export", precision, choices)
        if device not in ("auto", "cpu"):  # no error, since a metric's models may go there
            log.warning("An ONNX export runs on the CPU, so device=%s does not apply to it.", device)

    def progress(self, work: Iterable[T], name: str) -> Iterable[T]:
        return work if self._is_quiet else tqdm(work, name, leave=False, delay=5)

    def predict(
        self, task: Task[Input, Output], baseline: Baseline[Input, Output], inputs: Sequence[Input]
    ) -> dict[str, Output]:
        return baseline.predict(inputs, self) if inputs else {}

    def describe(self) -> dict[str, Any]:
        """This does load torch, so that a table of costs has one name for one processor."""
        from baselines.engine.hardware import processor

        name, precision = processor().get("cpu_name"), f"{self.precision} with ONNX Runtime"
        return {"type": "cpu", "name": name, "precision": precision, "threads": threads(), "processes": 1}
