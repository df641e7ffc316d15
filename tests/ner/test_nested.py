"""Spans that nest, cross or share their offsets are kept, scored and written."""

from pathlib import Path

import pytest

from baselines import workflows
from baselines.core.errors import UserError
from baselines.core.evaluation import Evaluation
from baselines.core.interfaces import Examples
from baselines.ner.models.cnn_tagger.baseline import CnnTagger
from baselines.ner.spans import NAEVAL, Document, Span
from tests.ner.reading import TASK, gold, predicted, write

TEXT = "Мэр Москвы посетил Московский университет имени Ломоносова."
OUTER = [(0, 10, "JOB"), (19, 58, "ORG")]
SPANS = tuple(map(Span._make, [OUTER[0], (4, 10, "CITY"), OUTER[1], (19, 29, "CITY"), (48, 58, "PER")]))
# One of the outer span's own type, a second type on one span, and one that crosses.
HARD = tuple(map(Span._make, [*SPANS[:2], (4, 10, "STATE"), OUTER[1], (19, 41, "ORG"), (30, 47, "X")]))
DOCUMENT = Document("1", TEXT)


def saved(name, spans):
    return write(name, [{"id": "1", "text": TEXT, "spans": spans}])


def test_every_gold_span_counts():
    files = {"gold": saved("gold.jsonl", SPANS), "predictions": saved("mine.jsonl", OUTER)}
    scores = workflows.evaluate(task="ner", **files)["scores"]
    assert (scores["span_recall"], scores["span_precision"], scores["f1_city"]) == (0.4, 1, 0)


def test_two_types_on_one_span_are_both_in_the_confusion_table():
    given = (Span(4, 10, "CITY"), Span(4, 10, "PER"))
    rows = Evaluation(TASK, Examples([DOCUMENT], {"1": HARD[1:3]}), {"1": given}).rows
    assert {key for key in rows["1"] if key.endswith("/pairs")} == {"city>city/pairs", "state>per/pairs"}


def test_naevals_rules_still_flatten_predictions():
    examples = Examples([DOCUMENT], {"1": (SPANS[1], SPANS[2])}, rules=NAEVAL)
    assert Evaluation(TASK, examples, {"1": SPANS}).scores["span_recall"] == 0.5


@pytest.mark.parametrize("format", ["jsonl", "label_studio"])
def test_a_submission_has_every_span(format):
    path = saved("gold.jsonl", HARD)
    assert workflows.validate(task="ner", input=path, predictions=path) == []
    packed = workflows.pack(task="ner", input=path, predictions=path, format=format)
    assert TASK.read_predictions(packed, [DOCUMENT]) == {"1": HARD}


def test_a_split_has_every_span():
    records = [{"text": f"{TEXT} {word * 40}", "spans": HARD} for word in "абвгдежзик"]
    workflows.inspect(task="ner", gold=write("gold.jsonl", records), split_dir="parts", near=None)
    parts = [TASK.read_examples(path) for path in Path("parts").glob("*.jsonl") if "inputs" not in path.name]
    assert [spans for part in parts for spans in part.gold.values()] == [HARD] * 10


def test_conll_refuses_overlapping_spans():
    with pytest.raises(UserError, match=r"overlap.*format=jsonl"):
        TASK.write_stream(Path("a.conll"), [(DOCUMENT, SPANS)], "conll")
    assert not Path("a.conll").exists()


def test_conll_gets_the_outermost_spans_on_request():
    path = saved("gold.jsonl", SPANS)
    packed = workflows.pack(task="ner", input=path, predictions=path, format="conll_flat")
    assert TASK.read_predictions(packed, [DOCUMENT]) == {"1": tuple(OUTER)}


def test_brat_holds_every_span_and_replaces_no_corrections():
    broken = Document("2026/b", TEXT.replace("Мэр ", "Мэр\n"))
    TASK.write_stream(folder := Path("brat"), [(DOCUMENT, HARD), (broken, HARD)], "brat")
    read = TASK.read_examples(folder)
    assert (read.inputs, read.gold) == ([DOCUMENT, broken], {"1": HARD, "2026/b": HARD})
    assert "T1\tJOB 0 3;4 10\tМэр Москвы\n" in (folder / "2026/b.ann").read_text(encoding="utf-8")
    with pytest.raises(UserError, match="not empty"):
        TASK.write_stream(folder, [(DOCUMENT, ())], "brat")


@pytest.mark.parametrize(("id", "type"), [("../a", "X"), ("a//b", "X"), (".a", "X"), ("a", "City name")])
def test_brat_refuses_an_id_or_a_type_that_it_cannot_hold(id, type):
    with pytest.raises(UserError, match="format=jsonl"):
        TASK.write_stream(Path("brat"), [(Document(id, TEXT), (Span(0, 3, type),))], "brat")
    assert not list(Path().rglob("*.txt"))


def test_a_report_has_the_recall_of_outer_and_inner_spans():
    files = [saved("mine.jsonl", [*OUTER, HARD[1]]), f"gold={saved('gold.jsonl', HARD)}"]
    page = workflows.report(*files, task="ner", errors=10, output="report.md").read_text(encoding="utf-8")
    rows = Evaluation(TASK, Examples([DOCUMENT], {"1": HARD}), {"1": (*SPANS[:3],)}).rows
    [table] = [table for table in TASK.metric.breakdowns(rows.values()) if "nesting" in table.title]
    assert table.rows == [["Outer", 1, 2], ["Inner", 0.25, 4]]
    assert table.title in page


def test_the_console_and_a_table_show_every_span():
    assert TASK.show(DOCUMENT, HARD) == (
        "[Мэр [[Москвы STATE] CITY] JOB] посетил [[Московский университет ORG] имени Ломоносова ORG].\n"
        "Also, at 30: [университет имени X]"
    )
    assert len(TASK.answer_cells(DOCUMENT, HARD)["entities"].split(";")) == len(HARD)


ROWS = "1\tКлуб\tB-ORG\tO\n2\tОмска\tI-ORG\tB-LOC\n3\tспит\tO\tO\n"
TAGS = {"ner_tags": ["B-ORG", "I-ORG", "O"], "nested_ner_tags": ["O", "B-LOC", "O"]}
CLUB, CITY = {"start": 0, "end": 10, "label": "ORG"}, {"start": 5, "end": 10, "label": "LOC"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("germeval.tsv", f"#\tsource\t[2001-02-01]\n{ROWS}"),
        ("layers.tsv", f"n\ttoken\tlayer1\tlayer2\n{ROWS}"),
        ("inner.tsv", f"n\ttoken\ttag\tinner\n{ROWS}"),
        ("datasets.jsonl", [{"tokens": ["Клуб", "Омска", "спит"], **TAGS}]),
        ("spacy.jsonl", [{"text": "Клуб Омска спит", "ents": [CLUB], "spans": {"sc": [CLUB, CITY]}}]),
    ],
)
def test_every_layer_is_read(name, content):
    path = write(name, content)
    assert gold(path) == predicted(path, path) == {"1": [("Клуб Омска", "ORG"), ("Омска", "LOC")]}
    assert not TASK.carries_gold(path)


@pytest.mark.parametrize("content", [ROWS, "Банк B-ORG O\nОмска I-ORG B-LOC\n\nОмск B-LOC B-LOC\n"])
def test_two_columns_that_may_be_layers_or_a_prediction_are_refused(content):
    path = write("a.tsv", content)
    with pytest.raises(UserError, match="either tag and prediction, or layer1 and layer2"):
        gold(path)
    with pytest.raises(UserError, match=r"columns\.prediction="):
        predicted(path, saved("gold.jsonl", SPANS))


def test_a_flat_tagger_learns_the_outer_spans_and_says_what_it_cannot_find(caplog):
    tagger, train = CnnTagger(size=8), Examples([DOCUMENT], {"1": SPANS})
    tagger.prepare(train)
    assert "3 of the 5 training spans (60.0%)" in caplog.text
    assert tagger._tagged(train)[1] == [["B-JOB", "I-JOB", "O", "B-ORG", "I-ORG", "I-ORG", "I-ORG", "O"]]
