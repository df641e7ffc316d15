"""Composing a command's config from the YAML files, a stored run and the user's overrides."""

import os
import pkgutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import deepcopy
from functools import cache
from pathlib import Path

import hydra
from hydra.core.global_hydra import GlobalHydra
from hydra.core.override_parser.types import Override
from hydra.errors import HydraException, MissingConfigException
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from baselines.core.catalog import CONFIG_DIR, GROUPS, has_task, options, target_of
from baselines.core.errors import UserError, unknown
from baselines.core.reading import DATASETS_PREFIX
from baselines.core.run import Run
from baselines.workflows import conflicts, hub
from baselines.workflows.config import Config, as_plain, leaves, see_working_folder, set_leaf, stored_config
from baselines.workflows.encodings import is_encoding, settle_encodings
from baselines.workflows.overrides import (
    KEY,
    MODEL_KEYS,
    READ_PATHS,
    RUN_KEYS,
    WRITTEN_PATHS,
    from_keywords,
    parse,
)

OmegaConf.register_new_resolver("task_folder", lambda target: target.split(".")[1], replace=True)


def configure(verb: str, arguments: Sequence[str], keywords: Mapping[str, object]) -> Config:
    """Give the resolved config. Each of these overrides the one before: files, a named run, overrides."""
    overrides = _parse(arguments, keywords)
    named = _values(overrides)
    conflicts.check_one_source(named)
    trusted = named.get("trust_run") is True
    paths = {key: _path(named[key]) if key == "resume" else named[key] for key in RUN_KEYS if key in named}
    runs = {key: hub.locate(path, trusted=trusted) for key, path in paths.items()}
    stored = next((stored_config(Run.open(folder)) for folder in runs.values()), None)
    with _bad_settings():
        base = _from_files(verb, overrides, stored)
        if stored:
            base = _inherit(base, stored, named)
        if not base.get("task"):
            raise UserError(f"Name a task, such as task=ner. Choose from: {', '.join(options('task'))}.")
        if "trainer.epochs" in named and "trainer" in base and "resume" not in named:
            base["trainer"]["max_steps"] = None  # a recipe's steps must not undo the user's epochs
        if "baseline" in named and (stored or "experiment" in named):
            conflicts.check_fixed_baseline(base, _baseline_alone(verb, base, named), named)
        if "baseline._target_" in named and not stored:
            base["baseline"] = _own_baseline(base["baseline"], named)
        config = _override(base, [o for o in overrides if not _picks_files(o)])

    config |= {key: str(folder) for key, folder in runs.items()}
    _settle_paths(config)
    conflicts.check_data(named)
    if any(config.get(key) for key in conflicts.DATA_KEYS):
        config["dataset"] = None
    settle_encodings(config, named, stored)
    if stored:
        conflicts.check_same_model(dict(leaves(config)), dict(leaves(stored)))
    _unpin_other_models(config, base, named)
    if config.get("finished", False) is None:  # a recipe's own model is where its training starts
        config["finished"] = "baseline.model" in named
    if verb == "train" or stored:
        conflicts.check_not_tuned(config["baseline"], named)
    conflicts.check_one_task(config, {name: target_of("task", name) for name in options("task")})
    conflicts.check_has_protocol(config, named)
    return config


def configure_alone(verb: str, arguments: Sequence[str], keywords: Mapping[str, object]) -> Config:
    """Give the config of a verb that has no task."""
    overrides = [parse(argument, aliases={}) for argument in (*arguments, *from_keywords(keywords))]
    with _bad_settings():
        config = _override(_compose_files(verb, []), overrides)
    _settle_paths(config)
    if "encoding" in config:
        settle_encodings(config, {o.key_or_group: o.value() for o in overrides if o.value()})
    return config


def configure_around(
    verb: str, arguments: Sequence[str | Path], keywords: Mapping[str, object]
) -> tuple[list[str], Config, list[str]]:
    """Give a verb's plain arguments, its own config, and the settings that it passes on."""
    own_keys, plain, own, others = configure_alone(verb, [], {}), [], [], []
    for argument in (*arguments, *from_keywords(keywords)):
        key, equals, _ = (text := str(argument)).partition("=")
        if isinstance(argument, Path) or not (equals and KEY.fullmatch(key)) or os.path.exists(text):
            plain.append(text)
        elif key in own_keys:
            own.append(text)
        else:
            others.append(text)
    return plain, configure_alone(verb, own, {}), others


def takes_keys(verb: str, arguments: Sequence[str]) -> bool:
    """Tell whether a verb has all the settings that are named, judging by the first part of each key."""
    known = {*_compose_files(verb, []), *((*GROUPS, "corpus", "hydra") if has_task(verb) else ())}
    return all(argument.lstrip("+~").partition("=")[0].partition(".")[0] in known for argument in arguments)


def named_settings(arguments: Sequence[str], keywords: Mapping[str, object]) -> dict[str, object]:
    """Give what the user set, as against what the files did."""
    return _values(_parse(arguments, keywords))


def _values(overrides: Sequence[Override]) -> dict[str, object]:
    return {o.key_or_group: o.value() for o in overrides if o.value() not in (None, "")}


@contextmanager
def _bad_settings() -> Iterator[None]:
    try:
        yield
    except (HydraException, OmegaConfBaseException) as error:
        raise UserError(f"Bad setting: {str(error).strip().splitlines()[0]}") from None


def _parse(arguments: Sequence[str], keywords: Mapping[str, object]) -> list[Override]:
    return [parse(argument) for argument in (*arguments, *from_keywords(keywords))]


def _from_files(verb: str, overrides: Sequence[Override], stored: Config | None) -> Config:
    chosen = _files_of(stored) if stored else {}
    chosen |= {o.key_or_group: o.get_value_element_as_str() for o in overrides if _picks_files(o)}
    if "experiment" in chosen:  # its keys suit only its own baseline
        chosen.pop("baseline", None)
    try:
        config = _compose_files(verb, [f"{key}={value}" for key, value in chosen.items()])
    except MissingConfigException as error:
        group, _, name = str(error.missing_cfg_file).partition("/")
        raise unknown(group, name, options(group)) from None
    if verb != "train":  # a baseline's or an experiment's file also says how to train
        for key in ("trainer", "seed"):
            config.pop(key, None)
    return {"dataset": None, **config}


def _files_of(stored: Config) -> dict[str, str]:
    """Name a run's task and baseline, whose file also has the recipe for training it further."""
    chosen = {"task": stored["task"]["name"]}
    for name in options("baseline"):
        if target_of("baseline", name) == stored["baseline"]["_target_"]:
            chosen.setdefault("baseline", name)
    return chosen


def _baseline_alone(verb: str, base: Config, named: Mapping[str, object]) -> Config:
    keys = {"task": base["task"]["name"], "baseline": named["baseline"]}
    baseline: Config = _from_files(verb, _parse([], keys), None)["baseline"]
    return baseline


def _own_baseline(ours: Config, named: Mapping[str, object]) -> Config:
    """A user's class takes the keys that the user gives, and those of our baseline if it is a subclass."""
    target = str(named["baseline._target_"])
    see_working_folder()
    try:
        ancestors = pkgutil.resolve_name(target).__mro__
    except (ImportError, AttributeError, ValueError) as error:
        raise UserError(
            f"Cannot import the class {target}: {error}. Run from the folder of its file."
        ) from None
    inherits = ours["_target_"] in (f"{kind.__module__}.{kind.__name__}" for kind in ancestors)
    keys = {key.split(".")[1]: None for key in named if key.startswith("baseline.") and key.count(".") == 1}
    return keys | (ours if inherits else {})


def _picks_files(override: Override) -> bool:
    if override.key_or_group in GROUPS and override.value() in (None, ""):
        raise UserError(
            f"{override.input_line} leaves no {override.key_or_group}. Name one, or leave it out."
        )
    return override.key_or_group in (*GROUPS, "hydra.searchpath")


def _inherit(base: Config, stored: Config, named: Mapping[str, object]) -> Config:
    """Take a run's own settings, not today's defaults, for all that the user did not name."""
    if "resume" in named:
        kept = dict(stored)
    elif "init_from" in named:
        kept = {"baseline": stored["baseline"]}
    else:
        kept = {"baseline": stored["baseline"], "dataset": stored["dataset"]}
        if "gold" in base and not stored["dataset"] and not named.keys() & {"dataset", "split"}:
            kept["gold"] = stored["dev_file"]
    if "protocol" in stored:
        kept["protocol"] = stored["protocol"]
    for group in named.keys() & {"dataset", "protocol"}:
        kept.pop(group, None)
    return base | kept


def _override(base: Config, overrides: Sequence[Override]) -> Config:
    """Hydra has parsed the overrides. To have it compose a second time would double a command's wait."""
    known, config = dict(leaves(base)), OmegaConf.create(base)
    for override in overrides:
        key = override.key_or_group
        if is_encoding(key) and "encoding" in base:
            continue
        if key not in known and not (override.is_add() or override.is_force_add()):
            raise unknown(
                "key",
                key,
                [*(GROUPS if "task" in base else ()), *(k for k in known if not k.startswith("task."))],
            )
        if isinstance(known.get(key), bool) and not isinstance(override.value(), bool):
            raise UserError(f"{key} is {override.value()!r}. It must be true or false.")
        if override.is_delete():
            holder, _, name = key.rpartition(".")
            del OmegaConf.select(config, holder)[name]
        else:
            OmegaConf.update(config, key, override.value(), force_add=True)
    return as_plain(config, resolve=True)


def _compose_files(verb: str, choices: list[str]) -> Config:
    """A report or a sweep composes the same files many times, at a quarter of a second each."""
    if any(choice.startswith("hydra.") for choice in choices):  # it names files that are not watched
        return _compose(verb, choices)
    edits = frozenset((file, file.stat().st_mtime_ns) for file in CONFIG_DIR.rglob("*.yaml"))
    return deepcopy(_compose_once(verb, tuple(choices), edits))


@cache
def _compose_once(verb: str, choices: tuple[str, ...], _edits: object) -> Config:
    return _compose(verb, list(choices))


def _compose(verb: str, choices: list[str]) -> Config:
    # A sweep, or a user's own Hydra program, has a Hydra running already: ours stands in for a moment.
    shared = GlobalHydra.instance()
    running, shared.hydra = shared.hydra, None
    try:
        with hydra.initialize_config_dir(str(CONFIG_DIR), version_base="1.3"):
            return as_plain(hydra.compose(verb, choices))
    finally:
        GlobalHydra.instance().hydra = running


def _settle_paths(config: Config) -> None:
    for key, value in leaves(config):
        is_path = key in (*WRITTEN_PATHS, *READ_PATHS) and not str(value).startswith(DATASETS_PREFIX)
        if is_path or (key in MODEL_KEYS and str(value).startswith("~")):
            set_leaf(config, key, _path(value) if value else None)


def _unpin_other_models(config: Config, base: Config, named: Mapping[str, object]) -> None:
    """An experiment's revision is a commit of its own model."""
    now, before = dict(leaves(config)), dict(leaves(base))
    for model, revision in MODEL_KEYS.items():
        if revision in now and revision not in named and now.get(model) != before.get(model):
            set_leaf(config, revision, None)


def _path(value: object) -> str:
    """Make a path absolute, so that a run resumes from any folder."""
    return os.path.abspath(os.path.expanduser(str(value)))
