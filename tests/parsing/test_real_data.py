"""The named sets and slovnet's figures. These skip unless `BASELINES_DATA` has the files."""

import pytest

from baselines import workflows
from baselines.core.errors import UserError
from baselines.parsing import datasets

NEEDS_DATA = pytest.mark.skipif(
    not all(source.location.exists() for source in datasets.FILES.values()), reason="the data is not here"
)
SIZES = {
    "news": (358, 6498),
    "social": (1000, 11117),
    "poetry": (983, 13759),
    "wiki-dev": (55, 1039),
    "fiction-dev": (65, 1004),
}


def size(examples):
    return len(examples.inputs), sum(len(passage.words[0]) for passage in examples.inputs)


@NEEDS_DATA
@pytest.mark.slow
def test_the_wide_set_shares_no_sentence_with_the_scored_ones():
    scored = {name: datasets.Naeval(name).read("all") for name in SIZES}
    assert {name: size(examples) for name, examples in scored.items()} == SIZES
    assert size(wide := datasets.Pool("wide").read("train")) == (5020, 79913)
    keys = {datasets.key_of(passage) for examples in scored.values() for passage in examples.inputs}
    assert not keys & set(map(datasets.key_of, wide.inputs))


@NEEDS_DATA
@pytest.mark.slow
def test_slovnet_gets_the_figures_that_naevals_code_gives_it():
    scores = workflows.evaluate(experiment="parsing-slovnet", dataset="news")["scores"]
    wanted = {"morphology": 0.96111, "uas": 0.90736, "las": 0.87981, "trees": 1 - 52 / 358}
    assert scores == pytest.approx(
        wanted | {"upos": 0.9843, "ufeats": 0.95045, "conll_las": 0.8895}, abs=2e-4
    )


@pytest.mark.parametrize("dataset", ["news", "pud"])
def test_nothing_trains_on_a_set_that_is_only_for_scoring(dataset):
    with pytest.raises(UserError, match="only for scoring"):
        workflows.train(task="parsing", baseline="chain", dataset=dataset)
