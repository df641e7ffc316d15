"""`evaluate`."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from baselines.core.digests import digest
from baselines.core.errors import UserError
from baselines.core.evaluation import CHOSE_THE_MODEL, TRAINED_ON, Evaluation, SavedEvaluation
from baselines.core.launch import is_main_process
from baselines.core.run import Run
from baselines.core.writing import write_json
from baselines.engine.settings import FAST_PRECISIONS
from baselines.workflows.composition import configure, named_settings
from baselines.workflows.config import Config, stored_config
from baselines.workflows.data import Part, build_task, check_gold, read_base, read_gold
from baselines.workflows.inference import predictor
from baselines.workflows.outputs import check_output
from baselines.workflows.overrides import from_keywords

GOLD_KEYS = {"gold", "dataset", "dataset.path", "split", "experiment"}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Scored:
    config: Config
    part: Part
    evaluation: Evaluation
    run: Run | None
    note: str  # how the run has seen this gold
    changed: dict[str, Any]  # the settings that are not the run's own

    def save(self, folder: Path) -> SavedEvaluation:
        self.evaluation.save(folder, self.part.name, self.note, self.changed)
        return SavedEvaluation.open(folder)

    def keep_with_run(self) -> SavedEvaluation | None:
        """An export is left as it is: errors quote the gold, and it may be uploaded."""
        if self.note == TRAINED_ON:
            log.warning("The run was trained on this data, so these scores flatter it.")
        if self.run is None or self.run.exported:
            return None
        try:
            return self.save(self.run.evaluations / self._folder_name(self.run))
        except OSError as error:  # someone else's run may be read-only
            log.warning("The scores were not kept in the run folder: %s", error)
            return None

    def _folder_name(self, run: Run) -> str:
        """Name what differs from the run, so that trying a setting does not replace the run's own scores."""
        config, changed = self.config, self.changed
        names = [f"{key.rpartition('.')[2]}-{value}" for key, value in changed.items() if key != "kb"]
        copy = (config["dataset"] or {}).get("path")
        if copy and copy != (stored_config(run)["dataset"] or {}).get("path"):
            names.append(f"path-{digest(copy)[:8]}")
        if config["kb"]:
            names.append(f"kb-{Path(config['kb']).stem}-{digest(config['kb'])[:8]}")
        if "protocol" in config and set(self.evaluation.scores) - {"chrf", "chrf_multi"}:
            names.append(f"{config['protocol']['name']}-{digest(self.evaluation.signature)[:8]}")
        return self.part.name + "".join("-" + re.sub(r"[^\w.-]+", "_", name) for name in names)


def evaluate(*overrides: str, **keywords: object) -> dict[str, Any]:
    """Score a run or a file of predictions. Gives `task`, `signature` and `scores`."""
    scored = score([*overrides, *from_keywords(keywords)])
    if is_main_process():
        if scored.config["output"]:
            write_json(Path(scored.config["output"]), scored.evaluation.report())
        scored.keep_with_run()
    return scored.evaluation.report()


def score(overrides: Sequence[str]) -> Scored:
    config = configure("evaluate", overrides, {})
    check_output(config)
    task = build_task(config)
    names_gold = named_settings(overrides, {}).keys() & GOLD_KEYS
    if config["predictions"] and not names_gold and task.carries_gold(Path(config["predictions"])):
        config["gold"] = config["predictions"]
    part = read_gold(config, task)
    examples, source = part.examples, config["gold"] or part.name
    if task.metric.needs_gold and not examples.gold:
        raise UserError(f"{source} has no labels to score against. Name gold=, or a split that has them.")
    log.info("Scoring against %s", source)

    if config["predictions"]:
        predictions = task.read_predictions(Path(config["predictions"]), examples.inputs)
        if config["kb"]:
            check_gold(task, read_base(config, task, None), part)
    else:
        predictions = predictor(config, task, examples.inputs, part)(examples.inputs)
    run = Run.open(config["run"]) if config["run"] else None
    note, changed = (use_in_training(run, part, config), _changed(run, config)) if run else ("", {})
    return Scored(config, part, Evaluation(task, examples, predictions), run, note, changed)


def use_in_training(run: Run, part: Part, config: Config) -> str:
    """Say how a run, or one that it was fine-tuned from, has seen this data's gold, if it has."""
    if not (sources := run.record.get("learned_from")):
        return ""
    gold, same_file = part.examples.unordered_digest(), part.file == (stored_config(run)["train_file"] or "")
    name = config["dataset"]["name"] if part.split else ""
    if same_file or any(
        s["digest"] == gold or (s["dataset"] == name and part.split in ("all", s["split"])) for s in sources
    ):
        return TRAINED_ON
    return CHOSE_THE_MODEL if part.examples.digest() == run.record["data"]["dev"] else ""


def _changed(run: Run, config: Config) -> dict[str, Any]:
    own = stored_config(run)["baseline"] | {
        "predict_batch_size": config["baseline"].get("predict_batch_size")
    }
    changed = {f"baseline.{key}": value for key, value in config["baseline"].items() if value != own.get(key)}
    if config["precision"] in FAST_PRECISIONS:
        changed["precision"] = config["precision"]
    return changed | ({"kb": config["kb"]} if config["kb"] else {})
