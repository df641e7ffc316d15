"""The inputs of a task that takes raw text: a file of prose, a folder of them, lines, rows or CoNLL-U."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from baselines.core.errors import UserError, some
from baselines.core.files.columns import JSON, TEXTS, ReadRows, Roles, Row, table_format, with_ids
from baselines.core.files.formats import HEAD_LINES, Format, Head
from baselines.core.files.source import Source
from baselines.core.ids import Ids, RowNumber, file_id
from baselines.core.reading import CLUTTER, plain_name, read_lines, read_text
from baselines.corpora import conllu

FIRST_TOKEN = re.compile(r"1(\t.*){3}")  # a row of CoNLL, under whatever title

log = logging.getLogger(__name__)


class Prose(NamedTuple):
    id: str
    text: str
    row: Row | None = None


def or_else(formats: Sequence[Format[Any]], name: str, read: Any) -> Sequence[Format[Any]]:
    """Add a format of prose. Prose has no mark, so it is any file that the others neither fit nor name."""

    def fits(head: Head) -> bool:
        return not any(head.suffix in f.suffixes or (f.fits and f.fits(head)) for f in formats)

    return *formats, Format(name, (".txt",), fits, read)


def read_prose(path: Path, format: str = "text") -> str:
    """Refuse columns, unless `read_as=` insists. Their ids and tags would be taken for words."""
    text = read_text(path)
    lines = [line.strip() for line in text.split("\n", HEAD_LINES)[:HEAD_LINES]]
    rows = [line for line in lines if line and not line.startswith("#")]
    has_columns = any(map(FIRST_TOKEN.match, rows)) or (rows[1:] and all("\t" in row for row in rows))
    if has_columns and not Source.of(path).format:
        raise UserError(
            f"{path} has columns, but is neither CoNLL-U nor a table with a header. Name them on its first "
            f"line, as in `# global.columns = ID FORM UPOS`, or add read_as={format} if it is prose."
        )
    return text


def files_in(folder: Path, *choices: Sequence[str]) -> dict[str, Path]:
    """Give the files with the first choice of suffixes that any file has, by their paths in the folder."""
    files = {f.relative_to(folder).as_posix(): f for f in sorted(folder.rglob("*")) if f.is_file()}
    suffixes = {name: plain_name(f).suffix.lower() for name, f in files.items() if not CLUTTER.search(name)}
    chosen = next((choice for choice in choices if set(choice) & set(suffixes.values())), choices[0])
    if unread := [name for name, suffix in suffixes.items() if suffix not in chosen]:
        log.warning("%s: left out %s. Only its %s files are read.", folder, some(unread, show=str), chosen[0])
    return {file_id(name, folder): files[name] for name, suffix in suffixes.items() if suffix in chosen}


def _documents(path: Path) -> Iterator[Prose]:
    """A text's id is its file's name, or its path within the folder, without the suffix."""
    ids = Ids()
    for name, file in (files_in(path, [".txt"]) if path.is_dir() else {path.name: path}).items():
        ids.add(id := file_id(plain_name(Path(name)).with_suffix("").as_posix(), path.parent), str(file))
        yield Prose(id, read_prose(file))


def _lines(path: Path) -> Iterator[Prose]:
    return (Prose(RowNumber(number), line) for number, (_, line) in enumerate(read_lines(path), start=1))


def prose_in_rows(read: ReadRows, path: Path, roles: Roles = TEXTS, *required: str) -> Iterator[Prose]:
    for id, row in with_ids(lambda: read(path, roles, ["text", *required]), path):
        if row.is_json and not isinstance(row.get("text"), str):
            raise UserError(f'{row.where}: "{row.columns["text"]}" is no string. Put the text in quotes.')
        yield Prose(id, row.text("text"), row)


_ROWS: Sequence[Format[Any]] = (table_format(TEXTS, "text"), JSON)
_WITH_ROWS = [replace(format, read=partial(prose_in_rows, format.read)) for format in _ROWS]
# Each task takes what it needs of CoNLL-U's sentences. The other formats give `Prose`.
INPUTS = or_else([conllu.FORMAT, *_WITH_ROWS, Format("lines", (), None, _lines)], "text", _documents)
