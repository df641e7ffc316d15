"""`evaluate details=`."""

from pathlib import Path

from baselines import workflows
from baselines.core.evaluation import SavedEvaluation


def test_details_keep_each_units_scores_without_a_run_and_replace_nothing(refusal):
    settings = ["task=detox", "dataset=sample", "baseline=copy", "metrics=chrf", "details=007"]
    report = workflows.evaluate(*settings)
    saved = SavedEvaluation.open(Path("007"))
    assert (saved.scores, saved.signature, len(saved.rows)) == (report["scores"], report["signature"], 8)
    assert "Choose another details=" in refusal("evaluate", *settings)
