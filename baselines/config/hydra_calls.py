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
from hydra.errors import HydraException, MissingConfigException
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from baselines.config import catalog
from baselines.config.nodes import Node
from baselines.config.overrides import Override, written
from baselines.core.errors import UserError, first_line, unknown
from baselines.core.spec import TaskSpec


def compose_files(verb: str, choices: Mapping[str, Any], spec: TaskSpec | None = None) -> Node:
    """Compose a verb's file with the chosen file of each group. ${…} is left for later.

    A short name such as baseline=NAME stands for the file in that task's folder. With no task, it stands
    for nothing, which is enough to find out which task an experiment is for.
    """
    tasks = catalog.specs()
    folders = catalog.config_folders(tasks.values())
    search_path = [*(f"file://{folder}" for folder in folders[1:]), *choices.get("hydra.searchpath", ())]
    short_names: dict[str, str | None] = {}
    for group in catalog.TASK_GROUPS:
        for name, file in catalog.files(group, [spec] if spec else tasks.values()).items():
            if file.parent.name != group:
                short_names[f"{group}/{name}"] = f"/{group}/{file.parent.name}/{name}" if spec else None
    lines = [f"{key}={written(value)}" for key, value in {**choices, "hydra.searchpath": search_path}.items()]
    # A report or a sweep composes the same files many times, at a quarter of a second each.
    edits = frozenset((file, file.stat().st_mtime_ns) for root in folders for file in root.rglob("*.yaml"))
    compose = _compose_files.__wrapped__ if "hydra.searchpath" in choices else _compose_files
    try:
        return deepcopy(compose(verb, tuple(lines), tuple(short_names.items()), edits))
    except MissingConfigException as error:
        group, _, name = str(error.missing_cfg_file).partition("/")
        owners = [task for task in tasks if name in catalog.options(group, task)]
        if spec and owners:
            raise UserError(
                f"That {group} belongs to task={owners[0]}, not task={spec.name}. Change one of them."
            ) from None
        raise unknown(group, name, catalog.options(group, spec.name if spec else None)) from None


def apply(defaults: Node, overrides: Sequence[Override]) -> Node:
    """Give the settings after the overrides, with ${…} resolved."""
    with own_hydra() as store:
        store.store("settings", defaults)
        lines = [override.for_hydra() for override in overrides]
        return _plain(hydra.compose("settings", lines) if lines else OmegaConf.create(defaults), resolve=True)


@contextmanager
def own_hydra(folder: Path = catalog.CONFIG_DIR) -> Iterator[ConfigStore]:
    """A sweep, or a user's own Hydra program, has a Hydra running already. Ours stands in for a moment."""
    shared, store = GlobalHydra.instance(), ConfigStore.instance()
    running, shared.hydra = shared.hydra, None
    stored, store.repo = (
        store.repo,
        {k: dict(v) if k in catalog.TASK_GROUPS else v for k, v in store.repo.items()},
    )
    try:
        with hydra.initialize_config_dir(str(folder), version_base="1.3"):
            yield store
    except MissingConfigException:
        raise
    except (HydraException, OmegaConfBaseException) as error:
        raise UserError(f"Bad setting: {first_line(error)}") from None
    finally:
        GlobalHydra.instance().hydra, store.repo = running, stored


@cache
def _compose_files(
    verb: str, lines: Sequence[str], short_names: Sequence[tuple[str, str | None]], _edits: object
) -> Node:
    owner = catalog.verb_owners(catalog.specs()).get(verb)
    with own_hydra(
        Path(owner.configs).absolute() if owner and owner.configs else catalog.CONFIG_DIR
    ) as store:
        for short, full in short_names:
            group, name = short.split("/")
            store.store(name, {"defaults": [full] if full else []}, group, package="_global_")
        return _plain(hydra.compose(verb, list(lines)), resolve=False)


def _plain(config: Any, *, resolve: bool) -> Node:
    return dict(OmegaConf.to_container(config, resolve=resolve))  # type: ignore[arg-type]
