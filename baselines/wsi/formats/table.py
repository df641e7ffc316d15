"""The table of the RUSSE 2018 kit, which is input, gold and submission alike."""

import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from baselines.core.errors import OnError, UserError, fail
from baselines.core.files.cells import as_text
from baselines.core.files.columns import JSON, PREDICTION, ReadRows, Row, prediction_names, table_format
from baselines.core.files.formats import Format, format_of
from baselines.core.files.matching import Answer, Input, match
from baselines.core.files.tables import write_table
from baselines.core.ids import Ids, RowNumber
from baselines.core.interfaces import Examples
from baselines.corpora.text import clean
from baselines.wsi.contexts import Context, Sense

COLUMNS = ("context_id", "word", "gold_sense_id", "predict_sense_id", "positions", "context")
ROLES = {
    "id": ["context_id"],
    "word": ["word"],
    "text": ["context", "text"],
    "positions": ["positions"],
    "gold": ["gold_sense_id"],
    PREDICTION: prediction_names("predict_sense_id"),
}
POSITIONS = re.compile(r"(?:\s*+\d{1,9}+\s*+-\s*+\d{1,9}+(?!\d)\s*+[,;]?)*+")  # it never backtracks

log = logging.getLogger(__name__)


def _refuse_sentences(path: Path, *_: object) -> Iterator[Row]:
    raise UserError(
        f"{path} has no header with the columns word, context. Name them on the first line, separated "
        "by tabs, commas or semicolons. To predict for plain sentences, name their ambiguous word with "
        "word=, as in word=лук."
    )


FORMATS = (table_format(ROLES), JSON, Format[ReadRows]("lines", (".txt",), None, _refuse_sentences))


def _rows(path: Path, *required: str, on_error: OnError = fail) -> Iterator[Row]:
    return format_of(path, FORMATS).read(path, ROLES, required, on_error)


def read_examples(path: Path) -> Examples[Context, Sense]:
    """Only `word` and `context` are needed. Without ids, rows are numbered from 1."""
    ids, contexts, gold, stale = Ids(), [], {}, []
    for number, row in enumerate(_rows(path, "word", "text"), start=1):
        cells = {role: row.text(role) for role in row.columns}
        context = context_of(_id(row) or RowNumber(number), cells, row.where)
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


def has_gold(path: Path) -> bool:
    return any(row.text("gold").strip() for row in _rows(path, PREDICTION))


def read_predictions(path: Path, contexts: Sequence[Context]) -> dict[str, Sense]:
    words = {context.id: context.word for context in contexts}
    known_words, skipped = set(words.values()), list[Row]()

    def read(on_error: OnError) -> Iterator[Answer]:
        for row in _rows(path, PREDICTION, on_error=on_error):
            if (word := _word(row.text("word"))) and word not in known_words and row.id not in words:
                skipped.append(row)  # the gold of wiki-wiki's test lacks a whole word
            else:
                answer = Answer.of(row, row.text(PREDICTION).strip(), row.text("text") or None)
                yield answer._replace(other_ids=_other_ids(row))

    def parse(id: str, answer: Answer) -> Sense:
        if answer.row and (word := _word(answer.row.text("word"))) not in ("", words[id]):
            raise UserError(
                f"{answer.where}: context {id} is of {word!r} here, but of {words[id]!r} in the gold. "
                "Name the right gold or inputs, or the right dataset= and split=."
            )
        if not answer.value:
            raise UserError(
                f"{answer.where}: predict_sense_id is empty. Give every row a label; any will do."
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


def _id(row: Row) -> str | None:
    if row.has("id") and not row.id:
        raise UserError(f"{row.where}: context_id is empty. Give every row an id, or remove the column.")
    return row.id


def _other_ids(row: Row) -> dict[str, str]:
    """Beside `context_id`, a plain `id` is one more column that may tell a row."""
    id = "" if row.columns.get("id") == "id" else as_text(row.cells.get("id")).strip()
    return row.other_ids | ({"ID": id} if id else {})


def _word(cell: str) -> str:
    return clean(cell).strip().lower()
