"""Which labelled inputs a run has seen, as hashes of their texts."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Set
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from baselines.core.evaluation import CHOSE_THE_MODEL, TRAINED_ON
from baselines.core.interfaces import Examples, Task
from baselines.core.run import Run
from baselines.core.stored import reading_versioned, write_versioned

FORMAT_VERSION = 1
SEEN_FILE = "seen.json"
MIN_KNOWN_SHARE = 0.9  # of an input's letters. Texts from one template share less.
SENTENCE_END = re.compile(r"(?<=[.!?。\n])")  # rough, but the same whether or not a text is tokenised


@dataclass(frozen=True)
class Seen:
    own: frozenset[str] = frozenset()  # the inputs that the run itself learned from
    earlier: frozenset[str] = frozenset()  # those of its ancestors, its members and its teacher
    dev: frozenset[str] = frozenset()  # those that chose its model, or one of theirs
    unrecorded: frozenset[str] = frozenset()  # digests of the files that one of those learned from unhashed

    @property
    def trained(self) -> frozenset[str]:
        return self.own | self.earlier

    @classmethod
    def open(cls, folder: Path) -> Self | None:
        """Give None for a run that has no such record."""
        if not (folder / SEEN_FILE).exists():
            return None
        with reading_versioned(folder / SEEN_FILE, FORMAT_VERSION) as content:
            return cls(**{name: frozenset(hashes.split()) for name, hashes in content.items()})

    @classmethod
    def inherited_from(cls, folders: Iterable[Path]) -> Self:
        records = [cls.open(folder) or cls(unrecorded=_files_learned(folder)) for folder in folders]
        return cls(
            earlier=frozenset().union(*(record.trained for record in records)),
            dev=frozenset().union(*(record.dev for record in records)),
            unrecorded=frozenset().union(*(record.unrecorded for record in records)),
        )

    def save(self, folder: Path) -> None:
        content = {name: " ".join(sorted(hashes)) for name, hashes in vars(self).items()}
        write_versioned(folder / SEEN_FILE, FORMAT_VERSION, content)

    def use_of(self, task: Task[Any, Any], examples: Examples[Any, Any]) -> str:
        """Say how training used these examples. Give "" if they are held out."""
        pieces = _labelled_pieces(task, examples)
        trained, chose = (sum(is_seen(task, x, known) for x in pieces) for known in (self.trained, self.dev))
        if trained == len(pieces) > 0:
            return TRAINED_ON
        if trained:
            also = f"; {CHOSE_THE_MODEL}" * (chose == len(pieces))
            return f"trained on {trained:,} of its {len(pieces):,} inputs{also}"
        if chose == len(pieces) > 0:
            return CHOSE_THE_MODEL
        return f"{chose:,} of its {len(pieces):,} inputs chose the model" * bool(chose)


def hashes_in(task: Task[Any, Any], examples: Examples[Any, Any]) -> frozenset[str]:
    """Hash each labelled input, and each of its sentences, since a file may group those otherwise."""
    return frozenset(key for record in _labelled_pieces(task, examples) for key in hashes_of(task, record))


def hashes_of(task: Task[Any, Any], record: Any) -> set[str]:
    sentences = _sentences(task, record)
    return set(map(_hash, ("".join(sentences), *sentences))) if sentences else set()


def hash_of(task: Task[Any, Any], record: Any) -> str:
    """Give "" for a blank input."""
    return _hash(text) if (text := "".join(_sentences(task, record))) else ""


def is_seen(task: Task[Any, Any], record: Any, hashes: Set[str]) -> bool:
    """Tell whether the whole input is known, or nearly all of its text is in known sentences."""
    if not (hashes and (sentences := _sentences(task, record))):
        return False
    known = sum(len(sentence) for sentence in sentences if _hash(sentence) in hashes)
    return known >= MIN_KNOWN_SHARE * len(whole := "".join(sentences)) or _hash(whole) in hashes


def _files_learned(folder: Path) -> frozenset[str]:
    sources = Run.open(folder).record.get("learned_from", [])
    return frozenset(source["digest"] for source in sources if not source["dataset"])


def _labelled_pieces(task: Task[Any, Any], examples: Examples[Any, Any]) -> list[Any]:
    pieces = task.cut_into_pieces(examples)
    return [x for x in pieces.inputs if x.id in pieces.gold and task.compared_text(x).strip()]


def _sentences(task: Task[Any, Any], record: Any) -> list[str]:
    """Ids, letter case and spacing do not count, since they change when a file is split or converted."""
    text = unicodedata.normalize("NFKC", task.compared_text(record)).casefold()
    return list(filter(None, ("".join(sentence.split()) for sentence in SENTENCE_END.split(text))))


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:16]
