import hashlib
import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from baselines import workflows
from baselines.config.nodes import stored_config
from baselines.core.downloads import sources
from baselines.core.errors import UserError
from baselines.core.run import Run
from baselines.corpora.corpus import corpus_lines, load_corpus
from baselines.corpora.named import CORPORA
from tests.servers import serving

TEXTS = {"ru-news": "Раз два\nТри\n", "ruslit": "Бунин  жил\nТам\nЧехов спал\nЧетыре\n"}


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def articles(*texts):
    return zipped({"part.jsonlines": "\n".join(json.dumps({"content": text}) for text in texts)})


REPOSITORIES = {
    "ru-news": {
        "top/data/russia_today_0.jsonlines.zip": articles("Три", "Раз два"),
        "top/data/ng_0.jsonlines.zip": articles("Раз\n два ", " ", None),
        "top/data/habrahabr_0.jsonlines.zip": articles("Нет"),
    },
    "ruslit": {
        "top/publicism/Tolstoy/А.txt": "Четыре",
        "top/prose/Chekhov/Б.txt": "Чехов спал".encode("cp1251"),
        "top/prose/Bunin/В.txt": "\ufeff  Бунин  жил\r\n \r\n\xa0Там",
        "top/prose/Bunin/info.csv": "name,year",
        "top/poems/Blok/Г.txt": "Нет",
    },
}


@pytest.fixture(autouse=True)
def requests(tmp_path, monkeypatch):
    """Stand in for GitHub with tiny repositories, pin their texts, and note each download."""
    asked, names = [], {f"/{corpus.repo}/{corpus.commit}": name for name, corpus in CORPORA.items()}

    def answer(method, path, body):
        asked.append(names[path])
        return 200, zipped(REPOSITORIES[names[path]])

    for name, text in TEXTS.items():
        monkeypatch.setitem(
            CORPORA, name, replace(CORPORA[name], sha256=hashlib.sha256(text.encode()).hexdigest())
        )
    monkeypatch.setenv("BASELINES_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serving(answer) as url:
        monkeypatch.setattr(sources, "ARCHIVE_URL", url + "/{repo}/{commit}")
        yield asked


def test_each_corpus_is_built_once_and_they_join_in_the_order_given(requests):
    assert "".join(corpus_lines("corpora:ru-news+ruslit")) == TEXTS["ru-news"] + TEXTS["ruslit"]
    assert "".join(corpus_lines("corpora:ruslit+ru-news")) == TEXTS["ruslit"] + TEXTS["ru-news"]
    assert requests == ["ru-news", "ruslit"]
    assert sorted(file.name for file in Path("data").rglob("*") if file.is_file()) == [
        "ru-news.txt",
        "ruslit.txt",
    ]


def test_a_copy_in_the_data_folder_is_not_downloaded_and_encodes_as_its_file_does(requests):
    (own := Path("data/d0rj/RusLit/ruslit.txt")).parent.mkdir(parents=True)
    own.write_text(TEXTS["ruslit"], encoding="utf-8")
    named, file = (load_corpus(s, lemmas=False, min_count=1, max_words=None) for s in ("corpora:ruslit", own))
    assert (named.digest(), requests) == (file.digest(), [])


def test_a_text_that_differs_is_refused_each_time_and_can_be_named(monkeypatch, requests):
    monkeypatch.setitem(CORPORA, "ruslit", replace(CORPORA["ruslit"], sha256="0" * 64))
    for _ in range(2):
        with pytest.raises(UserError, match=r"ruslit\.txt differs .* name the file"):
            next(corpus_lines("corpora:ruslit"))
    assert "".join(corpus_lines(CORPORA["ruslit"].location)) == TEXTS["ruslit"]
    assert requests == ["ruslit"]


@pytest.mark.parametrize("answer", [(404, b""), (200, b"no archive")])
def test_a_failed_download_leaves_nothing(answer, monkeypatch):
    with serving(lambda *_: answer) as url:
        monkeypatch.setattr(sources, "ARCHIVE_URL", url)
        with pytest.raises(UserError, match=r"(?s)Could not download.*in place of corpora:ruslit"):
            CORPORA["ruslit"].fetch()
    assert not any(map(Path.is_file, Path("data").rglob("*")))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("corpus", "advice"), [("corpora:ruslit+news", "ru-news"), ("ruslit", "corpora:ruslit")]
)
def test_a_wrong_name_is_refused_before_any_download(corpus, advice, refusal, requests):
    assert advice in refusal("train", "experiment=wsi-adagram-ruslit", "dataset=sample", f"corpus={corpus}")
    assert requests == []


@pytest.mark.slow
def test_an_experiment_builds_its_corpus_and_the_run_keeps_its_name(requests):
    run = workflows.train(
        "experiment=wsi-adagram-ruslit", "dataset=sample", "baseline.min_count=1", "device=cpu"
    )
    assert stored_config(Run.open(run))["baseline"]["corpus"] == "corpora:ruslit"
    assert requests == ["ruslit"]


@pytest.mark.slow
def test_a_student_learns_from_what_was_fetched(cnn_settings, cnn_run, requests, caplog):
    caplog.set_level("INFO")
    settings = [
        *cnn_settings,
        "trainer.max_steps=1",
        f"teacher={cnn_run}",
        "unlabelled=corpora:ru-news+ruslit",
    ]
    assert workflows.fetch("train", *settings) == ["the corpus ru-news", "the corpus ruslit"]
    assert requests == ["ru-news", "ruslit"]
    workflows.train(*settings)
    assert "labels of 6 texts" in caplog.text and len(requests) == 2


def test_trim_keeps_the_same_tokens_by_name_and_by_file(bert):
    Path("own.txt").write_text(TEXTS["ruslit"], encoding="utf-8")
    named = workflows.trim(model=bert, corpus="corpora:ruslit", output="named")
    assert named == workflows.trim(model=bert, corpus="own.txt", output="own")
