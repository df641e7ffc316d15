"""`fetch`: download what a command will need, so that it can run on a machine with no network."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from baselines.config import hub, recipes
from baselines.config.composition import configure_alone, configure_around
from baselines.config.config import Config
from baselines.config.hydra_calls import compose_files
from baselines.config.overrides import Argument, Override, split_plain
from baselines.core.downloads.hub_models import HubModel
from baselines.core.downloads.sources import Remote
from baselines.core.errors import UserError, unknown
from baselines.core.interfaces import Dataset, Download
from baselines.core.reading import DATASETS_PREFIX
from baselines.core.settings import Role, paths_in
from baselines.corpora.named import named_in
from baselines.engine.language.base import Base
from baselines.workflows.support.command import Command
from baselines.workflows.training.earlier_runs import experiment_at

VERBS = (
    *("train", "evaluate", "predict", "serve", "pack", "validate", "bundle", "leaderboard", "trim"),
    "reproduce",
)
Needs = Iterator[tuple[str, Callable[[], object]]]  # each thing's name, and the call that downloads it

log = logging.getLogger(__name__)


def fetch(*arguments: Argument, **keywords: object) -> list[str]:
    """Take a command's verb and settings, and give the names of what is now on this machine.

    One download that fails does not stop the others. The error then names all that are missing.
    """
    plain, own, settings = configure_around("fetch", arguments, keywords)
    named_verb = own["verb"] or (plain.pop(0) if plain else None)
    verb = named_verb or _verb_for(settings)
    if verb not in VERBS:
        raise unknown("command to fetch for", verb, VERBS)
    ready, errors = _download(_of_verb(verb, [*plain, *settings]))
    if errors:
        raise UserError("\n".join(errors))
    if verb == "train" and not named_verb:  # whoever trains a model will want to score it
        command = Command(verb, settings)
        for key in command.config.spec.verb_defaults.get(verb, {}).keys() - command.config.named.keys():
            command.config[key] = None
        scorers, errors = _download(_named(command.task.metric.downloads()))
        if errors:
            log.warning("Training has all that it needs, but `evaluate` will not.\n%s", "\n".join(errors))
        ready += [name for name in scorers if name not in ready]
    return ready


def _verb_for(settings: Sequence[Override]) -> str:
    """Choose the first verb whose own file has most of these keys."""
    keys = {override.key.partition(".")[0] for override in settings}
    return max(VERBS[:-1], key=lambda verb: len(keys & compose_files(verb, {}).keys()))


def _download(needs: Needs) -> tuple[list[str], list[str]]:
    ready, errors = [], []
    for name, download in dict(needs).items():
        log.info("Fetching %s.", name)
        try:
            download()
            ready.append(name)
        except UserError as error:
            errors.append(str(error))
    return ready, errors


def _of_verb(verb: str, arguments: Sequence[Argument]) -> Needs:
    if verb == "trim":
        yield from _models(config := configure_alone(verb, arguments), "")
        yield from _named(named_in(config["corpus"]))
    elif verb == "leaderboard":
        yield from _of_command(Command(verb, split_plain(arguments)[1]))
    elif verb != "reproduce":
        yield from _of_command(Command(verb, arguments))  # that downloads a run from the Hub
    else:
        for _, record in recipes.choose(*recipes.configure_reproduce(arguments)):
            experiment = [f"experiment={record.experiment}"] if record.experiment else []
            yield from _of_command(Command("train", [*experiment, *record.train])) if experiment else ()
            yield from _named([Remote(**record.output)] if record.output else [])
            yield from _of_command(Command("evaluate", [*experiment, *record.evaluate, "predictions=none"]))


def _of_command(command: Command) -> Needs:
    config = command.config
    for dataset in command.datasets:
        yield f"the data set {dataset.name}", partial(_read_dataset, command, dataset)
    for key, value in config.having(Role.READ).items():
        is_data = "." not in key and key != "unlabelled"  # those texts are streamed, and not kept
        for source in (path for path in paths_in(value) if is_data and path.startswith(DATASETS_PREFIX)):
            yield f"the data set {source}", partial(command.task.read_inputs, Path(source))
    yield from _named(named_in(config.get("unlabelled")))
    yield from () if config.stored else _of_first_stage(config)
    for run in filter(None, map(config.get, config.spec.upstream)):
        yield f"the run {run}", partial(hub.locate, run, trusted=config["trust_run"])
    if not (config.get("run") or config.get("predictions") or config.verb == "leaderboard"):
        yield from _named(command.baseline.downloads())
        yield from () if config.stored else _models(config, "baseline.")  # a run holds its own models
    if command.run and (base := Base.of(command.run.model)) and not base.is_folder:
        yield from _named([HubModel(base.name, base.commit)])
    yield from _of_named_experiments(config)
    if config.verb in ("train", "evaluate", "bundle", "leaderboard"):
        yield from _named(command.task.metric.downloads())


def _of_first_stage(config: Config) -> Needs:
    """Its models are left out, since it takes those that the command names."""
    if name := config.get("first_stage"):
        first = Command("train", [f"experiment={name}"])
        for dataset in first.datasets:
            yield f"the data set {dataset.name}", partial(_read_dataset, first, dataset)
        yield from _named(named_in(first.config["unlabelled"]))
        yield from _of_named_experiments(first.config)
        yield from _of_first_stage(first.config)


def _of_named_experiments(config: Config) -> Needs:
    for paths in map(paths_in, config.having(Role.RUN).values()):
        for experiment, _ in filter(None, map(experiment_at, paths)):
            yield from _of_command(Command("train", [f"experiment={experiment}"]))


def _read_dataset(command: Command, dataset: Dataset[Any, Any]) -> None:
    """A data set downloads as it reads. The user's own copy need not have every split."""
    config = command.config
    used = (config["split"] or dataset.default_split) if "split" in config else dataset.train_split
    for split in [used] if dataset.path else dataset.splits:
        dataset.read(split)
    for resource in command.resources.values():
        resource.of_dataset(dataset)


def _models(config: Config, group: str) -> Needs:
    models = [HubModel(*named) for named in config.models(group).values()]
    for model in (model for model in models if model.is_folder and not Path(model.name).is_dir()):
        log.warning("There is no folder %s. The command will need that model.", model.name)
    return _named(model for model in models if not model.is_folder)


def _named(downloads: Iterable[Download]) -> Needs:
    return ((str(download), download.fetch) for download in downloads)
