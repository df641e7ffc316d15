"""Sets of the datasets library: on the Hub, saved to a folder, or in a Parquet file."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError, some
from baselines.core.files import parquet
from baselines.core.files.tables import column_names
from baselines.core.ids import are_distinct
from baselines.core.reading import DATASETS_PREFIX
from baselines.core.records import Record

SAVED_FILES = ("state.json", "dataset_dict.json")  # by `save_to_disk`

# For each column the names of its ClassLabel, if it has one, and a function that gives the rows.
Source = tuple[dict[str, list[str] | None], Callable[[], Iterable[Record]]]


def names_dataset(path: Path) -> bool:
    is_saved = any((path / name).is_file() for name in SAVED_FILES)
    return is_saved or str(path).startswith(DATASETS_PREFIX) or _is_parquet(path)


def _is_parquet(path: Path) -> bool:
    return path.suffix.lower() == ".parquet" and not (path.is_dir() or str(path).startswith(DATASETS_PREFIX))


def read_dataset(path: Path) -> Iterator[tuple[str, Record]]:
    """Ids in such sets often start again in each document. The rows are then numbered instead."""
    names, read_rows = _parquet(path) if _is_parquet(path) else _dataset(path)
    columns = dict(zip(names, column_names(list(names)), strict=True))
    has_ids = any(are_distinct(str(row[key]) for row in read_rows()) for key in names if columns[key] == "id")
    for number, row in enumerate(read_rows(), start=1):
        record = {columns[key]: _named(value, names[key]) for key, value in row.items()}
        yield f"{path}, row {number}", {key: value for key, value in record.items() if has_ids or key != "id"}


def _dataset(path: Path) -> Source:
    rows = _load(path)
    kinds = {key: getattr(kind, "feature", None) for key, kind in rows.features.items()}
    return {key: getattr(kind, "names", None) for key, kind in kinds.items()}, lambda: rows


def _parquet(path: Path) -> Source:
    """The library keeps its features in the file's metadata."""
    schema = parquet.read_schema(path)
    metadata = schema.metadata or {}
    features = json.loads(metadata.get(b"huggingface", "{}")).get("info", {}).get("features", {})
    names = {key: _class_names(features.get(key, {})) for key in schema.names}
    return names, lambda: (dict(zip(schema.names, row, strict=True)) for row in parquet.read_rows(path))


def _class_names(feature: Any) -> list[str] | None:
    """Older versions write a list's feature in brackets."""
    item = feature[0] if isinstance(feature, list) else feature.get("feature", {})
    return item["names"] if isinstance(item, dict) and item.get("_type") == "ClassLabel" else None


def _named(value: Any, names: list[str] | None) -> Any:
    if isinstance(value, float) and value.is_integer():  # as pandas keeps a column of ids
        return int(value)
    if isinstance(value, dict) and value and all(isinstance(field, list) for field in value.values()):
        # A list of spans may be stored as a list of starts, a list of ends, and so on.
        return [dict(zip(value, span, strict=False)) for span in zip(*value.values(), strict=False)]
    if not (names and value):
        return value
    return [names[number] if number in range(len(names)) else number for number in value]


def _load(path: Path) -> Any:
    import datasets  # slow to import

    name, config, split = [*str(path).removeprefix(DATASETS_PREFIX).split(":"), "", ""][:3]
    try:
        if str(path).startswith(DATASETS_PREFIX):
            loaded = datasets.load_dataset(name, config or None, split=split or None)
        else:
            loaded = datasets.load_from_disk(str(path))
    except Exception as error:  # the Hub client, fsspec and Arrow each have types of their own
        raise UserError(f"Could not load {path}: {error}") from error
    if not isinstance(loaded, Mapping):
        return loaded
    if len(loaded) > 1:
        example = (
            path / next(iter(loaded)) if path.is_dir() else f"datasets:{name}:{config}:{next(iter(loaded))}"
        )
        raise UserError(f"{path} has the splits {some(loaded)}. Name one, as in {example}")
    return next(iter(loaded.values()))
