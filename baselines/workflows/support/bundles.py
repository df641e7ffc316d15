"""What a bundle or a split records of itself, to keep answers in its order from the organiser's own."""

import json
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from baselines.core.digests import content_of, digest
from baselines.core.errors import UserError
from baselines.core.reading import UNREADABLE, read_text
from baselines.workflows.support.command import Command
from baselines.workflows.support.data import AnyTask
from baselines.workflows.support.parts import AnyExamples

MANIFEST, SPLIT_MANIFEST = "bundle.json", "split.json"
FORMAT_VERSION = 1  # a bundle with no manifest has version 0, and may have the organiser's ids
REFERENCE_ENDING = "-reference"  # of the folder beside a bundle
NOT_A_BUNDLE = (*UNREADABLE, LookupError, TypeError, ValueError)
ID_DIGITS = 12


def content_id(task: AnyTask, record: Any) -> str:
    """Give an input's id in a kit. The letter keeps a spreadsheet from reading it as a number."""
    bare, _ = task.renamed(record, None, "")
    return f"x{digest([content_of(bare), task.compared_text(bare)])[:ID_DIGITS]}"


def manifest_of(
    task: AnyTask, sources: Sequence[AnyExamples], kits: Sequence[AnyExamples]
) -> dict[str, object]:
    return {
        "format_version": FORMAT_VERSION,
        "sources": [digest(sorted(_ids(task, examples))) for examples in sources],
        "orders": [digest(_ids(task, examples)) for examples in kits],
    }


def read_manifest(bundle: zipfile.ZipFile) -> dict[str, Any]:
    content = json.loads(bundle.read(MANIFEST)) if MANIFEST in bundle.namelist() else {"format_version": 0}
    if (version := content["format_version"]) > FORMAT_VERSION:
        raise UserError(
            f"{bundle.filename} has format version {version}, and this release reads up to {FORMAT_VERSION}. "
            "Upgrade shared-task-baselines."
        )
    return dict(content)


def require_no_other_kit(command: Command, parts: Sequence[AnyExamples]) -> None:
    """Refuse to rank teams by gold that a bundle or a split has in another order, or divided otherwise."""
    for examples in parts:
        bundle = _made_from(command, examples, is_divided=bool(command.config["private_fraction"]))
        if bundle and bundle.name == SPLIT_MANIFEST:
            raise UserError(
                f"{bundle.parent} has this gold with other ids and in another order. Name the gold in that "
                f"folder. If the teams were given your own file instead, delete {bundle}."
            )
        if bundle:
            raise UserError(
                f"{bundle} was made from this gold, and its kit has other ids and another order. Name it "
                f"with bundle={bundle}. If the teams were given your own file instead, move that zip away."
            )


def require_known_order(command: Command, examples: AnyExamples) -> None:
    """Refuse predictions that are matched by their order alone, if it may be that of a kit or a split."""
    if not (bundle := _made_from(command, examples)):
        return
    file = command.config.source("predictions")
    try:
        backwards = command.task.read_predictions(file, examples.inputs[::-1])
    except UserError:  # its texts fit only this order
        return
    if backwards != command.task.read_predictions(file, examples.inputs):
        is_split = bundle.name == SPLIT_MANIFEST
        folder = bundle.parent if is_split else f"{bundle.with_suffix('')}{REFERENCE_ENDING}"
        raise UserError(
            f"{file} has no ids, and {folder} has this gold in another order. If the file answers those "
            f"inputs, name the gold in that folder. Otherwise give it ids or texts, or move {bundle} away."
        )


def _made_from(command: Command, examples: AnyExamples, *, is_divided: bool = False) -> Path | None:
    manifests = list(_nearby(command))
    ids = _ids(command.task, examples) if manifests else []
    order, content = digest(ids), digest(sorted(ids))
    for path, manifest in manifests:
        is_alike = order in manifest.get("orders", ()) and (path.name == SPLIT_MANIFEST or not is_divided)
        if content in manifest.get("sources", ()) and not is_alike:
            return path
    return None


def _nearby(command: Command) -> Iterator[tuple[Path, dict[str, Any]]]:
    """Look in the working folder, and beside the gold."""
    for folder in dict.fromkeys([Path.cwd(), *(gold.parent for gold in command.config.sources("gold"))]):
        for reference in sorted(folder.glob(f"*{REFERENCE_ENDING}")):
            path = reference.with_name(f"{reference.name.removesuffix(REFERENCE_ENDING)}.zip")
            with suppress(UserError, *NOT_A_BUNDLE), zipfile.ZipFile(path) as bundle:
                yield path, read_manifest(bundle)
        for path in sorted([*folder.glob(SPLIT_MANIFEST), *folder.glob(f"*/{SPLIT_MANIFEST}")]):
            with suppress(UserError, *NOT_A_BUNDLE):
                yield path, dict(json.loads(read_text(path)))


def _ids(task: AnyTask, examples: AnyExamples) -> list[str]:
    return [content_id(task, record) for record in examples.inputs]
