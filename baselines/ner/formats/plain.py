"""Plain text: a .txt file is one document, and a folder has one in each such file."""

from collections.abc import Callable, Iterator
from pathlib import Path

from baselines.core.errors import UserError, some
from baselines.core.ids import Ids, file_id
from baselines.core.reading import plain_name, read_text
from baselines.ner.formats import folders
from baselines.ner.spans import Document


def names_text(path: Path) -> bool:
    return plain_name(path).suffix.lower() == ".txt"


def read_file(path: Path) -> Document:
    return Document(file_id(plain_name(path).stem, path), read_text(path))


def read_folder(folder: Path, is_plain: Callable[[Path], bool]) -> Iterator[Document]:
    """A document's id is its path within the folder, without the suffix."""
    ids, contents = Ids(), folders.contents(folder)
    files = [path for path in contents if names_text(path) and not path.is_dir()]
    folders.warn_of_unread(folder, contents, set(files), ".txt")
    if others := [str(file) for file in files if not is_plain(file)]:
        raise UserError(
            f"{some(others, show=str)} holds a table, JSON or CoNLL, but every file in a folder is read as "
            "plain text. Name that file itself, or move it out of the folder."
        )
    for file in files:
        id = file_id(plain_name(file).relative_to(folder).with_suffix("").as_posix(), folder)
        ids.add(id, str(file))
        yield Document(id, read_text(file))
