"""A task's verb that takes no baseline."""

import sys
from pathlib import Path

import pytest
import yaml

from baselines import workflows

SPEC = """
from pathlib import Path

from baselines.core.reading import read_text
from baselines.core.settings import Count, File
from baselines.core.spec import TaskSpec, Verb

def head(notes: File, size: Count, output: str | None):
    return read_text(notes)[:size]

verbs = {"head": Verb("note_task.head", "builtins.print", takes_baseline=False)}
SPECS = [TaskSpec("notes", configs=Path("configs"), verbs=verbs)]
"""


@pytest.fixture(autouse=True)
def notes(monkeypatch):
    Path("configs/task").mkdir(parents=True)
    Path("configs/task/notes.yaml").write_text("# Notes\n")
    Path("configs/head.yaml").write_text("notes: null\nsize: 3\nencoding: null\noutput: null\n")
    Path("note_task.py").write_text(SPEC)
    Path("007").write_text("заметки", encoding="cp1251")
    monkeypatch.syspath_prepend(".")
    monkeypatch.setenv("BASELINES_TASKS", "note_task")
    yield
    sys.modules.pop("note_task", None)


def test_it_gets_its_declared_settings_and_needs_no_run(command):
    assert command("head", "notes=007", "encoding=cp1251") == "зам\n"
    assert workflows.head(task="notes", notes="007", encoding="cp1251", size=2) == "за"
    assert yaml.safe_load(command("head", "size=5", "--cfg", "job"))["size"] == 5


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("size=0", "size is 0"),
        ("output=007", "would overwrite"),
        ("task=ner", "head is a verb of task=notes"),
        ("dataset=sample", "Unknown key 'dataset'"),
    ],
)
def test_a_mistake_is_named(setting, message, refusal):
    assert message in refusal("head", "notes=007", setting)
