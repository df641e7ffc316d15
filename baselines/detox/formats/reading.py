"""Comments, with or without references: a table, MERA's JSON, or plain lines."""

import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from baselines.core.errors import OnError, UserError, fail, place
from baselines.core.files.tables import find_column, is_binary_table, names_table, read_table
from baselines.core.ids import StreamedIds, json_id
from baselines.core.interfaces import Examples
from baselines.core.reading import stream_lines, unpacked_name
from baselines.core.records import is_jsonl, read_json_records
from baselines.core.writing import write_jsonl
from baselines.detox.comments import PLACEHOLDER, Comment, Comments, Rewrite, texts_of

# RUSSE's, the Hub's ParaDetox, and TextDetox
OWN_COLUMNS = ("toxic_comment", "ru_toxic_comment", "en_toxic_comment", "toxic_sentence")
# MERA's and ParaDetox's headers are ordinary words (`toxic` often heads labels), so they count only in pairs.
PLAIN_COLUMNS = {"inputs": ("instruction", "outputs"), "toxic": ("neutral", "neutral1", "neutral_comment1")}
SOURCE_COLUMNS = (*OWN_COLUMNS, *PLAIN_COLUMNS)
REFERENCE_COLUMN = re.compile(r"(?:(?:ru_|en_)?neutral(?:_comment|_sentence)?|outputs)_?(\d{0,9})")


class Row(NamedTuple):
    where: str
    id: str | None
    text: str
    references: tuple[str, ...] = ()
    instruction: str = ""


def read_comments(path: Path) -> Comments:
    rows = list(stream(path))
    gold: dict[str, Rewrite] = {comment.id: references for comment, references in rows if references}
    return Examples(with_repeats(comment for comment, _ in rows), gold)


def with_repeats(comments: Iterable[Comment]) -> list[Comment]:
    """Point each comment to the first one that has its text."""
    marked, first_ids = [], dict[str, str]()
    for comment in comments:
        marked.append(replace(comment, repeats=first_ids.get(comment.text, "")))
        first_ids.setdefault(comment.text, comment.id)
    return marked


def is_json(path: Path) -> bool:
    return not is_binary_table(path) and is_jsonl(path)


def stream(path: Path) -> Iterator[tuple[Comment, tuple[str, ...]]]:
    """Yield each comment with its references. Rows with no ids are numbered from 0, as MERA numbers them."""
    if is_json(path):
        rows: Iterable[Row] = (_row(where, record) for where, record in mera_records(path))
    elif column := source_column(path):
        rows = (_row(where, cells) for where, cells in read_table(path, [column]))
    else:
        rows = (Row(place(path, n), None, line) for n, line in enumerate(_plain_lines(path), start=1))
    with closing(StreamedIds()) as ids:
        for number, row in enumerate(rows):
            ids.add(id := row.id or str(number), row.where)
            if row.instruction and PLACEHOLDER not in row.instruction:
                raise UserError(
                    f"{row.where}: the instruction lacks {PLACEHOLDER}. Put it where the text goes."
                )
            yield Comment(id, row.text, row.instruction), row.references


def write_comments(path: Path, examples: Comments) -> None:
    def record(comment: Comment) -> dict[str, str]:
        references = enumerate(texts_of(examples.gold.get(comment.id, ())), start=1)
        instruction = {"instruction": comment.instruction} if comment.instruction else {}
        numbered = {f"neutral_comment{number}": text for number, text in references}
        return {"id": comment.id, "toxic_comment": comment.text, **instruction, **numbered}

    write_jsonl(path, map(record, examples.inputs))


def source_column(path: Path) -> str | None:
    """Name the column of comments, or give None for a file of plain lines."""
    plain = [name for name, partners in PLAIN_COLUMNS.items() if find_column(path, partners)]
    if (column := find_column(path, [*OWN_COLUMNS, *plain])) or not names_table(unpacked_name(path)):
        return column
    raise UserError(
        f"{path} has no header with the column toxic_comment. Add one, with neutral_comment1 for a "
        "rewrite. To predict, text_column= may name another column.\n"
        "If it is one text a line, with no quotes added by a spreadsheet, name it .txt."
    )


def reference_columns(names: Iterable[str]) -> list[str]:
    numbered = [(int(match[1] or 0), name) for name in names if (match := REFERENCE_COLUMN.fullmatch(name))]
    return [name for _, name in sorted(numbered)]


def _plain_lines(path: Path) -> Iterator[str]:
    """An empty line counts as a comment, unless only empty lines follow it."""
    blanks = 0
    for line in stream_lines(path, translate_newlines=True):
        if line.strip():
            yield from [*[""] * blanks, line.removesuffix("\n")]
        blanks = 0 if line.strip() else blanks + 1


def mera_records(path: Path, on_error: OnError = fail) -> Iterator[tuple[str, dict[str, Any]]]:
    for where, record in read_json_records(path, on_error):
        value: Any = record
        for key in ("data", "test"):
            value = value[key] if isinstance(value, dict) and key in value else value
        if isinstance(value, list):
            yield from ((f"{path}, record {number}", inner) for number, inner in enumerate(value, start=1))
        else:
            yield where, record


def mera_id(record: dict[str, Any], where: str) -> str | None:
    holder = record["meta"] if isinstance(record.get("meta"), dict) else record
    return json_id(holder["id"], where) if "id" in holder else None


def _row(where: str, record: dict[str, Any]) -> Row:
    source = next((key for key in SOURCE_COLUMNS if key in record), None)
    if source is None:
        raise UserError(f'{where}: the record has no "inputs". Give the toxic comment under that key.')
    text, instruction, *references = (
        text_of(record, key, where) for key in (source, "instruction", *reference_columns(record))
    )
    return Row(where, mera_id(record, where), text, tuple(filter(None, references)), instruction)


def text_of(record: dict[str, Any], key: str, where: str) -> str:
    value = record.get(key)
    if not isinstance(value, str | None):
        raise UserError(f'{where}: "{key}" is not text. Write it as one string, in quotes.')
    return tidy(value or "")


def tidy(text: str) -> str:
    return text.replace("\r\n", "\n").strip()
