"""What the linking baselines share: a knowledge base, and the training mentions that point into it."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from baselines.core.digests import digest
from baselines.core.errors import UserError
from baselines.core.interfaces import Baseline, Examples
from baselines.linking.models.index.alias_counts import AliasCounts, mentions_in
from baselines.linking.models.index.names import Names
from baselines.linking.records import NIL, Base, Document, Links

log = logging.getLogger(__name__)


class Linker(Baseline[Document, Links]):
    def __init__(self) -> None:
        super().__init__()
        self.base: Any = None
        self.names: Names
        self.alias_counts = AliasCounts()

    def use_base(self, base: Base) -> None:
        """Keep a training mention only if the new knowledge base has its entry, with the same id and name."""
        if self.base is not None and self.base != base:
            same = {entry[:2] for entry in self.base} & {entry[:2] for entry in base}
            kept = {id for id, _ in same}
            if len(same) == len(self.base) == len(base):  # or else a NIL may have an entry now
                kept.add(NIL)
            self.alias_counts = AliasCounts(s for s in self.alias_counts.all if s.entity in kept)
            log.info("%d of %d knowledge base entries are known from training.", len(same), len(base))
        if self.base != base:
            self.base, self.names = base, Names.build(base)

    def forget(self, dev: Sequence[Document]) -> None:
        held_out = {document.fingerprint for document in dev}
        self.alias_counts = AliasCounts(s for s in self.alias_counts.all if s.source not in held_out)

    def prepare(self, train: Examples[Document, Links]) -> None:
        if self.base is None:
            raise UserError("There is no knowledge base to link to. Name one with kb=.")
        known = {NIL, *self.names.numbers}
        new = [seen for seen in mentions_in(train) if seen.entity in known]
        if train.gold and not new:
            raise UserError("The knowledge base lacks all the training answers. Name the right one with kb=.")
        self.alias_counts = AliasCounts([*self.alias_counts.all, *new])
        if train.gold:
            self._drop_held_out_assertions()
            self.revisions["kb"] = digest([digest(entry) for entry in self.base])

    def save(self, folder: Path) -> None:
        self.names.save(folder)
        self.alias_counts.save(folder)

    def load(self, folder: Path) -> None:
        self.names, self.alias_counts = Names.load(folder), AliasCounts.load(folder)
        self.base = self.names.entries

    def _drop_held_out_assertions(self) -> None:
        """Drop assertions taken from held-out documents, which would otherwise leak their answers."""
        sources = {"", *(seen.source for seen in self.alias_counts.all)}
        self.base = self.names.entries = [
            entry._replace(assertions=tuple(a for a in entry.assertions if a.source in sources))
            if any(a.source not in sources for a in entry.assertions)
            else entry
            for entry in self.base
        ]
