"""Users' files: CoNLL-U, JSON Lines, tables and plain text."""

import json
from pathlib import Path

import pytest

from baselines import workflows
from baselines.core.errors import UserError
from baselines.core.files.source import Source
from baselines.core.interfaces import Examples
from baselines.segmentation.segments import Text
from tests.segmentation.treebanks import TASK, block, row, write

INPUTS = [Text("a", " Да.\r\nНет 1\u00a0000"), Text("b", ""), Text("c d", "#_")]
ANSWERS = {"a": (((1, 3), (3, 4)), ((6, 9), (10, 15))), "b": (), "c d": (((0, 1), (1, 2)),)}


def saved(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return Path(name)


@pytest.mark.parametrize("format", TASK.formats)
def test_predictions_and_gold_read_back(format):
    TASK.write_predictions(Path("answers"), Examples(INPUTS), ANSWERS, format)
    assert TASK.read_predictions(Path("answers"), INPUTS) == ANSWERS
    TASK.write_examples(Path("gold.jsonl"), Examples(INPUTS, ANSWERS))
    assert TASK.read_examples(Path("gold.jsonl")) == Examples(INPUTS, ANSWERS)


def test_conllu_output_has_the_text_and_the_spacing():
    TASK.write_predictions(Path("out"), Examples(INPUTS[:1]), ANSWERS, "conllu")
    first = "# newdoc id = a\n# sent_id = a-1\n# text = Да.\n" + block("Да|.")
    second = "# sent_id = a-2\n# text = Нет 1 000\n" + row(1, "Нет") + row(2, "1 000") + "\n"
    assert Path("out").read_text(encoding="utf-8") == first + second


def test_the_text_comment_decides_the_spacing_and_a_range_is_one_token():
    rows = row("1-2", "du") + row(1, "de") + row(2, "le") + row("2.1", "x") + row(3, "vin") + row(4, "!")
    path = saved("gold.txt", f"# text = du  vin!\n{rows}\n" + block("Oui|."))
    examples = TASK.read_examples(path)
    assert examples.inputs == TASK.read_inputs(path).inputs == [Text("1", "du  vin! Oui.")]
    assert examples.gold == {"1": (((0, 2), (4, 7), (7, 8)), ((9, 12), (12, 13)))}


def test_gold_with_no_spacing_gets_a_warning(caplog):
    TASK.read_examples(write("gold.conllu", "Да ."))
    assert "every token is followed by a space" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# text = Да!\n" + block("Да|."), r"line 3: the next token is '\.', but the text goes on with '!'"),
        ("# text = Да. Нет\n" + block("Да|."), "line 2: the tokens end, but the text goes on: 'Нет'"),
        ("# text = мои\u0306\n" + block("мой"), "in another Unicode normal form"),
        (block("Да|.") + "Нет\n", "line 4: expected the 10 tab-separated fields"),
        ('{"text": "Да", "tokens": ["Да"]}', "a list of strings for each sentence"),
        ('{"text": "Да", "tokens": [[1]]}', "a list of strings for each sentence"),
        ('{"text": "Да"}', 'no "tokens"'),
        ('{"id": 1, "tokens": [["Да"]]}', 'no "text"'),
        ('{"text": null, "tokens": []}', '"text" is no string'),
    ],
)
def test_bad_gold_is_refused_with_its_place(text, message):
    with pytest.raises(UserError, match=message):
        TASK.read_examples(saved("gold", text))


@pytest.mark.parametrize(
    ("sentences", "message"),
    [
        (['"|Да|"', "Нет"], "line 1: the next token is '\"', but the text goes on with '«Да»'"),
        (["«|Да|»"], "id b: the tokens end, but the text goes on: 'Нет'"),
        (["«|Да|» Нет"], "line 4: the next token is 'Нет', but the text has ended"),
        (["«|Да|»", "Нет", "Ещё"], "line 7: the inputs have ended"),
    ],
)
def test_predictions_of_another_text_are_refused(sentences, message):
    with pytest.raises(UserError, match=message):
        TASK.read_predictions(write("mine.conllu", *sentences), [Text("a", "«Да»"), Text("b", "Нет")])


def test_validate_lists_each_record_that_is_wrong():
    TASK.write_examples(Path("inputs.jsonl"), Examples([Text(id, "Да  нет") for id in "abcd"]))
    tokens = {"a": [["Да", " "], [{"start": 4, "stop": 7}]], "b": [["Да"]], "c": [["да", "нет"]]}
    saved("mine.jsonl", "".join(json.dumps({"id": id, "tokens": t}) + "\n" for id, t in tokens.items()))
    problems = workflows.validate(task="segmentation", input="inputs.jsonl", predictions="mine.jsonl")
    assert [problem.id for problem in problems] == ["b", "c", "d"]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_table_keeps_its_columns_and_can_be_scored(suffix):
    saved("reviews.csv", "id;Body\n7;- Да. Нет!\n7;Всё\n")
    settings = {"task": "segmentation", "text_column": "body"}
    workflows.predict(**settings, baseline="regex", input="reviews.csv", output=f"split.{suffix}")
    table = f"split.{suffix}"
    assert workflows.validate(**settings, input="reviews.csv", predictions=table) == []
    if suffix == "csv":
        header, first, _ = Path(table).read_text(encoding="utf-8").splitlines()
        assert header == "id,Body,sentences,tokens"
        assert first.startswith('7,- Да. Нет!,"[""- Да."", ""Нет!""]"')
    assert workflows.evaluate(**settings, gold=table, baseline="regex")["scores"]["token_f1"] == 1


def test_a_folder_has_a_text_in_each_txt_file(caplog):
    Path("texts/part").mkdir(parents=True)
    for name in ("b.txt", "part/a.TXT", "notes.md", ".hidden.txt"):
        saved(f"texts/{name}", "Да.\n\nНет")
    assert TASK.read_inputs(Path("texts")).inputs == [Text(id, "Да.\n\nНет") for id in ("b", "part/a")]
    assert "left out notes.md." in caplog.text


def test_a_users_own_column_named_kind_changes_nothing():
    file = saved("texts.csv", "id,kind,text\na,sentence,Да. Нет.\nsentence-1,sentence,Да\nwindow-1,post,Да\n")
    assert [record.kind for record in TASK.read_inputs(file).inputs] == ["running", "sentence", "running"]


def test_predictions_with_no_ids_follow_the_inputs_order():
    file = saved("mine.jsonl", '{"tokens": [["Да"]]}\n{"tokens": [["Нет"]]}\n')
    inputs = [Text("b", "Да"), Text("a", "Нет")]
    assert TASK.read_predictions(file, inputs) == {"b": (((0, 2),),), "a": (((0, 3),),)}
    with pytest.raises(UserError, match="the next token is 'Да'"):
        TASK.read_predictions(file, inputs[::-1])


def test_tokens_are_read_as_pandas_saves_them_and_as_numpy_prints_them():
    file = saved("gold.tsv", "text\ttokens\nO'Neil да\t" + str([["O'Neil", "да"]]))
    assert TASK.read_examples(file).gold == {"1": (((0, 6), (7, 9)),)}
    file = saved("gold.tsv", "text\ttokens\nну да\t[['ну' 'да']]\n")
    assert TASK.read_examples(file).gold == {"1": (((0, 2), (3, 5)),)}


def test_rows_with_no_ids_are_matched_by_their_texts_or_their_doc_ids():
    gold = saved("gold.tsv", "doc_id\ttext\nb\tДа\na\tНет\n")
    inputs, wanted = TASK.read_inputs(gold).inputs, {"1": (((0, 2),),), "2": (((0, 3),),)}
    for name, first, second in (("text", "Нет", "Да"), ("doc_id", "a", "b")):
        file = saved("mine.tsv", f"{name}\ttokens\n{first}\t[['Нет']]\n{second}\t[['Да']]\n")
        assert TASK.read_predictions(file, inputs) == wanted


@pytest.mark.parametrize("suffix", ["tsv", "jsonl"])
@pytest.mark.parametrize(
    ("copied", "column", "answer"),
    [
        ("tokens", "system", [["Да.", "Нет"]]),
        ("tokens", "system", ["Да. Нет"]),
        ("tokens", "sentences", ["Да. Нет"]),
        ("sentences", "system", ["Да. Нет"]),
    ],
)
def test_a_copy_of_the_gold_beside_a_systems_column_is_refused(suffix, copied, column, answer):
    gold = {"tokens": [["Да", "."], ["Нет"]], "sentences": ["Да.", "Нет"]}
    record = {"text": "Да. Нет", copied: gold[copied], column: answer}
    table = "\t".join(record) + "\n" + "\t".join(map(str, record.values()))
    files = {
        "gold": saved("gold.jsonl", json.dumps({"text": "Да. Нет", "tokens": gold["tokens"]})),
        "predictions": saved(f"mine.{suffix}", table if suffix == "tsv" else json.dumps(record)),
    }
    with pytest.raises(UserError, match=f"columns.prediction={column}"):
        workflows.evaluate(task="segmentation", **files)
    named = workflows.evaluate(f"columns.prediction={column}", task="segmentation", **files)
    assert named["scores"]["sentence_f1"] == 0


@pytest.mark.parametrize("name", ["article.txt", "article.md", "article"])
def test_any_other_file_is_one_text_unless_it_is_read_as_lines(name):
    file = saved(name, "# Да\n\n1\tНет\n")
    assert TASK.read_inputs(file).inputs == [Text("article", "# Да\n\n1\tНет\n")]
    assert TASK.read_inputs(Source.of(file, format="lines")).inputs == [
        Text("1", "# Да"),
        Text("2", "1\tНет"),
    ]


@pytest.mark.parametrize("text", ["Да\tPART\n.\tPUNCT\n", "My corpus\n" + block("Да|.")])
def test_columns_are_not_taken_for_prose(text):
    for read in (TASK.read_inputs, TASK.read_examples):
        with pytest.raises(UserError, match="has columns"):
            read(saved("corpus.txt", text))
    assert TASK.read_inputs(Source.of("corpus.txt", format="text")).inputs == [Text("corpus", text)]


def test_conllu_may_be_named_tsv_but_is_no_folder():
    assert TASK.read_examples(write("gold.tsv", "Да|.")) == TASK.read_examples(write("gold.conllu", "Да|."))
    with pytest.raises(UserError, match="is a folder"):
        TASK.read_examples(Path())


def test_one_file_is_not_both_the_training_and_the_test_part_of_a_treebank(refusal):
    file = write("mine.conllu", "Да|.")
    assert "train_file=" in refusal("train", "task=segmentation", f"dataset.path={file}")
