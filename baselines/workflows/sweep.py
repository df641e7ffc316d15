"""`-m`: Hydra's sweeper and launcher, calling a workflow once for each combination of settings."""

import logging
import os
import sys
import tempfile
import time
import uuid
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from unittest.mock import patch

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.types import Override
from hydra.errors import HydraException

from baselines.core.errors import UserError
from baselines.core.reading import plain_name
from baselines.workflows.overrides import parse, quote

log = logging.getLogger(__name__)


def sweep(arguments: Sequence[str], job: Callable[[Sequence[str]], None]) -> None:
    """Which keys exist can depend on a stored run, so each job composes its config as a lone command does.

    Hydra sees only its own settings and the swept values, under aliases that need no config.
    """
    overrides = [parse(argument, sweep=True, aliases={}) for argument in arguments]
    for_hydra = [o for o in overrides if o.key_or_group.startswith(("hydra.", "hydra/"))]
    fixed = [o for o in overrides if o not in for_hydra and not o.is_sweep_override()]
    swept = [str(o.input_line).split("=", 1) for o in overrides if o not in for_hydra + fixed]
    aliases = {key: "+" + key.lstrip("+").replace(".", "-") for key, _ in swept}
    keys = {alias: key for key, alias in aliases.items()}
    name = f"sweep-{time.strftime('%Y%m%d-%H%M%S')}-{uuid.uuid4().hex[:4]}"
    group = os.environ.get("WANDB_RUN_GROUP") or name
    typed = [str(override.input_line) for override in fixed]  # a launcher pickles what the job refers to

    @hydra.main(version_base="1.3", config_path=None)
    def run_job(_: object) -> None:
        current = HydraConfig.get()
        chosen = [line.split("=", 1) for line in current.overrides.task]
        own = [_in_job(parse(line, aliases={}), current.job.num) for line in typed]
        log.info("Job %s: %s", current.job.num, " ".join(f"{keys[alias]}={value}" for alias, value in chosen))
        settings = [*own, *(f"{keys[alias]}={value}" for alias, value in chosen)]
        try:
            with patch.dict(os.environ, WANDB_RUN_GROUP=group):
                job(resumed_if_requeued(settings, Path(current.runtime.output_dir, f"started-by-{name}")))
        except Exception as error:  # Hydra goes on, and says nothing until the last job ends
            log.error("Job %s failed: %s", current.job.num, error)
            raise

    with tempfile.TemporaryDirectory() as scratch:  # for the files that Hydra writes whatever it is told
        launcher = next((str(o.value()) for o in for_hydra if o.key_or_group == "hydra/launcher"), "basic")
        folder = scratch if launcher == "basic" else _launcher_folder(launcher, name)
        argv = [
            *(sys.argv[0], "--multirun", f"hydra.sweep.dir={quote(folder)}"),
            *("hydra/job_logging=none", "hydra/hydra_logging=none"),
            *(str(override.input_line) for override in for_hydra),
            *(f"{aliases[key]}={values}" for key, values in swept),
        ]
        # `hydra.main` takes arguments only from sys.argv, and hides an error's type unless told not to.
        with patch.object(sys, "argv", argv), patch.dict(os.environ, HYDRA_FULL_ERROR="1"):
            try:
                run_job()
            except HydraException as error:
                raise UserError(f"Bad sweep: {str(error).strip().splitlines()[0]}") from None


def _launcher_folder(launcher: str, sweep_name: str) -> str:
    """Other machines must see the launcher's files, and its logs must outlast the sweep."""
    if launcher.startswith("submitit") and find_spec("submitit") is None:
        raise UserError(f"hydra/launcher={launcher} needs an extra. In a clone, run: pip install '.[slurm]'")
    folder = str(Path("runs", sweep_name).absolute())
    log.info("The launcher keeps its logs under %s, unless hydra.sweep.dir= names another folder.", folder)
    return folder


def resumed_if_requeued(settings: list[str], marker: Path) -> list[str]:
    """Slurm starts a job that it had to stop with the same settings as before."""
    is_again, overrides = marker.exists(), map(parse, settings)
    marker.touch()
    folder = next((str(o.value()) for o in overrides if o.key_or_group == "run_dir"), "")
    return (
        [f"resume={quote(folder)}"] if is_again and folder and Path(folder, "run.json").exists() else settings
    )


def _in_job(override: Override, number: int) -> str:
    """Keep the jobs from writing to one place, unless the user has done so with an interpolation."""
    key, value = override.key_or_group, override.value()
    if key not in ("run_dir", "output") or not value or "${" in str(value):
        return str(override.input_line)
    path = Path(str(value))
    plain = plain_name(path)  # the number goes before all of .txt.zip, since those choose the format
    numbered = f"{plain.stem}-{number}{path.name.removeprefix(plain.stem)}"
    own = path / str(number) if key == "run_dir" else path.with_name(numbered)
    return f"{key}={quote(str(own))}"
