"""Every baseline on a GPU, against a CPU. `make test-gpu DEVICE=cpu` rehearses it without one."""

import os

import pytest
import torch

from baselines import workflows
from baselines.workflows.composition import configure
from baselines.workflows.config import build
from tests import runs
from tests.cases import CASES

DEVICE = os.environ.get("TEST_DEVICE", "cuda")
TAKE_STEPS = {
    "bert_tagger",
    "rubert_tagger",
    "adagram",
    "candidate_ranker",
    "classifier",
    "edit_tagger",
    "t5",
}

pytestmark = [pytest.mark.parametrize("device", [DEVICE]), *[runs.CUDA] * (DEVICE != "cpu")]


@pytest.mark.parametrize("baseline", CASES)
def test_trains_resumes_and_predicts_as_on_a_cpu(baseline, device, case, stop_at):
    settings, labelled = case(baseline)
    on_cpu = workflows.train(*settings, device="cpu", precision="fp32")
    stop_at([2])
    settings.append("precision=auto")  # bf16, on most GPUs
    if baseline in TAKE_STEPS:
        with pytest.raises(workflows.Interrupted):
            workflows.train(*settings, "trainer.checkpoint_every_steps=2", device=device, run_dir="run")
        assert runs.record(on_cpu.parents[1] / "run")["status"] == "interrupted"
    else:
        workflows.train(*settings, device=device, run_dir="run")
    run = workflows.train(resume="run")

    config = configure("predict", [f"run={run}"], {})
    main, cheap = build(config["task"]).metric.main, {"metrics": "chrf"} if "protocol" in config else {}
    ours, theirs = runs.record(run), runs.record(on_cpu)
    assert (ours["status"], ours["device"]["type"], ours["step"]) == ("finished", device, theirs["step"])
    assert ours["dev"]["scores"][main] == pytest.approx(theirs["dev"]["scores"][main], abs=0.05)
    fast = workflows.evaluate(run=run, gold=labelled, device=device, precision="fast", **cheap)["scores"]
    assert fast[main] == pytest.approx(ours["dev"]["scores"][main], abs=0.05)
    answers = [
        workflows.predict(run=run, input=labelled, device=d, precision="fp32") for d in (device, "cpu")
    ]
    assert answers[0] == (pytest.approx(answers[1], abs=1e-4) if baseline == "classifier" else answers[1])


def test_a_device_that_really_runs_out_of_memory_goes_on(device, ner_settings, monkeypatch, caplog):
    if device == "cpu":
        pytest.skip("a CPU's allocator raises no such error")
    from baselines.engine.tagging import WordTagger

    logits, third = WordTagger._logits, torch.cuda.mem_get_info()[0] // 3

    def greedy(self, module, batch, device):
        torch.empty(third * len(batch) * module.training, dtype=torch.uint8, device=device)
        return logits(self, module, batch, device)

    monkeypatch.setattr(WordTagger, "_logits", greedy)
    assert runs.record(workflows.train(*ner_settings, device=device))["dev"]["scores"]["f1"] > 0.95
    assert "micro-batches of 2." in caplog.text


@pytest.mark.parametrize("setting", ["precision=tf32", "trainer.compile=true"])
def test_a_speed_option_still_learns(device, setting, ner_settings):
    if device == "cpu":
        pytest.skip("these are for a GPU")
    assert runs.record(workflows.train(*ner_settings, setting, device=device))["dev"]["scores"]["f1"] > 0.95
