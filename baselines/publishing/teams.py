"""Finding each team's submissions in the organiser's folders and downloads."""

import re
import tempfile
import unicodedata
import zipfile
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from baselines.core import reading
from baselines.core.errors import UserError
from baselines.core.reading import CLUTTER, UNREADABLE, plain_name, require_unpacked_size
from baselines.core.tables import read_table

PUBLIC, PRIVATE = PARTS = ("public", "private")
MAX_ARCHIVED_FILES = 100_000
# How Codabench names a download. Its time has no hour, so only the id tells the order.
CODABENCH = re.compile(r"\d+_(?P<owner>.+?)_PhaseId(?P<phase>\d+)_")
PAPERWORK = re.compile(r"(readme|licen[cs]e)\b.*|.*\.(md|pdf|docx?|py|ipynb|log)", re.IGNORECASE)
DATA_SUFFIX = re.compile(r"\.(csv|tsv|txt|jsonl?|conllu?|xlsx|parquet|tar)$", re.IGNORECASE)


class Submission(NamedTuple):
    name: str  # its path from the folder that the organiser named
    path: Path
    part: str | None = None  # if its place tells which part it answers


class Finder:
    """`is_one` tells a folder that is one submission. `skipped` has the organiser's own files."""

    def __init__(self, is_one: Callable[[Path], bool], skipped: Collection[Path], scratch: Path) -> None:
        self._is_one, self._skipped, self._scratch = is_one, skipped, scratch

    def teams(self, sources: Sequence[Path], names: Mapping[str, str]) -> dict[str, list[Submission]]:
        """Give each team's submissions, the earliest first."""
        teams: dict[str, list[Submission]] = {}
        for source in sources:
            root = self._opened(source)
            for owner, found in self._owned(root, root, _part_in(source.name) if len(sources) > 1 else None):
                teams.setdefault(names.get(owner := _tidy(owner), owner), []).extend(found)
        if not any(teams.values()):
            raise UserError(
                f"{', '.join(map(str, sources))} holds no submissions. Give each team a file or folder."
            )
        downloads = (CODABENCH.match(one.path.name) for own in teams.values() for one in own)
        phases = sorted({int(match["phase"]) for match in downloads if match})
        parts = dict(zip(phases, PARTS, strict=True)) if len(phases) == len(PARTS) else {}
        return {
            team: sorted((_in_phase(one, parts) for one in teams[team]), key=_order)
            for team in sorted(teams, key=_natural)
        }

    def _opened(self, source: Path) -> Path:
        if source.is_file() and source.suffix.lower() == ".zip":
            return unpack(source, self._scratch)
        if not source.is_dir():
            raise UserError(f"{source} is no folder or zip. Name the one that holds all the submissions.")
        return source

    def _owned(self, folder: Path, root: Path, part: str | None) -> Iterator[tuple[str, list[Submission]]]:
        for entry in self._entries(folder):
            if entry.is_dir() and entry.name.lower() in PARTS:
                yield from self._owned(entry, root, entry.name.lower())
                continue
            paths = list(self._within(entry))
            if entry.is_dir() and not paths:
                yield entry.name, []
            for path in paths:
                inner = path.relative_to(entry).parts
                download = next(filter(None, map(CODABENCH.match, (entry.name, *inner))), None)
                owner = download["owner"] if download else entry.name if entry.is_dir() else _stem(entry)
                name = _tidy(path.relative_to(root).as_posix())
                yield owner, [Submission(name, path, part or (None if download else _part_in(*inner)))]

    def _within(self, path: Path) -> Iterator[Path]:
        entries = self._entries(path) if path.is_dir() else []
        if not path.is_dir() or (any(map(Path.is_file, entries)) and self._is_one(path)):
            yield path
            return
        for entry in entries:
            if not (entry.is_symlink() and entry.is_dir()):  # a link may lead in a circle
                yield from self._within(entry)

    def _entries(self, folder: Path) -> list[Path]:
        return [
            entry
            for entry in sorted(folder.iterdir())
            if not (CLUTTER.search(entry.name) or entry.name == "__MACOSX" or entry in self._skipped)
            and (entry.is_dir() or not PAPERWORK.fullmatch(entry.name))
        ]


def read_names(path: Path) -> dict[str, str]:
    """Read the table that says which team an account, a file or a folder belongs to."""
    names: dict[str, str] = {}
    for where, row in read_table(path, ["name", "team"]):
        name, team = _tidy(row["name"]), _tidy(row["team"])
        if not (name and team):
            raise UserError(f"{where}: the name or the team is empty. Fill it in, or delete the row.")
        if names.setdefault(name, team) != team:
            raise UserError(f"{where}: {name} is in the team {names[name]} already. Give it one team.")
    return names


def unpack(archive: Path, scratch: Path) -> Path:
    folder, encoding = Path(tempfile.mkdtemp(dir=scratch)), reading.encoding_of(archive)
    try:
        with zipfile.ZipFile(archive, metadata_encoding=encoding) as opened:
            entries = opened.infolist()
            require_unpacked_size(sum(entry.file_size for entry in entries), archive)
            if len(entries) > MAX_ARCHIVED_FILES:
                raise UserError(f"{archive} has over {MAX_ARCHIVED_FILES:,} files. Unpack it yourself.")
            if any(entry.compress_type > zipfile.ZIP_DEFLATED for entry in entries):  # no size limits those
                raise UserError(f"{archive} is compressed by an unusual method. Zip it with Deflate.")
            opened.extractall(folder)
    except UnicodeError:
        raise UserError(f"The names in {archive} are not {encoding.upper()}. Unpack it yourself.") from None
    except UNREADABLE as error:
        raise UserError(f"{archive} cannot be read: {error}.") from None
    reading.encodings.set({**reading.encodings.get({}), folder: encoding})
    return folder


def _in_phase(submission: Submission, parts: Mapping[int, str]) -> Submission:
    download = CODABENCH.match(submission.path.name)
    return submission._replace(
        part=submission.part or (parts.get(int(download["phase"])) if download else None)
    )


def _part_in(*names: str) -> str | None:
    said = set(PARTS) & set(re.findall(r"[a-z]+", " ".join(names).lower()))
    return said.pop() if len(said) == 1 else None


def _stem(file: Path) -> str:
    """A team's own name may have a dot."""
    inner = plain_name(file)
    return file.stem if inner == file else DATA_SUFFIX.sub("", inner.name)


def _tidy(name: str) -> str:
    """macOS saves й as two characters, and a name that is not UTF-8 could not be written."""
    printable = "".join(" " if unicodedata.category(sign) == "Cc" else sign for sign in name)
    return " ".join(unicodedata.normalize("NFC", printable).encode(errors="replace").decode().split())


def _order(submission: Submission) -> list[str | int]:
    """Dates of files do not survive copying, so names decide."""
    return _natural(submission.path.name if CODABENCH.match(submission.path.name) else submission.name)


def _natural(name: str) -> list[str | int]:
    """Put run2 before run10."""
    return [int(piece) if n % 2 else piece for n, piece in enumerate(re.split(r"(\d+)", name.casefold()))]
