"""Predictions meet inputs here, in every task: by id, or else by text, or else by order."""

import unicodedata
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from baselines.core.errors import OnError, UserError, some
from baselines.core.files.cells import unguarded
from baselines.core.files.columns import Row
from baselines.core.ids import Checklist, RowId, RowNumber

Output = TypeVar("Output")
Text = str | tuple[str, ...]  # several parts, as a pair of words has
ROW_NUMBERS = ("", "index", "idx", "row", "line", "number", "unnamed:_0")


class Input(NamedTuple):
    id: str  # a `RowNumber` if its file gave it none
    text: Text
    other_ids: Mapping[str, str] = {}  # by column, such as doc_id


class Answer(NamedTuple):
    """One prediction as its file gives it, with all that may tell its input."""

    where: str
    value: Any
    id: str | None = None
    text: Text | None = None
    other_ids: Mapping[str, str] = {}
    row: Row | None = None

    @classmethod
    def of(cls, row: Row, value: Any, text: Text | None = None) -> "Answer":
        return cls(row.where, value, row.id, text, row.other_ids, row)


Way = list[Input | None]  # the input of each answer


def match(
    path: Path,
    inputs: Sequence[Input],
    read: Callable[[OnError], Iterable[Answer]],
    parse: Callable[[str, Answer], Output],
    optional: Collection[str] = (),
) -> dict[str, Output]:
    """Give exactly one prediction for each input, or raise every problem of the file at once.

    `read` yields the file's answers, and reports a broken row to its argument. `parse` checks an answer for
    the input with that id. Inputs in `optional` may have an answer, which is left out.
    """
    wanted = [record for record in inputs if record.id not in optional]
    predictions, items = {}, list[Answer | UserError]()
    with Checklist(dict.fromkeys(record.id for record in wanted), path) as checklist:
        for answer in read(items.append):
            items.append(answer)
        matcher = _Matcher(path, inputs, [item for item in items if isinstance(item, Answer)])
        way = iter(matcher.by_keys() or matcher.by_order(items, wanted))
        for item in items:
            if isinstance(item, UserError):
                checklist.note(item)
            elif (record := next(way)) is None or matcher.contradicts(item, record):
                checklist.note(matcher.why_unmatched(item, record), (record or item).id or "")
            elif record.id not in optional:
                try:
                    checklist.add(record.id, item.where)
                    predictions[record.id] = parse(record.id, item)
                except UserError as error:
                    checklist.note(error, record.id)
    return {record.id: predictions[record.id] for record in wanted}


class _Matcher:
    def __init__(self, path: Path, inputs: Sequence[Input], answers: Sequence[Answer]) -> None:
        self._path, self._inputs, self._answers = path, inputs, answers
        self._are_numbered = all(isinstance(record.id, RowNumber) for record in inputs)
        self._has_texts = any(answer.text is not None for answer in answers)

    @cached_property
    def _by_text(self) -> dict[Text, Input]:
        return {_squeezed(record.text): record for record in self._inputs}

    def by_keys(self) -> Way:
        """Match by id, or else by text. If no way fits, give the first, whose faults are then reported."""
        tried: list[Way] = []
        for pairs in self._id_columns():
            ways = {columns: self._by_id(*columns) for columns in pairs}
            fitting = {columns: way for columns, way in ways.items() if self._fits(way)}
            if any(way != next(iter(fitting.values())) for way in fitting.values()):
                names = list(dict.fromkeys(name for columns in fitting for name in columns))
                raise UserError(
                    f"{self._path}: {some(names)} match it to the inputs in different ways. "
                    f"Say which is the id, as in columns.id={names[-1]}."
                )
            if fitting:
                return next(iter(fitting.values()))
            tried += ways.values()
        if self._has_texts and (self._are_numbered or not all(answer.id for answer in self._answers)):
            for form in (_trimmed, _squeezed, folded):  # the strictest that finds them all
                if all(by_text := self._by_same_text(form)):
                    break
            if all(by_text) or not tried:
                return self._unambiguous(by_text)
        return next(iter(tried), [])

    def by_order(self, items: Sequence[Answer | UserError], wanted: Sequence[Input]) -> Way:
        if not self._answers:
            return []
        pool = self._inputs if len(items) == len(self._inputs) else wanted
        if len(items) != len(pool):
            raise UserError(
                f"{self._path} has {len(items)} predictions for {len(pool)} inputs, and no ids or texts to "
                'match them by. Give each input one, in their order, or add an "id".'
            )
        self._require_same_order(pool)
        return [record for record, item in zip(pool, items, strict=True) if isinstance(item, Answer)]

    def contradicts(self, answer: Answer, record: Input) -> bool:
        """Tell whether an answer has the text of another input."""
        if answer.text is None or answer.text == record.text:
            return False
        return (text := _squeezed(answer.text)) in self._by_text and text != _squeezed(record.text)

    def why_unmatched(self, answer: Answer, record: Input | None) -> UserError:
        known = None if answer.text is None else self._by_text.get(_squeezed(answer.text))
        id = answer.id or next(iter(answer.other_ids.values()), None)
        if known and id and (record or not self._are_numbered):
            return UserError(
                f"{answer.where}: the id is {id!r}, but the input with this text has the id {known.id!r}. "
                "Keep each id with its text, or leave the ids out to match by text."
            )
        if known:
            return UserError(
                f"{answer.where}: this text comes more often than in the inputs. Answer each once."
            )
        advice = "Check that the predictions were made for this data set and split."
        examples = some([record.id for record in self._inputs], 3)
        if id:
            return UserError(
                f"{answer.where}: unknown id {id!r}. The inputs have ids such as {examples}. {advice}"
            )
        if answer.text is None:
            return UserError(f'{answer.where}: there is no "id". Give that of its input, such as {examples}.')
        text = " ".join(_parts(answer.text))[:60]
        return UserError(f"{answer.where}: there is no id, and no input has the text {text!r}. {advice}")

    def _id_columns(self) -> tuple[list[tuple[str, str]], ...]:
        """Pair the answers' columns of ids with the inputs': first those of one name, and then the rest."""
        ours = [*{name: None for answer in self._answers for name in answer.other_ids}]
        ours += ["id"] * any(answer.id for answer in self._answers)
        names = [name for record in self._inputs[:1] for name in (*record.other_ids, "id") if ours]
        theirs = [name for name in names if _are_distinct(self._inputs, name)]
        real = [name for name in theirs if name != "id" or not self._are_numbered]
        same = [name for name in ours if name in real]
        if same:  # a tool such as Label Studio has ids of its own, and keeps the user's under another name
            return [(name, name) for name in same], [(own, n) for own in same for n in real if n not in ours]
        # The doc_id of sentences has one value for many answers, and names none of them.
        distinct = [name for name in ours if name == "id" or _are_distinct(self._answers, name)]
        return ([(own, name) for own in distinct for name in (theirs if own == "id" else real or theirs)],)

    def _by_id(self, own: str, theirs: str) -> Way:
        index = dict(zip(_ids(self._inputs, theirs), self._inputs, strict=True))
        return [index.get(id) or index.get(unguarded(id)) if id else None for id in _ids(self._answers, own)]

    def _fits(self, way: Way) -> bool:
        pairs = zip(self._answers, way, strict=True)
        agree = all(record and not self.contradicts(answer, record) for answer, record in pairs)
        return agree and len({record.id for record in way if record}) == len(way)

    def _by_same_text(self, form: Callable[[Text], Hashable]) -> Way:
        waiting = defaultdict[Hashable, deque[Input]](deque)
        for record in self._inputs:
            waiting[form(record.text)].append(record)
        queues = (None if answer.text is None else waiting[form(answer.text)] for answer in self._answers)
        return [queue.popleft() if queue else None for queue in queues]

    def _unambiguous(self, way: Way) -> Way:
        """Equal texts were matched in their order, which tells nothing once the rows have been moved."""
        places = {record.id: number for number, record in enumerate(self._inputs)}
        if (order := [places[record.id] for record in way if record]) != sorted(order):
            firsts: dict[Hashable, Answer] = {}
            for answer, record in zip(self._answers, way, strict=True):
                first = firsts.setdefault(_trimmed(record.text), answer) if record else answer
                if first.value != answer.value:
                    raise UserError(
                        f"{answer.where} has the same text as {first.where}, with another answer, and the "
                        "rows are not in the inputs' order. Put them in that order, or give both files ids."
                    )
        return way

    def _require_same_order(self, pool: Sequence[Input]) -> None:
        """A column with no role is never read, but it can show that the rows have been moved."""
        rows = [answer.row.others for answer in self._answers if answer.row]
        if len(rows) != len(pool) or not rows[0]:
            return
        theirs = [record.id.others if isinstance(record.id, RowId) else {} for record in pool]
        texts = [_squeezed(record.text) for record in pool]
        ids = [_squeezed(row.get("id", record.id)) for row, record in zip(theirs, pool, strict=True)]
        countings = [[_parts(str(n)) for n in range(first, first + len(pool))] for first in (0, 1)]
        for name in rows[0]:
            cells, same = ([_squeezed(row.get(name, "")) for row in side] for side in (rows, theirs))
            names_rows = name in ROW_NUMBERS or name.endswith(("id", "key"))
            if len(set(same)) == len(same):
                orders = [same]
            elif sorted(ids) in map(sorted, countings) and not names_rows:
                orders = []  # a count or a rank has such numbers too
            else:
                orders = [ids, *countings * names_rows] if cells != ids else []
            known = [("text", texts), *(("id", order) for order in orders)]
            for role, values in known:
                if cells != values and sorted(cells) == sorted(values):
                    raise UserError(
                        f"{self._path}: the column {name!r} shows that the rows have been moved. "
                        f"Put them in the inputs' order, or name the column with columns.{role}=."
                    )


def _ids(records: Sequence[Input | Answer], name: str) -> list[str | None]:
    return [record.id if name == "id" else record.other_ids.get(name) for record in records]


def _are_distinct(records: Sequence[Input | Answer], name: str) -> bool:
    return len(set(_ids(records, name)) - {None}) == len(records)


def _parts(text: Text) -> tuple[str, ...]:
    return (text,) if isinstance(text, str) else text


def _trimmed(text: Text) -> tuple[str, ...]:
    return tuple([unguarded(part).strip() for part in _parts(text)])


def squeezed(text: str) -> str:
    """Give what stays the same however a tokeniser or a spreadsheet changes white space."""
    return "".join(text.replace("\ufeff", "").split())


def _squeezed(text: Text) -> tuple[str, ...]:
    return tuple(map(squeezed, _trimmed(text)))


def folded(text: Text) -> tuple[str, ...]:
    return tuple(unicodedata.normalize("NFC", part).casefold() for part in _squeezed(text))
