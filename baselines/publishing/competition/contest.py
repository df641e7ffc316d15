"""The public and the private gold of a shared task, and the sets of inputs that a submission may answer."""

import json
import logging
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from baselines.core.errors import UserError
from baselines.core.reading import UNREADABLE
from baselines.publishing.competition import private_data, references
from baselines.publishing.competition.scoring_program import read_reference
from baselines.publishing.competition.submissions import PARTS, PRIVATE, PUBLIC
from baselines.workflows.support import bundles
from baselines.workflows.support.command import Command
from baselines.workflows.support.data import AnyTask
from baselines.workflows.support.parts import AnyExamples, Held, Part, checked_gold

WHOLE = "all"  # the one part of a task that has no private one
Parts = dict[str, AnyExamples]

log = logging.getLogger(__name__)


class Form(NamedTuple):
    """The inputs that one file answers. For each part, `ids` maps the part's ids to these inputs'."""

    inputs: Sequence[Any]
    ids: Mapping[str, Mapping[str, str]]


@dataclass(frozen=True)
class Contest:
    parts: Parts
    forms: Sequence[Form]  # the first answers every part
    resources: Held


def read_contest(command: Command, scratch: Path) -> Contest:
    config, resources = command.config, command.read_resources(named_only=True)
    private_data.check_keys(config)
    asked, whole = _of_bundle(command, scratch) if config["bundle"] else {}, None
    own = [part.examples for part in private_data.read_parts(command)] if config["gold"] or not asked else []
    if asked:
        parts = _corrected(command.task, asked, own) if own else asked
    else:
        bundles.require_no_other_kit(command, own)
        if config["private_fraction"]:
            own = private_data.divided(command.task, whole := own[0], config["private_fraction"])
        asked = parts = _named(own)
    for name, examples in parts.items():
        subject = "The data" if name == WHOLE else f"The {name} part"
        private_data.require_labels(command.task, examples, subject)

    forms = [Form(examples.inputs, {name: _same(examples)}) for name, examples in asked.items()]
    if len(forms) > 1:
        forms.insert(0, _both(asked, whole, command))
    checked = {name: checked_gold(Part(name, examples), resources) for name, examples in parts.items()}
    return Contest(
        {name: command.task.metric.in_full(own) for name, own in checked.items()}, forms, resources
    )


def bundle_settings(bundle: Path) -> dict[str, Any]:
    """Give the settings of a bundle's scoring program. They are only read: no class of theirs is built."""
    with _opened(bundle) as archive, zipfile.ZipFile(archive.open("scoring_program.zip")) as program:
        settings = json.loads(program.read("settings.json"))
        return {"task": settings["task"]["name"], "metric": settings["metric"]}


def _named(parts: Sequence[AnyExamples]) -> Parts:
    return dict(zip(PARTS if len(parts) > 1 else [WHOLE], parts, strict=True))


def _same(examples: AnyExamples) -> dict[str, str]:
    return {record.id: record.id for record in examples.inputs}


def _both(parts: Parts, whole: AnyExamples | None, command: Command) -> Form:
    """Where the two parts share ids, one file can answer both only by its texts or its order."""
    ids = {name: _same(examples) for name, examples in parts.items()}
    if not ids[PUBLIC].keys() & ids[PRIVATE].keys():
        return Form(whole.inputs if whole else [*parts[PUBLIC].inputs, *parts[PRIVATE].inputs], ids)
    joined = command.task.joined(list(parts.values())).inputs
    new_ids = (record.id for record in joined)
    return Form(joined, {name: {id: next(new_ids) for id in own} for name, own in ids.items()})


def _of_bundle(command: Command, scratch: Path) -> Parts:
    parts = []
    with _opened(Path(command.config["bundle"])) as archive:
        for name in PARTS if f"{PRIVATE}_reference.zip" in archive.namelist() else [PUBLIC]:
            with zipfile.ZipFile(archive.open(f"{name}_reference.zip")) as reference:
                reference.extractall(folder := scratch / f"{name}_reference")
            parts.append(read_reference(command.task, folder))
    return _named(parts)


def _corrected(task: AnyTask, asked: Parts, own: Sequence[AnyExamples]) -> Parts:
    """Give the bundle's inputs the organiser's own labels. Ids may differ, so content matches them."""
    parts = {}
    if len(own) > len(asked):
        raise UserError("The bundle has no private phase. Leave the private data out.")
    for (name, examples), given in zip(asked.items(), (own[0], own[-1]), strict=False):
        source = references.comparable(task, given, examples)
        if not (ids := references.counterparts(examples, source)):
            raise UserError(
                f"Your gold has none of the bundle's {name} inputs. Name the files that the bundle was made "
                "from with gold= and private_gold=, or leave both out."
            )
        if left_out := len(examples.inputs) - len(ids):
            log.warning("Your gold lacks %d of the bundle's %s inputs. They are not scored.", left_out, name)
        gold = {id: source.gold[theirs] for id, theirs in ids.items() if theirs in source.gold}
        parts[name] = replace(examples, inputs=[x for x in examples.inputs if x.id in ids], gold=gold)
    return parts


@contextmanager
def _opened(bundle: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(bundle) as archive:
            bundles.read_manifest(archive)  # it may be of a later release
            yield archive
    except (*UNREADABLE, LookupError, ValueError) as error:
        raise UserError(f"bundle={bundle} is no zip that `baselines bundle` wrote: {error}.") from None
