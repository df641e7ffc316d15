"""Checking `output=` before the work is done."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from baselines.config.config import Config, absolute
from baselines.config.nodes import leaves, stored_config
from baselines.core.errors import UserError, unknown
from baselines.core.run import Run
from baselines.core.settings import Role, Setting
from baselines.core.writing import require_writable
from baselines.workflows.support.data import AnyTask
from baselines.workflows.support.pipes import writes_to_stdout

RUN_PARTS = ("run.json", "config.yaml", "metrics.jsonl", "model", "checkpoints")


def choose_format(task: AnyTask, name: str, *others: str) -> str:
    if name not in (choices := [*task.formats, *others]):
        raise unknown("format", name, choices)
    return name


def check_output(config: Config, *, is_folder: bool = False, also: Iterable[tuple[str, Any]] = ()) -> None:
    """`also` has more settings that name what the command reads."""
    if not config["output"] or (config.verb in ("predict", "evaluate") and writes_to_stdout(config)):
        if is_folder:
            raise UserError(f"format={config['format']} writes a folder. Name it with output=.")
        return
    output = Path(config["output"])
    require_writable(output)
    if output.exists() and output.is_dir() != is_folder:
        found, wanted = ("file", "folder") if is_folder else ("folder", "file")
        raise UserError(f"output={output} is a {found}. Name a {wanted}.")
    if output.is_file():
        _require_replaceable(output.resolve(), config, [*leaves(config), *also])


def _require_replaceable(output: Path, config: Config, settings: list[tuple[str, Any]]) -> None:
    """Protect any run, and any file that a setting of the command or of its run names, declared or not."""
    for folder in (folder for folder in output.parents if (folder / "run.json").is_file()):
        if output.relative_to(folder).parts[0] in RUN_PARTS:
            raise UserError(f"output= would overwrite {output}, a part of a run. Name another file.")
    for run in [Run.open(folder) for key, folder in settings if key == "run" and folder]:
        settings += [*leaves(stored_config(run)), *(("run", file) for file in run.model.rglob("*"))]
    for key, value in settings:
        role = config.declared.get(key, Setting())
        may_be_file = role.has(Role.READ) or ("." in key and not key.endswith((".name", "._target_")))
        for item in (value if isinstance(value, list) else [value]) if may_be_file else ():
            if isinstance(item, str | Path) and os.path.exists(absolute(item)):
                path = Path(absolute(item)).resolve()
                if output == path:
                    raise UserError(f"output= would overwrite {path}, which {key}= names. Name another file.")
                # A run's folder is no data, and may well hold the user's own outputs.
                if role.has(Role.READ) and output.is_relative_to(path) and not (path / "run.json").exists():
                    raise UserError(f"output= would overwrite a file in {key}={path}. Name another file.")
