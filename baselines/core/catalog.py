"""What the YAML files offer. `--help` is taken from them, so that it cannot fall behind."""

import re
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel has the configs inside the package, and a clone has them beside it.
CONFIG_DIR = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"
GROUPS = ("task", "baseline", "dataset", "protocol", "experiment")


def options(group: str) -> list[str]:
    return sorted(path.stem for path in (CONFIG_DIR / group).glob("*.yaml"))


def target_of(group: str, name: str) -> str:
    found = re.search(r"_target_: (\S+)", "\n".join(_lines(f"{group}/{name}")))
    return found[1] if found else ""


def has_task(verb: str) -> bool:
    """Tell whether a verb's config is composed from the groups."""
    return any(line.startswith("  - task:") for line in _lines(verb))


def describe_groups() -> str:
    """List each group's options with the comment that opens its file."""
    lines = []
    for group in GROUPS:
        lines.append(f"{group}=")
        for name in options(group):
            comments = (line[2:] for line in _lines(f"{group}/{name}") if line.startswith("# "))
            lines.append(f"  {name:<22} {next((c for c in comments if not c.startswith('@')), '')}")
    return "\n".join(lines)


def describe_keys(verb: str) -> str:
    """List the verb's keys with their defaults and comments."""
    lines = [*_lines(verb), *(_lines("common")[1:] if "  - common" in _lines(verb) else [])]
    return "\n".join(f"  {line}" for line in lines if "# " in line and not line.startswith("  - "))


def _lines(name: str) -> list[str]:
    return (CONFIG_DIR / f"{name}.yaml").read_text(encoding="utf-8").splitlines()
