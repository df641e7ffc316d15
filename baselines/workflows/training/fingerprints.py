"""Hashes of the files that a command names, which tell whether a kept result is still theirs."""

from collections.abc import Collection, Mapping
from pathlib import Path

from baselines.config.composition import RUN_KEYS
from baselines.config.config import Config
from baselines.core.digests import digest, file_digest
from baselines.core.run import Run
from baselines.core.settings import Role, paths_in


def fingerprints(config: Config, keys: Collection[str] | None = None) -> dict[str, str]:
    """Hash what each setting names on this machine: a file, a folder or a model's folder."""
    models: Mapping[str, object] = {key: name for key, (name, _) in config.models("").items()}
    found: dict[str, str] = {}
    for key, value in {**config.having(Role.READ), **models}.items():
        is_wanted = key not in (*RUN_KEYS, "first_stage_dir") and (keys is None or key in keys)
        if is_wanted and (paths := list(map(Path, paths_in(value)))) and all(map(Path.exists, paths)):
            found[key] = digest(list(map(_content, paths)))
    return found


def _content(path: Path) -> object:
    if path.is_file():
        return file_digest(path)
    if (path / "run.json").exists():  # its evaluations come and go
        record = Run.open(path).record
        return [record["id"], record["best_step"]]
    names = (entry.name for entry in path.iterdir() if entry.is_dir() or entry.is_file())
    return {name: _content(path / name) for name in names if not name.startswith(".")}
