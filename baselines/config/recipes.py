"""Finding the records that `reproduce` is to run."""

from collections.abc import Iterable, Iterator, Sequence

from baselines.config.catalog import options
from baselines.config.composition import Keywords, configure, configure_around
from baselines.config.config import Config
from baselines.config.overrides import Argument
from baselines.config.records import ByTask, Record, read_records
from baselines.core.errors import UserError, unknown
from baselines.core.settings import as_list

RECIPE = ("system", "experiment", "output", "train", "export", "evaluate", "tolerance", "note")


def configure_reproduce(arguments: Iterable[Argument], keywords: Keywords = None) -> tuple[Config, ByTask]:
    """Give the config, with all the names under `experiment`, and the results that are recorded so far."""
    names, config, others = configure_around("reproduce", arguments, keywords)
    if others:
        raise unknown("key", others[0].key, config)
    config["experiment"] = [*names, *as_list(config["experiment"])]
    if not (by_task := read_records(config["results"])) and not config["record"]:
        raise UserError(
            f"results={config['results']} has no recorded results. Check the path, or add record=true."
        )
    return config, by_task


def choose(config: Config, by_task: ByTask) -> list[tuple[str, Record]]:
    """Give each with its task. What `by_task` lacks is added to it, with no figures."""
    names, task = config["experiment"], config["task"]
    if not (names or task):
        raise UserError("Name experiments, as in: reproduce NAME seeds=0,1,2. Or name a task=.")
    if task and task not in options("task"):
        raise unknown("task", task, options("task"))
    ours = read_records(None)
    for name in names:
        if not any(_matching([name], None, by_task)):
            _add(by_task, list(_matching([name], None, ours)) or [_new(name, ours)])
    if not names and task not in by_task:
        _add(by_task, list(_matching([], task, ours)))
    if not (chosen := list(_matching(names, task, by_task))):
        raise UserError(f"No such result of task={task} is recorded. Name experiments, and leave task= out.")
    return chosen


def _matching(names: Sequence[str], task: str | None, by_task: ByTask) -> Iterator[tuple[str, Record]]:
    for own, records in by_task.items():
        for record in records:
            is_named = not names or record.system in names or record.experiment in names
            if is_named and task in (None, own) and not record.published:
                yield own, record


def _new(name: str, ours: ByTask) -> tuple[str, Record]:
    if name not in options("experiment"):
        raise unknown(
            "experiment", name, [*options("experiment"), *(r.system for _, r in _matching([], None, ours))]
        )
    return configure("train", [], {"experiment": name})["task"]["name"], Record(system=name, experiment=name)


def _add(by_task: ByTask, found: Sequence[tuple[str, Record]]) -> None:
    for task, record in found:
        by_task.setdefault(task, []).append(Record(**{key: getattr(record, key) for key in RECIPE}))
