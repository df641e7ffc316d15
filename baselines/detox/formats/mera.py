"""MERA's records, which its files nest under a split: {"data": {"test": [{"outputs": …, "meta": …}]}}."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from baselines.core.errors import OnError, UserError, some
from baselines.core.files.columns import PREDICTION, Roles, Row, names_for, rows_of
from baselines.core.reading import plain_name
from baselines.core.records import Record, read_json_records
from baselines.core.writing import json_array, write_jsonl, write_text
from baselines.detox.comments import Comment, Rewrite, texts_of

MEMBER = "ruDetox.json"  # of a submission's zip
SPLITS = ("train", "dev", "validation", "test")


def read(
    path: Path, roles: Roles, required: Sequence[str], on_error: OnError, split: str | None = None
) -> Iterator[Row]:
    """`split` is the one to take from a file of several."""
    own_keys = {name for role in roles.keys() & {"text", PREDICTION} for name in names_for(path, roles, role)}

    def records() -> Iterator[tuple[str, Record]]:
        for where, whole in read_json_records(path, on_error):
            if not (own_keys.isdisjoint(whole) and (splits := _splits(whole))):
                yield where, _with_id(whole)
                continue
            if len(splits) > 1 and split not in splits:
                other = ", or add read_as=mera to take test" * ("test" in splits)
                raise UserError(
                    f"{path} has the splits {some(splits)}. Save one in a file of its own{other}."
                )
            for number, record in enumerate(splits.get(split or "", next(iter(splits.values()))), start=1):
                if isinstance(record, dict):
                    yield f"{path}, record {number}", _with_id(record)
                else:
                    on_error(UserError(f"{path}, record {number}: not a JSON object. Write it in braces."))

    return rows_of(path, records(), roles, required, on_error)


def _splits(whole: Record) -> dict[str, list[Any]]:
    if isinstance(data := whole.get("data"), dict):
        return {name: value for name, value in data.items() if isinstance(value, list)}
    names = whole if len(whole) == 1 else ("data", *SPLITS)
    return {name: whole[name] for name in names if isinstance(whole.get(name), list)}


def _with_id(record: Record) -> Record:
    meta = record.get("meta")
    return record | {"id": meta["id"]} if isinstance(meta, dict) and "id" in meta else record


def write(path: Path, answers: Iterable[tuple[Comment, Rewrite]]) -> None:
    records = ({"outputs": texts_of(rewrite)[0], "meta": {"id": _number(c.id)}} for c, rewrite in answers)
    if plain_name(path).suffix.lower() in (".jsonl", ".ndjson"):
        write_jsonl(path, records)
    else:
        write_text(path, json_array(records, '{"data": {"test": ', "}}"), member=MEMBER)


def _number(id: str) -> int | str:
    return int(id) if re.fullmatch("0|[1-9][0-9]{0,17}", id) else id
