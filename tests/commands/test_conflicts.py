"""No setting or output may silently undo another."""

import gzip
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from baselines import workflows
from baselines.config.composition import configure
from tests import tiny


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("evaluate task=ner gold=a.jsonl split=test", "gold= and split= both name the data"),
        ("predict task=ner input=a.txt dataset.path=copy", "input= and dataset.path= both name the data"),
        ("train experiment=ner-sample baseline=slovnet", "does not use baseline=slovnet"),
        ("train task=ner baseline=adagram", "belongs to task=wsi"),
        ("train task=wsi dataset=factru", "belongs to task=ner"),
        ("train task=ner dataset=null", "leaves no dataset"),
        ("train task=ner baseline.freeze_embeddings=no", "true or false"),
    ],
)
def test_settings_that_clash_are_refused(arguments, message, refusal):
    assert message in refusal(*arguments.split())


def test_an_experiments_revision_does_not_follow_another_model():
    assert configure("train", ["experiment=ner-sample"], {})["baseline"]["revision"]
    assert not configure("train", ["experiment=ner-sample", "baseline.model=other"], {})["baseline"][
        "revision"
    ]


def test_a_run_keeps_its_own_model(ner_run, refusal):
    assert "The run has baseline.model=" in refusal("predict", f"run={ner_run}", "baseline.model=other")


def test_a_model_without_tokenizer_files_is_refused(ner_settings, bert, refusal):
    shutil.copytree(bert, "bare", ignore=shutil.ignore_patterns("tokenizer*", "vocab*"))
    assert "no tokenizer files" in refusal("train", *ner_settings, "baseline.model=./bare")


def test_an_output_never_replaces_a_part_of_the_run(ner_run, names_file, refusal):
    for output in (ner_run / "run.json", ner_run / "model/config.json", names_file):
        assert "would overwrite" in refusal("predict", f"run={ner_run}", "dataset=sample", f"output={output}")


def test_an_output_goes_through_a_link_and_is_compressed_by_its_name(ner_run, refusal):
    Path("link.jsonl.gz").symlink_to("real.jsonl.gz")
    workflows.predict(run=ner_run, dataset="sample", output="link.jsonl.gz")
    assert (
        len([json.loads(line) for line in gzip.decompress(Path("real.jsonl.gz").read_bytes()).splitlines()])
        == 20
    )
    os.mkfifo("pipe")
    assert "a device or a pipe" in refusal("predict", f"run={ner_run}", "dataset=sample", "output=pipe")


def test_gold_files_of_one_name_keep_their_own_scores(ner_run):
    for size in (2, 3):
        Path(str(size)).mkdir()
        workflows.evaluate(
            run=ner_run, gold=tiny.write_jsonl(Path(f"{size}/twin.jsonl"), tiny.name_records()[:size])
        )
    assert len(list(ner_run.glob("eval/file-twin-*"))) == 2


def test_half_a_character_is_refused_with_its_line(ner_run, refusal):
    Path("cut.jsonl").write_text('{"text": "a"}\n{"text": "\\ud83d"}')
    assert "line 2" in refusal("predict", f"run={ner_run}", "input=cut.jsonl")


TRIVIAL = ["predict", "task=ner", "baseline=no_entities", "dataset=sample", "output=out.jsonl"]


def test_an_output_keeps_its_mode_and_a_protected_one_is_refused(command, refusal):
    (output := Path("out.jsonl")).touch(0o600)
    command(*TRIVIAL)
    assert (output.stat().st_mode & 0o777, len(tiny.read_jsonl(output))) == (0o600, 20)
    output.write_text("mine")
    output.chmod(0o444)
    assert "write-protected" in refusal(*TRIVIAL)
    assert output.read_text() == "mine"


def test_sigterm_in_prediction_leaves_nothing_behind():
    stop = "NoEntities.predict = lambda *_, **__: signal.raise_signal(signal.SIGTERM)"
    program = f"import signal; from baselines.ner.models.no_entities import NoEntities; {stop}"
    done = subprocess.run(
        [sys.executable, "-c", f"{program}; from baselines.cli import main; main()", *TRIVIAL]
    )
    assert (done.returncode, os.listdir()) == (143, [])


def test_fine_tuning_does_not_guess_its_data(cnn_run, refusal):
    assert "Name the data to fine-tune on" in refusal("train", f"init_from={cnn_run}")
