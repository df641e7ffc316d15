"""Plain sentences, a user's own tables, loaded models and several training files."""

import csv
from pathlib import Path

import pytest

import baselines
from baselines import workflows
from baselines.core.errors import UserError
from baselines.core.files import workbooks
from baselines.wsi.formats.table import COLUMNS
from baselines.wsi.models import sense_inventory, word2vec_clustering
from baselines.wsi.models.dictionaries.dictionary import read_senses
from baselines.wsi.models.encoding.encoder import Encoder
from tests import runs, tiny
from tests.wsi import topics

ROWS = [row for row in topics.rows() if row["word"] == "ключ"]
TEXTS = [row["context"] for row in ROWS]
BY_TOPIC = {frozenset(map(str, range(1, 7))), frozenset(map(str, range(7, 13)))}


@pytest.fixture
def sentences():
    Path("sentences.txt").write_text("\n\n".join(TEXTS), encoding="utf-8")
    return "sentences.txt"


@pytest.fixture
def untrained(wsi_settings):
    """Give a baseline's settings for use with no run."""
    Path("vectors.txt").write_text(
        "".join(f"{w} {n} {1 - n}\n" for n, words in enumerate(topics.TOPICS.values()) for w in words),
        "utf-8",
    )
    own = {name: [s for s in found if not s.startswith("train_file")] for name, found in wsi_settings.items()}
    own["word2vec_clustering"] = ["task=wsi", "baseline=word2vec_clustering", "baseline.vectors=vectors.txt"]
    return own


def table(name, delimiter):
    with open(name, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def test_plain_sentences_give_a_table(sentences, untrained):
    workflows.predict(*untrained["word2vec_clustering"], input=sentences, word="Ключ", output="senses.csv")
    rows = table("senses.csv", ",")
    assert set(rows[0]) == set(COLUMNS) - {"gold_sense_id"}
    assert [(row["word"], row["context"]) for row in rows] == [("ключ", text) for text in TEXTS]
    assert topics.partition({row["context_id"]: row["predict_sense_id"] for row in rows}) == BY_TOPIC


def test_sentences_with_no_word_name_that_setting(sentences, refusal):
    settings = ["task=wsi", "baseline=one_cluster"]
    assert "word=" in refusal("predict", *settings, f"input={sentences}")
    with pytest.raises(UserError, match="word="):
        baselines.load(task="wsi", baseline="one_cluster")(TEXTS)


def test_a_word_that_no_sentence_has_is_refused(sentences, untrained, refusal):
    message = refusal("predict", *untrained["word2vec_clustering"], f"input={sentences}", "word=клюв")
    assert "contexts of 'клюв' has a form of that word" in message


@pytest.mark.parametrize(("cells", "setting"), [({"word": "ключ"}, {}), ({}, {"word": "ключ"})])
def test_a_users_table_keeps_its_columns_and_can_be_scored(cells, setting, untrained):
    rows = [{"source": "web", "body": text, **cells} for text in TEXTS]
    files = {"input": topics.write_table(Path("mine.csv"), rows, ","), "output": "out.csv"}
    workflows.predict(*untrained["word2vec_clustering"], text_column="body", **files, **setting)
    written = table("out.csv", ",")
    assert (
        topics.partition({str(n): row.pop("predict_sense_id") for n, row in enumerate(written, 1)})
        == BY_TOPIC
    )
    assert written == rows
    gold = topics.write_table(Path("gold.csv"), ROWS)
    assert workflows.evaluate(task="wsi", gold=gold, predictions="out.csv")["scores"] == {"ari": 1}


def test_new_answers_are_scored_and_not_those_that_the_table_had(untrained):
    mine = topics.write_table(Path("mine.csv"), [row | {"predict_sense_id": "old"} for row in ROWS])
    workflows.predict(*untrained["word2vec_clustering"], input=mine, format="table", output="out.csv")
    assert workflows.evaluate(task="wsi", predictions="out.csv")["scores"] == {"ari": 1}


def test_a_repeated_id_is_refused_in_a_table_of_texts(untrained, refusal):
    mine = topics.write_table(Path("mine.csv"), [{"context_id": 7, "context": text} for text in TEXTS])
    assert "'7' is repeated" in refusal(
        "predict", *untrained["word2vec_clustering"], f"input={mine}", "word=ключ"
    )


@pytest.mark.parametrize("suffix", ["xlsx", "parquet"])
def test_a_binary_table_is_input_gold_and_predictions(suffix, untrained, contexts_file):
    settings, first = untrained["word2vec_clustering"], f"first.{suffix}"
    senses = workflows.predict(*settings, input=contexts_file, output=first)
    assert workflows.predict(*settings, input=first) == senses
    assert workflows.evaluate(task="wsi", predictions=first)["scores"] == {"ari": 1}
    assert workflows.evaluate(task="wsi", gold=contexts_file, predictions=first)["scores"] == {"ari": 1}


@pytest.mark.parametrize(
    "baseline", ["bert_clustering", "random", "sense_inventory", "substitutes", "word2vec_clustering"]
)
def test_a_model_with_no_run_loads_once_and_answers_as_predict(baseline, untrained, sentences, monkeypatch):
    if baseline == "substitutes":
        pytest.importorskip("wordfreq")
    wanted = workflows.predict(*untrained[baseline], input=sentences, word="ключ")
    model = baselines.load(*untrained[baseline])
    monkeypatch.delattr(Encoder, "__init__")
    monkeypatch.delattr(word2vec_clustering, "read_cased")
    monkeypatch.delattr(sense_inventory, "read_senses")
    monkeypatch.delattr(sense_inventory.pretrained, "load_sentence_encoder")
    assert model(TEXTS, word="ключ") == model(TEXTS, word="ключ") == list(wanted.values())


def test_a_dictionary_may_be_a_workbook():
    rows = topics.dictionary_rows()
    workbooks.write_sheet(Path("senses.xlsx"), [list(rows[0]), *(list(row.values()) for row in rows)])
    assert read_senses(Path("senses.xlsx")) == read_senses(topics.write_table(Path("senses.csv"), rows))


def test_a_loaded_model_refuses_a_language_that_it_does_not_know():
    tiny.bag_of_words_bert(Path("english"), ["lock", "key"])
    model = baselines.load(task="wsi", baseline={"model": "./english"})
    with pytest.raises(UserError, match="does not know 100%"):
        model(TEXTS, word="ключ")


def test_a_word_of_two_files_is_scored_in_each_by_its_own_labels(untrained):
    swapped = {"animals": "tools", "tools": "animals"}
    topics.write_table(Path("a.csv"), topics.rows())
    topics.write_table(
        Path("b.csv"), [row | {"gold_sense_id": swapped[row["gold_sense_id"]]} for row in ROWS]
    )
    run = workflows.train(*untrained["word2vec_clustering"], "train_file=[a.csv,b.csv]")
    assert runs.record(run)["cross_validated"]["scores"] == {"ari": 1}
    assert [sense["word"] for sense in workflows.senses(run=run, word="ключ")] == ["1:ключ"] * 2 + [
        "2:ключ"
    ] * 2
