import gc
import os

# Set before any library reads them: tests reach no network, and tiny models run best on one thread.
os.environ.update(
    HF_HUB_OFFLINE="1", WANDB_MODE="offline", WANDB_ERROR_REPORTING="false", OMP_NUM_THREADS="1"
)

import signal
from pathlib import Path

import pytest

from baselines import cli, workflows
from tests import tiny

gc.set_threshold(50_000)  # as the command line does

FIXTURES = [
    f"tests.{file.parent.name}.fixtures" for file in sorted(Path(__file__).parent.glob("*/fixtures.py"))
]
pytest_plugins = ["tests.cases", "tests.devices", "tests.hub", *FIXTURES]
MODEL_FIXTURES = {"bert", "case", "hub", "judges", "stored"}  # and each task's own *_encoder


def pytest_collection_modifyitems(items):
    """`make test-quick` leaves out the tests that need a model, and those that are marked slow."""
    for item in items:
        if any(name in MODEL_FIXTURES or name.endswith("_encoder") for name in item.fixturenames):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Encoded corpora must not pile up in the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def bert(tmp_path_factory):
    return tiny.bert(tmp_path_factory.mktemp("bert"))


@pytest.fixture(scope="session")
def names_file(tmp_path_factory):
    return tiny.write_jsonl(tmp_path_factory.mktemp("data") / "names.jsonl", tiny.name_records())


@pytest.fixture(scope="session")
def ner_settings(bert, names_file):
    """Overrides with which the tiny encoder learns the tiny set."""
    return [
        *("task=ner", f"train_file={names_file}", f"dev_file={names_file}", f"baseline.model={bert}"),
        *("baseline.window=32", "baseline.context=8", "baseline.freeze_embeddings=false"),
        *("trainer.max_steps=60", "trainer.learning_rate=5e-3", "device=cpu", "precision=fp32"),
        "trainer.eval_every_steps=20",
    ]


@pytest.fixture(scope="session")
def ner_run(tmp_path_factory, ner_settings):
    """A finished run that tests share. Copy it before you damage it."""
    return workflows.train(*ner_settings, run_dir=tmp_path_factory.mktemp("runs") / "ner")


@pytest.fixture(scope="session")
def cnn_settings(names_file):
    return [
        *("task=ner", "baseline=cnn_tagger", f"train_file={names_file}", f"dev_file={names_file}"),
        *("baseline.size=16", "trainer.max_steps=25", "trainer.learning_rate=2e-2"),
        *("trainer.eval_every_steps=25", "device=cpu", "precision=fp32"),
    ]


@pytest.fixture(scope="session")
def cnn_run(tmp_path_factory, cnn_settings):
    return workflows.train(*cnn_settings, run_dir=tmp_path_factory.mktemp("runs") / "cnn")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def stop_at(monkeypatch):
    """Make this process get SIGTERM when the loop logs one of the given steps."""
    from baselines.engine.tracking import Tracker

    steps, log = set(), Tracker.log

    def log_and_signal(self, step, values):
        log(self, step, values)
        if step in steps:
            signal.raise_signal(signal.SIGTERM)

    monkeypatch.setattr(Tracker, "log", log_and_signal)
    return steps.update


@pytest.fixture
def command(capsys):
    """Run a command line that must succeed, and give what it printed."""

    def run(*arguments):
        capsys.readouterr()
        cli.main(argv=list(map(str, arguments)))
        return capsys.readouterr().out

    return run


@pytest.fixture
def refusal(command, capsys):
    """Run a command line that must be refused, and give its message."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            command(*arguments)
        assert stop.value.code == 2
        return capsys.readouterr().err

    return run
