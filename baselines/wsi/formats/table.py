"""The table of the RUSSE 2018 kit, which is input, gold and submission alike."""

import logging
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from baselines.core.errors import UserError
from baselines.core.files.tables import has_header, read_table, with_answers, write_table
from baselines.core.ids import Checklist, Ids
from baselines.core.interfaces import Examples
from baselines.corpora.text import clean
from baselines.wsi.contexts import Context, Sense
from baselines.wsi.formats.matching import ID_COLUMNS, RowMatcher

COLUMNS = ("context_id", "word", "gold_sense_id", "predict_sense_id", "positions", "context")
REQUIRED = ("word", "context")
POSITIONS = re.compile(r"(?:\s*+\d{1,9}+\s*+-\s*+\d{1,9}+(?!\d)\s*+[,;]?)*+")  # it never backtracks

log = logging.getLogger(__name__)


def read_examples(path: Path) -> Examples[Context, Sense]:
    """Only `word` and `context` are needed. Without ids, rows are numbered from 1."""
    if not has_header(path, REQUIRED):
        raise UserError(
            f"{path} has no header with the columns word, context. Name them on the first line, separated "
            "by tabs, commas or semicolons. To predict for plain sentences, name their ambiguous word with "
            "word=, as in word=лук. For another table, name the column of its sentences with text_column=."
        )
    ids, contexts, gold, stale = Ids(), [], {}, []
    for number, (where, row) in enumerate(read_table(path, REQUIRED), start=1):
        contexts.append(context := context_of(str(number), row, where))
        ids.add(context.id, where)
        if any(start >= len(context.text) for start in context.starts):
            stale.append(where)
        if sense := row.get("gold_sense_id", "").strip():
            gold[context.id] = sense
    if stale:
        message = "%s: a position is past the end of the context. Such positions are ignored (rows: %d)."
        log.warning(message, stale[0], len(stale))
    return Examples(contexts, gold)


def context_of(default_id: str, row: Mapping[str, str], where: str) -> Context:
    id, word, positions = _id(row, default_id, where), _word(row), row.get("positions", "").strip()
    if not word:
        raise UserError(f"{where}: the word is empty. Repeat the word on each of its rows.")
    if not POSITIONS.fullmatch(positions):
        raise UserError(
            f"{where}: {positions!r} are not positions. Write them like 0-5, 39-44, or leave them empty."
        )
    file_ids = {column: row[column].strip() for column in ID_COLUMNS if column in row}
    return Context(id, word, row["context"], positions, file_ids)


def has_gold(path: Path) -> bool:
    return any(row.get("gold_sense_id", "").strip() for _, row in read_table(path, ["predict_sense_id"]))


def read_predictions(path: Path, contexts: Sequence[Context]) -> dict[str, Sense]:
    words = {context.id: context.word for context in contexts}
    texts = {context.id: context.text.strip() for context in contexts}
    known_words, known_texts = set(words.values()), set(texts.values())
    matcher, predictions, skipped = RowMatcher(contexts), {}, 0
    with Checklist(words, path) as ids:
        rows = read_table(path, ["predict_sense_id"], on_error=ids.note)
        for number, (where, row) in enumerate(rows, start=1):
            with ids.row():
                if row.get("context", "").strip() not in known_texts:  # it may have gained an apostrophe
                    row = with_answers(row)
                id = _id(row, "", where) if "context_id" in row else matcher.find(row, number)
                if (word := _word(row)) and word not in known_words and id not in words:
                    skipped += 1  # the gold of wiki-wiki's test lacks a whole word
                    continue
                if id is None:
                    raise UserError(f"{where}: {matcher.advice(row, number)}")
                ids.add(id, where)
                predictions[id] = _label(with_answers(row), id, words[id], where)
                if (text := row.get("context", "").strip()) != texts[id] and text and text in known_texts:
                    raise UserError(f"{where}: this context has another id than {id}. Keep the inputs' ids.")
    if skipped:
        log.warning(
            "%d rows of %s have no gold, since it lacks their word, and are not scored.", skipped, path
        )
    return predictions


def write_submission(path: Path, examples: Examples[Context, Sense], senses: Mapping[str, Sense]) -> None:
    rows = (
        (c.id, c.word, examples.gold.get(c.id, ""), senses.get(c.id, ""), c.positions, c.text)
        for c in examples.inputs
    )
    write_table(path, [COLUMNS, *rows], ".csv")


def _label(row: Mapping[str, str], id: str, word: str, where: str) -> Sense:
    if _word(row) not in ("", word):
        raise UserError(
            f"{where}: context {id} is of {_word(row)!r} here, but of {word!r} in the gold. "
            "Name the right gold or inputs, or the right dataset= and split=."
        )
    if label := row["predict_sense_id"].strip():
        return label
    raise UserError(f"{where}: predict_sense_id is empty. Give every row a label; any will do.")


def _id(row: Mapping[str, str], default: str, where: str) -> str:
    if id := row.get("context_id", default).strip():
        return id
    raise UserError(f"{where}: context_id is empty. Give every row an id, or remove the column.")


def _word(row: Mapping[str, str]) -> str:
    return clean(row.get("word", "")).strip().lower()
