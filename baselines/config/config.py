"""A command's config, with what its components declare of their settings."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from baselines.config import conflicts, declarations
from baselines.config.defaults import ready_system
from baselines.config.nodes import Node, leaves, set_leaf
from baselines.config.overrides import Override, named_values
from baselines.config.sources import options_of, settle_options, sources_of
from baselines.core.files.source import Source
from baselines.core.reading import is_named_source, plain_name
from baselines.core.settings import Pretrained, Role, Setting, beside
from baselines.core.spec import Ready, TaskSpec


@dataclass(eq=False, repr=False, kw_only=True)
class Config(dict[str, Any]):
    """It is the dictionary of resolved settings, and knows where they came from."""

    verb: str
    spec: TaskSpec
    overrides: Sequence[Override]
    defaults: Node  # the settings before the user's overrides
    stored: Node | None = None  # those of the run that the command names
    job: int | None = None  # the command's number in a sweep
    implied: Mapping[str, str] = field(default_factory=dict)  # the system, if the user named none
    declared: dict[str, Setting] = field(default_factory=dict)

    @property
    def named(self) -> dict[str, Any]:
        return named_values(self.overrides)

    @property
    def ready(self) -> Ready | None:
        """The task's ready system, if that is what answers."""
        return ready_system(self.verb, self.spec, self.named) if self.implied else None

    def having(self, role: Role) -> dict[str, Any]:
        """Give the values of the settings that have a role."""
        return {key: value for key, value in leaves(self) if self.declared.get(key, Setting()).has(role)}

    def sources(self, key: str) -> list[Source]:
        is_data = self.declared.get(key, Setting()).has(Role.DATA)
        return [
            file if is_data else Source.of(file, format_key=f"read_as.{key}")
            for file in sources_of(self, key)
        ]

    def source(self, key: str) -> Source:
        return self.sources(key)[0]

    def sources_for(self, group: str) -> dict[str, Source | list[Source]]:
        """Give a constructor's or a function's files by keyword, if the user said how to read them."""
        return {
            key.removeprefix(group): self.sources(key) if isinstance(value, list) else self.source(key)
            for key, value in self.having(Role.READ).items()
            if key.startswith(group) and options_of(self, key)
        }

    def models(self, group: str) -> dict[str, tuple[str, str | None]]:
        """Give the name and the revision of each pretrained model that a group names, by key."""
        values, marks = dict(leaves(self)), {k: s.mark(Pretrained) for k, s in self.declared.items()}
        return {
            key: (str(values[key]), values.get(beside(key, mark.revision)))
            for key, mark in marks.items()
            if mark and values.get(key) and key.startswith(group) and not values.get(beside(key, mark.unless))
        }

    def settle_component(self, group: str) -> None:
        self.settle(declarations.of_component(group, self[group]))

    def settle(self, settings: Mapping[str, Setting]) -> None:
        """Apply these declarations, once each: check the values, and make the paths absolute."""
        values, defaults = dict(leaves(self)), dict(leaves(self.defaults))
        new = {key: setting for key, setting in settings.items() if key not in self.declared}
        self.declared |= new
        for key, setting in ((key, setting) for key, setting in new.items() if key in values):
            setting.check(key, value := values[key])
            if setting.is_path and isinstance(value, list):
                set_leaf(self, key, list(map(_source, value)))
            elif setting.is_path:
                path = self.own_path(key, value) if key in self.named or key == "output" else value
                set_leaf(self, key, _source(path) if value else None)
            if model := setting.mark(Pretrained):
                set_leaf(self, key, absolute(value) if str(value).startswith("~") else value)
                pin = beside(key, model.revision)
                if value != defaults.get(key) and pin in values and pin not in self.named:
                    set_leaf(self, pin, None)  # the files' revision is a commit of the files' model
        settle_options(self, self.having(Role.READ), self.declared, self.named, self.stored or {})
        conflicts.check_roles(dict(leaves(self)), new, self.named, self.stored, trains=self.verb == "train")

    def own_path(self, key: str, value: Any) -> Any:
        """Keep the jobs of a sweep from writing to one place, unless the user has done so with ${…}."""
        is_written = value and self.declared[key].has(Role.WRITTEN)
        if self.job is None or not is_written or "${" in str(self.named.get(key)):
            return value
        path = Path(value)
        stem = plain_name(path).stem  # the number goes before all of .txt.zip, since those choose the format
        numbered = path.with_name(f"{stem}-{self.job}{path.name.removeprefix(stem)}")
        return str(path / str(self.job) if key == "run_dir" else numbered)


def _source(path: object) -> str:
    return str(path) if is_named_source(path) else absolute(path)


def absolute(path: object) -> str:
    """So that a run resumes from any folder."""
    return os.path.abspath(os.path.expanduser(str(path)))
