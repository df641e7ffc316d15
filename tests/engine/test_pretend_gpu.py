"""The pretend GPU catches mistakes, and what it shows of a training step."""

import signal

import pytest
import torch
import transformers

from baselines import workflows
from baselines.detox.scorers import network
from baselines.engine import feeding
from baselines.engine.gradient import GradientLearner
from baselines.engine.runtime import STEPS_BETWEEN_READS
from baselines.linking.models.ranker import baseline as ranker
from baselines.linking.models.ranker import cross_encoder
from tests import runs
from tests.pretend_gpu import PretendGpu

LARGE = ["trainer.lora_rank=2", "trainer.gradient_checkpointing=true", "trainer.layer_decay=0.8"]


@pytest.mark.parametrize(
    ("operation", "waits"),
    [
        (lambda x: (x * 2).sum(), 0),
        (lambda x: torch.ones(3).pin_memory().to(x.device, non_blocking=True) + x, 0),
        (lambda x: torch.ones(3).to(x.device), 1),
        (lambda x: torch.tensor([1.0], device=x.device), 1),
        (lambda x: bool(x.all()), 1),
        (lambda x: x[x > 0], 1),
        (lambda x: x[torch.tensor([0])], 1),
        (lambda x: x.cpu().numpy().tolist(), 1),
    ],
)
def test_it_counts_waits(operation, waits):
    with PretendGpu() as gpu:
        operation(torch.ones(3, device="cuda"))
    assert len(gpu.waits) == waits


@pytest.mark.parametrize(
    "mistake", [lambda x: x + torch.ones(3), lambda x: (x + 1).numpy(), lambda x: torch.ones(3)[x.long()]]
)
def test_it_refuses_what_cuda_does(mistake):
    with PretendGpu(), pytest.raises((RuntimeError, TypeError), match=r"same device|numpy"):
        mistake(torch.ones(3, device="cuda"))


@pytest.mark.parametrize(
    ("baseline", "module"),
    [
        ("t5", feeding),
        ("bert_tagger", feeding),
        ("classifier", network),
        ("candidate_ranker", cross_encoder),
        ("candidate_ranker", ranker),
    ],
)
def test_training_fails_when_a_transfer_is_removed(baseline, module, case, monkeypatch):
    settings, _ = case(baseline)
    monkeypatch.setattr(module, "send", lambda tensor, device: tensor)
    with PretendGpu(), pytest.raises(RuntimeError, match="same device"):
        workflows.train(*settings, "trainer.max_steps=1", device="cuda")


@pytest.mark.parametrize(
    ("baseline", "more"),
    [
        *((name, []) for name in ("bert_tagger", "t5", "edit_tagger", "classifier", "candidate_ranker")),
        *((name, LARGE) for name in ("bert_tagger", "t5")),
    ],
)
def test_nothing_waits_for_the_gpu_between_two_reads(baseline, more, case, monkeypatch):
    settings, _ = case(baseline, layers=2)
    gpu, step, waits_before = PretendGpu(), GradientLearner.step, []

    def counted_step(*arguments):
        waits_before.append(len(gpu.waits))
        return step(*arguments)

    monkeypatch.setattr(GradientLearner, "step", counted_step)
    steps = STEPS_BETWEEN_READS["cuda"]
    with gpu:
        length = {"max_steps": steps + 1, "eval_every_steps": 100}
        workflows.train(*settings, *more, trainer=length, device="cuda", precision="bf16")
    assert gpu.waits[waits_before[0] : waits_before[steps - 1]] == []
    assert waits_before[steps] > waits_before[steps - 1]  # the read itself


@pytest.mark.parametrize("baseline", ["bert_tagger", "t5", "candidate_ranker", "substitutes", "adagram"])
def test_apples_gpu_is_chosen_and_gets_no_float64(baseline, case):
    settings, _ = case(baseline)
    settings = [
        *runs.without(settings, "trainer.epochs="),
        *["trainer.max_steps=2"] * (baseline != "substitutes"),
    ]
    with PretendGpu("mps"):
        run = workflows.train(*settings, device="auto", precision="auto")
    assert [runs.record(run)["device"][key] for key in ("type", "precision")] == ["mps", "fp32"]


def test_a_signal_stops_training_on_a_gpu_after_the_step_that_it_came_in(ner_settings, monkeypatch):
    step = GradientLearner.step
    monkeypatch.setattr(GradientLearner, "step", lambda *given: signal.raise_signal(15) or step(*given))
    with PretendGpu(), pytest.raises(workflows.Interrupted, match="saved at step 1\\."):
        workflows.train(*ner_settings, device="cuda")


def test_a_model_too_large_for_the_card_is_named_as_that(ner_settings, ner_run, refusal, monkeypatch):
    def no_room(*_):
        raise torch.OutOfMemoryError

    monkeypatch.setattr(transformers.PreTrainedModel, "to", no_room)
    for arguments in (["train", *ner_settings], ["predict", f"run={ner_run}", "dataset=sample"]):
        assert "weights do not fit" in refusal(*arguments)
