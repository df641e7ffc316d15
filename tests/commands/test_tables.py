"""A user's own table in, and the same table out with the answers. pandas reads and writes the other side."""

import datetime
import io
import json
import os
import sys
import threading
from pathlib import Path

import openpyxl
import pandas
import pyarrow.parquet
import pytest

from baselines import workflows
from baselines.core.files.tables import read_table

COPY = ("predict", "task=detox", "baseline=copy")
REVIEWS = pandas.DataFrame(
    {"Id": ["007", "007", "8"], "Review Body": ['Да, "так"', "две\nстроки", ""], "Stars": ["5", "", "1.10"]}
)
WRITERS = {
    "csv": lambda table, path: table.to_csv(path, index=False, sep=";"),
    "tsv": lambda table, path: table.to_csv(path, index=False, sep="\t"),
    "xlsx": lambda table, path: table.to_excel(path, index=False),
    "parquet": lambda table, path: table.to_parquet(path),
}
READERS = {
    "csv": lambda path: pandas.read_csv(path, dtype=str),
    "tsv": lambda path: pandas.read_csv(path, dtype=str, sep="\t"),
    "xlsx": lambda path: pandas.read_excel(path, dtype=str),
    "parquet": pandas.read_parquet,
}


def save_book(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)


@pytest.mark.parametrize("target", READERS)
@pytest.mark.parametrize("source", WRITERS)
def test_the_output_is_the_kind_that_its_name_says_and_keeps_every_column(source, target, command):
    WRITERS[source](REVIEWS, f"in.{source}")
    command(*COPY, f"input=in.{source}", "text_column=review body", f"output=out.{target}")
    wanted = REVIEWS.assign(prediction=REVIEWS["Review Body"].str.replace("\n", " "))
    assert READERS[target](f"out.{target}").fillna("").to_dict("list") == wanted.to_dict("list")


def test_parquet_keeps_its_types_and_a_workbook_its_numbers_and_dates(command):
    table = pandas.DataFrame(
        {"text": ["a", "b"], "n": [1, 2**60], "day": [datetime.datetime(2026, 1, 2)] * 2}
    )
    table = table.assign(small=pandas.array([1, None], "Int8"), tags=[["x"], []])
    table.to_parquet("in.parquet")
    for kind in ("parquet", "xlsx"):
        command(*COPY, "input=in.parquet", "text_column=text", f"output=out.{kind}")
    before, after = map(pyarrow.parquet.read_table, ("in.parquet", "out.parquet"))
    assert after.drop_columns("prediction").equals(before)
    assert list(openpyxl.load_workbook("out.xlsx").active.values)[1:] == [
        ("a", 1, datetime.datetime(2026, 1, 2), 1, '["x"]', "a"),
        ("b", str(2**60), datetime.datetime(2026, 1, 2), None, "[]", "b"),
    ]


def test_text_stays_text_in_a_spreadsheet_and_reads_back_as_it_was(command):
    texts = ['=HYPERLINK("x")', "@all", "- да", "a\x07b\rc"]
    pandas.DataFrame({"toxic_comment": texts, "neutral_comment1": texts}).to_parquet("in.parquet")
    for kind in ("xlsx", "csv"):
        command(*COPY, "input=in.parquet", f"output=out.{kind}")
        scores = workflows.evaluate(
            task="detox", gold="in.parquet", predictions=f"out.{kind}", metrics="chrf"
        )
        assert scores["scores"]["chrf_multi"] == 1
    assert {cell.data_type for row in openpyxl.load_workbook("out.xlsx").active for cell in row} == {"s"}
    assert [row["toxic_comment"] for _, row in read_table(Path("out.xlsx"), ["prediction"])] == texts
    assert list(pandas.read_csv("out.csv")["prediction"][:3]) == [f"'{text}" for text in texts[:3]]


def test_a_column_with_the_answers_name_is_kept_unless_it_is_empty(command):
    Path("gold.tsv").write_text("toxic_comment\tneutral_comment1\nраз два три\tраз два три\n")
    for old, header in (("старое", "body,prediction,predicted_prediction"), ("", "body,prediction")):
        Path("in.csv").write_text(f"body,prediction\nраз два три,{old}\n")
        command(*COPY, "input=in.csv", "text_column=body", "output=out.csv")
        row = ",".join(filter(None, ["раз два три", old, "раз два три"]))
        assert Path("out.csv").read_text() == f"{header}\n{row}\n"
        scores = workflows.evaluate(task="detox", gold="gold.tsv", predictions="out.csv", metrics="chrf")
        assert scores["scores"]["chrf_multi"] == 1


def test_other_inputs_become_rows_and_json_records_keep_their_keys(command):
    Path("in.txt").write_text("раз\nдва\n")
    command(*COPY, "input=in.txt", "output=out.csv")
    assert Path("out.csv").read_text() == "id,toxic_comment,prediction\n0,раз,раз\n1,два,два\n"
    Path("in.jsonl").write_text('{"body": "раз"}\n{"body": "два", "tags": [1]}\n')
    command(*COPY, "input=in.jsonl", "text_column=body", "output=out.csv")
    assert Path("out.csv").read_text() == "body,tags,prediction\nраз,,раз\nдва,[1],два\n"


def test_a_workbook_may_have_a_title_empty_rows_other_sheets_and_text_saved_as_a_formula():
    rows = [["Отзывы"], [], ["ID", " Text "], [1.0, "раз"], [], [2, "=два"], [3, 4]]
    save_book("in.xlsx", notes=[["about"]], data=rows)
    found = workflows.predict(task="detox", baseline="copy", input="in.xlsx", text_column="text")
    assert found == {"1": "раз", "2": "=два", "3": "4"}


def test_a_table_that_cannot_be_read_or_written_is_refused_with_the_cause(refusal):
    def refused(source, *more):
        return refusal(*COPY, f"input={source}", "text_column=text", *more)

    save_book("two.xlsx", first=[["text"], ["a"]], second=[["text"], ["b"]])
    assert "'first', 'second' all have these columns" in refused("two.xlsx")
    for name in ("text.xlsx", "text.parquet", "in.csv"):
        Path(name).write_text("id,body\n1,a\n")
    assert "cannot be read as a workbook" in refused("text.xlsx")
    assert "cannot be read as Parquet" in refused("text.parquet")
    assert "Its first row has 'id', 'body'" in refused("in.csv")
    Path("long.csv").write_text("text\n" + "a" * 40_000)
    assert "row 2: a sheet holds" in refused("long.csv", "output=out.xlsx")
    assert "compressed already" in refused("long.csv", "output=out.xlsx.gz")
    assert not list(Path().glob("*out*"))
    assert "is for a file of your own" in refusal(*COPY, "dataset=sample", "text_column=text")


def test_a_setting_may_not_overrule_a_column_nor_two_rows_share_a_tasks_id(refusal):
    Path("in.csv").write_text("context_id,word,context\n1,Лук,зелёный лук\n2,замок,старый замок\n")
    start = ("predict", "task=wsi", "baseline=one_cluster", "input=in.csv")
    assert "line 3: the row's word is 'замок', not 'лук'" in refusal(*start, "word=лук")
    Path("in.csv").write_text("context_id,word,context\n1,лук,зелёный лук\n1,замок,старый замок\n")
    assert "the id '1' is repeated" in refusal(*start, "text_column=context")


def test_only_the_organisers_own_inputs_get_the_organisers_table(command):
    Path("kb.csv").write_text("id,name\nQ1,Ялта\n")
    Path("in.csv").write_text("word,context,text,mention\nлук,лук,Это Ялта,Ялта\n")
    Path("in.jsonl").write_text('{"text": "Ялта", "mentions": [{"start": 0, "stop": 4}]}')
    linking = ("task=linking", "baseline=exact_match", "kb=kb.csv")
    for settings, start in (
        (("task=wsi", "baseline=one_cluster", "input=in.csv"), "context_id\tword\t"),
        ((*linking, "input=in.jsonl"), "id\tsystem-id\t"),
        ((*linking, "input=in.csv"), "word,context,text,mention,entity,"),
    ):
        command("predict", *settings, "output=out.csv")
        assert Path("out.csv").read_text().startswith(start)


def test_a_cell_of_data_is_not_taken_for_the_header(command, refusal):
    Path("in.csv").write_text("id,kind,body\n1,photo,раз\n2,text,два\n3,photo,три\n")
    assert command(*COPY, "input=in.csv", "text_column=body", "output=-", "format=txt") == "раз\nдва\nтри\n"
    assert "has no header with the columns text" in refusal(*COPY, "input=in.csv", "text_column=text")
    Path("in.csv").write_text("Отзывы\ntext\nраз\ntext\n")
    assert command(*COPY, "input=in.csv", "text_column=text", "output=-", "format=txt") == "раз\ntext\n"


def test_an_index_that_pandas_stores_as_a_range_is_a_column():
    pandas.DataFrame({"text": ["a", "b"]}, pandas.RangeIndex(101, 103, name="id")).to_parquet("in.parquet")
    settings = {"input": "in.parquet", "text_column": "text", "output": "out.parquet"}
    assert workflows.predict(task="detox", baseline="copy", **settings) == {"101": "a", "102": "b"}
    assert list(pandas.read_parquet("out.parquet")["id"]) == [101, 102]


def test_training_and_scoring_take_the_column_of_the_texts_too(command):
    Path("in.csv").write_text("Отзыв,toxic_comment,neutral\nраз два,1,раз два\nтри четыре,0,три четыре\n")
    own = ("task=detox", "text_column=отзыв")
    run = workflows.train(*own, baseline="copy", train_file="in.csv", dev_file="in.csv")
    assert workflows.evaluate(run=run, metrics="chrf")["scores"]["chrf_multi"] == 1
    command(*COPY, "input=in.csv", "text_column=отзыв", "output=out.json")
    scores = workflows.evaluate(*own, gold="in.csv", predictions="out.json", metrics="chrf")["scores"]
    assert scores["chrf_multi"] == 1


def test_wsi_reads_back_contexts_that_gained_an_apostrophe(command):
    save_book("in.xlsx", data=[["word", "context", "gold_sense_id"], ["лук", "- лук", 1], ["лук", "@лук", 1]])
    command("predict", "task=wsi", "baseline=one_cluster", "input=in.xlsx", "format=table", "output=out.csv")
    assert workflows.evaluate(task="wsi", gold="in.xlsx", predictions="out.csv")["scores"]["ari"] == 1


def test_another_tasks_model_reads_a_folder(ner_run):
    Path("kb.csv").write_text("id,name\nQ1,Чехов\n")
    Path("texts").mkdir()
    Path("texts/a.txt").write_text("Чехов живёт в Туле и любит Газпром.")
    found = workflows.predict(
        task="linking", baseline="exact_match", kb="kb.csv", input="texts", mentions=ner_run
    )
    assert [link.entity for link in found["a"].values()] == ["Q1", "NIL", "NIL"]


@pytest.fixture
def piped(command, monkeypatch):
    def run(data, *arguments):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        return command(*arguments)

    return run


def test_standard_input_and_output_make_a_pipe(piped):
    assert (
        piped("раз\nдва\n".encode("cp1251"), *COPY, "input=-", "output=-", "encoding=cp1251") == "раз\nдва\n"
    )
    table = piped("n,body\n1,раз\n".encode(), *COPY, "input=/dev/stdin", "text_column=body", "output=-")
    assert table == "n\tbody\tprediction\n1\tраз\tраз\n"
    Path("gold.tsv").write_text("toxic_comment\tneutral_comment1\nраз\tраз\n")
    scoring = ("evaluate", "task=detox", "gold=gold.tsv", "predictions=-", "metrics=chrf", "output=-")
    assert json.loads(piped(table.encode(), *scoring))["scores"]["chrf_multi"] == 1
    assert [path.name for path in Path().iterdir()] == ["gold.tsv"]


def test_a_named_pipe_is_read_once(command):
    os.mkfifo("in.tsv")
    threading.Thread(target=Path("in.tsv").absolute().write_text, args=["toxic_comment\nраз\n"]).start()
    assert command(*COPY, "input=in.tsv", "output=-") == "раз\n"


@pytest.mark.parametrize(("cell", "passes"), [("два", 1), ("=два", 2)])
def test_a_workbook_is_opened_once_and_again_only_for_the_values_of_formulas(cell, passes, monkeypatch):
    opened, load = [], openpyxl.load_workbook
    monkeypatch.setattr(openpyxl, "load_workbook", lambda *a, **k: opened.append(a) or load(*a, **k))
    rows = [["id", "text"], *([number, "раз"] for number in range(250)), [250, cell]]
    save_book("in.xlsx", notes=[["about"]], data=rows)
    found = workflows.predict(
        task="detox", baseline="copy", input="in.xlsx", text_column="text", output="o.csv"
    )
    assert list(found.values()) == [text for _, text in rows[1:]]
    assert len(opened) == passes


def test_a_workbook_that_is_saved_again_is_read_again():
    for text in ("раз", "два"):
        save_book("in.xlsx", data=[["text"], [text]])
        os.utime("in.xlsx", (0, 0))
        assert [row["text"] for _, row in read_table(Path("in.xlsx"), ["text"])] == [text]
