"""Gradient checkpointing, LoRA and layer-wise learning-rate decay."""

import shutil
from pathlib import Path

import pytest
import torch
import transformers
import yaml

from baselines import workflows
from baselines.engine.gradient import GradientLearner
from baselines.engine.models import layers
from tests import runs, tiny

NEURAL = ["bert_tagger", "t5", "edit_tagger", "classifier", "candidate_ranker"]
LORA = ["trainer.lora_rank=4", "trainer.learning_rate=1e-2"]


def first_step(settings, monkeypatch):
    """Train for one step. Give its gradients, and the bytes that were kept for the backward pass."""
    gradients, kept, accumulate = {}, [], GradientLearner._accumulate

    def watched(self, batch):
        with torch.autograd.graph.saved_tensors_hooks(lambda t: kept.append(t.nbytes) or t, lambda t: t):
            loss = accumulate(self, batch)
        gradients.update({name: w.grad.clone() for name, w in self._weights.items() if w.grad is not None})
        return loss

    with monkeypatch.context() as patch:
        patch.setattr(GradientLearner, "_accumulate", watched)
        workflows.train(*settings, "trainer.max_steps=1")
    return gradients, sum(kept)


@pytest.mark.parametrize(
    ("baseline", "more"),
    [
        *((name, []) for name in NEURAL),
        ("bert_tagger", ["trainer.quick_dropout=false"]),
        ("bert_tagger", ["precision=bf16", *LORA]),
        ("t5", LORA),
    ],
)
def test_checkpointing_keeps_less_and_leaves_the_gradients_equal(baseline, more, case, monkeypatch):
    settings = case(baseline, layers=3)[0] + more
    plain, plain_bytes = first_step(settings, monkeypatch)
    again, fewer_bytes = first_step([*settings, "trainer.gradient_checkpointing=true"], monkeypatch)
    torch.testing.assert_close(again, plain, rtol=0, atol=0)
    assert any(gradient.any() for gradient in plain.values())
    assert fewer_bytes < 0.6 * plain_bytes


@pytest.mark.parametrize("baseline", ["bert_tagger", "t5", "candidate_ranker"])
def test_a_lora_run_resumes_bit_for_bit_before_and_after_a_model_is_kept(baseline, case, stop_at):
    settings = [*case(baseline, layers=2)[0], *LORA, "trainer.max_steps=9", "trainer.eval_every_steps=3"]
    whole = workflows.train(*settings)
    stop_at([1, 4, 6])
    for arguments in ([*settings, "run_dir=run"], ["resume=run"], ["resume=run"]):
        with pytest.raises(workflows.Interrupted):
            workflows.train(*arguments)
    run = workflows.train("trainer.gradient_checkpointing=true", resume="run")
    assert runs.weight_bytes(run) == runs.weight_bytes(whole)
    assert runs.metrics(run) == runs.metrics(whole)


def test_a_lora_run_that_died_before_its_first_checkpoint_starts_the_same(ner_settings, stop_at):
    settings = [*ner_settings, *LORA, "trainer.max_steps=3"]
    whole = workflows.train(*settings)
    stop_at([1])
    with pytest.raises(workflows.Interrupted):
        workflows.train(*settings, run_dir="run")
    stop_at.__self__.clear()
    shutil.rmtree("run/checkpoints")
    assert runs.weight_bytes(workflows.train(resume="run")) == runs.weight_bytes(whole)


@pytest.mark.parametrize("has_dev", [True, False])
def test_lora_learns_and_exports_a_plain_model_with_changes_of_low_rank(has_dev, ner_run, tmp_path):
    mine = tiny.write_jsonl(tmp_path / "mine.jsonl", tiny.name_records("LOC", "ORG", "PER"))
    data = {"init_from": ner_run, "train_file": mine, "dev_file": mine if has_dev else None}
    recipe = {"max_steps": 60, "eval_every_steps": 20 if has_dev else None, "dev_fraction": 0}
    run = workflows.train(*LORA, "baseline.freeze_embeddings=true", trainer=recipe, **data)
    export = workflows.export(run=run, output="export")
    assert workflows.evaluate(run=export, gold=mine)["scores"]["f1"] > 0.95
    model, report = transformers.AutoModelForTokenClassification.from_pretrained(
        export, output_loading_info=True
    )
    assert not any(report.values())
    before, after = runs.weights(ner_run), model.state_dict()
    changes = {name: after[name] - before[name] for name in before if name.startswith("bert.")}
    ranks = {name: int(torch.linalg.matrix_rank(c, atol=1e-5)) for name, c in changes.items() if c.any()}
    assert list(ranks.values()) == [4] * 6  # a layer's six matrices, and nothing else


def test_lora_leaves_frozen_layers_alone(case, refusal):
    settings = [*case("bert_tagger", layers=2)[0], *LORA, "baseline.freeze_embeddings=true"]
    before = runs.load_file("bert_tagger-2/model.safetensors")
    after = runs.weights(workflows.train(*settings, "baseline.freeze_layers=1", "trainer.max_steps=2"))
    changed = {name for name in after.keys() & before.keys() if not after[name].equal(before[name])}
    assert {name.split(".")[3] for name in changed} == {"1"}
    assert "no layer to adapt" in refusal("train", *settings, "baseline.freeze_layers=2")


@pytest.mark.parametrize(
    ("baseline", "factors"),
    [
        ("bert_tagger", {"layer.1.output.dense.w": 2, "layer.0.output.dense.w": 4, "word_embeddings": 8}),
        ("t5", {"decoder.final": 1, "decoder.block.1": 2, "encoder.block.1": 8, "shared": 32}),
    ],
)
def test_each_layer_down_learns_more_slowly(baseline, factors, case):
    """Adam's first step moves a weight by the learning rate, whatever the gradient."""
    settings = [*case(baseline, layers=2)[0], "trainer.weight_decay=0", "trainer.max_steps=1"]
    after = runs.weights(workflows.train(*settings, "trainer.layer_decay=0.5"))
    before = runs.load_file(f"{baseline}-2/model.safetensors")
    moves = {
        part: max((after[name] - before[name]).abs().max().item() for name in after if part in name)
        for part in factors
    }
    assert moves == pytest.approx({part: 5e-3 / factor for part, factor in factors.items()}, rel=0.01)


def test_a_run_from_before_these_settings_resumes_with_checkpointing_but_not_lora(
    ner_settings, ner_run, stop_at, refusal
):
    stop_at([2])
    with pytest.raises(workflows.Interrupted):
        workflows.train(*ner_settings, run_dir="run")
    config = yaml.safe_load((file := Path("run/config.yaml")).read_text())
    for key in ("gradient_checkpointing", "lora_rank", "lora_alpha", "layer_decay"):
        del config["trainer"][key]
    file.write_text(yaml.safe_dump(config))
    assert "resuming cannot change that" in refusal("train", "resume=run", "trainer.lora_rank=2")
    run = workflows.train("trainer.gradient_checkpointing=true", resume="run")
    assert runs.weight_bytes(run) == runs.weight_bytes(ner_run)


@pytest.mark.parametrize(
    ("setting", "message"),
    [("lora_rank=0", "at least 1"), ("lora_alpha=8", "needs LoRA"), ("layer_decay=1.5", "from 0.01 to 1")],
)
def test_a_bad_setting_is_refused(setting, message, ner_settings, refusal):
    assert message in refusal("train", *ner_settings, f"trainer.{setting}")


@pytest.mark.parametrize("kind", ["bert", "xlm-roberta", "camembert", "deberta-v2"])
def test_the_head_is_on_top_and_the_embeddings_below_whatever_their_order(kind):
    sizes = tiny.SIZES | {"num_hidden_layers": 2, "vocab_size": 9, "relative_attention": True}
    config = transformers.AutoConfig.for_model(kind, **sizes)
    found = layers.depths(transformers.AutoModelForTokenClassification.from_config(config))
    assert (found["classifier.weight"], found["classifier.bias"]) == (0, 0)
    assert {depth for name, depth in found.items() if "embeddings" in name} == {3}
