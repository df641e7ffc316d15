"""doccano's two JSON Lines exports: triples under `label`, or objects under `entities`."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from baselines.core.files.columns import json_rows
from baselines.core.files.formats import Head, is_json
from baselines.core.files.offsets import CHARACTERS, UTF16
from baselines.ner.formats.raw import RawDocument, Request
from baselines.ner.formats.records import RecordReader

SPANS = re.compile(r'"labels?"\s*:\s*\[\s*\[|"start_offset"\s*:', re.IGNORECASE)


def fits(head: Head) -> bool:
    return is_json(head) and bool(SPANS.search("".join(head.lines)))


def read(path: Path, request: Request) -> Iterator[RawDocument]:
    """Its page counts as JavaScript does. Offsets that a script imported or added are in characters."""
    roles = {**request.roles, "text": [*request.roles["text"], "data"]}  # as older versions name it
    for raw in RecordReader(path, request, partial(json_rows, path, roles, ())):
        is_own = raw.column in ("label", "labels", "entities", "annotations")
        yield raw._replace(countings=(UTF16, CHARACTERS)) if is_own else raw
