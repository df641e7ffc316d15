"""RUSSE 2015's table of word1, word2 and sim, which is input, gold and submission alike."""

import math
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from baselines.core.errors import OnError, UserError, fail, some
from baselines.core.files.tables import PREDICTED, find_column, read_table, with_answers, write_table
from baselines.core.ids import Problem, Problems
from baselines.core.interfaces import Examples
from baselines.similarity.pairs import Pair, Score

# RUSSE's name of each column, and then those of WordSim-353, SimLex and LRWC.
FIRST = ("word1", "word_1", "#_word1", "input:hyponym")
SECOND = ("word2", "word_2", "input:hypernym")
NUMBER = (
    "sim",
    "similarity",
    "score",
    "label",
    "human_(mean)",
    "average_score",
    "simlex999",
    "output:judgement",
)
ANSWER = PREDICTED + NUMBER[0]
ANSWERS = (ANSWER, "prediction", "predicted", "pred")  # beside one of these, a column of NUMBER is the gold
SPELLED = {
    **{"true": "1", "false": "0", "истина": "1", "ложь": "0"},  # Russian Excel translates them
    **dict.fromkeys(["", "na", "n/a", "#n/a", "#н/д", "none", "null"], "nan"),
}
FRACTION = re.compile(r"-?\d*[.,]\d+")


def read_inputs(path: Path) -> Examples[Pair, float]:
    return Examples([pair for _, pair, _ in _rows(path, None)])


def read_examples(path: Path, *, keeps_spaces: bool = False) -> Examples[Pair, float]:
    """Pairs are numbered from 1. One with an empty cell has no gold."""
    pairs, gold = [], {}
    for where, pair, cell in _rows(path, _gold_column(path), keeps_spaces=keeps_spaces):
        pairs.append(pair)
        if (value := _number(cell, where)) is not None:
            gold[pair.id] = value
    return Examples(pairs, gold)


def read_predictions(path: Path, pairs: Sequence[Pair]) -> dict[str, Score]:
    """Rows are matched by their words, and the last of a pair wins. One file may answer several sets."""
    faults, rows = [], list[tuple[str, Pair, str]]()
    column = find_column(path, ANSWERS) or _prediction_column(path)
    rows += _rows(path, column, on_error=lambda error: faults.append(Problem("", str(error))))
    exact = {(row.word1, row.word2): (where, cell) for where, row, cell in rows}
    folded = {_folded(row): (where, cell) for where, row, cell in rows}
    predictions = {}
    for pair in pairs:
        try:
            if not (found := exact.get((pair.word1, pair.word2)) or folded.get(_folded(pair))):
                raise UserError(
                    f"{path} has no row for the pair {pair}. Add it with the words in that order, and "
                    "leave its sim empty if your system does not know them."
                )
            predictions[pair.id] = _number(found[1], found[0])
        except UserError as error:
            faults.append(Problem(pair.id, str(error)))
    if faults:
        raise Problems(path, faults, [])
    return predictions


def write_pairs(path: Path, pairs: Sequence[Pair], numbers: Mapping[str, Score]) -> None:
    rows = ((pair.word1, pair.word2, numbers.get(pair.id)) for pair in pairs)
    write_table(path, [(FIRST[0], SECOND[0], NUMBER[0]), *rows], ".csv", ",")


def _gold_column(path: Path) -> str:
    filled, _ = _number_columns(path)
    if len(filled) > 1 and NUMBER[0] not in filled:
        raise UserError(f"{path} has the columns {some(filled)}. Rename the one with the gold to sim.")
    return filled[0]


def _prediction_column(path: Path) -> str:
    """Users add their scores to a copy of the gold. Reading the wrong column would give a perfect score."""
    filled, others = _number_columns(path)
    advice = f"Name the column of the predictions {ANSWER}."
    if len(columns := filled + others) > 1:
        raise UserError(f"{path} has the columns {some(columns)}, and any could be the predictions. {advice}")
    return filled[0]


def _number_columns(path: Path) -> tuple[list[str], list[str]]:
    """Give the columns of NUMBER that are filled in, at least one, and the others that have fractions."""
    words, filled, fractional = _word_columns(path), set[str](), set[str]()
    first = find_column(path, NUMBER) or NUMBER[0]
    for _, row in read_table(path, [*words, first], on_error=lambda _: None):
        cells = {name: cell.strip() for name, cell in row.items() if name not in words and cell.strip()}
        filled.update(cells)
        fractional.update(name for name, cell in cells.items() if FRACTION.fullmatch(cell))
    chosen = [name for name in NUMBER if name in filled] or [first]
    return chosen, sorted(fractional.difference(chosen))


def _word_columns(path: Path) -> list[str]:
    return [find_column(path, names) or names[0] for names in (FIRST, SECOND)]


def _rows(
    path: Path, column: str | None, *, keeps_spaces: bool = False, on_error: OnError = fail
) -> Iterator[tuple[str, Pair, str]]:
    """Yield each row's place, its pair and its cell in that column."""
    first, second = _word_columns(path)
    rows = read_table(path, [first, second, *filter(None, [column])], on_error=on_error)
    for number, (where, row) in enumerate(rows, start=1):
        cells = with_answers(row) if column == ANSWER else row
        words = [cells[name] if keeps_spaces else cells[name].strip() for name in (first, second)]
        if all(words):
            yield where, Pair(str(number), words[0], words[1]), cells[column] if column else ""
        else:
            on_error(UserError(f"{where}: a word is empty. Give each row both of its words."))


def _number(cell: str, where: str) -> Score:
    text = cell.strip().lower()
    try:
        value = float(SPELLED.get(text, text).replace(",", ".").replace("\u2212", "-"))
    except ValueError:
        value = math.inf
    if math.isinf(value):
        raise UserError(
            f"{where}: {cell[:40]!r} is not a finite number. Write one like 0.75, or leave it empty."
        )
    return None if math.isnan(value) else value


def _folded(pair: Pair) -> tuple[str, ...]:
    """`predict` puts an apostrophe before a word that a spreadsheet would take for a formula."""
    words = (unicodedata.normalize("NFC", word) for word in (pair.word1, pair.word2))
    return tuple(word.strip().lstrip("'").lower() for word in words)
