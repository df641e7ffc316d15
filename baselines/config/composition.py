"""Composing a command's config. Each of these overrides the one before: files, a named run, the user."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from baselines.config import catalog, conflicts, declarations, hub
from baselines.config.config import Config, absolute
from baselines.config.defaults import (
    as_choices,
    bypassed_ready_system,
    implied_choice,
    learns_from_teacher_alone,
    leaves_baseline_open,
)
from baselines.config.hydra_calls import apply, compose_files
from baselines.config.nodes import Node, leaves, stored_config
from baselines.config.overrides import (
    Argument,
    Override,
    escaped,
    from_keywords,
    named_values,
    parse,
    split_plain,
)
from baselines.config.sources import check_options, option_of
from baselines.core.errors import UserError, unknown
from baselines.core.run import Run
from baselines.core.settings import Pretrained, Role, Setting
from baselines.core.spec import Ready, TaskSpec

Keywords = Mapping[str, object] | None
JOB_NUMBER, SEARCH_PATH = "hydra.job.num", "hydra.searchpath"
RUN_KEYS = ("resume", "init_from", "run")
NEURAL = "baselines.engine.neural.Neural"


def configure(verb: str, arguments: Iterable[Argument], keywords: Keywords = None) -> Config:
    """Give the config of a verb that has a task.

    The baseline's declarations are left for `settle_component`, unless the user names one of its settings.
    Its module may load torch, which a command that only scores a file should not wait for.
    """
    if catalog.standalone_owner(verb):
        return configure_alone(verb, arguments, keywords)
    overrides = list(_by_full_keys(parse(arguments, keywords)))
    overrides = list(_one_dataset(overrides)) if verb == "train" else overrides
    named = named_values(o.as_text() if o.key in RUN_KEYS else o for o in overrides)
    conflicts.check_sources(named)
    paths = {key: absolute(named[key]) if key == "resume" else named[key] for key in RUN_KEYS if key in named}
    runs = {key: hub.locate(path, trusted=named.get("trust_run") is True) for key, path in paths.items()}
    stored = next((stored_config(Run.open(folder)) for folder in runs.values()), None)
    spec, choices = _task_and_files(verb, _choices(overrides), stored)
    implied = implied_choice(verb, spec, named)
    defaults = _from_files(verb, spec, choices | implied)
    if metric := _metric_of_dataset(verb, spec, defaults, choices):
        defaults = _from_files(verb, spec, choices | implied | metric)
    if stored:
        defaults = _inherit(defaults, stored, named if "resume" in named else named | metric, spec)
    if stored and "init_from" in named:
        conflicts.check_data_to_fine_tune(named, stored["dataset"], defaults["dataset"])
    if "trainer.epochs" in named and "trainer" in defaults and "resume" not in named:
        defaults["trainer"]["max_steps"] = None  # a recipe's steps must not undo the user's epochs
    if "baseline" in named and (stored or "experiment" in named):
        _check_fixed_baseline(verb, spec, defaults["baseline"], named)
    if verb in ("train", "evaluate", "bundle") and (keys := named.keys() & spec.text_keys):
        raise UserError(f"{min(keys)}= is for predicting on plain texts, and not for {verb}. Leave it out.")
    if "baseline._target_" in named:
        if verb == "train" and not (stored or named.keys() & {"baseline", "experiment"}):
            _require_parents_recipe(spec, defaults, str(named["baseline._target_"]))
        defaults["baseline"] = _own_baseline(defaults["baseline"], named, is_stored=bool(stored))
    if ready := bypassed_ready_system(verb, spec, named):
        _require_keys_of_own_baseline(verb, spec, ready, defaults, named)

    located = [replace(o, value=runs[o.key]) if o.key in runs else o for o in overrides]
    config = _apply(verb, spec, defaults, located, stored)
    config.implied = implied
    if config.get("finished", False) is None:  # a recipe's own model is where its training starts
        config["finished"] = bool(config.models("baseline.").keys() & named.keys())
    return config


def configure_alone(verb: str, arguments: Iterable[Argument], keywords: Keywords = None) -> Config:
    """Give the config of a verb that builds no task. If a task adds the verb, `task=` may name that one."""
    spec, overrides = catalog.standalone_owner(verb), parse(arguments, keywords)
    if spec:
        if (name := named_values(overrides).get("task", spec.name)) != spec.name:
            raise UserError(f"You named task={name}, but {verb} is a verb of task={spec.name}.")
        overrides = [override for override in _by_full_keys(overrides) if override.key != "task"]
    return _apply(verb, spec or TaskSpec(""), compose_files(verb, {}), overrides, None)


def configure_around(
    verb: str, arguments: Iterable[Argument], keywords: Keywords = None
) -> tuple[list[str], Config, list[Override]]:
    """Give a verb's plain arguments, its own config, and the settings that it passes on."""
    plain, settings = split_plain(arguments)
    own_keys, overrides = {*compose_files(verb, {}), JOB_NUMBER}, parse(settings, keywords)
    own = configure_alone(verb, [o for o in overrides if o.key in own_keys])
    return plain, own, [o for o in overrides if o.key not in own_keys]


def _apply(
    verb: str, spec: TaskSpec, defaults: Node, overrides: Sequence[Override], stored: Node | None
) -> Config:
    overrides = [o.as_text() if option_of(o.key) else o for o in overrides]
    named, groups = named_values(overrides), _groups(spec) if spec.name and "task" in defaults else ()
    options = {key: option for key in named if (option := option_of(key)) and option.name in defaults}
    touched = {key.partition(".")[0] for key in (*named, *(o.file for o in options.values())) if "." in key}
    eager = [g for g in declarations.components(defaults) if g != "baseline" or g in touched]
    settings = declarations.of_command(spec, verb)
    for group in eager:
        typed = {key.partition(".")[2]: value for key, value in named.items() if key.startswith(f"{group}.")}
        settings |= declarations.of_component(group, defaults[group] | typed)
    roles = (verb in spec.verbs and spec.verbs[verb].column_roles) or spec.column_roles
    roles = [*roles, "name", "team"] if "teams" in defaults else roles
    files = [key for key, setting in settings.items() if setting.has(Role.READ)]
    check_options({key: named[key] for key in options}, files, roles)

    known, values = dict(leaves(defaults)), list[Override]()
    for override in overrides:
        key = override.key
        if key in (*groups, SEARCH_PATH, JOB_NUMBER) or (
            (option := option_of(key)) and option.name in defaults
        ):
            continue
        if key not in known and not override.prefix.startswith("+"):
            if leaves_baseline_open(named) and (owners := catalog.baselines_with(spec, key)):
                raise UserError(
                    f"The default baseline has no {key}. Add one that has, such as "
                    + " or ".join(f"baseline={name}" for name in owners[:2])
                    + "."
                )
            raise unknown("key", key, [*groups, *(k for k in known if not k.startswith("task."))])
        if override.prefix == "~" and key.partition(".")[0] not in declarations.components(defaults):
            override = replace(override, prefix="")  # a command reads each of its keys, so this one is null
        if isinstance(known.get(key), bool) and not (
            isinstance(override.value, bool) or override.prefix == "~"
        ):
            raise UserError(f"{key} is {override.value!r}. It must be true or false.")
        if (setting := settings.get(key, Setting())).is_text:
            override = override.as_texts() if setting.takes_list else override.as_text()
        if setting.takes_list and setting.is_path and _repeats(override, values):
            raise UserError(f"{key}= is named twice. To name several files, write '{key}=[a,b]'.")
        values.append(override)

    given = [override for override in overrides if override.key != JOB_NUMBER]
    job = named.get(JOB_NUMBER)
    config = Config(verb=verb, spec=spec, overrides=given, defaults=defaults, stored=stored, job=job)
    config.update(apply(defaults, values))
    has_own_data = any(config.get(key) for key in conflicts.OWN_DATA) or learns_from_teacher_alone(named)
    if "dataset" in config and has_own_data:
        config["dataset"] = None
    config.settle(settings)
    return config


def _repeats(override: Override, earlier: Iterable[Override]) -> bool:
    """A keyword is meant to replace an argument. Of two arguments, the first would be lost."""
    return not override.from_python and any(
        o.key == override.key and o.value != override.value for o in earlier
    )


def _by_full_keys(overrides: Iterable[Override]) -> Iterator[Override]:
    """Spell trainer={epochs:2} as trainer.epochs=2, so that each setting is named by its own key."""
    for override in overrides:
        if isinstance(override.value, dict) and "." not in override.key and not override.prefix:
            yield from from_keywords({override.key: override.value})
        else:
            yield replace(override, key=catalog.full_key(override.key))


def _one_dataset(overrides: Iterable[Override]) -> Iterator[Override]:
    """Spell dataset=[a,b,c] as dataset=a more_datasets=[b,c], since a config group has one choice."""
    for override in overrides:
        if override.key == "dataset" and isinstance(names := override.value, list | tuple) and names:
            yield from from_keywords({"dataset": names[0], "more_datasets": list(names[1:])})
        else:
            yield override


def dataset_node(config: Config, name: str) -> Node:
    """Give the settings of another data set of the command's task."""
    choices = {"task": config.spec.name, "dataset": name}
    choices |= {key: value for key, value in config.named.items() if key == SEARCH_PATH}
    node: Node = apply(compose_files(config.verb, choices, config.spec), [])["dataset"]
    return node


def _groups(spec: TaskSpec) -> tuple[str, ...]:
    return "task", *catalog.TASK_GROUPS, "experiment", *filter(None, [spec.metric_group])


def _choices(overrides: Iterable[Override]) -> dict[str, Any]:
    """Give the file that the user chose of each group."""
    groups = {group for spec in catalog.specs().values() for group in _groups(spec)}
    choices = {}
    for override in overrides:
        if override.key in groups and override.value in (None, ""):
            raise UserError(f"{override} leaves no {override.key}. Name one, or leave it out.")
        if override.key in groups and (override.sweep or isinstance(override.value, list)):
            raise UserError(
                f"{override} names several. Name one or, to run each in turn, add -m and no brackets."
            )
        if override.key in (*groups, SEARCH_PATH):
            choices[override.key] = override.value if override.key == SEARCH_PATH else str(override.value)
    return choices


def _task_and_files(verb: str, choices: Node, stored: Node | None) -> tuple[TaskSpec, Node]:
    tasks = catalog.specs()
    if stored:
        name = stored["task"]["name"]
        if choices.get("task", name) != name and choices["task"] in tasks:
            raise UserError(f"The run has task.name={name}, not {choices['task']}. Leave that out.")
        if name in tasks or SEARCH_PATH in choices:  # or else the run's own config must do
            choices = _files_of(verb, stored, tasks.get(name)) | choices
    elif (name := choices.get("task")) not in tasks:  # the name is then in the files
        outline = {key: value for key, value in choices.items() if key not in catalog.TASK_GROUPS}
        if not (name := compose_files(verb, outline).get("task", {}).get("name")):
            raise UserError(
                f"Name a task, such as task={min(tasks)}. Choose from: {', '.join(sorted(tasks))}."
            )
    spec = tasks.get(name) or TaskSpec(name)
    if "experiment" in choices:  # its keys suit only its own baseline
        choices.pop("baseline", None)
    if foreign := choices.keys() - {*_groups(spec), SEARCH_PATH}:
        raise UserError(f"task={name} has no {min(foreign)} to choose. Leave {min(foreign)}= out.")
    return spec, choices


def _from_files(verb: str, spec: TaskSpec, choices: Node) -> Node:
    config = {"dataset": None, **dict.fromkeys(spec.resources), **compose_files(verb, choices, spec)}
    if verb != "train":  # a baseline's or an experiment's file also says how to train
        config = {key: value for key, value in config.items() if key not in ("trainer", "seed")}
    return config | {k: v for k, v in spec.verb_defaults.get(verb, {}).items() if config.get(k) is None}


def _metric_of_dataset(verb: str, spec: TaskSpec, defaults: Node, choices: Node) -> dict[str, str]:
    """Give the metric that the data set implies, unless the user or an experiment has chosen one."""
    option = spec.dataset_metrics.get((defaults["dataset"] or {}).get("name", ""))
    if not option or spec.metric_group in choices:
        return {}
    is_default = (
        defaults[spec.metric_group] == _from_files(verb, spec, {"task": spec.name})[spec.metric_group]
    )
    return {spec.metric_group: option} if is_default else {}


def _files_of(verb: str, stored: Node, spec: TaskSpec | None) -> dict[str, str]:
    """Name a run's task and baseline, whose file also has the recipe for training it further."""
    same = _baselines_of(spec, [own := stored["baseline"]["_target_"]])
    if verb == "train" and not same:  # a user's subclass trains as its parent does
        with suppress(UserError):  # building it says what is wrong
            same = _baselines_of(spec, _ancestors(own))
    return {"task": stored["task"]["name"]} | ({"baseline": same[0]} if same else {})


def _baselines_of(spec: TaskSpec | None, classes: Sequence[str]) -> list[str]:
    targets = list(hub.targets("baseline", filter(None, [spec])))
    return [name for own in classes for name, target in targets if target == own]


def _inherit(defaults: Node, stored: Node, named: Mapping[str, object], spec: TaskSpec) -> Node:
    """Take a run's own settings, not today's defaults, for all that the user did not name."""
    groups = ["baseline", spec.metric_group, *["dataset"] * ("init_from" not in named)]
    groups += ["task"] * (defaults.get("task", {}).get("_target_") != stored["task"]["_target_"])
    kept = {key: value for key, value in stored.items() if "resume" in named or key in groups}
    if "gold" in defaults and not stored["dataset"] and not named.keys() & {"dataset", "split"}:
        kept["gold"] = stored["dev_file"]
        if "gold" not in named:  # that file is read as it was in training
            keys = stored["task"].keys() & stored.keys() & defaults.keys()
            kept |= {key: stored[key] for key in keys}
    if defaults.get("first_stage") and "init_from" in named:  # the run stands in for that stage
        settings = declarations.of_component("baseline", stored["baseline"])
        fixed = {key.partition(".")[2] for key, setting in settings.items() if setting.has(Role.FIXED)}
        own = {key: value for key, value in stored["baseline"].items() if key in (*fixed, "_target_")}
        if own["_target_"] == defaults["baseline"]["_target_"]:
            kept["baseline"] = defaults["baseline"] | own
    metric, own_metric = (config.get(spec.metric_group) for config in (defaults, stored))
    if metric and own_metric and metric["_target_"] == own_metric["_target_"] and "resume" not in named:
        gained = {key: None for key in metric.keys() - own_metric.keys() if metric[key] is None}
        kept[spec.metric_group] = own_metric | gained  # an older run can then be given those settings too
    for group in named.keys() & {"dataset", spec.metric_group}:
        kept.pop(group, None)
    return defaults | escaped(kept)  # type: ignore[no-any-return]


def _require_keys_of_own_baseline(
    verb: str, spec: TaskSpec, ready: Ready, defaults: Node, named: Node
) -> None:
    """A setting with no baseline= is for the task file's baseline, which may lack the ready system's."""
    unknown_keys = [
        key for key in named.keys() - dict(leaves(defaults)).keys() if key.startswith("baseline.")
    ]
    if unknown_keys:
        of_ready = dict(leaves(compose_files(verb, {"task": spec.name, **as_choices(ready.choice)}, spec)))
        if keys := of_ready.keys() & unknown_keys:
            raise UserError(
                f"{min(keys)} is a setting of the ready system. To change it, add {ready.choice}."
            )


def _check_fixed_baseline(verb: str, spec: TaskSpec, fixed: Node, named: Mapping[str, Any]) -> None:
    """A run or an experiment brings its own baseline, whatever baseline= says."""
    owner, name = "experiment" if "experiment" in named else "run", named["baseline"]
    search_path = {key: value for key, value in named.items() if key == SEARCH_PATH}
    wanted = compose_files(verb, {"task": spec.name, "baseline": name, **search_path}, spec)["baseline"]
    if fixed["_target_"] != wanted["_target_"]:
        raise UserError(f"The {owner} does not use baseline={name}. Leave one of them out.")
    for key, setting in declarations.of_component("baseline", fixed).items():
        own = key.removeprefix("baseline.")
        if setting.mark(Pretrained) and key not in named and fixed.get(own) not in (None, wanted.get(own)):
            raise UserError(
                f"The {owner} has {key}={fixed.get(own)}, unlike baseline={name}. Leave baseline= out."
            )


def _require_parents_recipe(spec: TaskSpec, defaults: Node, target: str) -> None:
    """The default baseline's learning rate would leave another one's subclass barely trained."""
    ancestors = _ancestors(target)
    if NEURAL in ancestors and defaults["baseline"]["_target_"] not in ancestors:
        for name in _baselines_of(spec, ancestors)[:1]:
            raise UserError(f"{target} needs its parent's settings and recipe. Add baseline={name}.")


def _own_baseline(ours: Node, named: Mapping[str, object], *, is_stored: bool) -> Node:
    """A user's class takes the keys that the user gives, and those of a run or of our parent baseline."""
    inherits = is_stored or ours["_target_"] in _ancestors(str(named["baseline._target_"]))
    keys = {key.split(".")[1]: None for key in named if key.startswith("baseline.") and key.count(".") == 1}
    return keys | (ours if inherits else {})


def _ancestors(target: str) -> list[str]:
    return [f"{kind.__module__}.{kind.__name__}" for kind in getattr(catalog.resolve(target), "__mro__", ())]
