"""A file to read, with what the user said about it."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

# Python 3.11 lets only the platform's own class be subclassed.
if TYPE_CHECKING:
    _Path = Path
else:
    _Path = type(Path())


class Source(_Path):
    """A path with its `encoding=`, `read_as=` and `columns.<role>=`. The files in a folder share them.

    It is a `Path`, so a reader that needs none of these takes it as one.
    """

    encoding: ClassVar[str] = "utf-8"
    format: ClassVar[str | None] = None
    columns: ClassVar[Mapping[str, str]] = {}  # a role -> the column that has it
    format_key: ClassVar[str] = "read_as"  # the setting that names its format
    member: ClassVar[str | None] = None  # the file to take from a zip of several
    is_scored_alone: ClassVar[bool] = False  # true for predictions that are given with no gold
    is_submission: ClassVar[bool] = False  # true for a competition's predictions, whose scores must compare

    @staticmethod
    def of(path: str | Path, **changes: Any) -> "Source":
        """Keep what a source already says, apart from these changes. Any other path has the defaults."""
        kind = type(path) if isinstance(path, Source) else Source
        # pathlib gives a derived path, such as folder / name, the same class but no instance's attributes.
        source: Source = (type("Source", (kind,), changes) if changes else kind)(path)
        return source

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (str(self), {name: getattr(self, name) for name in Source.__annotations__})


def _restored(path: str, options: Mapping[str, Any]) -> Source:
    return Source.of(path, **options)
