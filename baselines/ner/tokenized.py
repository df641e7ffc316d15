"""Records of tokens and tags, as the datasets library holds them."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError, some
from baselines.core.records import Record
from baselines.core.sources import DATASETS_PREFIX
from baselines.ner import bio
from baselines.ner.conll import TAG_COLUMNS

TOKEN_KEYS = ("tokens", "words")
SAVED_FILES = ("state.json", "dataset_dict.json")  # by `save_to_disk`


def with_text(record: Record, where: str) -> Record:
    """Give a record of tokens a text and spans. One that has its own is left as it is."""
    words = next((record[key] for key in TOKEN_KEYS if key in record), None)
    tags = next((record[key] for key in TAG_COLUMNS if key in record), None)
    if words is None or ("text" in record and (tags is None or "spans" in record)):
        return record
    if not (isinstance(words, list) and all(isinstance(word, str) and word for word in words)):
        raise UserError(
            f'{where}: cannot read the tokens. Write them like ["Чехов", "жил"], with none empty.'
        )
    if tags is None:
        return record | {"text": " ".join(words)}
    if not isinstance(tags, list) or len(tags) != len(words):
        raise UserError(f"{where}: the tags are not a list of {len(words)}. Give one for each token.")
    if wrong := [tag for tag in tags if not (isinstance(tag, str) and bio.TAG.fullmatch(tag))]:
        raise UserError(
            f"{where}: {wrong[0]!r} is not a tag such as B-PER or O. Write the tags' names or, for numbers, "
            "name a datasets set whose column is a ClassLabel."
        )
    text, spans = bio.join(words, tags)
    return record | {"text": text, "spans": [list(span) for span in spans]}


def names_dataset(path: Path) -> bool:
    is_saved = any((path / name).is_file() for name in SAVED_FILES)
    return is_saved or str(path).startswith(DATASETS_PREFIX) or path.suffix.lower() == ".parquet"


def read_dataset(path: Path) -> Iterator[tuple[str, Record]]:
    """Ids in such sets often start again in each document, so rows are numbered instead."""
    rows = _load(path)
    names = {
        key: getattr(getattr(kind, "feature", None), "names", None) for key, kind in rows.features.items()
    }
    for number, row in enumerate(rows, start=1):
        record = {key.lower(): _named(value, names[key]) for key, value in row.items()}
        yield f"{path}, row {number}", record | {"id": number}


def _named(value: Any, names: list[str] | None) -> Any:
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
            loaded = datasets.Dataset.from_parquet(str(path))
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
