from pathlib import Path

import numpy as np
import pytest
from sklearn.feature_extraction.text import HashingVectorizer

from baselines import workflows
from baselines.linking.keys import keys, ngrams
from baselines.linking.models.index import hashing
from baselines.linking.models.index.alias_counts import AliasCounts, TrainingMention
from baselines.linking.models.index.names import Names
from baselines.linking.models.index.retrieval import Retriever
from baselines.linking.models.index.search import NgramIndex
from baselines.linking.models.ranker.topics import Topics
from baselines.linking.records import NIL, Assertion, Document, Entry, Mention
from tests.linking import world
from tests.tiny import read_jsonl, write_jsonl

NAMES = ["奥巴马", "广州恒大足球俱乐部", "苹果 (电影)", "IBM", "C++", "C", "水", "Пётр Первый"]
BASE = [Entry(name, name) for name in NAMES]


def about(name, id="1"):
    return Document(id, name, (Mention("1", 0, len(name)),))


def retrieve(document, alias_counts=(), **options):
    [[found]] = Retriever(Names.build(BASE), AliasCounts(alias_counts), 2).retrieve([document], **options)
    return found


@pytest.mark.parametrize(
    ("name", "entity"),
    [
        ("奧巴馬", "奥巴马"),
        ("歐巴馬", "奥巴马"),
        ("ｉｂｍ", "IBM"),
        ("《苹果》", "苹果 (电影)"),
        ("c++", "C++"),
        ("水", "水"),
        ("петр\u00a0пе\u0301рвый", "Пётр Первый"),
    ],
)
def test_width_case_and_script_do_not_stop_an_exact_match(name, entity):
    assert [id for id, evidence in retrieve(about(name)).items() if evidence.exact] == [entity]


@pytest.mark.parametrize(("name", "entity"), [("恒大", NAMES[1]), ("奥巴玛", "奥巴马"), ("Петра", NAMES[-1])])
def test_ngrams_find_short_forms_and_misspellings(name, entity):
    assert list(retrieve(about(name)))[:2] == [NIL, entity]


def test_search_gives_the_cosines_of_brute_force():
    known = [keys(name)[0] for name in [*NAMES, "广州", "大足", "苹果汁"]]
    index, queries = NgramIndex.build(known), ["广州大", "苹果", "无关"]
    table = (index.vectors(queries) @ index.vectors(known).T).toarray()
    for row, hits in zip(table, index.search(queries, 2), strict=True):
        assert [number for number, _ in hits] == [n for n in np.argsort(-row)[:2] if row[n]]
        assert [cosine for _, cosine in hits] == pytest.approx([row[number] for number, _ in hits])


def test_a_training_mention_does_not_retrieve_itself():
    document, other = about("蓝色巨人"), about("蓝色巨人", id="2")
    own = [TrainingMention("蓝色巨人", "IBM", document.fingerprint)]
    assert retrieve(document, own)["IBM"].times == 1
    assert list(retrieve(document, own, training=True)) == [NIL]
    both = [*own, TrainingMention("蓝色巨人", "IBM", other.fingerprint)]
    assert retrieve(document, both, training=True)["IBM"].times == 1


def test_a_training_document_does_not_find_its_own_assertions():
    topics = Topics([Entry("1", "甲", (), (Assertion("", "水果", "own"), Assertion("", "手机", "other")))])
    assert topics.fit(["1"], [frozenset(["水果"])], hidden="")[1] == 1
    assert not topics.fit(["1"], [frozenset(["水果"])], hidden="own")[1:].any()


@pytest.mark.parametrize("baseline", ["most_frequent", "candidate_ranker"])
def test_no_dev_or_test_mention_becomes_an_alias(baseline, linking_settings):
    dev = write_jsonl(Path("dev.jsonl"), [world.document("d", "[甲乙]", "pku")])
    test = write_jsonl(Path("test.jsonl"), [world.document("t", "[丙丁]", "river")])
    run = workflows.train(*linking_settings[baseline], baseline=baseline, dev_file=dev)
    for gold in (dev, test, test):
        assert workflows.evaluate(run=run, gold=gold)["scores"]["accuracy"] == 0
    stored = "".join(path.read_text() for path in (run / "model").glob("*.jsonl"))
    assert "京城面馆" in stored and "甲乙" not in stored and "丙丁" not in stored


def test_fine_tuning_forgets_the_mentions_that_are_now_dev(kb_file):
    first = write_jsonl(Path("first.jsonl"), [world.document("d", "[甲乙]", "pku")])
    second = write_jsonl(Path("second.jsonl"), world.documents())
    parent = workflows.train(task="linking", baseline="most_frequent", kb=kb_file, train_file=first)
    child = workflows.train(init_from=parent, train_file=second, dev_file=first)
    assert [workflows.evaluate(run=run, gold=first)["scores"]["accuracy"] for run in (parent, child)] == [
        1,
        0,
    ]


def test_a_held_out_title_leaves_the_base_that_was_built_from_train():
    mention = {"kb_id": "1", "mention": "甲", "offset": "0"}
    write_jsonl(
        Path("ccks.json"), [{"text_id": n, "text": f"甲{n}", "mention_data": [mention]} for n in range(10)]
    )
    settings = ["task=linking", "dataset=ccks2019", "dataset.path=ccks.json", "baseline=most_frequent"]
    run = workflows.train(*settings, "trainer.dev_fraction=0.25")
    held_out = {row["unit"] for row in read_jsonl(run / "eval/ccks2019-train-heldout/rows.jsonl")}
    titles = {assertion.object for assertion in Names.load(run / "model").entries[0].assertions}
    assert len(held_out) == 2 and titles == {f"甲{n}" for n in range(8) if str(n) not in held_out}


def test_keys_are_hashed_as_scikit_learn_hashed_the_stored_indexes():
    names = [*NAMES, "a", "é ü", "𠀀𠀁", "😀", "мама мама", "-" * 9]
    own = hashing.count_ngrams(names)
    options = {"alternate_sign": False, "norm": None, "dtype": np.float32}
    theirs = HashingVectorizer(analyzer=ngrams, n_features=2**31 - 1, **options).transform(names)
    for part in ("data", "indices", "indptr"):
        np.testing.assert_array_equal(getattr(own, part), getattr(theirs, part), strict=True)
