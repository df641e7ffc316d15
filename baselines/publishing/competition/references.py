"""What an organiser keeps beside a bundle: each phase's gold as it is scored, and the map of its ids."""

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from baselines.config.config import Config
from baselines.core.digests import content_of, digest
from baselines.core.errors import UserError
from baselines.core.files.tables import write_table
from baselines.core.settings import Role, paths_in
from baselines.core.writing import require_writable, staged
from baselines.workflows.support.bundles import REFERENCE_ENDING
from baselines.workflows.support.data import AnyTask
from baselines.workflows.support.parts import AnyExamples

ID_MAP = "ids.csv"


def check_folder(config: Config) -> None:
    """Refuse to replace anything but what an earlier bundle left."""
    require_writable((folder := _folder(config)) / ID_MAP)
    if any(folder.glob("*")) and not (folder / ID_MAP).exists():
        raise UserError(f"The bundle's gold goes in {folder}, which has other files. Choose another output=.")
    for key, value in config.having(Role.READ).items():
        if any(Path(path).resolve().is_relative_to(folder.resolve()) for path in paths_in(value)):
            raise UserError(f"The bundle's gold would overwrite {key}={value}. Choose another output=.")


def write_folder(
    config: Config, task: AnyTask, parts: Mapping[str, AnyExamples], originals: Sequence[Mapping[str, str]]
) -> Path:
    folder, rows = _folder(config), list[tuple[str, str, str]]()
    with staged(folder) as draft:
        for (name, examples), ids in zip(parts.items(), originals, strict=True):
            rows += write_gold(task, draft / f"{name}.{task.examples_suffix}", examples, ids)
        write_id_map(draft, rows)
    if len(parts) == 1:  # an earlier bundle may have had two
        (folder / f"private.{task.examples_suffix}").unlink(missing_ok=True)
    return folder


def write_gold(
    task: AnyTask, file: Path, examples: AnyExamples, originals: Mapping[str, str]
) -> list[tuple[str, str, str]]:
    """Give the file's rows of the id map. A format with no ids numbers its inputs, so it is read back."""
    task.write_examples(file, examples)
    written = task.read_examples(file).inputs
    ids = written if len(written) == len(examples.inputs) else examples.inputs
    pairs = zip(ids, examples.inputs, strict=True)
    return [(file.stem, new.id, originals.get(record.id, "")) for new, record in pairs]


def write_id_map(folder: Path, rows: Iterable[Sequence[str]]) -> None:
    write_table(folder / ID_MAP, [("part", "id", "original_id"), *rows], ".csv", ",")


def counterparts(examples: AnyExamples, source: AnyExamples) -> dict[str, str]:
    """Find each input in the organiser's data. Of equal inputs, take the one with its id, or its gold."""
    found: dict[str, str] = {}
    ours, theirs = ({r.id: digest(content_of(r)) for r in side.inputs} for side in (examples, source))
    for mark in (lambda _, id: id, lambda side, id: digest(side.gold.get(id)), lambda _, id: ""):
        waiting = defaultdict[tuple[str, str], deque[str]](deque)
        for id, content in theirs.items():
            waiting[content, mark(source, id)].append(id)
        for id, content in ours.items():
            if id not in found and (equals := waiting[content, mark(examples, id)]):
                found[id] = equals.popleft()
                del theirs[found[id]]
    return found


def comparable(task: AnyTask, source: AnyExamples, kit: AnyExamples) -> AnyExamples:
    """If a kit's inputs have lost their inner ids, such as mentions have, drop those of its source too."""
    if any(content_of(task.renamed(r, None, r.id)[0]) != content_of(r) for r in kit.inputs):
        return source
    pairs = [task.renamed(record, source.gold.get(record.id), record.id) for record in source.inputs]
    gold = {record.id: answer for record, answer in pairs if record.id in source.gold}
    return replace(source, inputs=[record for record, _ in pairs], gold=gold)


def _folder(config: Config) -> Path:
    output = Path(config["output"])
    return output.with_name(f"{output.stem}{REFERENCE_ENDING}")
