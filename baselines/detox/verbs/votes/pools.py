"""Reading the votes on one question, from Toloka's exports or from plain tables."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from baselines.core.errors import UserError, some
from baselines.core.files.tables import Needed, as_text, column_names, find_column, open_table
from baselines.detox.formats.reading import OWN_COLUMNS
from baselines.detox.verbs.votes.questions import QUESTIONS, Question, plain_id

# The headers of each column, in order of preference. Toloka puts INPUT: before those that describe the item.
WORKER = ("assignment:worker_id", "worker", "worker_id", "annotator", "annotator_id", "performer")
ITEM = ("item", "item_id", "idx", "id", "task", "task_id")
SYSTEM = ("system", "team", "model")
REWRITE = ("neutral_comment", "rewrite", "prediction")
SOURCE = (*OWN_COLUMNS, "source")
VOTE = ("vote", "answer", "label")
GOLDEN = ("golden", "gold", "right_answer", "correct_answer", "true_label")
STATUS = ("assignment:status", "status")
NOT_ACCEPTED = ("rejected", "expired", "skipped", "active")
MISSING = ("", "na", "n/a", "#n/a", "nan", "null")  # as R, spreadsheets and databases write an empty cell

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


class Row(NamedTuple):
    where: str
    item: Item
    worker: str
    vote: str
    golden: str  # the right answer, if this is a control task
    status: str
    rewrite: str
    source: str
    column: str  # of the vote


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

    def folded(self, name: str) -> str:
        """Letter case tells no two workers or systems apart, but a report spells them as the file does."""
        self.spellings.setdefault(name.casefold(), name)
        return name.casefold()


def read_pool(question: Question, paths: Sequence[Path]) -> Pool:
    pool, names = Pool(question), ", ".join(map(str, paths))
    given: dict[Item, dict[str, list[int]]] = {}
    for row in (row for path in paths for row in _rows(path, pool)):
        pool.cells.add((row.where, row.column))
        is_control = row.golden.casefold() not in MISSING
        if not is_control:  # a control task may reuse the id of a real item
            _note_texts(pool, row)
            given.setdefault(row.item, defaultdict(list))
        if row.status.casefold() in NOT_ACCEPTED:
            pool.set_aside[REJECTED] += 1
        elif row.vote.casefold() in MISSING:
            pool.set_aside[EMPTY] += 1
        elif not row.worker:
            raise UserError(f"{row.where}: the vote has no worker. Name the worker on every row.")
        elif is_control:
            is_right = question.number_of(row.vote, row.where) == question.number_of(row.golden, row.where)
            pool.controls.setdefault(row.worker, []).append(is_right)
        else:
            given[row.item][row.worker].append(question.number_of(row.vote, row.where))
    for item in sorted(given):
        _count_once(pool, item, given[item])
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


def first_of(names: Iterable[str], columns: Sequence[str]) -> str | None:
    return next((name for name in names if name in columns), None)


def one_spacing(text: str) -> str:
    return " ".join(text.split())


def _note_texts(pool: Pool, row: Row) -> None:
    if not row.item.id:
        raise UserError(f"{row.where}: the vote has no item. Name the item on every row.")
    for kind, known, text in (("rewrite", pool.rewrites, row.rewrite), ("source", pool.sources, row.source)):
        if text and known.setdefault(row.item, text) != text:
            raise UserError(
                f"{row.where}: the item {row.item} has another {kind} in an earlier row. Give each item an "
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


def _rows(path: Path, pool: Pool) -> Iterator[Row]:
    question, worker = pool.question, find_column(path, WORKER)
    header, rows = open_table(
        path, [Needed(n, [n]) for n in ([worker] if worker else ["item", "worker", "vote"])]
    )
    columns = column_names(header)

    def about_item(names: Sequence[str]) -> str | None:
        return first_of([*(f"input:{name}" for name in names), *names], columns)

    # Toloka's own id of a task differs from pool to pool, so the text is a better name for it.
    if not (item := about_item(ITEM) or about_item(REWRITE) or first_of(["assignment:task_id"], columns)):
        raise UserError(f"{path} has no column item, or INPUT:idx. Add one, with the id of each rewrite.")
    vote = _vote_column(path, columns, question)
    own = vote.removeprefix("output:")
    golden = first_of([f"golden:{own}", f"golden_{own}", f"gold_{own}", *GOLDEN], columns)
    wanted = [about_item(SYSTEM), item, worker, vote, golden, first_of(STATUS, columns)]
    wanted += [about_item(REWRITE), about_item(SOURCE), first_of(["question"], columns)]
    places = [columns.index(name) if name else None for name in wanted]
    others = {*_fields_of_others(question), *(q.factor for q in QUESTIONS if q.name != question.name)}
    for where, cells in rows:
        system, id, name, *rest, asked = ("" if n is None else one_spacing(as_text(cells[n])) for n in places)
        if asked.casefold() not in others:
            item_of_row = Item(pool.folded(system), plain_id(id))
            yield Row._make([where, item_of_row, pool.folded(plain_id(name)), *rest, vote])


def _fields_of_others(question: Question) -> dict[str, str]:
    return {name: other.name for other in QUESTIONS if other.name != question.name for name in other.fields}


def _vote_column(path: Path, columns: Sequence[str], question: Question) -> str:
    if own := first_of([*(f"output:{name}" for name in question.fields), *VOTE, *question.fields], columns):
        return own
    others = _fields_of_others(question)
    outputs = [name for name in columns if name.startswith("output:") and name[7:] not in others]
    if len(outputs) == 1:
        if not question.is_users_scale:  # a field such as is_polite would turn the answers round
            labels = ",".join(question.labels)
            raise UserError(
                f"{path}: the name {outputs[0]} does not say which answer on {question.name} is good. List "
                f"them from the best to the worst, as in 'answers.{question.name}=[{labels}]', or "
                f"rename the column to OUTPUT:{question.fields[0]}."
            )
        return outputs[0]
    if outputs:
        raise UserError(
            f"{path} has the outputs {some(outputs)}. "
            f"Rename the one with the votes on {question.name} to OUTPUT:{question.fields[0]}."
        )
    if found := first_of(others, [name.removeprefix("output:") for name in columns]):
        raise UserError(
            f"{path} has votes on {others[found]}, not {question.name}. Name it with {others[found]}=."
        )
    raise UserError(f"{path} has no column vote, or OUTPUT:{question.fields[0]}. Add one, with the answers.")
