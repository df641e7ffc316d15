"""Training on several files or data sets at once."""

import json
import logging
from pathlib import Path

import pytest

from baselines import workflows
from baselines.core.evaluation import CHOSE_THE_MODEL, TRAINED_ON
from baselines.workflows.evaluate import score
from baselines.workflows.support.command import Command
from baselines.workflows.training.training_data import read_training_data
from tests import tiny


def training_data(*arguments, **keywords):
    return read_training_data(Command("train", arguments, keywords)).divided(set())


@pytest.fixture
def files():
    """Their ids collide, their formats differ, and Hydra cannot read their names."""
    tiny.write_jsonl(Path("мои (1).jsonl"), tiny.name_records()[1:])
    Path("007").write_text("Чехов B-per\nжил O\n\nТула B-LOC\nстоит O\n")
    return ["мои (1).jsonl", "007"]


def test_every_record_of_every_file_keeps_its_own_gold(files):
    for named in ({"train_file": files}, {"train_file": list(map(Path, files))}, {}):
        typed = [] if named else [f"train_file=[{', '.join(files)}]"]
        train, _ = training_data("task=ner", "trainer.dev_fraction=0", *typed, **named)
        texts = [record["text"] for record in tiny.name_records()[1:]]
        assert [document.text for document in train.examples.inputs] == [*texts, "Чехов жил", "Тула стоит"]
        assert len(train.examples.gold) == 19
        assert train.examples.gold[train.examples.inputs[-2].id] == ((0, 5, "PER"),)


def test_a_comment_that_two_files_share_is_held_out_of_both():
    for name in "ab":
        rows = (f"текст {number}\t{name}\n" for number in range(20))
        Path(f"{name}.tsv").write_text("".join(["toxic_comment\tneutral_comment1\n", *rows]))
    train, dev = (part.examples.inputs for part in training_data("task=detox", "train_file=[a.tsv,b.tsv]"))
    assert (len(train), len(dev)) == (36, 4)
    assert not {comment.text for comment in train} & {comment.text for comment in dev}


def test_a_run_knows_each_source_and_so_which_scores_are_optimistic(files, bert, caplog):
    caplog.set_level(logging.INFO, "baselines")
    settings = {"baseline": {"model": bert}, "trainer": {"max_steps": 1}, "run_dir": "run"}
    run = workflows.train(task="ner", train_file=files, more_datasets=["sample"], **settings)
    assert "Training data, sample-train and " in caplog.text
    Path(files[0]).rename("moved.jsonl")
    data = [{"gold": "moved.jsonl"}, *({"dataset": "sample", "split": s} for s in ("train", "dev", "test"))]
    notes = [score(Command("evaluate", [], {"run": run, **own})).note for own in data]
    assert notes == [TRAINED_ON, TRAINED_ON, CHOSE_THE_MODEL, ""]

    export = workflows.export(run=run, output="export")
    assert "train_file=[мои (1).jsonl,007]" in json.loads((export / "run.json").read_text())["command"]
    assert not [f for f in export.glob("*.[jym][sad]*") if str(Path.cwd()) in f.read_text()]


def test_a_stopped_run_resumes_on_all_its_files(files, bert, stop_at):
    Path(files[1]).write_bytes(Path(files[1]).read_text().encode("utf-16"))
    Path(files[0]).write_bytes(Path(files[0]).read_text().encode("utf-16"))
    stop_at({1})
    settings = {"baseline": {"model": bert}, "trainer": {"max_steps": 2}, "encoding": "utf-16"}
    with pytest.raises(workflows.Interrupted):
        workflows.train(task="ner", train_file=files, run_dir="run", **settings)
    assert json.loads((workflows.train(resume="run") / "run.json").read_text())["step"] == 2


def test_a_list_of_data_sets_is_the_first_with_more():
    command = Command("train", ["task=ner", "dataset=[sample,factru,bsnlp]"])
    assert [dataset.name for dataset in command.datasets] == ["sample", "factru", "bsnlp"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", "task=ner", "dataset=[sample,sample]"], "sample-train is named twice"),
        (["train", "task=ner", "dataset=[sample,fuctru]"], "Did you mean 'factru'"),
        (["train", "task=ner", "train_file=[007,lost.jsonl]"], "lost.jsonl: no such file"),
        (["train", "task=ner", "train_file=007,b.conll"], "'train_file=[a,b]'"),
        (["evaluate", "task=ner", "dataset=[sample,factru]"], "names several"),
    ],
)
def test_a_list_that_cannot_be_taken_is_refused(arguments, message, files, refusal):
    assert message in refusal(*arguments)
