"""`senses`: what an AdaGram run has learned of a word."""

from typing import Any

from baselines.core.errors import UserError, require_number
from baselines.workflows.composition import configure
from baselines.workflows.config import build
from baselines.workflows.inference import open_trained


def senses(*overrides: str, **keywords: object) -> list[dict[str, Any]]:
    """Give the `sense`, `probability` and `neighbours` of each of a word's senses."""
    config = configure("senses", overrides, keywords)
    if not (config["run"] and config["word"]):
        raise UserError("Name a run and a word, as in: senses run=runs/adagram word=замок")
    require_number("neighbours", config["neighbours"], 0, whole=True)
    run, baseline = open_trained(config["run"]), build(config["baseline"])
    if not hasattr(baseline, "senses"):
        raise UserError(f"{run.folder} keeps no senses. Name a run of baseline=adagram.")
    baseline.load(run.model)
    return list(baseline.senses(str(config["word"]), config["neighbours"]))
