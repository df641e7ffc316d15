"""The corpora that have names, as in corpora:ru-news+ruslit. Each is built once from a pinned commit."""

import json
import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from baselines.core.digests import file_digest
from baselines.core.downloads.sources import data_folder, unpacked
from baselines.core.errors import UserError, unknown
from baselines.core.reading import CORPORA_PREFIX, read_lines
from baselines.core.writing import write_text

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class NamedCorpus:
    name: str
    repo: str
    commit: str
    patterns: tuple[str, ...]  # of the repository's files, which are read in this order
    texts: Callable[[Iterable[Path]], Iterable[str]]
    sha256: str  # of the text on which the recorded results were measured

    def __str__(self) -> str:
        return f"the corpus {self.name}"

    @property
    def location(self) -> Path:
        return data_folder() / self.repo / f"{self.name}.txt"

    def fetch(self) -> Path:
        """Give the checked text, building it if need be. One that differs is kept, for the user to name."""
        if not self.location.exists():
            self._build()
        if not self.location.is_file() or file_digest(self.location) != self.sha256:
            raise UserError(
                f"{self.location} differs from the pinned text of {self.name} (wrong SHA-256). Move it away "
                f"to build it again, or name the file in place of {CORPORA_PREFIX}{self.name} to use it."
            )
        return self.location

    def _build(self) -> None:
        log.info("Building %s from %s.", self.location, self.repo)
        instead = f"name a text file in place of {CORPORA_PREFIX}{self.name}"
        with unpacked(self.repo, self.commit, self.patterns, self.location, instead) as folder:
            files = (file for pattern in self.patterns for file in sorted(folder.glob(pattern), key=str))
            write_text(self.location, (f"{text}\n" for text in self.texts(files) if text))


def _articles(files: Iterable[Path]) -> Iterable[str]:
    """Give each distinct article once, with single spaces."""
    records = (json.loads(line) for file in files for _, line in read_lines(file))
    return dict.fromkeys(" ".join((record.get("content") or "").split()) for record in records)


def _paragraphs(files: Iterable[Path]) -> Iterator[str]:
    for file in files:
        try:
            text = file.read_text("utf-8-sig")
        except UnicodeDecodeError:  # RusLit is reported to have one such file, and the SHA-256 checks it
            text = file.read_text("cp1251")
        yield from map(str.strip, text.splitlines())


CORPORA = {
    corpus.name: corpus
    for corpus in (
        NamedCorpus(
            "ru-news",
            "mannefedov/ru_kw_eval_datasets",
            "f0492949945f669d8fc064d703eb6f02c2e9f553",
            ("data/ng*.jsonlines.zip", "data/russia_today*.jsonlines.zip"),
            _articles,
            "e4574b4105d56eab0d03896bc513fee6accb147654465cf36bbe7b5fee0a5653",
        ),
        NamedCorpus(
            "ruslit",
            "d0rj/RusLit",
            "4509680428729da225a73a22008133660f92bb7e",
            ("prose/*/*.txt", "publicism/*/*.txt"),
            _paragraphs,
            "54ae343bdd1bbf896c0d47abf1059200b6d90718034ae20d471861a3b124cd69",
        ),
    )
}


def named_in(source: object) -> list[NamedCorpus]:
    """Give the corpora that a setting names, which are none if it is a path."""
    if not str(source).startswith(CORPORA_PREFIX):
        return []
    names = str(source).removeprefix(CORPORA_PREFIX).split("+")
    for name in (name for name in names if name not in CORPORA):
        raise unknown("corpus", name, CORPORA)
    return [CORPORA[name] for name in names]
