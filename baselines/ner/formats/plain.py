"""Plain text: a .txt file is one document, and a folder has one in each such file."""

import logging
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from baselines.core.errors import UserError, some
from baselines.core.ids import file_id
from baselines.core.reading import CLUTTER, plain_name, read_text
from baselines.ner.formats.raw import RawDocument

log = logging.getLogger(__name__)


def read(path: Path, is_plain: Callable[[Path], bool]) -> Iterator[RawDocument]:
    if not path.is_dir():
        yield RawDocument(str(path), read_text(path), id=id_in(path.parent, path))
        return
    found = contents(path)
    files = [file for file in found if plain_name(file).suffix.lower() == ".txt" and not file.is_dir()]
    warn_of_unread(path, set(found) - set(files), ".txt")
    if others := [str(file) for file in files if not is_plain(file)]:
        raise UserError(
            f"{some(others, show=str)} holds a table, JSON or CoNLL, but every file in a folder is read as "
            "plain text. Name that file itself, or move it out. If it is plain text, add read_as=text."
        )
    yield from (RawDocument(str(file), read_text(file), id=id_in(path, file)) for file in files)


def id_in(folder: Path, file: Path) -> str:
    """A document's id is its path within the folder, without the suffix."""
    return file_id(plain_name(file).relative_to(folder).with_suffix("").as_posix(), folder)


def contents(folder: Path) -> list[Path]:
    """Leave out hidden files. A link to a folder is listed but not followed: it may lead in a circle."""
    found = (path for path in sorted(folder.rglob("*")) if path.is_symlink() or not path.is_dir())
    return [path for path in found if not CLUTTER.search(path.relative_to(folder).as_posix())]


def warn_of_unread(folder: Path, unread: Iterable[Path], kinds: str) -> None:
    if names := sorted(path.relative_to(folder).as_posix() for path in unread):
        log.warning(
            "%s: left out %s. In a folder, only %s files are read.", folder, some(names, 5, str), kinds
        )
