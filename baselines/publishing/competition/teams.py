"""Finding each team's submissions in the organiser's folders and downloads."""

import logging
import re
import tempfile
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from baselines.core.errors import UserError, some
from baselines.core.files.columns import JSON, table_format
from baselines.core.files.formats import format_of
from baselines.core.ids import natural_order
from baselines.core.reading import CLUTTER, UNREADABLE, plain_name, require_unpacked_size

PUBLIC, PRIVATE = PARTS = ("public", "private")
MAX_ARCHIVED_FILES = 100_000
ROLES = {"name": ["name"], "team": ["team"]}  # of the table that `teams=` names
# How Codabench names a download. Its time has no hour, so only the id tells the order.
CODABENCH = re.compile(r"(?P<id>\d+)_(?P<owner>.+?)_PhaseId(?P<phase>\d+)_")
PAPERWORK = re.compile(r"(readme|licen[cs]e)([._-].*)?|.*\.(md|pdf|docx?|py|ipynb|log)", re.IGNORECASE)
DATA_SUFFIX = re.compile(r"\.(csv|tsv|txt|jsonl?|conllu?|xlsx|parquet|tar)$", re.IGNORECASE)
PART_SUFFIX = re.compile(r"(?<=[^\W_])[ _.-]+(public|private)$", re.IGNORECASE)

log = logging.getLogger(__name__)


class Submission(NamedTuple):
    name: str  # its path from the folder that the organiser named
    path: Path
    part: str | None = None  # if its place tells which part it answers
    download: re.Match[str] | None = None  # if Codabench named it, or the folder that it is in


class Finder:
    """`is_one` tells a folder that is one submission. `skipped` has the organiser's own files."""

    def __init__(self, is_one: Callable[[Path], bool], skipped: Collection[Path], scratch: Path) -> None:
        self._is_one, self._skipped, self._scratch = is_one, skipped, scratch

    def teams(self, sources: Sequence[Path], names: Mapping[str, str]) -> dict[str, list[Submission]]:
        """Give each team's submissions, the earliest first."""
        teams: dict[str, list[Submission]] = {}
        renamed, unused = {name.casefold(): team for name, team in names.items()}, set(names)
        for owner, found in self._in_sources(sources):
            teams.setdefault(renamed.get(owner.casefold(), owner), []).extend(found)
            unused = {name for name in unused if name.casefold() != owner.casefold()}
        if not any(teams.values()):
            raise UserError(
                f"{', '.join(map(str, sources))} holds no submissions. Give each team a file or folder."
            )
        if unused:
            log.warning("teams= has names that no account, file or folder has: %s.", some(sorted(unused)))
        phases = sorted({int(one.download["phase"]) for own in teams.values() for one in own if one.download})
        parts = dict(zip(phases, PARTS, strict=True)) if len(phases) == len(PARTS) else {}
        return {
            team: sorted((_in_phase(one, parts) for one in teams[team]), key=_order)
            for team in sorted(teams, key=natural_order)
        }

    def _in_sources(self, sources: Sequence[Path]) -> Iterator[tuple[str, list[Submission]]]:
        """If each source is one team's, their files may have one name, and would pass for one team's."""
        sole_owners: Counter[str] = Counter()
        for source in sources:
            part = _part_in(source.name) if len(sources) > 1 else None
            root = self._opened(source, holds_all=len(sources) == 1 or bool(part))
            owned = [(_tidy(owner), found) for owner, found in self._owned(root, root, part)]
            yield from owned
            if len(owned) == 1 and not any(one.part or one.download for one in owned[0][1]):
                sole_owners[owner := owned[0][0]] += 1
                if sole_owners[owner] > 1:
                    raise UserError(
                        f"{source} seems to be one team's, since it holds only {owner!r}. "
                        "Name the folder or zip that holds all the teams."
                    )

    def _opened(self, source: Path, *, holds_all: bool) -> Path:
        """A zipped folder holds that folder, and so does a folder that it was unpacked into."""
        is_zip = source.is_file() and source.suffix.lower() == ".zip"
        if not (is_zip or source.is_dir()):
            raise UserError(f"{source} is no folder or zip. Name the one that holds all the submissions.")
        entries = self._entries(root := unpack(source, self._scratch) if is_zip else source)
        if not (holds_all and len(entries) == 1 and (only := entries[0]).is_dir()):
            return root
        is_wrapper = (is_zip or only.name == source.name) and only.name.lower() not in PARTS
        return only if is_wrapper and not (CODABENCH.match(only.name) or self._is_one(only)) else root

    def _owned(self, folder: Path, root: Path, part: str | None) -> Iterator[tuple[str, list[Submission]]]:
        for entry in self._entries(folder):
            if entry.is_dir() and entry.name.lower() in PARTS:
                yield from self._owned(entry, root, entry.name.lower())
                continue
            title = entry.name if entry.is_dir() else _stem(entry)
            owner, paths = PART_SUFFIX.sub("", title), list(self._within(entry))
            if entry.is_dir() and not paths:
                yield owner, []
            for path in paths:
                inner, name = path.relative_to(entry).parts, _tidy(path.relative_to(root).as_posix())
                if download := next(filter(None, map(CODABENCH.match, (entry.name, *inner))), None):
                    yield download["owner"], [Submission(name, path, part, download)]
                else:
                    yield owner, [Submission(name, path, part or _part_in(title.removeprefix(owner), *inner))]

    def _within(self, path: Path) -> Iterator[Path]:
        entries = self._entries(path) if path.is_dir() else []
        if not path.is_dir() or (any(map(Path.is_file, entries)) and self._is_one(path)):
            yield path
            return
        for entry in entries:
            if not (entry.is_symlink() and entry.is_dir()):  # a link may lead in a circle
                yield from self._within(entry)

    def _entries(self, folder: Path) -> list[Path]:
        return [entry for entry in contents(folder) if entry not in self._skipped]


def contents(folder: Path) -> list[Path]:
    """Leave out what archivers add, and papers and code."""
    entries = (e for e in sorted(folder.glob("*")) if not (CLUTTER.search(e.name) or e.name == "__MACOSX"))
    return [entry for entry in entries if entry.is_dir() or not PAPERWORK.fullmatch(entry.name)]


def read_names(path: Path) -> dict[str, str]:
    """Read the table that says which team an account, a file or a folder belongs to."""
    names, teams = dict[str, str](), dict[str, str]()
    for row in format_of(path, [table_format(ROLES), JSON]).read(path, ROLES, list(ROLES)):
        name, team = _tidy(row.text("name")), _tidy(row.text("team"))
        if not (name and team):
            raise UserError(f"{row.where}: the name or the team is empty. Fill it in, or delete the row.")
        if (earlier := teams.setdefault(name.casefold(), team)) != team:
            raise UserError(f"{row.where}: {name} is in the team {earlier} already. Give it one team.")
        names[name] = team
    return names


def unpack(archive: Path, scratch: Path) -> Path:
    folder = Path(tempfile.mkdtemp(dir=scratch))
    try:
        with zipfile.ZipFile(archive, metadata_encoding="utf-8") as opened:
            entries = opened.infolist()
            require_unpacked_size(sum(entry.file_size for entry in entries), archive)
            if len(entries) > MAX_ARCHIVED_FILES:
                raise UserError(f"{archive} has over {MAX_ARCHIVED_FILES:,} files. Unpack it yourself.")
            if any(entry.compress_type > zipfile.ZIP_DEFLATED for entry in entries):  # no size limits those
                raise UserError(f"{archive} is compressed by an unusual method. Zip it with Deflate.")
            opened.extractall(folder)
    except UnicodeError:
        raise UserError(f"The names in {archive} are not UTF-8. Unpack it yourself.") from None
    except UNREADABLE as error:
        raise UserError(f"{archive} cannot be read: {error}.") from None
    return folder


def _in_phase(submission: Submission, parts: Mapping[int, str]) -> Submission:
    if submission.part or not submission.download:
        return submission
    return submission._replace(part=parts.get(int(submission.download["phase"])))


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
    """Dates of files do not survive copying, so names decide. A suffix would put run after run2."""
    if submission.download:
        return natural_order(submission.download["id"])
    return natural_order(re.sub(r"(\.[a-z]\w*)+$", "", submission.name, flags=re.IGNORECASE))
