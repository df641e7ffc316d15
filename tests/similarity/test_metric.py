from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import spearmanr
from sklearn.metrics import average_precision_score

from baselines.core.errors import UserError
from baselines.core.interfaces import Examples, Metric
from baselines.similarity.pairs import Pair
from baselines.similarity.task import SimilarityTask
from baselines.workflows.statistics import resampling

TASK = SimilarityTask("similarity")
METRIC = TASK.metric


def case(rows, rules=""):
    """A row has the two words, the gold and the prediction."""
    pairs = [Pair(str(number), *row[:2]) for number, row in enumerate(rows)]
    gold, predicted = ({str(number): row[at] for number, row in enumerate(rows)} for at in (2, 3))
    return Examples(pairs, gold, rules=rules), predicted


def drawn(seed, levels, rules):
    """With many ties, negative numbers and unknown pairs."""
    draw = np.random.default_rng(seed).integers
    numbers = [None, -1.0, -0.5, 0.0, 0.25, 0.5, 3.0]
    return case([(f"a{draw(8)}", f"b{n}", float(draw(levels)), numbers[draw(7)]) for n in range(60)], rules)


@pytest.mark.parametrize("rules", ["russe", "naeval"])
@pytest.mark.parametrize("levels", [2, 5])
def test_scores_equal_those_of_scipy_and_scikit_learn(levels, rules):
    for seed in range(10):
        examples, predicted = drawn(seed, levels, rules)
        known = [id for id, number in predicted.items() if number is not None]
        kept = known if rules == "naeval" else predicted
        sides = [examples.gold[id] for id in kept], [predicted[id] or 0 for id in kept]
        scores = METRIC.summarize(METRIC.statistics(examples, predicted).values())
        wanted = (
            {"spearman": spearmanr(*sides)[0]}
            if levels > 2
            else {"average_precision": average_precision_score(*sides)}
        )
        assert scores == pytest.approx(wanted | {"coverage": len(known) / 60})


@pytest.mark.parametrize("rules", ["russe", "naeval"])
@pytest.mark.parametrize("levels", [2, 5])
def test_fast_resampling_equals_scoring_each_resample(levels, rules):
    rows = list(METRIC.statistics(*drawn(0, levels, rules)).values())
    counts = np.random.default_rng(0).multinomial(len(rows), [1 / len(rows)] * len(rows), 20)
    plain = Metric.summarize_resamples(METRIC, rows, counts)
    assert METRIC.summarize_resamples(rows, counts) == list(map(pytest.approx, plain))


def test_accuracy_calls_the_first_half_related_and_breaks_ties_by_the_second_word():
    rows = [("а", "г", 0, 0.5), ("а", "в", 1, 0.5), ("д", "б", 1, None), ("д", "е", 0, 0.9)]
    assert METRIC.summarize(METRIC.statistics(*case(rows)).values())["accuracy"] == 2 / 4


def test_gold_that_is_not_half_related_gets_no_accuracy():
    rows = [("а", "б", 1, 1), ("а", "в", 0, 0), ("г", "д", 1, 1), ("е", "ж", 1, 1)]
    assert METRIC.summarize(METRIC.statistics(*case(rows)).values()) == {
        "average_precision": 1,
        "coverage": 1,
    }


def test_the_paired_test_ignores_a_systems_scale():
    examples, predicted = drawn(0, 2, "naeval")
    scaled = {id: None if number is None else 100 * number + 7 for id, number in predicted.items()}
    rows = [METRIC.statistics(examples, numbers) for numbers in (predicted, scaled)]
    difference = resampling.compare(METRIC, *rows, resamples=50)["average_precision"]
    assert (difference.interval, difference.p) == ((0, 0), 1)


@pytest.mark.parametrize(("gold", "name"), [(1, "average_precision"), (7, "spearman")])
def test_a_system_that_knows_no_word_scores_nothing(gold, name):
    rows = METRIC.statistics(*case([("а", "б", gold, None), ("в", "г", 0, None)], "naeval"))
    assert METRIC.summarize(rows.values()) == {name: 0, "coverage": 0}
    assert resampling.intervals(METRIC, [rows], resamples=5)[name] == (0, 0)


def test_the_protocols_have_other_signatures_and_gold_with_no_order_is_refused():
    examples, predicted = case([("а", "б", 1, 0.5), ("а", "в", 1, 0.1)])
    assert METRIC.signature_of(examples) != METRIC.signature_of(replace(examples, rules="naeval"))
    with pytest.raises(UserError, match="two different values"):
        METRIC.statistics(examples, predicted)


def test_the_review_shows_only_pairs_that_are_out_of_order():
    rows = [
        ("кот", "кошка", 1, None),
        ("кот", "стол", 0, 0.5),
        ("дом", "изба", 1, 0.9),
        ("дом", "сыр", 0, -1),
    ]
    [mistake] = TASK.review(*case(rows), {})
    assert str(mistake).splitlines() == [
        "gold 1, predicted unknown: кот, [кошка | missed too low]",
        "gold 0, predicted 0.500: кот, [стол | spurious too high]",
    ]
