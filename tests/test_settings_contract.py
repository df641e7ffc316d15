"""Every baseline uses each setting of the trainer, or refuses it."""

import functools
from dataclasses import fields

import pytest
import torch

from baselines import workflows
from baselines.engine import loop
from baselines.engine.settings import TrainerSettings
from baselines.workflows.support import unused_settings
from baselines.workflows.support.command import Command
from tests import runs
from tests.cases import CASES

BASE = {"max_steps": 3, "batch_size": 2, "learning_rate": 0.01, "schedule": "linear", "warmup_fraction": 0}
BASE |= {"weight_decay": 0, "max_grad_norm": None, "eval_every_steps": 3}
LORA, STUCK = {"lora_rank": 2}, {"learning_rate": 0, "eval_every_steps": 1}
# For each setting, a new value, and the other settings under which that must show.
CHANGES = {
    "max_steps": (2, {}),
    "batch_size": (1, {}),
    "micro_batch_size": (1, {}),
    "learning_rate": (0.02, {}),
    "schedule": ("constant", {}),
    "warmup_fraction": (1, {}),
    "weight_decay": (10, {}),
    "max_grad_norm": (1e-9, {}),
    "eval_every_steps": (2, {}),
    "checkpoint_every_steps": (1, {}),
    "compile": (True, {}),
    "quick_dropout": (False, {}),
    "gradient_checkpointing": (True, {}),
    "lora_rank": (2, {}),
    "layer_decay": (0.1, {}),
    "lora_alpha": (100, LORA),
    "patience": (1, STUCK),
    "epochs": (2, {"max_steps": None, "epochs": 1, "batch_size": 10_000}),
}


def test_every_setting_is_tried():
    assert {field.name for field in fields(TrainerSettings)} == {*CHANGES, "dev_fraction", "select_by"}


@pytest.fixture
def calls(monkeypatch):
    """What training does besides changing the weights."""
    made = []

    def note(owner, name, call):
        monkeypatch.setattr(owner, name, lambda *a, **k: (made.append(name), call(*a, **k))[1])

    note(torch.Tensor, "backward", torch.Tensor.backward)
    note(torch.nn.Module, "compile", lambda *a, **k: None)
    note(
        torch.utils.checkpoint._checkpoint_hook, "__init__", torch.utils.checkpoint._checkpoint_hook.__init__
    )
    note(loop, "save_checkpoint", lambda *a: None)
    return made


@pytest.mark.parametrize("baseline", CASES)
def test_each_trainer_setting_is_used_or_refused(baseline, case, calls, refusal):
    settings, _ = case(baseline)
    command = Command("train", settings)
    unused = unused_settings.of_baseline(command.config, command.baseline)
    if "trainer.max_steps" in unused:
        assert {f"trainer.{name}" for name in CHANGES} <= unused.keys()
        assert "trainer.lora_rank has no effect" in refusal("train", *settings, "trainer.lora_rank=8")
        return
    if any(setting.startswith("baseline.model=") for setting in settings):
        settings, _ = case(baseline, layers=2)
    settings = [setting for setting in settings if not setting.startswith("trainer.")]

    @functools.cache
    def trace(**trainer):
        calls.clear()
        run = workflows.train(*settings, trainer=trainer, device="cpu", precision="fp32")
        return runs.metrics(run), list(calls)

    base = {name: value for name, value in BASE.items() if f"trainer.{name}" not in unused}
    for name, (value, others) in CHANGES.items():
        try:
            changed = trace(**base | others | {name: value})
        except workflows.UserError as error:
            assert any(f"trainer.{key}" in str(error) for key in (name, *others)), name
        else:
            assert changed != trace(**base | others), name


def test_dev_fraction_holds_data_out_for_any_baseline_or_is_refused(names_file, refusal):
    own = ["task=ner", "baseline=no_entities", "trainer.dev_fraction=0.5"]
    run = workflows.train(*own, train_file=names_file)
    assert [len(file.read_text().splitlines()) for file in run.glob("eval/*/rows.jsonl")] == [9]
    assert "the data set has a dev split" in refusal("train", *own, "dataset=sample")
    files = [f"train_file={names_file}", f"dev_file={names_file}"]
    assert "dev_file= names the dev data" in refusal("train", *own, *files)


def test_settings_that_others_make_idle_are_refused(cnn_settings, cnn_run, ner_settings, names_file, refusal):
    assert "baseline.model is a folder" in refusal("train", *ner_settings, "baseline.revision=main")
    assert "trainer.max_steps= sets the length" in refusal("train", *cnn_settings, "trainer.epochs=2")
    no_dev = ["task=ner", "baseline=cnn_tagger", f"train_file={names_file}", "trainer.dev_fraction=0"]
    assert "there is no dev data" in refusal("train", *no_dev, "trainer.patience=2")
    scoring = ["evaluate", f"gold={names_file}", "baseline.word_dropout=0.5"]
    assert "only `train` reads it" in refusal(*scoring, f"run={cnn_run}")
    scoring += ["task=ner", "baseline=cnn_tagger", f"predictions={names_file}"]
    assert "predictions= names the answers" in refusal(*scoring)
