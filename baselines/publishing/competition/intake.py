"""Finding the predictions in what a team sent. The board and a bundle's scoring program both do it here."""

import os
import re
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError, without_warnings
from baselines.core.files import parquet, uploads
from baselines.core.files.uploads import Upload
from baselines.core.ids import Problems
from baselines.core.interfaces import Task
from baselines.core.reading import CLUTTER, file_to_read, unpacked_size

SPARE_FILES, FILES_PER_INPUT, MAX_NESTED_ARCHIVES = 1000, 10, 3
OTHER_ARCHIVE = re.compile(r"\.(rar|7z|tgz|tar(\.\w+)?)$", re.IGNORECASE)
PAPERWORK = re.compile(
    r"(readme|licen[cs]e|requirements|makefile|dockerfile)(?P<more>[_-][^.]*|\.\w\w)?(\.txt|\.rst)?"
    r"|.*\.(md|pdf|docx?|html|py|ipynb|sh|ya?ml|toml|log)",
    re.IGNORECASE,
)
SETTING = re.compile(r"\b(columns\.\w+|text_column|read_as|encoding)=")


class Intake:
    """`read` reads a file or a folder as the answers to `inputs`."""

    def __init__(
        self, task: Task[Any, Any], inputs: Sequence[Any], read: Callable[[Path], object], megabytes: float
    ) -> None:
        self._inputs, self._read, self._megabytes = inputs, read, megabytes
        self._reads_folders = bool(task.folder_formats)
        self._max_files = SPARE_FILES + FILES_PER_INPUT * len(inputs) * self._reads_folders

    def predictions_in(self, path: Path, scratch: Path, archives: int = MAX_NESTED_ARCHIVES) -> Path:
        """Give the file or the folder to read, past zips, outer folders, papers and code."""
        if path.is_dir():
            self._require_fit(files := _without_clutter(uploads.in_folder(path)))
            every = [file.name for file in files if file.open]
            names = [name for name in every if not PAPERWORK.fullmatch(Path(name).name)] or every
            inner = path / os.path.commonpath([Path(name).parent for name in names])
            if self._reads_folders and self.is_one(inner):
                return inner
            return self.predictions_in(path / file_to_read(names, "It"), scratch, archives)
        if OTHER_ARCHIVE.search(path.name):
            raise UserError("Of archives, only a zip is read. Zip the predictions.")
        if path.suffix.lower() != ".zip":
            self._require_small([path])
            return path
        if not archives:
            raise UserError("It has zips within zips. Zip the predictions once.")
        with uploads.in_zip(path) as members:
            self.unpack(_without_clutter(members), folder := Path(tempfile.mkdtemp(dir=scratch)))
        return self.predictions_in(folder, scratch, archives - 1)

    def is_one(self, folder: Path) -> bool:
        """Tell a folder of predictions from one of several submissions: it answers some of the inputs."""
        try:
            with without_warnings():  # the reader would warn of each file that it leaves out
                self._require_small(folder / file.name for file in uploads.in_folder(folder) if file.open)
                self._read(folder)
        except Problems as problems:
            faulty = {problem.id for problem in problems.all}
            return "" not in faulty and any(record.id not in faulty for record in self._inputs)
        except Exception:  # each of its files will get a message of its own
            return False
        return True

    def unpack(self, files: Sequence[Upload], folder: Path, depth: int = 0) -> None:
        self._require_fit(files)
        uploads.copy(files, folder, depth)

    def _require_fit(self, files: Sequence[Upload]) -> None:
        """Go by the listing. A link beside the predictions is left out. Alone, it is why there are none."""
        faults = [file.fault for file in files if file.fault]
        if uploads.TOO_DEEP in faults:
            raise UserError(uploads.TOO_DEEP)
        if not any(file.open for file in files):
            raise UserError(faults[0] if faults else "It holds no files.")
        self._require_size(sum(file.size for file in files))
        paths = set[tuple[str, ...]]()
        for file in files:
            paths.update(file.parts[: n + 1] for n in range(len(file.parts)))
            if len(paths) > self._max_files:
                limit = f"{self._max_files:,} files and folders"
                raise UserError(f"It holds over the limit of {limit}. Send only the predictions.")

    def _require_small(self, files: Iterable[Path]) -> None:
        size, limit = 0, self._megabytes * 1e6
        for path in files:
            measure = parquet.unpacked_size if path.suffix.lower() == ".parquet" else unpacked_size
            self._require_size(size := size + measure(path, limit))

    def _require_size(self, size: int) -> None:
        if size > self._megabytes * 1e6:
            raise UserError(
                f"It holds at least {size / 1e6:,.1f} MB, over the limit of {self._megabytes:,} MB. "
                "Send only the predictions."
            )


def without_settings(message: str) -> str:
    """A team has no settings to give, so advice to give one is cut, or gives way to advice it can follow."""
    kept = []
    for sentence in re.split(r"(?<=\.) ", message):
        if not (setting := SETTING.search(sentence)):
            kept.append(sentence)
        elif other_way := sentence[: setting.start()].rpartition(", or ")[0]:
            kept.append(f"{other_way}.")
        else:
            kept.append("Use the format and the column names of the task's sample submission.")
    return " ".join(dict.fromkeys(kept))


def _without_clutter(files: Sequence[Upload]) -> list[Upload]:
    return [file for file in files if file.fault or not CLUTTER.search(file.name)]
