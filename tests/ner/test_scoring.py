import json
import random
from pathlib import Path

import pytest
from seqeval.metrics import classification_report

from baselines import workflows
from baselines.core.evaluation import Evaluation
from baselines.core.interfaces import Examples
from baselines.ner.spans import NAEVAL, Document, Span
from baselines.ner.task import NerTask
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


def evaluation(text, gold, predicted, rules=""):
    examples = Examples([Document("1", text)], {"1": tuple(map(Span._make, gold))}, rules=rules)
    return Evaluation(NerTask("ner"), examples, {"1": tuple(map(Span._make, predicted))})


def some(scores, names):
    return [scores[name] for name in names.split()]


def test_scores_worked_out_on_paper(arguments):
    predictions = [
        {"id": "b", "spans": [[0, 5, "PER"], [6, 11, "LOC"]]},
        {"id": "a", "spans": [[0, 4, "PER"]]},
    ]
    per = 2 * 2 / (3 + 2)
    wanted = {"f1": per / 2, "f1_loc": 0, "f1_per": per, "span_f1": 2 * 1 / (3 + 3)}
    wanted |= {"precision": 1 / 2, "recall": 1 / 3, "span_precision": 1 / 3, "span_recall": 1 / 3}
    wanted |= {"precision_loc": 0, "recall_loc": 0, "support_loc": 2}
    wanted |= {"precision_per": 1, "recall_per": 2 / 3, "support_per": 3}
    wanted |= {"span_precision_loc": 0, "span_recall_loc": 0, "span_f1_loc": 0, "span_support_loc": 1}
    wanted |= {"span_precision_per": 0.5, "span_recall_per": 0.5, "span_f1_per": 0.5, "span_support_per": 2}
    scores = workflows.evaluate(*arguments(predictions))["scores"]
    assert scores == pytest.approx(wanted)
    assert list(scores) == list(wanted)
    assert {name for name, score in scores.items() if isinstance(score, int)} == {
        name for name in wanted if "support" in name
    }


@pytest.mark.parametrize("seed", range(20))
def test_span_scores_are_seqevals(seed):
    """Its default mode is conlleval's. The tags are drawn freely, so many sequences are ill-formed."""
    draw = random.Random(seed)
    words = ["London", "-", "based", "London-based", "U.S.", "北", "京", "т.е.", "3.5", "don't", "(", "?!"]
    prefixes, types = draw.choice(["BI", "BIES"]), ["PER", "LOC", "WORK-OF-ART", "MISC"]
    tags = [f"{prefix}-{type}" for type in types for prefix in prefixes]
    outside = ["O"] * len(tags)
    known = tags[: -len(prefixes)]  # only the predictions have MISC
    gold = [draw.choices(known + outside, k=draw.randint(2, 12)) for _ in range(30)]
    predicted = [[draw.choice(tags + outside) if draw.random() < 0.3 else tag for tag in s] for s in gold]
    tokens = [draw.choices(words, k=len(sentence)) for sentence in gold]
    for name, side in (("gold.conll", gold), ("mine.conll", predicted)):
        lines = (map("{}\t{}\n".format, *sentence) for sentence in zip(tokens, side, strict=True))
        Path(name).write_text("\n".join(map("".join, lines)), encoding="utf-8")

    task = NerTask("ner")
    examples = task.read_examples(Path("gold.conll"))
    scores = Evaluation(task, examples, task.read_predictions(Path("mine.conll"), examples.inputs)).scores
    theirs = classification_report(gold, predicted, output_dict=True, zero_division=0)
    for key, ending in {"micro avg": "", **{type: f"_{type.lower()}" for type in types}}.items():
        ours = some(scores, f"span_precision{ending} span_recall{ending} span_f1{ending}")
        assert ours == pytest.approx(some(theirs[key], "precision recall f1-score"))
    assert [scores[f"span_support_{type.lower()}"] for type in types] == [theirs[t]["support"] for t in types]


def test_a_type_that_the_gold_lacks_costs_except_by_naevals_rules():
    gold = [(0, 3, "PER"), (6, 11, "LOC")]
    spans = "Зоя в Твери: Кубок в среду", gold, [*gold, (13, 18, "MISC"), (21, 26, "ORG")]
    own, naevals = evaluation(*spans), evaluation(*spans, NAEVAL)
    assert some(own.scores, "span_f1 span_precision span_support_misc f1") == pytest.approx(
        [2 / 3, 0.5, 0, 1]
    )
    assert some(naevals.scores, "span_f1 span_precision f1") == [1, 1, 1]
    assert naevals.signature.startswith("ner|naeval-token-f1|razdel:0.5.0|gold:")
    assert naevals.signature != own.signature == evaluation(spans[0], gold, gold).signature


@pytest.mark.parametrize(
    ("text", "gold", "predicted", "wanted"),
    [
        ("A London-based firm in Paris", [(2, 8), (23, 28)], [(23, 28)], [1, 0.5, 1, 0.5, 2]),
        ("A London-based firm", [(2, 8)], [(2, 14)], [0, 0, 0.5, 1, 1]),
        ("我在北京大学读书。", [(2, 6)], [(2, 6)], [1, 1, 1, 1, 4]),
        ("我在北京大学读书。", [(2, 6)], [(2, 4)], [0, 0, 1, 0.5, 4]),
        ("我在北京大学读书。", [(2, 6)], [(0, 9)], [0, 0, 4 / 9, 1, 4]),
        ("Тверь и Тула", [(0, 5), (8, 12)], [(0, 3), (8, 12)], [0.5, 0.5, 0.5, 0.5, 2]),
    ],
)
def test_a_span_inside_one_of_razdels_tokens_counts(text, gold, predicted, wanted):
    scores = evaluation(text, *([(*bounds, "LOC") for bounds in side] for side in (gold, predicted))).scores
    assert some(scores, "span_precision span_recall precision recall support_loc") == pytest.approx(wanted)


def test_the_confusion_table_pairs_spans_by_their_offsets():
    gold = [(0, 1, "PER"), (2, 3, "PER"), (4, 5, "LOC"), (6, 9, "LOC")]
    predicted = [(0, 1, "per"), (2, 3, "ORG"), (6, 7, "LOC")]
    rows = evaluation("a b c d e", gold, predicted).rows
    *_, confusion = NerTask("ner").metric.breakdowns(rows.values())
    assert confusion.columns == ["Gold", "LOC", "ORG", "PER", "missed"]
    assert confusion.rows == [["LOC", 0, 0, 0, 2], ["PER", 0, 1, 1, 0], ["spurious", 1, 0, 0, ""]]


def test_order_repeats_and_letter_case_do_not_matter(arguments):
    untidy = [{"ID": "a", "Spans": [[21, 33, "loc"], [0, 13, "Per"], [21, 33, "loc"]]}, RIGHT[1]]
    assert workflows.evaluate(*arguments(untidy, GOLD[::-1])) == workflows.evaluate(*arguments(RIGHT))


def test_by_naevals_rules_a_span_that_cuts_a_token_is_dropped_with_a_warning(caplog):
    scores = evaluation(
        "Тверь и Тула", [(0, 5, "LOC"), (8, 12, "LOC")], [(0, 3, "LOC"), (8, 12, "LOC")], NAEVAL
    ).scores
    assert some(scores, "precision recall span_precision span_recall") == [1, 0.5, 1, 0.5]
    assert "1 predicted spans" in caplog.text


def test_the_signature_names_the_gold(arguments):
    whole = workflows.evaluate(*arguments(RIGHT))["signature"]
    assert whole.startswith("ner|token-f1|spans:all+nested|razdel:0.5.0|gold:")
    assert whole != workflows.evaluate(*arguments(RIGHT[:1], GOLD[:1]))["signature"]


def test_scores_are_printed_and_written(arguments, command, tmp_path):
    printed = command("evaluate", *arguments(RIGHT), "output=new/scores.json")
    assert ["f1_per", "1.0000"] in [line.split() for line in printed.splitlines()]
    report = json.loads((tmp_path / "new/scores.json").read_text())
    assert list(report) == ["task", "signature", "scores"]
    assert list(report["scores"].items())[:4] == [("f1", 1), ("f1_loc", 1), ("f1_per", 1), ("span_f1", 1)]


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
        ({"id": "b", "spans": [{"start": 0, "type": "PER"}]}, "is not a span"),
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
