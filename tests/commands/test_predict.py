import json
import shutil

import pytest

from baselines import workflows
from tests import tiny

TEXT = "Чехов живёт в Туле и любит Газпром."


@pytest.fixture
def texts(tmp_path):
    folder = tmp_path / "texts"
    folder.mkdir()
    (folder / "book_1.txt").write_text(TEXT, encoding="utf-8")
    (folder / "book_2.TXT").write_text("")
    return folder


def test_without_output_tagged_text_is_printed(command, ner_run, texts):
    printed = command("predict", f"run={ner_run}", f"input={texts}/book_1.txt")
    assert printed == "[Чехов PER] живёт в [Туле LOC] и любит [Газпром ORG].\n"


def test_factru_submission(command, ner_run, texts, tmp_path):
    command("predict", f"run={ner_run}", f"input={texts}", "format=factru", "output=answer")
    assert {file.name: file.read_text() for file in (tmp_path / "answer").iterdir()} == {
        "book_1.task1": "per 0 5\nloc 14 4\norg 27 7\n",
        "book_2.task1": "",
    }


def test_written_predictions_score_as_the_run_does(ner_run):
    data = ["dataset=sample", "split=test"]
    workflows.predict(*data, run=ner_run, output="mine.jsonl")
    report = workflows.evaluate(*data, run=ner_run)
    assert workflows.evaluate(*data, task="ner", predictions="mine.jsonl") == report
    assert json.loads((ner_run / "eval/sample-test/scores.json").read_text()) == report


def test_inputs_need_no_ids_and_their_gold_is_not_read(ner_run, tmp_path):
    tiny.write_jsonl(tmp_path / "in.jsonl", [{"text": TEXT, "spans": "ignored"}, {"text": ""}])
    predictions = workflows.predict(run=ner_run, input="in.jsonl")
    assert {id: len(spans) for id, spans in predictions.items()} == {"1": 3, "2": 0}


def test_the_output_never_replaces_the_input(refusal, ner_run, texts):
    path = texts / "book_1.txt"
    assert "would overwrite" in refusal("predict", f"run={ner_run}", f"input={path}", f"output={path}")
    assert path.read_text(encoding="utf-8") == TEXT


def test_scores_on_training_data_come_with_a_warning(ner_run, names_file, caplog):
    workflows.evaluate(run=ner_run, dataset="sample")
    assert "optimistic" not in caplog.text
    workflows.evaluate(run=ner_run, gold=names_file)
    assert "optimistic" in caplog.text


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("run.json", '{"format_version": 99}', "Upgrade"),
        ("run.json", "{", "run.json is damaged"),
        ("config.yaml", "", "config.yaml is damaged"),
        ("model/model.safetensors", "", "Could not load the model"),
    ],
)
def test_a_run_that_cannot_be_read_is_refused(name, text, message, refusal, ner_run, texts, tmp_path):
    (shutil.copytree(ner_run, tmp_path / "copy") / name).write_text(text)
    assert message in refusal("predict", "run=copy", f"input={texts}")
