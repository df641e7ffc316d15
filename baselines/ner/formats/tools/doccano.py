"""doccano's two JSON Lines exports: triples under `label`, or objects under `entities`."""

from baselines.core.files import offsets
from baselines.core.records import Record

# Its page counts as JavaScript does. Offsets that a script imported stay in code points.
WIDTHS = (offsets.utf16_units, offsets.code_points)


def is_export(record: Record, spans_key: str) -> bool:
    return any(
        "start_offset" in span if isinstance(span, dict) else spans_key in ("label", "labels")
        for span in record.get(spans_key) or ()
    )
