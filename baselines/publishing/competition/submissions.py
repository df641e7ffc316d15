"""A submission, and what its name tells: the account that sent it, and whether it came before another."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from baselines.core.files.uploads import Upload

PUBLIC, PRIVATE = PARTS = ("public", "private")
RANKED, SUPERSEDED, SKIPPED = "ranked", "superseded", "skipped"
NOT_SCORED = "It was not scored. The team's message says why."
# Codabench names a download ID_ACCOUNT_PhaseIdPHASE_DATE_FILE, and a team chooses both ACCOUNT and FILE.
DOWNLOAD_ID = re.compile(r"\d{1,18}_(?=.)")
PHASE = re.compile(r"(?=_PhaseId(\d{1,18})_(\d{4}-\d\d-\d\d)?)")
SUFFIXES = re.compile(r"(\.[a-z]\w*)?(\.(gz|bz2|xz|zip))?$")
DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)(?:[ t_-](\d\d)[:._-]?(\d\d)(?:[:._-]?(\d\d))?)?")


class Download(NamedTuple):
    id: int  # only this tells the order, since the date has no hour
    account: str  # empty if the name could be that of two accounts
    phase: int
    is_plain: bool  # false if a team put a phase of its own in the name


class Fate(NamedTuple):
    """What became of a file, or of a folder that is one submission."""

    file: str
    team: str
    status: str
    reason: str


@dataclass(frozen=True)
class Submission:
    name: str  # its path from the folder that the organiser named
    files: Sequence[Upload]
    depth: int  # how many folders of their paths lie above it
    owner: str  # the account, file or folder that `teams=` may rename
    part: str | None = None  # if its place tells which part it answers
    download: Download | None = None
    is_named: bool = False  # in `teams=`
    has_order: bool = True  # false among downloads that may be several teams'

    @cached_property
    def _pieces(self) -> list[str | int]:
        """The words and the numbers of its name. A date is one number."""
        stem = SUFFIXES.sub("", self.name.casefold(), count=1)
        stem = DATE.sub(lambda date: "".join(date.groups("00")), stem)
        return [int(n) if n else word for n, word in re.findall(r"v?(\d{1,100})|([^\W\d_]+)", stem)]

    def sort_key(self) -> tuple[bool, int, list[tuple[bool, str | int]], str]:
        """Agrees with `is_before`."""
        pieces = [(isinstance(piece, str), piece) for piece in self._pieces]
        return self.is_named, self.download.id if self.download else -1, pieces, self.name

    def is_before(self, other: "Submission") -> bool:
        """Only numbers tell: the alphabet says nothing, and the dates of files do not survive copying."""
        if self.is_named != other.is_named:
            return other.is_named
        if {self.part, other.part} == set(PARTS) or not self.has_order:
            return False
        if self.download and other.download:
            if self.download == other.download and Path(self.name).name == Path(other.name).name:
                return self.sort_key() < other.sort_key()  # two downloads hold the same submission
            return self.download.id < other.download.id
        if self.download or other.download or self.owner != other.owner:
            return False
        ours, theirs = self._pieces, other._pieces
        for place, (own, their) in enumerate(zip(ours, theirs, strict=False), start=1):
            if own != their:  # if a later number differs too, these may be a day and a month
                is_lower = isinstance(own, int) and isinstance(their, int) and own < their
                return is_lower and _numbers(ours[place:]) == _numbers(theirs[place:])
        return len(theirs) == len(ours) + 1 and isinstance(theirs[-1], int)


def download_named(name: str) -> Download | None:
    """The last phase ends the account. An earlier one would let `gulls_PhaseId1_x` pass for `gulls`."""
    if not (id := DOWNLOAD_ID.match(name)) or not (phases := list(PHASE.finditer(name, id.end() + 1))):
        return None
    dated = [phase for phase in phases if phase[2]]
    last = (dated or phases)[-1]
    account = name[id.end() : last.start()] if len(dated) < 2 else ""
    return Download(int(id[0][:-1]), account, int(last[1]), len(dated or phases) == 1)


def shown(name: str) -> str:
    """macOS saves й as two characters. A name that would look like another, or is not UTF-8, is quoted."""
    name = unicodedata.normalize("NFC", name)
    return name if name.isprintable() and name.split(" ") == name.split() else repr(name)


def _numbers(pieces: Sequence[str | int]) -> list[int]:
    return [piece for piece in pieces if isinstance(piece, int)]
