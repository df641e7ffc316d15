"""A sweep ends with a ranked table, and Optuna searches in the score's own direction."""

import re
import shlex
from pathlib import Path

import pytest

from baselines.config import search
from tests import runs

SEGMENTER = ("task=segmentation", "baseline=boundary_classifier", "dataset=sample", "baseline.folds=0")
SEARCH = ("train", "-m", "hydra/sweeper=optuna", "hydra.sweeper.sampler.n_startup_trials=4")
SENSES = ("task=wsi", "dataset=sample", "baseline=random")


def table(printed):
    """Give the rows under the last header, as lists of cells."""
    rows = re.split(r"^---.*\n", printed, flags=re.MULTILINE)[-1].splitlines()
    return [row.split() for row in rows if row.endswith(("done", "failed"))]


@pytest.mark.parametrize(("score", "best"), [("sentence_f1", max), ("sentence_errors", min)])
def test_a_search_finds_the_better_region(score, best, command):
    """The classifier learns under a weak penalty, and under a strong one stays as it began."""
    pytest.importorskip("optuna")
    space = ["baseline.l2=tag(log,interval(1e-3,1e7))", "hydra.sweeper.n_trials=10", "run_dir=search"]
    printed = command(*SEARCH, *SEGMENTER, f"trainer.select_by={score}", *space)
    rows = [(int(job), float(value), float(l2)) for job, value, l2, *_ in table(printed)]
    values = [value for _, value, _ in rows]
    assert values == sorted(values, reverse=best is max) and values[0] != values[-1]
    assert rows[0][2] < 100 < rows[-1][2]
    assert sum(l2 < 100 for job, _, l2 in rows if job >= 4) >= 5  # of the 6 that it chose

    repeated = shlex.split(printed.splitlines()[-1])[1:]
    command(*repeated, "run_dir=again")
    assert runs.record(Path("again"))["dev"] == runs.record(Path(f"search/{rows[0][0]}"))["dev"]


def test_a_failed_trial_stops_no_other(command, refusal):
    pytest.importorskip("optuna")
    own = [*SEARCH, *SENSES, "trainer.dev_fraction=0.5", "hydra.sweeper.n_trials=5", "hydra.sweeper.n_jobs=2"]
    rows = table(command(*own, "baseline.senses=0,2"))
    assert sorted(row[0] for row in rows) == list("01234")
    assert (rows[0][-1], rows[-1][-1]) == ("done", "failed")
    assert "baseline.senses is" in refusal(*own, "baseline.senses=range(-3,0)")


def test_a_grid_ends_with_its_table_even_if_a_job_fails(command, capsys):
    with pytest.raises(SystemExit, match="2"):
        command("evaluate", "-m", *SENSES[:2], "split=train", "baseline=nothing,random,one_cluster")
    printed = capsys.readouterr().out
    (_, first, name, _), (_, second, *_), failed = table(printed)
    assert float(first) > float(second) and failed == ["0", "nothing", "failed"]
    assert "its score is optimistic" in printed
    assert printed.endswith(f"baselines evaluate task=wsi dataset=sample split=train baseline={name}\n")


def test_scores_on_different_data_are_not_ranked(command):
    printed = command(
        "evaluate", "-m", "task=ner", "baseline=no_entities", "dataset=sample", "split=dev,test"
    )
    assert len(table(printed)) == 2 and printed.endswith("so none is the best.\n")


def test_a_run_that_has_learned_the_gold_does_not_win(cnn_run, names_file, command):
    command("train", "task=ner", "baseline=no_entities", "dataset=sample", "run_dir=fair")
    printed = command("evaluate", "-m", f"run=fair,{cnn_run}", f"gold={names_file}")
    assert printed.count("trained on this data") == 1 and printed.endswith("so none is the best.\n")


def test_a_sweep_ranks_folds_by_their_pooled_score(command):
    printed = command("train", "-m", *SENSES, "folds=2", "baseline.senses=1,2", "run_dir=grid")
    pooled = re.findall(r"out-of-fold ari +(\S+)", printed)
    assert [row[1] for row in table(printed)] == sorted(pooled, key=float, reverse=True) != []


def test_a_mistake_in_a_search_is_refused(refusal, monkeypatch):
    pytest.importorskip("optuna")
    senses = "baseline.senses=int(interval(1,3))"
    assert "add hydra/sweeper=optuna" in refusal("train", "-m", *SENSES, senses)
    assert "Name the values to search" in refusal(*SEARCH, *SENSES)
    assert "A search needs a score" in refusal(*SEARCH, *SENSES, senses)
    assert "Add -m" in refusal("train", "hydra/sweeper=optuna", *SENSES, senses)
    assert "is for a search" in refusal("train", "-m", *SENSES, "seed=1,2", "hydra.sweeper.n_trials=2")
    assert "finite bounds" in refusal(*SEARCH, *SENSES, "seed=interval(0,inf)")
    assert "must rise" in refusal(*SEARCH, *SENSES, "seed=tag(log,interval(0,3))")
    assert "'hydra.sweeper.n_trials'?" in refusal(*SEARCH, *SENSES, senses, "hydra.sweeper.ntrials=2")
    monkeypatch.setattr(search, "find_spec", lambda name: None)
    assert "pip install '.[optuna]'" in refusal(*SEARCH, *SENSES, senses)
