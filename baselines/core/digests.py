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


def _compared(record: Any) -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in fields(record) if field.compare}
