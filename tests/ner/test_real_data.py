"""Our gold and scores against Naeval's. The figures here were taken from its own output."""

import hashlib
import json
import os
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

from baselines import workflows
from baselines.config.records import read_records
from baselines.core.evaluation import Evaluation
from baselines.ner import datasets
from baselines.ner.task import NerTask
from tests.runs import present

pytestmark = pytest.mark.slow

DATA = Path(os.environ.get("BASELINES_DATA", "unset")).expanduser().resolve()
CORUS = DATA / "natasha/corus/data"
SLOVNET = DATA.parent / "expected/ner"
SETS = {"factru": datasets.FactRu, "ne5": datasets.Collection5, "bsnlp": datasets.Bsnlp}

GOLD_DIGESTS = {"factru": "84182b65a0397b87", "ne5": "d93ff891c7fe687c", "bsnlp": "730183f9b6bde86e"}
# Gold, predicted and correct tokens; the same of spans; token F1.
SLOVNET_FIGURES = {
    "factru": {
        "per": (3396, 3394, 3255, 2092, 2031, 1910, 0.958763),
        "loc": (2496, 2644, 2351, 2298, 2381, 2137, 0.914786),
        "org": (3609, 3412, 2897, 2187, 2054, 1684, 0.825239),
    },
    "ne5": {
        "per": (21199, 20852, 20694, 10618, 10433, 10251, 0.984233),
        "loc": (8921, 9130, 8778, 7230, 7318, 7091, 0.972578),
        "org": (15914, 15661, 15010, 8530, 8578, 7956, 0.950752),
    },
    "bsnlp": {
        "per": (3644, 3819, 3523, 2241, 2317, 2102, 0.944124),
        "loc": (3640, 4910, 3566, 3458, 4665, 3396, 0.834152),
        "org": (4554, 4068, 3096, 2895, 2688, 1732, 0.718163),
    },
}


@cache
def read(name, split="all"):
    present(SETS[name].source.location)  # or it would be downloaded
    return SETS[name](name).read(split)


def digest(gold):
    return hashlib.sha256(json.dumps(gold, sort_keys=True).encode()).hexdigest()[:16]


@pytest.fixture(autouse=True)
def data_folder(monkeypatch):
    monkeypatch.setenv("BASELINES_DATA", str(DATA))


@pytest.mark.parametrize("name", SETS)
def test_gold_is_naevals(name):
    assert digest(read(name).gold) == GOLD_DIGESTS[name]


def test_gareev_gold_is_naevals():
    examples = datasets.Gareev("gareev", present(CORUS / "rus-ner-news-corpus.iob")).read("all")
    assert digest(examples.gold) == "69fc2a53b016e3c5"


def test_brat_and_the_dump_agree():
    native = datasets.Collection5("collection5", present(CORUS / "Collection5")).read("all")
    assert native == read("ne5").select(read("ne5").inputs[:1])


def test_wikiner_sample_has_five_places():
    examples = datasets.WikiNer("wikiner", present(CORUS / "aij-wikiner-ru-wp3.bz2")).read("all")
    assert [span.type for span in examples.gold["1"]] == ["LOC"] * 5


def test_collection5_splits_are_apart():
    train, dev = read("ne5", "train").gold, read("ne5", "dev").gold
    assert (len(train), len(dev), len(train | dev)) == (900, 100, 1000)


@pytest.mark.parametrize("name", SETS)
def test_slovnet_gets_its_published_counts_and_scores(name):
    task, examples = NerTask("ner"), read(name)
    predictions = task.read_predictions(present(SLOVNET / f"{name}.slovnet.jsonl"), examples.inputs)
    evaluation = Evaluation(task, examples, predictions)
    totals, scores = sum(map(Counter, evaluation.rows.values()), Counter()), evaluation.scores
    for record in read_records(None)["ner"]:
        if (record.system, record.data) == ("ner-slovnet", f"{name}-all"):
            assert evaluation.signature == record.signature
            assert {key: round(scores[key], 6) for key in record.seeds[0]} == record.seeds[0]
    keys = [f"{side}_{unit}" for unit in ("tokens", "spans") for side in ("gold", "predicted", "correct")]
    for type, figures in SLOVNET_FIGURES[name].items():
        assert (*(totals[f"{type}/{key}"] for key in keys), round(scores[f"f1_{type}"], 6)) == figures


def test_slovnet_run_live_gets_its_published_factrueval_figures():
    read("factru")
    scores = workflows.evaluate(task="ner", baseline="slovnet", dataset="factru", split="all")["scores"]
    assert [round(scores[f"f1_{type}"], 3) for type in ("per", "loc", "org")] == [0.959, 0.915, 0.825]


def test_corrected_bsnlp_has_its_own_scores_and_signature():
    read("bsnlp")
    report = workflows.evaluate(
        *("task=ner", "dataset=bsnlp", "split=all", "dataset.strip_mentions=true"),
        predictions=present(SLOVNET / "bsnlp.slovnet.jsonl"),
    )
    assert [round(report["scores"][f"f1_{type}"], 3) for type in ("per", "loc", "org")] == [
        0.957,
        0.875,
        0.73,
    ]
    assert "|mentions:stripped|" in report["signature"]
