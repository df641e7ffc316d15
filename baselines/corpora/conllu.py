"""CoNLL-U, the format of Universal Dependencies. Comments, ranges and empty nodes are kept as they are."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from baselines.core.errors import OnError, UserError, fail, place
from baselines.core.reading import stream_lines
from baselines.core.writing import write_text

EMPTY = "_"
NO_SPACE = "SpaceAfter=No"
ID = re.compile(r"[0-9]{1,9}([-.][0-9]{1,9})?")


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
    def is_range(self) -> bool:
        return "-" in self.id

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
            if row.is_range:
                covered = int(row.id.partition("-")[2])
            if row.is_range or (row.is_word and int(row.id) > covered):
                tokens.append(row)
        return tokens

    @property
    def text(self) -> str:
        """Give the comment `text`, or else the tokens joined as their `SpaceAfter` says."""
        return (
            self.comment("text") or "".join(row.form + " " * row.space_after for row in self.tokens).strip()
        )

    def comment(self, key: str) -> str | None:
        """Give the value of the comment `# key = value`. It is "" for a bare `# key`."""
        pairs = (comment.removeprefix("#").partition("=") for comment in self.comments)
        return next((value.strip() for name, _, value in pairs if name.strip().lower() == key), None)


def read(path: Path, on_error: OnError = fail) -> Iterator[Sentence]:
    """Yield a file's sentences. If `on_error` returns, a malformed sentence is skipped."""
    lines = enumerate((line.removesuffix("\n") for line in stream_lines(path, translate_newlines=True)), 1)
    comments: list[str] = []  # a block of comments alone goes with the next sentence
    for is_blank, group in groupby(lines, key=lambda numbered: not numbered[1].strip()):
        block = [] if is_blank else list(group)
        first = next(
            (n for n, (_, line) in enumerate(block) if not line.lstrip().startswith("#")), len(block)
        )
        comments += [line.strip() for _, line in block[:first]]
        if first < len(block):
            try:
                rows = _rows(block[first:], path)
            except UserError as error:
                on_error(error)
            else:
                yield Sentence(rows, tuple(comments), block[first][0])
            comments = []


def _rows(lines: Sequence[tuple[int, str]], path: Path) -> tuple[Row, ...]:
    rows, words = [], 0
    for number, line in lines:
        rows.append(row := _row(line, place(path, number)))
        words += row.is_word
        if row.is_word and int(row.id) != words:
            raise UserError(
                f"{place(path, number)}: the word's id is {row.id}, where {words} should follow. "
                "Number each sentence's words from 1, and put a blank line between sentences."
            )
    if not words:
        raise UserError(
            f"{place(path, lines[0][0])}: the sentence has no words, whose ids are 1, 2 and so on."
        )
    for (number, _), row in zip(lines, rows, strict=True):
        first, _, last = row.id.partition("-")
        if last and not 1 <= int(first) <= int(last) <= words:
            raise UserError(
                f"{place(path, number)}: the range {row.id} does not fit the sentence's {words} words. "
                "Give the ids of its first word and its last."
            )
    return tuple(rows)


def _row(line: str, where: str) -> Row:
    if line.lstrip().startswith("#"):
        raise UserError(f"{where}: a comment follows a word. Put a blank line between sentences.")
    cells = [cell.strip() for cell in line.split("\t" if "\t" in line else None)]
    size = len(Row._fields)
    if len(cells) < size or any(cells[size:]):
        raise UserError(
            f"{where}: expected the {size} tab-separated fields of CoNLL-U, but found {len(cells)} in "
            f"{line[:60]!r}. Write _ in an empty field, and begin a comment with #."
        )
    if not ID.fullmatch(cells[0]):
        raise UserError(
            f"{where}: the id is {cells[0]!r}. It must be a word's number such as 3, a range such as 3-4, "
            "or an empty node such as 3.1. Begin a comment or a header with #."
        )
    return Row(*(cell or EMPTY for cell in cells[:size]))


def comments_for(document: str, number: int, text: str) -> tuple[str, ...]:
    """Give the comments of a raw text's sentence, counted from 1. A sent_id may have no space or slash."""
    name = " ".join(document.split())
    opening = [f"# newdoc id = {name}"] if number == 1 else []
    return *opening, f"# sent_id = {re.sub('[ /]', '_', name)}-{number}", f"# text = {' '.join(text.split())}"


def to_text(sentence: Sentence) -> str:
    """Give a sentence's lines and the blank line after them. No comment or field may hold a line break."""
    lines = [*sentence.comments, *map("\t".join, sentence.rows)]
    return "\n".join(lines) + "\n\n"


def write(path: Path, sentences: Iterable[Sentence]) -> None:
    write_text(path, map(to_text, sentences), ".conllu")
