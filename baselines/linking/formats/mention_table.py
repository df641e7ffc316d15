"""Mentions in a table: a row has a text and one mention, or a text and a list of them."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError
from baselines.core.files.tables import find_column, read_table
from baselines.core.ids import are_distinct
from baselines.linking.formats import layouts, terms
from baselines.linking.formats.answers import LinkedMention
from baselines.linking.formats.mentions import JOINER, NAME_KEYS

CONTEXT_COLUMNS = ("text", "context", "sentence", "content", "текст")
TEXT_COLUMNS = (*CONTEXT_COLUMNS, *NAME_KEYS)  # with no column of texts, each mention is its own text
ROWS_CHECKED = 100  # for a context under another name
CANDIDATES_SHOWN = 5


def text_column(path: Path) -> str | None:
    return _text_column(path) if layouts.of(path, TEXT_COLUMNS, "weibo") == "table" else None


def read_rows(path: Path) -> Iterator[tuple[str, str, str, dict[str, str]]]:
    """Yield the id, the place, the text and the cells of each row."""
    if not (column := _text_column(path)):
        raise UserError(
            f"{path} has no column named text or mention. Name the columns text, mention and, for gold, "
            "entity in its first row. Or name the column of the texts with text_column=."
        )
    has_ids = are_distinct(row.get("id", "") for _, row in read_table(path, [column]))
    for number, (where, row) in enumerate(read_table(path, [column]), start=1):
        yield row["id"].strip() if has_ids else str(number), where, row[column], row


def _text_column(path: Path) -> str | None:
    if (column := find_column(path, TEXT_COLUMNS)) and column in NAME_KEYS:
        for where, row in islice(read_table(path, [column]), ROWS_CHECKED):
            terms.require_no_context(row[column], row, where)
    return column


def answer_cells(linked: Sequence[LinkedMention]) -> dict[str, Any]:
    """Candidates are given only for a lone mention: an article's would not fit in a spreadsheet's cell."""
    only = linked[0] if len(linked) == 1 else None
    return {
        "entity": JOINER.join(mention.entity for mention in linked),
        "entity_name": JOINER.join(mention.name for mention in linked),
        "score": only.score if only else None,
        "candidates": [c._asdict() for c in only.candidates[:CANDIDATES_SHOWN]] if only else [],
        "links": [{key: value for key, value in vars(m).items() if key != "candidates"} for m in linked],
    }
