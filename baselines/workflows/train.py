"""`train`: check everything, create or reopen the run folder, and hand over to the loop."""

import logging
import time
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path

from baselines.config.config import Config
from baselines.config.defaults import leaves_baseline_open
from baselines.config.nodes import Node, build
from baselines.config.overrides import Argument, parse
from baselines.core.errors import Interrupted, UserError, unknown
from baselines.core.launch import is_main_process
from baselines.core.run import Run
from baselines.core.seen import Seen, hashes_in
from baselines.core.writing import NoRoom
from baselines.corpora.russian import first_other_text
from baselines.engine.settings import FAST_PRECISIONS, TrainerSettings
from baselines.engine.signals import StopRequest
from baselines.workflows.support import unused_settings
from baselines.workflows.support.command import Command
from baselines.workflows.support.parts import Part, checked_gold
from baselines.workflows.training import (
    cross_validation,
    distillation,
    earlier_runs,
    folds,
    provenance,
    run_folders,
)
from baselines.workflows.training.earlier_runs import Kept
from baselines.workflows.training.fingerprints import fingerprints
from baselines.workflows.training.lineage import lineage
from baselines.workflows.training.staleness import require_fresh
from baselines.workflows.training.training_data import read_parts, read_training_data

log = logging.getLogger(__name__)

TRACKERS = ("none", "wandb")


def train(*overrides: Argument, **keywords: object) -> Path:
    """Train a baseline, and give its run folder or, with `folds=`, the folder of its folds."""
    given = parse(overrides, keywords)
    if stopped := cross_validation.named_to_resume(given):
        return cross_validation.resume(stopped, given, train_once)
    command = _for_its_language(Command("train", given))
    if command.config["folds"] and not (command.config["fold"] or command.config["resume"]):
        return cross_validation.begin(command, train_once)
    return _train_or_resume(command)


def _for_its_language(command: Command) -> Command:
    config, others = command.config, command.config.spec.trained_if_not_russian
    if config.implied and others and config["train_file"]:
        inputs = (record for part in read_parts(command) for record in part.examples.inputs)
        if first_other_text(map(command.task.compared_text, inputs)):
            log.info("The data is not Russian, so this trains %s.", " ".join(others))
            return Command("train", [*config.overrides, *others])
    return command


def _train_or_resume(command: Command, files: Mapping[str, str] | None = None) -> Path:
    with ExitStack() as locks:
        resumed = run_folders.open_to_resume(command.config) if command.config["resume"] else None
        if resumed and not resumed.finished and is_main_process():
            locks.enter_context(run_folders.locked(resumed.folder))
            resumed = Run.open(resumed.folder)  # as the job that held the lock has left it
        if resumed and resumed.finished:
            log.info("%s is finished already.", resumed.folder)
            run_folders.remove_drafts(resumed)
            return resumed.folder
        return _train(command, resumed, locks, files)


def train_once(kept: Kept) -> Path:
    """Train in its folder or, unless the run that is there is stale, finish that."""
    if (kept.folder / "run.json").exists():
        require_fresh(kept)
        return train(**kept.free, resume=kept.folder)
    command = Command("train", kept.recipe, {**kept.free, "run_dir": kept.folder})
    command.config.settle_component("baseline")
    return _train_or_resume(command, fingerprints(command.config))


def _train(command: Command, resumed: Run | None, locks: ExitStack, files: Mapping[str, str] | None) -> Path:
    config, task = command.config, command.task
    started = time.monotonic()
    _check_settings(config)
    if config["run_dir"] and not resumed:
        run_folders.require_free(Path(config["run_dir"]))
    if command.run:
        command.run.require_finished()
    if config.implied:
        log.info("No baseline is named, so this trains %s=%s.", *next(iter(config.implied.items())))
    train, dev, seen = _data(command, resumed)
    settings = _check_settings(config)  # the data may have chosen another baseline, with its own recipe
    parent, resources = command.run, [] if resumed else command.read_resources()
    data = {"train": train.examples.digest(), "dev": dev.examples.digest() if dev else None}
    if resumed and data != resumed.record["data"]:
        raise UserError(f"The data has changed since {resumed.folder} began. Restore it, or train anew.")
    source = _named(train) + " and the teacher's labels" * bool(config["teacher"])
    log.info("Training data, %s: %s.", source, task.describe_data(train.examples))
    if dev:
        log.info("Dev data, %s: %s.", _named(dev), task.describe_data(dev.examples))
    elif settings.dev_fraction:
        log.info("There is too little unseen data to hold any out, so the last model is kept.")

    # Imported this late so that a mistake above is reported without waiting for torch.
    from baselines.engine.loop import Loop

    runtime, baseline = command.runtime, command.baseline
    if baseline.trains_alone and runtime.processes > 1:
        raise UserError(
            "This baseline trains in one process, on threads or a GPU. Start it without torchrun."
        )
    runtime.reseed(config["seed"], 0)
    if origin := resumed or parent:
        baseline.load(origin.model)
    held = command.give_resources(resources)
    train_examples, dev_examples = checked_gold(train, held), dev and checked_gold(dev, held)
    if not resumed:
        if baseline.learns_from_gold and baseline.needs_gold and not train.examples.gold:
            raise UserError(
                f"{_named(train)} has no labels to learn from. Add them, or name their column with "
                "columns.gold=. Or `predict` with a baseline that needs no training."
            )
        if parent and dev:
            baseline.forget(dev.examples.inputs)
        with command.naming_model_keys():
            baseline.prepare(train_examples)
        # Some settings prove idle only once the model is there.
        unused_settings.refuse(_judged_here(config, resumed), baseline.unused_settings())

    with StopRequest() as stop:
        # Each process would make up its own name for the folder: all take the first one's.
        run = resumed or runtime.gather(_new_run(command, train, dev, data, files))[0]
        if runtime.is_main:
            if not resumed:
                locks.enter_context(run_folders.locked(run.folder))
                run_folders.create(run, config, baseline, seen, _earlier(command))
            run_folders.remove_drafts(run)
            precision = runtime.precision_of(getattr(baseline, "module", None))
            run.update(status="running", device=runtime.describe() | {"precision": precision})
            log.info("Training in %s, on %s in %s.", run.folder, runtime.device, precision)
        loop = Loop(
            task=task,
            baseline=baseline,
            train=train_examples,
            dev=dev_examples,
            train_name=train.name,
            dev_name=dev.name if dev else "",
            dev_use=seen.use_of(task, dev.examples) if dev else "",
            is_published=train.is_published and not config["dev_file"],
            select_by=run.record.get("select_by"),  # a run of an earlier release has none, and goes on so
            run=run,
            runtime=runtime,
            settings=settings,
            seed=config["seed"],
            wandb_config=dict(config) if config["tracker"] == "wandb" else None,
        )
        with _recording_the_end(run, started) if runtime.is_main else nullcontext():
            loop.fit(stop)
    runtime.wait_for_everyone()
    if stop.signal_number:  # it came during the last step, and the next job of a sweep must not start
        raise Interrupted(f"Stopped after finishing {run.folder}", stop.signal_number)
    return run.folder


def _data(command: Command, resumed: Run | None) -> tuple[Part, Part | None, Seen]:
    """Read the data, and train the runs that this one builds on. Mistakes are refused before that."""
    config, task, labelled = command.config, command.task, read_training_data(command)
    _suit_baseline_to(labelled.wholes, command)
    seen = Seen.open(resumed.folder) if resumed else Seen()
    train, dev = labelled.divided(frozenset() if seen else None)
    select_by = config["trainer"]["select_by"]
    if dev or (select_by and train.examples.gold):
        task.metric.load()
        names = task.metric.score_names((dev or train).examples)  # bad gold fails now, not after an epoch
        if select_by and names and select_by not in names:
            raise unknown("trainer.select_by", select_by, names)
    unlabelled = distillation.choose_texts(command, dev, labelled.wholes if config["fold"] else ())
    is_new = not (resumed or command.run)
    named = _judged_here(config, resumed)
    if named:
        unused_settings.refuse(named, unused_settings.of_baseline(config, command.new_baseline()))

    if is_new and config["first_stage"]:
        stage = earlier_runs.first_stage(config)
        log.info("The first stage is the experiment %s, in %s.", config["first_stage"], stage.folder)
        command.run = Run.open(train_once(stage))
    elif is_new:
        config.settle_component("baseline")
    for kept in earlier_runs.place_named_experiments(config) if is_new or unlabelled else ():
        log.info("The run of %s is in %s.", kept.recipe[0], kept.folder)
        train_once(kept)
    if not resumed:
        seen = Seen.inherited_from(run.folder for run in _earlier(command))
        if config["fold"]:
            folds.require_unseen(config, task, labelled.wholes, _earlier(command))
    seen = seen or Seen()
    if seen.earlier:
        train, dev = labelled.divided(seen.earlier)
    reasons = unused_settings.of_dev_data(config, has_dev=bool(dev), could_hold_out=bool(labelled.undivided))
    unused_settings.refuse(named, reasons)

    gold = train
    if unlabelled:
        train = distillation.with_teachers_labels(command, gold, unlabelled)
        _suit_baseline_to([train], command)
    if command.baseline.learns_from_gold:
        chose = hashes_in(task, dev.examples) if dev else frozenset()
        seen = Seen(hashes_in(task, gold.examples), seen.earlier, seen.dev | chose, seen.unrecorded)
    return train, dev, seen


def _suit_baseline_to(parts: Sequence[Part], command: Command) -> None:
    config = command.config
    if leaves_baseline_open(config.named):
        choices = (command.task.baseline_for(part.examples) for part in parts)
        if choice := next(filter(None, choices), None):
            with suppress(UserError):  # the user named a setting that only the default baseline has
                command.use_system(own := f"baseline={choice[0]}")
                config.overrides = parse([*config.overrides, own])  # so the choice is made once, and recorded
                log.info("No baseline is named, so this trains baseline=%s: %s.", *choice)


def _judged_here(config: Config, resumed: Run | None) -> list[str]:
    """Give the settings that must have an effect on this run. A first stage judges those that it gets."""
    has_stage = config["first_stage"] and not (resumed or config["init_from"])
    passed_on = {o.key for o in earlier_runs.passed_to_first_stage(config)} if has_stage else set()
    return [key for key in config.named if key.startswith(("baseline.", "trainer.")) and key not in passed_on]


def _earlier(command: Command) -> list[Run]:
    """A run that is fine-tuned has the history of those that its baseline names, which may be gone."""
    named = earlier_runs.named_runs(command.config, of_baseline=not command.run)
    return [*filter(None, [command.run]), *named]


@contextmanager
def _recording_the_end(run: Run, started: float) -> Iterator[None]:
    status = "failed"
    try:
        yield
    except KeyboardInterrupt:
        status = "interrupted"
        raise
    except NoRoom as error:
        raise NoRoom(f"{error} The run goes on from its last checkpoint with resume={run.folder}") from error
    finally:
        cost = provenance.add_cost(run.record["cost"], time.monotonic() - started)
        with suppress(NoRoom):  # it would hide the first error
            run.update(status="finished" if run.finished else status, cost=cost)


def _named(part: Part) -> str:
    return " and ".join(whole.file or whole.name for whole in part.wholes)


def _check_settings(config: Node) -> TrainerSettings:
    if config["tracker"] not in (*TRACKERS, None):
        raise unknown("tracker", config["tracker"], TRACKERS)
    if (config["folds"] or config["fold"]) and not 0 < (config["fold"] or 0) <= (config["folds"] or 0):
        raise UserError("A lone run holds out one of the folds. Name both, as in folds=5 fold=2.")
    if config["precision"] in FAST_PRECISIONS:
        raise UserError(f"precision={config['precision']} is for prediction. Train with precision=auto.")
    settings: TrainerSettings = build(
        {"_target_": "baselines.engine.settings.TrainerSettings", **config["trainer"]}
    )
    return settings


def _select_by(command: Command, *, is_own_gold: bool) -> str | None:
    named: str | None = command.config["trainer"]["select_by"]
    return named or (command.task.metric.main_on_own_gold if is_own_gold else None)


def _new_run(
    command: Command, train: Part, dev: Part | None, data: Node, files: Mapping[str, str] | None
) -> Run:
    config, baseline, id = command.config, command.baseline, uuid.uuid4().hex[:8]
    record = {
        "id": id,
        "status": "running",
        "track": baseline.track,
        "command": provenance.command(),
        "versions": provenance.versions(),
        "overrides": list(map(str, config.overrides)),
        "data": data,
        "dev_parts": [part.examples.digest() for part in dev.sources] if dev else [],
        **lineage(config, baseline, train, _earlier(command)),
        **({} if files is None else {"files": files}),
        "select_by": _select_by(command, is_own_gold=bool(config["dev_file"] or config["train_file"])),
        "step": 0,
        "best_step": None,
        "dev": None,
        "cross_validated": None,
        "cost": {},
    }
    return Run(run_folders.new_folder(config, id), record)
