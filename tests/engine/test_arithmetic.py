"""Our own dropout and int8 layers, held to torch's."""

import json

import pytest
import torch
import transformers
from torch.nn import functional

from baselines import workflows
from baselines.engine import hardware
from baselines.engine.models.dropout import QuickDropout
from baselines.engine.models.int8 import Int8Linear
from baselines.engine.runtime import Runtime


@pytest.mark.parametrize("rate", [0.1, 0.5])
def test_dropout_drops_its_share_and_keeps_the_mean(rate):
    values = torch.ones(401, 251, requires_grad=True)
    with QuickDropout():
        first, second = torch.nn.Dropout(rate)(values), torch.nn.Dropout(rate)(values)
        assert torch.nn.Dropout(rate).eval()(values).equal(values)
    first.sum().backward()
    assert first.unique().tolist() == pytest.approx([0, 1 / (1 - rate)], rel=1e-4)
    assert (first == 0).float().mean().item() == pytest.approx(rate, abs=0.01)
    assert ((first == 0) & (second == 0)).float().mean().item() == pytest.approx(rate**2, abs=0.01)
    assert values.grad.equal(first)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"is_causal": True},
        {"attn_mask": torch.tensor([[True] * 4 + [False]])},
        {"attn_mask": torch.arange(25.0).view(5, 5).sin(), "scale": 1.0},
    ],
)
def test_attention_with_dropout_is_torchs_on_average(options):
    torch.manual_seed(0)
    parts = [torch.randn(1, 2, 5, 8).expand(4000, -1, -1, -1) for _ in range(3)]
    with QuickDropout():
        dropped = functional.scaled_dot_product_attention(*parts, dropout_p=0.1, **options)
    assert not dropped[0].equal(dropped[1])
    whole = functional.scaled_dot_product_attention(*parts, **options)[0]
    assert torch.allclose(dropped.mean(0), whole, atol=0.05)


def test_a_real_architecture_draws_no_mask_from_torch():
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 8}
    model, ids = (
        transformers.BertModel(transformers.BertConfig(vocab_size=9, **sizes)),
        torch.ones(2, 3).long(),
    )
    with QuickDropout():
        state = torch.get_rng_state()
        assert not model.train()(ids)[0].equal(model(ids)[0])
    assert torch.get_rng_state().equal(state)


@pytest.mark.parametrize("bias", [True, False])
def test_an_int8_layer_is_near_and_treats_each_token_alone(bias):
    torch.manual_seed(0)
    layer, tokens = torch.nn.Linear(128, 64, bias), torch.randn(3, 7, 128) * torch.logspace(-1, 2, 7)[:, None]
    tokens[0, 0] = 0
    with torch.no_grad():
        exact = layer(tokens)
        with Int8Linear():
            rounded, alone = layer(tokens), layer(tokens[1, :1])
    errors = (rounded - exact).norm(dim=-1) / exact.norm(dim=-1).clamp(min=1e-9)
    assert 0 < errors.max() < 0.03
    assert torch.allclose(alone, rounded[1, :1], atol=1e-6)


@pytest.mark.parametrize(("seconds", "chosen"), [([1, 2], "bf16"), ([2, 1], "int8")])
def test_fast_mode_takes_what_wins_on_a_processor_with_bf16(seconds, chosen, monkeypatch):
    seconds = iter(seconds)
    monkeypatch.setattr(hardware, "processor", lambda: {"avx512_bf16": True})
    monkeypatch.setattr(hardware, "_layer_seconds", lambda arithmetic: next(seconds))
    assert Runtime("cpu", "fast").precision == chosen


def test_fast_scores_do_not_replace_a_runs_own(ner_settings, names_file):
    run = workflows.train(*ner_settings, "trainer.max_steps=1")
    workflows.evaluate(run=run, gold=names_file, device="cpu", precision="int8")
    changed = [json.loads(file.read_text())["changed"] for file in sorted(run.glob("eval/*/about.json"))]
    assert sorted(changed, key=len) == [{}, {"precision": "int8"}]


@pytest.mark.parametrize(("precision", "message"), [("fast", "is for prediction"), ("tf32", "needs a GPU")])
def test_a_precision_that_cannot_train_here_is_refused(precision, message, ner_settings, refusal):
    assert message in refusal("train", *ner_settings, f"precision={precision}")


def gone(*_):
    raise AttributeError("'_OpNamespace' 'onednn' object has no attribute 'qlinear_prepack'")


@pytest.mark.parametrize(
    ("kernel", "changed"), [("qlinear_prepack", gone), ("qlinear_pointwise", lambda x, *_: x.float())]
)
def test_fast_mode_goes_on_without_int8_if_torch_changes_its_kernels(kernel, changed, monkeypatch, caplog):
    monkeypatch.setattr(hardware, "processor", dict)
    assert Runtime("cpu", "fast").precision == "int8"
    monkeypatch.setattr(torch.ops.onednn, kernel, changed)
    assert Runtime("cpu", "fast").precision == "fp32"
    assert "precision=fast goes on without them" in caplog.text
    with pytest.raises(workflows.UserError, match="int8 layers do not work with torch"):
        Runtime("cpu", "int8")
