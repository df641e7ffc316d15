from pathlib import Path

import pytest

from baselines import workflows
from baselines.core.errors import UserError
from baselines.core.run import Run
from baselines.detox.scorers.corruption import Corrupter
from baselines.workflows.support.command import Command
from baselines.workflows.training.training_data import read_training_data
from tests.detox import world

TEXTS = [text for pair in world.pairs() for text in pair]


@pytest.mark.parametrize("text", [*TEXTS[:6], "я", ".", "🙂", "а  а\nа"])
def test_a_corrupted_copy_differs_and_repeats(text):
    copy = Corrupter([text, *TEXTS]).corrupt(text)
    assert copy.split() not in ([], text.split())
    assert Corrupter([*reversed(TEXTS), text]).corrupt(text) == copy


def test_every_fault_changes_some_word():
    words = TEXTS[0].split()
    for fault in Corrupter(TEXTS).faults:
        assert any(fault(words, 1) != words for _ in range(50)), fault.__name__


def test_a_comments_texts_are_held_out_together(pairs_file):
    command = Command("train", ["task=detox_fl", f"train_file={pairs_file}", "trainer.dev_fraction=0.3"])
    train, dev = (part.examples for part in read_training_data(command).divided(set()))
    assert not {text.comment for text in train.inputs} & {text.comment for text in dev.inputs}
    assert sorted(dev.gold.values()) == [0] * 10 + [1] * 10


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.jsonl", '{"id": "0/reference1", "probability": 0.1}\n{"id": 0, "probability": 0.8}\n'),
        ("a.csv", "text;probability\nты;0,1\nты олух;0,8\n"),
    ],
)
def test_probabilities_meet_their_texts_by_id_or_by_text(name, text):
    Path("gold.csv").write_text("toxic_comment,neutral_comment1\nты олух,ты\n", encoding="utf-8")
    Path(name).write_text(text, encoding="utf-8")
    settings = {"task": "detox_sta", "gold": "gold.csv", "predictions": name}
    assert workflows.evaluate(**settings)["scores"] == {"auc": 1}
    Path(name).write_text(text.replace("0.8", "8").replace("0,8", "high"), encoding="utf-8")
    with pytest.raises(UserError, match=r"line \d: the probability is"):
        workflows.evaluate(**settings)


def test_trained_scorers_judge_under_the_local_protocol(detox_settings, judges, pairs_file):
    settings = [*detox_settings["classifier"], f"dev_file={pairs_file}"]
    workflows.train(*settings, run_dir="runs/scorers/sta")
    fl = Run.open(
        workflows.train(*settings, task="detox_fl", trainer={"max_steps": 120}, run_dir="runs/scorers/fl")
    )
    assert min(fl.record["dev"]["scores"][name] for name in ("auc", "auc_sources")) > 0.9

    local = {"task": "detox", "gold": pairs_file, "protocol": {"sim": judges["sim"]}}
    people = workflows.evaluate("protocol=local", predictions=pairs_file, **local)
    copy = workflows.evaluate("protocol=local", baseline="copy", **local)
    assert people["scores"]["sta"] > 0.9 and copy["scores"]["sta"] < 0.2
    assert people["signature"] == copy["signature"] and "|local|sta:sta@" in copy["signature"]

    with pytest.raises(UserError, match="is a run of task=detox_fl"):
        workflows.evaluate("protocol=local", "protocol.sta.model=runs/scorers/fl", baseline="copy", **local)
    fl.update(status="interrupted")
    with pytest.raises(UserError, match="is not finished"):
        workflows.evaluate("protocol=local", baseline="copy", **local)
