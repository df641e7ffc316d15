"""Runs that `export` has put on the Hugging Face Hub."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path

import yaml

from baselines.config import catalog, declarations
from baselines.core.downloads.retrying import with_retries
from baselines.core.errors import UserError, first_line
from baselines.core.reading import read_text
from baselines.core.settings import Role
from baselines.core.spec import TaskSpec

HUB_ID = re.compile(r"(\w[\w.-]*)/(\w[\w.-]*)(?:@(\S+))?", re.ASCII)
CODE = ["*.py", "*.pkl", "*.pickle", "*.bin", "*.pt", "*.pth"]  # an export of ours has none of these


def models_among(revisions: Mapping[str, str | None]) -> dict[str, str]:
    """A run's revisions also name local folders, packages and corpora."""
    return {name: commit for name, commit in revisions.items() if commit and HUB_ID.fullmatch(name)}


def locate(name: object, *, trusted: bool = False) -> Path:
    """Give the folder of a run, which is downloaded if `name` is a Hub id, as in owner/name@revision."""
    path = Path(os.path.abspath(os.path.expanduser(str(name))))
    match = HUB_ID.fullmatch(str(name))
    # A slip in runs/mine must not fetch a stranger's model.
    if not match or match[1] == "runs" or os.path.exists(match[1]):
        return path
    repo, revision = f"{match[1]}/{match[2]}", match[3]
    folder = _download(repo, revision, allow_patterns=["run.json", "config.yaml"])
    if not (folder / "run.json").is_file():
        raise UserError(
            f"{name} on the Hub is a plain model, and no run. Give it as the baseline's `model` setting."
        )
    if not trusted and (foreign := next(_foreign(folder / "config.yaml"), None)):
        raise UserError(
            f"{name} names {foreign}, which a downloaded run may not. Read {folder / 'config.yaml'}, "
            "and add trust_run=true only if you would run its author's code."
        )
    return _download(repo, folder.name, ignore_patterns=None if trusted else CODE)  # the commit just checked


def is_download(folder: Path) -> bool:
    return folder.parent.name == "snapshots" and folder.parent.parent.name.startswith("models--")


def upload(folder: Path, repo: str, *, private: bool) -> str:
    """Give the address of the repository."""
    from huggingface_hub import HfApi

    try:
        hub = HfApi()
        address = hub.create_repo(repo, private=private, exist_ok=True)
        hub.upload_folder(repo_id=address.repo_id, folder_path=folder, commit_message="Export a run")
    except Exception as error:  # the client and its transports each have types of their own
        raise UserError(
            f"The export is in {folder}, but it was not uploaded: {first_line(error)}\n"
            f"Log in with `hf auth login`, then try: hf upload {repo} {folder}{' --private' * private}"
        ) from error
    return str(address)


def targets(group: str, tasks: Iterable[TaskSpec]) -> Iterator[tuple[str, str]]:
    """Yield each option of a group with the class that its own file names."""
    for name, file in catalog.files(group, tasks).items():
        content = yaml.safe_load(read_text(file)) or {}
        if target := content.get(group, content).get("_target_"):
            yield name, target


def _download(repo: str, revision: str | None, **patterns: list[str] | None) -> Path:
    from huggingface_hub import snapshot_download

    try:
        return Path(with_retries(partial(snapshot_download, repo, revision=revision, **patterns)))
    except Exception as error:
        raise UserError(
            f"{repo} is not a run folder here, and could not be downloaded from the Hub: {first_line(error)}"
        ) from error


def _foreign(config_file: Path) -> Iterator[str]:
    """Yield what would make a config run other code than our baselines, or read the user's environment."""
    try:
        config = yaml.safe_load(read_text(config_file))
        task = config["task"]["name"]
    except (yaml.YAMLError, LookupError, TypeError):
        raise UserError(f"{config_file} is damaged. Ask its author to export the run again.") from None
    if task not in (tasks := catalog.specs()):
        yield f"task={task}"
    ours: dict[str, list[str]] = {}
    for spec in tasks.values():
        for group in filter(None, ("task", *catalog.TASK_GROUPS, spec.metric_group)):
            allowed = [
                target for name, target in targets(group, [spec]) if name not in spec.networked_baselines
            ]
            ours.setdefault(f"{group}._target_", []).extend(allowed)
    for key, value in _settings(config):
        is_code = any(part.startswith("_") for part in key.split("."))
        if "${" in f"{key}{value}" or (is_code and value not in ours.get(key, ())):
            yield f"{key}={value}"
            return
    baseline = config.get("baseline") or {}  # its class is ours, so it may be imported
    for key, setting in declarations.of_component("baseline", baseline).items() if baseline else ():
        if setting.has(Role.ADDRESS) and baseline.get(key.partition(".")[2]):
            yield f"an address in {key}"


def _settings(node: object, key: str = "") -> Iterator[tuple[str, object]]:
    """Go into lists too: Hydra builds a `_target_` at any depth."""
    if isinstance(node, dict | list | tuple):
        for name, value in node.items() if isinstance(node, dict) else enumerate(node):
            yield from _settings(value, f"{key}.{name}" if key else str(name))
    else:
        yield key, node
