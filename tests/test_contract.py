"""What every baseline promises."""

import shutil

import pytest

from baselines import workflows
from baselines.core.catalog import options
from baselines.workflows.composition import configure
from baselines.workflows.config import build
from tests import tiny
from tests.cases import CASES
from tests.runs import CUDA

# The others must score over .95. Of the five kinds of linking post, one is NIL and one needs its context.
LIMITED = dict.fromkeys(["one_cluster", "random", "singletons"], (-1, 0.2)) | {
    "always_nil": (0.19, 0.21),
    "exact_match": (0.79, 0.81),
    "most_frequent": (0.79, 0.81),
    "no_entities": (-1, 0),
    "slovnet": (0.8, 1),
    "copy": (0.6, 0.8),
    "delete": (0.6, 0.9),
}
DEVICES = [("cpu", "fp32"), ("cpu", "bf16"), ("cuda", "fp32"), ("cuda", "bf16")]
WITHOUT_TORCH = {
    *("http", "no_entities", "slovnet", "one_cluster", "random", "singletons"),
    *("always_nil", "exact_match", "most_frequent", "copy", "delete"),
}


def test_every_baseline_has_a_case():
    assert sorted(CASES) == options("baseline")


@pytest.mark.parametrize(
    ("baseline", "device", "precision"),
    [
        pytest.param(baseline, *where, marks=[CUDA] * (where[0] == "cuda"))
        for baseline in CASES
        for where in (DEVICES[:1] if baseline in {*WITHOUT_TORCH, "rubert_tagger"} else DEVICES)
    ],
)
def test_learns_saves_moves_and_predicts_the_same(baseline, device, precision, case, tmp_path):
    settings, labelled = case(baseline)
    where = {"device": device, "precision": precision}
    run = workflows.train(*settings, run_dir="first", **where)
    config = configure("predict", [f"run={run}"], {})
    task = build(config["task"])
    evaluation = min((run / "eval").iterdir())  # not the cross-validated one
    inputs = task.read_inputs(labelled).inputs
    before_saving = task.read_predictions(next(evaluation.glob("predictions.*")), inputs)

    moved = shutil.move(run, tmp_path / "другая папка")
    cheap = {"metrics": "chrf"} if "protocol" in config else {}
    score = workflows.evaluate(run=moved, gold=labelled, **cheap, **where)["scores"][task.metric.main]
    low, high = LIMITED.get(baseline, (0.95, 1))
    assert low < score <= high
    sizes = [{"predict_batch_size": size} for size in (1, 3, 64)]
    for size in sizes if "predict_batch_size" in config["baseline"] else [{}]:
        predictions = workflows.predict(run=moved, input=labelled, baseline=size, **where)
        # A probability moves with the rounding of its batch. Other answers are compared exactly.
        assert predictions == (
            pytest.approx(before_saving, abs=0.02) if baseline == "classifier" else before_saving
        )
    if precision == "fp32":
        export = workflows.export(run=moved, output="export")
        assert (
            workflows.evaluate(run=export, gold=labelled, **cheap, **where)["scores"][task.metric.main]
            == score
        )
    assert not [path for path in moved.rglob("*") if path.suffix in (".pt", ".bin", ".pkl")]
    assert len({path.stat().st_mode for path in moved.rglob("*") if path.is_file()}) == 1  # none is private


def test_a_run_does_not_need_the_model_that_it_began_from(ner_settings, names_file, tmp_path):
    source = tiny.bert(tmp_path / "source")
    run = workflows.train(*ner_settings, baseline={"model": source})
    shutil.rmtree(source)
    assert workflows.evaluate(run=run, gold=names_file)["scores"]["f1"] > 0.95
