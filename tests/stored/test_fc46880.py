"""What users stored with commit fc46880 must open in every later release."""

import shutil
import zipfile
from pathlib import Path

import pytest

from baselines import workflows
from baselines.config.composition import configure
from baselines.config.nodes import build
from tests import runs, tiny
from tests.wsi import topics

pytestmark = pytest.mark.slow

STORED = {
    "ner/names.jsonl": "bert_tagger cnn_tagger ensemble http no_entities rubert_tagger slovnet spacy "
    "export-native export-fp32 export-int8",
    "wsi/contexts.csv": "adagram autoextend bert_clustering one_cluster random sense_encoder sense_inventory "
    "singletons substitutes word2vec_clustering",
    "linking/posts.jsonl": "always_nil candidate_ranker exact_match most_frequent tfidf_ranker",
    "detox/pairs.tsv": "copy delete edit_tagger prompted_lm t5 tag_and_fill",
    "detox_sta/pairs.tsv": "classifier",
    "segmentation/train.conllu": "boundary_classifier razdel regex",
    "parsing/dev.conllu": "biaffine chain slovnet",
    "similarity/pairs.csv": "enriched gensim navec nearest_senses sentence_encoder spelling supervised "
    "word_vectors",
}
FILES = {f"{Path(file).parent}/{name}": file for file, names in STORED.items() for name in names.split()}


def test_no_stored_run_is_left_out(stored_fc46880):
    answers = stored_fc46880.glob("*/*.answers")
    assert {f"{file.parent.name}/{file.stem}" for file in answers} == FILES.keys()


@pytest.mark.parametrize("name", FILES)
def test_a_stored_run_predicts_as_it_did(name, stored_fc46880, opening):
    if name == "ner/spacy":
        pytest.importorskip("spacy")
    run, labelled = opening(name, stored_fc46880), stored_fc46880 / FILES[name]
    if name == "wsi/sense_encoder":  # it knows its own dictionary by its path, which the archive has changed
        run.append("baseline.dictionary=null")
    task = build(configure("predict", run)["task"])
    inputs = task.read_inputs(labelled).inputs
    workflows.predict(*run, input=labelled, output="now", precision="auto" if "int8" in name else "fp32")
    now, then = (task.read_predictions(f, inputs) for f in (Path("now"), stored_fc46880 / f"{name}.answers"))
    if task.name == "wsi":  # the numbers of clusters are arbitrary
        now, then = (
            topics.partition({c.id: (c.word, senses[c.id]) for c in inputs}) for senses in (now, then)
        )
    assert now == (then if task.name == "wsi" else runs.within(1e-4, then))


@pytest.mark.parametrize("name", ["ner/bert_tagger", "wsi/adagram"])
def test_a_stored_checkpoint_resumes(name, stored_fc46880):
    moved = dict.fromkeys(["train_file", "dev_file"], stored_fc46880 / FILES[name])
    moved |= {"corpus": stored_fc46880 / "wsi/corpus.txt"} if name == "wsi/adagram" else {}
    run = workflows.train(resume=shutil.copytree(stored_fc46880 / f"{name}-stopped", "run"), **moved)
    ours, theirs = runs.metrics(run), runs.metrics(stored_fc46880 / name)
    assert len(ours) == len(theirs)
    assert ours[-1]["loss"] == pytest.approx(theirs[-1]["loss"], rel=0.2)


def test_a_stored_checkpoint_resumes_on_a_file_whose_inner_spans_it_left_out(stored_fc46880):
    records = tiny.read_jsonl(stored_fc46880 / "ner/names.jsonl")
    for record in records:
        outer = record["spans"][0]
        record["spans"].append(outer | {"stop": outer["stop"] - 1, "type": "LOC"})
    nested = tiny.write_jsonl(Path("nested.jsonl"), records)
    stopped = shutil.copytree(stored_fc46880 / "ner/bert_tagger-stopped", "run")
    assert runs.record(workflows.train(resume=stopped, train_file=nested, dev_file=nested))["step"] == 60


@pytest.mark.parametrize(
    "name", ["ner/cnn_tagger", "ner/export-native", "parsing/biaffine", "detox/tag_and_fill"]
)
def test_a_stored_run_is_fine_tuned(name, stored_fc46880):
    labelled = stored_fc46880 / FILES[name]
    run = workflows.train("trainer.max_steps=1", init_from=stored_fc46880 / name, train_file=labelled)
    fresh = runs.metrics(stored_fc46880 / name)[0]["loss"]
    assert runs.metrics(run)[0]["loss"] < fresh / 2


def test_every_stored_run_is_reported_with_its_kept_scores(stored_fc46880):
    names = [name for name in FILES if "export" not in name]
    report = workflows.report(*(stored_fc46880 / name for name in names), cost=False, output="report.md")
    page = report.read_text(encoding="utf-8")
    kept = [runs.record(stored_fc46880 / name)["dev"]["signature"] for name in names]
    assert [text for text in [*names, *kept] if text not in page] == []


def test_a_stored_bundle_ranks_its_own_submission(stored_fc46880):
    bundle = stored_fc46880 / "bundle.zip"
    zipfile.ZipFile(bundle).extract("public_solution.zip", "teams")
    [standing] = workflows.leaderboard("teams", bundle=bundle).rankings["all"].standings
    assert standing.scores["accuracy"] == pytest.approx(0.8)


def test_stored_results_are_reported(stored_fc46880):
    page = workflows.report(results=stored_fc46880 / "results", output="report.md").read_text(
        encoding="utf-8"
    )
    assert "segmentation-sample" in page
