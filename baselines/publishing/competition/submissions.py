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
DATE = re.compile(
    r"(\d{4})-(0\d|1[012])-([0-3]\d)(?:[ t_-]([012]\d)[:._-]?([0-5]\d)(?:[:._-]?([0-5]\d))?)?(?!\d)"
)
TRY_WORDS = "run|try|attempt|round|sub|submission"

Piece = str | tuple[int, ...]  # of a name: a word, or a number that counts tries, such as 2 or 1.10


class Download(NamedTuple):
    id: int  # only this tells the order, since the date has no hour
    account: str
    phase: int
    is_plain: bool  # false if a team put a phase of its own in the name
    is_dated: bool  # as Codabench's own names are
    is_certain: bool  # false if the name could be that of a longer account too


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
    def _date(self) -> str:
        return max(map("".join, DATE.findall(self.name.casefold())), default="")

    @cached_property
    def _pieces(self) -> list[Piece]:
        """A number that may be a score, a size or a day is only a word."""
        stem = DATE.sub("", SUFFIXES.sub("", self.name.casefold(), count=1))
        alone = r"(?<![^/])\d+(?![^/])|(?<= \()\d+(?=\)$)"  # a browser numbers copies in brackets
        version = r"v(?:ersion)?[ _-]?\d+(?:\.\d+)*"
        word = rf"{TRY_WORDS}|{re.escape(self.owner.casefold())}"
        count = rf"(?<![^\W_])(?:({word})[ _#-]*(\d+)|({alone}|{version}))(?![^\W_]|[.,_-]\d)"
        pieces: list[Piece] = []
        for name, number, bare, other in re.findall(rf"{count}|([^\W_]+)", stem):
            pieces += re.findall(r"[^\W_]+", name or other)
            if digits := re.findall(r"\d{1,100}", number or bare):
                pieces.append(tuple(map(int, digits)))
        return pieces

    def sort_key(self) -> tuple[bool, int, str, list[tuple[bool, Piece]], str]:
        """Agrees with `is_before`."""
        pieces = [(isinstance(piece, str), piece) for piece in self._pieces]
        return self.is_named, self.download.id if self.download else -1, self._date, pieces, self.name

    def is_before(self, other: "Submission") -> bool:
        """Only ids, dates in names and counts tell. The dates of files do not survive copying."""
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
        if self._date != other._date:  # a day is not before one of its own hours
            return self._date < other._date and not other._date.startswith(self._date)
        ours, theirs = self._pieces, other._pieces
        for place, (own, their) in enumerate(zip(ours, theirs, strict=False), start=1):
            if own != their:  # if a later count differs too, either may be the one that tells
                is_lower = isinstance(own, tuple) and isinstance(their, tuple) and own < their
                return is_lower and _counts(ours[place:]) == _counts(theirs[place:])
        return len(theirs) == len(ours) + 1 and isinstance(theirs[-1], tuple)


def download_named(name: str) -> Download | None:
    """A date ends the account, or else the last phase, so that `gulls_PhaseId1_x` is not `gulls`."""
    if not (id := DOWNLOAD_ID.match(name)) or not (phases := list(PHASE.finditer(name, id.end() + 1))):
        return None
    dated = [phase for phase in phases if phase[2]]
    end = dated[0] if dated else phases[-1]
    account, rest = name[id.end() : end.start()], name[end.start() :]
    # Codabench allows no colon in an account, so this one sent its own download again.
    is_resent = re.match(rf"_PhaseId\d+_[\d-]+:[\d-]+_\d+_{re.escape(account)}_PhaseId", rest)
    is_certain = len(dated) < 2 or bool(is_resent)
    is_plain = is_certain and (bool(dated) or len(phases) == 1)
    return Download(int(id[0][:-1]), account, int(end[1]), is_plain, bool(dated), is_certain)


def shown(name: str) -> str:
    """macOS saves й as two characters. A name that would look like another, or is not UTF-8, is quoted."""
    name = unicodedata.normalize("NFC", name)
    return name if name.isprintable() and name.split(" ") == name.split() else repr(name)


def _counts(pieces: Sequence[Piece]) -> list[Piece]:
    return [piece for piece in pieces if isinstance(piece, tuple)]
