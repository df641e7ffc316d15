"""Finding the records that `reproduce` is to run."""

from collections.abc import Iterator, Sequence

from baselines.core.catalog import options
from baselines.core.errors import UserError, unknown
from baselines.reporting.records import OURS, Record, read_records
from baselines.workflows.composition import configure

RECIPE = ("system", "experiment", "output", "train", "evaluate", "tolerance", "note")
ByTask = dict[str, list[Record]]


def choose(names: Sequence[str], task: str | None, by_task: ByTask) -> list[tuple[str, Record]]:
    """Give each with its task. What `by_task` lacks is added to it, with no figures."""
    if not (names or task):
        raise UserError("Name experiments, as in: reproduce wsi-random seeds=0,1,2. Or name a task=.")
    if task and task not in options("task"):
        raise unknown("task", task, options("task"))
    ours = read_records(OURS)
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
