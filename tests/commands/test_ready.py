"""What a command gets if it names no run and no baseline."""

from pathlib import Path
from unittest.mock import Mock

import pytest

import baselines
from baselines import workflows
from baselines.config import catalog
from baselines.config.composition import configure
from baselines.config.records import read_records
from baselines.corpora.russian import first_other_text
from baselines.similarity.models.enriched import Enriched
from baselines.similarity.models.sentence_encoder import SentenceEncoder
from baselines.wsi.models.bert_clustering import BertClustering

TASKS = ["detox", "linking", "ner", "parsing", "segmentation", "similarity", "wsi"]
RUSSIAN, ENGLISH = "Антон Чехов жил в Ялте. Там он писал.", "Anton Chekhov lived in Yalta. He wrote there."


def target(verb, *settings):
    return configure(verb, settings)["baseline"]["_target_"].rpartition(".")[2]


@pytest.mark.parametrize(
    ("task", "ready", "of_named_setting", "setting"),
    [
        ("ner", "Slovnet", "BertTagger", "model=x/y"),
        ("parsing", "Slovnet", "BiaffineParser", "size=8"),
        ("segmentation", "Razdel", "BoundaryClassifier", "l2=1"),
        ("wsi", "Substitutes", "BertClustering", "context=8"),
        ("similarity", "Enriched", "SentenceEncoder", "model=x/y"),
        ("linking", "TfidfRanker", "CandidateRanker", "candidates=5"),
        ("detox", "T5", "T5", "beams=1"),
    ],
)
def test_a_named_setting_keeps_its_baseline(task, ready, of_named_setting, setting):
    assert [target(verb, f"task={task}") for verb in ("predict", "evaluate", "load")] == [ready] * 3
    for verb in ("predict", "train"):
        assert target(verb, f"task={task}", f"baseline.{setting}") == of_named_setting


@pytest.mark.parametrize("task", TASKS)
def test_train_with_no_settings_is_a_recorded_experiment(task):
    config = configure("train", [f"task={task}"])
    [name] = config.implied.values()
    assert dict(config) == dict(configure("train", [f"experiment={name}"]))
    records = read_records(None)[task]
    # ruT5 cannot be run here, so its figures are of the organisers' own output.
    assert any(record.experiment == name and record.seeds for record in records) or name == "detox-t5"


def test_train_on_named_data_takes_no_other_data_sets_recipe():
    config = configure("train", ["task=parsing", "train_file=mine.conllu"])
    assert (config["baseline"]["treebank"], config["trainer"]["dev_fraction"]) == (None, 0.1)
    assert configure("train", ["task=wsi", "train_file=mine.csv"])["baseline"]["blend"]
    config = configure("train", ["task=similarity", "train_file=mine.csv"])
    assert (config["baseline"]["navec"], config["more_datasets"]) == ("enriched", [])
    assert config["trainer"]["dev_fraction"] == 0.1


@pytest.mark.parametrize("task", TASKS)
def test_the_advice_of_a_ready_system_is_a_valid_command(task):
    ready = catalog.specs()[task].ready
    for own in (ready, ready.if_not_russian):
        if not isinstance(own, str):
            assert configure("train", own.better.split())["task"]["name"] == task


@pytest.mark.slow
def test_russian_text_is_answered_and_the_system_is_named(caplog):
    Path("text.txt").write_text(RUSSIAN, encoding="utf-8")
    assert workflows.predict(task="ner", input="text.txt") == {"text": ((0, 11, "PER"), (18, 22, "LOC"))}
    [line] = caplog.messages
    assert "slovnet" in line and "baselines train experiment=ner-collection5" in line
    assert [s.text for s in baselines.load(task="segmentation")(RUSSIAN)] == [RUSSIAN[:23], RUSSIAN[24:]]
    assert "razdel" in caplog.messages[-1]
    trees = workflows.predict(task="parsing", input="text.txt")["text"]
    assert [[word.head for word in tree].count(0) for tree in trees] == [1, 1]


@pytest.mark.parametrize("task", ["ner", "parsing", "segmentation", "detox"])
def test_other_text_is_refused(task, refusal):
    Path("text.txt").write_text(ENGLISH, encoding="utf-8")
    message = refusal("predict", f"task={task}", "input=text.txt")
    assert "knows only Russian, and 'Anton Chekhov" in message
    assert catalog.specs()[task].ready.choice in message


def test_a_loaded_system_refuses_other_text_unless_it_was_named():
    with pytest.raises(workflows.UserError, match="knows only Russian"):
        baselines.load(task="segmentation")(ENGLISH)
    assert len(baselines.load(task="segmentation")("OK")) == 1
    assert len(baselines.load(task="segmentation", baseline="razdel")(ENGLISH)) == 2


@pytest.fixture
def no_models(monkeypatch):
    """Whatever this machine's cache holds."""
    monkeypatch.setattr(
        "transformers.AutoTokenizer.from_pretrained", Mock(side_effect=OSError("No network."))
    )


def answering(monkeypatch, kind, answer):
    """Stand in for a system whose model is too large for a test."""
    monkeypatch.setattr(kind, "prepare", lambda self, train: None)
    monkeypatch.setattr(kind, "predict", lambda self, inputs, runtime: {x.id: answer for x in inputs})


@pytest.mark.slow
def test_other_text_goes_to_a_multilingual_system(monkeypatch, caplog):
    answering(monkeypatch, Enriched, 0.25)
    answering(monkeypatch, SentenceEncoder, 0.75)
    answering(monkeypatch, BertClustering, "7")
    model = baselines.load(task="similarity", word2="dog")
    assert [model("кот", word2="пёс"), model("cat")] == [0.25, 0.75]
    assert "multilingual MiniLM" in caplog.messages[-1]

    Path("uses.txt").write_text("The bank was closed.\nWe sat on the river bank.\n")
    assert workflows.predict(task="wsi", input="uses.txt", word="bank") == {"1": "7", "2": "7"}
    assert "wsi-bert-clustering" in caplog.text
    assert [sense["sense"] for sense in workflows.senses(task="wsi", input="uses.txt", word="bank")] == ["7"]


@pytest.mark.slow
def test_detoxification_names_its_choices_if_its_model_cannot_be_loaded(no_models, refusal):
    Path("text.txt").write_text(RUSSIAN, encoding="utf-8")
    message = refusal("predict", "task=detox", "input=text.txt")
    assert "Could not load the model s-nlp/ruT5-base-detox" in message and "baseline=delete" in message


@pytest.mark.parametrize(
    "text",
    [
        "Chekhov lived in Yalta, which he called Ялта in his letters.",
        "Президентът на България посети София.",
        f"{ENGLISH * 3} {RUSSIAN}",
        "契诃夫住在雅尔塔。",
        "Чехов жив у Ялті і писав там свої п'єси.",
        "Чехов е живял в Ялта и това се знае от всички.",
        "Чехов је живео на Јалти.",
    ],
)
def test_another_language_is_found(text):
    assert first_other_text([text]) == first_other_text([RUSSIAN, text]) == text


@pytest.mark.parametrize(
    "texts",
    [
        ["Купил iPhone 15 Pro Max в Apple Store"],
        ["смотри https://example.org/a-long/path/of/many/english/words @some_user"],
        ["По-украински столица называется Київ."],
        ["Впослѣдствіи, во время засѣданія, онъ молчалъ."],
        ["Мн-о-о-гая л-е-е-е-та!"],
        ["", "123", "🙂"],
        [RUSSIAN] * 10 + ["OK, thank you"],
        ["Е. И. Иванова и Е. П. Петров сказали, т. е. намекнули, т.е. не сказали."],
        ["кот кошка", "дом изба", "DVD CD"],
    ],
)
def test_russian_may_hold_other_words(texts):
    assert first_other_text(texts) is None


def test_one_long_text_in_another_language_is_found_among_many():
    assert first_other_text([*[RUSSIAN] * 100, ENGLISH * 3]) == ENGLISH * 3


def test_a_setting_of_the_ready_system_alone_says_what_to_add(refusal):
    assert "add baseline=slovnet" in refusal(
        "predict", "task=parsing", "dataset=sample", "baseline.repair=false"
    )


@pytest.mark.slow
def test_train_on_other_text_takes_a_multilingual_system(no_models):
    rows = [f"{n}\tbank\t{n % 2}\tThe bank number {n} was closed." for n in range(4)]
    Path("uses.tsv").write_text("\n".join(["context_id\tword\tgold_sense_id\tcontext", *rows]))
    with pytest.raises(workflows.UserError, match="Could not load the model sentence-transformers/LaBSE"):
        workflows.train(task="wsi", train_file="uses.tsv")
