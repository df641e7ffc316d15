"""Records of tokens and tags, as the datasets library holds them."""

import glob
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError, some
from baselines.core.reading import DATASETS_PREFIX
from baselines.core.records import Record
from baselines.ner import bio
from baselines.ner.columns import TAG_NAMES, Role, choose_tags
from baselines.ner.spans import Bounds

TOKEN_KEYS = ("tokens", "words")
SAVED_FILES = ("state.json", "dataset_dict.json")  # by `save_to_disk`


def with_text(record: Record, role: Role, where: str) -> Record:
    """Give a record of tokens a text and spans. Its own text, and its own spans, stay as they are."""
    words = next((record[key] for key in TOKEN_KEYS if key in record), None)
    if words is None or ("text" in record and (role == "inputs" or "spans" in record)):
        return record
    if not (isinstance(words, list) and all(isinstance(word, str) and word for word in words)):
        raise UserError(
            f'{where}: cannot read the tokens. Write them like ["Чехов", "жил"], with none empty.'
        )
    text = record.get("text", " ".join(words))
    if role == "inputs" or not isinstance(text, str):
        return record | {"text": text}
    if "spans" in record:
        raise UserError(f'{where}: "spans" count characters, so they need the "text". Add it, or give tags.')
    spans = bio.tags_to_spans(_tags(record, len(words), role, where), _places(words, text, where))
    return record | {"text": text, "spans": [list(span) for span in spans]}


def _tags(record: Record, count: int, role: Role, where: str) -> list[str]:
    lists = {key: value for key, value in record.items() if isinstance(value, list) and key not in TOKEN_KEYS}
    tagged = [
        key for key, value in lists.items() if value and all(map(_is_tag, value)) and "chunk" not in key
    ]
    named = [key for key in lists if key in TAG_NAMES or key.startswith("pred")]
    tags = lists.get(choose_tags(list(dict.fromkeys(named + tagged)), role, where) or "")
    if tags is None or len(tags) != count:
        raise UserError(f'{where}: there are not {count} tags. Give one for each token, under "ner_tags".')
    if wrong := [tag for tag in tags if not _is_tag(tag)]:
        raise UserError(
            f"{where}: {wrong[0]!r} is not a tag. Write O, or a type with its prefix, as in B-PER. "
            "Numbers need a datasets set whose ClassLabel has such names."
        )
    return tags


def _is_tag(value: object) -> bool:
    return isinstance(value, str) and bool(bio.TAG.fullmatch(value))


def _places(words: Sequence[str], text: str, where: str) -> list[Bounds]:
    places, done = [], 0
    for word in words:
        if (start := text.find(word, done)) < 0:
            raise UserError(
                f'{where}: the "text" lacks the token {word[:40]!r}. Fix either, or leave "text" out.'
            )
        places.append((start, done := start + len(word)))
    return places


def names_dataset(path: Path) -> bool:
    is_saved = any((path / name).is_file() for name in SAVED_FILES)
    return is_saved or str(path).startswith(DATASETS_PREFIX) or path.suffix.lower() == ".parquet"


def read_dataset(path: Path) -> Iterator[tuple[str, Record]]:
    """Ids in such sets often start again in each document. The rows are then numbered instead."""
    rows = _load(path)
    names = {
        key: getattr(getattr(kind, "feature", None), "names", None) for key, kind in rows.features.items()
    }
    has_ids = "id" in names and len(set(map(str, rows["id"]))) == len(rows)
    for number, row in enumerate(rows, start=1):
        record = {key.lower(): _named(value, names[key]) for key, value in row.items()}
        yield f"{path}, row {number}", record if has_ids else record | {"id": number}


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
