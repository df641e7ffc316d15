"""Prodigy's `db-out`: a record's or a span's `answer` says whether it is right."""

from collections.abc import Mapping

DECLINED = ("reject", "ignore")


def is_accepted(record: Mapping[str, object]) -> bool:
    return record.get("answer") not in DECLINED


def omits_spans(record: Mapping[str, object]) -> bool:
    """Prodigy leaves `spans` out of a record that has none."""
    has_other_lists = any(isinstance(value, list) for key, value in record.items() if key != "tokens")
    return "_input_hash" in record or (record.get("answer") in ("accept", *DECLINED) and not has_other_lists)
