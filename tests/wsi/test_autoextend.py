"""AutoExtend, its thesauri, and sense vectors going in and out."""

import gzip
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from gensim.models import KeyedVectors

from baselines import workflows
from baselines.core.errors import UserError
from baselines.corpora.corpus import load_corpus
from baselines.corpora.vectors.skip_gram import starting_vectors
from baselines.corpora.vectors.word2vec import read_vectors
from baselines.wsi.models.adagram.model import SenseModel
from baselines.wsi.models.autoextend.model import Autoencoder
from baselines.wsi.models.dictionaries.thesaurus import Thesaurus, read_ruwordnet
from tests.wsi import topics

LEXEMES = [(0, 0), (0, 1), (1, 1), (1, 2), (2, 1), (2, 3), (3, 3)]  # word, synset
LINKS = [(0, 1), (2, 3), (1, 3)]
SYNSETS = """<?xml version="1.0" encoding="UTF-8"?>
<synsets>
  <synset id="1-N" ruthes_name="ЧАЙНИК" definition="сосуд"><sense id="1-N-5"> ЧАЙНИК </sense></synset>
  <synset id="2-N" ruthes_name="ПОСУДА" definition="">
    <sense>ПОСУДА</sense><sense>ЁМКОСТЬ ДЛЯ ЕДА</sense>
  </synset>
</synsets>"""
RELATIONS = """<relations>
  <relation name="hypernym" parent_id="1-N" child_id="2-N"/>
  <relation name="hyponym" parent_id="2-N" child_id="1-N"/>
  <relation name="domain" parent_id="1-N" child_id="9-V"/>
</relations>"""


@pytest.fixture
def model():
    torch.manual_seed(0)
    return Autoencoder(torch.randn(4, 13), *torch.tensor(LEXEMES).T, torch.tensor(LINKS))


@pytest.fixture(scope="module")
def autoextend_run(tmp_path_factory, wsi_settings):
    return workflows.train(*wsi_settings["autoextend"], run_dir=tmp_path_factory.mktemp("runs") / "run")


def by_lexeme(blocks):
    return dict(zip(LEXEMES, torch.cat(list(blocks), 1).detach().numpy(), strict=True))


def test_the_loss_and_the_sense_vectors_follow_the_equations(model):
    with torch.no_grad():
        for weight in model.parameters():
            weight.normal_()
    x, e, d = model.vectors.numpy(), by_lexeme(model.encoding), by_lexeme(model.decoding)
    a = {(w, s): e[w, s] * x[w] for w, s in LEXEMES}
    y = {t: sum(a[w, s] for w, s in LEXEMES if s == t) for t in range(4)}
    b = {(w, s): d[w, s] * y[s] for w, s in LEXEMES}
    words = np.mean([np.sum((sum(b[w, s] for w, s in LEXEMES if w == v) - x[v]) ** 2) for v in range(4)])
    lexemes = np.mean([np.sum((a[lexeme] - b[lexeme]) ** 2) for lexeme in LEXEMES])
    links = np.mean([np.sum((y[s] - y[t]) ** 2) for s, t in LINKS])

    found = sum(model.loss(block, [0.1, 0.3, 0.6]).item() for block in range(2))
    assert found == pytest.approx(0.1 * words + 0.3 * lexemes + 0.6 * links, rel=1e-5)
    wanted = [(a[LEXEMES[n]] + b[LEXEMES[n]]) / 2 for n in (5, 1)]
    np.testing.assert_allclose(model.lexeme_vectors(torch.tensor([5, 1])), wanted, atol=1e-5)


def test_training_starts_from_equal_shares(model):
    assert [share[12] for share in by_lexeme(model.encoding).values()] == [0.5] * 6 + [1]
    assert [1 / share[0] for share in by_lexeme(model.decoding).values()] == pytest.approx(
        [1, 3, 3, 1, 3, 2, 2]
    )


def test_ruwordnets_files_give_words_definitions_and_hypernyms(tmp_path, caplog):
    (tmp_path / "synsets.N.xml").write_text(SYNSETS, encoding="utf-8-sig")
    assert not read_ruwordnet(tmp_path).links and "has no hypernyms" in caplog.text
    (tmp_path / "synset_relations.N.xml.gz").write_bytes(gzip.compress(RELATIONS.encode()))
    assert read_ruwordnet(tmp_path) == Thesaurus(
        {"1-N": ["чайник"], "2-N": ["посуда", "емкость для еда"]},
        {"1-N": "ЧАЙНИК: сосуд", "2-N": "ПОСУДА"},
        [("1-N", "2-N")],
    )


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("senses.N.xml", SYNSETS, "has no synsets"),
        ("synsets.N.xml", SYNSETS[:-20], "synsets.N.xml is not plain, well-formed XML.*line 6"),
        ("synsets.N.xml", '<!DOCTYPE a [<!ENTITY b "c">]><synsets/>', "not plain"),
        ("synsets.N.xml", SYNSETS.replace('id="2-N"', ""), "has no id"),
        ("synsets.N.xml", SYNSETS.replace("2-N", "1-N"), "1-N is repeated"),
    ],
    ids=["no synsets", "cut short", "an entity", "no id", "a repeated id"],
)
def test_a_broken_thesaurus_is_refused(name, text, message, tmp_path):
    (tmp_path / name).write_text(text, encoding="utf-8")
    with pytest.raises(UserError, match=message):
        read_ruwordnet(tmp_path)


def test_ruwordnets_verbs_have_their_published_counts():
    folder = Path(os.environ.get("BASELINES_DATA", ""), "avidale/python-ruwordnet/data/rwn-2021")
    if not folder.is_dir():
        pytest.skip("BASELINES_DATA has no copy of RuWordNet")
    words, _, links = read_ruwordnet(folder)
    assert (len(words), sum(map(len, words.values())), len(links)) == (8492, 38585, 11883)


@pytest.mark.slow
def test_definitions_part_the_senses_that_have_no_link(wsi_settings, contexts_file):
    synsets = [
        f'<synset id="{word}-{topic}" definition="{own[0]}"><sense>{word}</sense></synset>'
        for word in topics.AMBIGUOUS
        for topic, own in topics.TOPICS.items()
    ]
    Path("alone").mkdir()
    Path("alone/synsets.N.xml").write_text(f"<synsets>{''.join(synsets)}</synsets>", encoding="utf-8")
    run = workflows.train(*wsi_settings["autoextend"], "baseline.thesaurus=alone", "trainer.epochs=1")
    shutil.rmtree("alone")
    assert workflows.evaluate(run=run, gold=contexts_file)["scores"] == {"ari": 1}
    assert workflows.evaluate("baseline.definition_weight=0", run=run, gold=contexts_file)["scores"] == {
        "ari": 0
    }
    assert {sense["definition"] for sense in workflows.senses(run=run, word="ключ")} == {"кот", "топор"}


@pytest.mark.slow
@pytest.mark.parametrize(("fixture", "name"), [("autoextend_run", "a.vec"), ("adagram_run", "a.bin.gz")])
def test_gensim_reads_the_sense_vectors_under_predicts_labels(fixture, name, request, contexts_file, refusal):
    run = request.getfixturevalue(fixture)
    found = KeyedVectors.load_word2vec_format(
        workflows.sense_vectors(run=run, output=name), binary="bin" in name
    )
    labels = workflows.predict(run=run, input=contexts_file)
    animal, tool, other_animal = f"замок#{labels['1']}", f"замок#{labels['7']}", f"ключ#{labels['13']}"
    assert found.similarity(animal, other_animal) > found.similarity(tool, other_animal)
    assert "would overwrite" in refusal("sense_vectors", f"run={run}", f"output={run}/run.json")


def test_navecs_archive_gives_the_commonest_words_first(tmp_path):
    navec = pytest.importorskip("navec.navec")
    codes = np.arange(12, dtype=np.float32).reshape(2, 3, 2)
    quantised = navec.PQ(3, 4, 2, 3, np.array([[0, 1], [2, 0], [1, 1]]), codes)
    theirs = navec.Navec(navec.Meta("tiny"), navec.Vocab(["ёж", "кот", "<unk>"], [1, 5, 0]), quantised)
    theirs.dump(tmp_path / "tiny.tar")
    words, vectors = read_vectors(tmp_path / "tiny.tar")
    assert (words, vectors.tolist()) == (["кот", "еж"], [theirs["кот"].tolist(), theirs["ёж"].tolist()])
    (tmp_path / "other.tar").write_text("no archive")
    with pytest.raises(UserError, match="must be navec's archive"):
        read_vectors(tmp_path / "other.tar")


@pytest.mark.slow
@pytest.mark.parametrize("epochs", [0, 1])
def test_adagram_starts_from_the_users_vectors(epochs, corpus_file, tmp_path):
    corpus = load_corpus(str(corpus_file), lemmas=False, min_count=1, max_words=None)
    given = starting_vectors(file := topics.write_vectors(tmp_path / "vectors.txt"), corpus, 8)
    assert given["кот"] @ given["волк"] > 0 > given["кот"] @ given["топор"]
    counts = torch.from_numpy(corpus.counts)
    model = SenseModel.start(corpus, counts, 3, 0.1, live=2, epochs=epochs, vector_size=8, given=given)
    senses = model.parameters.senses[model.numbers["кот"]]
    np.testing.assert_allclose(senses, [given["кот"], given["кот"], np.zeros(8)], atol=0.5 / 8)
    with pytest.raises(UserError, match=r"size=16"):
        starting_vectors(file, corpus, 100)
