"""The record of training: `metrics.jsonl`, and its mirror in wandb."""

import json
import logging
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from baselines.core.files import read_text, write_text
from baselines.core.run import Run

log = logging.getLogger(__name__)


class Tracker:
    """Appends a line for each step after `step`. With `wandb_config`, wandb gets the same lines."""

    def __init__(self, run: Run, step: int, wandb_config: dict[str, Any] | None, *, writes: bool) -> None:
        self._path, self._writes = run.metrics_file, writes
        self._wandb: Any = None
        if not writes:
            return
        # A killed run logged past its checkpoint, and takes those steps again.
        lines = read_text(self._path).splitlines(keepends=True) if self._path.exists() else []
        write_text(self._path, "".join(lines[:step]))
        if wandb_config is not None:
            with self._forgiving():
                self._wandb = _start_wandb(run, wandb_config)

    def log(self, step: int, values: Mapping[str, float]) -> None:
        if not self._writes:
            return
        with self._path.open("a", encoding="utf-8") as file:
            file.write(json.dumps({"step": step, **values}, ensure_ascii=False) + "\n")
        if self._wandb:
            with self._forgiving():
                self._wandb.log(dict(values), step=step)

    def close(self) -> None:
        if self._wandb:
            with self._forgiving():
                self._wandb.finish()  # or the next job of a sweep would join this run

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # a dashboard is not worth a training run
            log.warning("wandb failed (%s). The record is still kept in %s.", error, self._path)


def _start_wandb(run: Run, config: dict[str, Any]) -> Any:
    import wandb

    mode: Any = wandb.setup().settings.mode
    if mode == "online" and not wandb.login(prompt=False, verify=False):
        log.warning("wandb has no API key, so it logs offline. Run `wandb login`, then `wandb sync`.")
        mode = "offline"
    return wandb.init(
        project=os.environ.get("WANDB_PROJECT", "shared-task-baselines"),
        name=run.folder.name,
        id=run.record["id"],
        resume="allow" if mode == "online" else None,
        mode=mode,
        dir=run.folder,
        config=config,
    )
