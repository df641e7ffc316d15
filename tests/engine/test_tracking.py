import json
import struct

import pytest
import wandb
import yaml
from wandb.proto.wandb_internal_pb2 import Record

from baselines import workflows
from baselines.config.composition import configure
from tests import runs

FILE_HEADER, CHUNK_HEADER, BLOCK = 7, 7, 32768  # a .wandb file is a LevelDB log


def read_back(path):
    """Give the records of an offline run, by kind."""
    data, place, pending, kinds = path.read_bytes(), FILE_HEADER, b"", {}
    while place + CHUNK_HEADER <= len(data):
        if (room := BLOCK - place % BLOCK) < CHUNK_HEADER:
            place += room
        size, part = struct.unpack_from("<HB", data, place + 4)
        pending += data[place + CHUNK_HEADER : (place := place + CHUNK_HEADER + size)]
        if part in (1, 4):  # whole, or the last part
            record, pending = Record.FromString(pending), b""
            kind = record.WhichOneof("record_type")
            kinds.setdefault(kind, []).append(getattr(record, kind))
    return kinds


def values(items):
    return {item.key or "/".join(item.nested_key): json.loads(item.value_json) for item in items}


def offline_runs(run):
    return [read_back(path) for path in sorted(run.glob("wandb/offline-run-*/*.wandb"))]


@pytest.fixture
def settings(ner_settings, monkeypatch, tmp_path):
    monkeypatch.setenv("WANDB_DATA_DIR", str(tmp_path / "staging"))
    return [*ner_settings, "trainer.max_steps=4", "tracker=wandb"]


def test_each_job_of_a_sweep_is_a_run_of_its_own_in_one_group(settings, command, tmp_path):
    command("train", "-m", *settings, "seed=1,2", "run_dir=sweep")
    started = []
    for seed, job in enumerate(sorted((tmp_path / "sweep").iterdir()), start=1):
        [logged] = offline_runs(job)
        started += logged["run"][:1]
        assert values(started[-1].config.update)["seed"] == seed

        *steps, last = (values(line.item) for line in logged["history"])
        curve = [{"step": s["_step"], **{k: v for k, v in s.items() if k[0] != "_"}} for s in [*steps, last]]
        assert [(s["step"], s["loss"]) for s in curve if "loss" in s] == [
            (line["step"], line["loss"]) for line in runs.metrics(job)
        ]
        summary = values(item for record in logged["summary"] for item in record.update)
        assert summary["dev/f1"] == runs.record(job)["dev"]["scores"]["f1"]
        [errors] = job.glob("wandb/offline-run-*/files/media/table/errors*")
        assert "missed" in errors.read_text()
        [model] = (artifact for artifact in logged["artifact"] if artifact.type == "model")
        assert {"run.json", "config.yaml", "model/model.safetensors"} <= {
            e.path for e in model.manifest.contents
        }
    assert len({run.run_id for run in started}) == 2
    assert started[0].run_group == started[1].run_group != ""


def test_a_resumed_run_goes_on_under_its_id(settings, monkeypatch, tmp_path):
    log = wandb.Run.log

    def stop(self, values, step):
        if step == 3:
            raise KeyboardInterrupt
        log(self, values, step=step)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setenv("WANDB_RUN_GROUP", "mine")
        patch.setattr(wandb.Run, "log", stop)
        workflows.train(*settings, "trainer.checkpoint_every_steps=2", run_dir="run")
    (tmp_path / "run/wandb").rename(tmp_path / "wandb")  # both parts may start within one second
    workflows.train(resume="run")
    parts = [*offline_runs(tmp_path), *offline_runs(tmp_path / "run")]
    assert len({(part["run"][0].run_id, part["run"][0].run_group) for part in parts}) == 1
    lines = [values(line.item) for part in parts for line in part["history"]]
    assert [line["_step"] for line in lines if "loss" in line] == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("owner", "name"), [(wandb, "init"), (wandb, "Table"), (wandb.Run, "log"), (wandb.Run, "log_artifact")]
)
def test_training_outlives_a_failing_wandb(owner, name, settings, monkeypatch, caplog):
    def fail(*_, **__):
        raise wandb.errors.CommError("no answer")

    monkeypatch.setattr(owner, name, fail)
    run = workflows.train(*settings)
    assert (len(runs.metrics(run)), runs.record(run)["status"]) == (4, "finished")
    assert "wandb failed (no answer)" in caplog.text


def test_the_sweep_file_names_real_settings():
    sweep = yaml.safe_load((runs.ROOT / "sweeps/ner.yaml").read_text())
    fixed = sweep["command"][sweep["command"].index("${program}") + 1 : -1]
    drawn = [
        f"{key}={p['values'][0] if 'values' in p else p['min']}" for key, p in sweep["parameters"].items()
    ]
    config = configure("train", [*fixed, *drawn], {})
    assert (config["tracker"], config["trainer"]["learning_rate"]) == ("wandb", 2e-5)
    assert sweep["early_terminate"]["type"] == "hyperband" and config["trainer"]["eval_every_steps"]
