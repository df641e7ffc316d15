"""`-m`: Hydra's sweeper and launcher, calling a command once for each combination of settings."""

import logging
import os
import tempfile
import time
import uuid
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from hydra.core.global_hydra import GlobalHydra
from hydra.core.hydra_config import HydraConfig

from baselines.config import declarations
from baselines.config.composition import JOB_NUMBER, SEARCH_PATH, configure
from baselines.config.hydra_calls import own_hydra
from baselines.config.overrides import Argument, Override, parse, split_plain, written
from baselines.core.errors import UserError
from baselines.core.settings import Role, Setting

log = logging.getLogger(__name__)


def sweep(arguments: Sequence[str], job: Callable[[Sequence[Argument]], None]) -> None:
    """Which keys exist can depend on a stored run, so each job composes its config as a lone command does.

    Hydra sees only its own settings and the swept values, under aliases that need no config.
    """
    plain, typed = split_plain(arguments)
    overrides = parse(typed)
    for_hydra = [o for o in overrides if o.key.startswith(("hydra.", "hydra/")) and o.key != SEARCH_PATH]
    swept = {o.key.replace(".", "_"): o for o in overrides if o not in for_hydra and _is_swept(o)}
    fixed = [o for o in overrides if o not in (*for_hydra, *swept.values())]
    name = f"sweep-{time.strftime('%Y%m%d-%H%M%S')}-{uuid.uuid4().hex[:4]}"

    def run_job(_: object) -> None:
        current = HydraConfig.get()
        chosen = []
        for line in parse(current.overrides.task):
            own = swept[line.key]
            chosen.append(f"{own.prefix}{own.key}={line.typed if own.sweep == own.typed else line.value}")
        log.info("Job %s: %s", current.job.num, " ".join(chosen))
        settings: list[Argument] = [*plain, *fixed, *chosen, f"{JOB_NUMBER}={current.job.num}"]
        group = os.environ.setdefault("WANDB_RUN_GROUP", name)
        try:
            job(resumed_if_requeued(settings, Path(current.runtime.output_dir, f"started-by-{name}")))
        except Exception as error:  # Hydra goes on, and says nothing until the last job ends
            log.error("Job %s failed: %s", current.job.num, error)
            raise
        finally:
            if group == name:
                del os.environ["WANDB_RUN_GROUP"]

    with (
        tempfile.TemporaryDirectory() as scratch,
        own_hydra(scratch),
    ):  # Hydra writes files whatever it is told
        launcher = next((str(o.value) for o in for_hydra if o.key == "hydra/launcher"), "basic")
        folder = scratch if launcher == "basic" else _launcher_folder(launcher, name)
        lines = [f"hydra.sweep.dir={written(folder)}", "hydra/job_logging=none", "hydra/hydra_logging=none"]
        lines += [*map(str, for_hydra), *(f"+{alias}={o.sweep}" for alias, o in swept.items())]
        running: Any = GlobalHydra.instance().hydra
        running.multirun(None, run_job, lines)


def _is_swept(override: Override) -> bool:
    """A comma may also be a part of a path: of one to write, or of one that exists."""
    is_written = declarations.of_command(None).get(override.key, Setting()).has(Role.WRITTEN)
    return bool(override.sweep) and not (is_written or os.path.exists(os.path.expanduser(override.typed)))


def _launcher_folder(launcher: str, sweep_name: str) -> str:
    """Other machines must see the launcher's files, and its logs must outlast the sweep."""
    if launcher.startswith("submitit") and find_spec("submitit") is None:
        raise UserError(f"hydra/launcher={launcher} needs an extra. In a clone, run: pip install '.[slurm]'")
    folder = str(Path("runs", sweep_name).absolute())
    log.info("The launcher keeps its logs under %s, unless hydra.sweep.dir= names another folder.", folder)
    return folder


def resumed_if_requeued(settings: Sequence[Argument], marker: Path) -> Sequence[Argument]:
    """Slurm starts a job that it had to stop with the same settings as before."""
    is_again = marker.exists() and any(str(setting).startswith("run_dir=") for setting in settings)
    marker.touch()
    folder = Path(configure("train", settings)["run_dir"]) if is_again else None
    return parse([], {"resume": folder}) if folder and (folder / "run.json").exists() else settings
