"""Sets of the datasets library: on the Hub, saved to a folder, or in a Parquet file."""

import glob
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError, some
from baselines.core.reading import DATASETS_PREFIX
from baselines.core.records import Record
from baselines.core.tables import column_names

SAVED_FILES = ("state.json", "dataset_dict.json")  # by `save_to_disk`


def names_dataset(path: Path) -> bool:
    is_saved = any((path / name).is_file() for name in SAVED_FILES)
    return is_saved or str(path).startswith(DATASETS_PREFIX) or path.suffix.lower() == ".parquet"


def read_dataset(path: Path) -> Iterator[tuple[str, Record]]:
    """Ids in such sets often start again in each document. The rows are then numbered instead."""
    rows = _load(path)
    names = {
        key: getattr(getattr(kind, "feature", None), "names", None) for key, kind in rows.features.items()
    }
    columns = dict(zip(names, column_names(list(names)), strict=True))
    has_ids = any(len(set(map(str, rows[key]))) == len(rows) for key in names if columns[key] == "id")
    for number, row in enumerate(rows, start=1):
        record = {columns[key]: _named(value, names[key]) for key, value in row.items()}
        yield f"{path}, row {number}", {key: value for key, value in record.items() if has_ids or key != "id"}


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
        elif path.is_dir():
            loaded = datasets.load_from_disk(str(path))
        else:
            loaded = datasets.Dataset.from_parquet(glob.escape(str(path)))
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
