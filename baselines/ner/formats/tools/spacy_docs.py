"""What is particular to the records of spaCy's `Doc.to_json`."""

from collections.abc import Mapping
from typing import Any


def grouped_spans(groups: Mapping[str, Any], record: Mapping[str, Any]) -> list[Any] | None:
    """A `Doc` has groups of spans under `spans`. Unlike its `ents`, they may overlap."""
    if not all(isinstance(group, list) for group in groups.values()):
        return None
    spans = [span for group in groups.values() for span in group]
    if isinstance(ents := record.get("ents"), list) and ents:  # a group with no labels is for another task
        return [*ents, *(span for span in spans if isinstance(span, dict) and span.get("label"))]
    return spans if groups or "ents" in record or omits_ents(record) else None


def omits_ents(record: Mapping[str, Any]) -> bool:
    """It leaves out `ents` if nothing has set them. Its tokens have offsets, and no text."""
    tokens = record.get("tokens")
    first = tokens[0] if isinstance(tokens, list) and tokens else None
    return isinstance(first, dict) and "start" in first and "text" not in first
