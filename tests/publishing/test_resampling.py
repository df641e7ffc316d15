import tracemalloc

import numpy as np
import pytest
from scipy import stats

from baselines.core.interfaces import Metric
from baselines.linking.metric import Accuracy
from baselines.ner.metric import TokenF1
from baselines.workflows.statistics import draws, resampling
from baselines.workflows.statistics.groups import rank_groups
from benchmarks.resampling_simulation import TASKS, document, simulate, simulate_groups, simulate_seeds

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


def test_chunks_do_not_change_the_draws_that_recorded_intervals_depend_on(monkeypatch):
    monkeypatch.setattr(draws, "CHUNK_CELLS", 1)
    counts = np.random.default_rng(3).multinomial(37, np.full(37, 1 / 37), 250)
    swaps = np.random.default_rng([3, 1]).integers(2, size=(250, 37), dtype=np.int8)
    assert np.array_equal(np.vstack(list(draws.bootstrap(37, 250, 3))), counts)
    assert np.array_equal(np.vstack(list(draws.swaps(37, 250, 3))), swaps)


def test_memory_does_not_grow_with_the_resamples(monkeypatch):
    monkeypatch.setattr(draws, "CHUNK_CELLS", 20_000)
    monkeypatch.setattr(draws, "MULTINOMIAL_UNITS", 100)
    first, second = answers([1, 0] * 2000), answers([0, 1, 1, 1] * 1000)
    resampling.compare(Accuracy(), answers([1]), answers([0]), 1)  # imports are not counted
    tracemalloc.start()
    found = resampling.compare(Accuracy(), first, second, resamples=1000)["accuracy"]
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 4000 * 1000 * 8 / 4  # a quarter of one matrix of all the draws
    margin = 1.96 * np.sqrt((0.75 - 0.25**2) / 4000)
    assert found.interval == pytest.approx((0.25 - margin, 0.25 + margin), abs=0.003)


@pytest.mark.parametrize("task", ["ner", "wsi", "linking"])
def test_a_leaderboard_has_the_intervals_of_a_report(task, monkeypatch):
    monkeypatch.setattr(resampling, "RESAMPLES", 100)
    metric, make_row, _ = TASKS[task]
    random = np.random.default_rng(0)
    rows = {str(n): make_row(random, 9, 0.8) for n in range(8)}
    if task == "ner":  # only some resamples have these
        rows["rare"] = {"loc/gold_spans": 1, "loc/gold_tokens": 1, "all_spans": 1}
        rows["stray"] = {"misc/predicted_spans": 9, "misc/predicted_tokens": 9}
    for name, interval in resampling.intervals(metric, [rows], 100).items():
        assert resampling.intervals_of(metric, [rows], name) == [pytest.approx(interval)]


def test_equal_teams_are_seldom_split_into_groups():
    assert 0 < simulate_groups("wsi", teams=8, trials=200)["splits"] <= 0.07


def test_groups_follow_the_exact_test_at_the_corrected_level():
    def groups(*errors):
        return rank_groups(Accuracy(), [answers([0] * n + [1] * (100 - n)) for n in errors], "accuracy")

    assert (groups(0, 5), groups(0, 6)) == ([1, 1], [1, 2])  # the two-sided p-values are 1/16 and 1/32
    assert groups(0, 6, 6, 6) == [1, 1, 1, 1]
    assert groups(0, 0, 4, 12, 16, 60) == [1, 1, 1, 2, 2, 3]


def test_the_interval_of_two_recipes_covers_their_seeds():
    rates = simulate_seeds(3, 0.05, trials=40, resamples=50)
    assert rates["two_single_runs_cover_it"] < 0.7 < 0.9 <= rates["covers_the_difference"]
