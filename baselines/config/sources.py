"""How a command's files are read: `encoding=`, `read_as=` and `columns.<role>=`, for all files or for one.

The config keeps them by file, as in `columns: {gold: {text: body}}`, so a run remembers them.
"""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from baselines.config.nodes import Node
from baselines.core.errors import UserError, some, unknown
from baselines.core.files.columns import PREDICTION, names_in
from baselines.core.files.formats import names_table
from baselines.core.files.source import Source
from baselines.core.files.tables import column_name, describe_first_row
from baselines.core.reading import paths_below
from baselines.core.settings import Role, Setting, paths_in

FIELDS = {"encoding": "encoding", "read_as": "format", "columns": "columns"}  # a key -> that of `Source`
OUR_FILES = ("run", "init_from", "teacher", "first_stage_dir", "resume", "results", "bundle")
SENT = "submissions"  # strangers' files, which only the leaderboard's worker may open


class Option(NamedTuple):
    name: str
    file: str  # the key of the one file that it is for, if it is not for all
    role: str = ""


def option_of(key: str) -> Option | None:
    name, _, file = key.partition(".")
    if name == "columns":
        file, _, role = file.rpartition(".")
        return Option(name, file, role)
    return Option(name, file) if name in FIELDS else None


def _options(named: Mapping[str, Any]) -> Iterator[tuple[str, Option, str]]:
    """Those for all files come first, so that one file's replace them."""
    found = ((key, option, str(value)) for key, value in named.items() if (option := option_of(key)))
    return iter(sorted(found, key=lambda item: bool(item[1].file)))


def check_options(named: Mapping[str, object], file_keys: Collection[str], roles: Collection[str]) -> None:
    files = [key for key in file_keys if key not in OUR_FILES]
    for key, (name, file, role), value in _options(named):
        if file and file not in files:
            raise unknown("key", key, [f"{name}.{file}.{role}".rstrip(".") for file in files])
        if name == "columns" and role not in roles:
            raise unknown("key", key, [f"columns.{role}" for role in roles])
        try:
            "a".encode(value if name == "encoding" else "utf-8")
        except (LookupError, ValueError):
            raise UserError(
                f"Unknown encoding {value!r}. Use Python's name for it, such as cp1251."
            ) from None


def settle_options(
    config: Node, files: Mapping[str, Any], declared: Mapping[str, Setting], named: Node, stored: Node
) -> None:
    """A run's own files are read as they were in training. One named again may have a new encoding."""
    chosen: dict[str, Node] = {name: {} for name in FIELDS if name in config}
    for name, by_file in chosen.items():
        earlier = {str(_at(stored, file)): value for file, value in (stored.get(name) or {}).items()}
        for key, path in files.items():
            if path and str(path) in earlier and (key not in named or name != "encoding"):
                by_file[key] = earlier[str(path)]
    for key, path in files.items():
        for _, (name, file, role), value in _options(named) if path and key not in OUR_FILES else ():
            if name in chosen and (file == key or (not file and _is_for(name, declared[key]))):
                chosen[name][key] = chosen[name].get(key, {}) | {role: value} if role else value
    config.update({name: by_file or None for name, by_file in chosen.items()})


def _is_for(name: str, setting: Setting) -> bool:
    """A knowledge base or a file of vectors has other formats than the task's data."""
    return name != "read_as" or setting.has(Role.DATA)


def _at(config: Any, key: str) -> object:
    for part in key.split("."):
        config = config.get(part) if isinstance(config, dict) else None
    return config


def options_of(config: Mapping[str, Any], key: str) -> dict[str, Any]:
    """Give the fields of a file's `Source` that are not the defaults."""
    return {field: config[name][key] for name, field in FIELDS.items() if key in (config.get(name) or {})}


def sources_of(config: Mapping[str, Any], key: str) -> list[Source]:
    """Give the files that a key names, in a command's config or in a run's."""
    return [Source.of(path, **options_of(config, key)) for path in paths_in(_at(config, key))]


def require_effect(config: Node, named: Mapping[str, object], resources: Collection[str] = ()) -> None:
    """A misspelt column must not leave the role to the column that usually has it."""
    for key, (name, file, role), value in _options(named):
        keys = [file] if file else list(config.get(name) or ())
        shown = "text_column" if key == "columns.text" else key
        if not any(sources_of(config, key) for key in keys) and name != "encoding":
            raise UserError(f"{shown}= is for a file of your own, and the command names none.")
        advice = f" If only the teams' files have it, write columns.{SENT}.{role}=." * (SENT in keys)
        keys = [key for key in keys if key != SENT]
        files = [source for key in keys for source in sources_of(config, key)]
        # The readers themselves insist on a prediction's column, and on one that is given by its number.
        is_checked = files and role not in ("", PREDICTION) and not value.isdecimal()
        if is_checked and not any(_may_have(source, column_name(value)) for source in files):
            names = " and ".join(map(str, files))
            seen = describe_first_row(files[0]) if names_table(files[0]) else ""
            raise UserError(f"{shown}={value}, but there is no such column or key in {names}.{seen}{advice}")
        if role == "id" and not file:
            _require_one_kind(config, {key: key not in resources for key in keys}, value)


def _require_one_kind(config: Node, is_data: Mapping[str, bool], column: str) -> None:
    """The ids of a knowledge base's entries are not those of the inputs."""
    having = [
        k for k in is_data if any(_may_have(file, column_name(column)) for file in sources_of(config, k))
    ]
    if len({is_data[key] for key in having}) > 1:
        raise UserError(
            f"The files of {some(having)} all have {column!r}. "
            f"Say whose ids it holds, as in columns.{having[0]}.id=."
        )


def _may_have(source: Path, column: str) -> bool:
    if source.is_dir():
        return any(_may_have(file, column) for file in paths_below(source) if file.is_file())
    try:
        return column in names_in(source)
    except UserError:  # its reader will name the fault
        return True
