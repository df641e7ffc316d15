"""A resolved config: reading its settings, storing it, and building what it names."""

import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, cast

import hydra
from hydra.errors import InstantiationException
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException
from yaml import YAMLError

from baselines.core.errors import UserError
from baselines.core.reading import read_text
from baselines.core.run import Run
from baselines.engine.settings import TrainerSettings

Config = dict[str, Any]


def as_list(value: object) -> list[str]:
    """Read a setting that is a list, or one value, or several with commas and no brackets."""
    items = value if isinstance(value, list) else str(value or "").split(",")
    return [text for item in items if (text := str(item).strip())]


def stored_config(run: Run) -> Config:
    try:
        config = as_plain(OmegaConf.create(read_text(run.config_file)))
    except (YAMLError, OmegaConfBaseException):
        config = {}
    if not {"task", "baseline", "dataset"} <= set(config):
        raise UserError(f"{run.config_file} is damaged. Copy the run folder again, or train anew.")
    if "trainer" in config:
        config["trainer"] = TrainerSettings.defaults() | config["trainer"]
    return config


def to_yaml(config: Config) -> str:
    return OmegaConf.to_yaml(config)


def leaves(node: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield each setting with its dotted key."""
    for key, value in node.items():
        if isinstance(value, dict):
            yield from leaves(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def set_leaf(config: Config, key: str, value: object) -> None:
    *groups, leaf = key.split(".")
    for group in groups:
        config = config[group]
    config[leaf] = value


def build(node: Config) -> Any:
    """Call a config's `_target_` with its other keys."""
    see_working_folder()
    try:
        return hydra.utils.instantiate(node, _convert_="all")
    except InstantiationException as error:
        if isinstance(error.__cause__, UserError):
            raise error.__cause__ from None
        raise UserError(f"Cannot build {node['_target_']}: {error.__cause__ or error}") from error


def see_working_folder() -> None:
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))  # so that a `_target_` in the user's own folder imports


def as_plain(config: Any, *, resolve: bool = False) -> Config:
    return cast(Config, OmegaConf.to_container(config, resolve=resolve))
