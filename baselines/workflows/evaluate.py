"""`evaluate`."""

import logging
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from baselines.config.nodes import leaves, stored_config
from baselines.config.overrides import Argument
from baselines.core.digests import digest
from baselines.core.errors import UserError
from baselines.core.evaluation import CHOSE_THE_MODEL, TRAINED_ON, Evaluation, SavedEvaluation, was_trained_on
from baselines.core.files.source import Source
from baselines.core.launch import is_main_process
from baselines.core.reading import OTHER_WORKBOOKS, read_text
from baselines.core.run import Run
from baselines.core.seen import Seen
from baselines.core.settings import Role, paths_in
from baselines.core.writing import require_new_folder, write_json
from baselines.engine.settings import FAST_PRECISIONS
from baselines.workflows.support import unused_settings
from baselines.workflows.support.bundles import require_known_order
from baselines.workflows.support.command import Command
from baselines.workflows.support.data import read_gold, read_labelled
from baselines.workflows.support.inference import predictor, say_usage
from baselines.workflows.support.outputs import check_output
from baselines.workflows.support.parts import Part, checked_gold
from baselines.workflows.support.pipes import output_file
from baselines.workflows.support.submissions import mismatches, read_predictions, require_no_gold_copy
from baselines.workflows.training.earlier_runs import named_runs

GOLD_KEYS = {"gold", "dataset", "dataset.path", "split", "experiment"}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Scored:
    command: Command
    part: Part
    evaluation: Evaluation

    @cached_property
    def note(self) -> str:
        return use_in_training(self.command, self.part)

    @cached_property
    def changed(self) -> dict[str, Any]:
        """The settings that are not the run's own."""
        if not (stored := self.command.config.stored):
            return {}
        config, own = self.command.config, dict(leaves(stored["baseline"], "baseline."))
        changed = {
            key: value for key, value in leaves(config["baseline"], "baseline.") if value != own.get(key)
        }
        changed = {key: value for key, value in changed.items() if key not in config.having(Role.BATCH)}
        addresses = changed.keys() & config.having(Role.ADDRESS)  # a report may be published
        changed |= {key: f"hidden-{digest(changed[key])[:8]}" for key in addresses}
        changed |= {"precision": config["precision"]} if config["precision"] in FAST_PRECISIONS else {}
        return changed | {key: config[key] for key in self.command.resources if config.get(key)}

    def save(self, folder: Path) -> SavedEvaluation:
        self.evaluation.save(
            folder, self.part.name, self.note, self.changed, is_published=self.part.is_published
        )
        return SavedEvaluation.open(folder)

    def keep_with_run(self) -> SavedEvaluation | None:
        """An export is left as it is: errors quote the gold, and it may be uploaded."""
        if self.note == TRAINED_ON:
            log.warning("The run was trained on this data, so these scores are optimistic.")
        elif self.note:
            log.warning("These scores are optimistic: %s.", self.note)
        if (run := self.command.run) is None or run.exported:
            return None
        try:
            return self.save(run.evaluations / self._folder_name())
        except OSError as error:  # someone else's run may be read-only
            log.warning("The scores were not kept in the run folder: %s", error)
            return None

    def _folder_name(self) -> str:
        """Name what differs from the run, so that trying a setting does not replace the run's own scores."""
        config, resources, changed = self.command.config, self.command.resources, self.changed
        names = [
            f"{key.rpartition('.')[2]}-{value}" for key, value in changed.items() if key not in resources
        ]
        copy, own_copy = ((c["dataset"] or {}).get("path") for c in (config, config.stored or config))
        if copy and copy != own_copy:
            names.append(f"path-{digest(copy)[:8]}")
        names += [
            f"{key}-{Path(path).stem}-{digest(path)[:8]}" for key, path in changed.items() if key in resources
        ]
        if (metric := self.command.metric_node) and not self.command.task.metric.needs_gold:  # models judged
            names.append(f"{metric['name']}-{digest(self.evaluation.signature)[:8]}")
        return self.part.name + "".join("-" + re.sub(r"[^\w.-]+", "_", name) for name in names)


def evaluate(*overrides: Argument, **keywords: object) -> dict[str, Any]:
    """Score a run or a file of predictions. Gives `task`, `signature` and `scores`."""
    command = Command("evaluate", overrides, keywords)
    unused_settings.refuse(command.config.named, unused_settings.of_predictions(command.config))
    if details := command.config["details"]:
        require_new_folder(Path(details), "details")
    scored = score(command)
    if is_main_process():
        if details:
            scored.save(Path(details))
        if command.config["output"]:
            with output_file(command.config) as path:
                write_json(path, scored.evaluation.report() | ({"note": scored.note} if scored.note else {}))
        scored.keep_with_run()
    return scored.evaluation.report()


def score(command: Command) -> Scored:
    config, task, file = command.config, command.task, command.config["predictions"]
    check_output(config)
    submitted = config.source("predictions") if file else None
    if submitted and submitted.suffix.lower() in OTHER_WORKBOOKS:
        read_text(submitted)  # it is refused now, and not after a data set has been downloaded
    alone = submitted and not config.named.keys() & GOLD_KEYS and Source.of(submitted, is_scored_alone=True)
    if alone and task.carries_gold(alone):
        submitted, part = alone, read_labelled(command, alone)
    else:
        part = read_gold(command)
    examples, source = part.examples, part.file or part.name
    if task.metric.needs_gold and not examples.gold:
        advice = "Name their column with columns.gold=." if part.file else "Name gold=, or a split with them."
        raise UserError(f"{source} has no labels to score against. {advice}")
    log.info("Scoring against %s", source)

    if submitted:
        resources = command.read_resources(named_only=True)
        predictions, usage = read_predictions(command, submitted, examples, resources), dict[str, int]()
        require_known_order(command, examples)
        require_no_gold_copy(command, submitted, part, predictions, resources)
        examples = checked_gold(part, resources)
    else:
        answer, resources = predictor(command, examples.inputs), []
        examples = checked_gold(part, command.give_resources())
        task.metric.load()  # a missing judge fails before anything is predicted
        predictions, usage = answer(examples.inputs), command.usage()
        say_usage(usage)
    for message in mismatches(command, examples, predictions, resources):
        log.warning("%s", message)
    return Scored(command, part, Evaluation(task, examples, predictions, usage))


def use_in_training(command: Command, part: Part) -> str:
    """Say how the command's run, or one that it was fine-tuned from, has seen this data's gold, if it has."""
    if command.run:
        return _use_in(command.run, command, part)
    runs = [] if command.config.get("predictions") else named_runs(command.config, of_baseline=True)
    uses = [_use_in(run, command, part) for run in runs]  # those that the baseline is made of
    return max(uses, key=lambda use: (use == TRAINED_ON, was_trained_on(use), bool(use)), default="")


def _use_in(run: Run, command: Command, part: Part) -> str:
    """Whole files and splits count too: the run, or one that it builds on, may have no hashes of inputs."""
    if not (sources := run.record.get("learned_from")):
        return ""
    stored = stored_config(run)
    gold, same_file = part.examples.unordered_digest(), part.file in paths_in(stored["train_file"])
    name = command.config["dataset"]["name"] if part.split else ""
    is_whole = part.split == "all" and part.dataset is not None and part.dataset.all_includes_training
    if same_file or any(
        s["digest"] == gold or (s["dataset"] == name and (is_whole or part.split == s["split"]))
        for s in sources
    ):
        return TRAINED_ON
    if (seen := Seen.open(run.folder)) and (use := seen.use_of(command.task, part.examples)):
        return use
    dev_digests = [run.record["data"]["dev"], *run.record.get("dev_parts", [])]
    return CHOSE_THE_MODEL if part.examples.digest() in dev_digests else ""
