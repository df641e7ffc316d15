"""Parquet files, as rows of values."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError, first_line
from baselines.core.reading import MAX_UNPACKED_BYTES, require_unpacked_size
from baselines.core.writing import staged

BATCH_ROWS = 1000
VALUE_BYTES = 32  # about what Python takes for a number
MAX_RATIO = 100  # a file that is packed no tighter than this may have any size


def read_schema(path: Path) -> Any:
    """Give the columns and the metadata. A named index of pandas comes last, even if stored as a range."""
    import pyarrow

    with _opened(path) as file:
        indices = [(name, pyarrow.int64()) for name in _ranges(file)]
        return pyarrow.schema([*file.schema_arrow, *indices], file.schema_arrow.metadata)


def read_rows(path: Path) -> Iterator[list[Any]]:
    with _opened(path) as file:
        limit = max(MAX_UNPACKED_BYTES, MAX_RATIO * path.stat().st_size)
        if (size := unpacked_size(path, limit)) > limit:
            require_unpacked_size(size, path)
        ranges = list(map(iter, _ranges(file).values()))
        for batch in file.iter_batches(BATCH_ROWS):
            for row in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                yield [*row, *map(next, ranges)]


def unpacked_size(path: Path, limit: float) -> int:
    """Count as far as just past the limit. Stated sizes count a repeated text once, so texts are read."""
    with _opened(path) as file:
        size, stated = 0, 0
        for group in map(file.metadata.row_group, range(file.metadata.num_row_groups)):
            for number, column in enumerate(file.schema):
                size += group.column(number).num_values * (VALUE_BYTES + max(column.length, 0))
                stated += group.column(number).total_uncompressed_size
        texts = [column.path for column in file.schema if column.physical_type == "BYTE_ARRAY"]
    if texts and max(size, stated) <= limit:
        with _opened(path, read_dictionary=texts) as file:
            for batch in file.iter_batches(10 * BATCH_ROWS):
                if (size := size + sum(map(_text_bytes, batch.columns))) > limit:
                    break
    return max(size, stated)


def _text_bytes(array: Any) -> int:
    from pyarrow import compute, types

    if types.is_dictionary(array.type):
        is_text = not types.is_primitive(array.type.value_type)
        return is_text and (
            compute.sum(compute.binary_length(array.dictionary).take(array.indices)).as_py() or 0
        )
    if types.is_struct(array.type):
        return sum(map(_text_bytes, array.flatten()))
    return _text_bytes(array.values) if types.is_nested(array.type) else 0


def _ranges(file: Any) -> dict[str, range]:
    indices = (file.schema_arrow.pandas_metadata or {}).get("index_columns", ())
    named = (index for index in indices if isinstance(index, dict) and index["name"])
    ranges = {str(index["name"]): range(index["start"], index["stop"], index["step"]) for index in named}
    return {name: own for name, own in ranges.items() if len(own) == file.metadata.num_rows}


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
def _opened(path: Path, **options: Any) -> Iterator[Any]:
    import pyarrow.parquet

    try:
        with path.open("rb") as file:
            yield pyarrow.parquet.ParquetFile(file, **options)
    except (pyarrow.ArrowException, OSError) as error:
        raise UserError(f"{path} cannot be read as Parquet: {first_line(error)}") from None
