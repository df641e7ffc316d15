"""Listing a folder or a zip that strangers filled. A file that is unsafe to read says why, and stays shut."""

import os
import shutil
import stat
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from baselines.core.errors import UserError, first_line
from baselines.core.reading import UNREADABLE

MAX_DEPTH = 32
TOO_DEEP = f"Its folders are nested over the limit of {MAX_DEPTH} deep. Send only the predictions."
NOT_PLAIN = "It is a link, a pipe or a device, and those are never opened. Send the file itself."
UTF8_NAME = 0x800  # a zip's flag


class Upload(NamedTuple):
    parts: tuple[str, ...]  # of its path. The last is empty for an empty folder.
    size: int = 0
    open: Callable[[], IO[bytes]] | None = None
    fault: str = ""  # why it has no `open`

    @property
    def name(self) -> str:
        return "/".join(self.parts)


def in_folder(root: Path) -> list[Upload]:
    found, folders = [], list[tuple[str, ...]]([()])
    while folders:
        parts = folders.pop()
        try:
            with os.scandir(root.joinpath(*parts)) as entries:
                listed = [((*parts, entry.name), entry.stat(follow_symlinks=False)) for entry in entries]
        except OSError as error:
            if not parts:
                raise UserError(f"{root} cannot be read: {error.strerror}.") from None
            found.append(Upload(parts, fault=f"It cannot be read: {error.strerror}."))
            continue
        if parts and not listed:
            found.append(Upload((*parts, "")))
        for own, status in listed:
            if len(own) > MAX_DEPTH:
                found.append(Upload(own, fault=TOO_DEEP))
            elif stat.S_ISDIR(status.st_mode):
                folders.append(own)
            elif stat.S_ISREG(status.st_mode) and status.st_nlink <= 1:  # a hard link may be the gold too
                found.append(Upload(own, status.st_size, partial(_open, root.joinpath(*own))))
            else:
                found.append(Upload(own, fault=NOT_PLAIN))
    return sorted(found, key=lambda upload: upload.parts)


@contextmanager
def in_zip(path: Path) -> Iterator[list[Upload]]:
    """Nothing is unpacked. A file gives no more bytes than its size states."""
    try:
        archive = zipfile.ZipFile(path)
    except (*UNREADABLE, ValueError) as error:
        raise UserError(f"{path} cannot be read: {first_line(error)}. Zip it again.") from None
    with archive:
        entries = [(_parts(entry), entry) for entry in archive.infolist()]
        counts = Counter(parts for parts, _ in entries)
        filled = {parts[:n] for parts in counts if parts[-1] for n in range(min(len(parts), MAX_DEPTH))}
        found = {}
        for parts, entry in entries:
            if fault := _fault(parts, entry, counts[parts]):
                found[parts] = Upload(parts[: MAX_DEPTH + 1], fault=fault)
            elif parts[-1]:
                found[parts] = Upload(parts, entry.file_size, partial(archive.open, entry))
            elif parts[:-1] and parts[:-1] not in filled:
                found[parts] = Upload(parts)
        yield [found[parts] for parts in sorted(found)]


def copy(uploads: Iterable[Upload], folder: Path, depth: int = 0) -> None:
    """Write those that can be opened, without the first `depth` parts of their paths."""
    for upload in uploads:
        if upload.open:
            try:
                (target := folder.joinpath(*upload.parts[depth:])).parent.mkdir(parents=True, exist_ok=True)
                with upload.open() as source, target.open("xb") as file:
                    shutil.copyfileobj(source, file)
            except (*UNREADABLE, ValueError) as error:
                reason = getattr(error, "strerror", None) or first_line(error)
                raise UserError(f"{upload.parts[-1]} cannot be read: {reason}.") from None


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _parts(entry: zipfile.ZipInfo) -> tuple[str, ...]:
    """Most archivers write UTF-8 and do not say so."""
    name = entry.filename
    if not entry.flag_bits & UTF8_NAME:
        name = name.encode("cp437", "replace").decode(errors="surrogateescape")
    *folders, last = name.split("/")
    return *(folder for folder in folders if folder not in ("", ".")), last


def _fault(parts: tuple[str, ...], entry: zipfile.ZipInfo, count: int) -> str:
    if len(parts) > MAX_DEPTH:
        return TOO_DEEP
    if ".." in parts:
        return "Its path leads out of its folder. Zip it again."
    if stat.S_IFMT(entry.external_attr >> 16) in (stat.S_IFLNK, stat.S_IFCHR, stat.S_IFBLK, stat.S_IFSOCK):
        return NOT_PLAIN  # `zip` marks what it read from a pipe as one, and that is plain data
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # others unpack all at once
        return "It is compressed by an unusual method. Zip it with the usual one, Deflate."
    return "The zip has two files of this name. Keep one." if count > 1 and parts[-1] else ""
