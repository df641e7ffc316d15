import shutil
import signal

import pytest
import torch
from safetensors.torch import load_file

from baselines import workflows
from tests import runs, tiny

LONGER = ["trainer.max_steps=80", "trainer.eval_every_steps=40", "trainer.checkpoint_every_steps=10"]


@pytest.fixture(scope="module")
def unbroken(ner_settings, tmp_path_factory):
    return workflows.train(*ner_settings, *LONGER, run_dir=tmp_path_factory.mktemp("unbroken"))


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_stopped_run_resumes_bit_for_bit(number, ner_settings, unbroken, tmp_path):
    run = tmp_path / "run"
    status, stderr = runs.signal_training([*ner_settings, *LONGER], run, number, after_step=13)
    assert 10 <= runs.record(run)["step"] < 80
    assert status == 128 + number
    assert f"resume={run}" in stderr
    assert "Traceback" not in stderr
    assert runs.record(run)["status"] == "interrupted"

    moved = shutil.move(run, tmp_path / "moved")
    assert workflows.train(resume=moved) == moved
    assert runs.weight_bytes(moved) == runs.weight_bytes(unbroken)
    assert runs.metrics(moved) == runs.metrics(unbroken)
    assert runs.record(moved)["status"] == "finished"


@pytest.fixture
def stopped(ner_settings, names_file, stop_at, tmp_path):
    stop_at([2])
    shutil.copy(names_file, "mine.jsonl")
    with pytest.raises(workflows.Interrupted):
        workflows.train(*ner_settings, train_file="mine.jsonl", run_dir="stopped")
    return tmp_path / "stopped"


def test_frozen_weights_survive_stops_before_and_after_an_evaluation(ner_settings, stop_at, tmp_path):
    settings = [*ner_settings, "baseline.freeze_embeddings=true", "trainer.eval_every_steps=20"]
    whole = workflows.train(*settings)
    stop_at([1, 20, 33])
    for arguments in ([*settings, "run_dir=run"], ["resume=run"], ["resume=run"]):
        with pytest.raises(workflows.Interrupted):
            workflows.train(*arguments)
    assert runs.weight_bytes(workflows.train(resume="run")) == runs.weight_bytes(whole)


def test_resuming_refuses_other_settings(stopped, refusal):
    assert "trainer.batch_size=8" in refusal("train", f"resume={stopped}", "trainer.batch_size=2")


def test_resuming_refuses_changed_data(stopped, refusal, tmp_path):
    tiny.write_jsonl(tmp_path / "mine.jsonl", tiny.name_records()[1:])
    assert "data has changed" in refusal("train", f"resume={stopped}")


def test_data_may_move(stopped, ner_run):
    shutil.move("mine.jsonl", "moved.jsonl")
    workflows.train(resume=stopped, train_file="moved.jsonl")
    assert runs.weight_bytes(stopped) == runs.weight_bytes(ner_run)


def test_a_damaged_checkpoint_is_named(stopped, refusal):
    [checkpoint] = (stopped / "checkpoints").iterdir()
    checkpoint.write_bytes(checkpoint.read_bytes()[:100])
    assert f"{checkpoint} is damaged" in refusal("train", f"resume={stopped}")


def test_an_untrained_run_neither_predicts_nor_is_fine_tuned(stopped, names_file, refusal):
    assert "resume=" in refusal("predict", f"run={stopped}", f"input={names_file}")
    assert "resume=" in refusal("train", f"init_from={stopped}", f"train_file={names_file}")


def test_resuming_a_finished_run_changes_nothing(ner_run):
    before = runs.record(ner_run)
    workflows.train(resume=ner_run)
    assert runs.record(ner_run) == before


def test_a_checkpoint_with_transposed_weights_trains_and_resumes_as_a_plain_one(
    ner_settings, bert, stop_at, tmp_path
):
    folder = shutil.copytree(bert, tmp_path / "transposed")
    weights = load_file(folder / "model.safetensors")
    views = {name: w.T.contiguous().T if w.ndim == 2 else w for name, w in weights.items()}
    torch.save(views, folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    settings = [*ner_settings, "trainer.max_steps=6"]
    plain = workflows.train(*settings)
    stop_at([3])
    with pytest.raises(workflows.Interrupted):
        workflows.train(*settings, f"baseline.model={folder}", run_dir="stopped")
    assert runs.weight_bytes(workflows.train(resume="stopped")) == runs.weight_bytes(plain)
