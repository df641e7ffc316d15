"""Every neural baseline under torchrun, against one process."""

import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from safetensors.torch import load_file

from baselines import cli
from tests import runs
from tests.guide import CRF
from tests.pretend_gpu import PretendGpu

ROUNDING = 1e-4  # a single step moves a weight by up to 5e-3
# Batches of 5 do not divide between two processes, and one of 1 leaves a process with nothing.
BATCH_SIZES = {
    "bert_tagger": 5,
    "edit_tagger": 1,
    "t5": 5,
    "classifier": 5,
    "candidate_ranker": 3,
    "ner/tuned_lm": 3,
}
BATCH_SIZES["crf"] = 5  # the guide's subclass of bert_tagger
UNTRAINED = [
    "bert_clustering",
    "detox/prompted_lm",
]  # WSI's other encoders share out their words by the same code
JOBS = """
import atexit, json, os, pathlib, sys, torch
from baselines.cli import main

@atexit.register  # the first to be registered runs last
def fail_if_gloo_still_runs():
    if any("gloo" in name.read_text() for name in pathlib.Path("/proc/self/task").glob("*/comm")):
        print("Gloo's threads are alive, and now and then they abort the process.", file=sys.stderr)
        os._exit(1)

def join(*arguments, real=torch.distributed.init_process_group, **options):
    assert options["timeout"].total_seconds() >= 3600  # the first process may upload a model for that long
    real(*arguments, **options)

torch.distributed.init_process_group = join
for job in json.loads(sys.argv[1]):
    main(argv=job)
"""


def without_dropout(settings, folder):
    source = [setting.partition("=")[2] for setting in settings if setting.startswith("baseline.model=")][-1]
    file = shutil.copytree(source, folder) / "config.json"
    config = json.loads(file.read_text())
    file.write_text(json.dumps(config | {key: 0.0 for key in config if "dropout" in key}))
    return [*settings, f"baseline.model={folder}"]


def torchrun(nodes, jobs):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    launcher = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--master-addr=127.0.0.1",
        f"--master-port={port}",
    ]
    launcher += [f"--nnodes={nodes}", f"--nproc-per-node={2 // nodes}", "--no-python"]
    loopback = {"GLOO_SOCKET_IFNAME": socket.if_nameindex()[0][1], "PYTHONPATH": os.pathsep.join(sys.path)}
    program = [sys.executable, "-c", JOBS, json.dumps(jobs)]
    started = [
        subprocess.Popen([*launcher, f"--node-rank={rank}", *program], env=os.environ | loopback)
        for rank in range(nodes)
    ]
    try:
        assert [node.wait(timeout=400) for node in started] == [0] * nodes
    finally:
        for node in started:
            node.terminate()


@pytest.mark.parametrize(
    ("nodes", "baselines"), [(1, [*BATCH_SIZES, *UNTRAINED]), (2, ["bert_tagger", "t5"])], ids=["one", "two"]
)
def test_two_processes_on_one_node_or_two_work_as_one_does(nodes, baselines, case, guide, tmp_path):
    jobs = {"shared": [], "alone": []}
    for baseline in baselines:
        settings, labelled = case("bert_tagger" if baseline == "crf" else baseline)
        settings = without_dropout(settings, tmp_path / baseline) + [CRF] * (baseline == "crf")
        if size := BATCH_SIZES.get(baseline):
            settings += [f"trainer.batch_size={size}", "trainer.max_steps=8", "trainer.eval_every_steps=8"]
        settings += ["trainer.lora_rank=2", "trainer.layer_decay=0.8"] * (nodes == 2 and baseline == "t5")
        for side, own in jobs.items():
            own.append(["train", *settings, f"run_dir={side}/{baseline}"])
            inputs = [f"input={labelled}", "piece_size=7", "device=cpu", "precision=fp32"]
            own.append(["predict", f"run=./shared/{baseline}", *inputs, f"output={side}/{baseline}.txt"])
    torchrun(nodes, jobs["shared"])
    for job in jobs["alone"]:
        cli.main(argv=job)

    for baseline in baselines:
        shared, alone = Path("shared", baseline), Path("alone", baseline)
        assert runs.record(shared)["device"]["processes"] == 2
        assert runs.metrics(shared) == [pytest.approx(line, rel=1e-3) for line in runs.metrics(alone)]
        answers = [Path(f"{run}.txt").read_text(encoding="utf-8") for run in (shared, alone)]
        if baseline == "classifier":
            answers = [[json.loads(line)["probability"] for line in text.splitlines()] for text in answers]
            answers[1] = pytest.approx(answers[1], abs=1e-5)
        assert answers[0] == answers[1]
        for file in alone.glob("model/*.safetensors") if baseline in BATCH_SIZES else ():
            ours, theirs = load_file(file), load_file(shared / "model" / file.name)
            assert runs.largest_difference_of(ours, theirs) < ROUNDING, (baseline, file.name)


def test_more_processes_than_gpus_are_refused(ner_settings, refusal, monkeypatch):
    launch = {"RANK": 0, "LOCAL_RANK": 0, "WORLD_SIZE": 4, "LOCAL_WORLD_SIZE": 4, "MASTER_ADDR": "127.0.0.1"}
    for name, value in launch.items():
        monkeypatch.setenv(name, str(value))
    with PretendGpu():
        assert "4 processes on a machine with 1 GPU." in refusal("train", *ner_settings, "device=auto")


@pytest.mark.parametrize("stray", [{"RANK": "1"}, {"RANK": "1", "LOCAL_RANK": "1", "WORLD_SIZE": "2"}])
def test_a_rank_without_torchrun_changes_nothing(stray, ner_run, names_file, command, monkeypatch):
    predict = ["predict", f"run={ner_run}", f"input={names_file}", "device=cpu"]
    usual = command(*predict)
    for name, value in stray.items():
        monkeypatch.setenv(name, value)
    assert command(*predict) == usual != ""
    command(*predict, "output=tagged.jsonl")
    assert Path("tagged.jsonl").read_text(encoding="utf-8").count("\n") == 18
