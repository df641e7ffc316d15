"""Sets of the datasets library: on the Hub, saved to a folder, or in a Parquet file."""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError, some
from baselines.core.files import parquet
from baselines.core.files.columns import Row, rows_of
from baselines.core.files.formats import Head
from baselines.core.files.tables import column_name
from baselines.core.reading import DATASETS_PREFIX, read_text
from baselines.ner.formats.raw import RawDocument, Request
from baselines.ner.formats.records import RecordReader

SAVED_FILES = ("state.json", "dataset_dict.json")  # by `save_to_disk`


def fits(head: Head) -> bool:
    is_saved = any((head.path / name).is_file() for name in SAVED_FILES)
    return is_saved or str(head.path).startswith(DATASETS_PREFIX)


def read(path: Path, request: Request) -> Iterable[RawDocument]:
    loaded = _load(path)
    names = {
        key: getattr(getattr(kind, "feature", None), "names", None) for key, kind in loaded.features.items()
    }

    def rows(_: object) -> Iterator[Row]:
        records = ((f"{path}, row {number}", record) for number, record in enumerate(loaded, start=1))
        return _decoded(rows_of(path, records, request.roles), names)

    return RecordReader(path, request, rows)


def from_parquet(path: Path, rows: Iterable[Row]) -> Iterator[Row]:
    """The library keeps its features in the file's metadata."""
    metadata = parquet.read_schema(path).metadata or {}
    features = json.loads(metadata.get(b"huggingface", "{}")).get("info", {}).get("features", {})
    return _decoded(rows, {key: _class_names(feature) for key, feature in features.items()})


def _decoded(rows: Iterable[Row], names: Mapping[str, list[str] | None]) -> Iterator[Row]:
    """`names` are those of each column's ClassLabel. As in any table, ids may repeat."""
    names = {column_name(key): own for key, own in names.items()}
    for row in rows:
        yield Row(
            row.where, {key: _named(cell, names.get(key)) for key, cell in row.cells.items()}, row.columns
        )


def _class_names(feature: Any) -> list[str] | None:
    """Older versions write a list's feature in brackets."""
    item = feature[0] if isinstance(feature, list) else feature.get("feature", {})
    return item["names"] if isinstance(item, dict) and item.get("_type") == "ClassLabel" else None


def _named(value: Any, names: list[str] | None) -> Any:
    if isinstance(value, dict) and value and all(isinstance(field, list) for field in value.values()):
        # A list of spans may be stored as a list of starts, a list of ends, and so on.
        return [dict(zip(value, span, strict=False)) for span in zip(*value.values(), strict=False)]
    if not (names and value):
        return value
    return [names[number] if number in range(len(names)) else number for number in value]


def _require_own_files(folder: Path) -> None:
    """The library follows any path that a saved set lists, and a stranger's could name the gold."""
    listed = (json.loads(read_text(folder / name)) for name in SAVED_FILES if (folder / name).is_file())
    for state in listed:
        for name in [*state.get("splits", ()), *(file["filename"] for file in state.get("_data_files", ()))]:
            if Path(name).name != name or name in ("", ".."):
                raise UserError(f"it lists {name!r}, which is outside its folder. Save it again.")
            _require_own_files(folder / name)


def _load(path: Path) -> Any:
    import datasets  # slow to import

    name, config, split = [*str(path).removeprefix(DATASETS_PREFIX).split(":"), "", ""][:3]
    try:
        if str(path).startswith(DATASETS_PREFIX):
            loaded = datasets.load_dataset(name, config or None, split=split or None)
        else:
            _require_own_files(path)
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
