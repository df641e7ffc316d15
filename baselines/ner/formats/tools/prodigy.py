"""Prodigy's `db-out`: a record's `answer` says whether its spans are right."""

from baselines.core.records import Record

DECLINED = ("reject", "ignore")


def standard(record: Record) -> Record:
    """Prodigy leaves `spans` out of a record that has none, and may keep the spans that were rejected."""
    spans = record.get("spans", [])
    is_own = "_input_hash" in record or ("spans" in record and "answer" in record)
    if not (isinstance(spans, list) and (is_own or _is_answer_alone(record))):
        return record
    return record | {"spans": [span for span in spans if not isinstance(span, dict) or is_accepted(span)]}


def is_accepted(record: Record) -> bool:
    return record.get("answer") not in DECLINED


def _is_answer_alone(record: Record) -> bool:
    has_labels = any(isinstance(value, list) for key, value in record.items() if key != "tokens")
    return record.get("answer") in ("accept", *DECLINED) and not has_labels
