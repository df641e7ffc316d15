"""The runs that a new run builds on: its first stage, its teacher, or those that its baseline names."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from baselines.config.catalog import options
from baselines.config.config import Config, absolute
from baselines.config.nodes import set_leaf
from baselines.config.overrides import Argument, Override, from_keywords
from baselines.config.sources import FIELDS
from baselines.core.digests import digest
from baselines.core.errors import UserError
from baselines.core.run import Run
from baselines.core.settings import Role, Tuned, beside, paths_in
from baselines.workflows.training.fingerprints import fingerprints
from baselines.workflows.training.run_folders import recipe_folder

KEPT_IN = "runs/reproduce"


class Kept(NamedTuple):
    """A run that is trained once in its folder, and then reused."""

    folder: Path
    recipe: Sequence[Argument]
    free: Mapping[str, object]  # the settings that may differ from one use to the next, such as the device


def passed_to_first_stage(config: Config) -> list[Override]:
    """It gets the user's settings, apart from those of tuning."""
    config.settle_component("baseline")
    marks = {key: mark for key, setting in config.declared.items() if (mark := setting.mark(Tuned))}
    of_tuning = {*marks, *(beside(key, mark.switch) for key, mark in marks.items())}
    of_tuning |= config.having(Role.LAST_STAGE).keys()
    return [
        o for o in config.overrides if o.key.startswith(("baseline.", "trainer.")) and o.key not in of_tuning
    ]


def first_stage(config: Config) -> Kept:
    """Other settings get another folder, and so do other contents of the files that they name."""
    passed = passed_to_first_stage(config)
    free = {o.key: o.value for o in passed if o.key in config.having(Role.FREE)}
    recipe = [o for o in passed if o.key not in free]
    name, seed, files = config["first_stage"], config["seed"], fingerprints(config, {o.key for o in passed})
    names = [name, *sorted(map(str, recipe)), *[digest(files)[:8]] * bool(files)]
    for option in FIELDS:  # the baseline's files are read as they are here
        own = {key: value for key, value in (config[option] or {}).items() if key.startswith("baseline.")}
        recipe += from_keywords({option: own})
    folder = recipe_folder(kept_in(config), names, seed)
    return Kept(folder, [f"experiment={name}", f"seed={seed}", *recipe], _machine(config) | free)


class Seeded(NamedTuple):
    """An experiment and its seed, as a setting names them in place of a run folder."""

    name: str
    seed: int

    def __str__(self) -> str:
        return recipe_folder("", [self.name], self.seed).as_posix()

    def kept(self, config: Config) -> Kept:
        """The seed is not the new run's, so that the seeds of a student share one teacher."""
        folder = recipe_folder(kept_in(config), [self.name], self.seed)
        return Kept(folder, [f"experiment={self.name}", f"seed={self.seed}"], _machine(config))


def place_named_experiments(config: Config) -> list[Kept]:
    """Where a setting that takes runs names an experiment, put its folder. Give the runs to train there."""
    needed: list[Kept] = []
    for key, value in config.having(Role.RUN).items():
        if paths := paths_in(value):
            kept = {path: experiment.kept(config) for path, experiment in _experiments_among(paths).items()}
            folders = [absolute(kept[path].folder) if path in kept else path for path in paths]
            set_leaf(config, key, folders if isinstance(value, list) else folders[0])
            needed += kept.values()
    return needed


def _experiments_among(paths: Sequence[str]) -> dict[str, Seeded]:
    """Check the other paths too, since the experiments may train for hours before anything opens them."""
    experiments = {path: experiment for path in paths if (experiment := experiment_at(path))}
    for path in paths:
        if path not in experiments and (meant := experiment_at(str(Path(path).parent))):
            raise UserError(f"{Path(path).name} is not a seed. Name one as in {meant.name}/seed-1.")
        if path not in experiments and experiments:
            Run.all_in(path)
    return experiments


def experiment_at(path: str) -> Seeded | None:
    place, seed = Path(path), 0
    if numbered := re.fullmatch(r"seed-(\d+)", place.name):
        place, seed = place.parent, int(numbered[1])
    # A setting's path has been made absolute, so an experiment's name now lies in the working folder.
    is_name = place.parent == Path.cwd() and not place.exists() and place.name in options("experiment")
    return Seeded(place.name, seed) if is_name else None


def comparable(stored: object, named: object) -> tuple[list[str], list[str]]:
    """Give a stored run's earlier runs and a setting's in one form, without the folders that may move."""
    experiments = list(map(experiment_at, paths_in(named)))
    if not all(experiments):  # a folder of the user's may have any name by now
        return [], []
    return [Path(*Path(path).parts[-2:]).as_posix() for path in paths_in(stored)], list(map(str, experiments))


def kept_under(config: Config) -> list[Kept]:
    """List the kept runs that a recipe builds on, without training them."""
    paths = [path for value in config.having(Role.RUN).values() for path in paths_in(value)]
    named = [experiment.kept(config) for experiment in filter(None, map(experiment_at, paths))]
    return [*named, *([first_stage(config)] if config["first_stage"] and not config["init_from"] else [])]


def named_runs(config: Config, *, of_baseline: bool) -> list[Run]:
    named = [
        v for key, v in config.having(Role.RUN).items() if of_baseline or not key.startswith("baseline.")
    ]
    return [run for value in named for path in paths_in(value) for run in Run.all_in(path)]


def kept_in(config: Config) -> str:
    return config["first_stage_dir"] or KEPT_IN


def _machine(config: Config) -> dict[str, object]:
    return {key: config[key] for key in ("device", "precision", "tracker", "first_stage_dir")}
