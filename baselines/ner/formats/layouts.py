"""The columns of a CoNLL file: those that a header or a setting names, or else those of a usual layout."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import groupby, islice, pairwise
from pathlib import Path
from typing import NamedTuple

from baselines.core.errors import UserError, place, some
from baselines.core.files.cells import as_text
from baselines.core.files.columns import PREDICTION, Roles, assign, names_for, needed_names
from baselines.core.files.formats import Head, names_table
from baselines.core.files.source import Source
from baselines.core.files.tables import MAX_TITLE_LINES, column_names, has_header, is_binary_table, open_table
from baselines.core.reading import stream_lines
from baselines.ner import bio
from baselines.ner.formats import roles
from baselines.ner.splitting import UNSPACED

ROLES: Roles = {**roles.ROLES, "token": [*roles.ROLES["token"], "text"]}
SUFFIXES = (".conll", ".conll03", ".conll2003", ".bio", ".iob", ".iob2")
DOCUMENT_START = "-DOCSTART-"
GROUP = re.compile(r"(sent|doc)(ence|ument)?(_?(#|id|idx|index|no|num|number))?")
CONLLU_PLUS = re.compile(r"#\s*global\.columns\s*=(.*)")
CHUNK = re.compile(r"[BIES]-(NP|VP|PP)")  # CoNLL-2003 has a column of these before the entities
QUOTED = re.compile(r'"((?:[^"]|"")++)"')
TOP_LINES, MAX_COLUMNS, MAX_CHINESE_WORD = 500, 50, 4
CODE = re.compile(r"[!-`{-~]*")  # as a part of speech is: ASCII, with no small letters
USUAL_TAG = re.compile(r"[BIES]-[A-Z_]{2,}")

Cells = Sequence[str]


class Layout(NamedTuple):
    token: int | None  # None if the file has tags alone
    tags: Sequence[int]  # several if spans nest
    groups: Sequence[int]  # columns that name a token's sentence or document
    tag_ends_line: bool = False  # then a type may have spaces, even where spaces separate the columns


class Top:
    """The first lines of a file of columns."""

    def __init__(self, path: Path) -> None:
        self.path, self.separator = Source.of(path), _separator(Head(path))
        lines = [cells for _, cells in islice(self.lines(), TOP_LINES)]
        self.comments = [cells for cells in lines if self.is_comment(cells)]
        lines = [cells for cells in lines if not (self.is_comment(cells) or DOCUMENT_START in cells)]
        self.header, start = self._header(lines)
        self.has_title = start > 0
        self.blocks = sum(is_filled for is_filled, _ in groupby(lines[start:], any))  # between empty lines
        self.rows = list(filter(any, lines[start:]))
        width = len(self.header) or sorted(map(len, self.rows or [()]))[len(self.rows) // 2]
        self.columns = [[cell(row, n) for row in self.rows] for n in range(min(width, MAX_COLUMNS))]

    def lines(self) -> Iterator[tuple[str, Cells]]:
        """Yield the place and the cells of every line of the file."""
        if is_binary_table(self.path):
            yield from _table_lines(self.path)
            return
        for number, line in enumerate(stream_lines(self.path, translate_newlines=True), start=1):
            bare = line.removeprefix("\ufeff").removesuffix("\n")  # files get joined
            yield place(self.path, number), _cells(bare, self.separator)

    def is_comment(self, cells: Cells) -> bool:
        """Tell a comment from a line whose token is #."""
        is_hash = cell(cells, 0) == "#" and len(cells) > 1 and self.separator in " \t"
        if not (is_hash or cell(cells, 0).startswith("# ")):
            return False
        return not any(value == "_" or bio.TAG.fullmatch(value) for value in [*cells[1:2], cells[-1]])

    def named(self, *wanted: str) -> list[int]:
        """Give the header's columns that may have these roles."""
        names = [name for role in wanted for name in names_for(self.path, ROLES, role)]
        return [self.header.index(name) for name in dict.fromkeys(names) if name in self.header]

    def _header(self, lines: Sequence[Cells]) -> tuple[list[str], int]:
        """Give the columns' names, if there are any, and the number of lines before the tokens."""
        if self.comments and (declared := CONLLU_PLUS.match(" ".join(self.comments[0]))):
            return [name.rpartition(":")[2] for name in column_names(declared[1].split())], 0
        tokens, texts, tags = (set(names_for(self.path, ROLES, r)) for r in ("token", "text", "gold"))
        tags |= set(names_for(self.path, ROLES, PREDICTION))
        is_first = True  # of the lines that are wider than a title
        for number, cells in enumerate(lines[: MAX_TITLE_LINES + 1]):
            names, is_wide = column_names(cells), sum(map(bool, cells)) > 1
            has_tags = any(name in tags or roles.LAYER.fullmatch(name) for name in names)
            # Elsewhere, one such word alone is a token.
            may_open = is_first and (is_wide or (number == 0 and names_table(self.path)))
            has_role = has_tags or not (tokens | texts).isdisjoint(names)
            is_header = (may_open and has_role) or (has_tags and tokens.intersection(names))
            if is_header and not any(map(bio.TAG.fullmatch, cells)):
                return names, number + 1
            is_first = is_first and not is_wide
        return [], 0


@lru_cache(1)  # the test of a table asks too
def fits(head: Head) -> bool:
    top = Top(head.path)
    if not top.header:
        if head.suffix in SUFFIXES or any(map(str.isdecimal, head.path.columns.values())):
            return True
        return may_be_conll(top) and (head.suffix != ".txt" or _is_no_prose(top))
    if not (tokens := top.named("token")):
        return len(top.header) == 1 and bio.look_like_tags(top.columns[0])
    words, tags = top.columns[tokens[0]], [top.columns[n] for n in top.named("gold", PREDICTION)]
    if any(len(word) > 2 and word.startswith("[") for word in words[:1]):  # a row has a list of tokens
        return False
    if any(bio.is_prefixed(value) for column in tags for value in column):
        return True
    has_outside = any(bio.OUTSIDE in column for column in tags)
    columns = dict(zip(top.header, top.columns, strict=False))
    groups = {name for name, column in columns.items() if name.startswith("sent") and _are_runs(column)}
    if top.header[tokens[0]] == "text" and "token" not in head.path.columns:  # the usual name for documents
        return bool(has_outside or groups) and not any(" " in word for word in words)
    texts = {top.header[n] for n in top.named("text")} - {*groups, top.header[tokens[0]]}
    return has_outside or (not texts and (names_table(head.path) or top.separator == "\t"))


def may_be_conll(top: Top) -> bool:
    """Tell by the values of a file with no header. Amid words, B-52 is a tag only if other lines have O."""
    tagged = list(filter(bio.look_like_tags, top.columns[1:] or top.columns))
    if top.separator != "\t" and not names_table(top.path):
        tagged = [column for column in tagged if column is top.columns[-1] or _is_bio(column)]
    return not top.header and (bool(tagged) or _is_untagged(top))


def _is_bio(column: Cells) -> bool:
    return bio.OUTSIDE in column and any(map(bio.is_prefixed, column))


def _is_no_prose(top: Top) -> bool:
    """Only the tokens are kept, so every other column must be known to hold no words of a text."""
    if any(_is_bio(column) and all(map(bio.TAG.fullmatch, column)) for column in top.columns):
        return True
    if len(set(map(len, top.rows))) > 1:
        return False
    is_numbered = all(b in ("0", "1") or b == str(int(a) + 1) for a, b in pairwise(["0", *top.columns[0]]))
    others = top.columns[1 + is_numbered :]
    if not (others and bio.look_like_tags(tags := others[-1])):
        return all(set(column) == {"_"} for column in others)
    has_codes = top.separator == "\t" or all(CODE.fullmatch(v) for column in others[:-1] for v in column)
    return has_codes and (bio.outside_in(tags) in tags or all(map(USUAL_TAG.fullmatch, tags)))


def _is_untagged(top: Top) -> bool:
    """A blind test file has single words, in the same columns, in sentences. Prose may have those too."""
    cells = [value for row in top.rows for value in row]
    has_sentences = (top.blocks > 1 or top.comments) and len(top.rows) > top.blocks
    if not has_sentences or len(set(map(len, top.rows))) != 1 or top.separator in ",;":
        return False
    is_prose = any(" " in value or len(UNSPACED.findall(value)) > MAX_CHINESE_WORD for value in cells)
    has_fillers = len(top.columns) > 1 and not {"_", "0"}.isdisjoint(top.columns[-1])
    return not is_prose and (top.separator == "\t" or has_fillers or names_table(top.path))


def has_both_sides(path: Path) -> bool:
    """Tell whether the gold and the predictions have columns of their own."""
    top = Top(path)
    gold, predicted = (set(_token_and_tags(top, role)[1]) for role in ("gold", PREDICTION))
    return bool(gold and predicted) and gold.isdisjoint(predicted)


def _token_and_tags(top: Top, role: str | None) -> tuple[list[int], list[int]]:
    token, tags = _numbered(top, "token"), _numbered(top, role)
    is_named = role == PREDICTION and role in top.path.columns
    if top.header:
        found = assign(top.path, top.header, {r: ROLES[r] for r in ("token", role) if r})
        token = token or [top.header.index(found["token"])] if "token" in found else token
        if role and not tags:
            layers = roles.with_layers(found.get(role), () if is_named else top.header)
            tags = list(map(top.header.index, layers))
    else:
        is_tags_alone = role == PREDICTION and len(top.columns) == 1
        words = (n for n, column in enumerate(top.columns) if _may_be_tokens(column))
        token = token or ([] if is_tags_alone else [next(words, 0)])
        if role and not tags and not is_named:
            tags = _usual_tags(top, token[0], role) if token else [0]
    return token, tags


def find_layout(top: Top, role: str | None) -> Layout:
    """`role` says whose tags are wanted, if any are."""
    token, tags = _token_and_tags(top, role)
    if (role and not tags) or (not token and role != PREDICTION):
        missing = role if role and not tags else "token"
        raise UserError(
            f"{top.path} has no column for the {missing}. Write a token and a tag, such as B-PER or O, on "
            f"each line, or name the column with columns.{missing}=. See docs/ner-files.md."
        )
    groups = [n for n, name in enumerate(top.header) if GROUP.fullmatch(name)]
    ids = top.named("id") if top.header else range(token[0] if token else 0)
    groups = groups or [n for n in ids if top.blocks == 1 and _are_runs(top.columns[n])]
    is_open = top.separator == " " and len(tags) == 1 and role not in top.path.columns
    # If other columns follow an O, they follow every tag.
    is_open = is_open and not any(row[tags[0] : -1][:1] == [bio.OUTSIDE] for row in top.rows)
    return Layout(token[0] if token else None, tags, groups, is_open and not top.header[tags[0] + 1 :])


def _numbered(top: Top, role: str | None) -> list[int]:
    name = top.path.columns.get(role or "", "")
    if not name.isdecimal() or name in top.header:
        return []
    if not 1 <= int(name) <= len(top.columns):
        raise UserError(f"columns.{role}={name}, but {top.path} has the columns 1 to {len(top.columns)}.")
    return [int(name) - 1]


def _may_be_tokens(column: Cells) -> bool:
    """Numbers and ids may come before the tokens."""
    are_ids = all(re.search(r"\d|^$", value) for value in column) or len(column) > len(set(column)) == 1
    return not are_ids and not all(map(bio.TAG.fullmatch, column))


def _are_runs(column: Cells) -> bool:
    """Tell whether neighbours share a value that then never comes back, as the number of a sentence."""
    filled = list(filter(None, column))
    return len(list(groupby(filled))) == len(set(filled)) < len(column)


def _usual_tags(top: Top, token: int, role: str) -> list[int]:
    others = {n: column for n, column in enumerate(top.columns) if n != token}
    entities = {n: column for n, column in others.items() if not any(map(CHUNK.fullmatch, column))}
    tagged = _with_tags(entities, token) or _with_tags(others, token)
    if len(tagged) < 2:
        return tagged or [n for n in others if n > token][-1:]
    # GermEval numbers the tokens, under a comment with the sentence's source, and has two layers.
    has_sources = top.separator == "\t" and any(comment[0] == "#" for comment in top.comments)
    if has_sources and token == 1 and len(tagged) in (2, 4):
        return tagged[-2:] if role == PREDICTION else tagged[:2]
    # Nested spans look like conlleval's input, but a file that is scored alone must hold its gold.
    if top.path.is_scored_alone and tagged == [len(top.columns) - 2, len(top.columns) - 1]:
        return [tagged[role == PREDICTION]]
    raise UserError(
        f"{top.path}: the columns {some([str(n + 1) for n in tagged], show=str)} all hold tags. Choose, "
        f"as in columns.{role}={tagged[-(role == PREDICTION)] + 1}. Or add a header that names the words "
        "token, and the tags either tag and prediction, or layer1 and layer2 if they are nested spans."
    )


def _with_tags(columns: dict[int, list[str]], token: int) -> list[int]:
    """List every column that may hold tags, so that a second one is never passed over."""
    found = [n for n, c in columns.items() if set(c) == {"O"} or any(v[:2] in ("B-", "I-") for v in c)]
    found += [n for n, column in columns.items() if n > max([token, *found]) and bio.OUTSIDE in column]
    return found or [n for n, column in columns.items() if n > token and "0" in column]


def _separator(head: Head) -> str:
    lines = [line for line in head.lines if not line.startswith("# ") and DOCUMENT_START not in line]
    usual = (mark for mark in "\t;," if 2 * sum(mark in line for line in lines) > len(lines))
    return next(usual, " " if lines else ",")


def _cells(line: str, separator: str) -> list[str]:
    """A lone quote is a token, so no cell runs on into the next line."""
    if separator == " ":
        return re.findall("[^ \t]+", line)
    cells = line.split(separator)
    if '"' in line and separator == "\t":  # a spreadsheet quotes a cell with a quote or a comma, and R all
        quoted = [QUOTED.fullmatch(value) for value in cells]
        cells = [
            match[1].replace('""', '"') if match and (all(quoted) or re.search('[",;]', match[1])) else value
            for match, value in zip(quoted, cells, strict=True)
        ]
    elif '"' in line:
        with suppress(csv.Error):
            cells = next(csv.reader([line], delimiter=separator, strict=True), [])
    return [value.strip(" ") for value in cells]


def _table_lines(path: Path) -> Iterator[tuple[str, Cells]]:
    if has_header(path, needed := needed_names(path, ROLES, ["token"])):
        header, rows, last = *open_table(path, needed), 0
        yield str(path), header
        for where, cells in rows:
            if (number := int(where.rpartition(" ")[2])) > last + 1 > 1:  # empty rows were left out
                yield where, []
            yield where, [as_text(value).strip() for value in cells]
            last = number


def cell(cells: Cells, column: int) -> str:
    return cells[column] if column < len(cells) else ""
