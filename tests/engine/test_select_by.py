"""`trainer.select_by=` names the score that chooses the model."""

import json
from pathlib import Path

import pytest

from baselines import workflows
from baselines.ner.metric import TokenF1
from tests import runs

QUICK = ("trainer.max_steps=4", "trainer.eval_every_steps=1")


@pytest.fixture
def scores_that_disagree(monkeypatch):
    """Each score is best at another step."""
    from baselines.engine.loop import Loop

    evaluate, summarize, steps = Loop._evaluate, TokenF1.summarize, [0]

    def note_step(self, progress):
        steps.append(progress.step)
        return evaluate(self, progress)

    def peaked(self, rows):
        peaks = {"f1": 1, "span_f1": 2, "span_recall": 3}
        return summarize(self, rows) | {name: float(step == steps[-1]) for name, step in peaks.items()}

    monkeypatch.setattr(Loop, "_evaluate", note_step)
    monkeypatch.setattr(TokenF1, "summarize", peaked)


def test_the_named_score_chooses_and_the_default_depends_on_the_gold(cnn_settings, scores_that_disagree):
    def kept(*settings):
        record = runs.record(workflows.train(*settings, *QUICK))
        return record["objective"]["name"], record["best_step"]

    assert kept(*cnn_settings, "trainer.select_by=span_recall") == ("span_recall", 3)
    assert kept(*cnn_settings) == ("span_f1", 2)
    assert kept(*runs.without(cnn_settings, "train_file", "dev_file"), "dataset=sample") == ("f1", 1)


def test_a_run_of_an_earlier_release_resumes_with_its_score(cnn_settings, scores_that_disagree, stop_at):
    stop_at([1])
    with pytest.MonkeyPatch.context() as patch, pytest.raises(workflows.Interrupted):
        patch.setattr(TokenF1, "main_on_own_gold", None)
        workflows.train(*cnn_settings, *QUICK, run_dir="old")
    record, config = runs.record(Path("old")), Path("old/config.yaml")
    del record["select_by"]
    Path("old/run.json").write_text(json.dumps(record))
    config.write_text(config.read_text().replace("  select_by: null\n", ""))
    with pytest.raises(workflows.UserError, match="resuming cannot change that"):
        workflows.train("trainer.select_by=span_f1", resume="old")
    assert runs.record(workflows.train(resume="old"))["best_step"] == 1


def test_a_score_that_is_unknown_or_idle_is_refused_before_training(cnn_settings, refusal):
    message = refusal("train", *cnn_settings, "trainer.select_by=span_f2")
    assert "Did you mean 'span_f1'?" in message and "span_recall_loc" in message
    alone = [*runs.without(cnn_settings, "dev_file", "trainer."), "trainer.dev_fraction=0"]
    assert "there is no dev data" in refusal("train", *alone, "trainer.select_by=f1")
    stepless = ["task=ner", "baseline=no_entities", "dataset=sample", "trainer.select_by=f1"]
    assert "takes no training steps" in refusal("train", *stepless)
    assert not Path("runs").exists()
