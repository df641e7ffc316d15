"""`read_as=` and `columns.<role>=`, and the sources that carry them."""

import pickle
from pathlib import Path

import pytest
import yaml

from baselines import workflows
from baselines.core.errors import UserError
from baselines.core.files.cells import as_list
from baselines.core.files.formats import Format, format_of
from baselines.core.files.source import Source
from baselines.core.reading import read_text

GOLD = "key,lemma,body,sense\nb,лук,стрела,1\na,лук,суп,2\nc,лук,тетива,1\n"
ROLES = ["columns.id=key", "columns.word=lemma", "text_column=body", "columns.gold=sense"]


@pytest.fixture
def files():
    Path("gold.csv").write_text(GOLD, encoding="utf-8")
    Path("mine.csv").write_text("key,first,second\na,x,x\nb,y,x\nc,y,y\n")
    return ["task=wsi", "gold=gold.csv", "predictions=mine.csv"]


def test_a_folders_files_and_a_pickle_keep_a_sources_options():
    Path("a.txt").write_text("замок", encoding="cp1251")
    folder = Source.of(".", encoding="cp1251")
    for file in (folder / "a.txt", *folder.glob("*.txt"), pickle.loads(pickle.dumps(folder / "a.txt"))):
        assert read_text(Source.of(file, format="text")) == "замок"
    assert Source.of("a.txt").encoding == "utf-8"


def test_a_format_is_told_by_the_head_and_then_by_the_suffix():
    formats = [Format(n, [f".{n}"], lambda head, n=n: n in head.lines[0], None) for n in "xy"]

    def told(name, line, **options):
        Path(name).write_text(line)
        return format_of(Source.of(name, **options), formats).name

    assert [told("a.y", "x"), told("a.y", "xy"), told("a.y", "z"), told("a.y", "y", format="x")] == list(
        "xyyx"
    )
    for line, message in (("xy", "could be x or y"), ("z", "read_as=: x, y")):
        with pytest.raises(UserError, match=message):
            told("a.z", line)


def test_each_role_can_be_named_for_all_files_or_for_one(files):
    assert workflows.evaluate(*files, *ROLES, "columns.prediction=First")["scores"] == {"ari": 1}
    alone = ["columns.gold.id=key", "columns.predictions.id=key", *ROLES[1:]]
    assert workflows.evaluate(*files, *alone, columns={"prediction": "second"})["scores"]["ari"] < 0


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("columns.prediction=frist", "no header with the columns frist"),
        ("columns.positions=places", "no such column"),
        ("columns.predicton=first", "Did you mean 'columns.prediction'"),
        ("columns.glod.id=key", "Did you mean 'columns.gold.id'"),
        ("read_as=conll", "cannot be read as 'conll'. Choose from: table, jsonl"),
    ],
)
def test_a_misspelt_option_is_refused(setting, message, files, refusal):
    assert message in refusal("evaluate", *files, *ROLES, setting)


def test_an_option_needs_a_file(refusal):
    assert "names none" in refusal(
        "predict", "task=wsi", "dataset=sample", "baseline=random", "read_as=table"
    )


def test_a_run_remembers_how_its_files_are_read():
    Path("gold.dat").write_text(GOLD, encoding="utf-8")
    data = ["task=wsi", "baseline=singletons", "train_file=gold.dat", "dev_file=gold.dat", *ROLES[1:]]
    run = workflows.train(*data, read_as="csv")
    assert yaml.safe_load((run / "config.yaml").read_text())["read_as"]["dev_file"] == "csv"
    assert workflows.evaluate(run=run)["scores"] == {"ari": 0}


def test_a_stored_text_column_is_still_used():
    Path("gold.csv").write_text(
        GOLD.replace("lemma", "word").replace("sense", "gold_sense_id"), encoding="utf-8"
    )
    data = {"train_file": "gold.csv", "dev_file": "gold.csv", "text_column": "body"}
    run = workflows.train(task="wsi", baseline="singletons", **data)
    config = yaml.safe_load((run / "config.yaml").read_text())
    earlier = {key: value for key, value in config.items() if key not in ("columns", "read_as")}
    (run / "config.yaml").write_text(yaml.safe_dump(earlier | {"text_column": "body"}))
    assert workflows.evaluate(run=run)["scores"] == {"ari": 0}


@pytest.mark.parametrize(
    "cell", ['[["a b", "it\'s"], [1, 2]]', "[['a b', \"it's\"], (1, 2)]", "[['a b' \"it's\"]\n [1 2]]"]
)
def test_a_list_in_a_cell_is_json_or_as_python_or_numpy_prints_it(cell):
    assert as_list(cell, "") == [["a b", "it's"], [1, 2]]
    assert as_list(f"[{cell} and more]", "") is None


def test_a_run_reads_the_same_columns_when_its_file_is_named_again():
    Path("two.csv").write_text("word,context,gold_sense_id,mine\nлук,а,1,1\nлук,б,1,2\n", encoding="utf-8")
    run = workflows.train("columns.gold=mine", task="wsi", baseline="singletons", train_file="two.csv")
    assert workflows.evaluate(run=run, gold="two.csv")["scores"] == {"ari": 1}


def test_a_column_of_ids_is_not_given_to_both_the_inputs_and_a_resource(refusal):
    Path("kb.csv").write_text("idx,id,name\n1,E2,Venus\n")
    Path("in.csv").write_text("idx,text,mention\n7,Venus,Venus\n")
    start = ["task=linking", "baseline=exact_match", "kb=kb.csv", "input=in.csv"]
    assert "Say whose ids" in refusal("predict", *start, "columns.id=idx")
    assert workflows.predict(*start, "columns.input.id=idx")["7"]["1"].entity == "E2"
