"""`encoding=`, for all the files that a command names, and `encoding.<key>=` for one of them."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from baselines.config.nodes import Node, leaves
from baselines.core import reading
from baselines.core.errors import UserError, unknown
from baselines.core.settings import paths_in

OUR_FILES = ("run", "init_from", "teacher", "first_stage_dir", "resume", "results")  # always in UTF-8


def is_encoding(key: str) -> bool:
    return key.partition(".")[0] == "encoding"


def check_encodings(named: Mapping[str, object], file_keys: Collection[str]) -> None:
    choices = [f"encoding.{key}" for key in file_keys if key not in OUR_FILES]
    for key in filter(is_encoding, named):
        if key not in ("encoding", *choices):
            raise unknown("key", key, choices)
        try:
            "a".encode(str(named[key]))
        except (LookupError, ValueError):
            raise UserError(
                f"Unknown encoding {named[key]!r}. Use Python's name for it, such as cp1251."
            ) from None


def settle_encodings(
    config: Node, files: Mapping[str, Any], named: Mapping[str, object], stored: Node | None
) -> None:
    """Tell the readers, and leave the encoding of each file in the config. A run's own files keep theirs."""
    if "encoding" not in config:
        return
    earlier = dict(leaves(stored or {}))
    inherited = {
        str(earlier.get(k.removeprefix("encoding."))): name for k, name in earlier.items() if is_encoding(k)
    }
    chosen, paths = {}, {key: path for key, path in files.items() if path and key not in OUR_FILES}
    for key, path in paths.items():
        usual = None if key in named else inherited.get(str(path))
        if name := named.get(f"encoding.{key}") or named.get("encoding") or usual:
            chosen[key] = str(name)
    config["encoding"] = chosen or None
    by_path = {Path(path): chosen.get(key, "utf-8") for key in paths for path in paths_in(paths[key])}
    reading.encodings.set(by_path)
