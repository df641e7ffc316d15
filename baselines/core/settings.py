"""How a class declares its settings: by annotating the arguments of its constructor.

    def __init__(self, gazetteer: File = None, size: Annotated[Count, Role.FIXED] = 100) -> None:

Shared code asks for these declarations, and never judges a setting by its name.
"""

import inspect
import math
import sys
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from functools import cache
from importlib import import_module
from pathlib import Path
from types import NoneType, SimpleNamespace, UnionType
from typing import Annotated, Any, NamedTuple, Union, get_args, get_origin, get_type_hints, is_typeddict

from baselines.core.errors import UserError, require_number


class Role(Enum):
    READ = auto()  # a path that is read. It becomes absolute, takes `encoding=`, and stays out of exports.
    DATA = auto()  # a file of the task's inputs, gold or predictions, which `read_as=` is for
    RUN = auto()  # it names runs that this one builds on. For `train`, an experiment stands for its run.
    WRITTEN = auto()  # a path that is written. Each job of a sweep gets its own.
    FIXED = auto()  # a part of the model once that is built, so a run cannot be given another value
    FREE = auto()  # it may change when a run is resumed
    SEED = auto()  # runs that differ in this alone are seeds of one system
    LAST_STAGE = auto()  # it does not change the weights, so it is not passed on to a `first_stage`
    TRAINING = auto()  # only training reads it, so the other verbs refuse it
    BATCH = auto()  # the batch size of prediction, which decides memory and speed but no answer
    ADDRESS = auto()  # inputs are sent there, so an export leaves it out, and a Hub run may not have one


class Range(NamedTuple):
    low: float
    high: float = math.inf


class Pretrained(NamedTuple):
    """A Hub id or a model's folder. `revision` names the setting that pins its commit."""

    revision: str = "revision"
    unless: str = ""  # the setting under which it is no such model, but a name that a server knows


class Tuned(NamedTuple):
    """Training chooses the value while the setting named `switch` is true."""

    switch: str


# The value is a `Source` if the user said how to read it. `Source.of` takes either.
File = Annotated[str | Path | None, Role.READ]
Files = Annotated[str | Path | list[str | Path] | None, Role.READ]
Runs = Annotated[Files, Role.RUN, Role.FREE]
Model = Annotated[str, Pretrained()]
Count = Annotated[int, Range(1)]
CountOrZero = Annotated[int, Range(0)]
Share = Annotated[float, Range(0, 1)]
BatchSize = Annotated[Count, Role.BATCH, Role.FREE]


class Setting(NamedTuple):
    """All that an annotation says: the types that it allows, and its roles."""

    types: tuple[object, ...] = ()
    marks: tuple[object, ...] = ()

    def has(self, *roles: Role) -> bool:
        return any(role in self.marks for role in roles)

    def mark(self, kind: type) -> Any:
        return next((mark for mark in self.marks if isinstance(mark, kind)), None)

    @property
    def is_path(self) -> bool:
        return self.has(Role.READ, Role.WRITTEN)

    @property
    def is_text(self) -> bool:
        """Then 007, true and a,b are taken as they were typed."""
        return self.is_path or [kind for kind in self.types if kind is not NoneType] == [str]

    @property
    def takes_list(self) -> bool:
        return list in (*self.types, *map(get_origin, self.types))

    def check(self, key: str, value: object) -> None:
        if (bounds := self.mark(Range)) and not (value is None and NoneType in self.types):
            require_number(key, value, *bounds, whole=float not in self.types)


def setting_of(hint: object) -> Setting:
    if get_origin(hint) is Annotated:
        inner, *marks = get_args(hint)
        found = setting_of(inner)
        return found._replace(marks=(*marks, *found.marks))
    if get_origin(hint) in (Union, UnionType):
        parts = list(map(setting_of, get_args(hint)))
        return Setting(sum((part.types for part in parts), ()), sum((part.marks for part in parts), ()))
    return Setting((hint,))


@cache
def declared(component: Any) -> Mapping[str, Setting]:
    """Give a class's settings by key, with those of its base classes. A TypedDict gives dotted keys."""
    found: dict[str, Setting] = {}
    for source in constructors(component):
        # A subclass that repeats an argument keeps its roles.
        found |= {key: setting for key, setting in _annotated(source) if setting.marks or key not in found}
    return with_revisions(found)


def constructors(component: Any) -> list[Any]:
    """Give what declares the settings of a class, a TypedDict or a function, with base classes first."""
    owners = reversed(getattr(component, "__mro__", [component]))
    return [owner if is_typeddict(owner) or inspect.isfunction(owner) else owner.__init__ for owner in owners]


def resolve(name: str) -> Any:
    """Import a class or a function by its path, which may lie in the user's working folder."""
    import pkgutil  # slow to import, for `--help`

    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    module, _, own = name.rpartition(":" if ":" in name else ".")
    try:
        try:
            return pkgutil.resolve_name(name)
        except AttributeError:  # pkgutil hides why a submodule could not be imported
            import_module(module)
            raise
    except (ImportError, AttributeError, ValueError) as error:
        missing, advice = getattr(error, "name", None), "Check its name, and what its file imports."
        if module == "__main__":
            advice = (
                "It was defined in a notebook or a script. "
                f"Put it in my_module.py, and add baseline._target_=my_module.{own}"
            )
        elif isinstance(error, ModuleNotFoundError) and f"{module}.".startswith(f"{missing}."):
            file = f"{module.replace('.', '/')}.py"
            advice = f"Run from the folder that has {file}, or add that folder to PYTHONPATH."
        raise UserError(f"Cannot import {name}: {error}. {advice}") from None


def with_revisions(settings: Mapping[str, Setting]) -> dict[str, Setting]:
    """A pretrained model is fixed, and so is the setting that pins its commit."""
    found = dict(settings)
    for key, setting in settings.items():
        if model := setting.mark(Pretrained):
            found[key] = setting._replace(marks=(*setting.marks, Role.FIXED))
            found[beside(key, model.revision)] = Setting((str, NoneType), (Role.FIXED,))
    return found


def _annotated(source: Any) -> Iterator[tuple[str, Setting]]:
    """Read each annotation alone: one may be a mere remark, or a name that only type checkers import."""
    names = getattr(source, "__globals__", {})
    for key, written in getattr(source, "__annotations__", {}).items():
        try:
            hint = get_type_hints(
                SimpleNamespace(__annotations__={key: written}), names, include_extras=True
            )[key]
        except Exception:
            continue
        if is_typeddict(hint):
            yield from ((f"{key}.{inner}", setting) for inner, setting in _annotated(hint))
        elif key != "return":
            yield key, setting_of(hint)


def beside(key: str, name: str) -> str:
    """Give the dotted key of another setting of the same component."""
    return f"{key[: key.rfind('.') + 1]}{name}"


def as_list(value: object) -> list[str]:
    """Read a setting that is a list, or one value, or several with commas and no brackets."""
    items = value if isinstance(value, list | tuple) else str(value or "").split(",")
    return [text for item in items if (text := str(item).strip())]


def paths_in(value: object) -> list[str]:
    """Read a setting that names no file, one, or a list of them. A path may have commas."""
    return [str(path) for path in (value if isinstance(value, list) else [value]) if path]
