"""A setting means what its class declares, whatever its name, and a command does each thing once."""

import csv
import json
import logging
import math
import zipfile
from collections import Counter
from pathlib import Path

import pytest
import yaml

from baselines import workflows
from baselines.config import overrides
from baselines.config.composition import configure
from baselines.ner.datasets import Sample
from baselines.ner.metric import TokenF1
from baselines.ner.task import NerTask
from tests import runs, tiny
from tests.detox import world

MINE = """
import json
from typing import Annotated
from baselines.core.interfaces import Stateless
from baselines.core.settings import File, Range, Role

class Plain(Stateless):
    def __init__(self, **settings):
        super().__init__()
        self.settings = settings
    def prepare(self, train):
        ids = [document.id for document in train.inputs]
        assert [d.id for d in train.inputs[-2:]] == ids[-2:] and len(train.inputs) == len(ids)
        json.dump({"prepared": ids, **self.settings}, open("seen.json", "w"))
    def predict(self, inputs, runtime):
        return {document.id: () for document in inputs}

class Declared(Plain):
    def __init__(
        self,
        names: "File" = None,
        tag: str = "",
        size: Annotated[int, Range(1, 9), Role.FIXED] = 1,
        draw: Annotated[int, Role.SEED] = 0,
        remarked: "any number" = 0,
        unknown: "Tensor" = None,
    ):
        super().__init__(names=names, tag=tag, size=size)
"""
PLAIN, DECLARED = (
    ["task=ner", f"baseline._target_=settings_module.{name}"] for name in ("Plain", "Declared")
)


@pytest.fixture(autouse=True)
def users_module():
    Path("settings_module.py").write_text(MINE)


def seen():
    return json.loads(Path("seen.json").read_text())


def test_a_plain_classes_settings_are_not_taken_for_paths():
    workflows.predict(*PLAIN, "dataset=sample", "baseline.vectors=300", "baseline.dictionary=false")
    assert (seen()["vectors"], seen()["dictionary"]) == (300, False)


def test_a_class_declares_its_settings(refusal):
    workflows.predict(
        *DECLARED, "dataset=sample", "baseline.names=1e3", "baseline.tag=007", "baseline.size=2"
    )
    assert [seen()[key] for key in ("names", "tag", "size")] == [str(Path("1e3").absolute()), "007", 2]
    assert "from 1 to 9" in refusal("predict", *DECLARED, "baseline.size=10")


def test_no_file_that_a_setting_names_is_overwritten(refusal):
    Path("names.txt").write_text("Чехов", encoding="utf-8")
    settings = [*PLAIN, "dataset=sample", "baseline.gazetteer=names.txt", "output=names.txt"]
    assert "would overwrite" in refusal("predict", *settings)
    assert Path("names.txt").read_text(encoding="utf-8") == "Чехов"


def test_a_baseline_that_needs_no_training_is_prepared_on_all_the_pieces(names_file):
    answers = workflows.predict(*PLAIN, input=names_file, piece_size=4)
    assert seen()["prepared"] == list(answers) == [str(number) for number in range(18)]


@pytest.mark.parametrize("several", ["baseline=[slovnet,http]", "dataset=sample,factru"])
def test_several_options_of_a_group_are_refused(several, refusal):
    assert "names several" in refusal("train", "task=ner", several)


def test_a_deleted_key_is_null_or_takes_its_classes_default(command):
    assert command("predict", "task=ner", "baseline=no_entities", "dataset=sample", "~output")
    assert "pooling" not in configure("train", ["task=ner", "~baseline.pooling"])["baseline"]


def test_a_dictionary_sets_several_keys():
    config = configure("train", ["task=detox", "trainer={epochs:2,batch_size:3}", "baseline={beams:1}"])
    assert [config["trainer"][key] for key in ("epochs", "batch_size", "max_steps")] == [2, 3, None]
    assert config["baseline"]["beams"] == 1


@pytest.mark.parametrize("name", ["${x}", "a\\${x}"])
def test_a_file_may_have_a_reference_in_its_name(name, names_file, command):
    file = Path(f"{name}.jsonl")
    file.write_bytes(names_file.read_bytes())
    command("report", file, "task=ner", f"gold={file}", "output=report.csv")
    assert file.name in Path("report.csv").read_text(encoding="utf-8")
    run = workflows.train(
        "task=ner", "baseline=no_entities", "run_dir=runs/${seed}", train_file=file, dev_file=file
    )
    assert (run.name, workflows.evaluate(run=run)["scores"]["f1"]) == ("0", 0)


def test_each_job_of_a_sweep_packs_its_own_file(command):
    command("pack", "-m", "task=wsi", "dataset=sample", "baseline=one_cluster,singletons")
    packed = [zipfile.ZipFile(file) for file in sorted(Path().glob("submission*"))]
    assert [Path(file.filename).name for file in packed] == ["submission-0.zip", "submission-1.zip"]
    assert len({file.read(file.namelist()[0]) for file in packed}) == 2


def test_a_sweep_keeps_names_as_they_were_typed(command, names_file):
    for name in ("007", "имена"):
        tiny.write_jsonl(Path(name), [{"id": name, "text": "Чехов"}])
    command("predict", "-m", "task=ner", "baseline=no_entities", "input=007,имена", "output=out.jsonl")
    assert [tiny.read_jsonl(Path(f"out-{job}.jsonl"))[0]["id"] for job in (0, 1)] == ["007", "имена"]


@pytest.mark.parametrize(("scores", "best"), [([math.nan, 0.2, 0.1], 2), ([0.1, math.nan, math.nan], 1)])
def test_any_number_beats_a_dev_score_of_nan(scores, best, ner_settings, monkeypatch):
    scores = iter(scores)
    monkeypatch.setattr(TokenF1, "scores_gold", False)
    monkeypatch.setattr(TokenF1, "summarize", lambda self, rows: {"span_f1": next(scores)})
    run = workflows.train(*ner_settings, trainer={"eval_every_steps": 1, "max_steps": 3})
    assert runs.record(run)["best_step"] == best


def test_a_dev_set_that_lacks_the_main_score_is_ranked_by_another(pairs_file, judges):
    dev = world.write_pairs(Path("dev.tsv"), [(rude, "") for rude, _ in world.pairs()])
    settings = ["task=detox", "baseline=copy", "metrics=[chrf,sim]", f"train_file={pairs_file}"]
    run = workflows.train(*settings, dev_file=dev, protocol={"sim": judges["sim"]})
    assert runs.record(run)["dev"]["scores"] == {"sim": pytest.approx(1)}


def test_training_builds_its_task_and_data_set_once_and_says_what_the_data_is(monkeypatch, caplog):
    calls = Counter()

    def count(owner, name):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *a, **k: calls.update([owner]) or real(*a, **k))

    for owner, name in ((NerTask, "__init__"), (Sample, "__init__"), (overrides, "_parse")):
        count(owner, name)
    with caplog.at_level(logging.INFO):
        workflows.train("task=ner", "baseline=no_entities", "dataset=sample")
    assert calls == {NerTask: 1, Sample: 1, overrides: 3}
    assert caplog.messages[0].startswith("Training data, sample-train: 80 documents, 80 with gold; labels ")
    assert all(f"{label} " in caplog.messages[0] for label in ("PER", "LOC", "ORG"))


def test_help_for_a_task_lists_only_its_own(command, capsys):
    with pytest.raises(SystemExit):
        command("train", "task=linking", "--help")
    printed = capsys.readouterr().out
    assert [name in printed for name in ("candidate_ranker", "chip2019", "kb: null", "linking-nerel")] == [
        True
    ] * 4
    assert [name for name in ("bert_tagger", "factru", "protocol", "wsi-random") if name in printed] == []


def test_runs_that_differ_in_a_declared_seed_are_one_system(command):
    command("train", "-m", *DECLARED, "dataset=sample", "baseline.draw=1,2", "run_dir=seeds")
    workflows.report("seeds", cost=False, output="report.csv")
    [row] = csv.DictReader(Path("report.csv").read_text(encoding="utf-8-sig").splitlines())
    assert row["seeds"] == "2"


def test_a_plain_classes_model_is_no_hub_model_and_its_export_keeps_its_settings(refusal, caplog, tmp_path):
    own = [*PLAIN, "dataset=sample", "baseline.model=svm", f"baseline.table={tmp_path}"]
    assert workflows.fetch("train", *own) == ["the data set sample"]
    run = workflows.train(*own)
    assert "The run has task.name=ner" in refusal("evaluate", f"run={run}", "task.name=wsi")
    config = yaml.safe_load((workflows.export(run=run, output="export") / "config.yaml").read_text())
    assert (config["baseline"]["table"], config["baseline"]["model"]) == (str(tmp_path), "svm")
    assert "The export keeps baseline.table=" in caplog.text


def test_a_sweep_splits_only_where_hydra_would(command):
    values = ["baseline.x=a\\,b,c", "baseline.y=${oc.env:NO_SUCH_VARIABLE,usual}"]
    command("predict", "-m", *PLAIN, "dataset=sample", *values, "output=out.jsonl")
    assert (len(list(Path().glob("out-*"))), seen()["x"], seen()["y"]) == (2, "c", "usual")


def test_an_output_may_be_named_like_a_value_that_is_no_file():
    for _ in range(2):
        report = workflows.evaluate("task=wsi", "dataset=sample", "baseline=one_cluster", "output=wsi")
    assert json.loads(Path("wsi").read_text()) == report


def test_a_class_whose_module_lacks_a_package_names_that_package(refusal):
    Path("needy").mkdir()
    Path("needy/model.py").write_text("import a_package_that_is_missing\n")
    own = ("task=ner", "dataset=sample", "baseline._target_=needy.model.Tagger")
    assert "No module named 'a_package_that_is_missing'" in refusal("predict", *own)


def test_a_users_yaml_names_our_files_by_their_short_names(tmp_path):
    files = {
        "experiment/mine.yaml": "defaults: [override /dataset: sample, override /baseline: bert_tagger, "
        "override /task: ner]\nbaseline: {window: 32}",
        "baseline/deeper.yaml": "defaults: [bert_tagger, _self_]\nbaseline: {context: 4}",
    }
    for name, text in files.items():
        (file := tmp_path / "mine" / name).parent.mkdir(parents=True)
        file.write_text(f"# @package _global_\n{text}\n")
    search_path = f"hydra.searchpath=[file://{tmp_path / 'mine'}]"
    config = configure("train", [search_path, "experiment=mine"])
    assert (config["baseline"]["window"], config["dataset"]["name"]) == (32, "sample")
    baseline = configure("train", [search_path, "task=ner", "baseline=deeper"])["baseline"]
    assert (baseline["window"], baseline["context"]) == (128, 4)
