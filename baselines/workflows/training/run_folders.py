"""Taking a run folder to train in, new or stopped, so that no other job can."""

import re
import shutil
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import filelock

from baselines.config.config import Config
from baselines.config.nodes import leaves, to_yaml
from baselines.config.sources import option_of
from baselines.core.digests import digest
from baselines.core.errors import UserError
from baselines.core.files.drafts import DRAFT_PREFIX
from baselines.core.interfaces import Baseline
from baselines.core.run import LOCK, Folds, Run
from baselines.core.seen import SEEN_FILE, Seen
from baselines.core.settings import Role
from baselines.core.writing import needing_room, require_writable, write_text

FIRST_FILES = {
    LOCK,
    "config.yaml",
    SEEN_FILE,
    "model",
}  # all that a job writes before run.json makes it a run
MAX_NAME_BYTES = 255


def new_folder(config: Config, id: str = "") -> Path:
    name = f"{config['task']['name']}-{time.strftime('%Y%m%d-%H%M%S')}-{id or uuid.uuid4().hex[:8]}"
    return Path(config["run_dir"] or Path("runs", name).absolute())


def recipe_folder(root: str, names: Sequence[str], seed: int) -> Path:
    """Give the place of a run that is trained once, by its experiment's name and its other settings."""
    name = re.sub(r"[^\w.-]+", "-", "-".join(names))
    return Path(root, name if len(name.encode()) <= MAX_NAME_BYTES else digest(name)[:16], f"seed-{seed}")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The system lifts the lock when a job dies, however it dies."""
    lock = filelock.FileLock(folder / LOCK)
    try:
        with needing_room(folder):
            folder.mkdir(parents=True, exist_ok=True)
            lock.acquire(blocking=False)
    except filelock.Timeout:
        raise UserError(f"Another job is training in {folder}. Wait for it, or stop it first.") from None
    try:
        yield
    finally:
        lock.release()


def require_free(folder: Path) -> None:
    require_writable(folder)
    names = {path.name for path in folder.glob("*") if not path.name.startswith(DRAFT_PREFIX)}
    if folder.is_file() or (names and not (LOCK in names and names <= FIRST_FILES)):
        found = Run.open(folder) if "run.json" in names else Folds.find(folder)
        stopped = found and not found.finished
        other = f", or continue that run with resume={folder}" if stopped else "."
        raise UserError(f"{folder} exists and is not empty. Choose another run_dir={other}")


def create(
    run: Run, config: Config, baseline: Baseline[Any, Any], seen: Seen, built_on: Sequence[Run]
) -> None:
    """A run begins with its prepared model, so resuming never needs the Hub or the parent run."""
    require_free(run.folder)  # again, under the lock: another job may have come while the model loaded
    shutil.rmtree(run.model, ignore_errors=True)
    write_text(run.config_file, to_yaml(config | {"run_dir": str(run.folder)}))
    seen.save(run.folder)
    run.save_model(baseline, built_on)
    run.update()


def remove_drafts(run: Run) -> None:
    """A killed job leaves what it was writing, which may be gigabytes."""
    for folder in (run.folder, run.checkpoints):
        for draft in folder.glob(f"{DRAFT_PREFIX}*"):
            shutil.rmtree(draft, ignore_errors=True)
    if run.finished:
        shutil.rmtree(run.checkpoints, ignore_errors=True)


def open_to_resume(config: Config) -> Run:
    run = Run.open(config["resume"])
    if run.exported:
        raise UserError("An export is finished, and cannot be resumed. Fine-tune it with init_from=.")
    stored, wanted = dict(leaves(config.stored or {})), dict(leaves(config))
    free = config.having(Role.FREE)
    if wanted["run_dir"] not in (stored["run_dir"], config["resume"]):
        raise UserError("A run resumes in its own folder. Leave run_dir= out.")
    added = {key: None for key in config.named if key.startswith("baseline.") and key in wanted}
    for key, value in (added | stored).items():  # a user's class may have settings that the run did not name
        if key not in free and not option_of(key) and wanted.get(key) != value:
            raise UserError(
                f"The run has {key}={value}, and resuming cannot change that. To go on with other settings, "
                f"{'' if run.finished else 'finish the run and '}fine-tune it with init_from={run.folder}"
            )
    return run
