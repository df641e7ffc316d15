"""fp16, and the shapes and sizes of batches on CUDA. The pretend GPU does round and overflow in fp16."""

import math
import random
import shutil
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from baselines import workflows
from baselines.engine import feeding
from baselines.engine.batching import by_tokens, epoch_batches, few_widths
from baselines.engine.gradient import FIRST_LOSS_SCALE, GradientLearner
from baselines.engine.runtime import Runtime
from baselines.engine.tagger.tagging import WordTagger
from baselines.engine.tagger.words import Words
from baselines.ner.models.bert_tagger import BertTagger
from tests import runs, tiny
from tests.pretend_gpu import T4, PretendGpu

ON_CARD = {"device": "cuda", "precision": "auto"}


def train_on_t4(*settings, **keywords):
    with PretendGpu(**T4):
        return workflows.train(*settings, **ON_CARD | keywords)


@pytest.fixture
def passes(monkeypatch):
    """Notes each batch that an encoder is given."""
    inputs_for, seen = feeding.inputs_for, []

    def noting(model, *arguments):
        inputs = inputs_for(model, *arguments)
        dtype = torch.get_autocast_dtype("cpu") if torch.is_autocast_enabled("cpu") else torch.float32
        seen.append(SimpleNamespace(shape=inputs["input_ids"].shape, dtype=dtype, trains=model.training))
        return inputs

    monkeypatch.setattr(feeding, "inputs_for", noting)
    return seen


@pytest.fixture
def overflow_at(monkeypatch):
    """Make the gradients of the given steps too large for fp16, and leave their losses alone."""
    steps, now, loss, reseed = set(), [0], BertTagger.loss, Runtime.reseed

    def steep(self, logits, targets):
        if now[0] in steps:
            logits.register_hook(lambda gradient: gradient * 1e9)
        return loss(self, logits, targets)

    monkeypatch.setattr(BertTagger, "loss", steep)
    monkeypatch.setattr(Runtime, "reseed", lambda *given: now.insert(0, given[2]) or reseed(*given))
    return steps.update


@pytest.mark.parametrize(
    ("card", "chosen"),
    [
        ({}, "bf16"),
        (T4, "fp16"),
        (T4 | {"get_device_capability": (6, 0)}, "fp32"),
        (T4 | {"get_device_name": "NVIDIA GeForce GTX 1660"}, "fp32"),
    ],
)
def test_auto_takes_fp16_only_for_tensor_cores_without_bf16(card, chosen):
    with PretendGpu(**card):
        assert Runtime("cuda", "auto").precision == chosen


def test_fp16_is_refused_on_a_cpu():
    with pytest.raises(workflows.UserError, match="needs a CUDA GPU"):
        Runtime("cpu", "fp16")


@pytest.mark.parametrize(
    ("baseline", "precision", "dtype"),
    [("span_tagger", "fp16", torch.float16), ("t5", "fp32", torch.float32)],
)
def test_encoders_train_in_fp16_and_t5_does_not(baseline, precision, dtype, case, passes):
    run = train_on_t4(*case(baseline)[0], "trainer.max_steps=2", precision="fp16")
    assert {seen.dtype for seen in passes} == {dtype}
    assert runs.record(run)["device"]["precision"] == precision


def test_a_changed_network_stays_out_of_fp16(ner_run):
    model = WordTagger(ner_run / "model", None, 32, 8).model
    with PretendGpu(**T4):
        assert Runtime("cuda").precision_of(model) == "fp16"
        model.classifier.is_changed = True
        assert Runtime("cuda").precision_of(model) == "fp32"


def test_a_step_that_overflows_is_skipped_with_no_wait(ner_settings, overflow_at, monkeypatch):
    gpu, step, waits, states = PretendGpu(**T4), GradientLearner.step, [], []

    def watched(learner, *arguments):
        before = len(gpu.waits)
        values = step(learner, *arguments)
        waits.extend(gpu.waits[before:])
        state = learner.state_dict()
        moments = [moment for own in state["optimizer"]["state"].values() for moment in own.values()]
        states.append(torch.cat([part.flatten() for part in [*state["weights"].values(), *moments]]).cpu())
        return values

    monkeypatch.setattr(GradientLearner, "step", watched)
    overflow_at([2])
    with gpu:
        lines = runs.metrics(workflows.train(*ner_settings, "trainer.max_steps=3", **ON_CARD))
    assert waits == []
    assert states[0].equal(states[1]) and not states[1].equal(states[2])
    assert [line["skipped"] for line in lines] == [0, 1, 0]
    assert [line["loss_scale"] / FIRST_LOSS_SCALE for line in lines] == [1, 1, 0.5]


def test_a_run_whose_steps_keep_overflowing_stops(ner_settings, overflow_at):
    overflow_at(range(100))
    with pytest.raises(workflows.UserError, match=r"at step 13\. .* precision=fp32"):
        train_on_t4(*ner_settings)


def test_an_fp16_run_resumes_exactly_or_in_fp32(ner_settings, overflow_at, stop_at):
    settings = [*ner_settings, "trainer.max_steps=6", "trainer.checkpoint_every_steps=3"]
    overflow_at([2, 5])
    whole = train_on_t4(*settings)
    stop_at([3])
    with pytest.raises(workflows.Interrupted):
        train_on_t4(*settings, run_dir="run")
    copy = shutil.copytree("run", "copy")
    resumed = train_on_t4(resume="run")
    assert (runs.weight_bytes(resumed), runs.metrics(resumed)) == (
        runs.weight_bytes(whole),
        runs.metrics(whole),
    )
    lines = runs.metrics(train_on_t4(resume=copy, precision="fp32"))
    assert ["loss_scale" in line for line in lines] == [True] * 3 + [False] * 3


def test_a_prediction_that_overflows_is_made_again_in_fp32(ner_run, passes):
    tagger, texts = WordTagger(ner_run / "model", None, 32, 8), [Words(tiny.PLACES, [0])]
    with torch.no_grad():
        tagger.model.bert.encoder.layer[0].intermediate.dense.weight.mul_(1e6)
    [wanted] = tagger.log_probabilities(texts, Runtime("cpu", "fp32"), 16)
    with PretendGpu(**T4):
        [table] = tagger.log_probabilities(texts, Runtime("cuda"), 16)
    assert [seen.dtype for seen in passes[1:]] == [torch.float16, torch.float32]
    assert table == pytest.approx(wanted)


@pytest.mark.parametrize("batch_size", [8, 32])
def test_windows_of_news_get_eight_shapes_and_little_padding(batch_size):
    chance = random.Random(0)
    lengths = [math.ceil(chance.triangular(20, 162, 150)) for _ in range(3001)]
    widths = few_widths(lengths, batch_size)
    shapes = [
        (len(batch), min(width for width in widths if width >= max(lengths[item] for item in batch)))
        for batch in epoch_batches(lengths, batch_size, seed=1, epoch=2)
    ]
    assert len(set(shapes)) <= 8
    assert sum(lengths) > 0.9 * sum(map(math.prod, shapes))


@pytest.mark.parametrize("baseline", ["bert_tagger", "span_tagger"])
def test_rounded_batches_have_the_same_gradients(baseline, ner_settings, passes, tmp_path, monkeypatch):
    settings = [
        *ner_settings,
        f"baseline={baseline}",
        f"baseline.model={tiny.bert(tmp_path / 'm', dropout=0)}",
    ]
    settings += ["trainer.batch_size=1", "trainer.max_steps=20", "trainer.learning_rate=0"]
    gradients, step = [], torch.optim.AdamW.step

    def noting(optimizer):
        weights = [weight for group in optimizer.param_groups for weight in group["params"]]
        gradients.append(torch.cat([weight.grad.flatten() for weight in weights]).cpu())
        return step(optimizer)

    monkeypatch.setattr(torch.optim.AdamW, "step", noting)
    monkeypatch.setattr(torch.nn.functional, "dropout", lambda values, *_: values)  # the span head's
    workflows.train(*settings)
    with PretendGpu():
        workflows.train(*settings, device="cuda")
    shapes = [seen.shape for seen in passes if seen.trains]
    assert len(set(shapes[20:])) <= 7 < len(set(shapes[:20]))
    torch.testing.assert_close(gradients[20:], gradients[:20])


def test_batches_by_tokens_count_their_padding():
    assert by_tokens([2, 9, 4, 3, 2, 1], 8) == [[1], [2, 3], [0, 4, 5]]


@pytest.fixture
def tag_on_card(ner_run):
    """Tag windows of ten subwords on a card of some GiB, check the answers, and give the waits."""
    tagger, chance = WordTagger(ner_run / "model", None, 32, 8), random.Random(0)
    texts = [Words(chance.choices(tiny.words(), k=8), [0]) for _ in range(120)]
    wanted = np.stack(tagger.log_probabilities(texts, Runtime("cpu", "fp32"), 120))

    def tag(gib):
        with PretendGpu(get_device_properties=SimpleNamespace(total_memory=gib << 30)) as gpu:
            runtime = Runtime("cuda", "fp32")
            runtime.place(tagger.model)
            gpu.waits.clear()
            tables = tagger.log_probabilities(texts, runtime, 1)
        assert np.stack(tables) == pytest.approx(wanted, abs=1e-4)
        return gpu.waits

    return tag


@pytest.mark.parametrize(("gib", "shape", "batches"), [(1, (6, 10), 20), (2, (12, 10), 10)])
def test_a_larger_card_gets_larger_batches_which_are_read_at_once(gib, shape, batches, tag_on_card, passes):
    assert len(tag_on_card(gib)) == 1
    assert [seen.shape for seen in passes] == [shape] * batches


def test_a_prediction_batch_that_does_not_fit_is_halved(tag_on_card, passes, monkeypatch):
    logits = WordTagger._logits

    def greedy(self, module, batch, device):
        if len(batch) > 3:
            raise torch.OutOfMemoryError
        return logits(self, module, batch, device)

    monkeypatch.setattr(WordTagger, "_logits", greedy)
    assert len(tag_on_card(2)) == 2
    assert [seen.shape for seen in passes] == [(3, 10)] * 40
