"""RUSSE 2015's table of word1, word2 and sim, which is input, gold and submission alike."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import dropwhile
from pathlib import Path

from baselines.core.errors import OnError, UserError, fail
from baselines.core.files.columns import (
    JSON,
    PREDICTION,
    ReadRows,
    Roles,
    Row,
    prediction_names,
    table_format,
)
from baselines.core.files.formats import Format, Head, format_of
from baselines.core.files.matching import ROW_NUMBERS, Answer, Input, folded, match
from baselines.core.files.source import Source
from baselines.core.files.tables import write_table
from baselines.core.ids import RowNumber
from baselines.core.interfaces import Examples
from baselines.similarity.formats import pair_lines
from baselines.similarity.pairs import Pair, Score

# After RUSSE's name of each column come those of WordSim-353, SimLex and LRWC.
NUMBERS = "similarity score label human_(mean) average_score simlex999 output:judgement"
PAIR = {
    "id": ["id"],
    "text": ["word1", "word_1 #_word1 #_word_1 #word1 input:hyponym"],
    "word2": ["word2", "word_2 input:hypernym"],
}
GOLD = {"gold": ["sim", NUMBERS]}
# People add a `score` to a copy of the gold, so here `sim` does not outrank it.
ANSWER = {PREDICTION: (*prediction_names("sim")[:-1], f"sim {NUMBERS}")}
ROLES = {**PAIR, **GOLD, **ANSWER}
WORDS = ("text", "word2")
SPELLED = {
    **{"true": "1", "false": "0", "истина": "1", "ложь": "0"},  # Russian Excel translates them
    **dict.fromkeys(["", "na", "n/a", "#n/a", "#н/д", "none", "null"], "nan"),
}
TABLE = table_format(PAIR, *WORDS)


def _is_table(head: Head) -> bool:
    """gensim's files have their header in a comment. They are tables, unless comments follow a pair."""
    below = dropwhile(lambda line: line.startswith("#"), head.lines)
    return bool(TABLE.fits and TABLE.fits(head)) and not any(line.startswith("# ") for line in below)


FORMATS: Sequence[Format[ReadRows]] = (
    replace(TABLE, suffixes=(*TABLE.suffixes, ".txt"), fits=_is_table),
    JSON,
    Format("pairs", (), lambda head: pair_lines.fits(head) and not _is_table(head), pair_lines.read),
)
ANSWERS = (*FORMATS, Format[ReadRows]("numbers", (), pair_lines.are_numbers, pair_lines.read_numbers))


def _rows(path: Path, roles: Roles, required: Sequence[str], on_error: OnError = fail) -> Iterator[Row]:
    format = format_of(path, ANSWERS if PREDICTION in roles else FORMATS)
    try:
        return format.read(path, roles, required, on_error)
    except UserError as error:  # about the header, since the rows are read later
        message = str(error).replace("text_column=", "columns.word1=")
        raise UserError(f"{message} If it has no header, add {Source.of(path).format_key}=pairs.") from None


def read_inputs(path: Path) -> Examples[Pair, float]:
    rows = _rows(path, PAIR, WORDS)
    return Examples([_pair(number, row) for number, row in enumerate(rows, start=1)])


def read_examples(path: Path, *, keeps_spaces: bool = False) -> Examples[Pair, float]:
    """Pairs are numbered from 1. One with an empty cell has no gold."""
    pairs, gold = [], {}
    for number, row in enumerate(_rows(path, PAIR | GOLD, [*WORDS, "gold"]), start=1):
        pairs.append(pair := _pair(number, row, keeps_spaces=keeps_spaces))
        if (value := _number(row, "gold")) is not None:
            gold[pair.id] = value
    return Examples(pairs, gold)


def read_predictions(path: Path, pairs: Sequence[Pair]) -> dict[str, Score]:
    """A file with no words is matched by its ids, or else by order."""
    by_id = {pair.id: pair for pair in pairs}

    def read(on_error: OnError) -> Iterable[Answer]:
        rows = list(_rows(path, PAIR | ANSWER, [PREDICTION], on_error))
        if rows and rows[0].others and not any(row.text(PREDICTION).strip() for row in rows):
            raise UserError(
                f"{path}: {rows[0].columns[PREDICTION]} is empty on every row. "
                "Fill it in, or name the system's column with columns.prediction=."
            )
        if not rows or all(map(rows[0].has, WORDS)):
            return _looked_up(pairs, rows, on_error)
        # With no ids, another column may have the words, and show that the order is not the inputs'.
        if not rows[0].has("id") and rows[0].others.keys() - ROW_NUMBERS:
            raise UserError(
                f"{path} lacks word1 or word2. Name your own columns with columns.word1= and columns.word2=, "
                "or its ids with columns.id=."
            )
        return [Answer(row.where, row, row.id, None, _ids(row.id), row) for row in rows]

    def parse(id: str, answer: Answer) -> Score:
        if answer.value is None:
            raise UserError(
                f"{path} has no row for the pair {by_id[id]}. Add it with the words in that order, and "
                "leave its sim empty if your system does not know them."
            )
        return _number(answer.value, PREDICTION)

    return match(path, [Input(p.id, (p.word1, p.word2), _ids(p.file_id)) for p in pairs], read, parse)


def write_pairs(path: Path, pairs: Sequence[Pair], numbers: Mapping[str, Score]) -> None:
    rows = ((pair.word1, pair.word2, numbers.get(pair.id)) for pair in pairs)
    write_table(path, [pair_lines.COLUMNS, *rows], ".csv", ",")


def _ids(id: str | None) -> dict[str, str]:
    return {"file's id": id} if id else {}


def _looked_up(pairs: Sequence[Pair], rows: Iterable[Row], on_error: OnError) -> Iterator[Answer]:
    """RUSSE's scorer gives a pair the last row with its words, so one file may answer several sets."""
    exact: dict[tuple[str, str], Row] = {}
    for row in rows:
        try:
            exact[_words(row)] = row
        except UserError as error:
            on_error(error)
    loose = cache(lambda: {folded(words): row for words, row in exact.items()})
    for pair in pairs:
        found = exact.get(words := (pair.word1, pair.word2)) or loose().get(folded(words))
        yield Answer(found.where if found else "", found, pair.id, None, _ids(pair.file_id))


def _pair(number: int, row: Row, *, keeps_spaces: bool = False) -> Pair:
    first, second = map(row.text, WORDS) if keeps_spaces else _words(row)
    return Pair(RowNumber(number), first, second, file_id=row.text("id").strip())


def _words(row: Row) -> tuple[str, str]:
    if not all(words := (row.text("text").strip(), row.text("word2").strip())):
        raise UserError(f"{row.where}: a word is empty. Give each row both of its words.")
    return words


def _number(row: Row, role: str) -> Score:
    text = (cell := row.text(role)).strip().lower()
    try:
        value = float(SPELLED.get(text, text).replace(",", ".").replace("\u2212", "-"))
    except ValueError:
        value = math.inf
    if math.isinf(value):
        raise UserError(
            f"{row.where}: {cell[:40]!r} is not a finite number. Write one like 0.75, or leave it empty."
        )
    return None if math.isnan(value) else value
