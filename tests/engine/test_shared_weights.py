"""Taggers keep their frozen embeddings once on the disk, and each folder is still whole."""

import os
import shutil
from functools import partial
from pathlib import Path

import pytest
import transformers

from baselines import workflows
from baselines.core.writing import SHARDS
from baselines.engine.models import pretrained
from tests import runs


@pytest.fixture
def train(ner_settings, monkeypatch):
    monkeypatch.setattr(pretrained, "MIN_SHARD_BYTES", 0)
    settings = runs.without(ner_settings, "dev_file=", "trainer.eval_every_steps=")
    return partial(workflows.train, *settings, "baseline.freeze_embeddings=true", "trainer.max_steps=2")


def tables(folder):
    """Give each file of embeddings under a folder."""
    return [file for file in Path(folder).rglob(SHARDS) if b"word_embeddings" in file.read_bytes()]


def inodes(files):
    return {file.stat().st_ino for file in files}


def contents(run):
    return {file.name: file.read_bytes() for file in (run / "model").iterdir()}


@pytest.mark.parametrize("baseline", ["bert_tagger", "span_tagger"])
def test_seeds_and_their_ensemble_share_weights_and_each_is_whole(baseline, train, names_file):
    seeds = [train(f"baseline={baseline}", seed=seed, run_dir=f"runs/seeds/{seed}") for seed in range(2)]
    own = inodes(Path("runs").rglob(SHARDS))
    members = {"runs": list(map(str, seeds))}
    ensemble = workflows.train(
        "baseline=ensemble", task="ner", train_file=names_file, baseline=members, run_dir="runs/all"
    )
    assert (len(tables("runs")), len(inodes(tables("runs")))) == (4, 1)
    assert inodes(Path("runs").rglob(SHARDS)) == own

    export = workflows.export(run=ensemble, output="export")
    assert len(inodes(tables(export)) - own) == 1
    wanted = workflows.predict(run=seeds[1], input=names_file)
    copy = shutil.copytree(seeds[1], "copy")
    shutil.rmtree("runs")
    assert workflows.predict(run=copy, input=names_file) == wanted
    _, report = transformers.AutoModel.from_pretrained(export / "member-2", output_loading_info=True)
    assert all(key.startswith("pooler.") for key in report["missing_keys"])


def test_folds_share_their_embeddings(train):
    folder = train(folds=2)
    assert (len(tables(folder)), len(inodes(tables(folder)))) == (2, 1)


def test_a_run_that_is_retrained_overwritten_or_deleted_changes_no_other(train):
    first, second = train(run_dir="first"), train(seed=1, run_dir="second")
    before = contents(second)
    thawed = train("baseline.freeze_embeddings=false", run_dir="thawed")  # it begins with a link too
    assert len(tables(thawed)) == 1 and inodes(tables(thawed)) != inodes(tables(first))
    shutil.copytree(thawed, first, dirs_exist_ok=True)  # in place, as cp and scp write
    assert contents(second) == before
    shutil.rmtree(first)
    assert contents(second) == before


@pytest.mark.parametrize(
    "change", [lambda file: file.write_bytes(file.read_bytes()[:-1] + b"?"), lambda file: file.chmod(0o400)]
)
def test_a_damaged_or_private_table_is_not_shared(change, train):
    change(*tables(train(run_dir="first")))
    train(run_dir="second")
    assert len(inodes(tables("."))) == 2
    assert not list(Path().rglob("*.link"))


def test_a_disk_without_hard_links_gets_copies(train, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(os, "link", refuse)
    assert contents(train(run_dir="first")) == contents(train(run_dir="second"))
    assert len(inodes(tables("."))) == 2


def test_a_run_that_began_with_one_file_of_weights_resumes_into_shards(train, stop_at, monkeypatch):
    whole = train(run_dir="whole")
    stop_at([1])
    with monkeypatch.context() as earlier, pytest.raises(workflows.Interrupted):
        earlier.setattr(pretrained, "MIN_SHARD_BYTES", 1 << 30)
        train(run_dir="run")
    assert Path("run/model/model.safetensors").exists()
    assert contents(workflows.train(resume="run")) == contents(whole)
