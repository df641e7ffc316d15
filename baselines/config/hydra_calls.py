"""Having Hydra compose config files, and apply overrides."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any

import hydra
from hydra.core.config_store import ConfigStore
from hydra.core.global_hydra import GlobalHydra
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.errors import HydraException, MissingConfigException
from omegaconf import OmegaConf, open_dict
from omegaconf.errors import OmegaConfBaseException

from baselines.config import catalog
from baselines.config.nodes import Node
from baselines.config.overrides import Override, written
from baselines.core.errors import UserError, first_line, unknown
from baselines.core.spec import TaskSpec

ShortName = tuple[str, str, str | None]  # a group, an option, and the path of the config that it stands for


def compose_files(verb: str, choices: Mapping[str, Any], spec: TaskSpec | None = None) -> Node:
    """Compose a verb's file with the chosen file of each group. ${…} is left for later."""
    tasks, users_own = catalog.specs(), list(choices.get("hydra.searchpath", ()))
    folders = catalog.config_folders(tasks.values())
    search_path = [*(f"file://{folder}" for folder in folders), *users_own]
    lines = [f"{key}={written(value)}" for key, value in {**choices, "hydra.searchpath": search_path}.items()]
    short_names = _short_names([spec] if spec else list(tasks.values()), users_own, resolved=bool(spec))
    # A report or a sweep composes the same files many times, at a quarter of a second each.
    edits = frozenset((file, file.stat().st_mtime_ns) for root in folders for file in root.rglob("*.yaml"))
    compose = _compose.__wrapped__ if users_own else _compose
    return deepcopy(compose(verb, tuple(lines), tuple(short_names), spec.name if spec else None, edits))


def apply(defaults: Node, overrides: Sequence[Override]) -> Node:
    """Give the settings after the overrides, with ${…} resolved.

    Having Hydra compose them again would take four times as long.
    """
    with _naming_bad_settings():
        config = OmegaConf.create(defaults, flags={"struct": True})
        for override in OverridesParser.create().parse_overrides([own.for_hydra() for own in overrides]):
            key = override.key_or_group
            if override.is_delete():
                group, _, name = key.rpartition(".")
                with open_dict(config):
                    OmegaConf.select(config, group).pop(name, None)
            elif not key.startswith("hydra."):
                OmegaConf.update(config, key, override.value(), force_add=override.is_force_add())
        return _plain(config, resolve=True)


@contextmanager
def _naming_bad_settings() -> Iterator[None]:
    try:
        yield
    except (HydraException, OmegaConfBaseException) as error:
        raise UserError(f"Bad setting: {first_line(error)}") from None


@contextmanager
def own_hydra(folder: str | Path) -> Iterator[ConfigStore]:
    """A sweep, or a user's own Hydra program, has a Hydra running already. Ours stands in for a moment."""
    shared, store = GlobalHydra.instance(), ConfigStore.instance()
    running, stored, shared.hydra = shared.hydra, store.repo, None
    store.repo = {key: dict(node) if key in catalog.TASK_GROUPS else node for key, node in stored.items()}
    try:
        with (
            _naming_bad_settings(),
            hydra.initialize_config_dir(str(Path(folder).absolute()), version_base="1.3"),
        ):
            yield store
    finally:
        GlobalHydra.instance().hydra, store.repo = running, stored


def _short_names(
    tasks: Sequence[TaskSpec], search_path: Sequence[str], *, resolved: bool
) -> Iterator[ShortName]:
    """Let a name such as baseline=NAME stand for the file in the task's folder, unless the user has one.

    Until the task is known, the names stand for nothing. That is enough to find an experiment's task.
    """
    for group in catalog.TASK_GROUPS:
        for name, file in catalog.files(group, tasks).items():
            is_users = any(
                Path(root.removeprefix("file://"), group, file.name).exists() for root in search_path
            )
            if file.parent.name != group and not is_users:
                yield group, name, f"/{group}/{file.parent.name}/{name}" if resolved else None


@cache
def _compose(
    verb: str, lines: Sequence[str], short_names: Sequence[ShortName], task: str | None, _edits: object
) -> Node:
    owner = catalog.verb_owners(catalog.specs()).get(verb)
    with own_hydra((owner and owner.configs) or catalog.CONFIG_DIR) as store:
        for group, name, full in short_names:
            store.store(name, {"defaults": [full] if full else []}, group, package="_global_")
        try:
            return _plain(hydra.compose(verb, list(lines)), resolve=False)
        except MissingConfigException as error:
            group, _, name = str(error.missing_cfg_file).partition("/")
    if task and (owners := [other for other in catalog.specs() if name in catalog.options(group, other)]):
        raise UserError(f"That {group} belongs to task={owners[0]}, not task={task}. Change one of them.")
    raise unknown(group, name, catalog.options(group, task))


def _plain(config: Any, *, resolve: bool) -> Node:
    return dict(OmegaConf.to_container(config, resolve=resolve))  # type: ignore[arg-type]
