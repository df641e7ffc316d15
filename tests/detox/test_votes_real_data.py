"""MERA's votes on ruDetox's human rewrites, against figures that were made apart from this code."""

import pytest

from baselines import workflows
from baselines.detox.datasets import RuDetox
from tests.runs import present

pytestmark = pytest.mark.slow

POOLS = {
    "toxicity": "41793133__17-10-2023",
    "meaning": "41793355__21-10-2023",
    "fluency": "41793535__21-10-2023",
}
FIGURES = {
    "votes": [4000, 4000, 4000],
    "control_votes": [2000, 2000, 2000],
    "workers": [341, 172, 372],
    "workers_dropped": [158, 37, 201],
    "votes_kept": [3196, 3878, 2700],
    "undecided": [102, 11, 239],
    "too_few_votes": [27, 0, 132],
    "good": [662, 737, 508],
    "bad": [36, 52, 53],
    "alpha_all": [0.2695, 0.2834, 0.3816],
    "alpha_kept": [0.2870, 0.2822, 0.4094],
    "ordinal_alpha_all": [0.4382],
    "ordinal_alpha_kept": [0.4659],
    "dawid_skene_agrees": [677, 724, 545],
    "majority_verdicts": [698, 789, 561],
}


@pytest.fixture(scope="module")
def files():
    folder = RuDetox.source.location.parent
    return {name: present(folder / f"assignments_from_pool_{pool}.tsv") for name, pool in POOLS.items()}


def test_meras_rule_gives_its_counts_and_the_packages_alphas(files):
    report = workflows.votes(**files)
    questions = report["questions"].values()
    assert {key: [round(own[key], 4) for own in questions if key in own] for key in FIGURES} == FIGURES
    assert report["counts"]["j"] == {"good": 404, "decided": 490, "undecided": 310}
    assert round(report["scores"]["j"], 3) == 0.824


def test_with_no_worker_dropped_more_items_count_and_j_is_lower(files):
    counts = workflows.votes(**files, min_accuracy=0)["counts"]["j"]
    assert (counts["good"], counts["decided"]) == (591, 778)
