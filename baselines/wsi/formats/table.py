"""The table of the RUSSE 2018 kit, which is input, gold and submission alike."""

import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from baselines.core.errors import OnError, UserError
from baselines.core.files.cells import as_text
from baselines.core.files.columns import JSON, PREDICTED, PREDICTION, Row, prediction_names, table_format
from baselines.core.files.formats import TABLE_SUFFIXES, format_of
from baselines.core.files.matching import Answer, Input, match
from baselines.core.files.tables import write_table
from baselines.core.ids import Ids
from baselines.core.interfaces import Examples
from baselines.corpora.text import clean
from baselines.wsi.contexts import Context, Sense

COLUMNS = ("context_id", "word", "gold_sense_id", "predict_sense_id", "positions", "context")
CONTEXT = {"id": ["context_id"], "word": ["word"], "text": ["context", "text"], "positions": ["positions"]}
GOLD = {"gold": ["gold_sense_id"]}
# The kit's name is the system's alone, so only the column that `predict` adds beside it outranks it.
ANSWER = {
    PREDICTION: [
        *(f"{PREDICTED * times}predict_sense_id" for times in (3, 2, 1, 0)),
        *prediction_names("sense_id")[:-1],
    ]
}
ROLES = {**CONTEXT, **GOLD, **ANSWER}
FORMATS = (replace(table_format(ROLES), suffixes=(*TABLE_SUFFIXES, ".txt")), JSON)
POSITIONS = re.compile(r"(?:\s*+\d{1,9}+\s*+-\s*+\d{1,9}+(?!\d)\s*+[,;]?)*+")  # it never backtracks

log = logging.getLogger(__name__)


def read_examples(path: Path) -> Examples[Context, Sense]:
    """Only `word` and `context` are needed. Without ids, rows are numbered from 1."""
    format, ids, contexts, gold, stale = format_of(path, FORMATS), Ids(), [], {}, []
    try:
        rows = format.read(path, CONTEXT | GOLD, ["word", "text"])
    except UserError as error:
        raise UserError(f"{error} For plain sentences, name their word with word=, as in word=лук.") from None
    for number, row in enumerate(rows, start=1):
        cells = {role: row.text(role) for role in row.columns}
        context = context_of(_id(row, number), cells, row.where)
        contexts.append(replace(context, file_ids=_other_ids(row)))
        ids.add(context.id, row.where)
        if any(start >= len(context.text) for start in context.starts):
            stale.append(row.where)
        if sense := row.text("gold").strip():
            gold[context.id] = sense
    if stale:
        message = "%s: a position is past the end of the context. Such positions are ignored (rows: %d)."
        log.warning(message, stale[0], len(stale))
    return Examples(contexts, gold)


def context_of(id: str, cells: Mapping[str, str], where: str) -> Context:
    """`cells` are by role."""
    word, positions = _word(cells.get("word", "")), cells.get("positions", "").strip()
    if not word:
        raise UserError(f"{where}: the word is empty. Repeat the word on each of its rows.")
    if not POSITIONS.fullmatch(positions):
        raise UserError(
            f"{where}: {positions!r} are not positions. Write them like 0-5, 39-44, or leave them empty."
        )
    return Context(id, word, cells["text"], positions)


def read_predictions(path: Path, contexts: Sequence[Context]) -> dict[str, Sense]:
    words = {context.id: context.word for context in contexts}
    known_words, skipped = set(words.values()), list[Row]()

    def read(on_error: OnError) -> Iterator[Answer]:
        for row in format_of(path, FORMATS).read(path, CONTEXT | ANSWER, [PREDICTION], on_error):
            if (word := _word(row.text("word"))) and word not in known_words and row.id not in words:
                skipped.append(row)  # the gold of wiki-wiki's test lacks a whole word
            else:
                label = row.text(PREDICTION).strip()
                yield Answer(row.where, label, row.id, row.text("text") or None, _other_ids(row), row)

    def parse(id: str, answer: Answer) -> Sense:
        if answer.row and (word := _word(answer.row.text("word"))) not in ("", words[id]):
            raise UserError(
                f"{answer.where}: context {id} is of {word!r} here, but of {words[id]!r} in the gold. "
                "Name the right gold or inputs, or the right dataset= and split=."
            )
        if not answer.value:
            raise UserError(
                f"{answer.where}: predict_sense_id is empty. Give every row a label, of any kind, or name "
                "the system's column with columns.prediction=."
            )
        return Sense(answer.value)

    predictions = match(path, [Input(c.id, c.text, c.file_ids) for c in contexts], read, parse)
    if skipped:
        log.warning(
            "%d rows of %s have no gold, since it lacks their word, and are not scored.", len(skipped), path
        )
    return predictions


def write_submission(path: Path, examples: Examples[Context, Sense], senses: Mapping[str, Sense]) -> None:
    rows = (
        (c.id, c.word, examples.gold.get(c.id, ""), senses.get(c.id, ""), c.positions, c.text)
        for c in examples.inputs
    )
    write_table(path, [COLUMNS, *rows], ".csv")


def _id(row: Row, number: int) -> str:
    if row.has("id") and not row.id:
        raise UserError(f"{row.where}: context_id is empty. Give every row an id, or remove the column.")
    return row.id_or(number)


def _other_ids(row: Row) -> dict[str, str]:
    """Beside `context_id`, a plain `id` is one more column that may tell a row."""
    id = "" if row.columns.get("id") == "id" else as_text(row.cells.get("id")).strip()
    return row.other_ids | ({"ID": id} if id else {})


def _word(cell: str) -> str:
    return clean(cell).strip().lower()
