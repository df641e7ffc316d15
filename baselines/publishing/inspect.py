"""`inspect`: what an organiser checks before releasing data, and the splits and inputs to release."""

import json
import logging
import os
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

from baselines.config.config import Config
from baselines.config.overrides import Argument
from baselines.core.errors import UserError
from baselines.core.files.source import Source
from baselines.core.interfaces import Examples
from baselines.core.reading import plain_name, read_text
from baselines.core.settings import as_list
from baselines.core.writing import require_new_folder, require_writable, write_json
from baselines.publishing.inspection import agreement, profiles, splits
from baselines.publishing.inspection.findings import Inspection
from baselines.publishing.inspection.profiles import Data
from baselines.workflows.support.command import Command
from baselines.workflows.support.data import read_labelled, read_split, require_records
from baselines.workflows.support.outputs import check_output
from baselines.workflows.support.parts import Part

DATA_KEYS = {"gold", "dataset", "dataset.path", "split", "experiment"}
WHOLE_SET = "all"  # a split that repeats the others

log = logging.getLogger(__name__)


def inspect(*overrides: Argument, **keywords: object) -> Inspection:
    """Check a task's data. The result prints as a summary, and has the figures and ids as attributes."""
    command = Command("inspect", overrides, keywords)
    config, task = command.config, command.task
    _check_outputs(config, task.examples_suffix)
    own = _read_own(command)
    if len(own) != 1 and (key := next(filter(config.get, ("split_dir", "inputs_output")), None)):
        raise UserError(f"{key}= is for one part of the data. Name it with gold=, or with split=.")
    parts = [*own, *(_read_other(command, path) for path in _files(config, "against"))]
    names = _names([part.file or f"{part.dataset.name}-{part.split}" for part in parts])
    data = [Data(task, name, part.examples, config["near"]) for name, part in zip(names, parts, strict=True)]
    inspection = Inspection(
        task=task.name,
        parts=list(map(profiles.profile, data)),
        overlaps=[profiles.overlap(later, earlier) for earlier, later in combinations(data, 2)],
        agreement=_agreement(command),
        resource_faults=_resource_faults(command, parts),
        written=_write(config, data[0]) if own else [],
    )
    if config["output"]:
        write_json(Path(config["output"]), inspection.as_dict())
    return inspection


def _check_outputs(config: Config, suffix: str) -> None:
    check_output(config)
    if config["output"] and Path(config["output"]).exists() and not _is_earlier_output(config["output"]):
        raise UserError(f"{config['output']} exists, and `inspect` did not write it. Choose another output=.")
    if file := config["inputs_output"]:
        require_writable(Path(file))
        if plain_name(Path(file)).suffix.lower() != f".{suffix}":
            raise UserError(f"This task's inputs are written as .{suffix}, so end inputs_output= in that.")
        if os.path.lexists(file) or file == config["output"]:
            raise UserError(f"{file} is taken. Delete it, or choose another inputs_output=.")
    if config["split_dir"]:
        require_new_folder(folder := Path(config["split_dir"]), "split_dir")
        for key in (key for key in ("output", "inputs_output") if config[key]):
            if Path(config[key]).parent == folder and splits.names_own_file(Path(config[key]), suffix):
                raise UserError(f"{key}= names a file that split_dir= writes. Choose another name.")
        if not config.spec.can_bundle:
            raise UserError(f"task={config.spec.name} cannot write its gold to a file. Leave split_dir= out.")
        if config["dev_share"] + config["test_share"] > 1:
            raise UserError("dev_share= and test_share= add up to more than 1. Lower one of them.")
    elif keys := config.named.keys() & {"dev_share", "test_share", "split_seed"}:
        raise UserError(f"{min(keys)}= is for writing splits. Name their folder with split_dir=.")


def _is_earlier_output(path: str) -> bool:
    try:
        return {"format_version", "overlaps"} <= set(json.loads(read_text(Path(path))))
    except (UserError, ValueError, TypeError):
        return False


def _read_own(command: Command) -> list[Part]:
    """Give the user's file, or the splits of a named data set."""
    config = command.config
    if config["gold"]:
        return [read_labelled(command, config.source("gold"))]
    if not config.named.keys() & DATA_KEYS:
        if config["annotators"] and not config["against"]:
            return []
        raise UserError("Name the data with gold= or dataset=, or annotators' files with 'annotators=[a,b]'.")
    every = list(command.dataset.splits) if command.dataset else []
    names = as_list(config["split"]) or [name for name in every if name != WHOLE_SET] or every
    parts = [read_split(command, name) for name in names]
    for part in parts:
        require_records(part.examples.inputs, part.name)
    return parts


def _read_other(command: Command, path: Path) -> Part:
    """Test inputs may well have no gold."""
    try:
        return read_labelled(command, path)
    except UserError as error:
        examples = command.task.read_inputs(path)
        require_records(examples.inputs, path)
        log.warning("Only the inputs of %s are compared, since it cannot be read as gold. %s", path, error)
        return Part(str(path), examples, file=str(path))


def _files(config: Config, key: str) -> list[Source]:
    paths = config.sources(key)
    if commas := [path for path in paths if "," in path.name and not path.exists()]:
        raise UserError(f"{commas[0]}: no such file. To name several, write '{key}=[a,b]'.")
    return paths


def _names(paths: Sequence[str]) -> list[str]:
    """Name each file by as little of its path as tells it from the others."""
    if len(set(paths)) < len(paths):
        raise UserError(f"{max(paths, key=paths.count)} is named twice. Name each file once.")
    depth = 1
    while len(set(names := [Path(*Path(path).parts[-depth:]).as_posix() for path in paths])) < len(paths):
        depth += 1
    return names


def _agreement(command: Command) -> agreement.Agreement | None:
    if not (paths := _files(command.config, "annotators")):
        return None
    if len(paths) < 2:
        raise UserError("Agreement needs at least two files, as in 'annotators=[anna.csv,boris.csv]'.")
    annotators = [
        agreement.Annotator(command.task, name, path, read_labelled(command, path).examples)
        for name, path in zip(_names(list(map(str, paths))), paths, strict=True)
    ]
    return agreement.measure(command.task, annotators)


def _resource_faults(command: Command, parts: Sequence[Part]) -> list[str]:
    """Check the gold against the resources that the user names."""
    faults = []
    for resource, value in command.read_resources(named_only=True):
        for part in parts if value is not None else ():
            try:
                resource.check_gold(value, resource.interpret(value, part.examples), is_users=True)
            except UserError as error:
                faults.append(str(error))
    return faults


def _write(config: Config, data: Data) -> list[splits.Written]:
    written = []
    if config["split_dir"]:
        dev, test = config["dev_share"], config["test_share"]
        shares = {splits.TRAINING: round(1 - dev - test, 9), "dev": dev, "test": test}
        written += splits.write_splits(data, Path(config["split_dir"]), shares, config["split_seed"])
    if file := config["inputs_output"]:
        data.task.write_examples(Path(file), Examples(data.whole.inputs))
        written.append(splits.Written(file, len(data.whole.inputs), has_gold=False))
    return written
