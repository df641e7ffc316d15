"""`bundle`: a Codabench competition for a task."""

import datetime
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from baselines.config.config import Config
from baselines.config.overrides import Argument, Override, parse
from baselines.core.errors import UserError, some
from baselines.core.evaluation import TRAINED_ON, was_trained_on
from baselines.core.run import Run
from baselines.core.seen import Seen
from baselines.publishing.competition import private_data, references
from baselines.publishing.competition.anonymity import anonymised
from baselines.publishing.competition.codabench import Competition, Phase
from baselines.publishing.competition.private_data import PRIVATE_KEYS
from baselines.publishing.inspection import duplicates
from baselines.workflows.evaluate import use_in_training
from baselines.workflows.support.bundles import manifest_of
from baselines.workflows.support.command import Command
from baselines.workflows.support.inference import predictor
from baselines.workflows.support.outputs import check_output
from baselines.workflows.support.parts import AnyExamples, Part, interpreted
from baselines.workflows.training.earlier_runs import named_runs

SYSTEM_KEYS = {"run", "baseline", "baseline._target_", "experiment"}  # each names who answers for the kit
PHASES = ("Public", "Private")

log = logging.getLogger(__name__)


def bundle(*overrides: Argument, **keywords: object) -> Path:
    """Write the zip that an organiser uploads to Codabench. Gives its path."""
    command = _command(parse(overrides, keywords))
    config, task = command.config, command.task
    check_output(config)
    references.check_folder(config)
    competition, dates = Competition(command), _dates(config)
    sources = _read(command)
    parts, original_ids = _phases_of(command, sources)
    answer = predictor(command, [record for examples in parts for record in examples.inputs])
    parts = [task.metric.in_full(interpreted(examples, command.give_resources())) for examples in parts]
    phases = [Phase(PHASES[n], part, answer(part.inputs), *dates[n : n + 2]) for n, part in enumerate(parts)]
    own = [part.examples for part in sources if not part.is_published]
    competition.write(output := Path(config["output"]), phases, manifest_of(task, own, parts))
    folder = references.write_folder(config, task, {p.name.lower(): p.examples for p in phases}, original_ids)
    log.info("Wrote %s. Its gold, and the map of its ids to yours, are in %s.", output, folder)
    return output


def _command(overrides: Sequence[Override]) -> Command:
    command = Command("bundle", overrides)
    config, spec = command.config, command.config.spec
    if not spec.can_bundle:
        raise UserError(f"task={spec.name} is no shared task: its gold cannot be written to a file.")
    if spec.trivial_baseline and not config.named.keys() & SYSTEM_KEYS:
        command = Command("bundle", overrides, {"baseline": spec.trivial_baseline})
    private_data.check_keys(config)
    if Path(config["output"] or "").suffix.lower() != ".zip":
        raise UserError("Codabench takes a zip, so output= must end in .zip.")
    return command


def _read(command: Command) -> list[Part]:
    parts = private_data.read_parts(command)
    if len(parts) == 2 and not command.config["allow_overlap"]:
        _require_apart(command, *parts)
    for resource, value in command.read_resources(named_only=True):  # participants get these files
        for part in parts if value is not None else ():
            resource.check_gold(value, resource.interpret(value, part.examples), is_users=True)
    return parts


def _phases_of(command: Command, sources: Sequence[Part]) -> tuple[list[AnyExamples], list[dict[str, str]]]:
    """Give the examples of each phase, and the organiser's id of each of them."""
    task, hidden = command.task, [_hidden(part, command) for part in sources]
    chosen, originals = [examples for examples, _ in hidden], [ids for _, ids in hidden]
    if fraction := command.config["private_fraction"]:
        chosen = private_data.divided(task, chosen[0], fraction, by_hash=not sources[0].is_published)
        originals *= 2
    for name, examples in zip(PHASES, chosen, strict=False):
        private_data.require_labels(task, examples, f"The {name.lower()} data")
    return chosen, originals


def _require_apart(command: Command, public: Part, private: Part) -> None:
    """Only warn of a few texts that two published splits share: the user cannot remove them."""
    first, second = (duplicates.Texts(command.task, part.examples.inputs) for part in (public, private))
    if not (shared := [second.inputs[place].id for place in second.equal_in(first)]):
        return
    found = (
        f"The public and the private data share {len(shared)} inputs, going by their texts. "
        f"In {private.file or private.name} their ids are {some(shared)}."
    )
    are_published = public.is_published and private.is_published
    if not are_published or set(first.inputs) & set(second.inputs):
        raise UserError(f"{found} Remove them from one of the two, or add allow_overlap=true.")
    log.warning("%s", found)


def _hidden(part: Part, command: Command) -> tuple[AnyExamples, dict[str, str]]:
    """See to it that nothing but the reference data tells the gold. Gives the old ids too."""
    use = use_in_training(command, part)
    if use == TRAINED_ON:
        raise UserError(f"The run was trained on {part.name}, so its submission would give the gold away.")
    if was_trained_on(use) and not part.is_published:
        raise UserError(
            f"{part.file or part.name}: the run was {use}, so its submission would give their gold away. "
            "Remove those inputs, or leave run= out."
        )
    if not part.is_published:
        _require_recorded_runs(command, part)
        return anonymised(command.task, part.examples, part.file or part.name)
    if part.examples.gold:
        log.warning("Anyone can download the labels of %s. For a contest, name yours with gold=.", part.name)
    return part.examples, {record.id: record.id for record in part.examples.inputs}


def _require_recorded_runs(command: Command, part: Part) -> None:
    """The baseline may be made of runs, or load an export as its model. Each must show what it has seen."""
    config, name = command.config, part.file or part.name
    models = [model for model, _ in config.models("baseline.").values() if Path(model, "run.json").is_file()]
    for run in (
        [command.run] if command.run else [*named_runs(config, of_baseline=True), *map(Run.open, models)]
    ):
        seen = Seen.inherited_from([run.folder])
        if seen.unrecorded:
            raise UserError(
                f"{run.folder} learned from files whose inputs it has no record of, so its submission might "
                f"give the gold of {name} away. Train it anew, or leave it out."
            )
        if not command.run and was_trained_on(use := seen.use_of(command.task, part.examples)):
            raise UserError(f"{name}: {run.folder} was {use}, so it would give the gold away. Leave it out.")


def _dates(config: Config) -> list[datetime.date | None]:
    """Give the day on which each phase starts, and then the day on which the last one ends."""
    days: dict[str, Any] = {}
    for key in ("start", "private_start", "end"):
        try:
            days[key] = config[key] and datetime.date.fromisoformat(str(config[key]))
        except ValueError:
            raise UserError(f"{key} is {config[key]!r}. Write a date like 2027-03-01.") from None
    days["start"] = days["start"] or datetime.date.today()
    if any(config[key] for key in PRIVATE_KEYS):
        days["private_start"] = days["private_start"] or days["start"] + datetime.timedelta(days=30)
    elif days.pop("private_start"):
        raise UserError(f"private_start= needs private data. Name it with one of {', '.join(PRIVATE_KEYS)}.")
    if (given := list(filter(None, days.values()))) != sorted(set(given)):
        raise UserError(f"Each date must be after the one before: {', '.join(map(str, given))}.")
    return list(days.values())
