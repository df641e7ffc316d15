"""Finding each team's submissions. What lies in a team's folder has no say in any other team's."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from baselines.core.errors import UserError, some
from baselines.core.files import uploads
from baselines.core.files.columns import JSON, table_format
from baselines.core.files.formats import format_of
from baselines.core.files.uploads import Upload
from baselines.core.ids import natural_order
from baselines.core.reading import CLUTTER, plain_name
from baselines.publishing.competition.intake import PAPERWORK
from baselines.publishing.competition.submissions import (
    PARTS,
    SKIPPED,
    Download,
    Fate,
    Submission,
    download_named,
    shown,
)

ROLES = {"name": ["name"], "team": ["team"]}  # of the table that `teams=` names
FAILED = "failed.txt"  # Codabench's list of the submissions that it could not put in a download
TWO_ACCOUNTS = "Its name could be that of two accounts. The organiser must name its team in teams=."
DATA_SUFFIX = re.compile(
    r"\.([ct]sv|tab|te?xt|dat|out|pred|(nd)?jsonl?|conll(up?)?|iob2?|bio|xml|xlsx?|ods|parquet"
    r"|tar|tgz|rar|7z|zip)$",
    re.IGNORECASE,
)
TOOLS_FOLDER = re.compile(
    r"\.(git|hg|svn|idea|vscode|venv|ipynb_checkpoints|\w*cache|(trash|partial-).*)", re.IGNORECASE
)
PART_SUFFIX = re.compile(r"(.*[^\W_])[_.-]+(public|private)", re.IGNORECASE)

log = logging.getLogger(__name__)


class Entry(NamedTuple):
    """A file, or a folder with all the files below it."""

    prefix: str  # names its source, if there are several
    depth: int
    files: Sequence[Upload]
    part: str | None = None  # if the organiser put it in that part's folder
    download: Download | None = None  # if its name is taken for Codabench's

    @property
    def name(self) -> str:
        return self.files[0].parts[self.depth]

    @property
    def is_folder(self) -> bool:
        return len(self.files[0].parts) > self.depth + 1

    def inner(self) -> list["Entry"]:
        depth = self.depth + 1
        groups = groupby(self.files, lambda file: (file.parts[depth], len(file.parts) > depth + 1))
        return [self._replace(depth=depth, files=list(own)) for (name, _), own in groups if name]


class Finder:
    """`is_one` tells a folder that is one submission. `names` is the table of `teams=`."""

    def __init__(
        self, is_one: Callable[[Submission], bool], names: Mapping[str, str], own_files: Collection[Path]
    ) -> None:
        self._is_one, self._names, self._own_files = is_one, names, set(own_files)
        self._top: dict[str, tuple[Path, int]] = {}  # by prefix: the source, and the depth of its teams
        self.skipped: list[Fate] = []

    def teams(self, sources: Sequence[Path], parts: int, opened: ExitStack) -> dict[str, list[Submission]]:
        """Give each team's submissions, the earliest first as far as that is known."""
        entries = self._with_accounts(self._in_sources(sources, opened))
        downloads = [entry.download for entry in entries if entry.download and entry.download.is_plain]
        phases = {download.phase for download in [d for d in downloads if d.is_dated] or downloads}
        if parts == 1 and (len(phases) == len(PARTS) or {entry.part for entry in entries} >= set(PARTS)):
            raise UserError(
                "There are public and private submissions, and only one gold to score them against. "
                "Name both parts, with private_gold= or bundle=, or move one part's submissions out."
            )
        owned: dict[str, list[Submission]] = {}
        doubtful = []
        for entry, (owner, part) in zip(entries, _owners(entries, parts), strict=True):
            if download := entry.download:
                found = [replace(self._submission(entry, owner, entry.part), download=download)]
                if not (download.is_certain or found[0].is_named):
                    doubtful.append((entry, shown(download.account)))
                    continue
            else:
                found = _with_downloads(list(self._within(entry, entry.depth, owner, part)), entry.depth)
            owned.setdefault(owner, []).extend(_in_phases(found, phases if download else ()))
        for entry, account in doubtful:
            if account in owned:  # it may be a rival's, so the team gets a message and loses nothing
                shut = entry._replace(files=[Upload(entry.files[0].parts, fault=TWO_ACCOUNTS)])
                owned[account].append(self._submission(shut, entry.name))
            else:
                self._skip(entry, "", TWO_ACCOUNTS)
        if not any(owned.values()):
            reasons = "".join(f" {fate.file}: {fate.reason}" for fate in self.skipped[:3])
            named = ", ".join(map(str, sources))
            raise UserError(f"{named} holds no submissions. Give each team a file or folder.{reasons}")
        return self._renamed(owned)

    def _with_accounts(self, entries: Sequence[Entry]) -> list[Entry]:
        """A team may name its folder like a download, so only names of one kind are of one team."""
        named = [(entry, download_named(entry.name)) for entry in entries]
        titles = {_title(e) for e, download in named if not (download or self._path(e) in self._names)}
        plain = titles | {match[1] for title in titles if (match := PART_SUFFIX.fullmatch(title))}
        dated = {shown(d.account) for _, d in named if d and d.is_dated and d.is_certain}
        found = []
        for entry, download in named:
            if download and not download.is_dated and shown(download.account) in plain | dated:
                download = None
            elif download and shown(download.account) in plain:
                download = download._replace(account=f"{download.account} (Codabench)")
            found.append(entry._replace(download=download))
        return found

    def _in_sources(self, sources: Sequence[Path], opened: ExitStack) -> list[Entry]:
        """If each source is one team's, their files may have one name, and would pass for one team's."""
        entries, sole_owners = [], Counter[str]()
        are_distinct = len({source.name for source in sources}) == len(sources)
        for source in sources:
            part = _part_in(source.name) if len(sources) > 1 else None
            prefix = "" if len(sources) == 1 else f"{source.name if are_distinct else source}/"
            root = self._opened(source, Entry(prefix, -1, [], part), len(sources) == 1 or bool(part), opened)
            entries += (own := self._placed(root, source))
            if len(own) == 1 and not (own[0].part or download_named(own[0].name)):
                sole_owners[owner := _title(own[0])] += 1
                if sole_owners[owner] > 1 and not PART_SUFFIX.fullmatch(owner):
                    raise UserError(
                        f"{source} seems to be one team's, since it holds only {owner!r}. "
                        "Name the folder or zip that holds all the teams."
                    )
        return entries

    def _opened(self, source: Path, root: Entry, holds_all: bool, opened: ExitStack) -> Entry:
        """A zipped folder holds that folder, and so does a folder that it was unpacked into."""
        is_zip = source.is_file() and source.suffix.lower() == ".zip"
        if not (is_zip or source.is_dir()):
            raise UserError(f"{source} is no folder or zip. Name the one that holds all the submissions.")
        files = opened.enter_context(uploads.in_zip(source)) if is_zip else uploads.in_folder(source)
        root, self._top[root.prefix] = root._replace(files=files), (source, 0)
        entries = [entry for entry in root.inner() if not self._reason_to_skip(entry, is_top=True)]
        if not (holds_all and len(entries) == 1 and (only := entries[0]).is_folder):
            return root
        is_wrapper = (is_zip or only.name == source.name) and only.name.lower() not in PARTS
        if not is_wrapper or download_named(only.name):
            return root
        if not any(e.is_folder for e in only.inner()) and self._is_one(self._submission(only, only.name)):
            return root
        self._kept(root, "")
        self._top[root.prefix] = source, 1
        return only

    def _placed(self, folder: Entry, source: Path) -> list[Entry]:
        """Give the teams' files and folders. Beside any other team, `public` or `private` is a team too."""
        names = [entry.name for entry in folder.inner()]
        if FAILED in names and any(map(download_named, names)):
            raise UserError(
                f"{source} has Codabench's {FAILED}, so the download is incomplete. Download the submissions "
                f"again, or add those that {FAILED} lists and then delete it."
            )
        entries = self._kept(folder, "")
        places = [e for e in entries if e.is_folder and e.name.lower() in PARTS and not folder.part]
        if len(places) == len(entries):
            return [own for e in places for own in self._placed(e._replace(part=e.name.lower()), source)]
        for place in places:
            log.warning("%s is taken for a team, since other teams lie beside it.", self._path(place))
        return entries

    def _within(self, entry: Entry, top: int, owner: str, part: str | None) -> Iterator[Submission]:
        inner_names = entry.files[0].parts[top + 1 : entry.depth + 1]
        whole = self._submission(entry, owner, part or _part_in(*inner_names))
        has_files = any(len(file.parts) == entry.depth + 2 and file.open for file in entry.files)
        if not entry.is_folder or (has_files and self._is_one(whole)):
            for file in (file for file in entry.files if file.fault and entry.is_folder):
                self._skip(entry._replace(depth=len(file.parts) - 1, files=[file]), owner, file.fault)
            yield whole
        else:
            for inner in self._kept(entry, owner):
                yield from self._within(inner, top, owner, part)

    def _submission(self, entry: Entry, owner: str, part: str | None = None) -> Submission:
        name = self._path(entry)
        return Submission(name, entry.files, entry.depth, owner, part, is_named=name in self._names)

    def _path(self, entry: Entry) -> str:
        parts = entry.files[0].parts[self._top[entry.prefix][1] : entry.depth + 1] or [entry.name]
        return shown(entry.prefix + "/".join(parts))

    def _kept(self, folder: Entry, owner: str) -> list[Entry]:
        kept = []
        for entry in folder.inner():
            if reason := self._reason_to_skip(entry, is_top=not owner):
                self._skip(entry, owner, reason)
            else:
                kept.append(entry)
        return kept

    def _skip(self, entry: Entry, owner: str, reason: str) -> None:
        self.skipped.append(Fate(self._path(entry), owner, SKIPPED, reason))

    def _reason_to_skip(self, entry: Entry, *, is_top: bool) -> str:
        name, source = entry.name, self._top[entry.prefix][0]
        if source.joinpath(*entry.files[0].parts[: entry.depth + 1]) in self._own_files:
            return "It is one of the command's own files."
        if self._path(entry) in self._names or (is_top and download_named(name)):
            return ""
        has_data = any(DATA_SUFFIX.search(file.parts[-1]) for file in entry.files)  # as a team .NET has
        is_teams = is_top and has_data and not (name.startswith("._") or TOOLS_FOLDER.fullmatch(name))
        if name == "__MACOSX" or (name.startswith(".") and not is_teams):
            return "It is hidden."
        if entry.is_folder:
            return ""
        if is_top and name == FAILED:
            return "Codabench gives this name to its list of failed downloads."
        if CLUTTER.search(name) and not is_teams:
            return "An archiver or a site added it."
        paperwork = PAPERWORK.fullmatch(name)
        if paperwork and not (is_top and paperwork["more"]):  # License_to_Skill.txt is a team's
            return "Its name is that of a README, a licence, a paper or code."
        return ""

    def _renamed(self, owned: Mapping[str, Sequence[Submission]]) -> dict[str, list[Submission]]:
        """Apply `teams=`. Letter case is ignored only where that fits one account."""
        files = {one.name for own in owned.values() for one in own}
        renamed, unused = {}, []
        for name, team in self._names.items():
            alike = [name] if name in owned else [o for o in owned if o.casefold() == name.casefold()]
            if len(alike) == 1:
                renamed[alike[0]] = team
            elif name not in files:
                unused.append(name)
        if unused:
            log.warning("teams= has names that no account, file or folder has: %s.", some(sorted(unused)))
        for owner in (owned.keys() - renamed.keys()) & set(renamed.values()):
            renamed[owner] = f"{owner} (not in teams=)"  # anyone may take a team's name for an account
            log.warning(
                "%s is ranked apart from the team of that name. To join them, list it in teams=.", owner
            )
        teams: dict[str, list[Submission]] = {}
        for owner, own in owned.items():
            if not own:
                teams.setdefault(renamed.get(owner, owner), [])
            for one in own:
                team = self._names[one.name] if one.is_named else renamed.get(owner, owner)
                teams.setdefault(team, []).append(one)
        self.skipped = [fate._replace(team=renamed.get(fate.team, fate.team)) for fate in self.skipped]
        return {
            team: sorted(teams[team], key=Submission.sort_key) for team in sorted(teams, key=natural_order)
        }


def read_names(path: Path) -> dict[str, str]:
    """Read the table that says which team an account, a file or a folder belongs to."""
    names: dict[str, str] = {}
    for row in format_of(path, [table_format(ROLES), JSON]).read(path, ROLES, list(ROLES)):
        name, team = (" ".join(row.text(role).split()) for role in ROLES)
        if not (name and team):
            raise UserError(f"{row.where}: the name or the team is empty. Fill it in, or delete the row.")
        if (earlier := names.setdefault(shown(row.text("name").strip()), shown(team))) != shown(team):
            raise UserError(f"{row.where}: {name} is in the team {earlier} already. Give it one team.")
    return names


def _title(entry: Entry) -> str:
    """A team's own name may have a dot."""
    if entry.download:
        return shown(entry.download.account if entry.download.is_certain else entry.name)
    stem = DATA_SUFFIX.sub("", plain_name(Path(entry.name)).name)
    return shown(entry.name if entry.is_folder or not stem else stem)


def _owners(entries: Sequence[Entry], parts: int) -> Iterator[tuple[str, str | None]]:
    """`owls_public` is the public file of `owls`, unless `owls` has its own: then it is a rival."""
    titles = [_title(entry) for entry in entries]
    split = []
    for entry, title in zip(entries, titles, strict=True):
        match = None if entry.download else PART_SUFFIX.fullmatch(title)
        is_suffix = match and entry.part in (None, match[2].lower())
        split.append((match[1], match[2].lower()) if match and is_suffix else (title, entry.part))
    taken = set(zip(titles, (entry.part for entry in entries), strict=True))
    for entry, title, (owner, part) in zip(entries, titles, split, strict=True):
        has_parts = parts > 1 or all((owner, each) in split for each in PARTS)
        is_free = not taken & {(owner, None), (owner, part)}
        yield (owner, part) if has_parts and is_free else (title, entry.part)


def _with_downloads(found: Sequence[Submission], top: int) -> list[Submission]:
    """In a team's folder, Codabench's names tell only the order, and not even that of strangers' accounts."""
    paths = (one.files[0].parts[top + 1 : one.depth + 1] for one in found)
    downloads = [next(filter(None, map(download_named, path)), None) for path in paths]
    accounts = {shown(download.account) for download in downloads if download}
    if len(accounts) > 1 and found[0].owner not in accounts:
        return [replace(one, has_order=False) for one in found]
    return [replace(one, download=download) for one, download in zip(found, downloads, strict=True)]


def _in_phases(found: Sequence[Submission], known: Iterable[int]) -> Iterator[Submission]:
    """Of two phases, the earlier is the public one. A phase that one team names counts for it alone."""
    phases = sorted({*known, *(one.download.phase for one in found if one.download)})
    parts = dict(zip(phases, PARTS, strict=True)) if len(phases) == len(PARTS) else {}
    for one in found:
        yield replace(one, part=parts.get(one.download.phase, one.part)) if one.download else one


def _part_in(*names: str) -> str | None:
    said = set(PARTS) & set(re.findall(r"[a-z]+", " ".join(names).lower()))
    return said.pop() if len(said) == 1 else None
