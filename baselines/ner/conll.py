"""CoNLL's columns: a token and its tag on each line, and an empty line after each sentence."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from baselines.core.errors import UserError, place
from baselines.core.reading import plain_name, read_lines, stream_lines
from baselines.core.records import Record
from baselines.core.tables import column_names
from baselines.ner import bio

SUFFIXES = (".conll", ".conllu", ".bio", ".iob", ".iob2", ".bioes", ".tsv", ".csv")
TOKEN_COLUMNS = ("tokens", "token", "words", "word", "form", "text")
TAG_COLUMNS = ("ner_tags", "ner_tag", "ner", "ne", "tags", "tag", "labels", "label")
SENTENCE_COLUMNS = ("sentence", "sentence_#", "sentence_id", "sent_id")
CHUNK = re.compile(r"[BIES]-(NP|VP|PP)")  # CoNLL-2003 has a column of these before the entities
QUOTED = re.compile(r'"(?=[^"]*(?:""|[,;]))((?:[^"]|"")+)"')  # as a spreadsheet saves a quote or a comma
DOCUMENT_START = "-DOCSTART-"
TOP_LINES = 500


class Layout(NamedTuple):
    separator: str
    token: int
    tag: int
    sentence: int | None = None
    header: Sequence[str] = ()


class Row(NamedTuple):
    where: str
    word: str
    tag: str


def is_conll(path: Path) -> bool:
    """Plain text and CoNLL are both saved as .txt, so those are told apart by their lines."""
    return plain_name(path).suffix.lower() in SUFFIXES or _layout(path) is not None


def read_conll(path: Path) -> Iterator[tuple[str, Record]]:
    """A document runs from one -DOCSTART- to the next. In a file that has none, it is a sentence."""
    if not (layout := _layout(path)):
        raise UserError(
            f"{path} is neither JSON Lines nor CoNLL columns with tags. Write a token and a tag, such as "
            "B-PER or O, on each line. See docs/ner.md."
        )
    has_documents = any(line.upper().startswith(DOCUMENT_START) for _, line in read_lines(path))
    document: list[list[Row]] = []
    for sentence in _sentences(path, layout):
        if document and not (sentence and has_documents):
            yield _record(document)
            document = []
        document += [sentence] if sentence else []
    if document:
        yield _record(document)


def _record(sentences: Sequence[Sequence[Row]]) -> tuple[str, Record]:
    lines, spans, start = [], [], 0
    for rows in sentences:
        line, own = bio.join([row.word for row in rows], [row.tag for row in rows], start)
        lines.append(line)
        spans += [list(span) for span in own]
        start += len(line) + 1
    return sentences[0][0].where, {"text": "\n".join(lines), "spans": spans}


def _sentences(path: Path, layout: Layout) -> Iterator[list[Row]]:
    """Yield each sentence, and an empty one where a document starts."""
    rows: list[Row] = []
    in_title, current = bool(layout.header), ""
    for number, line in enumerate(stream_lines(path, translate_newlines=True), start=1):
        cells = _cells(line, layout.separator)
        is_header = bool(layout.header) and column_names(cells) == layout.header
        if in_title or _is_comment(line, cells, layout):
            in_title = in_title and not is_header
            continue
        opens_document = DOCUMENT_START in map(str.upper, cells)
        has_token = any(cells) and not (is_header or opens_document)
        name = _cell(cells, layout.sentence) or current
        if rows and (not has_token or name != current):
            yield rows
            rows = []
        current = name
        if opens_document:
            yield []
        elif has_token:
            rows.append(_row(cells, layout, place(path, number)))
    if rows:
        yield rows


def _row(cells: Sequence[str], layout: Layout, where: str) -> Row:
    word, tag = _cell(cells, layout.token), _cell(cells, layout.tag)
    spilled = layout.separator != "\t" and any(map(bio.TAG.fullmatch, cells[layout.tag + 1 : layout.tag + 2]))
    if not (word and bio.TAG.fullmatch(tag)):
        hint = " This token seems to hold a separator: part the columns with tabs." * spilled
        raise UserError(
            f"{where}: expected a token in column {layout.token + 1} and a tag, such as B-PER or O, in "
            f"column {layout.tag + 1}, not {word[:40]!r} and {tag[:40]!r}. Name the columns token and tag "
            f"in a header if they lie elsewhere, or under a title.{hint}"
        )
    return Row(where, word, tag)


def _is_comment(line: str, cells: Sequence[str], layout: Layout) -> bool:
    """# is a token too."""
    return line.startswith("#") and not bio.TAG.fullmatch(_cell(cells, layout.tag)) and "# " in line


def _layout(path: Path) -> Layout | None:
    top = [line for _, line in islice(read_lines(path), TOP_LINES) if not line.startswith("# ")]
    for separator in "\t;, ":
        rows = [_cells(line, separator) for line in top]
        for names in map(column_names, rows):
            token, tag, sentence = (_find(names, k) for k in (TOKEN_COLUMNS, TAG_COLUMNS, SENTENCE_COLUMNS))
            if token is not None and tag is not None and _mostly_tags(rows, tag):
                return Layout(separator, token, tag, sentence, names)
        width = sorted(map(len, rows))[len(rows) // 2] if rows else 0
        if tagged := [column for column in range(1, width) if _mostly_tags(rows, column)]:
            numbered = tagged[0] > 1 and 2 * sum(_cell(row, 0).isdigit() for row in rows) > len(rows)
            return Layout(separator, int(numbered), _entity_column(rows, tagged, path))
    return None


def _entity_column(rows: Sequence[Sequence[str]], tagged: Sequence[int], path: Path) -> int:
    columns = [n for n in tagged if not any(CHUNK.fullmatch(_cell(row, n)) for row in rows)] or tagged
    if len(columns) > 1:
        raise UserError(
            f"{path}: columns {columns[0] + 1} and {columns[1] + 1} both hold tags. "
            "Add a header that names the one to read tag, and the words token."
        )
    return columns[0]


def _mostly_tags(rows: Sequence[Sequence[str]], column: int) -> bool:
    return 2 * sum(bool(bio.TAG.fullmatch(_cell(row, column))) for row in rows) >= sum(map(any, rows)) > 0


def _find(names: Sequence[str], wanted: Sequence[str]) -> int | None:
    return next((names.index(name) for name in wanted if name in names), None)


def _cell(cells: Sequence[str], column: int | None) -> str:
    return cells[column] if column is not None and column < len(cells) else ""


def _cells(line: str, separator: str) -> list[str]:
    """A lone quote is a token, so no cell runs on into the next line."""
    line = line.removesuffix("\n")
    if separator == " ":
        return re.findall("[^ \t]+", line)
    if separator == "\t":
        cells = [m[1].replace('""', '"') if (m := QUOTED.fullmatch(c)) else c for c in line.split("\t")]
    else:
        try:
            cells = next(csv.reader([line], delimiter=separator, strict=True), [])
        except csv.Error:
            cells = line.split(separator)
    return [cell.strip(" ") for cell in cells]
