"""Telling a file's format. Each kind of file has a table of the formats that it may have."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, Generic, TypeVar

from baselines.core.errors import UserError
from baselines.core.files.source import Source
from baselines.core.reading import BINARY_TABLES, DATASETS_PREFIX, plain_name, stream_lines, unpacked_name

HEAD_LINES = 200
TABLE_SUFFIXES = (".csv", ".tsv", *BINARY_TABLES)
JSON_SUFFIXES = (".jsonl", ".json", ".ndjson")

Reader = TypeVar("Reader")


class Head:
    """The start of a file, which is all that the test of a format may look at."""

    def __init__(self, path: Path) -> None:
        self.path, self.is_folder = Source.of(path), path.is_dir() or str(path).startswith(DATASETS_PREFIX)
        self.suffix = "" if self.is_folder else unpacked_name(path).suffix.lower()

    @cached_property
    def lines(self) -> list[str]:
        """The first lines that are not blank, without their ends. A folder or a workbook has none."""
        if self.is_folder or self.path.suffix.lower() in BINARY_TABLES:
            return []
        lines = (line.rstrip("\r\n") for line in stream_lines(self.path) if line.strip())
        return list(islice(lines, HEAD_LINES))


@dataclass(frozen=True)
class Format(Generic[Reader]):
    name: str  # for `read_as=` and `format=`
    suffixes: Sequence[str]
    fits: Callable[[Head], bool] | None  # None if nothing but a suffix tells it, as with plain text
    read: Reader
    write: Callable[..., Any] | None = None
    has_columns: bool = True  # or keys, that `columns.prediction=` can name


def format_of(path: Path, formats: Sequence[Format[Reader]]) -> Format[Reader]:
    """Take `read_as=`, or else the format that the head fits. The suffix decides if none does, or several."""
    head, choices = Head(path), ", ".join(format.name for format in formats)
    if name := head.path.format:
        if named := [f for f in formats if f.name == name] or _with_suffix(f".{name}", formats):
            return named[0]
        raise UserError(
            f"{path} cannot be read as {name!r}. Choose from: {choices}. "
            "To name the format of one file alone, add its key, as in read_as.gold=."
        )
    fitting = [format for format in formats if format.fits and format.fits(head)]
    chosen = fitting if len(fitting) == 1 else _with_suffix(head.suffix, fitting or formats)
    if len(chosen) == 1:
        return chosen[0]
    if several := chosen or fitting:
        names = " or ".join(format.name for format in several)
        raise UserError(
            f"{path} could be {names}. Say which, as in {head.path.format_key}={several[0].name}."
        )
    raise UserError(
        f"{path} fits no format that is read here. Name one with {head.path.format_key}=: {choices}."
    )


def format_to_write(output: Path, formats: Sequence[Format[Any]]) -> str | None:
    """Name the format that an output's suffix asks for, if it asks for one."""
    named = _with_suffix(plain_name(output).suffix.lower(), formats)
    written = [format for format in formats if format.write]
    if named and not any(format.write for format in named):
        suffixes = ", ".join(dict.fromkeys(format.suffixes[0] for format in written if format.suffixes))
        raise UserError(f"output={output} names a format that we do not write. End it in {suffixes} or .csv.")
    return next((format.name for format in named if format.write), None)


def _with_suffix(suffix: str, formats: Sequence[Format[Reader]]) -> list[Format[Reader]]:
    return [format for format in formats if suffix in format.suffixes]


def is_json(head: Head) -> bool:
    return bool(re.match(r'[\s\[]*\{\s*"[^"]*"\s*:', "".join(head.lines[:3])))


def names_json(path: Path) -> bool:
    return plain_name(path).suffix.lower() in JSON_SUFFIXES


def names_table(path: Path) -> bool:
    return plain_name(path).suffix.lower() in (".csv", ".tsv") or path.suffix.lower() in BINARY_TABLES
