import pytest
import wandb

from baselines import workflows
from tests import runs


@pytest.fixture
def settings(ner_settings):
    return [*ner_settings, "trainer.max_steps=4", "tracker=wandb"]


def test_wandb_mirrors_the_record_of_each_job(settings, command, monkeypatch, tmp_path):
    mirrored, log = {}, wandb.Run.log

    def note(self, values, step):
        mirrored.setdefault(self.id, []).append({"step": step, **values})
        log(self, values, step=step)

    monkeypatch.setattr(wandb.Run, "log", note)
    command("train", "-m", *settings, "seed=1,2", "run_dir=sweep")
    jobs = list((tmp_path / "sweep").iterdir())
    assert mirrored == {runs.record(job)["id"]: runs.metrics(job) for job in jobs}
    assert [len(list(job.glob("wandb/offline-run-*/*.wandb"))) for job in jobs] == [1, 1]


def test_training_outlives_a_failing_wandb(settings, monkeypatch, caplog):
    def fail(**_):
        raise wandb.errors.CommError("no answer")

    monkeypatch.setattr(wandb, "init", fail)
    assert len(runs.metrics(workflows.train(*settings))) == 4
    assert "wandb failed (no answer)" in caplog.text
