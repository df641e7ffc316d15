"""What `--help` lists, taken from the YAML files so that it cannot fall behind them."""

from baselines.workflows.config import CONFIG_DIR, GROUPS, options


def describe_groups() -> str:
    """List each group's options with the comment that opens its file."""
    lines = []
    for group in GROUPS:
        lines.append(f"{group}=")
        for name in options(group):
            comments = (line[2:] for line in _lines(f"{group}/{name}") if line.startswith("# "))
            lines.append(f"  {name:<18} {next((c for c in comments if not c.startswith('@')), '')}")
    return "\n".join(lines)


def describe_keys(verb: str) -> str:
    """List the verb's keys with their defaults and comments."""
    lines = [*_lines(verb), *(_lines("common") if "  - common" in _lines(verb) else [])]
    return "\n".join(f"  {line}" for line in lines if "  # " in line and not line.startswith("  - "))


def _lines(name: str) -> list[str]:
    return (CONFIG_DIR / f"{name}.yaml").read_text(encoding="utf-8").splitlines()
