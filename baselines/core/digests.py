"""SHA-256, of records and of files."""

import hashlib
import json
from dataclasses import fields
from pathlib import Path
from typing import Any


def digest(value: object) -> str:
    """Hash records, whatever file they came from. Dataclasses count by the fields that they compare."""
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=_compared).encode()).hexdigest()


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def content_of(record: Any) -> dict[str, Any]:
    """Give the fields of an input, apart from its id."""
    own = record._asdict() if isinstance(record, tuple) else _compared(record)  # type: ignore[attr-defined]
    return {name: value for name, value in own.items() if name != "id"}


def _compared(record: Any) -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in fields(record) if field.compare}
