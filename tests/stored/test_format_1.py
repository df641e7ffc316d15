"""What users stored in format 1 must open in every later release."""

import shutil
from pathlib import Path

import pytest

from baselines import workflows
from baselines.config.composition import configure
from baselines.config.nodes import build
from tests import runs
from tests.wsi import topics

STORED = """
    ner/bert_tagger ner/http ner/no_entities ner/rubert_tagger ner/slovnet
    wsi/adagram wsi/bert_clustering wsi/one_cluster wsi/random wsi/sense_inventory wsi/singletons
    wsi/substitutes wsi/word2vec_clustering
    linking/always_nil linking/candidate_ranker linking/exact_match linking/most_frequent
    detox/copy detox/delete detox/edit_tagger detox/prompted_lm detox/t5 detox_sta/classifier
""".split()  # noqa: SIM905
BASELINES = [case.split("/")[1] for case in STORED]
FILES = {"ner": "names.jsonl", "wsi": "contexts.csv", "linking": "posts.jsonl"}
CLUSTERED = {"bert_clustering", "substitutes", "word2vec_clustering"}  # their stored numbers are arbitrary


@pytest.mark.parametrize("name", [*BASELINES, "export"])
def test_a_stored_run_predicts_as_it_did(name, stored, opening):
    task = build(configure("predict", opening(name), {})["task"])
    labelled = stored / FILES.get(task.name, "pairs.tsv")
    answers = stored / f"{'bert_tagger' if name == 'export' else name}.answers"
    inputs = task.read_inputs(labelled).inputs
    wanted = task.read_predictions(answers, inputs)
    predictions = workflows.predict(*opening(name), input=labelled, precision="fp32")
    if name in CLUSTERED:
        predictions, wanted = (
            topics.partition({context.id: (context.word, senses[context.id]) for context in inputs})
            for senses in (predictions, wanted)
        )
    assert predictions == (pytest.approx(wanted, abs=1e-4) if name == "classifier" else wanted)


@pytest.mark.parametrize(("baseline", "file"), [("bert_tagger", "names.jsonl"), ("adagram", "contexts.csv")])
def test_a_stored_checkpoint_resumes(baseline, file, stored):
    moved = {"train_file": stored / file, "dev_file": stored / file}
    moved |= {"corpus": stored / "corpus.txt"} if baseline == "adagram" else {}
    run = workflows.train(resume=shutil.copytree(stored / f"stopped-{baseline}", "run"), **moved)
    ours, theirs = runs.metrics(run), runs.metrics(stored / baseline)
    assert len(ours) == len(theirs)
    assert ours[-1]["loss"] == pytest.approx(theirs[-1]["loss"], rel=0.2)


def test_stored_runs_are_fine_tuned_and_reported(stored):
    run = workflows.train(init_from=stored / "t5", train_file=stored / "pairs.tsv", trainer={"max_steps": 1})
    assert runs.metrics(run)[0]["loss"] < runs.metrics(stored / "t5")[0]["loss"] / 2
    names = ["bert_tagger", "adagram", "candidate_ranker", "t5"]
    page = workflows.report(*(stored / name for name in names), cost=False, output="report.md").read_text()
    assert [name for name in names if name in page] == names


def test_stored_rows_keep_their_rules_and_have_no_confusion_table(stored):
    page = workflows.report(stored / "bert_tagger", cost=False, output="report.md").read_text()
    assert "ner|naeval-token-f1|razdel:0.5.0|gold:66c8e3d7" in page
    assert "| PER | 1.0000 | 1.0000 | 1.0000 | 18 |" in page
    assert "Confusion" not in page


def test_a_stored_run_is_compared_with_a_new_one_under_the_new_signature(stored, ner_run, names_file):
    old = shutil.copytree(stored / "bert_tagger", Path("old"))
    config = old / "config.yaml"
    config.write_text(config.read_text().replace("/data/names.jsonl", str(names_file)))
    new = shutil.copytree(
        ner_run, Path("new"), ignore=shutil.ignore_patterns("eval")
    )  # other tests add to it
    workflows.evaluate(run=new)
    [comparison] = workflows.compare(old, new)
    assert comparison["signature"] == runs.record(ner_run)["dev"]["signature"]
    assert comparison["scores"]["span_recall"]["first"] == 1
    page = workflows.report(old, new, cost=False, output="report.md").read_text()
    assert page.count("| Rank |") == 1
    assert "naeval" in next(old.glob("eval/*/scores.json")).read_text()


def test_a_stored_tagger_keeps_razdels_tokens_whole(stored):
    Path("text.txt").write_text("Чехов живёт в Туле北京 и любит Газпром.", encoding="utf-8")
    spans = workflows.predict(run=stored / "bert_tagger", input="text.txt")["text"]
    assert (14, 20, "LOC") in spans
