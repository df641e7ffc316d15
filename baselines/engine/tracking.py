"""The record of training: `metrics.jsonl`, and its mirror in wandb."""

import json
import logging
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from baselines.core.evaluation import SavedEvaluation
from baselines.core.run import Run
from baselines.core.writing import needing_room, write_text

log = logging.getLogger(__name__)


class Tracker:
    """Appends a line for each step after `step`. With `wandb_config`, wandb gets the same lines."""

    def __init__(self, run: Run, step: int, wandb_config: dict[str, Any] | None, *, writes: bool) -> None:
        self._run, self._path, self._writes = run, run.metrics_file, writes
        self._wandb: Any = None
        if not writes:
            return
        # A killed run logged past its checkpoint, and takes those steps again.
        lines = self._path.read_bytes().splitlines(keepends=True) if self._path.exists() else []
        write_text(self._path, map(bytes.decode, lines[:step]))
        if wandb_config is not None:
            with self._forgiving():
                self._wandb = _start_wandb(run, wandb_config)

    def log(self, step: int, values: Mapping[str, float]) -> None:
        if not self._writes:
            return
        with needing_room(self._path), self._path.open("a", encoding="utf-8") as file:
            file.write(json.dumps({"step": step, **values}, ensure_ascii=False) + "\n")
        if self._wandb:
            with self._forgiving():
                self._wandb.log(dict(values), step=step)

    def close(self) -> None:
        if not self._wandb:
            return
        for send in (_send_scores, _send_model) if self._run.finished else ():
            with self._forgiving():
                send(self._wandb, self._run)
        with self._forgiving():  # or the next job of a sweep would join this run
            self._wandb.finish(exit_code=0 if self._run.finished else 1)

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
    first = {
        "project": os.environ.get("WANDB_PROJECT", "shared-task-baselines"),
        "id": run.record["id"],
        "group": os.environ.get("WANDB_RUN_GROUP"),
    }
    started = wandb.init(
        **run.record.get("wandb", first),
        name=run.folder.name,
        resume="allow" if mode == "online" else None,
        mode=mode,
        dir=run.folder,
        config=config,
    )
    # A resumed run goes back to the same place, even if an agent of wandb chose it.
    run.update(wandb={"project": started.project, "id": started.id, "group": started.group or None})
    return started


def _send_scores(dashboard: Any, run: Run) -> None:
    """The summary is of the model that was kept, which need not be the last."""
    import wandb

    dashboard.summary["best_step"] = run.record["best_step"]
    for part in ("dev", "cross_validated"):
        if report := run.record.get(part):
            dashboard.summary.update({f"{part}/{name}": value for name, value in report["scores"].items()})
            dashboard.summary[f"{part}/signature"] = report["signature"]
    errors = [
        [saved.data, mistake.unit, mistake.summary, str(mistake)]
        for saved in SavedEvaluation.of_run(run)
        for mistake in saved.mistakes()
    ]
    dashboard.log({"errors": wandb.Table(["data", "unit", "summary", "text"], errors)})


def _send_model(dashboard: Any, run: Run) -> None:
    """Once downloaded, the artifact is a run folder."""
    import wandb

    if os.environ.get("WANDB_LOG_MODEL", "").lower() not in ("false", "0"):
        artifact = wandb.Artifact(f"model-{dashboard.id}", "model")
        artifact.add_dir(str(run.model), "model")
        for file in (run.config_file, run.folder / "run.json"):
            artifact.add_file(str(file))
        dashboard.log_artifact(artifact)
