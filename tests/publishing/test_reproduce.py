import shutil
from pathlib import Path

import pytest

from baselines import workflows
from baselines.config import records
from baselines.config.recipes import choose
from baselines.config.records import Record
from baselines.core.run import Run
from tests import runs

pytestmark = pytest.mark.slow


@pytest.fixture
def reproduce(tmp_path):
    record = Record(system="wsi-random", experiment="wsi-random", train=["dataset=sample"], tolerance=0.001)
    records.write_records(tmp_path / "results", "wsi", [record])
    return lambda *arguments: workflows.reproduce(*arguments, results="results")


def folder(seed):
    return Path("runs/reproduce/wsi-random-dataset-sample", f"seed-{seed}")


def stamps():
    return {path: path.stat().st_mtime_ns for path in Path("runs").rglob("*") if path.is_file()}


def test_records_then_skips_then_notices_a_drift(reproduce, command, capsys):
    first = reproduce("wsi-random", "seeds=0,1,2", "record=true")
    assert [outcome.status for outcome in first] == ["not recorded"] * 3
    assert len({outcome.value for outcome in first}) > 1

    before = stamps()
    assert [(o.seed, o.status) for o in reproduce("task=wsi")] == [(n, "within tolerance") for n in range(3)]
    assert stamps() == before

    [record] = records.read_records(Path("results"))["wsi"]
    record.seeds[1]["ari"] += 0.002
    records.write_records(Path("results"), "wsi", [record])
    shutil.rmtree("runs")
    with pytest.raises(SystemExit) as stop:
        command("reproduce", "task=wsi", "results=results")
    lines = capsys.readouterr().out.splitlines()[2:]
    assert stop.value.code == 1
    assert ["OUT OF TOLERANCE" in line for line in lines] == [False, True, False]
    assert " of 3 |" in workflows.report(results="results", output="page.md").read_text()


def test_another_gold_fails_and_a_record_keeps_its_seeds(reproduce):
    reproduce("wsi-random", "seeds=0,1", "record=true")
    reproduce("wsi-random", "seeds=2", "record=true")
    [record] = records.read_records(Path("results"))["wsi"]
    assert list(record.seeds) == [0, 1, 2]
    record.signature += "0"
    records.write_records(Path("results"), "wsi", [record])
    assert [(o.status, o.ok) for o in reproduce("wsi-random", "seeds=0")] == [("OTHER SIGNATURE", False)]


def test_a_new_folder_takes_our_recipes_without_their_figures():
    by_task = {}
    chosen = choose({"experiment": ["organisers-adagram", "ner-sample"], "task": None}, by_task)
    assert [(task, bool(r.output), r.seeds) for task, r in chosen] == [("wsi", True, {})] * 3 + [
        ("ner", False, {})
    ]
    assert [*by_task["wsi"], *by_task["ner"]] == [record for _, record in chosen]


def test_a_stopped_run_is_resumed(reproduce):
    [whole] = reproduce("wsi-random")
    (run := Run.open(folder(0))).update(status="interrupted")
    shutil.rmtree(run.evaluations)
    assert reproduce("wsi-random") == [whole]
    assert (runs.record(folder(0))["status"], runs.record(folder(0))["id"]) == ("finished", run.record["id"])


def test_a_run_of_other_settings_fails_alone_and_is_not_recorded(reproduce):
    workflows.train(experiment="wsi-random", dataset="sample", baseline={"senses": 7}, run_dir=folder(0))
    [record] = records.read_records(Path("results"))["wsi"]
    other = Record(system="other", experiment="wsi-singletons", train=["dataset=sample"])
    records.write_records(Path("results"), "wsi", [record, other])
    failed, fine = reproduce("task=wsi", "record=true")
    assert (failed.ok, fine.ok) == (False, True)
    assert "baseline.senses=7" in failed.remark
    assert [bool(record.seeds) for record in records.read_records(Path("results"))["wsi"]] == [False, True]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "Name experiments"),
        ("wsi-randon", "Did you mean 'wsi-random'?"),
        ("wsi-random seed=1", "Did you mean 'seeds'?"),
        ("wsi-random results=absent", "no recorded results"),
        ("wsi-random seeds=a", "whole number"),
        ("wsi-random task=ner", "leave task= out"),
    ],
)
def test_a_mistake_is_named(arguments, message, refusal):
    assert message in refusal("reproduce", *arguments.split())
