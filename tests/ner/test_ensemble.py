import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import baselines
from baselines import workflows
from baselines.config import catalog
from baselines.config.nodes import stored_config
from baselines.core.run import Run
from baselines.engine.runtime import Runtime
from baselines.engine.tagger.words import Words
from baselines.ner.splitting import Splitter
from baselines.workflows.train import train_once
from baselines.workflows.training.earlier_runs import Kept
from tests import runs, tiny

ENSEMBLE = ("task=ner", "baseline=ensemble", "device=cpu", "precision=fp32")


def test_probabilities_are_the_weighted_mean_of_the_members(ner_run, cnn_run):
    def probabilities(model):
        words = Words(["Иванов", "живёт", "в", "Пскове"], [0])
        return np.exp(model.baseline.log_probabilities([words], Runtime("cpu", "fp32"))[0])

    both = baselines.load(*ENSEMBLE, baseline={"runs": [str(ner_run), str(cnn_run)], "weights": [3, 1]})
    first, second = (probabilities(baselines.load(run)) for run in (ner_run, cnn_run))
    assert np.abs(first - second).max() > 0.01
    np.testing.assert_allclose(probabilities(both), (3 * first + second) / 4, atol=1e-5)


def test_a_sweep_becomes_a_run_that_needs_no_member_and_knows_their_data(cnn_run, names_file, caplog):
    for job in "01":
        shutil.copytree(cnn_run, f"seeds/{job}")
    run = workflows.train(*ENSEMBLE, "baseline.runs=seeds", "dataset=sample")
    shutil.rmtree("seeds")
    assert runs.record(run)["learned_from"] == runs.record(cnn_run)["learned_from"]
    assert workflows.evaluate(run=run, gold=names_file)["scores"]["f1"] > 0.95
    assert "trained on" in caplog.text

    members = json.loads((file := run / "model/members.json").read_text())
    members["members"][0]["kind"] = "Http"
    file.write_text(json.dumps(members))
    with pytest.raises(workflows.UserError, match=r"members\.json is damaged"):
        baselines.load(run)


def test_a_score_on_a_members_training_data_is_called_optimistic(cnn_run, names_file, caplog):
    members = f"baseline.runs=[{cnn_run},{cnn_run}]"
    workflows.evaluate(*ENSEMBLE, members, "dataset=sample")
    assert "trained on" not in caplog.text
    workflows.evaluate(*ENSEMBLE, members, gold=names_file)
    assert "trained on" in caplog.text


def test_members_split_words_wherever_one_of_them_does():
    both = Splitter(punctuation=True) | Splitter(suffixes=frozenset("s"))
    assert both.tokenize("Berlins x-y") == [(0, 6), (6, 7), (8, 9), (9, 10), (10, 11)]


def test_runs_that_cannot_be_averaged_are_refused(cnn_settings, cnn_run, names_file, refusal):
    def refused(*members, more=()):
        listed = f"baseline.runs=[{','.join(map(str, members))}]"
        return refusal("predict", *ENSEMBLE, listed, *more, f"input={names_file}")

    firms = tiny.write_jsonl(Path("firms.jsonl"), tiny.name_records(firm="FIRM"))
    other = workflows.train(*cnn_settings, "trainer.max_steps=1", train_file=firms, dev_file=firms)
    empty = workflows.train("task=ner", "baseline=no_entities", train_file=names_file)
    assert "two runs or more" in refused(cnn_run)
    assert "[runs/a,runs/b]" in refusal("predict", *ENSEMBLE, "baseline.runs=a,b", f"input={names_file}")
    assert "needs brackets" in refusal("train", *ENSEMBLE, "baseline.runs=a,b", "dataset=sample")
    assert "nowhere is not a run folder" in refused(cnn_run, "nowhere")
    assert "finds 'FIRM', 'LOC', 'PER', and" in refused(cnn_run, other)
    assert "is a run of NoEntities" in refused(cnn_run, empty)
    assert "each of the 2 runs" in refused(cnn_run, cnn_run, more=["baseline.weights=[1,0]"])


def test_seeds_of_an_experiment_are_trained_once_to_be_members(monkeypatch):
    Path("mine/experiment").mkdir(parents=True)
    Path("mine/experiment/quick.yaml").write_text(
        "# @package _global_\n"
        "defaults: [override /dataset: sample, override /baseline: cnn_tagger, override /task: ner]\n"
        "baseline: {size: 16}\ntrainer: {max_steps: 2}\n"
    )
    folders = catalog.config_folders
    monkeypatch.setattr(catalog, "config_folders", lambda tasks: [*folders(tasks), Path("mine").absolute()])

    def ensemble(members):
        return train_once(Kept(Path("both"), [*ENSEMBLE, "dataset=sample", f"baseline.runs=[{members}]"], {}))

    record = runs.record(ensemble("quick,quick/seed-3"))
    assert [stored_config(run)["seed"] for run in Run.all_in("runs/reproduce/quick")] == [0, 3]
    assert runs.record(ensemble("quick/seed-0,quick/seed-3")) == record
    for others in ("quick,quick/seed-4", "quick,quick/seed-3,quick/seed-4"):
        with pytest.raises(workflows.UserError, match=r"runs=\['quick/seed-0', 'quick/seed-3'\], and"):
            ensemble(others)

    shutil.rmtree("both")
    for slip, cause in {"quick/seed1": "as in quick/seed-1", "nowhere": "not a run folder"}.items():
        with pytest.raises(workflows.UserError, match=cause):
            ensemble(f"quick/seed-5,{slip}")
    assert not Path("runs/reproduce/quick/seed-5").exists()
