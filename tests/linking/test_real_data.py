"""Our reading of the real sets, against counts that were made apart from this code."""

import pytest

from baselines.core.downloads.sources import data_folder
from baselines.linking.datasets import Ccks2019, Chip2019, Nerel
from baselines.linking.formats.documents import read_examples
from baselines.linking.records import NIL
from tests.runs import present

pytestmark = pytest.mark.slow


def answers(examples):
    return [link.entity for links in examples.gold.values() for link in links.values()]


def test_the_guidelines_example_parses_as_printed():
    examples = read_examples(present(data_folder().parent / "expected" / "nlpcc2014-example.xml"))
    assert [mention[1:] for mention in examples.inputs[0].mentions] == [(30, 39), (43, 47), (48, 52)]
    assert answers(examples) == ["KBxxxx", "KByyyy", "KBxxxx"]


def test_chip2019_has_its_single_answer_rows():
    present(Chip2019.sources[0].location)
    dataset = Chip2019("chip2019")
    assert [len(answers(dataset.read(split))) for split in dataset.splits] == [3801, 950, 1901]
    assert len(dataset.base()) == 9468


def test_nerels_base_takes_nothing_but_labels_from_dev_and_test():
    present(Nerel.source.location)
    dataset = Nerel("nerel")
    base, test = dataset.base(), answers(dataset.read("test"))
    ids, linkable = {entry.id for entry in base}, [entity for entity in test if entity != NIL]
    assert (len(base), len(test)) == (6852, 3878)
    assert sum(entity in ids for entity in linkable) / len(linkable) == pytest.approx(0.887, abs=5e-4)
    train = {document.fingerprint for document in dataset.read("train").inputs}
    assert {assertion.source for entry in base for assertion in entry.assertions} <= train


def test_ccks2019s_base_is_built_from_train_alone():
    present(Ccks2019.source.location)
    dataset = Ccks2019("ccks2019")
    train, test, ambiguous = map(dataset.read, dataset.splits)
    assert [len(answers(part)) for part in (train, test, ambiguous)] == [27467, 6893, 705]
    base, titles = dataset.base(), {document.text for document in train.inputs}
    assert set(answers(test)) <= {entry.id for entry in base} | {NIL} == set(answers(train))
    assert all(not entry.name and {a.object for a in entry.assertions} <= titles for entry in base)
