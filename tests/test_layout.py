"""Shared code names no task, and none of a task's baselines, data sets or settings."""

import ast
import re
from collections import Counter

import pytest

from baselines.config import catalog
from baselines.config.composition import configure
from baselines.config.hydra_calls import compose_files
from baselines.config.nodes import leaves
from baselines.core.settings import declared
from baselines.engine.language.examples import PICKS
from baselines.engine.language.prompted import Prompted
from baselines.engine.language.tuned import FineTuned
from tests.runs import ROOT

SPECS = catalog.specs(installed=False)
TASK_FOLDERS = {
    file.parent for file in ROOT.glob("baselines/*/spec.py") if file.with_name("task.py").exists()
}
SHARED = [
    file
    for file in sorted(ROOT.glob("baselines/**/*"))
    if file.suffix in (".py", ".md", ".html", ".txt") and not TASK_FOLDERS & set(file.parents)
]
OF_EVERY_TASK = {"dataset=sample", "dataset.name", "dataset.path", "task.name"}
ARCHITECTURES = {"t5"}  # transformers' name for one, which a baseline goes by too


@pytest.fixture(scope="module")
def names():
    """Give the words that only a task may use, and those that count only as a whole string."""
    words, strings = set(SPECS), set()
    shared_keys = {key for verb in ("train", "evaluate") for key in compose_files(verb, {})}
    for task, spec in SPECS.items():
        own_keys = configure("train", [f"task={task}"]).keys() - shared_keys - {"task", "baseline", "dataset"}
        strings |= {*spec.verbs, *own_keys}
        words |= {f"{key}=" for key in own_keys}
        for group in catalog.TASK_GROUPS:
            for option in catalog.options(group, task):
                node = configure("train", [f"task={task}", f"{group}={option}"])[group]
                words |= {f"{group}={option}", *(key for key, _ in leaves(node, f"{group}."))}
                words |= {option} if re.search(r"[_\d-]", option) else set()
                strings.add(option)
    words = {word for word in words if not word.endswith("_target_")}
    return words - OF_EVERY_TASK - ARCHITECTURES, strings - ARCHITECTURES - {"sample"}


def named_in(text, names, *, is_code=True):
    words, strings = names
    found = {
        word
        for word in words
        if re.search(rf"(?<![\w.-]){re.escape(word)}(?![\w(])|{re.escape(word)}$", text)
    }
    found |= {word for word in words if word.endswith("=") and word in text} | (
        set(re.findall(r"\w+", text.lower())) & set(SPECS)
    )
    nodes = ast.walk(ast.parse(text)) if is_code else ()
    return found | {node.value for node in nodes if isinstance(node, ast.Constant) and node.value in strings}


def test_no_shared_module_names_what_belongs_to_a_task(names):
    found = {file: named_in(file.read_text("utf-8"), names, is_code=file.suffix == ".py") for file in SHARED}
    own = {f"baseline.{key}" for key in {**declared(Prompted), **declared(FineTuned)}} | {*PICKS, "strict"}
    found |= {file: found[file] - own for file in found if file.parent.name == "language"}  # it declares them
    assert {str(file.relative_to(ROOT)): words for file, words in found.items() if words} == {}


@pytest.mark.parametrize(
    "line",
    [
        "# as in WSI",
        "x = 'Lower baseline.window.'",
        "x = {'copy': 1}",
        "x = 'Name kb=FILE'",
        "import a.ner",
        "'senses'",
    ],
)
def test_that_check_finds_each_kind_of_name(line, names):
    assert named_in(line, names)


def test_a_folder_is_small_enough_to_read():
    sizes = Counter(file.parent for file in ROOT.glob("baselines/**/*.py"))
    assert {folder: n for folder, n in sizes.items() if n > (10 if folder in TASK_FOLDERS else 16)} == {}
