import json
from pathlib import Path

import numpy as np
import pytest
from gensim.models.fasttext import FastText, save_facebook_model

import baselines
from baselines import workflows
from baselines.config.catalog import options
from baselines.core.downloads.sources import cache_folder
from baselines.core.errors import UserError
from baselines.corpora.vectors.navec import Quantised
from baselines.similarity.models import dictionary, enriched
from tests.runs import imported_by
from tests.similarity import world


def loaded(baseline, table, *settings):
    file = world.write_vectors(Path("vectors.txt"), table)
    return baselines.load("task=similarity", f"baseline={baseline}", f"baseline.vectors={file}", *settings)


def test_word_vectors_find_tags_forms_and_phrases():
    table = {"кот_NOUN": [1, 0], "ёж_NOUN": [0, 1], "железный::дорога_NOUN": [-1, 0]}
    words = ["Кот", "кот_NOUN", "котами", "еж", "железный дорога", "кот и ёж", "стол"]
    assert loaded("word_vectors", table)(words, word2="кот") == pytest.approx(
        [1, 1, 1, 0, -1, 0.5**0.5, None]
    )


HOMOGRAPHS = [
    ("March", "march"),
    ("стать_VERB", "стать_NOUN"),
    ("стать_V", "стать_S"),
    ("hot", "hot dog"),
    ("vitamin_C", "vitamin"),
]


@pytest.mark.parametrize(("first", "second"), HOMOGRAPHS)
@pytest.mark.parametrize("baseline", ["word_vectors", "nearest_senses", "enriched"])
def test_a_word_gets_its_own_vector_and_not_a_commoner_homographs(baseline, first, second):
    table = {first: [1, 0], second: [0, 1], "один": [1, -0.1], "два": [-0.1, 1], "три": [-1, -1]}
    table = {key + "#1" * (baseline == "nearest_senses"): vector for key, vector in table.items()}
    plain = ["baseline.removed_components=0", "baseline.wiktionary=false"] * (baseline == "enriched")
    model = loaded(baseline, table, *plain)
    assert [np.argmax(model(["один", "два"], word2=word)) for word in (first, second)] == [0, 1]


def test_enriched_keeps_the_two_spellings_of_a_users_file_apart(word_pairs):
    file = world.write_vectors(Path("vectors.txt"), {"небо": [1, 0], "нёбо": [0, 1], "язык": [0, 1]})
    own = {"vectors": file, "wiktionary": False, "removed_components": 0, "spelling_weight": 0}
    model = baselines.load("baseline=enriched", task="similarity", baseline=own)
    assert model(["нёбо", "небо"], word2="язык") == pytest.approx([1, -1])


def test_case_and_yo_are_folded_only_for_an_absent_word_and_another_tag_never_matches(word_pairs):
    table = {"все_PRON": [1, 0], "всё_PRON": [0, 1], "Орёл_PROPN": [1, 0], "орёл_NOUN": [0, 1]}
    file = world.write_vectors(Path("vectors.txt"), table)
    settings = ["task=similarity", "baseline=word_vectors", f"baseline.vectors={file}"]
    model = baselines.load(workflows.train(*settings, train_file=word_pairs))
    wanted = {
        "всё": 0,
        "Всё": 0,
        "ВСЕ": 1,
        "Орёл": 1,
        "орёл": 0,
        "Орёл_NOUN": 0,
        "орлы_NOUN": 0,
        "орёл_VERB": None,
    }
    assert dict(zip(wanted, model(list(wanted), word2="все"), strict=True)) == wanted


@pytest.mark.parametrize("baseline", options("baseline", "similarity"))
def test_a_tag_is_dropped_where_the_vectors_have_none(baseline, case):
    model = baselines.load(workflows.train(*case(f"similarity/{baseline}")[0]))
    plain = model(["кошка", "река"], word2="кот")
    assert None not in plain
    assert model(["кошка_NOUN", "река_NOUN"], word2="кот_NOUN") == pytest.approx(plain, abs=1e-4)


def test_a_fasttext_model_scores_unseen_words_as_gensim_does_after_saving_too(word_pairs):
    model = FastText([world.WORDS], vector_size=4, min_count=1, bucket=50, epochs=1, workers=1)
    save_facebook_model(model, "model.bin")
    settings = ["task=similarity", "baseline=word_vectors", "baseline.vectors=model.bin"]
    run = workflows.train(*settings, train_file=word_pairs)
    Path("model.bin").unlink()
    wanted = [model.wv.similarity(word, "кот") for word in ("котофей", "река")]
    assert baselines.load(run)(["котофей", "река"], word2="кот") == pytest.approx(wanted, abs=1e-5)


def test_the_nearest_pair_of_senses_gives_the_score():
    table = {"замок#1": [1, 0], "замок#2": [0, 1], "ключ#1": [0, 2], "ключ#2": [-1, 0], "дворец#1": [4, 3]}
    model = loaded("nearest_senses", table)
    assert model(["ключ", "дворцы", "стол"], word2="замок") == pytest.approx([1, 0.8, None])
    with pytest.raises(UserError, match="not like замок#2: 'кот'"):
        loaded("nearest_senses", {"кот": [1, 0]})


@pytest.mark.parametrize("baseline", ["word_vectors", "nearest_senses"])
def test_a_baseline_that_needs_a_file_asks_for_it(baseline, refusal):
    assert "baseline.vectors=" in refusal(
        "predict", "task=similarity", f"baseline={baseline}", "dataset=sample"
    )


def test_enriched_vectors_know_a_word_by_its_forms_its_stem_or_its_entry(monkeypatch):
    synsets = [(1, "хата", "хата~ru~хата~ru~{{рег.|ru}} сельский [[дом|дома]]"), (2, "поток", "~~~~")]
    synsets += [(3, "река", "~~~~"), (4, "мурлыка", "~~~~"), (4, "кот", "~~~~")]
    monkeypatch.setattr(dictionary, "query", lambda sql, _: synsets if "synsets" in sql else [(3, 2)])
    monkeypatch.setattr(dictionary, "identity", lambda _: synsets)
    settings = ["baseline.removed_components=0", "baseline.spelling_weight=0"]
    model = loaded("enriched", world.vectors(), *settings)
    topics = {"котами": 0, "зданьице": 2, "хата": 2, "поток": 1, "мурлыка": 0}
    for word, topic in topics.items():
        assert np.argmax(model(["кошка", "ручей", "домик"], word2=word)) == topic
    assert model("стол", word2="кот") is None
    assert loaded("enriched", world.vectors(), "baseline.known_only=true")("хата", word2="дом") is None


def test_an_encoders_score_is_centred_and_does_not_depend_on_other_pairs(bert):
    pytest.importorskip("wordfreq")
    plain, centred = (
        baselines.load(task="similarity", baseline={"model": bert, "language": language})
        for language in (None, "ru")
    )
    scores = centred(world.WORDS[1:], word2="кот")
    assert np.mean(scores) < np.mean(plain(world.WORDS[1:], word2="кот")) - 0.3
    assert centred("кошка", word2="кот") == pytest.approx(scores[0], abs=1e-4)


@pytest.fixture
def supervised(word_pair_vectors):
    own = ["baseline.navec=null", "baseline.model=null", f"baseline.vectors={word_pair_vectors}"]
    return ["task=similarity", "baseline=supervised", *own]


def test_the_supervised_model_scores_every_pair_and_only_as_russe_does(supervised, word_pairs, refusal):
    run = workflows.train(*supervised, train_file=word_pairs)
    related, unknown = baselines.load(run)(["кошка", "стол"], word2="кот")
    assert 0 < unknown < 0.5 < related < 1
    for name in ("rt.csv", "rt-test.csv"):
        Path(name).write_bytes(word_pairs.read_bytes())
    scoring = [f"run={run}", "dataset=rt", "dataset.path=."]
    assert workflows.evaluate(*scoring, split="test")["scores"]["coverage"] == 1
    assert "only as RUSSE does" in refusal("evaluate", *scoring, "split=all")
    for version, message in ((2, "format version 2"), (1, "damaged")):
        (run / "model/weights.json").write_text(json.dumps({"format_version": version}))
        assert message in refusal("evaluate", *scoring)


@pytest.mark.parametrize(
    "named", ["baseline.wiktionary=false", "baseline.min_count=2", "baseline.language=en", "trainer.epochs=2"]
)
def test_the_supervised_model_refuses_the_settings_of_parts_that_it_lacks(
    named, supervised, word_pairs, refusal
):
    message = refusal("train", *supervised, named, f"train_file={word_pairs}")
    assert f"{named.partition('=')[0]} has no effect" in message


def test_the_supervised_model_learns_graded_judgements_on_their_scale(supervised, word_pairs, refusal):
    Path("graded.csv").write_text(word_pairs.read_text("utf-8").replace(",1", ",8"), encoding="utf-8")
    senses = world.write_vectors(Path("senses.txt"), {"кот#1": [1, 0], "дом#1": [0, 1]})
    run = workflows.train(*supervised, f"baseline.senses={senses}", train_file="graded.csv")
    assert baselines.load(run)(["кошка", "дом"], word2="кот") == pytest.approx([8, 0], abs=1.5)
    assert list(json.loads((run / "model/weights.json").read_text())["weights"]) == [
        "spelling",
        "vectors",
        "senses",
    ]
    assert "scales differ" in refusal("train", *supervised, f"train_file=[graded.csv,{word_pairs}]")


def test_navec_unpacks_only_the_words_that_it_is_asked_about(monkeypatch):
    file, unpacked, unpack = world.write_navec(Path("navec.tar")), [], Quantised.unpack
    monkeypatch.setattr(Quantised, "unpack", lambda self, rows: unpacked.append(rows) or unpack(self, rows))
    model = baselines.load("task=similarity", "baseline=navec", f"baseline.vectors={file}")
    assert model("кот", word2="река") == loaded("word_vectors", world.vectors())("кот", word2="река")
    assert unpacked == [0, 3]


def test_navec_starts_without_the_slow_imports():
    vectors = f"baseline.vectors={world.write_navec(Path('navec.tar'))}"
    imported = imported_by("predict", "task=similarity", "baseline=navec", vectors, "dataset=sample")
    assert "navec" in imported and not {"gensim", "scipy", "sklearn", "torch"} & imported


@pytest.fixture
def enriched_start(monkeypatch):
    """Start `enriched` on tiny sources. Give its score of a pair, and the sources that it has read."""
    file, read, read_cased = world.write_navec(Path("news.tar")), [], enriched.read_cased
    synsets = [(1, "хата", "~~~~сельский дом"), (2, "здание", "~~~~")]
    monkeypatch.setenv("XDG_CACHE_HOME", str(Path("cache").absolute()))
    monkeypatch.setattr(enriched, "news_vectors", lambda: file)
    monkeypatch.setattr(enriched, "read_cased", lambda path: read.append("vectors") or read_cased(path))
    monkeypatch.setattr(dictionary, "identity", lambda _: synsets)
    monkeypatch.setattr(
        dictionary,
        "query",
        lambda sql, _: read.append("wiktionary") or (synsets if "synsets" in sql else [(1, 2)]),
    )

    def start(removed=1):
        read.clear()
        model = baselines.load(
            "task=similarity", "baseline=enriched", f"baseline.removed_components={removed}"
        )
        return model("хата", word2="домики"), set(read)

    return start


def test_enriched_reads_its_sources_only_when_they_or_its_setting_change(enriched_start):
    score, read = enriched_start()
    assert score and read == {"vectors", "wiktionary"}
    assert enriched_start() == (score, set())
    assert enriched_start(removed=0)[1] == {"vectors"}
    with open("news.tar", "ab") as file:
        file.write(bytes(512))
    assert enriched_start() == (score, {"vectors"})


@pytest.mark.parametrize("share", [0, 0.5])
def test_enriched_makes_a_damaged_cache_again(enriched_start, share):
    score, _ = enriched_start()
    for kind in ("enriched", "wiktionary"):
        for file in cache_folder(kind).glob("*/*"):
            file.write_bytes(file.read_bytes()[: int(share * file.stat().st_size)])
            assert enriched_start() == (score, {"vectors" if kind == "enriched" else kind})
    assert enriched_start() == (score, set())


def test_enriched_answers_where_no_cache_can_be_written(enriched_start, caplog):
    Path("cache").write_text("a file, in the folder's place")
    score, _ = enriched_start()
    assert "Going on without the cache" in caplog.text
    Path("cache").unlink()
    assert enriched_start()[0] == score
