"""Parquet files, as rows of values."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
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
        size, stated, encodings = 0, 0, defaultdict[str, set[str]](set)
        for group in map(file.metadata.row_group, range(file.metadata.num_row_groups)):
            for column, chunk in zip(file.schema, map(group.column, range(group.num_columns)), strict=True):
                size += chunk.num_values * (VALUE_BYTES + max(column.length, 0))
                stated += chunk.total_uncompressed_size
                if column.physical_type == "BYTE_ARRAY":
                    encodings[column.path].update(chunk.encodings)
    if not encodings or max(size, stated) > limit:
        return max(size, stated)
    deltas = {name for name, own in encodings.items() if any(e.startswith("DELTA") for e in own)}
    # A dictionary's texts are not copied for each row. Arrow cannot read deltas as one.
    with _opened(path, read_dictionary=list(encodings.keys() - deltas)) as file:
        for number in range(file.metadata.num_row_groups):
            for batch in file.iter_batches(BATCH_ROWS // 10 if deltas else BATCH_ROWS * 100, [number]):
                if (size := size + sum(map(_text_bytes, batch.columns))) > limit:
                    return size
    return max(size, stated)


def _text_bytes(array: Any) -> int:
    from pyarrow import ArrowNotImplementedError, compute, types

    array = getattr(array, "storage", array)
    if types.is_struct(array.type):
        return sum(map(_text_bytes, array.flatten()))
    if types.is_nested(array.type):
        return _text_bytes(array.values)
    if types.is_dictionary(array.type):
        with suppress(ArrowNotImplementedError):  # a dictionary of numbers
            return compute.sum(compute.binary_length(array.dictionary).take(array.indices)).as_py() or 0
    return 0 if types.is_primitive(array.type) else int(array.nbytes)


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
