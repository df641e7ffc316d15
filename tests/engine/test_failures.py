"""Kills, full disks and rival jobs."""

import itertools
import multiprocessing
import os
import random
import resource
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest
import torch

from baselines import workflows
from baselines.engine.tracking import Tracker
from baselines.ner.models.bert_tagger import BertTagger
from tests import runs

# The first evaluation replaces the model before the first periodic checkpoint.
SHORT = ["trainer.max_steps=11", "trainer.eval_every_steps=4", "trainer.checkpoint_every_steps=5"]
WRITES = ("open", "os.rename", "os.mkdir", "os.remove", "os.rmdir", "shutil.rmtree")


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def train_until(settings, folder, moment, number):
    """Train in a process that gets SIGKILL at a moment of the given kind."""
    counter, save, log = itertools.count(), torch.save, Tracker.log

    def on_event(event, arguments):
        if event in WRITES and str(arguments[0]).startswith(str(folder)) and next(counter) == number:
            die()

    def save_half(state, file):
        save(state, file)
        if next(counter) == number:
            file.truncate(file.tell() // 2)
            die()

    def log_and_set_timer(self, step, values):
        log(self, step, values)
        if step == int(number):
            threading.Timer(number % 1 / 50, die).start()

    if moment == "file operation":
        sys.addaudithook(on_event)
    elif moment == "checkpoint":
        torch.save = save_half
    else:
        Tracker.log = log_and_set_timer
    workflows.train(*settings, run_dir=folder)
    if moment == "file operation":  # it was only counting
        folder.with_suffix(".count").write_text(str(next(counter)))


def test_twenty_kills_all_resume_to_the_weights_of_an_unbroken_run(ner_settings, tmp_path):
    context, chance, settings = (
        multiprocessing.get_context("forkserver"),
        random.Random(0),
        ner_settings + SHORT,
    )
    context.set_forkserver_preload([__name__, "transformers.models.bert.modeling_bert", "torch._dynamo"])

    def run(folder, moment, number):
        job = context.Process(target=train_until, args=(settings, folder, moment, number))
        job.start()
        job.join()
        return job.exitcode

    unbroken = tmp_path / "unbroken"
    assert run(unbroken, "file operation", -1) == 0
    operations = int(unbroken.with_suffix(".count").read_text())
    moments = [("checkpoint", number) for number in range(3)]
    moments += [("time", chance.uniform(1, 8)) for _ in range(7)]
    moments += [("file operation", int(operations * (tenth + chance.random()) / 10)) for tenth in range(10)]
    for number, moment in enumerate(moments):
        folder = tmp_path / f"killed-{number}"
        assert run(folder, *moment) == -signal.SIGKILL
        assert moment[0] != "checkpoint" or list(folder.glob("checkpoints/.partial-*/*.pt"))
        if (folder / "run.json").exists():
            workflows.train(resume=folder)
        else:  # it died before it began
            workflows.train(*settings, run_dir=folder)
        assert runs.weight_bytes(folder) == runs.weight_bytes(unbroken), moment
        assert runs.metrics(folder) == runs.metrics(unbroken), moment
        assert runs.record(folder)["dev"] == runs.record(unbroken)["dev"], moment
        assert not list(folder.rglob(".partial-*")), moment


@contextmanager
def room_for(size):
    """The system refuses to grow any file past `size` bytes, as on a full disk."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_full_disk_stops_a_run_that_then_resumes(ner_settings, ner_run):
    size = len(runs.weight_bytes(ner_run))
    with room_for(size // 2), pytest.raises(workflows.UserError, match=r"Could not write .*model: File too"):
        workflows.train(*ner_settings, run_dir="run")
    with room_for(size * 3 // 2), pytest.raises(workflows.UserError, match=r"step-0+10\.pt: .* resume="):
        workflows.train(*ner_settings, "trainer.checkpoint_every_steps=10", run_dir="run")
    assert [file.name for file in Path("run/checkpoints").iterdir()] == ["step-000000000.pt"]
    assert runs.weight_bytes(workflows.train(resume="run")) == runs.weight_bytes(ner_run)


def test_a_full_disk_keeps_the_earlier_output():
    Path("answers.csv").write_text("earlier")
    with room_for(100), pytest.raises(workflows.UserError, match=r"Could not write .*answers\.csv"):
        workflows.predict(task="wsi", dataset="sample", baseline="random", output="answers.csv")
    assert [(file.name, file.read_text()) for file in Path().iterdir()] == [("answers.csv", "earlier")]


@pytest.mark.parametrize("rows", [1, 3000])  # the workbook finds no room, or the rows that wait for it
def test_a_full_disk_under_a_workbook_gives_a_message_and_no_traceback(rows):
    Path("in.csv").write_text("text\n" + "да\n" * rows, encoding="utf-8")
    command = [sys.executable, runs.ROOT / "predict.py", "task=ner", "baseline=no_entities", "input=in.csv"]
    with room_for(3000):
        done = subprocess.run(
            [*command, "piece_size=null", "output=out.xlsx"], capture_output=True, text=True
        )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
    assert "File too large" in done.stderr
    assert [file.name for file in Path().iterdir()] == ["in.csv"]


def test_a_running_job_keeps_others_out(ner_settings, ner_run, monkeypatch, refusal):
    log, messages = Tracker.log, []

    def log_and_rival(self, step, values):
        log(self, step, values)
        if step == 2:
            messages.extend([refusal("train", "resume=run"), refusal("train", *ner_settings, "run_dir=run")])

    monkeypatch.setattr(Tracker, "log", log_and_rival)
    assert runs.weight_bytes(workflows.train(*ner_settings, run_dir="run")) == runs.weight_bytes(ner_run)
    assert "Another job is training" in messages[0]
    assert "exists and is not empty" in messages[1]


def test_a_job_that_finishes_while_another_loads_is_not_overwritten(ner_settings, monkeypatch, refusal):
    prepare, rival = BertTagger.prepare, {}

    def prepare_slowly(self, train):
        monkeypatch.setattr(BertTagger, "prepare", prepare)
        rival.update(runs.record(workflows.train(*ner_settings, "trainer.max_steps=1", run_dir="run")))
        prepare(self, train)

    monkeypatch.setattr(BertTagger, "prepare", prepare_slowly)
    assert "exists and is not empty" in refusal("train", *ner_settings, "run_dir=run")
    assert runs.record(Path("run")) == rival
