"""Turning what users type, or pass as keywords, into overrides that Hydra's grammar accepts."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override, Quote, QuotedString
from hydra.errors import HydraException

from baselines.core.errors import UserError

RUN_KEYS = ("resume", "init_from", "run")
WRITTEN_PATHS = ("run_dir", "output")
READ_PATHS = (
    *("train_file", "dev_file", "init_from", "resume"),
    *("run", "input", "gold", "predictions", "dataset.path", "kb"),
    *("baseline.corpus", "baseline.vectors", "baseline.dictionary", "baseline.lexicon"),
    *("protocol.curves", "corpus", "private_gold", "terms", "results"),
)
ALIASES = {"corpus": "baseline.corpus"}
MODEL_KEYS = {"baseline.model": "baseline.revision", "baseline.encoder": "baseline.encoder_revision"}
MODEL_KEYS |= {f"protocol.{name}.model": f"protocol.{name}.revision" for name in ("sta", "sim", "fl")}
MODEL_KEYS |= {"model": "revision"}
TEXT_KEYS = (
    *(*WRITTEN_PATHS, *READ_PATHS, *MODEL_KEYS, *MODEL_KEYS.values()),
    *("word", "task.system_id", "baseline.prompt", "baseline.url", "title", "docker_image", "upload"),
)
KEY = re.compile(r"[+~]{0,2}[A-Za-z_][\w./@-]*", re.ASCII)


def parse(argument: str, *, sweep: bool = False, aliases: Mapping[str, str] = ALIASES) -> Override:
    """Parse `key=value`. The value is quoted where Hydra would reject it, or misread a path."""
    key, equals, value = argument.partition("=")
    if not KEY.fullmatch(key) or not (equals or key.startswith("~")):
        raise UserError(
            f"Cannot read {argument!r}. Write settings as key=value, such as run=runs/ner or "
            "predictions=mine.txt, and put one that has spaces in quotes."
        )
    if key in aliases:
        return parse(f"{aliases[key]}={value}", sweep=sweep)
    name = key.lstrip("+")
    may_sweep = sweep and name not in WRITTEN_PATHS and not os.path.exists(os.path.expanduser(value))
    # Hydra's reading stands for a wanted sweep, a setting that is no text, and text that is null or quoted.
    if (plain := _try(argument)) is not None:
        if plain.is_sweep_override():
            if may_sweep and name not in TEXT_KEYS:
                return plain
        elif name not in TEXT_KEYS or value in ("", "null") or value[0] in "'\"":
            return plain
    values = value.split(",") if may_sweep else [value]
    return OverridesParser.create().parse_override(f"{key}={','.join(map(_quote_unless_quoted, values))}")


def from_keywords(keywords: Mapping[str, object], prefix: str = "") -> Iterator[str]:
    for key, value in keywords.items():
        if isinstance(value, Mapping):
            yield from from_keywords(value, f"{prefix}{key}.")
        else:
            text = quote(str(value)) if isinstance(value, str | Path) else json.dumps(value)
            yield f"{prefix}{key}={text}"


def quote(text: str) -> str:
    return QuotedString(text, Quote.single).with_quotes()


def _quote_unless_quoted(text: str) -> str:
    return text if text.startswith(("'", '"')) and _try(f"key={text}") else quote(text)


def _try(argument: str) -> Override | None:
    try:
        return OverridesParser.create().parse_override(argument)
    except HydraException:
        return None
