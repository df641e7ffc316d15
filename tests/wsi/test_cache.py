"""The cache of what a model computes for each context."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import torch

import baselines
from baselines import workflows
from baselines.core.downloads.sources import cache_folder
from baselines.corpora.corpus import CorpusSource
from baselines.engine.runtime import Runtime
from baselines.publishing.reports import cost
from baselines.wsi.contexts import Passage
from baselines.wsi.models.encoding import cache, nouns
from baselines.wsi.models.encoding.cache import OutputCache
from baselines.wsi.models.encoding.encoder import Encoder

PASSAGES = [Passage("кот волк пес ", "замок", " лось"), Passage("топор ", "замок", "")]


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def computed(monkeypatch):
    """The sequences that any model has been run on."""
    seen, run = [], Encoder.run
    monkeypatch.setattr(Encoder, "run", lambda self, some, where: seen.extend(some) or run(self, some, where))
    return seen


@pytest.fixture
def model(wsi_encoder):
    return Encoder(wsi_encoder, None, 4, 2).model


def caching(precision="fp32"):
    return Runtime("cpu", precision, caches_outputs=True)


def doubled(numbers):
    return 2 * np.array(numbers, np.float32)[:, None]


def test_a_run_reuses_what_tuning_computed(wsi_settings, contexts_file, computed):
    run = workflows.train(*wsi_settings["substitutes"])
    paid, where = len(computed), {"run": run, "input": contexts_file, "precision": "fp32"}
    answers = workflows.predict("baseline.top=2", **where)
    assert len(computed) == paid
    assert workflows.predict("baseline.top=2", "cache_outputs=false", **where) == answers
    assert len(computed) == 2 * paid


def test_other_weights_settings_precisions_and_versions_are_computed_anew(wsi_encoder, computed, monkeypatch):
    def cost_of(context=4, precision="fp32", shift=0):
        computed.clear()
        encoder = Encoder(wsi_encoder, None, context, 2)
        with torch.no_grad():
            encoder.model.encoder.layer[0].output.dense.bias += shift
        encoder.vectors(PASSAGES, caching(precision))
        return len(computed)

    assert [cost_of(), cost_of(), cost_of(precision="bf16"), cost_of(shift=0.1)] == [2, 0, 2, 2]
    assert cost_of(context=2) == 1  # the short passage is cut as before
    monkeypatch.setattr(cache, "FORMAT_VERSION", 0)
    assert cost_of() == 2


def test_a_stopped_job_keeps_what_it_had_finished(model):
    def stopping(numbers):
        if 4 in numbers:
            raise KeyboardInterrupt
        return doubled(numbers)

    with pytest.raises(KeyboardInterrupt):
        OutputCache(model).arrays("", range(6), stopping, caching(), at_once=2)
    found = OutputCache(model).arrays("", [5, 3, 0, 3], lambda numbers: -doubled(numbers), caching())
    assert found[:, 0].tolist() == [-10, 6, 0, 6]


def test_jobs_share_one_file(model, caplog):
    def job(start):
        return OutputCache(model).arrays("", range(start, start + 8), doubled, caching(), at_once=2)

    with ThreadPoolExecutor(4) as pool:
        assert [found[-1, 0] for found in pool.map(job, range(4))] == [14, 16, 18, 20]
    [file] = cache_folder("outputs").iterdir()
    assert sqlite3.connect(file).execute("SELECT count(*) FROM arrays").fetchall() == [(11,)]
    assert not caplog.text


@pytest.mark.parametrize(
    "damaged",
    [
        lambda stored: b"no database" * 100,
        lambda stored: stored[:5000],
        lambda stored: stored.replace(b"value BLOB", b"other BLOB"),
        lambda stored: stored.replace(np.float32(246).tobytes(), np.float32(7).tobytes()),
    ],
    ids=["overwritten", "cut", "another table", "another number"],
)
def test_a_damaged_file_is_rebuilt(damaged, model):
    OutputCache(model).arrays("", [123], doubled, caching())
    [file] = cache_folder("outputs").iterdir()
    file.write_bytes(damaged(file.read_bytes()))
    assert OutputCache(model).arrays("", [123], doubled, caching()) == 246
    assert OutputCache(model).arrays("", [123], pytest.fail, caching()) == 246


def test_a_folder_that_cannot_be_written_costs_only_time(model, caplog):
    Path("cache").touch()
    assert OutputCache(model).arrays("", [1], doubled, caching()) == 2
    assert "Going on without the cache" in caplog.text


@pytest.mark.parametrize("name", ["counts.json", "tokens.int32"])
@pytest.mark.parametrize("damaged", [lambda b: b[:-8], lambda b: b"\xee" * len(b), lambda b: b"", None])
def test_a_damaged_corpus_is_encoded_again(name, damaged):
    Path("corpus.txt").write_text("кот и пес\nпес и волк", encoding="utf-8")
    source = CorpusSource("corpus.txt", lemmas=False, min_count=1, max_words=None)
    file = source.fetch() / name
    file.write_bytes(damaged(file.read_bytes())) if damaged else file.unlink()
    assert list(source.load()) == [["кот", "и", "пес"], ["пес", "и", "волк"]]


def test_loading_and_timing_never_touch_it(wsi_encoder, contexts_file, computed):
    settings = ["task=wsi", f"baseline.model={wsi_encoder}"]
    baselines.load(task="wsi", baseline={"model": wsi_encoder})(["кот замок", "нож замок"], word="замок")
    cost._measure_here(0, [*settings, f"input={contexts_file}"])
    assert computed
    assert not Path("cache").exists()


def test_the_nouns_are_found_once_for_each_size_of_vocabulary(monkeypatch):
    pytest.importorskip("wordfreq")
    first = nouns.common_nouns(301)
    monkeypatch.setattr(nouns, "is_noun", lambda _: False)
    assert first
    assert list(nouns.common_nouns(301).items()) == list(first.items())
    assert not nouns.common_nouns(302)
