"""Reading what users type or pass as keywords, and quoting what Hydra would reject or misread."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Quote, QuotedString
from hydra.errors import HydraException

from baselines.core.errors import UserError
from baselines.core.settings import as_list

SETTING = re.compile(r"(\+{0,2}|~)([A-Za-z_][\w./@-]*)(?:=(.*))?", re.ASCII | re.DOTALL)
LIST = re.compile(r"\[(?!.*\],\[).*\]", re.DOTALL)  # one list, and not a sweep of several


@dataclass(frozen=True)
class Override:
    key: str
    value: Any  # as Hydra reads it or, where Hydra cannot, as it was typed
    typed: str
    prefix: str = ""  # Hydra's +, ++ or ~
    sweep: str = ""  # its several values in Hydra's grammar, if -m would run each
    from_python: bool = False  # true for a keyword of a call

    def __str__(self) -> str:
        return f"{self.prefix}{self.key}={self.typed}" if self.typed or self.prefix != "~" else f"~{self.key}"

    def as_text(self) -> Self:
        """Take the value as it was typed, unless that is null or in quotes."""
        is_quoted = isinstance(self.value, str) and self.typed.startswith(("'", '"'))
        return self if is_quoted or isinstance(self.value, Path | None) else replace(self, value=self.typed)

    def as_texts(self) -> Self:
        """Do so with each item of a list. Hydra rejects [данные.csv], and takes [007] for a number."""
        if not LIST.fullmatch(self.typed) or os.path.exists(self.typed):
            return self.as_text()
        if isinstance(self.value, list | tuple) and set(self.typed) & set("'\""):
            return replace(self, value=list(map(str, self.value)))
        return replace(self, value=[item.strip("'\"") for item in as_list(self.typed[1:-1])])

    def for_hydra(self) -> str:
        """Hydra takes ${…} for a reference to a key, which it is not in the name of a file that exists."""
        if self.prefix == "~":
            return f"~{self.key}"
        value = (
            list(map(_unless_file, self.value)) if isinstance(self.value, list) else _unless_file(self.value)
        )
        return f"{'++' if self.prefix else ''}{self.key}={written(value)}"


def _unless_file(value: object) -> object:
    is_file = isinstance(value, Path) or (isinstance(value, str) and os.path.exists(value))
    return escaped(value) if is_file else value


Argument = str | Path | Override


def parse(arguments: Iterable[Argument], keywords: Mapping[str, object] | None = None) -> list[Override]:
    """An argument that is parsed already passes through, so a verb can hand its settings to another."""
    parsed = [argument if isinstance(argument, Override) else _parse(str(argument)) for argument in arguments]
    return [*parsed, *from_keywords(keywords or {})]


def split_plain(arguments: Iterable[Argument]) -> tuple[list[str], list[Argument]]:
    """Set a verb's plain arguments, such as the runs to compare, apart from its settings."""
    plain, settings = [], []
    for argument in arguments:
        is_setting = isinstance(argument, str) and "=" in argument and SETTING.fullmatch(argument)
        if isinstance(argument, Override) or (is_setting and not os.path.exists(argument)):
            settings.append(argument)
        else:
            plain.append(str(argument))
    return plain, settings


def from_keywords(keywords: Mapping[str, object], prefix: str = "") -> Iterator[Override]:
    for key, value in keywords.items():
        if isinstance(value, Mapping):
            yield from from_keywords(value, f"{prefix}{key}.")
        elif hasattr(value, "columns"):
            raise UserError(f"{prefix}{key}= takes no data frame. Save it to a file, and give that path.")
        else:
            full = f"{prefix}{key}"
            name = full.lstrip("+~")
            yield Override(name, value, written(value), full.removesuffix(name), from_python=True)


def named_values(overrides: Iterable[Override]) -> dict[str, Any]:
    """Give what the user set to some value, as against what the files did."""
    last = {o.key: o.value for o in overrides}
    return {key: value for key, value in last.items() if value not in (None, "")}


def written(value: object) -> str:
    """Write a value in Hydra's grammar."""
    if isinstance(value, Mapping):
        return f"{{{','.join(f'{key}:{written(item)}' for key, item in value.items())}}}"
    if isinstance(value, list | tuple):
        return f"[{','.join(map(written, value))}]"
    if isinstance(value, str | Path):
        return QuotedString(str(value), Quote.single).with_quotes()
    return "null" if value is None else str(value).lower()


def escaped(value: Any) -> Any:
    """Keep OmegaConf from reading ${…} in text that is to stay as it is."""
    if isinstance(value, dict):
        return {key: escaped(item) for key, item in value.items()}
    return re.sub(r"(\\*)\$\{", r"\1\1\\${", str(value)) if isinstance(value, str | Path) else value


def _parse(argument: str) -> Override:
    match = SETTING.fullmatch(argument)
    if not match or (match[3] is None and match[1] != "~"):
        raise UserError(
            f"Cannot read {argument!r}. Write settings as key=value, such as run=runs/mine or "
            "predictions=mine.txt, and put one that has spaces in quotes."
        )
    prefix, key, typed = match[1], match[2], match[3] or ""
    quoted = ",".join(map(written, typed.split(","))) if "," in typed and not LIST.fullmatch(typed) else ""
    try:
        found = OverridesParser.create().parse_override(f"key={typed}")
    except HydraException:
        return Override(key, typed, typed, prefix, quoted)
    if found.is_sweep_override():  # Hydra reads range(3) and the like. In a plain list, 007 may name a file.
        return Override(key, typed, typed, prefix, typed if set(typed) & set("([{'\"\\") else quoted)
    return Override(key, None if prefix == "~" else found.value(), typed, prefix)
