"""What real GPUs, their drivers and users' own torch settings do, played on a pretend one."""

import pytest
import torch

import baselines
from baselines import workflows
from baselines.engine.runtime import Runtime
from baselines.engine.tagger.tagging import WordTagger
from tests import runs
from tests.pretend_gpu import PretendGpu

MPS_IS_FULL = (
    "MPS backend out of memory (MPS allocated: 9.01 GB, other allocations: 1 GB, max allowed: 9.07 GB)."
)


def test_a_card_whose_driver_is_too_old_is_not_chosen(monkeypatch, caplog):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert Runtime("auto").device.type != "cuda"
    assert "Update its driver" in caplog.text
    with pytest.raises(workflows.UserError, match="Update its driver"):
        Runtime("cuda")


@pytest.fixture
def products():
    yield torch.backends.cuda.matmul
    torch.backends.cuda.matmul.fp32_precision = "none"


def test_a_program_that_sets_fp32_precision_still_predicts(ner_run, products):
    products.fp32_precision = "tf32"
    assert [span.text for span in baselines.load(ner_run)("Чехов живёт в Туле и любит Газпром.")] == [
        "Чехов",
        "Туле",
        "Газпром",
    ]


@pytest.mark.parametrize("own", ["none", "tf32"])
def test_tf32_is_on_within_a_pass_and_the_programs_setting_comes_back(own, products):
    products.fp32_precision = own
    with PretendGpu(), Runtime("cuda", "tf32").autocast():
        assert torch.get_float32_matmul_precision() == "high"
        assert products.fp32_precision == "tf32"
    assert products.fp32_precision == own
    assert torch.backends.mkldnn.matmul.fp32_precision == "none"


def test_cudnns_attention_is_off_in_both_passes(ner_settings, monkeypatch):
    logits, backward, seen = WordTagger._logits, torch.Tensor.backward, []

    def noting(call):
        return lambda *a, **k: (seen.append(torch.backends.cuda.cudnn_sdp_enabled()), call(*a, **k))[1]

    monkeypatch.setattr(WordTagger, "_logits", noting(logits))
    monkeypatch.setattr(torch.Tensor, "backward", noting(backward))
    with PretendGpu():
        workflows.train(*ner_settings, "trainer.max_steps=1", device="cuda")
    assert set(seen) == {False}
    assert torch.backends.cuda.cudnn_sdp_enabled()


def test_a_full_memory_on_apples_gpu_is_handled_as_on_cuda(ner_settings, names_file, monkeypatch, caplog):
    logits, most = WordTagger._logits, {True: 2, False: 100}

    def greedy(self, module, batch, device):
        if len(batch) > most[module.training]:
            raise RuntimeError(MPS_IS_FULL)
        return logits(self, module, batch, device)

    monkeypatch.setattr(WordTagger, "_logits", greedy)
    run = workflows.train(*ner_settings, "trainer.max_steps=2")
    assert runs.record(run)["status"] == "finished"
    assert "micro-batches of 2." in caplog.text
    most[False] = 0
    with pytest.raises(workflows.UserError, match=r"Lower baseline\.predict_batch_size"):
        workflows.predict(run=run, input=names_file)
