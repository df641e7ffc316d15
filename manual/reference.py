"""Generate the reference: commands and settings from `--help` and the config files, and the Python API."""

import io
import re
import textwrap
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

from baselines import workflows
from baselines.cli import usage
from baselines.config import catalog
from baselines.core.spec import TaskSpec

ARCHITECTURE = Path(__file__).resolve().parents[1] / "docs/architecture.md"
GROUP_TITLES = {"baseline": "Baselines", "dataset": "Data sets", "experiment": "Experiments"}
TASKS = catalog.specs(installed=False)


def on_config(config: MkDocsConfig) -> None:
    settings = [{name: f"reference/{name}.md"} for name in TASKS]
    section = ["reference/commands.md", {"Settings of each task": settings}, "reference/python.md"]
    config.nav = [*(config.nav or []), {"Reference": section}]


def on_files(files: Files, config: MkDocsConfig) -> Files:
    pages = {"commands": _commands(), "python": _python_api()}
    pages |= {name: _settings(spec) for name, spec in TASKS.items()}
    for name, blocks in pages.items():
        files.append(File.generated(config, f"reference/{name}.md", content="\n\n".join(blocks)))
    return files


def public_modules() -> dict[str, list[str]]:
    """Read the table of public modules in the docs. A module that lists no names is public as a whole."""
    rows = re.findall(r"^\| (`baselines\b.*?) \| (.*) \|$", ARCHITECTURE.read_text("utf-8"), re.MULTILINE)
    return {module: _quoted(names) for modules, names in rows for module in _quoted(modules)}


def _quoted(text: str) -> list[str]:
    return re.findall(r"`([\w.]+)`", text)


def _help(*arguments: str) -> dict[str, str]:
    """Give the sections of a command's `--help`, by title."""
    with redirect_stdout(io.StringIO()) as printed, suppress(SystemExit):
        usage.parse_arguments(None, [*arguments, "--help"])
    sections = re.findall(r"^(\S.*):\n((?:  .*\n)+)", printed.getvalue(), re.MULTILINE)
    return {title: textwrap.dedent(body) for title, body in sections}


def _code(language: str, text: str) -> str:
    return f"```{language}\n{text.strip()}\n```"


def _commands() -> Iterator[str]:
    yield "# All commands"
    yield "Each command takes its keys as `key=value`. They are shown with their defaults, as in `--help`."
    yield "A baseline adds more keys and changes some defaults: see the settings of its task."
    yield _code("text", _help("train")["options"])
    for verb in [*usage.EXAMPLES, *catalog.verb_owners(TASKS)]:
        yield f"## {verb}"
        if verb in usage.PLAIN_ARGUMENTS:
            yield f"Plain arguments: {usage.PLAIN_ARGUMENTS[verb]}."
        for title, body in _help(verb).items():
            if title == "examples" or title.startswith("keys"):
                yield _code("sh" if title == "examples" else "yaml", body)


def _settings(spec: TaskSpec) -> Iterator[str]:
    yield f"# Settings of task={spec.name}"
    yield "Each option is shown with its config file. Set a nested key with a dot, as in `trainer.epochs=2`."
    for title, body in _help("train", f"task={spec.name}").items():
        group, is_group, _ = title.partition("=")
        if not is_group:
            continue
        yield f"## {GROUP_TITLES.get(group, group.capitalize())}"
        for line in body.splitlines():
            name, _, about = line.partition(" ")
            text = catalog.files(group, [spec])[name].read_text(encoding="utf-8")
            yield f"### {group}={name}"
            yield about.strip().replace("<", "&lt;")
            yield _code("yaml", re.sub(rf"(?m)^# (@.*|{re.escape(about.strip())})\n", "", text))


def _python_api() -> Iterator[str]:
    yield "# Python API"
    yield "These are the [public modules](../architecture.md#public-surface). Every other one is internal."
    for module, names in public_modules().items():
        if module == "baselines":
            yield _document("baselines.workflows.load.load", heading="baselines.load")
            yield _document("baselines.workflows.load.LoadedModel", heading="LoadedModel", heading_level=3)
        elif module == workflows.__name__:
            yield _document(module, members=False)
            yield from _workflows()
        else:
            yield _document(module, members=names) if names else _document(module)


def _workflows() -> Iterator[str]:
    """Name each function by where it is defined, since a submodule of the same name hides it."""
    for verb in usage.EXAMPLES:
        yield _document(f"{getattr(workflows, verb).__module__}.{verb}", heading=verb, heading_level=3)
    verbs = ", ".join(f"[`{verb}`](commands.md#{verb})" for verb in catalog.verb_owners(TASKS))
    yield f"The tasks' own commands are functions of this module too: {verbs}."


def _document(path: str, **options: object) -> str:
    """Give the mkdocstrings block for a module or an object."""
    if "heading" in options:
        options["toc_label"] = options["heading"]
    return f"::: {path}\n    options: {options}"
