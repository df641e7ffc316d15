"""The votes on one question, gathered by item, with the rows that cannot count set aside."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from baselines.core.errors import UserError
from baselines.core.files.source import Source
from baselines.detox.verbs.votes.formats import ROW_IDS, Vote, read_votes
from baselines.detox.verbs.votes.questions import QUESTIONS, Question, plain_id

NOT_ACCEPTED = ("rejected", "expired", "skipped", "active")
MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "{}")  # as R, spreadsheets, databases and MTurk write it

# Why a row was set aside
REJECTED, EMPTY, REPEATED, CONTRADICTORY = "rejected", "empty", "repeated", "contradictory"
REASONS = {
    REJECTED: "in assignments that were rejected or not finished",
    EMPTY: "with no answer",
    REPEATED: "that repeat a worker's vote on an item",
    CONTRADICTORY: "in which a worker gives one item different answers",
}

log = logging.getLogger(__name__)


class Item(NamedTuple):
    """One rewrite. Several systems' rewrites of a comment share its id."""

    system: str
    id: str

    def __str__(self) -> str:
        return f"{self.id[:40]!r} of {self.system}" if self.system else repr(self.id[:40])


Votes = Mapping[Item, Mapping[str, int]]  # each worker's answer on each item


@dataclass
class Pool:
    """All the votes on one question."""

    question: Question
    votes: dict[Item, dict[str, int]] = field(default_factory=dict)
    voters: Counter[Item] = field(default_factory=Counter)  # also those who contradicted themselves
    controls: dict[str, list[bool]] = field(default_factory=dict)  # whether each answer of a worker was right
    rewrites: dict[Item, str] = field(default_factory=dict)
    sources: dict[Item, str] = field(default_factory=dict)
    set_aside: Counter[str] = field(default_factory=Counter)  # rows, by the reason
    spellings: dict[str, str] = field(default_factory=dict)  # of workers and systems, by their lower case
    cells: set[tuple[str, str]] = field(default_factory=set)  # the row and the column of each vote
    has_plain_ids: bool = False  # whether a column such as `id` was taken for the item, unasked

    def folded(self, name: str) -> str:
        """Letter case tells no two workers or systems apart, but a report spells them as the file does."""
        self.spellings.setdefault(name.casefold(), name)
        return name.casefold()


def read_pool(question: Question, paths: Sequence[Path]) -> Pool:
    pool, names = Pool(question), ", ".join(map(str, paths))
    given: dict[Item, dict[str, list[int]]] = {}
    for row in (row for path in paths for row in _rows(path, pool)):
        item, worker = Item(pool.folded(row.system), plain_id(row.item)), pool.folded(plain_id(row.worker))
        is_control = row.gold.casefold() not in MISSING
        if not is_control:  # a control task may reuse the id of a real item
            _note_texts(pool, item, row)
            given.setdefault(item, defaultdict(list))
        if row.status.casefold() in NOT_ACCEPTED:
            pool.set_aside[REJECTED] += 1
        elif row.vote.casefold() in MISSING:
            pool.set_aside[EMPTY] += 1
        elif not worker:
            raise UserError(f"{row.where}: the vote has no worker. Name the worker on every row.")
        elif is_control:
            is_right = question.number_of(row.vote, row.where) == question.number_of(row.gold, row.where)
            pool.controls.setdefault(worker, []).append(is_right)
        else:
            given[item][worker].append(question.number_of(row.vote, row.where))
    for item in sorted(given):
        _count_once(pool, item, given[item])
    _require_items(pool, names)
    if not any(pool.votes.values()):
        cause = (
            "Every vote has a right answer beside it, and so is on a control task. Leave that cell empty "
            "for real items."
            if pool.controls and not given
            else "Check that it is the right file, and that its assignments were accepted."
        )
        raise UserError(f"{names} has no votes on {question.name}. {cause}")
    for reason, count in sorted(pool.set_aside.items()):
        log.warning("%s: leaving out %s %s.", question.name, counted(count, "row"), REASONS[reason])
    return pool


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _note_texts(pool: Pool, item: Item, row: Vote) -> None:
    if not item.id:
        raise UserError(f"{row.where}: the vote has no item. Name the item on every row.")
    for kind, known, text in (("rewrite", pool.rewrites, row.rewrite), ("source", pool.sources, row.source)):
        if text and known.setdefault(item, text) != text:
            raise UserError(
                f"{row.where}: the item {item} has another {kind} in an earlier row. Give each item an "
                "id of its own. If several systems rewrote one comment, name them in a column system. "
                "If this is a control task, give its right answer in a column golden."
            )


def _count_once(pool: Pool, item: Item, given: Mapping[str, list[int]]) -> None:
    """Taking the first or the last of two votes would make a verdict depend on the order of the rows."""
    pool.votes[item], pool.voters[item] = {}, len(given)
    for worker, answers in sorted(given.items()):
        if len(set(answers)) > 1:
            pool.set_aside[CONTRADICTORY] += len(answers)
            continue
        pool.votes[item][worker] = answers[0]
        if len(answers) > 1:
            pool.set_aside[REPEATED] += len(answers) - 1


def _require_items(pool: Pool, names: str) -> None:
    """Refuse a column that names something finer than the items, or something coarser."""
    advice = "Name the column that tells the rewrites apart with columns.item=."
    workers = {worker for votes in pool.votes.values() for worker in votes}
    if pool.has_plain_ids and len(workers) > 1 and max(pool.voters.values()) == 1:
        raise UserError(f"{names}: no two votes share an id, so it may only number the rows. {advice}")
    if pool.set_aside[CONTRADICTORY] > sum(map(len, pool.votes.values())):
        raise UserError(
            f"{names}: in most rows, a worker gives one item different answers. {advice} "
            "If it has several systems or questions, name columns.system= or columns.question=."
        )


def _rows(path: Path, pool: Pool) -> Iterator[Vote]:
    others = {name for q in QUESTIONS if q.name != pool.question.name for name in (*q.fields, q.factor)}
    columns, rows = read_votes(path, pool.question)
    pool.has_plain_ids |= columns["item"] in ROW_IDS and "item" not in Source.of(path).columns
    for row in rows:
        if row.question.casefold() not in others:
            pool.cells.add((row.where, columns["vote"]))
            yield row
