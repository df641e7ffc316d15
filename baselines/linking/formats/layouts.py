"""Telling apart the layouts that a file of documents, entries or predictions may have."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from baselines.core.errors import OnError, fail
from baselines.core.files.tables import MAX_TITLE_LINES, column_names, is_binary_table, names_table
from baselines.core.reading import read_lines
from baselines.core.records import Record, is_jsonl, read_json_records, read_jsonl


def of(path: Path, columns: Sequence[str], tag: str) -> str:
    """Give json, table, xml or text. A table has one of `columns`, and NLPCC's XML has the `tag`."""
    if is_binary_table(path):
        return "table"
    if is_jsonl(path):
        return "json"
    top = _top(path)
    if any(re.match(rf"\s*<\s*{tag}\s", line, re.IGNORECASE) for line in top):
        return "xml"
    # Further down, a word between commas is more probably prose than a header.
    headers = [re.split("[\t,;]", line) for number, line in enumerate(top) if not number or "\t" in line]
    if names_table(path) or any(set(columns) & set(column_names(header)) for header in headers):
        return "table"
    return "xml" if any(re.search(rf"^\s*<[\s\w?!]|<{tag}\s", line) for line in top) else "text"


def read_json(path: Path, on_error: OnError = fail) -> Iterator[tuple[str, Record]]:
    """Read JSON Lines, one list, or one indented object."""
    first = "".join(_top(path)[:1]).strip()
    is_whole = first.startswith("[") or first == "{"
    return read_json_records(path, on_error=on_error) if is_whole else read_jsonl(path, on_error)


def _top(path: Path) -> list[str]:
    return [line for _, line in islice(read_lines(path), MAX_TITLE_LINES)]
