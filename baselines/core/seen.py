"""Which labelled inputs a run has seen, as hashes of their texts."""

import hashlib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from baselines.core.evaluation import CHOSE_THE_MODEL, TRAINED_ON
from baselines.core.interfaces import Examples, Task
from baselines.core.stored import reading_versioned, write_versioned

FORMAT_VERSION = 1
SEEN_FILE = "seen.json"


@dataclass(frozen=True)
class Seen:
    own: frozenset[str] = frozenset()  # the inputs that the run itself learned from
    earlier: frozenset[str] = frozenset()  # those of its ancestors, its members and its teacher
    dev: frozenset[str] = frozenset()  # those that chose its model, or one of theirs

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
        records = list(filter(None, map(cls.open, folders)))
        return cls(
            earlier=frozenset().union(*(record.trained for record in records)),
            dev=frozenset().union(*(record.dev for record in records)),
        )

    def save(self, folder: Path) -> None:
        content = {name: " ".join(sorted(hashes)) for name, hashes in vars(self).items()}
        write_versioned(folder / SEEN_FILE, FORMAT_VERSION, content)

    def use_of(self, task: Task[Any, Any], examples: Examples[Any, Any]) -> str:
        """Say how training used these examples. Give "" if they are held out."""
        hashes = hashes_in(task, examples)
        trained, chose = (sum(map(known.__contains__, hashes)) for known in (self.trained, self.dev))
        if trained:
            some = f"trained on {trained:,} of its {len(hashes):,} inputs"
            also = f"; {CHOSE_THE_MODEL}" * (chose == len(hashes))
            return TRAINED_ON if trained == len(hashes) else some + also
        if chose:
            some = f"{chose:,} of its {len(hashes):,} inputs chose the model"
            return CHOSE_THE_MODEL if chose == len(hashes) else some
        return ""


def hashes_in(task: Task[Any, Any], examples: Examples[Any, Any]) -> list[str]:
    """Hash each labelled input, or each piece of one that is a whole corpus. Blank ones are left out."""
    pieces = task.cut_into_pieces(examples)
    return list(filter(None, (hash_of(task, record) for record in pieces.inputs if record.id in pieces.gold)))


def hash_of(task: Task[Any, Any], record: Any) -> str:
    """Ids, letter case and spacing do not count, since they change when a file is split or converted."""
    text = "".join(unicodedata.normalize("NFKC", task.compared_text(record)).casefold().split())
    return text and hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:16]
