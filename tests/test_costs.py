"""The benchmark's table of costs, on tiny models and inputs."""

import re
from itertools import repeat

import pytest

from benchmarks.costs import __main__ as costs
from benchmarks.costs import corners, floors
from benchmarks.costs.bench import Bench
from benchmarks.costs.systems import SYSTEMS, Source

TEXTS = Source(lambda: repeat({"text": "Чехов живёт в Туле. Вчера шёл дождь."}), "texts", "jsonl")


@pytest.fixture
def row(monkeypatch, capsys):
    def run(task, kind, **changes):
        [system] = [system for system in SYSTEMS if (system.task, system.kind) == (task, kind)]
        monkeypatch.setattr(costs, "SYSTEMS", [system._replace(source=TEXTS, usual_size=8, **changes)])
        costs.main([task, "--runs", "kept", "--size", "0.5", "--device", "cpu"])
        return capsys.readouterr().out.splitlines()[-1].strip("| ").split(" | ")

    return run


def test_a_kept_run_is_timed_beside_its_floor(row, ner_run):
    _, size, *cells = row("ner", "trained", run=str(ner_run))
    assert (size, len(cells)) == ("4 texts", 4)
    for cell in cells:
        ours, floor, ratio = map(float, re.fullmatch(r"(\S+)/(\S+) \((\S+)\)", cell).groups())
        assert ratio == pytest.approx(ours / floor, rel=0.02, abs=0.01)


@pytest.mark.slow
def test_a_model_that_cannot_be_loaded_is_named(row):
    assert row("detox", "ready") == ["detox, ready", "`s-nlp/ruT5-base-detox` cannot be loaded"]


def test_the_floor_of_generation_rewrites_each_comment(t5_run):
    rewrite = floors.rewrites("cpu", "fp32", str(t5_run / "model"))
    assert [type(text) for text in rewrite([{"text": "привет"}] * 33)] == [str] * 33


def test_any_other_failure_stops_the_benchmark(row):
    with pytest.raises(SystemExit, match="Unknown"):
        row("segmentation", "trained", training=["task=segmentation", "baseline=absent"])


def test_seeds_count_a_shared_file_once(tmp_path):
    (shared := tmp_path / "shared").write_bytes(bytes(3_000_000))
    for seed in range(corners.SEEDS):
        (run := tmp_path / f"ner-{seed}").mkdir()
        (run / "run.json").write_text('{"status": "finished"}'.ljust(1_000_000))
        (run / "embeddings").hardlink_to(shared)
    assert corners.seeds(Bench(tmp_path, tmp_path, 1, 1, "cpu", cpu_time=False)).note == "8/4 MB (2.00)"
