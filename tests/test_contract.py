"""What every baseline promises. A new baseline adds one line to CASES."""

import shutil

import pytest
import torch

from baselines import workflows
from baselines.workflows.config import build, configure, options
from tests import tiny

# baseline -> the fixtures of its training overrides and its labelled file
CASES = {
    "bert_tagger": ("ner_settings", "names_file"),
    "rubert_tagger": ("ner_settings", "names_file"),
}
CUDA = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
DEVICES = [
    ("cpu", "fp32"),
    ("cpu", "bf16"),
    pytest.param("cuda", "fp32", marks=CUDA),
    pytest.param("cuda", "bf16", marks=CUDA),
]


def test_every_baseline_has_a_case():
    assert sorted(CASES) == options("baseline")


@pytest.mark.parametrize(("device", "precision"), DEVICES)
@pytest.mark.parametrize("baseline", CASES)
def test_learns_saves_moves_and_predicts_the_same(baseline, device, precision, request, tmp_path):
    settings, labelled = map(request.getfixturevalue, CASES[baseline])
    where = {"device": device, "precision": precision}
    run = workflows.train(*settings, baseline=baseline, run_dir="first", **where)
    task = build(configure("predict", [f"run={run}"], {})["task"])
    [evaluation] = (run / "eval").iterdir()
    inputs = task.read_inputs(labelled)
    before_saving = task.read_predictions(next(evaluation.glob("predictions.*")), inputs)

    moved = shutil.move(run, tmp_path / "другая папка")
    assert workflows.evaluate(run=moved, gold=labelled, **where)["scores"][task.metric.main] > 0.95
    for size in (1, 3, 64):
        predictions = workflows.predict(
            f"baseline.predict_batch_size={size}", run=moved, input=labelled, **where
        )
        assert predictions == before_saving
    assert not [path for path in moved.rglob("*") if path.suffix in (".pt", ".bin", ".pkl")]


def test_a_run_does_not_need_the_model_that_it_began_from(ner_settings, names_file, tmp_path):
    source = tiny.bert(tmp_path / "source")
    run = workflows.train(*ner_settings, baseline={"model": source})
    shutil.rmtree(source)
    assert workflows.evaluate(run=run, gold=names_file)["scores"]["f1"] > 0.95
