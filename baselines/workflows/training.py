"""`train`: check everything, create or reopen the run folder, and hand over to the loop."""

import logging
import time
import uuid
from pathlib import Path
from typing import Any

from baselines.core.errors import Interrupted, UserError, require_number, unknown
from baselines.core.files import require_writable, staged, write_text
from baselines.core.interfaces import Baseline
from baselines.core.run import Run
from baselines.engine.settings import FAST_PRECISIONS, TrainerSettings
from baselines.engine.signals import StopRequest
from baselines.workflows import provenance
from baselines.workflows.config import Config, build, configure, leaves, stored_config, to_yaml
from baselines.workflows.data import build_task, check_gold, describe, read_base, read_training_data
from baselines.workflows.overrides import from_keywords

log = logging.getLogger(__name__)

TRACKERS = ("none", "wandb")
# What may differ on resuming. Data may move, since its hash is checked.
FREE_ON_RESUME = (
    *("resume", "run_dir", "device", "precision", "tracker", "train_file", "dev_file", "dataset.path"),
    *("trainer.micro_batch_size", "trainer.checkpoint_every_steps", "trainer.compile"),
    *("baseline.predict_batch_size", "baseline.corpus", "baseline.kernel", "baseline.url", "trust_run"),
)


def train(*overrides: str, **keywords: object) -> Path:
    """Train a baseline, and give its run folder."""
    started = time.monotonic()
    typed = [*overrides, *from_keywords(keywords)]
    config = configure("train", typed, {})
    settings = _check_settings(config)
    resumed = _open_to_resume(config) if config["resume"] else None
    if resumed and resumed.finished:
        log.info("%s is finished already.", resumed.folder)
        return resumed.folder
    parent = None if resumed else _check_new_run(config)
    task = build_task(config)
    part, dev = read_training_data(config, task)
    train_name, examples = part.name, part.examples
    base = None if resumed else read_base(config, task, parent)
    data = {"train": examples.digest(), "dev": dev.examples.digest() if dev else None}
    if resumed and data != resumed.record["data"]:
        raise UserError(f"The data has changed since {resumed.folder} began. Restore it, or train anew.")
    if dev is None and settings.dev_fraction:
        log.info("There is too little data to hold any out, so the last model is kept.")
    elif dev:  # gold that cannot be scored should fail now, not after an epoch
        task.metric.statistics(dev.examples, dev.examples.gold)

    # Imported this late so that a mistake above is reported without waiting for torch.
    from baselines.engine.loop import Loop
    from baselines.engine.runtime import Runtime

    runtime = Runtime(config["device"], config["precision"])
    baseline = build(config["baseline"])
    if baseline.learns_from_gold and not examples.gold:
        raise UserError(
            f"{config['train_file'] or train_name} has no labels to learn from. Add them, "
            "or `predict` with a baseline that needs no training."
        )
    runtime.reseed(config["seed"], 0)
    if source := resumed or parent:
        baseline.load(source.model)
    if not resumed:
        if base is not None:
            baseline.use_base(base)
        for labelled in filter(None, (part, dev)):
            check_gold(task, baseline.base, labelled)
        if parent and dev:
            baseline.forget(dev.examples.inputs)
        baseline.prepare(examples)

    learned_from = list(parent.record.get("learned_from", [])) if parent else []
    if baseline.learns_from_gold:
        learned_from.append(describe(part, config))

    with StopRequest() as stop:
        # Each process would make up its own name for the folder: all take the first one's.
        about = {"overrides": typed, "data": data, "learned_from": learned_from}
        run = resumed or runtime.gather(_new_run(config, baseline, parent, about))[0]
        if runtime.is_main:
            if not resumed:
                _create_folder(run, config, baseline)
            run.update(status="running", device=runtime.describe())
            log.info("Training in %s, on %s in %s.", run.folder, runtime.device, runtime.precision)
        loop = Loop(
            task=task,
            baseline=baseline,
            train=examples,
            dev=dev.examples if dev else None,
            train_name=train_name,
            dev_name=dev.name if dev else "",
            run=run,
            runtime=runtime,
            settings=settings,
            seed=config["seed"],
            wandb_config=config if config["tracker"] == "wandb" else None,
        )
        status = "failed"
        try:
            loop.fit(stop)
            status = "finished"
        except KeyboardInterrupt:
            status = "interrupted"
            raise
        finally:
            if runtime.is_main:
                cost = provenance.add_cost(run.record["cost"], time.monotonic() - started)
                run.update(status=status, cost=cost)
    runtime.accelerator.wait_for_everyone()
    if stop.signal_number:  # it came during the last step, and the next job of a sweep must not start
        raise Interrupted(f"Stopped after finishing {run.folder}", stop.signal_number)
    return run.folder


def _check_settings(config: Config) -> TrainerSettings:
    require_number("seed", config["seed"], 0, whole=True)
    if config["tracker"] not in (*TRACKERS, None):
        raise unknown("tracker", config["tracker"], TRACKERS)
    if config["precision"] in FAST_PRECISIONS:
        raise UserError(f"precision={config['precision']} is for prediction. Train with precision=auto.")
    settings: TrainerSettings = build(
        {"_target_": "baselines.engine.settings.TrainerSettings", **config["trainer"]}
    )
    return settings


def _open_to_resume(config: Config) -> Run:
    run = Run.open(config["resume"])
    if run.exported:
        raise UserError("An export is finished, and cannot be resumed. Fine-tune it with init_from=.")
    stored, wanted = dict(leaves(stored_config(run))), dict(leaves(config))
    if wanted["run_dir"] not in (stored["run_dir"], config["resume"]):
        raise UserError("A run resumes in its own folder. Leave run_dir= out.")
    for key, value in stored.items():
        if key not in FREE_ON_RESUME and wanted.get(key) != value:
            raise UserError(
                f"The run has {key}={value}, and resuming cannot change that. To go on with other settings, "
                f"{'' if run.finished else 'finish the run and '}fine-tune it with init_from={run.folder}"
            )
    return run


def _check_new_run(config: Config) -> Run | None:
    """Check that the run folder is free, and give the run to start from, if any."""
    if config["run_dir"]:
        folder = Path(config["run_dir"])
        require_writable(folder)
        if folder.is_file() or any(folder.glob("*")):
            stopped = (folder / "run.json").is_file() and not Run.open(folder).finished
            other = f", or continue that run with resume={folder}" if stopped else "."
            raise UserError(f"{folder} exists and is not empty. Choose another run_dir={other}")
    parent = Run.open(config["init_from"]) if config["init_from"] else None
    if parent:
        parent.require_finished()
    return parent


def _new_run(config: Config, baseline: Baseline[Any, Any], parent: Run | None, about: Config) -> Run:
    id = uuid.uuid4().hex[:8]
    default = Path("runs", f"{config['task']['name']}-{time.strftime('%Y%m%d-%H%M%S')}-{id}").absolute()
    record = {
        "id": id,
        "status": "running",
        "track": baseline.track,
        "command": provenance.command(),
        "versions": provenance.versions(),
        **about,
        "model_revisions": (parent.record["model_revisions"] if parent else {}) | baseline.revisions,
        "step": 0,
        "best_step": None,
        "dev": None,
        "cross_validated": None,
        "cost": {},
    }
    return Run(Path(config["run_dir"] or default), record)


def _create_folder(run: Run, config: Config, baseline: Baseline[Any, Any]) -> None:
    """The folder appears with the prepared model in it, so resuming never needs the Hub or the parent run."""
    with staged(run.folder) as folder:
        draft = Run(folder, run.record)
        draft.update()
        write_text(draft.config_file, to_yaml(config | {"run_dir": str(run.folder)}))
        draft.save_model(baseline)
