"""`folds=`: no fold learns or chooses by what it holds out, and the folds are one system."""

import csv
import json
import shutil
from functools import partial
from pathlib import Path

import pytest

import baselines
from baselines import workflows
from baselines.core.interfaces import Examples
from baselines.core.run import Run
from baselines.engine.loop import Loop
from baselines.linking.knowledge_base import KnowledgeBase
from baselines.linking.records import Assertion
from baselines.ner.spans import Document
from baselines.ner.task import NerTask
from baselines.workflows.statistics import resampling
from baselines.workflows.support.command import Command
from baselines.workflows.support.parts import Part
from baselines.workflows.training.folds import divide
from tests import runs, tiny
from tests.cases import SPECS

QUICK = ("task=ner", "baseline=cnn_tagger", "baseline.size=16", "trainer.max_steps=2", "device=cpu")
BASELINES = {
    "ner": "cnn_tagger",
    "segmentation": "boundary_classifier",
    "parsing": "biaffine",
    "wsi": "bert_clustering",
    "similarity": "supervised",
    "linking": "candidate_ranker",
    "detox": "edit_tagger",
    "detox_sta": "classifier",
    "detox_fl": "classifier",
}


def record(folder):
    return json.loads(Path(folder, "folds.json").read_text(encoding="utf-8"))


@pytest.fixture
def loops(monkeypatch):
    """The loops that have run, with their training and dev data."""
    made, fit = [], Loop.fit
    monkeypatch.setattr(Loop, "fit", lambda self, stop: (made.append(self), fit(self, stop))[1])
    return made


@pytest.fixture(scope="module")
def folds(names_file, tmp_path_factory):
    return workflows.train(
        *QUICK, train_file=names_file, folds=3, run_dir=tmp_path_factory.mktemp("a") / "cv"
    )


@pytest.mark.parametrize("name", sorted(SPECS))
def test_no_fold_sees_its_units_and_evaluate_gives_the_pooled_score(name, case, loops, monkeypatch):
    monkeypatch.setattr(resampling, "intervals", partial(resampling.intervals, resamples=100))
    settings, labelled = case(BASELINES[name])  # its dev_file is its train_file
    settings = [*runs.without(settings, "task="), f"task={name}"]
    settings += ["trainer.max_steps=1"] * any(setting.startswith("trainer.max_steps") for setting in settings)
    folder = workflows.train(*settings, folds=2)
    task, pooled = loops[0].task, folder / "out-of-fold"
    gold = next(pooled.glob("gold.*"), labelled)
    examples = task.read_examples(gold)
    fold_of = {line["id"]: line["fold"] for line in tiny.read_jsonl(pooled / "folds.jsonl")}

    def texts(own):
        return {task.compared_text(piece) for piece in task.cut_into_pieces(own).inputs}

    assert len(loops) == 2
    for fold, loop in enumerate(loops, start=1):
        held = examples.select(one for one in examples.inputs if fold_of[one.id] == fold)
        assert held.gold and texts(held) | texts(loop.train) == texts(task.read_examples(labelled))
        for used in (loop.train, loop.dev):
            assert not texts(held) & texts(used)
            assert not set(map(task.unit, held.inputs)) & set(map(task.unit, used.inputs))

    cheap = {"metrics": "chrf"} if name == "detox" else {}
    scored = workflows.evaluate(task=name, gold=gold, predictions=next(pooled.glob("predictions.*")), **cheap)
    report, objective = record(folder)["pooled"], record(folder)["objective"]
    assert scored["signature"] == report["signature"]
    assert scored["scores"].items() <= report["scores"].items()  # a linker's submission has no candidates
    low, high = record(folder)["intervals"][objective["name"]]
    assert low <= scored["scores"][objective["name"]] == objective["value"] <= high


def test_duplicates_stay_together_and_a_shared_closing_line_joins_nothing():
    texts = [f"Story number {n} has a first sentence. Its second tells of {n} things. Bye." for n in range(8)]
    texts += [texts[0].upper(), "Story number 1 has a first sentence.", f"{texts[2]} Ok."]
    inputs = [Document(str(n), text) for n, text in enumerate(texts)]
    part = Part("own", Examples(inputs, {document.id: () for document in inputs}))
    numbers = divide(NerTask("ner"), [part], 8).folds
    assert (sorted(numbers[:8]), numbers[8:]) == (list(range(1, 9)), numbers[:3])
    with pytest.raises(workflows.UserError, match="leaves 8 with gold for folds=9"):
        divide(NerTask("ner"), [part], 9)


def test_a_data_set_and_a_file_are_divided_as_one(names_file, loops):
    folder = workflows.train(*QUICK, "more_datasets=[sample]", train_file=names_file, folds=2)
    files = {
        "gold": folder / "out-of-fold/gold.jsonl",
        "predictions": folder / "out-of-fold/predictions.jsonl",
    }
    assert workflows.evaluate(task="ner", **files) == record(folder)["pooled"]
    texts = [{document.text for document in loop.train.inputs} for loop in loops]
    assert all(texts) and not texts[0] & texts[1]


def test_a_stopped_command_goes_on_from_its_last_fold(folds, names_file, loops, monkeypatch, command):
    fit = Loop.fit

    def stop_once_in_each_later_fold(self, stop):
        stop.signal_number = 15 * (len(loops) in (1, 3))
        fit(self, stop)

    monkeypatch.setattr(Loop, "fit", stop_once_in_each_later_fold)
    shutil.copy(names_file, "mine.jsonl")
    with pytest.raises(workflows.Interrupted, match=r"resume=\S+cv$"):
        workflows.train(*QUICK, "train_file=mine.jsonl", "folds=3", "run_dir=cv")
    folder = Path("cv").absolute()
    with pytest.raises(workflows.UserError, match="is not finished"):
        baselines.load("task=ner", "baseline=ensemble", "baseline.runs=cv")
    with pytest.raises(workflows.UserError, match="continue that run with resume="):
        workflows.train(*QUICK, "train_file=mine.jsonl", "folds=4", "run_dir=cv")
    with pytest.raises(workflows.UserError, match="resuming cannot change that"):
        workflows.train(resume="cv", seed=1)

    data = Path("mine.jsonl").read_bytes()
    Path("mine.jsonl").write_bytes(data.partition(b"\n")[2])
    with pytest.raises(workflows.UserError, match="The data has changed"):
        workflows.train(resume="cv")
    Path("mine.jsonl").write_bytes(data)

    with pytest.raises(workflows.Interrupted):  # the same command goes on too
        workflows.train(*QUICK, "train_file=mine.jsonl", "folds=3", "run_dir=cv")
    monkeypatch.chdir(folds.parent)
    assert "out-of-fold span_f1" in command("train", f"resume={folder}")
    assert [loop.run.folder.name for loop in loops] == [f"fold-{n}" for n in "12233"]
    assert record(folder)["pooled"] == record(folds)["pooled"]


def test_a_run_that_knows_the_gold_is_refused(cnn_run, ner_run, names_file, refusal):
    Path("plain.txt").write_text("Тут был Бунин.", encoding="utf-8")
    own = ["train", "task=ner", f"train_file={names_file}", "folds=2", "run_dir=cv"]
    for earlier in (
        [f"init_from={cnn_run}"],
        [f"teacher={cnn_run}", "unlabelled=plain.txt"],
        ["baseline=ensemble", f"baseline.runs=[{cnn_run},{cnn_run}]"],
        [f"baseline.model={ner_run}/model"],
    ):
        assert "has seen the gold of 18 inputs" in refusal(*own, *earlier)
    (shutil.copytree(cnn_run, Path("old")) / "seen.json").unlink()
    assert "has no record of its inputs" in refusal(*own, "init_from=old")
    stage = ["experiment=segmentation-sample", "first_stage=segmentation-sample", "folds=2"]
    assert "has seen the gold of" in refusal("train", *stage)
    assert not Path("cv").exists()


def test_a_teacher_labels_no_text_of_the_folds(cnn_run, loops):
    def renamed(text):
        return text.replace("живёт", "живут").replace("любит", "ценит")

    records = [own | {"text": renamed(own["text"])} for own in tiny.name_records()]
    gold = tiny.write_jsonl(Path("gold.jsonl"), records)
    lines = [
        *(own["text"].upper() for own in records),
        f"{records[0]['text']} И это ещё не всё.",
        "Чехов спит.",
    ]
    Path("plain.txt").write_text("\n".join(lines), encoding="utf-8")
    workflows.train(*QUICK, train_file=gold, teacher=cnn_run, unlabelled="plain.txt", folds=2)
    assert [{d.text for d in loop.train.inputs} & set(lines) for loop in loops] == [{"Чехов спит."}] * 2


def test_a_knowledge_base_keeps_nothing_of_the_held_out_documents(posts_file, kb_file, monkeypatch, loops):
    settings = ["task=linking", "baseline=most_frequent", f"train_file={posts_file}", f"kb={kb_file}"]
    posts, read = Command("train", settings).task.read_examples(posts_file).inputs, KnowledgeBase.read
    quotes = tuple(Assertion("", post.text, post.fingerprint) for post in posts)
    monkeypatch.setattr(KnowledgeBase, "read", lambda *a: [e._replace(assertions=quotes) for e in read(*a)])
    workflows.train(*settings, folds=2)
    for loop in loops:
        kept = {own.source for own in baselines.load(loop.run.folder).baseline.base[0].assertions}
        assert kept == {post.fingerprint for post in loop.train.inputs} < {quote.source for quote in quotes}


def test_an_ensemble_takes_the_folds_although_one_lacks_a_rare_type():
    file = tiny.write_jsonl(
        Path("a.jsonl"), [*tiny.name_records(), tiny.record(99, ("Мурка", "CAT"), " спит.")]
    )
    learning = ["trainer.max_steps=25", "trainer.learning_rate=2e-2", "trainer.dev_fraction=0"]
    folder = workflows.train(*QUICK, *learning, train_file=file, folds=3)
    assert sorted("B-CAT" in baselines.load(run.folder).baseline.labels for run in Run.all_in(folder)) == [
        0,
        1,
        1,
    ]
    joined = workflows.train("task=ner", "baseline=ensemble", f"baseline.runs={folder}", train_file=file)
    assert len(list(joined.glob("model/member-*"))) == 3
    assert workflows.evaluate(run=joined, gold=file)["scores"]["span_f1"] > 0.95

    for job in ("sweep/0", "sweep/1"):  # as `-m seed=0,1 folds=3` leaves them
        shutil.copytree(folder, job)
    joined = workflows.train("task=ner", "baseline=ensemble", "baseline.runs=sweep", train_file=file)
    assert len(list(joined.glob("model/member-*"))) == 6


def test_compare_and_report_take_the_folds_as_one_system(folds, names_file):
    shutil.copytree(folds, "all/cv")
    workflows.train("task=ner", "baseline=no_entities", train_file=names_file, folds=2, run_dir="all/none")
    pooled = record(folds)["pooled"]["scores"]["span_f1"]
    file = ["all/none/out-of-fold/predictions.jsonl", f"gold={names_file}"]
    for other in (["all/none"], file):
        [found] = workflows.compare("all/cv", *other)
        assert (found["units"], found["seeds"], found["notes"][0]) == (18, [1, 1], "out-of-fold")
        assert found["scores"]["span_f1"]["first"] == pooled
    for other in ("precision=int8", "baseline.pooling=0"):
        with pytest.raises(workflows.UserError, match=f"without {other.partition('=')[0]}="):
            workflows.compare("all/cv", folds, f"gold={names_file}", other)
    [found] = workflows.compare("all/cv", "all/none", "dataset=sample")
    assert (found["systems"], found["seeds"]) == (["all/cv", "all/none"], [3, 2])

    for data in ([], ["dataset=sample"]):
        workflows.report("all", "cost=false", "recorded=false", "output=board.csv", *data)
        rows = csv.DictReader(Path("board.csv").read_text(encoding="utf-8-sig").splitlines())
        assert sorted(row["system"] for row in rows) == ["cv", "none"]


def test_a_mistake_is_refused(folds, names_file, refusal):
    own = ["train", *QUICK, f"train_file={names_file}"]
    assert "at least 2" in refusal(*own, "folds=1")
    assert "as in folds=5 fold=2" in refusal(*own, "fold=1")
    assert "as in folds=5 fold=2" in refusal(*own, "folds=2", "fold=3")
    assert "has a run for each fold" in refusal("predict", f"run={folds}", f"input={names_file}")
    file = shutil.copytree(folds, Path("cv")) / "folds.json"
    for change, message in (({"format_version": 2}, "Upgrade"), ({"intervals": {}}, "is damaged")):
        file.write_text(json.dumps(record(folds) | change))
        assert message in refusal("train", "resume=cv")
