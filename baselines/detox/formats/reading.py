"""Comments, with or without references: a table, JSON records, or plain lines."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from baselines.core.errors import UserError, fail, place
from baselines.core.files.cells import as_text
from baselines.core.files.columns import (
    JSON,
    PREDICTION,
    ReadRows,
    Row,
    assign,
    columns_of,
    names_for,
    prediction_names,
    table_format,
    with_ids,
)
from baselines.core.files.formats import JSON_SUFFIXES, TABLE_SUFFIXES, Format, Head, format_of, is_json
from baselines.core.interfaces import Examples
from baselines.core.reading import stream_lines
from baselines.core.writing import write_jsonl
from baselines.detox.comments import PLACEHOLDER, Comment, Comments, Rewrite, texts_of
from baselines.detox.formats import mera

# The names are those of RUSSE, ParaDetox, TextDetox and MERA.
COMMENT = ("toxic_comment", "ru_toxic_comment", "en_toxic_comment", "toxic_sentence")
FIRST_REFERENCE = (
    *("neutral_comment", "ru_neutral_comment", "en_neutral_comment", "neutral_sentence", "neutral"),
    *("outputs", "neutral_comment1", "neutral_comment_1", "neutral1"),
)
REFERENCE = re.compile(r"(?:(?:ru_|en_)?neutral(?:_comment|_sentence)?|outputs)_?(\d{0,9})")
INPUT_ROLES = {"id": ["id"], "text": [*COMMENT, "inputs", "text toxic"], "instruction": ["instruction"]}
ROLES = INPUT_ROLES | {
    "gold": FIRST_REFERENCE,
    PREDICTION: [
        *("predicted_predicted_prediction", "predicted_prediction"),  # beside a user's own `prediction`
        *prediction_names("prediction", "output rewrite", *FIRST_REFERENCE),
    ],
}
TABLE = table_format(ROLES)


def _is_table(head: Head) -> bool:
    """ParaDetox heads its comments `toxic`, but most tables keep labels there, beside the comments."""
    if not (TABLE.fits and TABLE.fits(head)):
        return False
    columns = tuple(filter(None, columns_of(head.path, ROLES)))
    found = assign(head.path, columns, INPUT_ROLES)
    others = set(columns) - {*found.values(), *names_for(head.path, ROLES, PREDICTION)}
    if found.get("text") == "toxic" and others and not ("text" in head.path.columns or _references(columns)):
        raise UserError(
            f"{head.path} has no header with the column toxic_comment, and its column toxic may hold labels. "
            "Name the column of the comments with text_column=."
        )
    return True


def _is_lines(head: Head) -> bool:
    """Systems give their lines any suffix, or none."""
    return not (head.suffix in (*TABLE_SUFFIXES, *JSON_SUFFIXES) or is_json(head) or _is_table(head))


def _line_rows(path: Path, *_: object) -> Iterator[Row]:
    """An empty line counts as a comment, unless only empty lines follow it."""
    waiting, columns = [], {"text": "text"}
    for number, line in enumerate(stream_lines(path, translate_newlines=True), start=1):
        waiting.append(Row(place(path, number), {"text": line}, columns))
        if line.strip():
            yield from waiting
            waiting.clear()


LINES = Format[ReadRows]("lines", (".txt",), _is_lines, _line_rows, has_columns=False)
MERA = Format[ReadRows]("mera", (), None, partial(mera.read, split="test"))
FORMATS = (replace(TABLE, fits=_is_table), replace(JSON, read=mera.read), MERA, LINES)


def for_test(format: Format[ReadRows]) -> Format[ReadRows]:
    """Give the format for a file that is known to be for the test split, though it may hold others too."""
    return MERA if format.name == JSON.name else format


def read_comments(path: Path) -> Comments:
    rows = list(stream(path))
    gold: dict[str, Rewrite] = {comment.id: references for comment, references in rows if references}
    return Examples(with_repeats(comment for comment, _ in rows), gold)


def with_repeats(comments: Iterable[Comment]) -> list[Comment]:
    """Point each comment to the first one that has its text."""
    marked, first_ids = [], dict[str, str]()
    for comment in comments:
        repeats = first_ids.get(comment.text, "")
        marked.append(comment if repeats == comment.repeats else replace(comment, repeats=repeats))
        first_ids.setdefault(comment.text, comment.id)
    return marked


def stream(path: Path) -> Iterator[tuple[Comment, tuple[str, ...]]]:
    """Yield each comment with its references. Rows with no ids are numbered from 0, as MERA numbers them."""
    roles = INPUT_ROLES | {"gold": ()}  # the one that the user names, in the place of all the numbered ones
    read = partial(format_of(path, FORMATS).read, path, roles, ["text"], fail)
    for id, row in with_ids(read, path, first_number=0):
        text, instruction = (text_in(row, row.columns.get(role)) for role in ("text", "instruction"))
        if instruction and PLACEHOLDER not in instruction:
            raise UserError(f"{row.where}: the instruction lacks {PLACEHOLDER}. Put it where the text goes.")
        names = [row.columns["gold"]] if row.has("gold") else _references(tuple(row.cells))
        references = (text_in(row, name) for name in names if name != row.columns["text"])
        yield Comment(id, text, instruction, file_ids=row.other_ids), tuple(filter(None, references))


@cache
def _references(columns: tuple[str, ...]) -> list[str]:
    numbered = [(int(found[1] or 0), name) for name in columns if (found := REFERENCE.fullmatch(name))]
    return [name for _, name in sorted(numbered)]


def text_in(row: Row, column: str | None) -> str:
    """A spreadsheet may keep a text as a number, but JSON may not."""
    value = row.cells[column] if column else None
    if isinstance(value, list | dict) or (row.is_json and not isinstance(value, str | None)):
        raise UserError(f'{row.where}: "{column}" is not text. Write it as one string, in quotes.')
    return tidy(as_text(value))


def tidy(text: str) -> str:
    return text.replace("\r\n", "\n").strip()


def write_comments(path: Path, examples: Comments) -> None:
    def record(comment: Comment) -> dict[str, str]:
        references = enumerate(texts_of(examples.gold.get(comment.id, ())), start=1)
        instruction = {"instruction": comment.instruction} if comment.instruction else {}
        numbered = {f"neutral_comment{number}": text for number, text in references}
        return {"id": comment.id, "toxic_comment": comment.text, **instruction, **numbered}

    write_jsonl(path, map(record, examples.inputs))
