"""Keeps the first release's names working. No other shared module knows of particular tasks."""

import inspect
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from baselines.core.errors import UserError
from baselines.core.settings import File, Model, Pretrained, Role, Setting, setting_of, with_revisions
from baselines.core.spec import TaskSpec

SHORT_KEYS = {"corpus": "baseline.corpus"}
RENAMED_METHODS = (("disguise", "shuffled"), ("carry", "copy_models"))
KNOWLEDGE_BASE = {"kb": "baselines.linking.knowledge_base.KnowledgeBase"}
RESOLVERS = {"task_folder": lambda target: target.split(".")[1]}  # for copies of the old sample.yaml
IMPLIED: dict[str, Any] = {"resources": KNOWLEDGE_BASE, "metric_group": "protocol"}
IMPLIED |= {"metric_keys": ("metrics", "device")}
IMPLIED |= {"verb_defaults": {verb: {"metrics": ["chrf"]} for verb in ("train", "bundle")}}
# What a setting of these names meant, even to a class that declares nothing.
UNDECLARED = {
    "model": Model,
    "encoder": Annotated[str, Pretrained("encoder_revision")],
    "prompt": str,
    "corpus": Annotated[File, Role.FREE],
    **dict.fromkeys(["vectors", "dictionary", "lexicon"], File),
    **dict.fromkeys(["predict_batch_size", "kernel", "url"], Annotated[object, Role.FREE]),
    "seed": Annotated[object, Role.SEED],
}


def undeclared_settings(node: Mapping[str, Any]) -> dict[str, Setting]:
    """A value counts as a path only if it is absolute, or names a file."""
    settings = with_revisions({key: setting_of(hint) for key, hint in UNDECLARED.items() if key in node})
    paths = {key: os.path.expanduser(value) for key, value in node.items() if isinstance(value, str)}
    files = {key for key, path in paths.items() if os.path.isabs(path) or os.path.exists(path)}
    return {key: setting for key, setting in settings.items() if key in files or not setting.is_path}


def implied_spec(name: str) -> TaskSpec:
    """Describe a task that has config files and no spec, as one on `hydra.searchpath` may."""
    return TaskSpec(name, **IMPLIED)


def resources(spec: TaskSpec, config: Mapping[str, Any], dataset: object) -> Mapping[str, str]:
    """Any task has a knowledge base, if the user names one or the data set brings one."""
    brings_one = dataset is not None and getattr(type(dataset), "base", None) is not DatasetHooks.base
    return {**spec.resources, **(KNOWLEDGE_BASE if config.get("kb") or brings_one else {})}


def missing_keys(config: Mapping[str, Any], named: Mapping[str, object]) -> dict[str, None]:
    """Give the keys to add, so that the command takes them as it used to."""
    if named.get("metrics") and "protocol" not in config:
        raise UserError(f"task={config['task']['name']} always gives all its scores. Leave metrics= out.")
    return {key: None for key in ("kb", "metrics") if key in named and key not in config}


def without_later_keys(node: Mapping[str, Any], kind: Any) -> dict[str, Any]:
    """A subclass with a constructor of its own need not take the null keys that our task has gained."""
    known = inspect.signature(kind).parameters
    takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in known.values())
    return {key: value for key, value in node.items() if value is not None or key in known or takes_any}


class Renamed:
    """A class that defines a method under its old name or its new one gets both."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for names in RENAMED_METHODS:
            for own, other in (names, names[::-1]):
                if own in vars(cls) and other not in vars(cls):
                    setattr(cls, other, vars(cls)[own])


class TaskHooks(Renamed):
    name: str
    needs_base = False

    def read_base(self, path: Path) -> Any:
        raise UserError(f"task={self.name} has no knowledge base. Leave kb= out.")

    def gold_outside(self, base: Any, examples: Any) -> list[tuple[str, str]]:
        return []


class DatasetHooks:
    def base(self) -> Any:
        return None


class BaselineHooks:
    base: Any = None

    def use_base(self, base: Any) -> None:
        self.base = base
