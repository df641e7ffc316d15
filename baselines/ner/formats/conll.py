"""CoNLL's columns: a token and its tag on each line, and an empty line after each sentence."""

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

from baselines.core.digests import file_digest
from baselines.core.errors import UserError, place
from baselines.core.files.tables import column_names, find_column, is_binary_table, names_table, read_table
from baselines.core.reading import stream_lines
from baselines.ner import bio
from baselines.ner.formats.columns import (
    NUMBERS_ADVICE,
    RENAME,
    TOKEN_NAMES,
    Layout,
    cell,
    cells_of,
    find_layout,
    row_number,
)
from baselines.ner.formats.entries import Entry, Role
from baselines.ner.formats.tools import wikiann
from baselines.ner.spans import Span

DOCUMENT_START = "-DOCSTART-"
TAGGED_LINE = re.compile(
    r"[^\s,;]{0,200}(?:[ \t,;]+[^\s,;]{1,200}){0,10}?[ \t,;]+(O(?![^\s,;])|[BIEMSLU][-_]\w)", re.I
)
TOP_LINES = 500
MIN_AGREEMENT = 0.1  # the share of the gold's spans that even a weak system finds

log = logging.getLogger(__name__)


class Row(NamedTuple):
    where: str
    word: str
    tag: str
    layers: Sequence[str] = ()  # its tags in the columns of nested spans


def is_conll(path: Path, labels: Sequence[str] = ()) -> bool:
    """Require a tag on nearly every line: plain text is .txt too, and "E-mail" looks like a tag."""
    top = _top(path)
    tags = [match[1] for line in top if (match := TAGGED_LINE.match(line.strip()))]
    if len(tags) >= max(2, 0.8 * len(top)) and bio.OUTSIDE in tags:
        return True
    # Tags that lack a prefix or a type look like any word, but they fill a column in which O is usual.
    rows = [line.split() if "\t" in line or " " in line else re.split("[,;]", line) for line in top]
    marks = (bio.outside_in([row[-1] for row in rows]), "0" if labels else bio.OUTSIDE)
    outside = [len(row) for row in rows if row[-1] in marks and len(row) > 1]
    alike = [row for row in rows if [len(row)] == outside[:1]]
    return len(outside) >= max(2, len(rows) / 4) and len(alike) >= 0.8 * len(rows)


def names_tokens(path: Path) -> bool:
    return bool(find_column(path, ("token", "word", "form", "text")))


def has_both_sides(path: Path, labels: Sequence[str]) -> bool:
    """Tell whether one column has the gold, and another the predictions."""
    gold, predicted = _find_layout(path, "gold", labels), _find_layout(path, "predictions", labels)
    if not (gold and predicted and gold.tag not in (None, predicted.tag)):
        return False
    return bool(gold.header) or _two_columns(path, gold, predicted, labels) != "layers"


def read_conll(path: Path, role: Role, labels: Sequence[str] = ()) -> Iterator[Entry]:
    """A document runs from one -DOCSTART- to the next. With none below the top, it is a sentence."""
    layout = _layout(path, role, labels)
    has_documents = not all(islice(_sentences(path, layout), 1, None))  # exports open with one
    has_prefixes = wikiann.has_prefixes([row.word for row in rows] for rows in _sentences(path, layout))
    read_word, read_tag = wikiann.without_prefix if has_prefixes else str, _tag_reader(path, layout, labels)
    document: list[list[Row]] = []
    sentences, longest, is_marked, before, torn = 0, 0, False, bio.OUTSIDE, ""
    for sentence in _sentences(path, layout):
        if document and not (sentence and has_documents):
            yield _entry(document, is_marked)
            document, is_marked = [], False
        if sentence:
            document.append(rows := [_read(row, read_word, read_tag) for row in sentence])
            torn = torn or (rows[0].where if _continues(before, rows[0].tag) else "")
            before = rows[-1].tag
        sentences, longest, is_marked = sentences + 1, max(longest, len(sentence)), is_marked or not sentence
    if document:
        yield _entry(document, is_marked)
    if longest == 1 and torn:
        raise UserError(
            f"{torn}: a span goes on after an empty line, and every sentence has one token. "
            "Remove the empty lines within sentences."
        )
    if longest == 1 and sentences > 2:
        log.warning("%s: every sentence has one token. Remove any empty lines within sentences.", path)


def _read(row: Row, read_word: Callable[[str], str], read_tag: Callable[[Row], str]) -> Row:
    layers = [read_tag(row._replace(tag=tag)) for tag in row.layers]
    return Row(row.where, read_word(row.word), read_tag(row), layers)


def _continues(before: str, tag: str) -> bool:
    return before[0] == "B" and tag[0] in "IMEL" and before[2:] == tag[2:]


def _find_layout(path: Path, role: Role, labels: Sequence[str]) -> Layout | None:
    """A -DOCSTART- line may have its O in any column."""
    top = _top(path)
    tokens = [line for line in top if DOCUMENT_START not in line]
    return find_layout(tokens or top, role, path, numbered=bool(labels))


def _layout(path: Path, role: Role, labels: Sequence[str]) -> Layout:
    layout = _find_layout(path, role, labels)
    if not layout or (layout.tag is None and role != "inputs"):
        kind = "a table of documents" if names_table(path) else "JSON Lines"
        advice = f"{RENAME} " * names_table(path)
        raise UserError(
            f"{path} is neither {kind} nor CoNLL columns with tags. {advice}For CoNLL, write a token and a "
            f"tag, such as B-PER or O, on each line. {NUMBERS_ADVICE} See docs/ner-files.md."
        )
    if role == "inputs":
        return layout._replace(tag=None, layers=())
    if layout.header:
        return layout
    gold, predicted = _find_layout(path, "gold", labels), _find_layout(path, "predictions", labels)
    if gold and predicted and gold.tag != predicted.tag:
        return _of_two_columns(path, role, gold, predicted, labels)
    if layout.separator == " " and not layout.tag_ends_line:
        _warn_of_extra_fields(path, layout)
    return layout


def _of_two_columns(path: Path, role: Role, first: Layout, last: Layout, labels: Sequence[str]) -> Layout:
    kind = _two_columns(path, first, last, labels)
    if kind == "layers":
        log.info("%s has two layers of tags, as in GermEval. The spans of both are read.", path)
        return first._replace(layers=[last.tag or 0])
    if kind == "sides":
        log.info(
            "%s has two columns of tags. As in conlleval, the gold is first and the prediction last.", path
        )
        return last if role == "predictions" else first
    if kind == "one" and role == "gold":  # either way, the first column has all of it
        return first
    raise UserError(
        f"{path} has two columns of tags that agree on almost no span. Add a header that names the words "
        "token, and the tags either tag and prediction, or layer1 and layer2 if they are nested spans."
    )


def _two_columns(
    path: Path, first: Layout, last: Layout, labels: Sequence[str]
) -> Literal["sides", "layers", "one"] | None:
    """Tell conlleval's gold and prediction from GermEval's two layers, and from one filled column."""
    outer, inner = _spans_of(path, first, labels), _spans_of(path, last, labels)
    if sum(len(a & b) for a, b in zip(outer, inner, strict=True)) >= MIN_AGREEMENT * sum(map(len, outer)):
        return "sides"
    if first.token == 1 and next(line for _, line in _lines(path) if line.strip()).startswith("#\t"):
        return "layers"  # GermEval numbers the tokens, under a comment with the sentence's source
    return None if any(inner) else "one"


def _spans_of(path: Path, layout: Layout, labels: Sequence[str]) -> list[set[Span]]:
    """Give the spans of each sentence."""
    read_tag = _tag_reader(path, layout, labels)
    return [
        set(bio.join([row.word for row in rows], list(map(read_tag, rows)))[1])
        for rows in _sentences(path, layout)
    ]


def _warn_of_extra_fields(path: Path, layout: Layout) -> None:
    """Only fields that no O has could be mistaken for the rest of a type."""
    rows, tag = [cells_of(line, " ") for line in _top(path) if DOCUMENT_START not in line], layout.tag or 0
    longer = [row[tag:] for row in rows if len(row) > tag + 1]
    if longer and all(row[0] != bio.OUTSIDE for row in longer):
        log.warning(
            "%s: ignoring what follows a tag, as in %r. If it belongs to the type, put tabs between columns.",
            *(path, " ".join(longer[0])),
        )


def _top_rows(path: Path, layout: Layout) -> list[Row]:
    return list(islice((row for sentence in _sentences(path, layout) for row in sentence), TOP_LINES))


def _tag_reader(path: Path, layout: Layout, labels: Sequence[str]) -> Callable[[Row], str]:
    rows = (row for sentence in _sentences(path, layout) for row in sentence)
    spell = bio.tag_reader((tag for row in rows for tag in (row.tag, *row.layers)), labels)
    top = _top_rows(path, layout)
    # Where a tag is a bare type, a title or a token with a space would pass for one.
    tags = [row.tag for row in top]
    has_title = tags and all(map(str.isupper, tags[1:])) and tags[0].upper() not in (tags[0], *tags[1:])

    def read(row: Row) -> str:
        tag = spell(row.tag)
        is_doubtful = tag == f"I-{row.tag}" and (
            (has_title and row == top[0]) or (layout.separator == " " and " " in row.tag)
        )
        if tag is None or is_doubtful:
            raise _unexpected(row, layout)
        return tag

    return read


def _top(path: Path) -> list[str]:
    filled = (line for _, line in _lines(path) if line.strip())
    return [line for line in islice(filled, TOP_LINES) if not line.startswith(("# ", "#\t"))]


def _lines(path: Path) -> Iterator[tuple[str, str]]:
    """Yield the place and the text of each line."""
    if is_binary_table(path):
        yield from _rows_as_lines(path, file_digest(path))
        return
    for number, line in enumerate(stream_lines(path, translate_newlines=True), start=1):
        yield place(path, number), line.removeprefix("\ufeff").removesuffix("\n")  # files get joined


@lru_cache(1)  # a file is gone through several times, and a workbook is slow to read
def _rows_as_lines(path: Path, _digest: str) -> list[tuple[str, str]]:
    column, lines, last = find_column(path, TOKEN_NAMES), [], None
    for where, row in read_table(path, [column]) if column else ():
        if last != row_number(where) - 1:  # the table's reader leaves out the empty rows between sentences
            lines.append((where, "" if last else "\t".join(row)))
        lines.append((where, "\t".join(cell.replace("\t", " ") for cell in row.values())))
        last = row_number(where)
    return lines


def _entry(sentences: Sequence[Sequence[Row]], has_marker: bool) -> Entry:
    lines, spans, start = [], [], 0
    for rows in sentences:
        for tags in zip(*((row.tag, *row.layers) for row in rows), strict=True):
            line, own = bio.join([row.word for row in rows], tags, start)
            spans += [list(span) for span in own]
        lines.append(line)
        start += len(line) + 1
    return Entry(sentences[0][0].where, "\n".join(lines), spans, source="tokens", has_marker=has_marker)


def _sentences(path: Path, layout: Layout) -> Iterator[list[Row]]:
    """Yield each sentence, and an empty one where a document starts."""
    rows: list[Row] = []
    in_title, group = bool(layout.header), [""] * len(layout.groups)
    is_numbered = any(cell(layout.header, column).startswith("sent") for column in layout.groups)
    for where, line in _lines(path):
        cells = cells_of(line, layout.separator)
        is_header = bool(layout.header) and column_names(cells) == layout.header
        if in_title or (is_numbered and not any(cells)) or (not rows and _is_comment(line, cells)):
            in_title = in_title and not is_header
            continue
        has_token = any(cells) and not (is_header or DOCUMENT_START in line)
        before, group = group, [cell(cells, n) or name for n, name in zip(layout.groups, group, strict=True)]
        if rows and (not has_token or group != before):
            yield rows
            rows = []
        if has_token:
            rows.append(_row(cells, layout, where))
        elif DOCUMENT_START in line:
            yield []
    if rows:
        yield rows


def _row(cells: Sequence[str], layout: Layout, where: str) -> Row:
    word, tag = cell(cells, layout.token), bio.OUTSIDE if layout.tag is None else cell(cells, layout.tag)
    if layout.tag_ends_line and tag not in ("O", "o"):  # O has no type to go on
        tag = " ".join(cells[layout.tag :])
    if not word:
        raise _unexpected(Row(where, word, tag), layout)
    return Row(where, word, tag, [cell(cells, column) for column in layout.layers])


def _unexpected(row: Row, layout: Layout) -> UserError:
    return UserError(
        f"{row.where}: expected a token in column {layout.token + 1} and one tag, such as B-PER or O, not "
        f"{row.word[:40]!r} and {row.tag[:40]!r}. If a token holds the separator, put tabs between columns. "
        "If the columns lie elsewhere, or under a title, name them token and tag in a header."
        + f" {NUMBERS_ADVICE}"
        * row.tag.isdigit()
    )


def _is_comment(line: str, cells: Sequence[str]) -> bool:
    """Tell a comment from a line whose token is #."""
    return line.startswith(("# ", "#\t")) and not any(map(bio.TAG.fullmatch, [*cells[1:2], *cells[-1:]]))
