"""Checking `output=` before the work is done."""

from pathlib import Path

from baselines.core.errors import UserError, unknown
from baselines.core.run import Run
from baselines.core.writing import require_writable
from baselines.workflows.config import Config, leaves, stored_config
from baselines.workflows.data import AnyTask
from baselines.workflows.overrides import READ_PATHS

DATA_FOLDERS = ("dataset.path", "input", "gold", "train_file", "dev_file", "predictions")
RUN_PARTS = ("run.json", "config.yaml", "metrics.jsonl", "model", "checkpoints")


def choose_format(task: AnyTask, name: str) -> str:
    if name not in task.formats:
        raise unknown("format", name, task.formats)
    return name


def check_output(config: Config, *, is_folder: bool = False) -> None:
    if not config["output"]:
        if is_folder:
            raise UserError(f"format={config['format']} writes a folder. Name it with output=.")
        return
    output = Path(config["output"])
    require_writable(output)
    if output.exists() and output.is_dir() != is_folder:
        found, wanted = ("file", "folder") if is_folder else ("folder", "file")
        raise UserError(f"output={output} is a {found}. Name a {wanted}.")
    if output.is_file():
        _require_replaceable(output.resolve(), config)


def _require_replaceable(output: Path, config: Config) -> None:
    """Protect any run, what the command reads, and what its run was made of."""
    for folder in (folder for folder in output.parents if (folder / "run.json").is_file()):
        if output.relative_to(folder).parts[0] in RUN_PARTS:
            raise UserError(f"output= would overwrite {output}, a part of a run. Name another file.")
    settings, files = list(leaves(config)), []
    if config.get("run"):
        run = Run.open(config["run"])
        settings += leaves(stored_config(run))
        files = list(run.model.rglob("*"))  # an export has them at its top
    read = [(key, Path(value)) for key, value in settings if key in READ_PATHS and value]
    for path in (*files, *(path for _, path in read)):
        if output == path.resolve():
            raise UserError(f"output= would overwrite {path}. Name another file.")
    for key, path in read:
        if key in DATA_FOLDERS and output.is_relative_to(path.resolve()):
            raise UserError(f"output= would overwrite a file in {key}={path}. Name another file.")
