"""Telling which column of a CoNLL file, or which key of a record, holds the tokens and which the tags."""

import csv
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from baselines.core.errors import UserError, some
from baselines.core.files.tables import column_names
from baselines.ner.bio import OUTSIDE, TAG, are_tags, is_prefixed, may_be_tags, outside_in
from baselines.ner.formats.entries import Role
from baselines.ner.splitting import UNSPACED

Rows = Sequence[Sequence[str]]

TOKEN_NAMES = ("tokens", "token", "words", "word", "form", "text")
TAG_NAMES = ("ner_tags", "ner_tag", "ner", "ne", "tags", "tag", "labels", "label")
GROUP_NAME = re.compile(r"(sent|doc)(ence|ument)?(_?(#|id|idx|index|no|num|number))?")
LAYER_NAME = re.compile(r"(?!pred).*(nested|inner|outer|layer).*")  # such as GermEval's nested_ner_tags
CHUNK = re.compile(r"[BIES]-(NP|VP|PP)")  # CoNLL-2003 has a column of these before the entities
QUOTED = re.compile(r'"((?:[^"]|"")++)"')
LABEL_STUDIO_CELLS = ["-X-", "_"]  # between the token and the tag
WORDS = re.compile(r"([^\W\d_]|[ &'(),/-])+")
MAX_CHINESE_WORD = 4
RENAME = "Rename the column of the texts to `text`, or name it with text_column=."
NUMBERS_ADVICE = "If the tags are numbers, give a name for each, from 0 on: labels=[O,B-PER,I-PER]."


class Layout(NamedTuple):
    separator: str
    token: int
    tag: int | None
    groups: Sequence[int] = ()  # columns that name a token's sentence or document
    header: Sequence[str] = ()
    tag_ends_line: bool = False  # then a type may have spaces, even where spaces separate the columns
    layers: Sequence[int] = ()  # more columns of tags, which hold nested spans


def choose_tags(tagged: Sequence[str], role: Role, where: object) -> str | None:
    """Choose among the names of what holds entity tags. A file of predictions often keeps the gold too."""
    layers = list(filter(LAYER_NAME.fullmatch, tagged))
    predicted = [name for name in tagged if name.startswith("pred")]
    tagged = [name for name in tagged if name not in layers]
    if role == "predictions":
        chosen = predicted or tagged
    else:
        chosen = [name for name in TAG_NAMES if name in tagged][:1] or [
            n for n in tagged if n not in predicted
        ]
    if len(chosen) > 1 and role != "inputs":
        name = "prediction" if role == "predictions" else "tag"
        raise UserError(
            f"{where}: {some(chosen)} all hold tags. Name the one to read {name}, "
            "and the words token; in a table, with a header. Name layers of nested spans layer1, layer2."
        )
    return next(iter(chosen or layers), None)


def other_layers(tagged: Sequence[str], chosen: str | None) -> list[str]:
    """Name the nested layers of the chosen tags. Beside a prediction's own column, they are the gold's."""
    if not chosen or chosen.startswith("pred"):
        return []
    return [name for name in tagged if LAYER_NAME.fullmatch(name) and name != chosen]


def find_layout(lines: Sequence[str], role: Role, path: Path, *, numbered: bool = False) -> Layout | None:
    """Infer the layout from a file's first non-blank lines. With `numbered`, tags may be numbers."""
    for separator in "\t;, ":
        rows = [row for line in lines if any(row := cells_of(line, separator))]
        width = sorted(map(len, rows))[len(rows) // 2] if rows else 0
        columns = [[cell(row, column) for row in rows] for column in range(width)]
        tagged = _tag_columns(columns)
        numbers = [n for n, values in enumerate(columns) if numbered and not tagged and _are_numbers(values)]
        for names in map(column_names, rows):
            token = next((names.index(name) for name in TOKEN_NAMES if name in names), None)
            is_header = token is not None and not any(map(TAG.fullmatch, names))
            own = [cell(names, n) for n in tagged if n != token] or [
                name for n in numbers if (name := cell(names, n)) in TAG_NAMES or name.startswith("pred")
            ]
            if token is not None and is_header and (own or (role == "inputs" and len(names) > 1)):
                tag = choose_tags(own, role, path)
                groups = [column for column, name in enumerate(names) if GROUP_NAME.fullmatch(name)]
                layers = list(map(names.index, other_layers(own, tag)))
                return Layout(
                    separator, token, names.index(tag) if tag else None, groups, names, layers=layers
                )
        if tagged := [column for column in tagged or numbers if column]:
            if tagged == [width - 2, width - 1]:  # conlleval's input: the gold, and then the prediction
                layout = _without_header(rows, separator, tagged[0])
                return layout._replace(tag=tagged[role == "predictions"], tag_ends_line=False)
            choose_tags([f"column {column + 1}" for column in tagged], role, path)
            return _without_header(rows, separator, tagged[0])
    return Layout(" ", 0, None) if role == "inputs" and _are_tokens(lines) else None


def _tag_columns(columns: Rows) -> list[int]:
    """Look for tags in other spellings only if no column has entity tags like B-PER."""
    chunks = {n for n, values in enumerate(columns) if len(columns) > 2 and any(map(CHUNK.fullmatch, values))}
    others = [n for n in range(len(columns)) if n not in chunks]
    usual = [n for n in others if are_tags(columns[n])]
    if any(is_prefixed(value) for n in usual for value in columns[n]):
        return usual
    unusual = [n for n in others if may_be_tags(columns[n])]
    with_o = [n for n in unusual if outside_in(columns[n]) == OUTSIDE]
    return with_o or unusual or [n for n in sorted(chunks) if are_tags(columns[n])]


def is_phrase(text: str) -> bool:
    return len(text.split()) > 1 or len(UNSPACED.findall(text)) > MAX_CHINESE_WORD


def _are_tokens(lines: Sequence[str]) -> bool:
    """A table with short cells has no spaces either, and nor has Chinese."""
    others = sum(is_phrase(line) or bool(re.search(".[,;].", line)) for line in lines)
    has_header = column_names(lines[:1]) == ["id"]
    return 2 * others <= len(lines) and not has_header and all(len(line.split()) == 1 for line in lines)


def _without_header(rows: Rows, separator: str, tag: int) -> Layout:
    """The tokens are in the first column that holds neither numbers nor the name of a sentence."""
    groups, ends_line = [], separator == " " and _may_have_spaces(rows, tag)
    for column in range(tag - 1):
        values = [cell(row, column) for row in rows]
        if 2 * sum(a == b for a, b in pairwise(values)) >= len(values) > 1:
            groups.append(column)
        elif 2 * sum(map(str.isdigit, values)) <= len(values):
            return Layout(separator, column, tag, groups, (), ends_line)
    return Layout(separator, tag - 1, tag, groups, (), ends_line)


def _may_have_spaces(rows: Rows, tag: int) -> bool:
    """Tell whether what follows a tag is the rest of its type, and not a field such as an id or a score."""
    outside = [row for row in rows if cell(row, tag) == OUTSIDE]
    if outside and all(len(row) > tag + 1 for row in outside):
        return False
    longer = [row for row in rows if len(row) > tag + 1 and row[tag] != OUTSIDE]
    return not longer or 2 * sum(_continues_type(row, tag) for row in longer) > len(longer)


def _continues_type(row: Sequence[str], tag: int) -> bool:
    """`B-City name` and `B-FIRST NAME` are types. In `Rome B-LOC Rome` and `B-LOC city`, a field follows."""
    rest = " ".join(row[tag + 1 :])
    are_words = WORDS.fullmatch(rest) and row[tag - 1] not in row[tag + 1 :]
    return row[1:tag] == LABEL_STUDIO_CELLS or bool(are_words and (rest.isupper() or not row[tag].isupper()))


def _are_numbers(values: Sequence[str]) -> bool:
    return 2 * sum(map(str.isdigit, values)) >= len(values)


def row_number(where: str) -> int:
    return int(where.rpartition(" ")[2])


def cell(cells: Sequence[str], column: int | None) -> str:
    return cells[column] if column is not None and column < len(cells) else ""


def cells_of(line: str, separator: str) -> list[str]:
    """A lone quote is a token, so no cell runs on into the next line."""
    if separator == " ":
        return re.findall("[^ \t]+", line)
    cells = line.split(separator)
    if separator == "\t":  # a spreadsheet quotes only a cell with a quote or a comma, and R quotes all
        quoted = [QUOTED.fullmatch(value) for value in cells]
        cells = [
            match[1].replace('""', '"') if match and (all(quoted) or re.search('[",;]', match[1])) else value
            for match, value in zip(quoted, cells, strict=True)
        ]
    else:
        with suppress(csv.Error):
            cells = next(csv.reader([line], delimiter=separator, strict=True), [])
    return [value.strip(" ") for value in cells]
