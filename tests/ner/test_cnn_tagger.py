import shutil
from random import Random

import numpy as np
import pytest

import baselines
from baselines import workflows
from baselines.corpora.vectors.vector_table import VectorTable
from baselines.engine.runtime import Runtime
from baselines.engine.tagger.words import Words
from baselines.ner.models.cnn_tagger import baseline as cnn
from baselines.ner.models.cnn_tagger.features import Lexicon
from tests import runs, tiny


def test_windows_and_neighbours_change_no_probability(cnn_run, monkeypatch):
    tagger, runtime = baselines.load(cnn_run).baseline, Runtime("cpu", "fp32")
    words = " ".join(record["text"] for record in tiny.name_records()).split()
    text, other = Words(words, [0, 7]), Words(["Чехов"], [0])
    [whole] = tagger.log_probabilities([text], runtime)
    monkeypatch.setattr(cnn, "PREDICTION_WINDOW", 5)
    tables = tagger.log_probabilities([other, Words([], []), text, other], runtime)
    assert [len(table) for table in tables] == [1, 0, len(words), 1]
    np.testing.assert_allclose(tables[2], whole, atol=1e-4)


def test_word_vectors_tell_the_type_of_an_unseen_name(cnn_settings, tmp_path):
    """The names are random letters in one context, so only a vector gives a name's type."""
    random = Random(0)
    names = {
        "".join(random.sample("абвгдежзик", 5)).title(): random.choice(["PER", "LOC"]) for _ in range(60)
    }
    lines = [name.lower() + {"PER": " 1", "LOC": " -1"}[type] * 100 for name, type in names.items()]
    (vectors := tmp_path / "words.vec").write_text("\n".join([f"{len(lines)} 100", *lines]), encoding="utf-8")
    records = [tiny.record(name, "Вот ", (name, type), ".") for name, type in names.items()]
    train, test = (tiny.write_jsonl(tmp_path / f"{n}.jsonl", records[n::2]) for n in (0, 1))
    run = workflows.train(*cnn_settings, train_file=train, dev_file=train, baseline={"vectors": vectors})
    vectors.unlink()
    assert workflows.evaluate(run=run, gold=test)["scores"]["f1"] > 0.9


def test_fine_tuning_keeps_the_types_that_it_knows(cnn_run, tmp_path):
    file = tiny.write_jsonl(tmp_path / "firms.jsonl", tiny.name_records(firm="FIRM"))
    run = workflows.train(
        "trainer.max_steps=1", "trainer.learning_rate=1e-9", init_from=cnn_run, train_file=file
    )
    scores = workflows.evaluate(run=run, gold=file)["scores"]
    assert scores["recall_per"] > 0.9 and "f1_firm" in scores
    assert runs.record(run)["step"] == 1


@pytest.mark.parametrize("name", ["tagger.json", "words.json", "vectors.safetensors", "model.safetensors"])
def test_a_damaged_file_is_named(name, cnn_run, names_file, refusal):
    shutil.copytree(cnn_run, "copy")
    with open(f"copy/model/{name}", "r+b") as file:
        file.truncate(3)
    assert f"{name} is damaged" in refusal("predict", "run=copy", f"input={names_file}")


def test_a_word_gets_the_vector_of_its_own_spelling(cnn_settings, tmp_path):
    (vectors := tmp_path / "words.vec").write_text("3 2\nроза 1 0\nРоза 0 1\nчехов -1 0", encoding="utf-8")
    run = workflows.train(*cnn_settings, "trainer.max_steps=1", baseline={"vectors": vectors})
    lexicon = Lexicon([Words(["роза", "Роза", "Чехов"], [0])], VectorTable.load(run / "model"))
    assert np.sign(lexicon._vectors[lexicon._ranks[1:]]).tolist() == [[1, 0], [0, 1], [-1, 0]]
