"""Settings that are fine alone, but of which one would silently undo another."""

from collections.abc import Collection, Mapping
from typing import Any

from baselines.config.defaults import DATA_KEYS, names_any
from baselines.config.nodes import Node, leaves
from baselines.core.errors import UserError
from baselines.core.settings import Role, Setting, Tuned, beside

OWN_DATA = ("train_file", "input", "gold")  # each takes the place of a named data set


def check_sources(named: Collection[str]) -> None:
    if "run" in named and "predictions" in named:
        raise UserError("run= and predictions= both name the predictions. Give one of them.")
    for own in (key for key in OWN_DATA if key in named):
        for key in named:
            if key.partition(".")[0] in ("dataset", "split"):
                both = " To train on both, name the data set with more_datasets=." * (own == "train_file")
                raise UserError(f"{own}= and {key}= both name the data. Give one of them.{both}")


def check_data_to_fine_tune(named: Collection[str], own: Node | None, default: Node | None) -> None:
    """The task's default set is a fair guess only for a run that was trained on it."""
    names_data = names_any(named, {*DATA_KEYS, "experiment", "resume"})
    if default and not names_data and (own or {}).get("name") != default.get("name"):
        raise UserError("Name the data to fine-tune on, with train_file= or dataset=.")


def check_roles(
    values: Mapping[str, Any],
    settings: Mapping[str, Setting],
    named: Collection[str],
    stored: Node | None,
    *,
    trains: bool,
) -> None:
    """Refuse a value that training would replace, or that a run's model was not built with."""
    earlier = dict(leaves(stored or {}))
    for key, setting in settings.items():
        tuned = setting.mark(Tuned)
        if tuned and key in named and (trains or stored) and values.get(switch := beside(key, tuned.switch)):
            raise UserError(f"Training chooses {key}. To set it yourself, add {switch}=false.")
        if setting.has(Role.FIXED) and key.startswith(("baseline.", "task.")) and key in earlier:
            # A file may move before its run is resumed. An export keeps no path, but has a copy of a run.
            is_needed = earlier[key] is None and not setting.has(Role.RUN)
            has_moved = setting.has(Role.FREE) and ("resume" in named or is_needed)
            if values.get(key) != earlier[key] and not has_moved:
                raise UserError(f"The run has {key}={earlier[key]}, not {values.get(key)}. Leave that out.")
