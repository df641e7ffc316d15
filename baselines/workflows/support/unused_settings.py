"""Refusing a setting that the user names, and that would change nothing."""

import os
from collections.abc import Collection, Mapping
from typing import Any

from baselines.config.config import Config
from baselines.core.errors import UserError
from baselines.core.interfaces import Baseline
from baselines.core.settings import Pretrained, Role, beside

HELD_OUT = "trainer.dev_fraction"
SELECT_BY = "trainer.select_by"


def of_baseline(config: Config, baseline: Baseline[Any, Any]) -> dict[str, str]:
    """Give the reason for each setting that this baseline would ignore in this command."""
    reasons = dict(baseline.unused_settings())
    for key, (name, _) in config.models("baseline.").items():
        if os.path.isdir(name):
            reasons.setdefault(
                beside(key, config.declared[key].mark(Pretrained).revision), f"{key} is a folder"
            )
    if config.verb != "train":
        return dict.fromkeys(config.having(Role.TRAINING), "only `train` reads it") | reasons
    has_learner = type(baseline).learner is not Baseline.learner
    stepless = [HELD_OUT, *[SELECT_BY] * _is_ranked(config)]
    if no_steps := reasons.pop("trainer", "" if has_learner else "this baseline takes no training steps"):
        reasons |= {key: no_steps for name in config["trainer"] if (key := f"trainer.{name}") not in stepless}
    if "trainer.max_steps" in config.named and config["trainer"]["max_steps"]:
        reasons.setdefault("trainer.epochs", "trainer.max_steps= sets the length")
    if config["trainer"]["compile"] and config["trainer"]["quick_dropout"]:
        reasons.setdefault("trainer.quick_dropout", "a compiled layer draws its own masks")
    return reasons


def of_dev_data(config: Config, *, has_dev: bool, could_hold_out: bool) -> dict[str, str]:
    reasons = {}
    if not has_dev:
        reasons = dict.fromkeys(["trainer.patience", "trainer.eval_every_steps"], "there is no dev data")
        reasons |= {} if _is_ranked(config) else {SELECT_BY: "there is no dev data"}
    if config["dev_file"] and config["trainer"]["dev_fraction"]:
        reasons[HELD_OUT] = "dev_file= names the dev data"
    elif not (config["dev_file"] or could_hold_out):
        reasons[HELD_OUT] = "the data set has a dev split"
    return reasons


def _is_ranked(config: Config) -> bool:
    """The score then has a use even if it chooses no model."""
    return config.job is not None or bool(config["folds"])


def of_predictions(config: Config) -> dict[str, str]:
    keys = [key for key in config.named if key.startswith("baseline.")] if config["predictions"] else []
    return dict.fromkeys(keys, "predictions= names the answers")


def refuse(named: Collection[str], reasons: Mapping[str, str]) -> None:
    for key in named:
        if key in reasons:
            raise UserError(f"{key} has no effect, since {reasons[key]}. Leave it out.")
