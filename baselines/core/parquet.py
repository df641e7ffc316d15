"""Parquet files, as rows of values."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError, first_line
from baselines.core.writing import staged

BATCH_ROWS = 1000


def read_schema(path: Path) -> Any:
    with _opened(path) as file:
        return file.schema_arrow


def read_rows(path: Path) -> Iterator[list[Any]]:
    with _opened(path) as file:
        for batch in file.iter_batches(BATCH_ROWS):
            yield from map(list, zip(*(column.to_pylist() for column in batch.columns), strict=True))


def write_rows(path: Path, rows: Iterable[Sequence[object]], types: Sequence[Any] = ()) -> None:
    """The first row is the header. The first columns have `types`, and the values decide the others."""
    import pyarrow.parquet

    names, *body = rows
    columns = [
        _column([row[number] for row in body], types[number] if number < len(types) else None)
        for number in range(len(names))
    ]
    with staged(path) as draft, draft.open("wb") as file:
        pyarrow.parquet.write_table(pyarrow.table(columns, names=list(map(str, names))), file)


def _column(values: Sequence[object], type: Any) -> Any:
    import pyarrow

    try:
        return pyarrow.array(values, type)
    except (pyarrow.ArrowException, OverflowError):  # a sheet's column may mix numbers and text
        return pyarrow.array([None if value is None else str(value) for value in values])


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    import pyarrow.parquet

    try:
        with path.open("rb") as file:
            yield pyarrow.parquet.ParquetFile(file)
    except (pyarrow.ArrowException, OSError) as error:
        raise UserError(f"{path} cannot be read as Parquet: {first_line(error)}") from None
