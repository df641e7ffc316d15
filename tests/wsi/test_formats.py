import csv
import random
import zipfile
from pathlib import Path

import pytest
from sklearn.metrics import adjusted_rand_score

from baselines import workflows
from baselines.core.files.source import Source
from baselines.wsi.contexts import Context, passage
from baselines.wsi.formats.table import COLUMNS, read_examples
from baselines.wsi.metric import adjusted_rand_index
from baselines.wsi.models.dictionaries.dictionary import read_glosses, read_senses
from tests import tiny
from tests.wsi import topics

HEADER = "\t".join(COLUMNS)
CLEAN = (
    f'{HEADER}\n1\tлук\t1.1\t\t0-3\tЛук, стрелы\n2\tлук\t1.10\t\t\t"""Зелёный"" лук"\n3\tлук\tNA\t\t\tлук\n'
)


def write(text, name="table.csv"):
    Path(name).write_text(text, encoding="utf-8", newline="")
    return Path(name)


def test_sense_ids_stay_strings_and_quotes_are_read():
    examples = read_examples(write(CLEAN))
    assert examples.gold == {"1": "1.1", "2": "1.10", "3": "NA"}
    assert examples.inputs[1] == Context("2", "лук", '"Зелёный" лук')


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\t", ";"),
        CLEAN.replace("Лук, стрелы", '"Лук, стрелы"').replace("\t", ","),
        CLEAN.replace(HEADER, HEADER.upper().replace("_", " ")),
        "Мои контексты\n\n" + CLEAN.replace("\n2", "\n\t\t\n\n2").rstrip(),
        CLEAN.replace("\tлук\t", "\t Лук \t"),
    ],
)
def test_a_table_as_people_save_it_reads_as_the_clean_one(text):
    assert read_examples(write(text)) == read_examples(write(CLEAN))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("word", "слово", "no header with the columns word, context"),
        ("2\tлук", "1\tлук", "line 3"),
        ("2\tлук", "2\t", "line 3: the word is empty"),
        ("Лук, стрелы", "Лук,\nстрелы", "line 3: 1 cells under 6 columns"),
        ("Лук, стрелы", '"Лук\n4\tлук\t1\t\t\tстрелы"', "line 2: a quote opens a cell"),
        ("0-3", "5-Oct", "line 2: '5-Oct' are not positions"),
        ("Лук, стрелы", "Лук\tстрелы", "line 2: 7 cells under 6 columns"),
        ("Лук, стрелы", '"Лук" и стрелы', "line 2: not a row of a table"),
    ],
)
def test_a_bad_row_is_named(old, new, message, refusal):
    table = write(CLEAN.replace(old, new))
    assert message in refusal("predict", "task=wsi", "baseline=one_cluster", f"input={table}")


def test_a_submission_is_the_input_with_predictions_zipped():
    workflows.predict(task="wsi", baseline="singletons", input=write(CLEAN), output="answer.zip")
    with zipfile.ZipFile("answer.zip") as archive:
        rows = list(csv.reader(archive.read("answer.csv").decode().splitlines(), delimiter="\t"))
    expected = list(csv.reader(CLEAN.splitlines(), delimiter="\t"))
    assert rows == [expected[0], *([*row[:3], row[0], *row[4:]] for row in expected[1:])]
    assert workflows.evaluate(task="wsi", predictions="answer.zip")["scores"] == {"ari": 1}


def test_lemmatised_contexts_may_keep_their_old_positions(caplog):
    rows = [
        "1\tключ\t1\ta\t41-45\tпотерять ключ",
        "2\tключ\t1\ta\t0-4\tстарый ключ",
        "3\tключ\t2\tb\t\tключ бить",
    ]
    table = write("\n".join([HEADER, *rows]))
    assert workflows.evaluate(task="wsi", predictions=table)["scores"] == {"ari": 1}
    assert "line 2: a position is past the end" in caplog.text


def test_a_plain_table_needs_only_words_and_contexts():
    table = write("word,context\nлук,Тугой лук\nлук,\n")
    assert workflows.predict(task="wsi", baseline="one_cluster", input=table) == {"1": "1", "2": "1"}


def test_without_ids_rows_are_joined_only_if_their_contexts_agree(refusal):
    gold = write('word,gold_sense_id,context\nлук,1,"а\rб"\nлук,2,в\n')
    workflows.predict(task="wsi", baseline="singletons", input=gold, output="ours.csv")
    same = write('context,predict_sense_id\n"а\rб",x\nв,y', "same.csv")
    for answer in ("ours.csv", same):
        assert workflows.evaluate(task="wsi", gold=gold, predictions=answer)["scores"] == {"ari": 1}
    swapped = write('context,predict_sense_id\nв,y\n"а\rб",x', "swapped.csv")
    assert workflows.evaluate(task="wsi", gold=gold, predictions=swapped)["scores"] == {"ari": 1}
    other = write("context,predict_sense_id\nв,y\nг,x", "other.csv")
    assert "no input has the text 'г'" in refusal(
        "evaluate", "task=wsi", f"gold={gold}", f"predictions={other}"
    )


@pytest.mark.parametrize("column", ["id", "doc_id"])
@pytest.mark.parametrize("golds_column", ["context_id", "id", "doc_id"])
def test_predictions_may_name_their_ids_otherwise(column, golds_column):
    gold = write(f"{golds_column},word,gold_sense_id,context\n3,лук,1,а\n1,лук,1,б\n4,лук,2,в\n2,лук,2,г")
    answer = write(f"{column},predict_sense_id\n1,x\n2,y\n3,x\n4,y", "answer.csv")
    assert workflows.evaluate(task="wsi", gold=gold, predictions=answer)["scores"] == {"ari": 1}


def test_an_id_that_names_no_context_leaves_the_match_to_the_texts(refusal):
    gold = write("doc_id,word,gold_sense_id,context\n1,лук,1,а\n1,лук,2,б\n2,лук,1,в")
    files = ["task=wsi", f"gold={gold}", "predictions=answer.csv"]
    write("doc_id,body,predict_sense_id\n2,б,y\n2,а,x\n1,в,x", "answer.csv")
    assert "columns.text=" in refusal("evaluate", *files)
    assert workflows.evaluate(*files, "text_column=body")["scores"] == {"ari": 1}


def test_the_kits_column_outranks_a_general_name_unless_that_is_chosen():
    gold = write("word,gold_sense_id,context\nлук,1,а\nлук,1,б\nлук,2,в\nлук,2,г")
    answer = write(
        "context,predict_sense_id,prediction,gold_sense_id\nа,x,x,1\nб,x,x,1\nв,y,x,2\nг,y,x,2", "a.csv"
    )
    chosen = [[], ["columns.prediction=prediction"], ["columns.prediction=gold_sense_id"]]
    reports = [workflows.evaluate("task=wsi", *own, gold=gold, predictions=answer) for own in chosen]
    assert [report["scores"]["ari"] for report in reports] == [1, 0, 1]


def answers(change=lambda rows: rows):
    rows = [
        {"context_id": row["context_id"], "word": row["word"], "predict_sense_id": row["gold_sense_id"]}
        for row in topics.rows()
    ]
    return topics.write_table(Path("answers.csv"), change(rows))


def test_predictions_are_joined_with_gold_by_id(contexts_file):
    report = workflows.evaluate(task="wsi", gold=contexts_file, predictions=answers(lambda r: r[5:] + r[:5]))
    assert report["scores"] == {"ari": 1}


def test_a_word_that_the_gold_lacks_is_counted_and_not_scored(caplog):
    gold = topics.write_table(Path("gold.csv"), [row for row in topics.rows() if row["word"] != "кран"])
    assert workflows.evaluate(task="wsi", gold=gold, predictions=answers())["scores"] == {"ari": 1}
    assert "12 rows" in caplog.text


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: rows[1:], "'1'"),
        (lambda rows: [*rows, rows[0]], "line 38"),
        (lambda rows: [rows[0] | {"predict_sense_id": ""}, *rows[1:]], "predict_sense_id is empty"),
        (lambda rows: [rows[0] | {"word": "кран"}, *rows[1:]], "Name the right gold"),
    ],
)
def test_bad_predictions_are_refused(change, message, contexts_file, refusal):
    assert message in refusal(
        "evaluate", "task=wsi", f"gold={contexts_file}", f"predictions={answers(change)}"
    )


def test_each_word_weighs_as_much_as_its_contexts(wsi_settings):
    rows = [{"word": "лук", "gold_sense_id": "1", "context": "лук"}] * 3
    gold = topics.write_table(
        Path("gold.csv"), [*rows, *({**rows[0], "word": "кран", "gold_sense_id": n} for n in "1122")]
    )
    run = workflows.train(*wsi_settings["one_cluster"])
    assert workflows.evaluate(run=run, gold=gold)["scores"] == {"ari": pytest.approx(3 / 7)}
    assert tiny.read_jsonl(next(run.glob("eval/*/rows.jsonl"))) == [
        {"unit": "кран", "ari": 0, "contexts": 4, "senses": 2, "clusters": 1},
        {"unit": "лук", "ari": 1, "contexts": 3, "senses": 1, "clusters": 1},
    ]


def test_the_index_is_scikit_learns():
    chance = random.Random(0)
    for _ in range(200):
        size = chance.randint(1, 12)
        first, second = (chance.choices(range(chance.randint(1, 6)), k=size) for _ in range(2))
        assert adjusted_rand_index(first, second) == pytest.approx(adjusted_rand_score(first, second))


@pytest.mark.parametrize(
    ("word", "text", "positions", "parts"),
    [
        ("лук", "Тугие луки тут", "6-8", ("Тугие ", "луки", " тут")),
        ("лук", "Тугие луки тут", "6-11", ("Тугие ", "луки", " тут")),
        ("суда", "государство и суда", "2-6, 14-18", ("государство и ", "суда", "")),
        ("замок", "У за\u0301мка\u00a0ров", "", ("У ", "замка", " ров")),
        ("замок", "Старый замок стоял", "8-13", ("Старый ", "замок", " стоял")),
        ("замок", "Старый замок стоял", "13-18", ("Старый ", "замок", " стоял")),
        ("замок", "Старый замко стоял", "7-12", ("Старый ", "замко", " стоял")),
        ("ключ", "потерять ключ квартира", "41-45", ("потерять ", "ключ", " квартира")),
        ("ключ", "потерять ключ квартира", "16-20", ("потерять ", "ключ", " квартира")),
        ("лук", "лук и лук", "6-9", ("лук и ", "лук", "")),
        ("железная дорога", "У железной дороги", "", ("У ", "железной дороги", "")),
        ("бизнес-план", "Два бизнес-плана", "4-16", ("Два ", "бизнес-плана", "")),
        ("лайка", "Бегут лайки", "", ("Бегут ", "лайки", "")),
        ("лук", "Лукавый взгляд", "", ("", "лук", ": Лукавый взгляд")),
    ],
)
def test_the_target_is_a_whole_word(word, text, positions, parts):
    assert passage(Context("1", word, text, positions)) == parts


def test_a_dictionary_without_ids_has_a_sense_for_each_definition(caplog):
    rows = [
        "word,definition,example1,example2",
        "ключ,Родник,Бил ключ.,Бил ~.",
        "ключ,Отмычка,,",
        "ключ,Родник,Вода из ключа.,",
    ]
    Path("senses.csv").write_text("\n".join(rows), encoding="utf-8")
    senses = read_glosses(Path("senses.csv"))["ключ"]
    assert {label: (g.definition, len(g.examples)) for label, g in senses.items()} == {
        "1": ("Родник", 2),
        "2": ("Отмычка", 0),
    }
    assert "'Бил ~.'" in caplog.text


@pytest.mark.parametrize(
    "text",
    [
        "lemma;gloss;no;usage;example2\nключ;Родник;7;Бил ключ.;Вода из ключа.",
        '{"lemma": "ключ", "gloss": "Родник", "no": 7, "usage": ["Бил ключ.", "Вода из ключа."]}',
    ],
)
def test_a_dictionarys_columns_may_have_other_names(text):
    columns = {"word": "lemma", "definition": "gloss", "sense_id": "no", "example": "usage"}
    found = read_senses(Source.of(write(text, "senses.txt"), columns=columns))
    assert found == {"ключ": {"7": ["Родник", "Бил ключ.", "Вода из ключа."]}}


def test_numbered_homonyms_are_senses_of_one_word():
    rows = [
        "word,definition",
        "лук¹,овощ",
        "лук²,оружие",
        "ключ 1,отмычка",
        "ключ 2,родник",
        "формула 1,гонки",
    ]
    Path("senses.csv").write_text("\n".join(rows), encoding="utf-8")
    assert read_senses(Path("senses.csv")) == {
        "лук": {"1.1": ["овощ"], "2.1": ["оружие"]},
        "ключ": {"1.1": ["отмычка"], "2.1": ["родник"]},
        "формула 1": {"1": ["гонки"]},
    }
