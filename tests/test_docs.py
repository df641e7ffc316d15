"""What the docs and the package's metadata promise."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.runs import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def test_the_docs_name_only_options_that_wandb_has():
    from wandb.cli.cli import cli

    text = "\n".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/*.md"))
    commands = re.findall(r"`wandb (\w+)([^`]*)`", text)
    assert commands
    for name, rest in commands:
        options = {flag for option in cli.commands[name].params for flag in option.opts}
        assert set(re.findall(r"--[\w-]+", rest)) <= options


def test_every_package_that_we_import_is_declared():
    imported = set()
    for file in ROOT.glob("baselines/**/*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module.partition(".")[0])
    extras = [
        line for name, lines in PROJECT["optional-dependencies"].items() if name != "dev" for line in lines
    ]
    declared = {canonicalize_name(Requirement(line).name) for line in PROJECT["dependencies"] + extras}
    owners = packages_distributions()
    outside = imported - sys.stdlib_module_names - {"baselines"}
    assert [m for m in outside if not declared & set(map(canonicalize_name, owners.get(m, [m])))] == []


def test_both_tested_sets_of_versions_are_accepted():
    accepted = {canonicalize_name(r.name): r.specifier for r in map(Requirement, PROJECT["dependencies"])}
    for file in ("requirements.txt", "requirements-oldest.txt"):
        pins = dict(re.findall(r"^([\w-]+)==(\S+)", (ROOT / file).read_text(), re.MULTILINE))
        assert "torch" in pins
        assert [name for name in pins.keys() & accepted.keys() if pins[name] not in accepted[name]] == []


def test_each_link_to_a_file_or_a_heading_leads_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    broken = []
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for path, anchor in re.findall(
            r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text(encoding="utf-8")
        ):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []
