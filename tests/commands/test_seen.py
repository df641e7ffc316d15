"""A run records the inputs that it learned from, so that no score on them passes as held-out."""

import json
import shutil
from collections import Counter
from pathlib import Path

import pytest

from baselines import workflows
from baselines.core.evaluation import CHOSE_THE_MODEL, TRAINED_ON
from tests import runs, tiny
from tests.segmentation.treebanks import SAMPLE

CNN = ["task=ner", "baseline=cnn_tagger", "baseline.size=16", "trainer.max_steps=2", "device=cpu"]
NAMES = [("Бунин", "PER"), " в ", ("Ельце", "LOC"), " читал ", ("Ниву", "ORG")]
NEW = [tiny.record(f"new-{n}", *NAMES, f" {n} часов.") for n in range(4)]


def file_of(name, records):
    return tiny.write_jsonl(Path(f"{name}.jsonl"), records)


def notes(run):
    abouts = (json.loads(file.read_text()) for file in run.glob("eval/*/about.json"))
    return {about["data"].split("-")[1]: about["note"] for about in abouts}


def dev_ids(run):
    return [row["unit"] for file in run.glob("eval/*/rows.jsonl") for row in tiny.read_jsonl(file)]


def test_a_part_of_the_training_file_is_known_under_other_ids(cnn_run, caplog, refusal):
    run = shutil.copytree(cnn_run, Path("run"), ignore=shutil.ignore_patterns("eval"))
    part = [record | {"id": f"test-{n}"} for n, record in enumerate(tiny.name_records()[3:9])]
    for name, records in {"test": part, "mixed": [*part, *NEW], "new": NEW}.items():
        workflows.evaluate(run=run, gold=file_of(name, records))
    assert notes(run) == {"test": TRAINED_ON, "mixed": "trained on 6 of its 10 inputs", "new": ""}
    assert "optimistic: trained on 6 of its 10 inputs" in caplog.text
    assert "trained on 6 of its 10 inputs" in workflows.report(run, cost=False, output="r.md").read_text()

    export = workflows.export(run=run, output="export")
    assert "give the gold away" in refusal("bundle", f"run={export}", "gold=test.jsonl")
    assert "was trained on 6 of its 10" in refusal("bundle", f"run={run}", "gold=mixed.jsonl")
    assert workflows.bundle(run=run, gold="new.jsonl").exists()


def test_sentences_of_a_corpus_are_known_in_another_file():
    run = workflows.train(task="segmentation", train_file=SAMPLE / "train.conllu", baseline={"folds": 0})
    sentences = (SAMPLE / "train.conllu").read_text("utf-8").split("\n\n")
    Path("part.conllu").write_text("\n\n".join(sentences[2:5]) + "\n\n", encoding="utf-8")
    workflows.evaluate(run=run, gold="part.conllu")
    assert notes(run)["part"] == TRAINED_ON


@pytest.mark.parametrize("role", ["member", "ancestor", "teacher"])
def test_dev_data_leaves_out_what_an_earlier_run_learned_from(role, cnn_run):
    Path("plain.txt").write_text("Чехов живёт в Туле.", encoding="utf-8")
    grandparent = workflows.train("trainer.max_steps=1", init_from=cnn_run, train_file=file_of("a", NEW[:1]))
    settings = {
        "member": ["task=ner", "baseline=ensemble", f"baseline.runs=[{cnn_run},{grandparent}]"],
        "ancestor": [f"init_from={grandparent}", "trainer.max_steps=1"],
        "teacher": [*CNN, f"teacher={grandparent}", "unlabelled=plain.txt"],
    }[role]
    data = file_of("all", [*tiny.name_records(), *NEW])

    run = workflows.train(*settings, "trainer.dev_fraction=0.5", train_file=data)
    assert set() < set(dev_ids(run)) <= {record["id"] for record in NEW[1:]}
    run = workflows.train(*settings, train_file="a.jsonl", dev_file=data)
    assert dev_ids(run) == [record["id"] for record in NEW[1:]]
    run = workflows.train(*settings, "trainer.dev_fraction=0.5", train_file=file_of("b", tiny.name_records()))
    assert runs.record(run)["dev"] is None


def test_dev_data_leaves_out_the_runs_own_training_data(stop_at):
    train, dev = file_of("train", tiny.name_records()), file_of("dev", [*tiny.name_records()[:5], *NEW])
    stop_at([1])
    with pytest.raises(workflows.Interrupted):
        workflows.train(*CNN, train_file=train, dev_file=dev, run_dir="run")
    run = workflows.train(resume="run")
    assert (dev_ids(run), notes(run)) == ([record["id"] for record in NEW], {"dev": CHOSE_THE_MODEL})
    workflows.evaluate(run=run, gold=file_of("some", NEW[:2]))
    assert notes(run)["some"] == CHOSE_THE_MODEL


def test_a_dev_file_that_is_all_training_data_is_called_so(command):
    train, dev = file_of("train", tiny.name_records()), file_of("dev", tiny.name_records()[:5])
    printed = command("train", *CNN, f"train_file={train}", f"dev_file={dev}", "run_dir=run")
    assert f"The dev scores are optimistic: {TRAINED_ON}." in printed
    assert notes(Path("run")) == {"dev": TRAINED_ON}


def test_rows_that_share_a_text_are_held_out_together(caplog):
    caplog.set_level("INFO")
    texts = [tiny.record(n, *NAMES, f" {n} часов.") for n in range(18)]
    rows = [record | {"id": f"{record['id']}-{n}"} for record in texts for n in range(4)]
    run = workflows.train(*CNN, "trainer.dev_fraction=0.25", train_file=file_of("all", rows))
    held = Counter(id.partition("-")[0] for id in dev_ids(run))
    assert (len(held), set(held.values())) == (4, {4})
    assert "56 documents" in caplog.text

    doubled = [tiny.record(f"{n}-{k}", *[*NAMES, f" {n} часов. "] * k) for n in range(9) for k in (1, 2)]
    run = workflows.train(*CNN, "trainer.dev_fraction=0.5", train_file=file_of("alike", doubled))
    assert set(Counter(id[0] for id in dev_ids(run)).values()) == {2}  # or its twin would give one away
    assert f"alike.jsonl: {18 - len(dev_ids(run))} documents" in caplog.text


def test_sentences_are_known_however_a_file_groups_them():
    def joined(id, records):
        return tiny.record(id, " ".join(record["text"] for record in records), ("Чехов", "PER"))

    run = workflows.train(*CNN, "trainer.dev_fraction=0", train_file=file_of("train", [joined(1, NEW)]))
    workflows.evaluate(run=run, gold=file_of("apart", NEW[1:]))
    workflows.evaluate(run=run, gold=file_of("regrouped", [joined(1, NEW[:2]), joined(2, NEW[2:])]))
    assert notes(run) == {"apart": TRAINED_ON, "regrouped": TRAINED_ON}


def test_the_scores_that_a_script_reads_say_so_too(cnn_run, names_file):
    workflows.evaluate(run=workflows.export(run=cnn_run, output="export"), gold=names_file, output="s.json")
    assert json.loads(Path("s.json").read_text())["note"] == TRAINED_ON
