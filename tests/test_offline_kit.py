import subprocess
import sys
import time
from pathlib import Path

import pytest

from benchmarks import offline_kit, offline_run


def test_the_kit_takes_only_what_the_machine_lacks_or_has_too_old(tmp_path):
    listed = tmp_path / "has.txt"
    listed.write_bytes(
        b"\xef\xbb\xbftorch==2.11.0+cu130\r\n# a note\r\n\r\nPyYAML==6.0.1\r\nnumba==0.5\r\nregex\r\n"
    )
    installed = offline_kit.read_versions(listed)
    needed = {"torch": "2.11.0", "pyyaml": "6.0.1", "numba": "0.68.1", "regex": "2026.1", "razdel": "0.5.0"}
    assert offline_kit.lacking(needed, installed) == {"numba": "0.68.1", "razdel": "0.5.0"}


@pytest.mark.parametrize(
    ("installed", "message"), [({}, "has no torch"), ({"torch": "2.4.0"}, "newer image")]
)
def test_the_kit_never_brings_torch(installed, message):
    with pytest.raises(SystemExit, match=message):
        offline_kit.requirements(installed)


def test_a_step_that_hangs_or_fails_loses_no_figure(monkeypatch, tmp_path):
    programs = {
        "machine": "print('a card')",
        "tests": "import subprocess; print('half'); subprocess.run(['sleep', '60'])",
        "training": "print(1 / 0)",
        "memory": "import os; print('offline', os.environ['HF_HUB_OFFLINE'])",
    }
    monkeypatch.setattr(
        offline_run, "steps", lambda _: {n: [sys.executable, "-c", p] for n, p in programs.items()}
    )
    monkeypatch.setattr(offline_run, "KIT", tmp_path / "kit.tar.gz")
    monkeypatch.setattr(sys, "argv", ["offline_run", "--seconds", "5", "--figures", "figures.txt"])
    started = time.monotonic()
    with pytest.raises(SystemExit, match="True"):
        offline_run.main()
    assert time.monotonic() - started < 30
    figures = Path("figures.txt").read_text()
    for part in ("a card", "half\n== tests: OUT OF TIME", "training: FAILED", "offline 1\n== memory: ok"):
        assert part in figures


@pytest.mark.slow
def test_the_tests_can_be_collected_without_the_packages_that_a_kit_may_leave_out():
    hidden = "import sys; sys.modules.update(wandb=None, wordfreq=None); import tests.cases"
    subprocess.run([sys.executable, "-c", hidden], cwd=offline_run.ROOT, check=True)
