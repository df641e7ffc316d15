"""`predict` and `evaluate`."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError, unknown
from baselines.core.evaluation import Evaluation
from baselines.core.files import require_writable, write_json
from baselines.core.run import Run
from baselines.workflows.config import Config, build, configure, leaves, stored_config
from baselines.workflows.data import AnyTask, read_labelled, read_split, require_records

log = logging.getLogger(__name__)


def predict(*overrides: str, **keywords: object) -> dict[str, Any]:
    """Give a prediction for each input, by id. With `output`, also write them in the task's format."""
    return predict_with(configure("predict", overrides, keywords))


def predict_with(config: Config, *, show: bool = False) -> dict[str, Any]:
    task = build(config["task"])
    format = config["format"] or task.formats[0]
    if format not in task.formats:
        raise unknown("format", format, task.formats)
    _check_output(config, may_be_folder=format != task.formats[0])
    if config["input"]:
        inputs = task.read_inputs(Path(config["input"]))
        require_records(inputs, config["input"])
    else:
        inputs = read_split(config, config["split"]).examples.inputs

    predictions = _run_baseline(config, task, inputs)
    if is_main_process() and config["output"]:
        task.write_predictions(Path(config["output"]), inputs, predictions, format)
        log.info("Wrote %s", config["output"])
    elif is_main_process() and show:
        for record in inputs:
            print(task.show(record, predictions[record.id]))
    return predictions


def evaluate(*overrides: str, **keywords: object) -> dict[str, Any]:
    """Score a run or a file of predictions. Gives `task`, `signature` and `scores`."""
    config = configure("evaluate", overrides, keywords)
    if config["run"] and config["predictions"]:
        raise UserError("run= and predictions= both name what to score. Give one of them.")
    _check_output(config, may_be_folder=False)
    task = build(config["task"])
    name, examples = (
        read_labelled(task, config["gold"]) if config["gold"] else read_split(config, config["split"])
    )

    if config["predictions"]:
        predictions = task.read_predictions(Path(config["predictions"]), examples.inputs)
    else:
        predictions = _run_baseline(config, task, examples.inputs)
    evaluation = Evaluation(task, examples, predictions)
    if is_main_process():
        if config["output"]:
            write_json(Path(config["output"]), evaluation.report())
        if config["run"]:
            _keep_with_run(Run.open(config["run"]), name, evaluation, config)
    return evaluation.report()


def is_main_process() -> bool:
    return os.environ.get("RANK", "0") == "0"


def _check_output(config: Config, *, may_be_folder: bool) -> None:
    if not config["output"]:
        return
    output = Path(config["output"])
    require_writable(output)
    if output.is_dir() and not may_be_folder:
        raise UserError(f"output={output} is a folder. Name a file.")
    read = dict(leaves(config))
    for key in ("input", "gold", "predictions", "dataset.path"):
        if read.get(key) and output.is_file() and output.resolve() == Path(read[key]).resolve():
            raise UserError(f"output= would overwrite {key}={read[key]}. Name another file.")


def _run_baseline(config: Config, task: AnyTask, inputs: Sequence[Any]) -> dict[str, Any]:
    run = Run.open(config["run"]) if config["run"] else None
    if run and not run.finished:
        if run.record["best_step"] is None:
            raise UserError(f"{run.folder} has no trained model yet. Finish it with resume={run.folder}")
        log.warning("The run is not finished. Using its best model so far.")

    from baselines.engine.runtime import Runtime  # only now, since it loads torch

    baseline = build(config["baseline"])
    if run is None and baseline.needs_training:
        raise UserError("This baseline needs training. Train it, then name its folder with run=.")
    runtime = Runtime(config["device"], config["precision"])
    if run:
        baseline.load(run.model)
    return runtime.predict(task, baseline, inputs)


def _keep_with_run(run: Run, name: str, evaluation: Evaluation, config: Config) -> None:
    trained = stored_config(run)
    if config["dataset"] and config["dataset"]["name"] == (trained["dataset"] or {}).get("name"):
        flatters = config["split"] == "all" or name.endswith(f"-{build(config['dataset']).train_split}")
    else:
        flatters = config["gold"] is not None and config["gold"] == trained["train_file"]
    if flatters:
        log.warning("The run was trained on this data, so these scores flatter it.")
    try:
        evaluation.save(run.evaluations / name)
    except OSError as error:  # someone else's run may be read-only
        log.warning("The scores were not kept in the run folder: %s", error)
