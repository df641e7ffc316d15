"""How a class declares its settings: by annotating the arguments of its constructor.

    def __init__(self, gazetteer: File = None, size: Annotated[Count, Role.FIXED] = 100) -> None:

Shared code asks for these declarations, and never judges a setting by its name.
"""

import inspect
import math
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from functools import cache
from typing import Annotated, Any, NamedTuple, get_args, get_origin, get_type_hints, is_typeddict

from baselines.core.errors import require_number


class Role(Enum):
    READ = auto()  # a path that is read. It becomes absolute, takes `encoding=`, and stays out of exports.
    WRITTEN = auto()  # a path that is written. Each job of a sweep gets its own.
    FIXED = auto()  # a part of the model once that is built, so a run cannot be given another value
    FREE = auto()  # it may change when a run is resumed
    SEED = auto()  # runs that differ in this alone are seeds of one system
    BATCH = auto()  # the batch size of prediction, which decides memory and speed but no answer


class Range(NamedTuple):
    low: float
    high: float = math.inf


class Pretrained(NamedTuple):
    """A Hub id or a model's folder. `revision` names the setting that pins its commit."""

    revision: str = "revision"


class Tuned(NamedTuple):
    """Training chooses the value while the setting named `switch` is true."""

    switch: str


File = Annotated[str | None, Role.READ]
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
        return self.is_path or set(self.types) - {type(None)} == {str}

    def check(self, key: str, value: object) -> None:
        if (bounds := self.mark(Range)) and not (value is None and type(None) in self.types):
            require_number(key, value, *bounds, whole=float not in self.types)


def setting_of(hint: object) -> Setting:
    if get_origin(hint) is Annotated:
        inner, *marks = get_args(hint)
        found = setting_of(inner)
        return found._replace(marks=(*marks, *found.marks))
    if type(None) in get_args(hint):
        parts = list(map(setting_of, get_args(hint)))
        return Setting(sum((part.types for part in parts), ()), sum((part.marks for part in parts), ()))
    return Setting((hint,))


@cache
def declared(component: Any) -> Mapping[str, Setting]:
    """Give a class's settings by key, with those of its base classes. A TypedDict gives dotted keys."""
    found: dict[str, Setting] = {}
    for owner in reversed(getattr(component, "__mro__", [component])):
        for key, setting in _annotated(
            owner if is_typeddict(owner) or inspect.isfunction(owner) else owner.__init__
        ):
            if setting.marks or key not in found:  # a subclass that repeats an argument keeps its roles
                found[key] = setting
    for key, setting in list(found.items()):
        if model := setting.mark(Pretrained):
            found[key] = setting._replace(marks=(*setting.marks, Role.FIXED))
            found[beside(key, model.revision)] = Setting((str, type(None)), (Role.FIXED,))
    return found


def _annotated(source: Any) -> Iterator[tuple[str, Setting]]:
    try:
        hints = get_type_hints(source, include_extras=True)
    except NameError:  # a name that is imported only for type checkers
        hints = source.__annotations__
    for key, hint in hints.items():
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
