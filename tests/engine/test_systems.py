"""What differs between systems: Slurm's signals, sandboxes and Windows."""

import os
import signal
import subprocess
import sys

import pytest
import torch

from baselines import workflows
from baselines.engine.hardware import KERNEL_CACHES
from baselines.engine.signals import StopRequest
from baselines.workflows.training import provenance
from tests import runs

TERM, REQUEUE = signal.SIGTERM, signal.SIGUSR2


@pytest.fixture
def requeued():
    """Stand in for submitit, whose handler of SIGUSR2 puts the job back in the queue."""
    calls = []
    before = signal.signal(REQUEUE, lambda *_: calls.append(True))
    yield calls
    signal.signal(REQUEUE, before)


@pytest.mark.parametrize("numbers", [[REQUEUE, TERM], [TERM, REQUEUE], [TERM]])
def test_the_first_signal_counts_and_a_requeue_is_passed_on_afterwards(numbers, requeued):
    with StopRequest() as stop:
        for number in numbers:
            signal.raise_signal(number)
        assert requeued == []
    assert (stop.signal_number, len(requeued)) == (numbers[0], numbers.count(REQUEUE))


def test_a_requeue_is_passed_on_from_work_that_stops_at_once(requeued):
    with pytest.raises(workflows.Interrupted), StopRequest() as stop, stop.at_once():
        signal.raise_signal(REQUEUE)
    assert requeued == [True]


@pytest.mark.parametrize("status", ["Name:\tpython\nVmRSS:\t1 kB\n", None], ids=["gVisor", "no /proc"])
def test_peak_memory_is_recorded_without_vmhwm(status, monkeypatch, tmp_path):
    monkeypatch.setattr(provenance, "PROCESS_STATUS", file := tmp_path / "status")
    if status:
        file.write_text(status)
    run = workflows.train(task="ner", baseline="no_entities", dataset="sample")
    assert 50 < runs.record(run)["cost"]["peak_memory_mb"] < 50_000


def test_a_closed_pipe_ends_quietly_where_there_is_no_sigpipe():
    program = "import signal; del signal.SIGPIPE; from baselines.cli import main; main()"
    line = [
        sys.executable,
        "-u",
        "-c",
        program,
        "predict",
        "task=ner",
        "baseline=no_entities",
        "dataset=sample",
    ]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


MANY_LENGTHS = """
import sys, torch
from baselines.engine.runtime import Runtime
Runtime("cpu", "fp32", alone=sys.argv[1] == "load")
for length in 2 * [*range(100, 140)]:
    torch.conv1d(torch.ones(4, 8, length), torch.ones(8, 8, 3))
"""


@pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="This torch has no oneDNN.")
@pytest.mark.parametrize(
    ("verb", "named", "built"),
    [("train", {}, 80), ("train", dict.fromkeys(KERNEL_CACHES, "1024"), 40), ("load", {}, 40)],
)
def test_a_command_drops_the_kernels_of_old_shapes(verb, named, built):
    inherited = {name: value for name, value in os.environ.items() if name not in KERNEL_CACHES}
    environment = inherited | named | {"ONEDNN_VERBOSE": "profile_create"}
    log = subprocess.check_output([sys.executable, "-c", MANY_LENGTHS, verb], env=environment, text=True)
    assert log.count("create:cache_miss,cpu,convolution") == built
