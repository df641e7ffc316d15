"""Finding the context that a row of predictions is for, when the table has no `context_id`."""

from collections import Counter
from collections.abc import Mapping, Sequence

from baselines.wsi.contexts import Context

ID_COLUMNS = ("context_id", "id", "doc_id")


class RowMatcher:
    """A row is matched by its `id` or `doc_id`, or else by its place if it repeats that context's text."""

    def __init__(self, contexts: Sequence[Context]) -> None:
        self._contexts = contexts
        self._texts = {context.text.strip() for context in contexts} - {""}
        self._named = {column: _by_name(contexts, column) for column in ID_COLUMNS[1:]}

    def find(self, row: Mapping[str, str], number: int) -> str | None:
        """Give the id of the context. A row that has the text of another context never matches."""
        cells = [row["context"]] if "context" in row else row.values()  # text_column= may have any name
        said = {cell.strip() for cell in cells}
        for column in (column for column in self._named if column in row):
            named = self._named[column].get(row[column].strip())
            if named and (named.text.strip() in said or not said & self._texts):
                return named.id
        placed = self._contexts[number - 1] if number <= len(self._contexts) else None
        return placed.id if placed and placed.text.strip() in said else None

    def advice(self, row: Mapping[str, str], number: int) -> str:
        if column := next((column for column in self._named if column in row), None):
            return (
                f"there is no context_id, and the {column} {row[column]!r} does not identify this context "
                "in the gold. Give both files a column context_id, with the same ids."
            )
        return (
            f"there is no context_id, and the context is not that of the gold's row {number}. "
            "Add that column, or keep the gold's contexts in their order."
        )


def _by_name(contexts: Sequence[Context], column: str) -> dict[str, Context]:
    """Name each context by this column of its own file, or else by the ids that it has. Drop shared names."""
    names = [c.file_ids.get(column, next(iter(c.file_ids.values()), c.id)) for c in contexts]
    counts = Counter(names)
    return {name: context for name, context in zip(names, contexts, strict=True) if counts[name] == 1}
