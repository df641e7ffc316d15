"""Mentions in a table: a row has a text and one mention, or a text and a list of them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError
from baselines.core.tables import find_column, read_table
from baselines.linking import layouts
from baselines.linking.answers import LinkedMention
from baselines.linking.mentions import JOINER, NAME_KEYS

# With no column of texts, each mention is its own text.
TEXT_COLUMNS = ("text", "context", "sentence", "content", "текст", *NAME_KEYS, "term")
CANDIDATES_SHOWN = 5


def text_column(path: Path) -> str | None:
    return find_column(path, TEXT_COLUMNS) if layouts.of(path, TEXT_COLUMNS, "weibo") == "table" else None


def read_rows(path: Path) -> Iterator[tuple[str, str, str, dict[str, str]]]:
    """Yield the id, the place, the text and the cells of each row."""
    if not (column := find_column(path, TEXT_COLUMNS)):
        raise UserError(
            f"{path} has no column named text or mention. Name the columns text, mention and, for gold, "
            "entity in its first row."
        )
    ids = [row.get("id", "").strip() for _, row in read_table(path, [column])]
    are_own = all(ids) and len(set(ids)) == len(ids)  # or else they are the ids of texts with several rows
    for number, (where, row) in enumerate(read_table(path, [column]), start=1):
        if not are_own and "id" in row:
            row["doc_id"] = row.pop("id")
        yield row.get("id", str(number)).strip(), where, row[column], row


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
