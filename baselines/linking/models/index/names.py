"""The entries of a knowledge base, indexed by their names and aliases."""

import json
import sys
from pathlib import Path
from typing import Self

from baselines.core.reading import read_lines
from baselines.core.writing import write_jsonl
from baselines.linking.keys import keys, unqualified
from baselines.linking.models.index.collector import paused_collector
from baselines.linking.models.index.search import NgramIndex
from baselines.linking.records import Assertion, Base, Entry


class Names:
    """An entry is known here by its number in `entries`."""

    def __init__(self, entries: Base, entry_keys: list[list[str]], ngrams: NgramIndex | None = None) -> None:
        self.entries = entries
        self.numbers = {entry.id: number for number, entry in enumerate(entries)}
        self.entry_keys = entry_keys  # the name's key comes first
        self.owners: dict[str, list[int]] = {}
        for number, own in enumerate(entry_keys):
            for key in own:
                self.owners.setdefault(key, []).append(number)
        self.keys = list(self.owners)
        self.ngrams = ngrams or NgramIndex.build(self.keys)

    @classmethod
    def build(cls, entries: Base) -> Self:
        with paused_collector():
            return cls(entries, [_entry_keys(entry) for entry in entries])

    def first_key(self, entity: str) -> str:
        """NIL has none, nor has an entry that only training mentions name."""
        own = self.entry_keys[self.numbers[entity]] if entity in self.numbers else None
        return own[0] if own else ""

    def save(self, folder: Path) -> None:
        write_jsonl(folder / "entries.jsonl", zip(self.entries, self.entry_keys, strict=True))
        self.ngrams.save(folder / "names.npz")

    @classmethod
    def load(cls, folder: Path) -> Self:
        entries, entry_keys = [], []
        for _, line in read_lines(folder / "entries.jsonl"):
            (id, name, aliases, triples), own = json.loads(line)
            assertions = tuple(Assertion(sys.intern(predicate), *rest) for predicate, *rest in triples)
            entries.append(Entry(id, name, tuple(aliases), assertions))
            entry_keys.append(own)
        return cls(entries, entry_keys, NgramIndex.load(folder / "names.npz"))


def _entry_keys(entry: Entry) -> list[str]:
    named = keys(entry.name)
    found = [*named, *map(unqualified, named), *(key for alias in entry.aliases for key in keys(alias))]
    return list(dict.fromkeys(filter(None, found)))
