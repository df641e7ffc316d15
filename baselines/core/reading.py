"""Reading text files, compressed or not, within limits."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import IO, Any

from baselines.core.errors import UserError, place, some
from baselines.core.files.source import Source

MAX_LINE_CHARACTERS = 50_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
DATASETS_PREFIX = "datasets:"  # names a set of the datasets library where a path would stand
CORPORA_PREFIX = "corpora:"  # and this, one of our pinned corpora
BLOCK_BYTES = 1 << 20
COMPRESSORS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
BINARY_TABLES = (".xlsx", ".parquet")
OTHER_WORKBOOKS = (".xls", ".ods", ".numbers")
CLUTTER = re.compile(r"(^|/)(__MACOSX/|\.[^./]|(metadata|Thumbs\.db|desktop\.ini)$)|/$")
SUBMISSION = re.compile(r"(submission|predictions|rudetox)\.", re.IGNORECASE)
# zipfile raises RuntimeError for a password.
UNREADABLE = (OSError, EOFError, RuntimeError, lzma.LZMAError, zlib.error, zipfile.BadZipFile)


def stream_lines(
    path: str | Path, *, translate_newlines: bool = False, any_size: bool = False
) -> Iterator[str]:
    """Yield each line with its end, which stays as it is, since offsets count it.

    `any_size` is for a reader that keeps nothing.
    """
    path = Source.of(path)
    if path.suffix.lower() in (*BINARY_TABLES, *OTHER_WORKBOOKS):
        is_ours = path.suffix.lower() in BINARY_TABLES
        advice = "This must be a text file." if is_ours else "Save its sheet as XLSX or CSV UTF-8."
        raise UserError(f"{path} is a {path.suffix} table. {advice}")
    encoding, member, newline = path.encoding, path.member, None if translate_newlines else ""
    try:
        if plain_name(path) != path and not any_size:
            _measure_unpacked(path, member, path.stat().st_mtime_ns)
        with io.TextIOWrapper(_open(path, member), encoding, newline=newline) as file:
            for number, line in enumerate(iter(partial(file.readline, MAX_LINE_CHARACTERS + 1), ""), start=1):
                if len(line) > MAX_LINE_CHARACTERS:
                    raise UserError(
                        f"{place(path, number)}: the line is over the limit of {MAX_LINE_CHARACTERS:,} "
                        "characters. Put each record on a line of its own, or split the text."
                    )
                yield line.removeprefix("\ufeff") if number == 1 else line
    except FileNotFoundError:
        raise UserError(f"{path}: no such file. Check the path.") from None
    except UnicodeError:
        raise UserError(
            f"{path} is not {encoding.upper()} text. Save it as UTF-8, or name its encoding: "
            "encoding=cp1251 for Russian Windows, gb18030 for Chinese, utf-16 for Excel's Unicode text."
        ) from None
    except UNREADABLE as error:
        raise UserError(f"{path} cannot be read: {error}.") from None


def read_text(path: str | Path, *, translate_newlines: bool = False) -> str:
    return "".join(stream_lines(path, translate_newlines=translate_newlines))


def read_lines(path: Path) -> Iterator[tuple[str, str]]:
    """Yield the place and the text of each line that is not blank."""
    for number, line in enumerate(stream_lines(path, translate_newlines=True), start=1):
        if line.strip():
            yield place(path, number), line.removesuffix("\n")


def paths_below(folder: Path, pattern: str = "*") -> list[Path]:
    try:
        return sorted(folder.rglob(pattern))
    except RecursionError:
        raise UserError(f"{folder} has folders that are nested too deep to read. Flatten them.") from None


def is_named_source(source: object) -> bool:
    """Tell a data set's or a corpus's name from a path."""
    return str(source).startswith((DATASETS_PREFIX, CORPORA_PREFIX))


def plain_name(path: Path) -> Path:
    """Give the name that a file has once it is uncompressed."""
    return path.with_suffix("") if path.suffix.lower() in (*COMPRESSORS, ".zip") else path


def unpacked_name(path: Path) -> Path:
    """Give the name of the file that is read. In a zip, it need not be the zip's own."""
    if path.suffix.lower() != ".zip":
        return plain_name(path)
    with suppress(*UNREADABLE), zipfile.ZipFile(path) as archive:  # reading it will name the fault
        return Path(file_to_read(archive.namelist(), path, Source.of(path).member))
    return plain_name(path)


def file_to_read(names: Iterable[str], holder: object, member: str | None = None) -> str:
    """Choose among an archive's files, at any depth, and past what archivers and sites add."""
    names = [name for name in names if not CLUTTER.search(name)]
    named = [name for name in names if member and Path(name).name.lower() == member.lower()]
    chosen = named or [name for name in names if SUBMISSION.match(Path(name).name)] or names
    if len(chosen) != 1:
        listed = f": {some(names)}" if names else ""
        raise UserError(f"{holder} holds {len(names)} files{listed}. Zip only the one that is to be read.")
    return chosen[0]


def require_unpacked_size(size: int, archive: object) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise UserError(
            f"{archive} unpacks to over the limit of {MAX_UNPACKED_BYTES:,} bytes. "
            "If it is the right file, unpack it yourself."
        )


def unpacked_size(path: Path, limit: float) -> int:
    """Count a file's bytes, as far as just past the limit. A broken archive is left for its reader."""
    size = 0
    with suppress(*UNREADABLE):
        if path.suffix.lower() in (".zip", ".xlsx"):
            with zipfile.ZipFile(path) as archive:
                size = sum(entry.file_size for entry in archive.infolist())
        elif path.suffix.lower() in COMPRESSORS:
            with _open(path, None) as file:
                while size <= limit and (block := file.read(BLOCK_BYTES)):
                    size += len(block)
    return max(size, path.stat().st_size)


def _open(path: Path, member: str | None) -> IO[bytes]:
    if path.suffix.lower() != ".zip":
        file: IO[bytes] = COMPRESSORS.get(path.suffix.lower(), open)(path, "rb")
        return file
    with zipfile.ZipFile(path) as archive:
        entry = archive.getinfo(file_to_read(archive.namelist(), path, member))
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # others unpack all at once
            raise UserError(f"{path} is compressed by an unusual method. Zip it with the usual one, Deflate.")
        return archive.open(entry)


@lru_cache(16)  # telling a file's format opens it several times
def _measure_unpacked(path: Path, member: str | None, _modified: int) -> None:
    """Count before anything is parsed or kept. Only unpacking tells the true size."""
    with _open(path, member) as file:
        size = 0
        while block := file.read(BLOCK_BYTES):
            require_unpacked_size(size := size + len(block), path)
