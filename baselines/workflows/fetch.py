"""`fetch`: download what a command will need, so that it can run on a machine with no network."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from baselines.core.errors import UserError, unknown
from baselines.core.hub_models import HubModel
from baselines.core.interfaces import Download
from baselines.core.reading import DATASETS_PREFIX
from baselines.core.sources import Source
from baselines.reporting import records
from baselines.workflows.composition import configure, configure_alone, configure_around, takes_keys
from baselines.workflows.config import Config, as_list, build, leaves
from baselines.workflows.data import build_task
from baselines.workflows.overrides import MODEL_KEYS
from baselines.workflows.recipes import choose

VERBS = ("train", "evaluate", "predict", "pack", "validate", "bundle", "trim", "reproduce")
Needs = Iterator[tuple[str, Callable[[], object]]]  # each thing's name, and the call that downloads it

log = logging.getLogger(__name__)


def fetch(*arguments: str, **keywords: object) -> list[str]:
    """Take a command's verb and settings, and give the names of what is now on this machine.

    One download that fails does not stop the others. The error then names all that are missing.
    """
    plain, own, settings = configure_around("fetch", arguments, keywords)
    named_verb = own["verb"] or (plain.pop(0) if plain else None)
    verb = named_verb or next((verb for verb in VERBS if takes_keys(verb, settings)), VERBS[0])
    if verb not in VERBS:
        raise unknown("command to fetch for", verb, VERBS)
    ready, errors = _download(_of_command(verb, [*plain, *settings]))
    if errors:
        raise UserError("\n".join(errors))
    if verb == "train" and not named_verb:  # whoever trains a model will want to score it
        config = configure(verb, settings, {})
        config["metrics"] = config["metrics"] if any(s.startswith("metrics=") for s in settings) else None
        scorers, errors = _download(_named(build_task(config).metric.downloads()))
        if errors:
            log.warning("Training has all that it needs, but `evaluate` will not.\n%s", "\n".join(errors))
        ready += [name for name in scorers if name not in ready]
    return ready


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


def _of_command(verb: str, arguments: Sequence[str]) -> Needs:
    if verb == "reproduce":
        yield from _of_recorded_results(arguments)
    elif verb == "trim":
        yield from _named(_models(configure_alone(verb, arguments, {}), "model"))
    else:
        yield from _of_config(configure(verb, arguments, {}))  # that downloads a run from the Hub


def _of_config(config: Config) -> Needs:
    task = build_task(config) if "metrics" in config else build(config["task"])
    if config["dataset"]:
        yield f"the data set {config['dataset']['name']}", partial(_read_dataset, config)
    for key in ("train_file", "dev_file", "gold", "private_gold", "input"):
        if str(source := config.get(key)).startswith(DATASETS_PREFIX):
            yield f"the data set {source}", partial(task.read_inputs, Path(str(source)))
    if not (config.get("run") or config.get("predictions")):
        yield from _named(build(config["baseline"]).downloads())
        if not (config.get("resume") or config.get("init_from")):  # a run holds its own models
            yield from _named(_models(config, "baseline."))
    if "metrics" in config:
        yield from _named(task.metric.downloads())


def _of_recorded_results(arguments: Sequence[str]) -> Needs:
    names, config, others = configure_around("reproduce", arguments, {})
    if others:
        raise unknown("key", others[0].partition("=")[0], config)
    by_task = records.read_records(Path(config["results"] or records.OURS))
    for _, record in choose([*names, *as_list(config["experiment"])], config["task"], by_task):
        if record.output:
            yield from _named([Source(**record.output)])
            yield from _of_config(configure("evaluate", record.evaluate, {"predictions": record.system}))
        else:
            experiment = f"experiment={record.experiment}"
            yield from _of_config(configure("train", [experiment, *record.train], {}))
            scoring = configure("evaluate", [experiment, *record.evaluate], {"predictions": record.system})
            yield from _of_config(scoring)


def _read_dataset(config: Config) -> None:
    """A data set downloads as it reads. The user's own copy need not have every split."""
    dataset = build(config["dataset"])
    used = config["split"] or dataset.default_split if "split" in config else dataset.train_split
    for split in [used] if dataset.path else dataset.splits:
        dataset.read(split)
    dataset.base()


def _models(config: Config, prefix: str) -> list[HubModel]:
    settings = dict(leaves(config))
    named = [
        (settings.get(key), settings.get(pin)) for key, pin in MODEL_KEYS.items() if key.startswith(prefix)
    ]
    models = [HubModel(str(name), revision) for name, revision in named if name]
    return [model for model in models if not model.is_folder]


def _named(downloads: Iterable[Download]) -> Needs:
    return ((str(download), download.fetch) for download in downloads)
