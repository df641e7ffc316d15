"""Tables with a vote on each row: a plain one, Toloka's export, and Mechanical Turk's batch results."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from baselines.core.errors import UserError, some
from baselines.core.files.cells import as_text, one_spacing
from baselines.core.files.columns import Roles, assign, needed_names
from baselines.core.files.formats import TABLE_SUFFIXES, Format, Head, format_of
from baselines.core.files.tables import Table, column_names, open_table
from baselines.detox.formats.reading import COMMENT
from baselines.detox.verbs.votes.questions import QUESTIONS, Question

ROW_IDS = ("idx", "id")  # which may number the votes, and not the items
ITEM = ("item", "item_id", "task_id", "task", " ".join(ROW_IDS))
REWRITE = ("neutral_comment", "rewrite", "prediction")
ABOUT_ITEM = {"system": ("system", "team model"), "item": ITEM, "rewrite": REWRITE, "source": COMMENT}
WORKER = ("assignment:worker_id workerid", "worker", "worker_id", "annotator", "annotator_id", "performer")
STATUS = ("assignment:status assignmentstatus", "status")
GOLD = ("golden", "gold", "right_answer", "correct_answer", "true_label")
PLAIN_VOTES = ("vote", "answer", "label")


class Vote(NamedTuple):
    """A row's cells, by role."""

    where: str
    system: str
    item: str
    worker: str
    vote: str
    gold: str  # the right answer, if this is a control task
    status: str
    rewrite: str
    source: str
    question: str


class Layout(NamedTuple):
    """What a platform adds to the names of a plain table."""

    input: str = ""  # goes before a column that describes the item
    output: str = ""  # and before an answer
    items: Sequence[str] = ()  # what names an item if no input does

    def fits(self, head: Head) -> bool:
        return any(name.startswith((self.input, self.output, *self.items)) for name in _columns(head.path))

    def inputs(self, ranks: Sequence[str]) -> list[str]:
        return [" ".join(self.input + name for name in rank.split()) for rank in ranks]

    @property
    def roles(self) -> Roles:
        roles = {role: [*self.inputs(ranks), *ranks] for role, ranks in ABOUT_ITEM.items()}
        roles["item"] = [*self.inputs(ITEM), *ITEM[:2], *self.items, *ITEM[2:], *REWRITE]
        return roles | {"worker": WORKER, "status": STATUS, "question": ["question"]}


# A platform's id of a task differs from pool to pool, so Toloka's items go by their texts if they can.
TOLOKA = Layout("input:", "output:", (*(f"input:{name}" for name in REWRITE), "assignment:task_id"))
MTURK = Layout("input.", "answer.", ["hitid"])
FORMATS = (
    Format("table", TABLE_SUFFIXES, lambda head: not (TOLOKA.fits(head) or MTURK.fits(head)), Layout()),
    Format("toloka", (), TOLOKA.fits, TOLOKA),
    Format("mturk", (), MTURK.fits, MTURK),
)


def read_votes(path: Path, question: Question) -> tuple[dict[str, str], Iterator[Vote]]:
    """Give the column of each role, and the rows, which may be on other questions too."""
    layout, table = format_of(path, FORMATS).read, _open(path)
    columns = column_names(table.header)
    vote = _vote_column(path, columns, layout, question)
    field = _field(vote, layout)
    gold = [f"golden:{field}", f"golden_{field}", f"gold_{field}", *GOLD]
    found = assign(path, columns, {**layout.roles, "gold": [*gold, *layout.inputs(gold)]})
    if "item" not in found:
        raise UserError(f"{path} has no column item. Name the one with each rewrite's id with columns.item=.")
    found["vote"] = vote
    places = [columns.index(found[role]) if role in found else None for role in Vote._fields[1:]]
    return found, (
        Vote(where, *("" if n is None else one_spacing(as_text(cells[n])) for n in places))
        for where, cells in table.rows
    )


def _open(path: Path) -> Table:
    return open_table(path, needed_names(path, {"worker": ["worker", *WORKER]}, ["worker"]))


def _columns(path: Path) -> list[str]:
    return column_names(_open(path).header)


def _field(column: str, layout: Layout) -> str:
    """Mechanical Turk's forms add a part of their own, as in Answer.toxic.label."""
    return re.sub(r"\.(label|on)$", "", column.removeprefix(layout.output))


def _vote_column(path: Path, columns: Sequence[str], layout: Layout, question: Question) -> str:
    outputs = {
        name: _field(name, layout) for name in columns if layout.output and name.startswith(layout.output)
    }
    own = " ".join(name for name, field in outputs.items() if field in question.fields)
    ranks = [own, PLAIN_VOTES[0], " ".join([*PLAIN_VOTES[1:], *question.fields])]
    others = {
        field: other.name for other in QUESTIONS if other.name != question.name for field in other.fields
    }
    unknown = [name for name, field in outputs.items() if field not in others]
    found = assign(path, columns, {"vote": ranks}).get("vote")
    if not (column := found or (unknown[0] if len(unknown) == 1 else None)):
        if not unknown and (fields := others.keys() & {_field(name, layout) for name in columns}):
            other = others[min(fields)]
            raise UserError(f"{path} has votes on {other}, not {question.name}. Name it with {other}=.")
        fault = f"the outputs {some(unknown)}" if unknown else "no column vote"
        raise UserError(f"{path} has {fault}. Name the column of the answers with columns.vote=.")
    # Under a name such as is_polite, `true` may be the opposite of what the question means by it.
    if not (question.is_users_scale or column in PLAIN_VOTES or _field(column, layout) in question.fields):
        raise UserError(
            f"{path}: the name {column} does not say which answer on {question.name} is good. List them "
            f"from the best to the worst, as in 'answers.{question.name}=[{','.join(question.labels)}]'."
        )
    return column
