import json
import shutil
from pathlib import Path

import pytest

from baselines import workflows
from baselines.core.run import Run
from baselines.ner.spans import Span
from baselines.workflows.training import distillation
from tests import runs, tiny


@pytest.fixture
def texts(monkeypatch):
    monkeypatch.setattr(distillation, "PIECE_CHARACTERS", 500)
    lines = [f"{record['text']} Да." for record in tiny.name_records()]  # or they would be the dev data
    (file := Path("plain.txt")).write_text("\n\n".join([*lines, lines[0]]), encoding="cp1251")
    return [f"unlabelled={file}", "encoding.unlabelled=cp1251"]


def labelled_pieces(caplog):
    count = caplog.text.count("is labelling piece")
    caplog.clear()
    return count


def test_a_student_learns_what_only_its_teacher_knows(cnn_settings, cnn_run, texts, names_file):
    gold = tiny.write_jsonl(Path("gold.jsonl"), [tiny.record(1, ("Бунин", "PER"), " спит.")])
    run = workflows.train(*cnn_settings, *texts, train_file=gold, teacher=cnn_run)
    assert workflows.evaluate(run=run, gold=names_file)["scores"]["f1"] > 0.95
    teachers, own = runs.record(run)["learned_from"]
    assert [teachers] == runs.record(cnn_run)["learned_from"] and own != teachers
    assert str(cnn_run) not in (workflows.export(run=run, output="out") / "config.yaml").read_text()


def test_a_card_names_the_teacher_and_takes_its_encoder_for_no_base(cnn_settings, cnn_run, texts, names_file):
    teacher = Run.open(shutil.copytree(cnn_run, "teacher"))
    teacher.update(model_revisions={"team/encoder": "c0ffee", "/home/me/encoder": None})
    student = workflows.train(*cnn_settings, *texts, "trainer.max_steps=1", teacher=teacher.folder)
    tuned = workflows.train("trainer.max_steps=1", init_from=student, train_file=names_file)
    export = workflows.export(run=tuned, output="out")
    card = (export / "README.md").read_text()
    assert "CnnTagger`, with `team/encoder`. It labelled a file of its author's." in card
    assert "base_model" not in card and "/home/me" not in card + (export / "run.json").read_text()


def test_labels_are_kept_and_a_larger_sample_adds_to_them(cnn_settings, cnn_run, texts, stop_at, caplog):
    caplog.set_level("INFO")
    settings = [*cnn_settings, *texts, f"teacher={cnn_run}", "trainer.max_steps=3"]
    workflows.train(*settings, unlabelled_texts=12)
    first = labelled_pieces(caplog)
    stop_at([2])
    with pytest.raises(workflows.Interrupted):
        workflows.train(*settings, run_dir="all")
    assert "labels of 18 texts" in caplog.text  # the blank lines and the repeated one are left out
    assert 0 < labelled_pieces(caplog) < first
    assert runs.record(workflows.train(resume="all"))["status"] == "finished"
    assert labelled_pieces(caplog) == 0


def test_dev_texts_are_left_out(cnn_settings, cnn_run, texts, caplog):
    caplog.set_level("INFO")
    first = tiny.name_records()[0]
    dev = tiny.write_jsonl(Path("dev.jsonl"), [first | {"text": f"{first['text']} Да."}])
    workflows.train(*cnn_settings, *texts, "trainer.max_steps=1", dev_file=dev, teacher=cnn_run)
    assert "labels of 17 texts" in caplog.text


def test_a_teacher_of_other_labels_is_refused(cnn_settings, cnn_run, texts):
    gold = tiny.write_jsonl(Path("firms.jsonl"), tiny.name_records(firm="FIRM"))
    with pytest.raises(workflows.UserError, match="The gold has the labels 'FIRM', and the teacher does not"):
        workflows.train(*cnn_settings, *texts, train_file=gold, teacher=cnn_run)


def test_only_the_sentences_with_new_names_are_labelled(cnn_settings, cnn_run, refusal):
    text = "Там жил Бунин. Вчера шёл снег. Тут был Бунин. А в тот год к нам в гости заехал Чехов."
    Path("plain.txt").write_text(text, encoding="utf-8")
    settings = [*cnn_settings, f"teacher={cnn_run}", "unlabelled=plain.txt", "trainer.max_steps=1"]
    workflows.train(*settings, unlabelled_new_names=0.2)
    (kept,) = Path("runs/reproduce/teachers").glob("*/*")
    assert [json.loads(line)["text"] for line in kept.read_text("utf-8").splitlines()] == ["Там жил Бунин."]
    assert "has enough capitalised words" in refusal("train", *settings, "unlabelled_new_names=0.5")


def test_a_setting_that_needs_a_teacher_is_refused_without_one(cnn_settings, refusal):
    assert "unlabelled_texts= has no effect" in refusal("train", *cnn_settings, "unlabelled_texts=5")


def test_an_experiment_is_trained_once_to_be_the_teacher(texts):
    settings = ["experiment=segmentation-sample", "teacher=segmentation-sample", *texts]
    first = workflows.train(*settings)
    teacher = runs.record(folder := Path("runs/reproduce/segmentation-sample/seed-0"))
    assert f"teacher: {folder.absolute()}" in (first / "config.yaml").read_text()
    assert runs.record(workflows.train(*settings, seed=1))["data"] == runs.record(first)["data"]
    assert runs.record(folder) == teacher


def test_a_mistake_is_refused(cnn_settings, cnn_run, texts, refusal):
    teacher = f"teacher={cnn_run}"
    assert "name teacher= and unlabelled=" in refusal("train", *cnn_settings, teacher)
    assert "is not a run folder" in refusal("train", *cnn_settings, *texts, "teacher=nowhere")
    assert "is a run of task=ner" in refusal("train", "task=segmentation", "dataset=sample", teacher, *texts)
    assert "cannot serve as gold" in refusal("train", "task=wsi", "dataset=sample", teacher, *texts)
    assert "teacher_precision 'int4'" in refusal(
        "train", *cnn_settings, teacher, *texts, "teacher_precision=int4"
    )
    for name in ("texts.csv", "texts.jsonl.gz"):
        assert "has rows or records" in refusal("train", *cnn_settings, teacher, f"unlabelled={name}")
    Path("plain.txt").write_text(" \n")
    assert "has no texts" in refusal("train", *cnn_settings, teacher, *texts)


def test_a_teachers_slips_bring_no_warnings(cnn_settings, cnn_run, texts, monkeypatch, caplog):
    def cutting_a_word(command, inputs):
        return lambda documents: {d.id: (Span(0, 2, "PER"),) * (d is documents[0]) for d in documents}

    caplog.set_level("INFO")
    monkeypatch.setattr(distillation, "predictor", cutting_a_word)
    workflows.train(*cnn_settings, *texts, "trainer.max_steps=1", teacher=cnn_run)
    assert "teacher's labels" in caplog.text
    assert "inside a word" not in caplog.text
