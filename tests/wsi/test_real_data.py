"""Our reading and scoring against the figures that the organisers published."""

import pytest

from baselines import workflows
from baselines.corpora.text import clean
from baselines.wsi.contexts import passage
from baselines.wsi.datasets import RUDSI, Russe
from tests.runs import present

pytestmark = pytest.mark.slow

PUBLISHED = {
    "wiki-wiki": 0.392449,
    "bts-rnc": 0.223731,
    "active-dict": 0.159930,
    "active-rnc": 0.094297,
    "active-rutenten": 0.195162,
    "bts-rutenten": 0.243056,
}
# Words, rows, and rows that lack their word.
SIZES = {"wiki-wiki": (7, 638, 0), "bts-rnc": (51, 6556, 0), "active-dict": (168, 3729, 31)}


@pytest.mark.parametrize("name", PUBLISHED)
def test_the_organisers_adagram_gets_its_published_score(name):
    gold = present(Russe(name).source("train").location)
    output = present(gold.with_name("train.baseline-adagram.csv"))
    for named in ({}, {"dataset": name}):
        report = workflows.evaluate(task="wsi", predictions=output, **named)
        assert round(report["scores"]["ari"], 6) == PUBLISHED[name]


@pytest.mark.parametrize("name", SIZES)
def test_every_test_row_is_read_and_nearly_all_have_their_word(name):
    present(Russe(name).source("test").location)
    contexts = Russe(name).read("test").inputs
    lacking = sum(passage(context).right == f": {clean(context.text)}" for context in contexts)
    assert (len({context.word for context in contexts}), len(contexts), lacking) == SIZES[name]


def test_one_cluster_is_right_for_two_words_of_rudsi():
    present(RUDSI.location)
    report = workflows.evaluate(task="wsi", dataset="rudsi", baseline="one_cluster")
    assert round(report["scores"]["ari"], 3) == 0.084
