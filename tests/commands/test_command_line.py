import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from baselines import workflows
from baselines.config.catalog import options
from baselines.config.composition import configure
from baselines.config.nodes import build
from baselines.config.sweep import resumed_if_requeued
from baselines.engine.tracking import Tracker
from tests import runs, tiny

GROUPS = ("task", "baseline", "dataset", "protocol", "experiment")


@pytest.mark.parametrize("verb", [[], ["train"], ["predict"], ["evaluate"]])
def test_help_lists_every_choice(verb, command, capsys):
    with pytest.raises(SystemExit) as stop:
        command(*verb, "--help")
    printed = capsys.readouterr().out
    assert stop.value.code == 0
    assert "examples:" in printed
    assert all(f"  {name} " in printed for group in GROUPS for name in options(group))


def test_a_task_brings_its_defaults(command):
    config = yaml.safe_load(command("train", "task=ner", "--cfg", "job"))
    assert config["dataset"]["name"] == "collection5"
    assert config["baseline"]["_target_"].endswith("BertTagger")


@pytest.mark.slow
@pytest.mark.parametrize("experiment", options("experiment"))
def test_every_experiment_builds(experiment):
    config = configure("train", [f"experiment={experiment}"], {})
    assert build(config["dataset"]).train_split in build(config["dataset"]).splits
    assert experiment.startswith(build(config["task"]).name.replace("_", "-"))
    assert build(config["baseline"]).revisions == {}  # it loads no model until asked


@pytest.mark.parametrize(
    "name", ["мои данные", "a,b", "копия (1)", "lr=1", "数据", "it's", "007", "[x]", "a\\b"]
)
def test_paths_need_no_quoting(name, command, ner_settings, names_file, tmp_path):
    shutil.copy(names_file, f"{name}.jsonl")
    settings = [*runs.without(ner_settings, "train_file="), "trainer.max_steps=1"]
    command("train", *settings, f"train_file={name}.jsonl", f"run_dir={name}")
    command("predict", f"run={name}", f"input={name}.jsonl", f"output={name}/{name}.jsonl")
    assert len(tiny.read_jsonl(tmp_path / name / f"{name}.jsonl")) == 18
    assert {path.name for path in tmp_path.iterdir()} == {name, f"{name}.jsonl"}


def test_a_sweep_gives_each_job_its_folder(command, ner_settings, tmp_path):
    command("train", "-m", *ner_settings, "trainer.max_steps=1,2", "precision=fp32,bf16", "run_dir=а, б")
    records = [runs.record(tmp_path / "а, б" / str(job)) for job in range(4)]
    found = [(record["step"], record["device"]["precision"]) for record in records]
    assert found == [(1, "fp32"), (1, "bf16"), (2, "fp32"), (2, "bf16")]


def test_a_sweep_of_evaluations(command, ner_run, tmp_path):
    command("evaluate", "-m", f"run={ner_run}", "dataset=sample", "split=dev,test", "output=scores.json")
    assert (tmp_path / "scores-0.json").read_text() != (tmp_path / "scores-1.json").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train", "Name a task"),
        ("train task=nre", "Unknown task 'nre'. Did you mean 'ner'?"),
        ("train task=ner dataset=factrueval", "Did you mean 'factru'?"),
        ("train task=ner trainer.epoch=2", "Did you mean 'trainer.epochs'?"),
        ("train task=ner trainer.batch_size=0", "trainer.batch_size is 0"),
        ("train task=ner seed=1,2", "seed is '1,2'"),
        ("train task=ner tracker=mlflow", "Choose from: none, wandb"),
        ("train task=ner train_file=absent.jsonl", "absent.jsonl: no such file"),
        ("train task=ner train_file=a.jsonl dataset=sample", "Give one of them"),
        ("train task=ner dataset=gareev", "dataset.path="),
        ("train task=ner dataset=sample device=tpu", "Unknown device 'tpu'"),
        ("train task=ner dataset=sample baseline.model=no/such", "Could not load the model no/such"),
        ("train resume=absent", "not a run folder"),
        ("train task=ner sample", "key=value"),
        ("predict task=ner dataset=sample baseline=bert_tagger", "needs training"),
        ("train task=ner train_file=a.jsonl train_file=b.jsonl", "'train_file=[a,b]'"),
        ("train experiment=ner-sample baseline=rubert_tagger", "unlike baseline=rubert_tagger"),
        ("predict task=ner dataset=sample format=csv", "Unknown format 'csv'"),
        ("evaluate task=ner dataset=sample split=val", "Choose from: dev, test, train"),
    ],
)
def test_a_mistake_is_named_and_leaves_nothing(arguments, message, refusal, tmp_path):
    assert message in refusal(*arguments.split())
    assert list(tmp_path.iterdir()) == []


def test_a_run_is_never_overwritten(refusal, ner_settings, ner_run):
    assert "exists and is not empty" in refusal("train", *ner_settings, f"run_dir={ner_run}")


def test_scoring_and_bad_data_do_not_wait_for_torch(names_file, tmp_path):
    tiny.write_jsonl(tmp_path / "bad.jsonl", [{"text": "Чехов", "spans": [[0, 9, "PER"]]}])
    commands = {
        0: ["evaluate.py", f"gold={names_file}", f"predictions={names_file}"],
        2: ["train.py", "train_file=bad.jsonl"],
    }
    for status, (script, *arguments) in commands.items():
        line = [sys.executable, "-X", "importtime", runs.ROOT / script, "task=ner", *arguments]
        done = subprocess.run(line, capture_output=True, text=True)
        assert done.returncode == status
        assert "| baselines.cli" in done.stderr
        assert " torch\n" not in done.stderr
        assert "Traceback" not in done.stderr


def test_a_users_own_baseline_needs_no_registry(tmp_path):
    (tmp_path / "my_system.py").write_text(
        "from baselines.ner.models.bert_tagger import BertTagger\n"
        "class Silent(BertTagger):\n"
        "    needs_training = False\n"
        "    def prepare(self, train): pass\n"
        "    def predict(self, inputs, runtime): return {document.id: () for document in inputs}\n"
    )
    report = workflows.evaluate("baseline._target_=my_system.Silent", task="ner", dataset="sample")
    assert report["scores"]["f1"] == 0


def test_help_loads_no_library():
    command = [sys.executable, "-X", "importtime", runs.ROOT / "train.py", "--help"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "baselines.cli" in imported
    assert not [name for name in ("hydra", "numpy", "torch") if name in imported]


@pytest.mark.slow
def test_a_sweep_runs_through_submitits_local_executor(command, tmp_path):
    settings = ["task=wsi", "dataset=sample", "baseline=random", "baseline.senses=2,3"]
    command("evaluate", "-m", "hydra/launcher=submitit_local", *settings, "output=оценки.json")
    for job, senses in enumerate((2, 3)):
        here = workflows.evaluate(*settings[:-1], f"baseline.senses={senses}")
        assert json.loads((tmp_path / f"оценки-{job}.json").read_text(encoding="utf-8")) == here
    logs = [log.read_text(encoding="utf-8") for log in tmp_path.glob("runs/sweep-*/.submitit/*/*.err")]
    assert ["Scoring against sample-test" in log for log in logs] == [True, True]


def test_a_job_that_slurm_stops_is_saved_and_goes_on_when_it_is_requeued(ner_settings, ner_run, monkeypatch):
    log, steps = Tracker.log, []

    def log_and_signal(self, step, values):
        log(self, step, values)
        steps.append(step)
        if step == 3:
            signal.raise_signal(signal.SIGUSR2)

    monkeypatch.setattr(Tracker, "log", log_and_signal)
    before = signal.signal(signal.SIGUSR2, lambda *_: sys.exit("requeued"))  # as submitit's handler ends
    try:
        with pytest.raises(SystemExit, match="requeued"):
            workflows.train(*resumed_if_requeued([*ner_settings, "run_dir=run"], Path("marker")))
        run = workflows.train(*resumed_if_requeued([*ner_settings, "run_dir=run"], Path("marker")))
    finally:
        signal.signal(signal.SIGUSR2, before)
    assert (steps, runs.weight_bytes(run)) == (list(range(1, 61)), runs.weight_bytes(ner_run))
