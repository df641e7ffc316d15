"""CoNLL-U, the format of Universal Dependencies. Comments, ranges and empty nodes are kept as they are.

CoNLL-U Plus names its columns in `# global.columns`. The ten usual ones are read, and others are dropped.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from baselines.core.errors import OnError, UserError, fail
from baselines.core.files.cells import one_spacing
from baselines.core.files.formats import Format, Head
from baselines.core.files.offsets import Bounds
from baselines.core.reading import plain_name, stream_lines
from baselines.core.writing import write_text

EMPTY = "_"
NO_SPACE = "SpaceAfter=No"
PLUS_SUFFIXES = (".conllup", ".cupt")
SUFFIXES = (".conllu", ".conll", ".conllx", *PLUS_SUFFIXES)
ID = re.compile(r"[0-9]{1,9}([-.][0-9]{1,9})?")
FIRST_ROW = re.compile(r"\s*(1(-\d+)?|0\.1)((\t[^\t]*){9}|( +\S+){5} +(\d+|_)( +\S+){3}\s*$)")
COLUMNS = re.compile(r"\s*#\s*global\.columns\s*=(.*)", re.IGNORECASE)


class Row(NamedTuple):
    """One line: a word (id 3), a multiword token's range (3-4) or an empty node (3.1)."""

    id: str
    form: str
    lemma: str = EMPTY
    upos: str = EMPTY
    xpos: str = EMPTY
    feats: str = EMPTY
    head: str = EMPTY
    deprel: str = EMPTY
    deps: str = EMPTY
    misc: str = EMPTY

    @property
    def is_word(self) -> bool:
        return self.id.isdecimal()

    @property
    def is_empty_node(self) -> bool:
        return "." in self.id

    @property
    def space_after(self) -> bool:
        return NO_SPACE not in self.misc.split("|")


@dataclass(frozen=True)
class Sentence:
    rows: tuple[Row, ...]
    comments: tuple[str, ...] = ()  # whole lines, each with its #
    line: int = field(default=0, compare=False, repr=False)  # of its first row, in the file that was read

    @property
    def words(self) -> list[Row]:
        return [row for row in self.rows if row.is_word]

    @property
    def tokens(self) -> list[Row]:
        """Give the rows that the text shows: a range stands in place of its words."""
        tokens, covered = [], 0
        for row in self.rows:
            if last := row.id.partition("-")[2]:
                covered = int(last)
            if last or (row.is_word and int(row.id) > covered):
                tokens.append(row)
        return tokens

    @property
    def text(self) -> str:
        """Give the comment `text`, or else the tokens joined as their `SpaceAfter` says."""
        return self.comment("text") or "".join(r.form + " " * r.space_after for r in self.tokens).strip()

    def comment(self, key: str) -> str | None:
        """Give the value of the comment `# key = value`. It is "" for a bare `# key`."""
        pairs = (comment.removeprefix("#").partition("=") for comment in self.comments)
        return next((value.strip() for name, _, value in pairs if name.strip().lower() == key), None)


def is_conllu(head: Head) -> bool:
    """Tell it by `# global.columns`, or by a first word with ten fields."""
    first = next((line for line in head.lines if COLUMNS.match(line) or line.lstrip()[0] != "#"), "")
    return bool(COLUMNS.match(first) or FIRST_ROW.match(first))


def read(path: Path, on_error: OnError = fail) -> Iterator[Sentence]:
    """Yield a file's sentences. If `on_error` returns, a malformed sentence is skipped."""
    return parse(stream_lines(path, translate_newlines=True), str(path), on_error)


def parse(lines: Iterable[str], source: str, on_error: OnError = fail) -> Iterator[Sentence]:
    columns: Sequence[str] = Row._fields
    comments, block = list[str](), list[str]()  # a block of comments alone goes with the next sentence
    for number, line in enumerate(chain(lines, [""]), start=1):
        if not block and (declared := COLUMNS.match(line)):
            columns = _columns(declared[1], f"{source}, line {number}")
        elif not block and _is_comment(line, columns):
            comments.append(line.strip())
        elif line.strip():
            block.append(line.removesuffix("\n"))
        elif block:
            first = number - len(block)
            try:
                yield Sentence(_rows(block, columns, source, first), tuple(comments), first)
            except UserError as error:
                on_error(error)
            comments, block = [], []


def _columns(declared: str, where: str) -> tuple[str, ...]:
    names = tuple(name.replace("postag", "pos") for name in declared.lower().split())  # UD 1 has UPOSTAG
    if "form" not in names or len(set(names)) < len(names):
        raise UserError(f"{where}: global.columns must name each column once, and FORM among them.")
    return names


def _is_comment(line: str, columns: Sequence[str]) -> bool:
    """Where no id comes first, a row may begin with a hashtag."""
    return line.lstrip().startswith("#" if columns[0] == "id" else "# ")


def _rows(lines: Sequence[str], columns: Sequence[str], source: str, first: int) -> tuple[Row, ...]:
    rows, words = list[Row](), 0

    def fault(index: int, message: str) -> UserError:
        return UserError(f"{source}, line {first + index}: {message}")

    for index, line in enumerate(lines):
        try:
            rows.append(row := _row(line, columns, words + 1))
        except UserError as error:
            raise fault(index, str(error)) from None
        words += row.is_word
    if not words:
        raise fault(0, "the sentence has no words, whose ids are 1, 2 and so on.")
    for index, row in enumerate(rows):
        start, _, last = row.id.partition("-")
        if last and not 1 <= int(start) <= int(last) <= words:
            advice = "Give the ids of its first word and its last."
            raise fault(index, f"the range {row.id} does not fit the sentence's {words} words. {advice}")
    return tuple(rows)


def _row(line: str, columns: Sequence[str], next_word: int) -> Row:
    if _is_comment(line, columns):
        raise UserError("a comment follows a word. Put a blank line between sentences.")
    size = len(columns)
    cells = [cell.strip() for cell in line.split("\t" if "\t" in line or size == 1 else None)]
    if len(cells) < size or any(cells[size:]):
        raise UserError(
            f"expected the {size} tab-separated fields of CoNLL-U, but found {len(cells)} in {line[:60]!r}. "
            "Write _ in an empty field, begin a comment with #, and name other columns in # global.columns."
        )
    if columns != Row._fields:
        named = {"id": str(next_word)} | dict(zip(columns, cells, strict=False))
        cells = [named.get(name, "") for name in Row._fields]
    row = Row(*[cell or EMPTY for cell in cells[: len(Row._fields)]])
    if not ID.fullmatch(row.id):
        raise UserError(
            f"the id is {row.id!r}. It must be a word's number such as 3, a range such as 3-4, "
            "or an empty node such as 3.1. Begin a comment or a header with #."
        )
    if row.is_word and int(row.id) != next_word:
        raise UserError(
            f"the word's id is {row.id}, where {next_word} should follow. "
            "Number each sentence's words from 1, and put a blank line between sentences."
        )
    return row


def sentences_of(document: str, text: str, sentences: Iterable[Sequence[Bounds]]) -> Iterator[Sentence]:
    """Make the sentences of a raw text from their tokens' offsets. A sent_id may have no space or slash."""
    name = one_spacing(document)
    for number, tokens in enumerate(sentences, start=1):
        rows = (
            Row(
                str(n),
                one_spacing(text[start:stop]),
                misc=NO_SPACE if text[stop : stop + 1].strip() else EMPTY,
            )
            for n, (start, stop) in enumerate(tokens, start=1)
        )
        opening = [f"# newdoc id = {name}"] if number == 1 else []
        sent_id = f"{re.sub('[ /]', '_', name)}-{number}"
        own = one_spacing(text[tokens[0][0] : tokens[-1][1]])
        yield Sentence(tuple(rows), (*opening, f"# sent_id = {sent_id}", f"# text = {own}"))


def to_text(sentence: Sentence) -> str:
    """Give a sentence's lines and the blank line after them. No comment or field may hold a line break."""
    return "\n".join([*sentence.comments, *map("\t".join, sentence.rows)]) + "\n\n"


def write(path: Path, sentences: Iterable[Sentence]) -> None:
    is_plus = plain_name(path).suffix.lower() in PLUS_SUFFIXES
    header = f"# global.columns = {' '.join(Row._fields).upper()}\n" * is_plus
    write_text(path, chain([header], map(to_text, sentences)), ".conllu")


FORMAT = Format[Any]("conllu", SUFFIXES, is_conllu, read, write, has_columns=False)
