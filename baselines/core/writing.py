"""Writing so that a failure leaves nothing half-written."""

import errno
import filecmp
import glob
import io
import json
import os
import shutil
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from baselines.core.errors import UserError
from baselines.core.files.drafts import draft_folder, remove_abandoned
from baselines.core.reading import COMPRESSORS

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
SHARDS = f"model-*-{'[0-9a-f]' * 8}.safetensors"  # weights that are named by their checksum


class NoRoom(UserError, OSError):
    """The disk, or the user's quota, is full."""


def require_new_folder(path: Path, key: str) -> None:
    require_writable(path)
    remove_abandoned(path)
    if path.is_file() or any(path.glob("*")):
        raise UserError(f"{path} exists and is not empty. Choose another {key}=.")


def require_writable(path: Path) -> None:
    """Fail before the work is done, not when its result is to be written."""
    if path.exists() and not (path.is_file() or path.is_dir()):
        raise UserError(f"Cannot write {path}: it is a device or a pipe. Name a file.")
    if path.is_file() and not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
        raise UserError(f"Cannot write {path}: it is write-protected. Name another file.")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise UserError(f"Cannot write {path}: {folder} is not a writable folder. Choose another place.")


@contextmanager
def needing_room(path: Path) -> Iterator[None]:
    """torch, safetensors and tokenizers each wrap the system's words in an error, and lxml its code."""
    try:
        yield
    except Exception as error:
        said = f"{error} {error.__context__}"
        found = (
            code for code in NO_ROOM if os.strerror(code) in said or f"IO_{errno.errorcode[code]}" in said
        )
        reason = next(map(os.strerror, found), None)
        if reason is None or isinstance(error, NoRoom):
            raise
        raise NoRoom(
            f"Could not write {path}: {reason}. What was there is kept. Free some space, and try again."
        ) from error


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """Yield a temporary path for a file or folder, which becomes `path` if the block succeeds.

    A folder that exists already takes the new files one by one and keeps its others, so it is never absent.
    """
    path = path.resolve()  # a link is written through, not replaced
    with needing_room(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft_folder(path.parent) as scratch:
            draft = scratch / (path.name or "draft")
            yield draft
            if draft.is_dir() and path.is_dir():
                for file in sorted(entry for entry in draft.rglob("*") if entry.is_file()):
                    target = path / file.relative_to(draft)
                    target.parent.mkdir(parents=True, exist_ok=True)
                    file.replace(target)
            else:
                if path.is_file():  # a private file stays private
                    shutil.copymode(path, draft)
                draft.replace(path)


def share_weights(folder: Path, like: Path) -> None:
    """safetensors makes its files private, whatever the umask."""
    for weights in folder.rglob("*.safetensors"):
        shutil.copymode(like, weights)


def link_shards(folder: Path, others: Sequence[Path] = ()) -> None:
    """Turn each shard in a draft into a hard link to the first equal one, in `others` or in the draft."""
    for shard in sorted(folder.rglob(SHARDS)):
        for root in [*others, folder]:
            names = glob.glob(f"**/{shard.name}", root_dir=root, recursive=True)  # rglob fails if a run goes
            if any(_link_if_equal(shard, root / name) for name in sorted(names)):
                break


def _link_if_equal(file: Path, twin: Path) -> bool:
    link = file.with_suffix(".link")
    with suppress(OSError):  # the twin is gone or on another disk, or this one has no hard links
        if file.samefile(twin):
            return True
        link.hardlink_to(twin.resolve())
        # A link would take on the twin's owner and permissions, and its damage.
        access = {(own.st_uid, own.st_gid, own.st_mode) for own in (file.stat(), link.stat())}
        if len(access) == 1 and filecmp.cmp(file, link, shallow=False):
            link.replace(file)
            return True
    link.unlink(missing_ok=True)
    return False


def write_text(path: Path, text: str | Iterable[str], kind: str = ".txt", member: str | None = None) -> None:
    """Write UTF-8, compressed if the name says so. A zip holds `member`, or a file of the suffix `kind`."""
    pieces, suffix = [text] if isinstance(text, str) else text, path.suffix.lower()
    with staged(path) as draft:
        if suffix != ".zip":
            with COMPRESSORS.get(suffix, open)(draft, "wt", encoding="utf-8", newline="") as file:
                file.writelines(pieces)
            return
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
            entry = archive.open(member or path.stem.removesuffix(kind) + kind, "w")
            with io.TextIOWrapper(entry, "utf-8", newline="") as file:
                file.writelines(pieces)


def write_zip(path: Path, folder: Path) -> None:
    """Zip what a folder holds, with no top folder."""
    with (
        staged(path) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as zip,
    ):
        for file in sorted(filter(Path.is_file, folder.rglob("*"))):
            zip.write(file, file.relative_to(folder))


def write_json(path: Path, value: object) -> None:
    write_text(path, json.dumps(value, ensure_ascii=False, indent=2) + "\n", ".json")


def json_array(records: Iterable[object], before: str = "", after: str = "") -> Iterator[str]:
    """Give the pieces of one array, with a record on each line, so that it is never whole in memory."""
    yield f"{before}["
    for number, record in enumerate(records):
        yield (",\n" if number else "\n") + json.dumps(record, ensure_ascii=False)
    yield f"\n]{after}\n"


def write_jsonl(path: Path, records: Iterable[object]) -> None:
    write_text(path, (json.dumps(record, ensure_ascii=False) + "\n" for record in records), ".jsonl")
