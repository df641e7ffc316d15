"""A kept run is reused only while its recipe, its files and the runs under it are the same."""

import shutil
from pathlib import Path

import pytest

from baselines import workflows
from baselines.config import catalog
from baselines.ner.models.cnn_tagger.baseline import CnnTagger
from tests import runs, tiny
from tests.wsi import topics

HEAD = """# @package _global_
defaults: [override /dataset: sample, override /baseline: {}, override /task: {}]
"""
MEMBER = (
    HEAD.format("cnn_tagger", "ner") + "baseline:\n  size: 8\ntrainer:\n  max_steps: 1\n  learning_rate: {}\n"
)


@pytest.fixture
def experiments(tmp_path, monkeypatch):
    """The folder of a package's own experiments."""
    (folder := tmp_path / "configs/experiment").mkdir(parents=True)
    ours = catalog.config_folders
    monkeypatch.setattr(catalog, "config_folders", lambda tasks: [*ours(tasks), folder.parent])
    return folder


def outcome(name):
    [found] = workflows.reproduce(name, results="results", record=True, cost=False)
    return found.remark if found.status == "FAILED" else "reused or trained"


def test_an_ensemble_is_stale_once_a_members_recipe_or_run_has_changed(experiments):
    (experiments / "member.yaml").write_text(MEMBER.format(0.01))
    members = "baseline: {runs: [member/seed-0, member/seed-1]}"
    (experiments / "both.yaml").write_text(HEAD.format("ensemble", "ner") + members)
    assert outcome("both") == outcome("both") == "reused or trained"

    (experiments / "member.yaml").write_text(MEMBER.format(0.02))
    assert "seed-0, which has trainer.learning_rate=0.01, and the experiment 0.02" in outcome("both")
    shutil.rmtree("runs/reproduce/member")
    assert "is not there to be checked" in outcome("both")
    workflows.train(experiment="both")  # it trains the members again
    assert "builds on an earlier run than the one in" in outcome("both")
    shutil.rmtree("runs/reproduce/both")
    assert outcome("both") == "reused or trained"


def test_a_run_that_is_older_than_a_setting_has_the_default_of_its_class(experiments):
    (experiments / "old.yaml").write_text(recipe := MEMBER.format(0.01))
    assert outcome("old") == "reused or trained"
    stored = Path("runs/reproduce/old/seed-0/config.yaml")
    stored.write_text(stored.read_text().replace("  word_dropout: 0.1\n", ""))
    assert "word_dropout" not in stored.read_text() and outcome("old") == "reused or trained"
    (experiments / "old.yaml").write_text(recipe.replace("size: 8", "size: 8\n  word_dropout: 0.3"))
    assert "has baseline.word_dropout=0.1, and the experiment 0.3" in outcome("old")


def test_a_kept_run_is_stale_once_its_training_file_has_changed(experiments):
    tiny.write_jsonl(Path("mine.jsonl"), tiny.name_records())
    (experiments / "mine.yaml").write_text(MEMBER.format(0.01) + "train_file: mine.jsonl\n")
    recipe = ["task=ner", "baseline=ensemble", "dataset=sample", "baseline.runs=[mine/seed-0,mine/seed-1]"]
    workflows.train(*recipe)
    tiny.write_jsonl(Path("mine.jsonl"), tiny.name_records()[1:])
    with pytest.raises(workflows.UserError, match="before the contents of train_file= changed"):
        workflows.train(*recipe)


@pytest.mark.parametrize("changed", ["model", "dictionary"])
def test_a_first_stage_is_trained_again_once_its_files_have_changed(
    changed, experiments, wsi_settings, wsi_encoder
):
    (experiments / "encoder.yaml").write_text(HEAD.format("sense_encoder", "wsi"))
    named = dict(setting.split("=", 1) for setting in wsi_settings["sense_encoder"])
    model = shutil.copytree(wsi_encoder, Path("model").absolute())
    dictionary = Path(shutil.copy(named["baseline.dictionary"], "senses.csv"))
    settings = [
        "experiment=wsi-rich-wiki-wiki",
        "first_stage=encoder",
        f"train_file={named['train_file']}",
        "device=cpu",
    ]
    settings += [f"baseline.model={model}", f"baseline.dictionary={dictionary}", "baseline.frozen_layers=0"]

    def stage():
        return runs.record(workflows.train(*settings, "trainer.max_steps=1"))["built_on"]

    first = stage()
    assert stage() == first
    if changed == "model":
        tiny.bag_of_words_bert(model, [*reversed(topics.WORDS)])
    else:
        dictionary.write_text("\n".join(dictionary.read_text("utf-8").splitlines()[:-1]), encoding="utf-8")
    assert stage() != first


def small_tagger(word_dropout=0.1, **settings):
    return CnnTagger(word_dropout=word_dropout, **settings)


def test_a_baseline_that_a_function_builds_is_checked_too(experiments):
    recipe = MEMBER.format(0.01).replace("size: 8", f"size: 8\n  _target_: {__name__}.small_tagger")
    (experiments / "built.yaml").write_text(recipe)
    assert outcome("built") == outcome("built") == "reused or trained"
