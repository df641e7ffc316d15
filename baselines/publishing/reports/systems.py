"""The runs and prediction files that `report` and `compare` are given, each with its evaluations."""

import logging
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from baselines.config import catalog, declarations, hub
from baselines.config.composition import SEARCH_PATH, configure
from baselines.config.nodes import leaves, stored_config
from baselines.config.overrides import Override, from_keywords, named_values
from baselines.config.sources import FIELDS, option_of, require_effect
from baselines.core.digests import digest
from baselines.core.errors import UserError
from baselines.core.evaluation import Evaluation, SavedEvaluation
from baselines.core.files.drafts import DRAFT_PREFIX
from baselines.core.interfaces import Metric
from baselines.core.reading import paths_below
from baselines.core.run import Folds, Run
from baselines.core.settings import Role
from baselines.engine.settings import FAST_PRECISIONS
from baselines.workflows.evaluate import Scored, score
from baselines.workflows.support.command import Command
from baselines.workflows.support.data import read_gold
from baselines.workflows.training.training_data import earlier_inputs, read_training_data

# Any other setting asks for new scores.
SHARED_KEYS = {"task", "device", "precision", "trust_run", SEARCH_PATH}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class System:
    name: str
    path: Path
    run: Run | None  # None for a file or a folder of predictions
    evaluations: Sequence[SavedEvaluation] = ()
    scored: Scored | None = None  # if it was scored just now
    source: str = ""  # the argument that named it
    folds: Folds | None = None  # `run` is then the first fold's, and the evaluation is of them all

    def metric(self) -> Metric[Any, Any]:
        """Give a metric that can summarize its rows. That needs none of the metric's models."""
        return (self.scored.command if self.scored else Command("evaluate", [], self.setting)).task.metric

    @property
    def setting(self) -> dict[str, Path]:
        """Give the key that names it to `evaluate`."""
        return {"run": self.run.folder} if self.run else {"predictions": self.path}

    @property
    def runs(self) -> dict[str, Run]:
        """Give its runs by name."""
        if self.folds:
            return {f"{self.name}/{run.folder.name}": run for run in Run.all_in(self.path)}
        return {self.name: self.run} if self.run else {}


def read_systems(sources: Sequence[str], settings: Sequence[Override], scratch: Path) -> list[System]:
    """Take the scores that runs have kept. Score anew for settings, for files, and if a run has none."""
    named = named_values(settings)
    if taken := named.keys() & {"run", "predictions"}:
        raise UserError(f"Give runs and files as plain arguments, with no {taken.pop()}= before them.")
    trusted = named.get("trust_run") is True
    found = [replace(system, source=source) for source in sources for system in _find(source, trusted)]
    if not (named.keys() & {"task", "experiment"} or any(system.run for system in found)):
        for folder in (system for system in found if system.path.is_dir()):
            raise UserError(
                f"{folder.source} holds no run. If it is a folder of predictions, name its task=."
            )
    systems = _with_short_names(list({system.path: system for system in found}.values()))
    for system in systems:
        if system.run and (task := stored_config(system.run)["task"]["name"]) != named.get("task", task):
            raise UserError(f"{system.name} is a run of task={task}. Leave it out, or task={named['task']}.")
    anew = named.keys() - SHARED_KEYS or not all(system.run for system in systems)
    systems = [
        scored
        for system in systems
        for scored in (
            [system] if system.evaluations and not anew else score_anew(system, systems, settings, scratch)
        )
    ]
    kept = [saved for system in systems for saved in system.evaluations]
    return [
        replace(s, evaluations=[_up_to_date(e, s.run, kept, scratch) for e in s.evaluations]) for s in systems
    ]


def _up_to_date(
    saved: SavedEvaluation, run: Run | None, among: Sequence[SavedEvaluation], scratch: Path
) -> SavedEvaluation:
    """Score a run's kept dev predictions again, if a later release scored another run on that data.

    No setting names a held-out part, so the user could not ask for this. The run folder stays as it is.
    """
    others = {e.signature for e in among if (e.task, e.data) == (saved.task, saved.data)} - {saved.signature}
    if not (others and run and (run.record.get("dev") or {}).get("signature") == saved.signature):
        return saved
    with suppress(UserError):  # the data may be gone, and then the scores stay apart
        command = Command("train", [], {"resume": run.folder})
        # With a choice of metrics, signatures differ by the user's wish.
        dev = None if command.metric_node else read_training_data(command).divided(earlier_inputs(run))[1]
        if dev and dev.name == saved.data:
            task, file = command.task, saved.folder / f"predictions.{command.task.formats[0]}"
            evaluation = Evaluation(task, dev.examples, task.read_predictions(file, dev.examples.inputs))
            if evaluation.signature in others:
                folder = _new_folder(scratch)
                evaluation.save(folder, saved.data, saved.note, saved.changed, is_published=dev.is_published)
                return SavedEvaluation.open(folder)
    return saved


def score_anew(
    system: System, among: Sequence[System], settings: Sequence[Override], scratch: Path
) -> list[System]:
    """Folds keep their out-of-fold scores on their own data. On other data, their runs count as seeds do."""
    own = [override for override in settings if not _is_for_others(override, system, among, settings)]
    command = Command("evaluate", [*_data_for(system, among, settings), *own], system.setting)
    if system.folds:
        if not _is_out_of_fold(command, system.evaluations[0]):
            runs = [System(name, run.folder, run, source=system.source) for name, run in system.runs.items()]
            return [scored for one in runs for scored in score_anew(one, among, settings, scratch)]
        if changed := _changed(command):
            raise UserError(f"{system.name} got its out-of-fold scores without {changed[0]}. Leave that out.")
        return [system]
    if not system.run and system.path.is_dir() and not command.task.folder_formats:
        raise _nothing_in(system.source)
    scored = score(command)
    saved = scored.keep_with_run() or scored.save(_new_folder(scratch))
    return [replace(system, evaluations=[saved], scored=scored)]


def _changed(command: Command) -> list[Override]:
    """Give the settings that would have changed a run's answers, or how they are scored."""
    config, stored = command.config, command.config.stored or {}
    groups = ["baseline", config.spec.metric_group, *command.resources]
    changed = [group for group in groups if config.get(group) != stored.get(group)]
    changed += ["precision"] * (config["precision"] in FAST_PRECISIONS)
    return [override for override in config.overrides if override.key.partition(".")[0] in changed]


def _is_out_of_fold(command: Command, pooled: SavedEvaluation) -> bool:
    part = read_gold(command)
    return part.name == pooled.data or pooled.signature.endswith(
        f"gold:{part.examples.unordered_digest()[:8]}"
    )


def on_same_items(systems: Sequence[System], scratch: Path, *, joins_seeds: bool = False) -> list[System]:
    """Where one of several rivals left items out, score them all on every item. No run folder changes."""
    metrics = {task: s.metric() for task, s in {s.evaluations[0].task: s for s in systems}.items()}
    rivals, partial = defaultdict[str, set[str]](set), set()
    for system in systems:
        recipe = recipe_and_seed(system.run)[0] if system.run and joins_seeds else str(system.path)
        for saved in system.evaluations:
            rivals[saved.signature].add(digest([recipe, saved.changed]))
            if metrics[saved.task].share_scored(saved.signature, saved.scores) < 1:
                partial.add(saved.signature)
    if uneven := {signature for signature in partial if len(rivals[signature]) > 1}:
        log.warning(
            "Some systems left items out, so all are scored on every item. `evaluate` does not do so."
        )
    return [
        replace(
            s, evaluations=[_in_full(e, s, scratch) if e.signature in uneven else e for e in s.evaluations]
        )
        for s in systems
    ]


def _in_full(saved: SavedEvaluation, system: System, scratch: Path) -> SavedEvaluation:
    """Kept scores name their data only if it is a data set's split. Others stay as they are."""
    dataset, _, split = saved.data.rpartition("-")
    keys = {"task": saved.task, "dataset": dataset, "split": split}
    with suppress(UserError):
        file = next(saved.folder.glob("predictions.*"), saved.folder)
        evaluation = (
            system.scored or score(Command("evaluate", [], keys | {"predictions": file}))
        ).evaluation
        if evaluation.signature == saved.signature:
            folder, full = _new_folder(scratch), evaluation.in_full()
            full.save(folder, saved.data, saved.note, saved.changed, is_published=saved.is_published)
            return SavedEvaluation.open(folder)
    return saved


def recipe_and_seed(run: Run) -> tuple[object, str]:
    """Give the settings in which the seeds of one system agree, and then those that are the seed."""
    config = stored_config(run)
    settings = declarations.of_stored(config, catalog.specs().get(config["task"]["name"]))
    values, seeds = dict(leaves(config)), [key for key, s in settings.items() if s.has(Role.SEED)]
    free = [key for key, s in settings.items() if s.has(Role.FREE) and not s.has(Role.READ)]
    ignored = {*seeds, *free, "dev_file", "resume"}
    # A null is left out, since a run of an earlier release lacks the keys that came later.
    recipe = {key: value for key, value in values.items() if key not in ignored and value is not None}
    return [recipe, run.onnx_precision], digest([values.get(key) for key in seeds])


def _new_folder(scratch: Path) -> Path:
    return scratch / str(len(os.listdir(scratch)))


def _find(source: str, trusted: bool) -> Iterator[System]:
    path = hub.locate(source, trusted=trusted)
    folders = sorted(file.parent for file in paths_below(path, "run.json") if DRAFT_PREFIX not in str(file))
    if not folders:
        if not (path.is_file() or any(path.glob("*"))):
            raise _nothing_in(source)
        yield System("", path, None)
    wholes = (folder.parent if Folds.find(folder.parent) else folder for folder in folders)
    for folder in [path] if path in folders else dict.fromkeys(wholes):
        if folds := Folds.find(folder):
            yield System("", folder, Run.all_in(folder)[0], [SavedEvaluation.open(folds.pooled)], folds=folds)
        else:
            run = Run.open(folder)
            yield System(source if hub.is_download(path) else "", folder, run, SavedEvaluation.of_run(run))


def _nothing_in(source: str) -> UserError:
    return UserError(f"{source} is no file of predictions, and holds no run. Check the path.")


def _with_short_names(systems: Sequence[System]) -> list[System]:
    """Name each by its path from the folder that holds them all: a report is for others to read."""
    parents = [system.path.parent for system in systems if not system.name]
    common = Path(os.path.commonpath(parents)) if parents else Path()
    return [replace(s, name=s.name or s.path.relative_to(common).as_posix()) for s in systems]


def _is_for_others(
    override: Override, system: System, among: Sequence[System], settings: Sequence[Override]
) -> bool:
    """`columns.id=` and the like may be meant for another system's file, and are then no mistake."""

    def has_effect(one: System) -> bool:
        config = configure("evaluate", [*_data_for(one, among, settings), *settings], one.setting)
        try:
            require_effect(config, {key: override.value})
        except UserError:
            return False
        return True

    is_shared = len(among) > 1 and option_of(key := catalog.full_key(override.key)) is not None
    return is_shared and not has_effect(system) and any(map(has_effect, among))


def _data_for(system: System, among: Sequence[System], settings: Sequence[Override]) -> list[Override]:
    """Files are scored on the task and the data of the first run, unless the settings name others."""
    if system.run or not (run := next((other.run for other in among if other.run), None)):
        return []
    stored, named = stored_config(run), {catalog.full_key(key) for key in named_values(settings)}
    keys = {"task": stored["task"]["name"]}
    if not named & {"gold", "dataset", "experiment"}:
        if dataset := stored["dataset"]:
            keys |= {"dataset": dataset.get("name"), "dataset.path": dataset.get("path")}
        else:  # its dev file is read as it was in training
            keys["gold"] = stored["dev_file"]
            keys |= {f"{name}.gold": (stored.get(name) or {}).get("dev_file") for name in FIELDS}
    return [o for o in from_keywords(keys) if o.value and not {o.key, o.key.replace(".gold", "", 1)} & named]
