"""Configs as plain dictionaries: walking them, storing them, and building what they name."""

from collections.abc import Iterator, Mapping
from typing import Any

import hydra
import yaml
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from baselines.config.catalog import resolve
from baselines.config.overrides import escaped
from baselines.core.errors import UserError
from baselines.core.reading import read_text
from baselines.core.run import Run
from baselines.engine.settings import TrainerSettings

Node = dict[str, Any]


def stored_config(run: Run) -> Node:
    try:
        config: Any = OmegaConf.to_container(OmegaConf.create(read_text(run.config_file)))
    except (yaml.YAMLError, OmegaConfBaseException):
        config = {}
    if not {"task", "baseline", "dataset"} <= set(config):
        raise UserError(f"{run.config_file} is damaged. Copy the run folder again, or train anew.")
    if "trainer" in config:
        config["trainer"] = TrainerSettings.defaults() | config["trainer"]
    if column := config.pop("text_column", None):  # as runs stored it before `columns`
        config["columns"] = {key: {"text": column} for key in ("train_file", "dev_file") if config.get(key)}
    return dict(config)


def to_yaml(config: Mapping[str, Any]) -> str:
    return OmegaConf.to_yaml(dict(config))


def leaves(node: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield each setting with its dotted key."""
    for key, value in node.items():
        if isinstance(value, dict):
            yield from leaves(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def set_leaf(config: Node, key: str, value: object) -> None:
    *groups, leaf = key.split(".")
    for group in groups:
        config = config[group]
    config[leaf] = value


def build(node: Node, **objects: object) -> Any:
    """Call a config's `_target_` with its other keys. `objects` take the place of some, just as they are."""
    resolve(node["_target_"])
    try:
        return hydra.utils.instantiate(escaped(node), _convert_="all", _partial_=True)(**objects)
    except UserError:
        raise
    except Exception as error:
        raise UserError(f"Cannot build {node['_target_']}: {error.__cause__ or error}") from error
