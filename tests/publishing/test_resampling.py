import numpy as np
import pytest
from scipy import stats

from baselines.core.interfaces import Metric
from baselines.linking.metric import Accuracy
from baselines.ner.metric import TokenF1
from baselines.publishing import resampling
from benchmarks.resampling_simulation import document, simulate

pytestmark = pytest.mark.slow


def answers(right):
    return {str(n): {"queries": 1, "correct": int(correct)} for n, correct in enumerate(right)}


def test_intervals_cover_the_truth_and_equal_systems_are_seldom_told_apart():
    """The hardest task, since it has the fewest units. The benchmark has all four."""
    rates = simulate("wsi", trials=1000, resamples=400)
    assert 0.93 <= rates["covers_the_score"] <= 0.97
    assert 0.93 <= rates["covers_the_difference"] <= 0.97
    assert 0.03 <= rates["rejects"] <= 0.07


def test_on_right_and_wrong_answers_the_paired_test_is_mcnemars():
    first, second = answers([1] * 60 + [0] * 40), answers([0] * 6 + [1] * 70 + [0] * 24)
    found = resampling.compare(Accuracy(), first, second, resamples=20_000)["accuracy"]
    assert found.difference == pytest.approx(0.1)
    assert found.p == pytest.approx(stats.binomtest(6, 22).pvalue, abs=0.005)


def test_a_system_does_not_differ_from_itself():
    rows = answers([1, 0, 1, 1] * 10)
    found = resampling.compare(Accuracy(), rows, dict(reversed(rows.items())))["accuracy"]
    assert (found.difference, found.interval, found.p) == (0, (0, 0), 1)


def test_seeds_share_their_resamples():
    opposite = [answers([1, 0] * 20), answers([0, 1] * 20)]
    assert resampling.intervals(Accuracy(), opposite)["accuracy"] == pytest.approx((0.5, 0.5))


def test_a_metric_that_is_no_sum_gets_the_same_intervals():
    class Slow(Metric):
        statistics, summarize = None, staticmethod(TokenF1().summarize)
        overview = staticmethod(TokenF1().overview)

    random = np.random.default_rng(0)
    rows = {str(n): document(random, 9, 0.8) for n in range(20)}
    rows["rare"] = {"loc/gold_spans": 1, "loc/gold_tokens": 1}  # most resamples have this type, but not all
    fast, slow = (resampling.intervals(metric, [rows], 200) for metric in (TokenF1(), Slow()))
    assert fast == slow
    assert fast["f1_loc"] == (0, 0)
