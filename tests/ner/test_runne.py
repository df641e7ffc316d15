"""RuNNE's layout, submission and scores."""

import json
import zipfile
from pathlib import Path

import pytest

from baselines import workflows
from baselines.core.errors import UserError
from baselines.ner import datasets
from tests.ner.reading import gold, predicted, source, texts, write
from tests.ner.test_real_data import DATA
from tests.runs import present

TEXT = "Мэр Омска болен гриппом 3 дня"
NERS = [[0, 8, "PROFESSION"], [4, 8, "CITY"], [16, 22, "DISEASE"], [24, 24, "NUMBER"]]
NAMED = [("Мэр Омска", "PROFESSION"), ("Омска", "CITY"), ("гриппом", "DISEASE"), ("3", "NUMBER")]


def submitted(path):
    with zipfile.ZipFile(path) as archive:
        assert archive.namelist() == ["test.jsonl"]
        return [json.loads(line) for line in archive.read("test.jsonl").splitlines()]


@pytest.fixture
def own_copy():
    write("runne/test.jsonl", [{"id": 4, "sentences": TEXT}])
    write("runne/test_with_answers.jsonl", [{"id": 4, "ners": [*NERS, NERS[0]]}])
    return ["task=ner", "dataset=runne", "dataset.path=runne"]


def test_a_users_file_has_inclusive_ends(own_copy):
    path = write("mine.jsonl", [{"id": 4, "sentences": TEXT, "ners": NERS}])
    assert gold(path) == predicted("runne/test_with_answers.jsonl", path) == {"4": NAMED}
    assert texts("runne/test.jsonl") == {"4": TEXT}


def test_exclusive_ends_in_that_layout_are_refused_with_the_fix():
    path = write("mine.jsonl", [{"id": 4, "sentences": TEXT, "ners": [[a, b + 1, t] for a, b, t in NERS]}])
    with pytest.raises(UserError, match=r"line 1: RuNNE's ends are inclusive.*read_as=jsonl"):
        gold(path)
    assert gold(source(path, "jsonl", text="sentences", gold="ners")) == {"4": NAMED}


def test_an_end_past_the_text_is_refused_in_this_layouts_terms():
    with pytest.raises(UserError, match="the end is inclusive"):
        gold(write("mine.jsonl", [{"sentences": "Омск", "ners": [[0, 4, "CITY"]]}]))


def test_only_ners_has_inclusive_ends():
    path = write("mine.jsonl", [{"sentences": TEXT, "spans": [[4, 9, "CITY"]]}])
    assert gold(path) == {"1": [NAMED[1]]}


def test_the_scores_leave_out_rare_types_and_those_without_gold(own_copy):
    answers = write("mine.jsonl", [{"id": 4, "ners": [*NERS[1:], [10, 14, "CITY"], [0, 2, "AGE"]]}])
    scores = workflows.evaluate(*own_copy, predictions=answers)["scores"]
    wanted = {"macro_f1": (0 + 2 / 3 + 1) / 3, "few_shot_f1": 1 / 3, "span_f1": 2 / 3}
    assert {name: scores[name] for name in list(scores)[:3]} == pytest.approx(wanted)


def test_pack_writes_what_the_organisers_ask_for(own_copy):
    answers = write("mine.jsonl", [{"id": "4", "spans": [[a, b + 1, type] for a, b, type in NERS]}])
    assert submitted(workflows.pack(*own_copy, predictions=answers)) == [{"id": 4, "ners": NERS}]


def test_dev_is_nerels(own_copy):
    write("nerel/dev/7.txt", TEXT)
    write(
        "nerel/dev/7.ann",
        "T1\tPROFESSION 0 9\tМэр Омска\nT2\tCITY 4 9\tОмска\nR1\tWORKPLACE Arg1:T1 Arg2:T2\n",
    )
    answers = {"split": "dev", "predictions": write("mine.jsonl", [{"id": 7, "ners": NERS[:1]}])}
    assert workflows.evaluate(*own_copy, "dataset.dev_path=nerel", **answers)["scores"]["macro_f1"] == 0.5
    nerel = workflows.evaluate("task=ner", "dataset=nerel", "dataset.path=nerel", **answers)
    assert nerel["scores"]["span_recall"] == 0.5


@pytest.mark.slow
def test_real_predictions_get_the_organisers_scores_and_are_packed_as_they_were():
    trial = DATA.parent / "expected/ner/runne.trial.jsonl"
    for path in (trial, *(remote.location for remote in datasets.Runne.sources)):
        present(path)
    scores = workflows.evaluate(task="ner", dataset="runne", predictions=trial)["scores"]
    assert (round(scores["macro_f1"], 5), round(scores["few_shot_f1"], 5)) == (0.74657, 0.5672)
    lines = Path(trial).read_text(encoding="utf-8").splitlines()
    assert submitted(workflows.pack(task="ner", dataset="runne", predictions=trial)) == list(
        map(json.loads, lines)
    )
