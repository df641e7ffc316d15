from pathlib import Path

import pytest

from baselines.core.downloads.sources import data_folder
from baselines.core.errors import UserError
from baselines.similarity.datasets import NAVEC, RUSSE_KIT, Naeval, Russe
from baselines.similarity.metric import RankAgreement
from baselines.similarity.models.word_vectors import Navec

REAL_DATA = pytest.mark.skipif(
    not all((data_folder() / repo).exists() for repo, _ in (RUSSE_KIT, NAVEC)),
    reason="BASELINES_DATA lacks the word pairs",
)


@pytest.mark.parametrize(
    ("name", "file"), [("hj", "hj-train"), ("rt", "rt"), ("ae", "ae-train"), ("ae2", "ae2-train")]
)
def test_no_training_pair_is_a_test_pair_in_either_order(name, file):
    Path("test.csv").write_text("word1,word2,sim\nкот,кошка,\nдом, изба,\nёж,зверь,\n", encoding="utf-8")
    rows = "word1,word2,sim\nкот,кошка,1\nкошка,кот,1\nизба,дом,1\nзверь,еж,1\nкот,дом,0\n"
    Path(f"{file}.csv").write_text(rows, encoding="utf-8")
    train = Russe(name, ".").read("train")
    assert [(str(pair), train.gold[pair.id]) for pair in train.inputs] == [("кот, дом", 0)]


def test_a_set_with_no_training_pairs_says_so(refusal):
    assert "has no training pairs" in refusal("train", "task=similarity", "dataset=simlex")


def test_a_copy_of_a_set_is_a_folder(word_pairs):
    with pytest.raises(UserError, match=r"Name the folder that has hj-test\.csv"):
        Russe("hj", word_pairs).read("test")


@REAL_DATA
@pytest.mark.slow
def test_the_real_training_pairs_have_none_of_the_real_test_pairs():
    test = {(pair.word1, pair.word2) for pair in Russe("ae").read("submission").inputs}
    train = {(pair.word1, pair.word2) for pair in Russe("ae").read("train").inputs}
    assert len(train) > 20_000
    assert not train & (test | {pair[::-1] for pair in test})


@REAL_DATA
@pytest.mark.slow
def test_navec_gets_the_reference_figures_under_both_protocols():
    pytest.importorskip("natasha")
    navec, metric = Navec(), RankAgreement()
    for examples, wanted in [
        (Naeval("simlex").read("all"), {"spearman": 0.23020, "coverage": 897 / 965}),
        (Naeval("lrwc").read("all"), {"average_precision": 0.58946, "coverage": 6490 / 10600}),
        (Russe("hj").read("all"), {"spearman": 0.59043, "coverage": 386 / 398}),
        (Russe("hj").read("test"), {"spearman": 0.54482}),
        (Russe("ae2").read("test"), {"average_precision": 0.85343, "accuracy": 0.76216}),
    ]:
        navec.prepare(examples)
        scores = metric.summarize(metric.statistics(examples, navec.predict(examples.inputs, None)).values())
        assert {name: scores[name] for name in wanted} == pytest.approx(wanted, abs=2e-5)
