"""The walk-throughs of each task's page and of the organisers'. Their commands run here, on tiny models."""

import re
import shlex
from pathlib import Path

import pytest

from tests.runs import ROOT
from tests.test_layout import TASK_FOLDERS

BLOCK = re.compile(r"^```(\w+) ?(\S*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
ENCODERS = (
    "sentence-transformers/LaBSE",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "FacebookAI/xlm-roberta-base",
)


@pytest.fixture
def tiny_encoders(bert):
    for folder in map(Path, ENCODERS):  # a folder of that name stands in for the Hub's model
        folder.parent.mkdir(exist_ok=True)
        folder.symlink_to(bert)


@pytest.mark.parametrize("task", sorted(folder.name for folder in TASK_FOLDERS))
def test_the_commands_of_a_walk_through_work_on_its_files(task, tiny_encoders, command):
    section = (ROOT / "docs" / f"{task}.md").read_text(encoding="utf-8").split("\n## ")[1]
    blocks, names = BLOCK.findall(section), {}
    assert {"sh", "python"} <= {language for language, _, _ in blocks}
    assert any(file for _, file, _ in blocks)
    for language, file, text in blocks:
        if file:
            Path(file).write_text(text, encoding="utf-8")
        elif language == "python":
            exec(text, names)
        elif language == "sh":
            for program, *arguments in (shlex.split(line, comments=True) for line in text.splitlines()):
                assert program == "baselines"
                outputs = [
                    value.removeprefix("output=") for value in arguments if value.startswith("output=")
                ]
                printed = command(*arguments)
                assert all(Path(name).stat().st_size for name in outputs) if outputs else printed


def follow(page, heading, command):
    """Run a section's commands up to its first table, and check the output that it shows. Give the verbs."""
    section = (ROOT / "docs" / page).read_text(encoding="utf-8").split(f"\n## {heading}\n")[1]
    verbs, printed = [], ""
    for language, file, text in BLOCK.findall(re.split(r"\n## |\n\|", section)[0]):
        if file:
            Path(file).write_text(text, encoding="utf-8")
        elif language == "sh":
            lines = [shlex.split(line, comments=True) for line in text.splitlines()]
            assert {program for program, *_ in lines} == {"baselines"}
            verbs += [verb for _, verb, *_ in lines]
            printed = "".join(command(*arguments) for _, *arguments in lines)
        else:
            assert text in printed
    return list(dict.fromkeys(verbs))


def test_the_organisers_commands_print_what_the_page_shows(command):
    verbs = follow("organisers.md", "From annotations to the final board", command)
    assert verbs == ["inspect", "evaluate", "bundle", "pack", "leaderboard"]
    assert Path("leaderboard.html").stat().st_size


def test_nested_entities_are_learned_and_reported(tiny_encoders, command):
    assert follow("ner.md", "Nested entities", command) == ["train", "predict", "report"]
    assert "Recall by nesting" in Path("nested.html").read_text(encoding="utf-8")


def test_saved_replies_are_scored_as_the_page_shows(command):
    assert follow("ner-systems.md", "Saved replies", command) == ["evaluate"]
