"""A model's JSON file, which carries the version of its format."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError
from baselines.core.reading import read_text
from baselines.core.writing import write_json


def write_versioned(path: Path, version: int, content: Mapping[str, object]) -> None:
    write_json(path, {"format_version": version, **content})


@contextmanager
def reading_versioned(path: Path, latest: int) -> Iterator[dict[str, Any]]:
    """Give the file's content. Within the block, a missing key or a wrong type means that it is damaged."""
    with reporting_damage(path):
        content = json.loads(read_text(path))
        if (version := content.pop("format_version")) > latest:
            raise UserError(
                f"{path} has format version {version}, and this release reads up to {latest}. "
                "Upgrade shared-task-baselines."
            )
        yield content


@contextmanager
def reporting_damage(path: Path, *kinds: type[Exception]) -> Iterator[None]:
    """`kinds` are the errors of the file's own library."""
    signs: tuple[type[Exception], ...] = (ValueError, LookupError, TypeError, AttributeError, *kinds)
    try:
        yield
    except signs:
        raise UserError(f"{path} is damaged. Copy the run folder again, or train anew.") from None
