"""A program written against the first release keeps working."""

import inspect
import re
import zipfile
from functools import reduce
from importlib import import_module
from pathlib import Path

import pytest
import yaml

from baselines import workflows
from baselines.config import catalog
from baselines.config.composition import configure, configure_alone
from baselines.config.nodes import leaves
from baselines.wsi.task import WsiTask
from tests import runs, tiny

SURFACE = yaml.safe_load(Path(__file__).with_name("surface.yaml").read_text(encoding="utf-8"))
OLD_SAMPLE = "baselines.${task_folder:${task._target_}}.datasets.Sample"
WITH_NO_TASK = ("compare", "report", "reproduce", "export", "trim")


@pytest.mark.parametrize("verb", SURFACE["commands"])
def test_a_command_takes_each_of_its_keys(verb, command):
    assert yaml.safe_load(command(verb, *["task=wsi"] * (verb not in WITH_NO_TASK), "--cfg", "job"))
    keys = SURFACE["keys"][verb]
    if verb in WITH_NO_TASK:
        config = configure_alone(verb, [])
    else:
        config = configure(verb, ["task=wsi", *(f"{key}=null" for key in ("kb", "metrics") if key in keys)])
    assert set(keys) <= dict(leaves(config)).keys()


@pytest.mark.slow
@pytest.mark.parametrize("task", SURFACE["tasks"])
def test_each_option_has_its_class_and_keys(task):
    for option, (target, *keys) in SURFACE["tasks"][task].items():
        node = configure("train", [f"task={task}", option])[option.partition("=")[0]]
        assert (node["_target_"], set(keys) - dict(leaves(node)).keys()) == (target, set())
        assert catalog.resolve(target)


def test_the_experiments_and_the_targets_of_make_are_there():
    assert set(SURFACE["experiments"]) <= set(catalog.options("experiment"))
    assert set(SURFACE["make"]) <= set(re.findall(r"^([\w-]+):", (runs.ROOT / "Makefile").read_text(), re.M))


@pytest.mark.parametrize("module", SURFACE["python"])
def test_each_python_name_takes_its_arguments(module):
    for entry in SURFACE["python"][module]:
        name, bracket, arguments = entry.removesuffix(")").partition("(")
        found = reduce(getattr, name.split("."), import_module(module))
        if bracket:
            wanted = list(filter(None, arguments.split(",")))
            assert [key for key in inspect.signature(found).parameters if key != "self"][
                : len(wanted)
            ] == wanted


def test_a_star_import_gives_every_verb():
    exec("from baselines.workflows import *", names := {})
    assert set(SURFACE["python"]["baselines.workflows"]) <= names.keys()


def test_a_users_yaml_names_our_files_by_their_short_names(tmp_path):
    files = {
        "experiment/mine.yaml": "defaults: [override /dataset: sample, override /baseline: bert_tagger, "
        "override /task: ner]\nbaseline: {window: 32}",
        "dataset/copied.yaml": f"dataset:\n  _target_: {OLD_SAMPLE}",
        "task/renamed.yaml": "defaults: [/protocol: local]\ntask: {name: other}",
        "baseline/deeper.yaml": "defaults: [bert_tagger, _self_]\nbaseline: {context: 4}",
    }
    for name, text in files.items():
        (file := tmp_path / "mine" / name).parent.mkdir(parents=True)
        file.write_text(f"# @package _global_\n{text}\n")
    search_path = f"hydra.searchpath=[file://{tmp_path / 'mine'}]"
    config = configure("train", [search_path, "experiment=mine"])
    assert (config["baseline"]["window"], config["dataset"]["_target_"]) == (
        32,
        "baselines.ner.datasets.Sample",
    )
    baseline = configure("train", [search_path, "task=ner", "baseline=deeper"])["baseline"]
    assert (baseline["window"], baseline["context"]) == (128, 4)
    copied = configure("train", [search_path, "task=wsi", "dataset=copied"])["dataset"]
    assert copied["_target_"] == "baselines.wsi.datasets.Sample"
    assert configure("train", [search_path, "task=renamed"])["metrics"] == ["chrf"]


OLD_HOOKS = """
from baselines.core.interfaces import Stateless
from baselines.ner.datasets import Sample
from baselines.ner.spans import Document, Span, Spans
from baselines.ner.task import NerTask

class Task(NerTask):
    needs_base, labels, summary = True, ("PER",), "their own attributes"
    def __init__(self, name): super().__init__(name)
    def read_base(self, path): return path.read_text(encoding="utf-8").split()
    def gold_outside(self, base, examples): return [("line 1", "Q1")] if "refuse" in base else []
    def disguise(self, examples): return super().disguise(examples.select(examples.inputs[:3]))

class Names(Sample):
    def base(self): return ["Чехов", "Туле"]

class Gazetteer(Stateless[Document, Spans]):
    def __init__(self, lexicon=None):
        super().__init__()
        self.lexicon = lexicon
    def use_base(self, base): super().use_base(base[:1])
    def predict(self, inputs, runtime):
        [name] = self.base
        return {d.id: (Span(0, len(name), "PER"),) * d.text.startswith(name) for d in inputs}
"""


def test_subclasses_with_the_old_hooks_work(names_file, refusal):
    Path("old_hooks.py").write_text(OLD_HOOKS, encoding="utf-8")
    Path("kb.txt").write_text("Анна Туле", encoding="utf-8")
    own = ["task=ner", "task._target_=old_hooks.Task", "baseline._target_=old_hooks.Gazetteer"]
    assert workflows.predict(*own, kb="kb.txt", input=names_file)["0"] == ((0, 4, "PER"),)
    tiny.write_jsonl(Path("dev.jsonl"), [tiny.record(0, "Чехов")])
    from_dataset = ["dataset=sample", "dataset._target_=old_hooks.Names", "dataset.path=."]
    assert workflows.predict(*own, *from_dataset) == {"0": ((0, 5, "PER"),)}

    workflows.bundle(*own, kb="kb.txt", gold=names_file)
    assert "| Public | 3 |" in zipfile.ZipFile("competition.zip").read("overview.md").decode()
    Path("kb.txt").write_text("refuse", encoding="utf-8")
    assert "lacks the gold id 'Q1'" in refusal("evaluate", *own, "kb=kb.txt", f"gold={names_file}")
    assert WsiTask.disguise is WsiTask.shuffled

    run = workflows.train(*own, "baseline.lexicon=kb.txt", "kb=dev.jsonl", train_file=names_file)
    stored = yaml.safe_load((run / "config.yaml").read_text(encoding="utf-8"))
    assert stored["baseline"]["lexicon"] == str(Path("kb.txt").absolute())
