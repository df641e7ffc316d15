"""Checkpoints: the learner's state and the loop's progress, whole or not at all."""

import os
from dataclasses import asdict, dataclass
from pathlib import Path

import torch

from baselines.core.errors import UserError
from baselines.core.interfaces import Learner
from baselines.core.writing import staged


@dataclass
class Progress:
    step: int = 0
    best_step: int | None = None
    best_score: float | None = None
    evaluations_since_best: int = 0


def save_checkpoint(folder: Path, learner: Learner, progress: Progress) -> None:
    path = folder / f"step-{progress.step:09}.pt"
    with staged(path) as draft, draft.open("wb") as file:
        torch.save({"learner": learner.state_dict(), "progress": asdict(progress)}, file)
        file.flush()
        os.fsync(file.fileno())  # the older one is about to go, and the machine may too
    for older in set(folder.glob("step-*.pt")) - {path}:
        older.unlink()


def restore_checkpoint(folder: Path, learner: Learner) -> Progress:
    """Put the learner where the last checkpoint left it. With no checkpoint, training starts at step 0."""
    path = max(folder.glob("step-*.pt"), default=None)
    if path is None:
        return Progress()
    try:
        state = torch.load(path, map_location="cpu", weights_only=True)
    except Exception as error:  # torch raises half a dozen types for a file that is cut short
        raise UserError(f"{path} is damaged ({error}). Copy the run folder again, or train anew.") from None
    learner.load_state_dict(state["learner"])
    return Progress(**state["progress"])
