"""`-m`: Hydra's sweeper and launcher, calling a command once for each combination of settings."""

import logging
import math
import os
import re
import tempfile
import time
import traceback
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from hydra.core.global_hydra import GlobalHydra
from hydra.core.hydra_config import HydraConfig
from hydra.errors import HydraException
from omegaconf.errors import OmegaConfBaseException

from baselines.config import declarations
from baselines.config.composition import JOB_NUMBER, SEARCH_PATH, configure
from baselines.config.hydra_calls import own_hydra
from baselines.config.overrides import Argument, Override, named_values, parse, split_plain, written
from baselines.config.search import DEFAULTS, PREFIX, Trials, search
from baselines.core.errors import UserError, first_line
from baselines.core.evaluation import Objective
from baselines.core.settings import Role, Setting

INTERVAL = re.compile(r"(\w+\((\w+, *)*)*interval\(")  # alone, or within int() or tag()

log = logging.getLogger(__name__)


class Outcome(NamedTuple):
    objective: Objective | None = None
    folder: str = ""
    only_in_sweep: Sequence[str] = ()  # the keys that a lone command would refuse as idle
    note: str = ""  # if the model has learned from the data of its score


@dataclass(eq=False)
class Job:
    number: int
    chosen: Sequence[str]  # its values of the swept settings
    arguments: Sequence[Argument]  # those, after the settings that all jobs have
    outcome: Outcome = field(default_factory=Outcome)
    error: Exception | None = None

    @property
    def gain(self) -> float:
        """Its score, turned so that higher is better. With no score, it is NaN."""
        objective = self.outcome.objective
        return objective.sign * objective.value if objective else math.nan


def sweep(
    arguments: Sequence[str],
    call: Callable[[Sequence[Argument]], Outcome],
    show: Callable[[Sequence[Job]], None],
) -> None:
    """Which keys exist can depend on a stored run, so each job composes its config as a lone command does.

    Hydra sees only its own settings and the swept values, under aliases that need no config.
    """
    plain, typed = split_plain(arguments)
    overrides = parse(typed)
    for_hydra = [o for o in overrides if o.key.startswith(("hydra.", "hydra/")) and o.key != SEARCH_PATH]
    swept = {o.key.replace(".", "_"): o for o in overrides if o not in for_hydra and _is_swept(o)}
    fixed = [o for o in overrides if o not in (*for_hydra, *swept.values())]
    name = f"sweep-{time.strftime('%Y%m%d-%H%M%S')}-{uuid.uuid4().hex[:4]}"
    searches = (sweeper := named_values(for_hydra).get("hydra/sweeper")) == "optuna"
    of_search = [o for o in for_hydra if searches and o.key.startswith(("hydra/sweeper", "hydra.sweeper."))]
    if not searches and (interval := next((o for o in swept.values() if INTERVAL.match(o.sweep)), None)):
        raise UserError(f"{interval} has no list of values to run. To search it, add hydra/sweeper=optuna.")
    if not sweeper and (keys := {o.key for o in for_hydra} & {PREFIX + name for name in DEFAULTS}):
        raise UserError(f"{min(keys)}= is for a search. Add hydra/sweeper=optuna, or leave it out.")

    def new_job(number: int, values: Sequence[str]) -> Job:
        chosen = []
        for line in parse(values):
            own = swept[line.key]
            chosen.append(f"{own.prefix}{own.key}={line.typed if own.sweep == own.typed else line.value}")
        return Job(number, chosen, [*plain, *fixed, *chosen])

    def run_grid_job(_: object) -> Job:
        current = HydraConfig.get()
        return _run(new_job(current.job.num, current.overrides.task), call, name)

    def run_trials(trials: Trials) -> list[float]:
        batch = {number: new_job(number, values) for number, values in trials.items()}
        try:
            done = launch(
                lambda own: _run(batch[own.trial], call, name), [f"+trial={','.join(map(str, batch))}"]
            )
        except (HydraException, OmegaConfBaseException):
            raise
        except Exception as error:  # a launcher raises for a job that was killed, as for its memory
            log.error("The launcher failed: %s", first_line(error))
            done = [replace(job, error=error) for job in batch.values()]
        jobs.extend(done)
        if not all(job.error or job.outcome.objective for job in done):
            raise UserError("A search needs a score. Train with dev_file=, trainer.dev_fraction= or folds=.")
        return [job.gain for job in done]

    def launch(function: Callable[[Any], Job], values: Sequence[str]) -> list[Job]:
        running: Any = GlobalHydra.instance().hydra
        batches = running.multirun(None, function, [*lines, *values])
        return [job.return_value for batch in batches or () for job in batch]  # a plugin may give none

    jobs: list[Job] = []
    with (
        tempfile.TemporaryDirectory() as scratch,
        own_hydra(scratch),
    ):  # Hydra writes files whatever it is told
        launcher = next((str(o.value) for o in for_hydra if o.key == "hydra/launcher"), "basic")
        folder = scratch if launcher == "basic" else _launcher_folder(launcher, name)
        lines = [f"hydra.sweep.dir={written(folder)}", "hydra/job_logging=none", "hydra/hydra_logging=none"]
        lines += [str(o) for o in for_hydra if o not in of_search]
        if searches:
            options = [o for o in of_search if o.key != "hydra/sweeper"]
            search({alias: o.sweep for alias, o in swept.items()}, options, run_trials)
        else:
            jobs = launch(run_grid_job, [f"+{alias}={o.sweep}" for alias, o in swept.items()])
    show(jobs)
    errors = [job.error for job in jobs if job.error]
    if errors and (not searches or len(errors) == len(jobs)):  # a search may well try values that fail
        raise errors[0]


def _run(job: Job, call: Callable[[Sequence[Argument]], Outcome], sweep_name: str) -> Job:
    log.info("Job %s: %s", job.number, " ".join(job.chosen))
    marker = Path(HydraConfig.get().runtime.output_dir, f"job-{job.number}-started-by-{sweep_name}")
    group = os.environ.setdefault("WANDB_RUN_GROUP", sweep_name)
    try:
        settings = resumed_if_requeued([*job.arguments, f"{JOB_NUMBER}={job.number}"], marker)
        return replace(job, outcome=call(settings))
    except Exception as error:
        log.error("Job %s failed: %s", job.number, error)
        traceback.clear_frames(error.__traceback__)  # they hold the model, and the next job needs its memory
        return replace(job, error=error)
    finally:
        if group == sweep_name:
            del os.environ["WANDB_RUN_GROUP"]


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
