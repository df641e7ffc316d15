"""The inputs of a task that takes raw text: a file of prose, a folder of them, lines, rows or CoNLL-U."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from baselines.core.errors import UserError, some
from baselines.core.files.columns import JSON, TEXTS, ReadRows, Roles, Row, table_format, with_ids
from baselines.core.files.formats import HEAD_LINES, Format, Head
from baselines.core.files.source import Source
from baselines.core.ids import Ids, RowNumber, file_id
from baselines.core.reading import CLUTTER, paths_below, plain_name, read_lines, read_text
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

    return *formats, Format(name, (".txt",), fits, read, has_columns=False)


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


def contents(folder: Path) -> list[Path]:
    """Leave out hidden files. A link to a folder is listed but not followed: it may lead in a circle."""
    found = (path for path in paths_below(folder) if path.is_symlink() or not path.is_dir())
    return [path for path in found if not CLUTTER.search(path.relative_to(folder).as_posix())]


def warn_of_unread(folder: Path, unread: Iterable[Path], kinds: str) -> None:
    if names := sorted(path.relative_to(folder).as_posix() for path in unread):
        log.warning("%s: left out %s. Only its %s files are read.", folder, some(names, 5, str), kinds)


def files_in(folder: Path, *choices: Sequence[str]) -> dict[str, Path]:
    """Give the files with the first choice of suffixes that any file has, by their paths in the folder."""
    suffixes = {path: "" if path.is_dir() else plain_name(path).suffix.lower() for path in contents(folder)}
    chosen = next((choice for choice in choices if set(choice) & set(suffixes.values())), choices[0])
    files = [path for path, suffix in suffixes.items() if suffix in chosen]
    warn_of_unread(folder, suffixes.keys() - files, chosen[0])
    return {file_id(file.relative_to(folder).as_posix(), folder): file for file in files}


def id_in(folder: Path, file: Path) -> str:
    """A text's id is its file's path within the folder, without the suffix."""
    return file_id(plain_name(file).relative_to(folder).with_suffix("").as_posix(), folder)


def text_files(path: Path) -> dict[str, Path]:
    """Give one file, or the .txt files of a folder, by the ids of their texts."""
    if not path.is_dir():
        return {id_in(path.parent, path): path}
    ids, files = Ids(), {}
    for file in files_in(path, [".txt"]).values():
        ids.add(id := id_in(path, file), str(file))
        files[id] = file
    return files


def _documents(path: Path) -> Iterator[Prose]:
    return (Prose(id, read_prose(file)) for id, file in text_files(path).items())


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
