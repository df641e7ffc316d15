"""Plain text: a file is one text, and a folder has one in each .txt file."""

import logging
from collections.abc import Iterator
from pathlib import Path

from baselines.core.errors import some
from baselines.core.ids import Ids, file_id
from baselines.core.reading import CLUTTER, plain_name, read_text
from baselines.segmentation.segments import Text

log = logging.getLogger(__name__)


def read_file(path: Path) -> Text:
    return Text(file_id(plain_name(path).stem, path), read_text(path))


def read_folder(folder: Path) -> Iterator[Text]:
    """A text's id is its path within the folder, without the suffix."""
    ids, unread = Ids(), []
    for file in sorted(filter(Path.is_file, folder.rglob("*"))):
        name = file.relative_to(folder)
        if CLUTTER.search(name.as_posix()):
            continue
        if plain_name(name).suffix.lower() == ".txt":
            ids.add(id := file_id(plain_name(name).with_suffix("").as_posix(), folder), str(file))
            yield Text(id, read_text(file))
        else:
            unread.append(name.as_posix())
    if unread:
        log.warning("%s: left out %s. In a folder, only .txt files are read.", folder, some(unread, show=str))
