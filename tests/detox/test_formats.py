import json
import zipfile
from pathlib import Path

import pytest

from baselines import workflows
from baselines.core.errors import UserError
from baselines.core.interfaces import Examples
from baselines.detox.comments import Comment
from baselines.detox.task import DetoxTask
from tests.detox.world import write_json

TASK = DetoxTask("detox")
COMMENTS = [Comment("0", "ты, балбес"), Comment("1", 'он "олух"\nопять')]
GOLD = {"0": ("ты", "вы"), "1": ("он опять",)}
RECORDS = [
    {"instruction": "Смягчи: {toxic_comment}", "inputs": "ты балбес", "outputs": "ты", "meta": {"id": 7}},
    {"instruction": "Смягчи: {toxic_comment}", "inputs": "он олух", "outputs": "", "meta": {"id": 3}},
]


def file(name, text):
    Path(name).write_bytes(text.encode())
    return Path(name)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.tsv",
            "index\ttoxic_comment\tneutral_comment1\tneutral_comment2\n"
            '5\tты, балбес\tты\tвы\n9\t"он ""олух""\nопять"\tон опять\t\n',
        ),
        (
            "a.csv",
            "\ufeffОтзывы\r\n\r\nNeutral_Comment2;Toxic Comment;neutral_comment1\r\n"
            'вы;ты, балбес;ты\r\n;;\r\n;"он ""олух""\r\nопять";он опять',
        ),
        ("a.txt", 'toxic_comment,neutral1,neutral2\n"ты, балбес",ты,вы\n"он ""олух""\nопять",,он опять\n'),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(name, text):
    assert TASK.read_examples(file(name, text)) == Examples(COMMENTS, GOLD)


def test_plain_comments_keep_their_lines():
    inputs = TASK.read_inputs(file("a.txt", "toxic\r\n\r\nа\u2028б\tв\n\n\n")).inputs
    assert [comment.text for comment in inputs] == ["toxic", "", "а\u2028б\tв"]


def test_meras_records_are_read_from_lines_a_list_or_its_own_nesting():
    lines = file("a.jsonl", "\n".join(map(json.dumps, RECORDS)))
    whole = write_json(Path("b.json"), {"data": {"test": RECORDS}})
    for path in (lines, whole, write_json(Path("c.json"), RECORDS)):
        examples = TASK.read_examples(path)
        assert examples.inputs[1] == Comment("3", "он олух", "Смягчи: {toxic_comment}")
        assert examples.gold == {"7": ("ты",)}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.tsv", "body\tanswer\nа\tб\n", "no header with the columns toxic_comment"),
        ("a.csv", "comment,toxic\nа,1\n", "no header with the column toxic_comment"),
        ("a.csv", "text,toxic\nа,1\n", "could each be the text"),
        ("a.json", '{"data": {"test": [{"inputs": "а"}, "б"]}}', "record 2: not a JSON object"),
        ("a.tsv", "toxic_comment\nа\tб\n", "line 2: 2 cells under 1 columns"),
        ("a.json", '[{"body": "а"}]', 'record 1: no "toxic_comment".*columns.text='),
        ("a.json", '[{"inputs": ["а"]}]', "is not text"),
        ("a.json", '[{"inputs": "а", "instruction": "Смягчи"}]', "lacks {toxic_comment}"),
        ("a.json", '[{"inputs": "а", "id": 1}, {"inputs": "б", "id": 1}]', "is repeated"),
        ("a.json", '[\n{"inputs": }]', "line 2: not valid JSON"),
    ],
)
def test_bad_comments_are_refused_with_the_cause(name, text, message):
    with pytest.raises(UserError, match=message):
        TASK.read_inputs(file(name, text))


@pytest.mark.parametrize("separator", ["\n", "\r\n", "\r", "\u2028", "\x85", "\x0b"])
def test_a_line_break_in_a_rewrite_shifts_no_line(separator):
    path = Path("out.txt")
    TASK.write_predictions(path, Examples(COMMENTS), {"0": f"а{separator}б{separator}", "1": ""}, "txt")
    assert path.read_bytes().decode() == "а б\n\n"
    assert TASK.read_predictions(path, COMMENTS) == {"0": "а б", "1": ""}


@pytest.mark.parametrize(("text", "count"), [("а\n", 1), ("а\n\nб\n", 3), ("ответ\nа\nб", 3)])
def test_a_wrong_number_of_lines_is_refused(text, count):
    with pytest.raises(UserError, match=f"has {count} lines for 2 comments"):
        TASK.read_predictions(file("out.txt", text), COMMENTS)


def test_a_table_of_rewrites_may_be_sorted():
    path = file("out.tsv", 'toxic_comment\tneutral_comment\n"он ""олух""\nопять"\tон\nты, балбес\tты\n')
    assert TASK.read_predictions(path, COMMENTS) == {"0": "ты", "1": "он"}


def test_rewrites_added_to_a_data_sets_table_are_what_is_scored():
    table = "toxic_comment\tneutral_comment1\tneutral_comment2\t{}\nа\t\tб\tа в\n"
    inputs = [Comment("0", "а")]
    assert TASK.read_predictions(file("out.tsv", table.format("Prediction")), inputs) == {"0": "а в"}


def chrf(*settings, gold="gold.csv", predictions="mine.csv"):
    report = workflows.evaluate(*settings, task="detox", gold=gold, predictions=predictions, metrics="chrf")
    return report["scores"]["chrf_multi"]


@pytest.mark.parametrize("gold", ["gold.csv", "mine.csv"])
def test_a_copy_of_the_gold_beside_a_systems_column_is_not_scored(gold):
    file("gold.csv", "toxic_comment,neutral_comment1,neutral_comment2\nты олух,ты,вы\nон олух,он,\n")
    file("mine.csv", "toxic_comment,neutral_comment1,t5\nты олух,ты,abc\nон олух,он,abc\n")
    with pytest.raises(UserError, match=r"columns\.prediction=t5"):
        chrf(gold=gold)
    assert chrf("columns.prediction=t5", gold=gold) == 0
    assert chrf("columns.prediction=neutral_comment1", gold=gold) == 1


def test_a_data_sets_own_table_scores_its_first_references():
    file("gold.csv", "toxic_comment,neutral_comment1,neutral_comment2\nты олух,ты,вы\nон олух,он,\n")
    file("mine.csv", "n,toxic_comment,neutral_comment1,neutral_comment2\n7,ты олух,ты,вы\n9,он олух,он,\n")
    assert chrf() == chrf(gold="mine.csv") == 1


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "prediction\nты\nон\n"),
        ("a.csv", "doc_id,rewrite\n0,он\n1,ты\n"),
        ("a.csv", "toxic,output\nон олух,он\nты олух,ты\n"),
        (
            "a.jsonl",
            '{"inputs": "он олух", "outputs": "он", "test": []}\n{"inputs": "ты олух", "outputs": "ты"}',
        ),
        ("a.json", '{"data": {"dev": [], "test": [{"prediction": "ты"}, {"prediction": "он"}]}}'),
        ("a.hyp", "ты\nон\n"),
    ],
)
def test_rewrites_meet_their_comments_by_id_text_or_order(name, text):
    file("gold.csv", "doc_id,toxic_comment,neutral_comment1\n1,ты олух,ты\n0,он олух,он\n")
    assert chrf(predictions=file(name, text)) == 1


def test_columns_of_other_names_are_named_and_never_found_by_their_values():
    file("gold.csv", "body,polite,neutral\nты олух,ты,0\nон олух,он,0\n")
    file("mine.csv", "comment,prediction\nон олух,он\nты олух,ты\n")
    named = ["columns.gold.text=body", "columns.gold=polite"]
    with pytest.raises(UserError, match=r"rows have been moved.*columns\.text="):
        chrf(*named)
    assert chrf(*named, "columns.predictions.text=comment") == 1
    with pytest.raises(UserError, match="read as lines, and is no table"):
        chrf(*named, "columns.prediction=t5", predictions=file("mine.txt", "ты\nон\n"))


def test_a_column_of_labels_is_not_rewritten_into_a_table(refusal):
    file("a.csv", "comment,toxic\nа,1\n")
    assert "text_column=" in refusal(
        "predict", "task=detox", "baseline=copy", "input=a.csv", "output=out.csv"
    )


def test_rows_that_repeat_a_comment_are_one_unit():
    inputs = TASK.read_examples(file("a.txt", "toxic\tneutral1\nа\tб\nв\tг\nа\tд\n")).inputs
    assert list(map(TASK.unit, inputs)) == ["0", "1", "0"]


def test_of_several_splits_only_meras_test_is_read_and_only_if_it_is_asked_for():
    both = write_json(Path("a.json"), {"data": {"train": RECORDS, "test": RECORDS[:1]}})
    settings = {"task": "detox", "baseline": "copy"}
    with pytest.raises(UserError, match=r"the splits 'train', 'test'.*read_as=mera"):
        workflows.predict(**settings, input=both)
    assert list(workflows.predict(**settings, input=both, read_as="mera")) == ["7"]
    assert list(workflows.predict("dataset=rudetox", f"dataset.path={both}", **settings)) == ["7"]
    assert len(TASK.read_examples(write_json(Path("b.txt"), {"data": {"train": RECORDS}})).inputs) == 2


def test_a_record_under_another_comments_id_is_refused():
    with pytest.raises(UserError, match="another comment's"):
        TASK.read_predictions(write_json(Path("a.json"), RECORDS), [Comment("7", "он олух")])


@pytest.mark.parametrize("name", ["a.txt.zip", "a.jsonl", "a.json.gz"])
def test_a_sweeps_outputs_keep_their_format_and_read_back(name, command):
    command(
        "predict",
        "-m",
        "task=detox",
        "baseline=copy",
        f"input={file('in.txt', 'да')}",
        "device=cpu,auto",
        f"output={name}",
    )
    written = Path(name.replace("a", "a-1", 1))
    assert TASK.format_for(written) == TASK.format_for(Path(name))
    assert TASK.read_predictions(written, [Comment("0", "да")]) == {"0": "да"}


def test_meras_submission_is_a_zip_with_its_ids():
    gold = write_json(Path("in.json"), RECORDS)
    workflows.predict(task="detox", baseline="copy", input=gold, output="submission.zip")
    with zipfile.ZipFile("submission.zip") as archive:
        records = json.loads(archive.read("ruDetox.json"))["data"]["test"]
    assert records == [{"outputs": record["inputs"], "meta": record["meta"]} for record in RECORDS]
    scored = {"task": "detox", "gold": gold, "metrics": "chrf"}
    assert workflows.evaluate(**scored, predictions="submission.zip") == workflows.evaluate(
        **scored, baseline="copy"
    )
    with pytest.raises(UserError, match="missing predictions for 1 of the inputs: '3'"):
        workflows.evaluate(**scored, predictions=write_json(Path("short.json"), records[:1]))


def test_a_zipped_table_is_read_as_a_table_and_textdetoxs_headers_are_known():
    def read(table):
        with zipfile.ZipFile("submission.zip", "w") as archive:
            archive.writestr("rewrites.tsv", table)
        return DetoxTask("detox").read_examples(Path("submission.zip"))

    examples = read("toxic_sentence\tneutral_sentence\tlang\nну и чушь\tя не согласен\tru\n")
    assert ([c.text for c in examples.inputs], examples.gold) == (["ну и чушь"], {"0": ("я не согласен",)})
    with pytest.raises(UserError, match="no header with the columns toxic_comment"):
        read("body\tlang\nну и чушь\tru\n")
