"""CoNLL's columns: a token and its tag on each line, and an empty line after each sentence."""

import logging
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from baselines.core.errors import UserError, place
from baselines.core.reading import read_lines, stream_lines
from baselines.core.records import Record
from baselines.core.tables import column_names
from baselines.ner import bio
from baselines.ner.columns import Layout, Role, cell, cells_of, find_layout

DOCUMENT_START = "-DOCSTART-"
TAGGED_LINE = re.compile(
    r"[^\s,;]{0,200}(?:[ \t,;]+[^\s,;]{1,200}){0,10}?[ \t,;]+(O(?![^\s,;])|[BIEMSLU][-_]\w)", re.I
)
LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z]+)*:")
TOP_LINES = 500

log = logging.getLogger(__name__)


class Row(NamedTuple):
    where: str
    word: str
    tag: str


def is_conll(path: Path) -> bool:
    """Require a tag on nearly every line: plain text is .txt too, and "E-mail" looks like a tag."""
    top = _top(path)
    tags = [match[1] for line in top if (match := TAGGED_LINE.match(line.strip()))]
    return len(tags) >= max(2, 0.8 * len(top)) and bio.OUTSIDE in tags


def read_conll(path: Path, role: Role) -> Iterator[tuple[str, Record]]:
    """A document runs from one -DOCSTART- to the next. With under two of those, it is a sentence."""
    layout = find_layout(_top(path), role, path)
    if not layout or (layout.tag is None and role != "inputs"):
        raise UserError(
            f"{path} is neither JSON Lines nor CoNLL columns with tags. Write a token and a tag on each "
            "line: O, or a type with its prefix, as in B-PER. See docs/ner.md."
        )
    layout = layout._replace(tag=None) if role == "inputs" else layout
    has_documents = sum(DOCUMENT_START in line for _, line in read_lines(path)) > 1  # exports open with one
    prefix = _language_prefix(path, layout)
    document: list[list[Row]] = []
    sentences = longest = 0
    for sentence in _sentences(path, layout):
        if document and not (sentence and has_documents):
            yield _record(document)
            document = []
        if sentence:
            document.append(
                [row._replace(word=row.word.removeprefix(prefix) or row.word) for row in sentence]
            )
        sentences, longest = sentences + 1, max(longest, len(sentence))
    if document:
        yield _record(document)
    if longest == 1 and sentences > 2:
        log.warning("%s: every sentence has one token. Remove the empty lines within sentences.", path)


def _language_prefix(path: Path, layout: Layout) -> str:
    """Find what WikiANN puts before every token, such as ru:."""
    words = [row.word for sentence in islice(_sentences(path, layout), TOP_LINES) for row in sentence]
    match = LANGUAGE.match(words[0]) if len(words) > 1 else None
    return match[0] if match and all(word.startswith(match[0]) and word != match[0] for word in words) else ""


def _top(path: Path) -> list[str]:
    return [line for _, line in islice(read_lines(path), TOP_LINES) if not line.startswith(("# ", "#\t"))]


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
    in_title, group = bool(layout.header), [""] * len(layout.groups)
    is_numbered = any(cell(layout.header, column).startswith("sent") for column in layout.groups)
    for number, line in enumerate(stream_lines(path, translate_newlines=True), start=1):
        cells = cells_of(line.removeprefix("\ufeff").removesuffix("\n"), layout.separator)  # files get joined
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
            rows.append(_row(cells, layout, place(path, number)))
        elif DOCUMENT_START in line:
            yield []
    if rows:
        yield rows


def _row(cells: Sequence[str], layout: Layout, where: str) -> Row:
    word, tag = cell(cells, layout.token), bio.OUTSIDE if layout.tag is None else cell(cells, layout.tag)
    if layout.tag_ends_line and len(tag) > 1:  # O has no type to go on
        tag = " ".join(cells[layout.tag :])
    if not (word and bio.TAG.fullmatch(tag)):
        raise UserError(
            f"{where}: expected a token in column {layout.token + 1} and one tag, such as B-PER or O, not "
            f"{word[:40]!r} and {tag[:40]!r}. If a token holds the separator, put tabs between columns. "
            "If the columns lie elsewhere, or under a title, name them token and tag in a header."
        )
    return Row(where, word, tag)


def _is_comment(line: str, cells: Sequence[str]) -> bool:
    """Tell a comment from a line whose token is #."""
    return line.startswith(("# ", "#\t")) and not any(map(bio.TAG.fullmatch, [*cells[1:2], *cells[-1:]]))
