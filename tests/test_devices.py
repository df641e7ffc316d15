"""Every baseline and scorer on a GPU, against a CPU. `tests/devices.py` says which GPU that is."""

from pathlib import Path

import pytest
import torch

from baselines import workflows
from baselines.config.catalog import options
from baselines.config.composition import configure
from baselines.config.nodes import build
from tests import runs
from tests.cases import CASES
from tests.detox import world
from tests.devices import REAL_CUDA


def train_with_a_stop(settings, stop_at, **where):
    stop_at([2])
    try:
        return workflows.train(*settings, "trainer.checkpoint_every_steps=2", run_dir="run", **where)
    except workflows.Interrupted:
        assert runs.record(Path("run"))["status"] == "interrupted"
        return workflows.train(resume="run")


@pytest.mark.parametrize("baseline", CASES)
def test_trains_resumes_and_predicts_as_on_a_cpu(baseline, gpu, case, stop_at, caplog):
    settings, labelled = case(baseline)
    on_cpu = workflows.train(*settings, device="cpu", precision="fp32")
    config = configure("predict", [f"run={on_cpu}"], {})
    main, cheap = build(config["task"]).metric.main, {"metrics": "chrf"} if "protocol" in config else {}
    caplog.clear()
    with gpu as device, caplog.at_level("INFO"):
        where = {"device": device, "precision": "auto"}  # bf16, on most GPUs
        takes_steps = runs.record(on_cpu)["step"]
        run = (
            train_with_a_stop(settings, stop_at, **where)
            if takes_steps
            else workflows.train(*settings, **where)
        )
        fast = workflows.evaluate(run=run, gold=labelled, device=device, precision="fast", **cheap)["scores"]
        answers = workflows.predict(run=run, input=labelled, device=device, precision="fp32")

    ours, theirs = runs.record(run), runs.record(on_cpu)
    assert caplog.text.count("Training in") == (2 if theirs["step"] else 1)
    assert (ours["status"], ours["device"]["type"], ours["step"]) == ("finished", device, theirs["step"])
    assert ours["dev"]["scores"][main] == pytest.approx(theirs["dev"]["scores"][main], abs=0.05)
    assert fast[main] == pytest.approx(ours["dev"]["scores"][main], abs=0.05)
    wanted = workflows.predict(run=run, input=labelled, device="cpu", precision="fp32")
    assert answers == runs.within(1e-4, wanted)


@pytest.mark.parametrize("protocol", options("protocol"))
def test_a_protocols_models_score_as_on_a_cpu(protocol, gpu, judges, pairs_file, monkeypatch, tmp_path):
    world.write_curves(curves := tmp_path / "curves.pkl")
    rewrites = tmp_path / "rewrites.txt"
    rewrites.write_text("\n".join(polite for _, polite in world.pairs()), encoding="utf-8")

    def scores(device, cache):
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / cache))  # or the sources would be read only once
        own = judges | ({"curves": curves} if protocol == "mera" else {})
        files = {"gold": pairs_file, "predictions": rewrites}
        return workflows.evaluate(f"protocol={protocol}", task="detox", protocol=own, device=device, **files)

    with gpu as device:
        ours = scores(device, "first")["scores"]
    assert ours == pytest.approx(scores("cpu", "second")["scores"], abs=1e-4)
    assert ours["j"] > 0


def test_retrieval_by_a_sentence_encoder_works(gpu, linking_settings):
    settings = linking_settings["candidate_ranker"]
    encoder = next(setting for setting in settings if ".model=" in setting).replace(".model=", ".encoder=")
    labelled = next(setting for setting in settings if "train_file=" in setting).replace("train_", "dev_")
    with gpu as device:
        run = workflows.train(*settings, encoder, labelled, device=device, precision="auto")
    assert runs.record(run)["dev"]["scores"]["accuracy"] > 0.95


@pytest.mark.parametrize("baseline", ["bert_tagger", "span_tagger", "t5", "classifier", "candidate_ranker"])
def test_the_options_for_large_models_train_and_resume(baseline, gpu, case, stop_at):
    settings, _ = case(baseline, layers=2)
    settings += ["trainer.max_steps=6", "trainer.lora_rank=2", "trainer.layer_decay=0.8"]
    on_cpu = workflows.train(*settings, "trainer.quick_dropout=false", device="cpu", precision="fp32")
    with gpu as device:
        settings += ["trainer.gradient_checkpointing=true"]
        run = train_with_a_stop(settings, stop_at, device=device, precision="auto")
    ours, theirs = ([line["loss"] for line in runs.metrics(folder)] for folder in (run, on_cpu))
    assert ours == pytest.approx(theirs, rel=0.2, abs=0.02)  # the dropout masks differ


@REAL_CUDA
def test_a_device_that_really_runs_out_of_memory_goes_on(ner_settings, monkeypatch, caplog):
    from baselines.engine.tagger.tagging import WordTagger

    logits, third = WordTagger._logits, torch.cuda.mem_get_info()[0] // 3

    def greedy(self, module, batch, device):
        torch.empty(third * len(batch) * module.training, dtype=torch.uint8, device=device)
        return logits(self, module, batch, device)

    monkeypatch.setattr(WordTagger, "_logits", greedy)
    assert runs.record(workflows.train(*ner_settings, device="cuda"))["dev"]["scores"]["f1"] > 0.95
    assert "micro-batches of 2." in caplog.text
    torch.cuda.empty_cache()  # other tests run beside this one


@REAL_CUDA
@pytest.mark.parametrize("setting", ["precision=tf32", "precision=fp16", "trainer.compile=true"])
def test_a_speed_option_still_learns(setting, ner_settings):
    assert runs.record(workflows.train(*ner_settings, setting, device="cuda"))["dev"]["scores"]["f1"] > 0.95
