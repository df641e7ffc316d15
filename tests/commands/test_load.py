"""`baselines.load`. The contract test holds every baseline's answers to `predict`'s."""

import logging
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas
import pytest

import baselines
from baselines.workflows import UserError

TEXT = "Чехов живёт в Туле и любит Газпром."
SPANS = [(0, 5, "PER"), (14, 18, "LOC"), (27, 34, "ORG")]


@pytest.fixture(scope="module")
def copier():
    return baselines.load(task="detox", baseline="copy")


def test_a_model_is_read_once_and_makes_no_file_and_no_log_line(ner_run, tmp_path, caplog, capfd):
    caplog.set_level(logging.INFO, "baselines")
    run = shutil.copytree(ner_run, tmp_path / "run")
    capfd.readouterr()
    tagger = baselines.load("run", device="cpu")
    shutil.rmtree(run)
    assert list(tagger(TEXT)) == SPANS
    assert [list(spans) for spans in tagger([TEXT, "", TEXT])] == [SPANS, [], SPANS]
    assert (caplog.text, capfd.readouterr(), list(Path().iterdir())) == ("", ("", ""), [])


def test_a_model_in_a_users_torchrun_job_answers_alone(ner_run, monkeypatch):
    launch = {"RANK": "1", "LOCAL_RANK": "1", "WORLD_SIZE": "2", "MASTER_ADDR": "127.0.0.1"}
    for name, value in launch.items():
        monkeypatch.setenv(name, value)
    assert list(baselines.load(ner_run, device="cpu")(TEXT)) == SPANS


def test_threads_can_share_a_model(ner_run):
    tagger, texts = baselines.load(ner_run), [f"{'Чехов живёт в Туле. ' * (n % 7)}{TEXT}" for n in range(60)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(tagger, texts)) == list(map(tagger, texts))


def test_any_sequence_of_texts_gets_a_list(copier):
    texts = ["раз", "два"]
    for given in (texts, tuple(texts), iter(texts), pandas.Series(texts, index=[7, 3])):
        assert copier(given) == texts
    assert (copier("раз"), copier([])) == ("раз", [])


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (None, "not NoneType"),
        (b"text", "not bytes"),
        (Path("a.txt"), "list of strings, not"),
        ({"text": "a"}, "not dict"),
        (pandas.DataFrame({"text": ["a"]}), "not DataFrame"),
        ({"a", "b"}, "not set"),
        ("a\ud800", "half of a character"),
        (["a", float("nan")], "index 1 is nan"),
    ],
)
def test_what_is_not_text_is_refused(given, message, copier):
    with pytest.raises(UserError, match=message):
        copier(given)


def test_keywords_are_checked(copier):
    with pytest.raises(UserError, match="Leave word= out"):
        copier("a", word="a")
    senses = baselines.load(task="wsi", baseline="one_cluster")
    with pytest.raises(UserError, match="Did you mean 'word'"):
        senses("a", words="a")
    with pytest.raises(UserError, match="1 values for 2 texts"):
        senses(["a", "b"], word=["a"])


def test_a_baseline_that_learns_needs_a_run():
    with pytest.raises(UserError, match="needs training"):
        baselines.load(task="ner", baseline="bert_tagger")


def test_a_data_frame_is_no_file():
    with pytest.raises(UserError, match="kb= takes no data frame"):
        baselines.load(task="linking", kb=pandas.DataFrame({"id": [1, 2]}))
