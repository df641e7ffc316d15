"""`encoding=`, for all the files that a command names, and `encoding.<key>=` for one of them."""

from collections.abc import Mapping
from pathlib import Path

from baselines.core import reading
from baselines.core.errors import UserError, unknown
from baselines.workflows.config import Config, leaves
from baselines.workflows.overrides import READ_PATHS, RUN_KEYS

USER_FILES = [key for key in READ_PATHS if key not in (*RUN_KEYS, "results", "protocol.curves")]


def is_encoding(key: str) -> bool:
    return key.partition(".")[0] == "encoding"


def settle_encodings(config: Config, named: Mapping[str, object], stored: Config | None = None) -> None:
    """Tell the readers, and leave the encoding of each file in the config. A run's own files keep theirs."""
    for key in filter(is_encoding, named):
        if key != "encoding" and key.partition(".")[2] not in USER_FILES:
            raise unknown("key", key, (f"encoding.{file}" for file in USER_FILES))
        try:
            "a".encode(str(named[key]))
        except (LookupError, ValueError):
            raise UserError(
                f"Unknown encoding {named[key]!r}. Use Python's name for it, such as cp1251."
            ) from None
    earlier = dict(leaves(stored or {}))
    inherited = {earlier.get(key): earlier.get(f"encoding.{key}") for key in USER_FILES if key in earlier}
    chosen, paths = {}, {key: path for key, path in leaves(config) if key in USER_FILES and path}
    for key, path in paths.items():
        usual = None if key in named else inherited.get(path)
        if name := named.get(f"encoding.{key}") or named.get("encoding") or usual:
            chosen[key] = str(name)
    config["encoding"] = chosen or None
    reading.encodings.set({Path(path): chosen.get(key, "utf-8") for key, path in paths.items()})
