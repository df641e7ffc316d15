import json

import pytest

from baselines import workflows
from tests.tiny import record, write_jsonl

GOLD = [
    record("a", ("Анна Ахматова", "PER"), " жила в ", ("Царском Селе", "LOC"), "."),
    record("b", ("Чехов", "PER"), " уехал."),
]
RIGHT = [{"id": gold["id"], "spans": gold["spans"]} for gold in GOLD]


@pytest.fixture
def arguments(tmp_path):
    def write(predictions, gold=GOLD):
        write_jsonl(tmp_path / "gold.jsonl", gold)
        write_jsonl(tmp_path / "mine.jsonl", predictions)
        return "task=ner", "gold=gold.jsonl", "predictions=mine.jsonl"

    return write


def test_scores_worked_out_on_paper(arguments):
    predictions = [
        {"id": "b", "spans": [[0, 5, "PER"], [6, 11, "LOC"]]},
        {"id": "a", "spans": [[0, 4, "PER"]]},
    ]
    per = 2 * 2 / (3 + 2)
    assert workflows.evaluate(*arguments(predictions))["scores"] == pytest.approx(
        {"f1": per / 2, "f1_loc": 0, "f1_per": per, "span_f1": 2 * 1 / (3 + 3)}
    )


def test_order_repeats_and_letter_case_do_not_matter(arguments):
    untidy = [{"ID": "a", "Spans": [[21, 33, "loc"], [0, 13, "Per"], [21, 33, "loc"]]}, RIGHT[1]]
    assert workflows.evaluate(*arguments(untidy, GOLD[::-1])) == workflows.evaluate(*arguments(RIGHT))


def test_a_span_that_cuts_a_token_is_dropped_with_a_warning(arguments, caplog):
    scores = workflows.evaluate(*arguments([RIGHT[0], {"id": "b", "spans": [[0, 3, "PER"]]}]))["scores"]
    assert scores["f1_per"] == pytest.approx(0.8)
    assert "1 predicted spans" in caplog.text


def test_the_signature_names_the_gold(arguments):
    whole = workflows.evaluate(*arguments(RIGHT))["signature"]
    assert whole.startswith("ner|naeval-token-f1|razdel:0.5.0|gold:")
    assert whole != workflows.evaluate(*arguments(RIGHT[:1], GOLD[:1]))["signature"]


def test_scores_are_printed_and_written(arguments, command, tmp_path):
    assert "f1_per   1.0000" in command("evaluate", *arguments(RIGHT), "output=new/scores.json")
    report = json.loads((tmp_path / "new/scores.json").read_text())
    assert list(report) == ["task", "signature", "scores"]
    assert report["scores"] == {"f1": 1, "f1_loc": 1, "f1_per": 1, "span_f1": 1}


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (None, "mine.jsonl: missing predictions for 1 of the inputs: 'b'"),
        ({"id": "a", "spans": []}, "mine.jsonl, line 2: the id 'a' is repeated"),
        ({"id": "c", "spans": []}, "mine.jsonl, line 2: unknown id 'c'"),
        ({"id": None, "spans": []}, 'line 2: "id" is null'),
        ({"id": "b"}, 'line 2: no "spans" list'),
        ({"id": "b", "spans": [[0, 99, "PER"]]}, "line 2: the span 0-99 is empty or outside its text of 12"),
        ({"id": "b", "spans": [[-1, 5, "PER"]]}, "line 2: the span -1-5"),
        ({"id": "b", "spans": [[0, 5, "PER"], [4, 11, "LOC"]]}, "overlap"),
        ({"id": "b", "spans": [{"start": 0, "end": 5, "type": "PER"}]}, "is not a span"),
        ({"id": "b", "text": "Чехов  уехал.", "spans": []}, "differs from the input's"),
        (["b"], "line 2: not a JSON object"),
    ],
)
def test_bad_predictions_are_refused(second, message, arguments, refusal, tmp_path):
    predictions = [RIGHT[0], second] if second else RIGHT[:1]
    assert message in refusal("evaluate", *arguments(predictions), "output=scores.json")
    assert not (tmp_path / "scores.json").exists()


def test_gold_without_spans_is_refused(arguments, refusal):
    assert "no spans to score" in refusal("evaluate", *arguments(RIGHT, [g | {"spans": []} for g in GOLD]))
