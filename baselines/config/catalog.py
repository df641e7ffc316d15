"""Finding the tasks and their config files. `--help` is made from these, so this module loads no library."""

import os
import re
from collections.abc import Iterable, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path

from baselines.core.errors import UserError
from baselines.core.settings import resolve as resolve
from baselines.core.spec import TaskSpec

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel has the configs inside the package, and a clone has them beside it.
CONFIG_DIR = PACKAGE / "configs" if (PACKAGE / "configs").is_dir() else PACKAGE.parent / "configs"
ENTRY_POINTS = "shared_task_baselines.tasks"
TASKS_VARIABLE = "BASELINES_TASKS"
TASK_GROUPS = ("baseline", "dataset")  # each task has a folder of its own in these


def specs(*, installed: bool = True) -> dict[str, TaskSpec]:
    """Give the tasks by name. Looking through the `installed` packages takes longer than all of `--help`."""
    ours = [f"baselines.{file.parent.name}.spec" for file in sorted(PACKAGE.glob("*/task.py"))]
    modules = [
        *ours,
        *(_entry_points() if installed else ()),
        *os.environ.get(TASKS_VARIABLE, "").replace(",", " ").split(),
    ]
    found: dict[str, TaskSpec] = {}
    for module in dict.fromkeys(modules):
        for spec in import_module(module).SPECS if module in ours else resolve(f"{module}:SPECS"):
            if found.setdefault(spec.name, spec) is not spec:
                raise UserError(f"{module} defines task={spec.name}, which exists already. Rename it.")
    return found


@cache
def _entry_points() -> list[str]:
    from importlib.metadata import entry_points

    return sorted(point.module for point in entry_points(group=ENTRY_POINTS))


def config_folders(tasks: Iterable[TaskSpec]) -> list[Path]:
    return list(
        dict.fromkeys([CONFIG_DIR, *(Path(spec.configs).absolute() for spec in tasks if spec.configs)])
    )


def files(group: str, tasks: Iterable[TaskSpec]) -> dict[str, Path]:
    """Give a group's files by option. Of baselines and data sets, give those that these tasks can use."""
    tasks = list(tasks)
    folders = [root / group for root in config_folders(tasks)]
    if group in TASK_GROUPS:
        own = [
            (spec.baseline_folder if group == "baseline" else spec.dataset_folder) or spec.name
            for spec in tasks
        ]
        folders = [folder / name for folder in folders for name in ["", *own]]
    return dict(sorted({file.stem: file for folder in folders for file in folder.glob("*.yaml")}.items()))


def options(group: str, task: str | None = None) -> list[str]:
    tasks = specs()
    return list(files(group, [tasks[task]] if task in tasks else tasks.values()))


def full_key(key: str) -> str:
    """Give the setting that a short form stands for, or else the key itself."""
    shared = "columns.text" if key == "text_column" else key
    return next((spec.short_keys[key] for spec in specs().values() if key in spec.short_keys), shared)


def baselines_with(spec: TaskSpec, key: str) -> list[str]:
    """Name the task's baselines whose files have this setting."""
    group, _, own = key.partition(".")
    found = files("baseline", [spec]).items() if group == "baseline" else ()
    return [name for name, file in found if f"\n  {own}:" in _with_included(file)]


def _with_included(file: Path) -> str:
    text = file.read_text(encoding="utf-8")
    names = re.findall(r"^  - ([\w/]+)$", text, re.MULTILINE)
    included = (CONFIG_DIR / f"{n[1:]}.yaml" if n[0] == "/" else file.with_stem(n) for n in names)
    return text + "".join(_with_included(other) for other in included if other.exists())


def verb_owners(tasks: Mapping[str, TaskSpec]) -> dict[str, TaskSpec]:
    """Give the verbs that tasks add, each with its task."""
    return {verb: spec for spec in tasks.values() for verb in spec.verbs}


def standalone_owner(verb: str) -> TaskSpec | None:
    """Give the task that adds this verb, if the verb takes no baseline and so has no config groups."""
    owner = verb_owners(specs()).get(verb)
    return owner if owner and not owner.verbs[verb].takes_baseline else None
