"""Data sets' files: found in the data folder, or downloaded from a pinned commit, and checked by hash."""

import hashlib
import os
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

import platformdirs

from baselines.core.digests import file_digest
from baselines.core.downloads.retrying import with_retries
from baselines.core.errors import UserError
from baselines.core.files.drafts import draft_folder
from baselines.core.reading import require_unpacked_size
from baselines.core.writing import staged

FILE_URL = "https://raw.githubusercontent.com/{repo}/{commit}/{path}"
ARCHIVE_URL = "https://github.com/{repo}/archive/{commit}.zip"
TIMEOUT_SECONDS = 60  # of silence from the server


def data_folder() -> Path:
    folder = os.environ.get("BASELINES_DATA") or platformdirs.user_cache_dir("shared-task-baselines")
    return Path(folder).expanduser()


def cache_folder(kind: str) -> Path:
    """Give the place of what can be made again, and so may be deleted."""
    return platformdirs.user_cache_path("shared-task-baselines") / kind


@dataclass(frozen=True)
class Remote:
    """A file of a GitHub repository or, with `patterns`, the matching files of one of its folders."""

    repo: str
    commit: str
    path: str
    sha256: str
    patterns: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"the file {self.repo}/{self.path}"

    @property
    def location(self) -> Path:
        return data_folder() / self.repo / self.path

    def fetch(self, setting: str = "dataset.path") -> Path:
        """Give the checked local copy, downloading it if need be. `setting` can name the user's own."""
        if not self.location.exists():
            self._download(setting)
        elif self.digest(self.location) != self.sha256:
            raise UserError(
                f"{self.location} differs from {self.repo} at commit {self.commit[:8]} (wrong SHA-256). "
                f"Move it away to download it again, or name it with {setting}= to use it as it is."
            )
        return self.location

    def digest(self, local: Path) -> str:
        """Hash a folder by the files that we read: GitHub does not keep an archive's bytes stable."""
        if not self.patterns:
            return file_digest(local)
        names = sorted({file.relative_to(local).as_posix() for p in self.patterns for file in local.glob(p)})
        listing = "".join(f"{file_digest(local / name)}  {name}\n" for name in names)
        return hashlib.sha256(listing.encode()).hexdigest()

    def _download(self, setting: str) -> None:
        url = _url(self.repo, self.commit, "" if self.patterns else self.path)
        with _reporting(url, self.location, f"give {setting}="), staged(self.location) as draft:
            if self.patterns:
                _unpack(url, self.path, self.patterns, draft)
            else:
                _retrieve(url, draft)
            if self.digest(draft) != self.sha256:
                raise ValueError("what came has the wrong SHA-256")


@contextmanager
def unpacked(repo: str, commit: str, patterns: Sequence[str], target: Path, instead: str) -> Iterator[Path]:
    """Yield a temporary folder of a repository's matching files, from which the block builds `target`."""
    url = _url(repo, commit)
    with _reporting(url, target, instead):
        target.parent.mkdir(parents=True, exist_ok=True)  # a folder that is read-only should fail at once
        with draft_folder(target.parent) as scratch:
            _unpack(url, "", patterns, scratch / "files")
            yield scratch / "files"


def _url(repo: str, commit: str, file: str = "") -> str:
    return (FILE_URL if file else ARCHIVE_URL).format(repo=repo, commit=commit, path=file)


@contextmanager
def _reporting(url: str, target: Path, instead: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, zipfile.BadZipFile) as error:
        raise UserError(
            f"Could not download {url} to {target}: {error}\nCheck the network, point "
            f"BASELINES_DATA to a writable folder or one that has the data, or {instead}."
        ) from None


def _unpack(url: str, path: str, patterns: Sequence[str], folder: Path) -> None:
    """Download an archive, and keep the matching files of its folder `path`."""
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        _retrieve(url, archive := Path(scratch, "archive.zip"))
        with zipfile.ZipFile(archive) as members:
            size = 0
            for member in members.infolist():
                name = PurePosixPath(*PurePosixPath(member.filename).parts[1:])  # GitHub adds a top folder
                wanted = name.is_relative_to(path) and any(map(name.match, patterns))
                if wanted and ".." not in name.parts:
                    require_unpacked_size(size := size + member.file_size, url)
                    target = folder / name.relative_to(path)
                    target.parent.mkdir(parents=True, exist_ok=True)
                    target.write_bytes(members.read(member))


def _retrieve(url: str, path: Path) -> None:
    """`pooch.retrieve` would leave the file private to this user, where a team may share the data folder."""
    import pooch  # slow to import, and most commands download nothing
    import requests

    dropped = (requests.ConnectionError, requests.Timeout, requests.exceptions.ChunkedEncodingError)
    with_retries(partial(pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS), url, str(path), None), dropped)
