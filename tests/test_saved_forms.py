"""Every format, as people and their programs save it."""

from pathlib import Path

import pytest

from baselines import workflows
from baselines.core.errors import UserError
from baselines.corpora.vectors.word2vec import read_vectors
from tests.files import SAMPLES, SENSES, as_text, read

TEXT_FORMS = {
    "mark": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "no final newline": lambda text: text.removesuffix("\n"),
    "empty lines at the end": lambda text: text + "\n\n",
}
TABLE_FORMS = {
    "commas": lambda rows: as_text(rows, ","),
    "semicolons": lambda rows: as_text(rows, ";"),
    "capitals": lambda rows: as_text([[name.upper() for name in rows[0]], *rows[1:]]),
    "another order": lambda rows: as_text([row[::-1] for row in rows]),
    "extra columns": lambda rows: as_text([[f"note{n}", *row, ""] for n, row in enumerate(rows)]),
    "a title": lambda rows: as_text([["Our results, 2026", ""], ["", ""], *rows], ";"),
    "empty rows": lambda rows: as_text([*rows[:1], [""] * len(rows[0]), *rows[1:], [""] * len(rows[0])], ","),
}
TABLES = [name for name, sample in SAMPLES.items() if isinstance(sample.content, list)]


def clean(name):
    return as_text(SAMPLES[name].content)


@pytest.mark.parametrize("name", SAMPLES)
def test_text_reads_the_same_however_it_was_saved(name):
    wanted = read(name, clean(name))
    assert wanted
    spaced = {"empty lines": lambda text: "\n" + text.replace("\n", "\n \n")} if SAMPLES[name].spaced else {}
    for form, change in (TEXT_FORMS | spaced).items():
        assert read(name, change(clean(name))) == wanted, form


@pytest.mark.parametrize("name", TABLES)
def test_a_table_reads_the_same_however_it_was_saved(name):
    for form, change in TABLE_FORMS.items():
        assert read(name, change(SAMPLES[name].content)) == read(name, clean(name)), form


@pytest.mark.parametrize("name", SAMPLES)
def test_another_encoding_is_refused_with_the_option(name):
    with pytest.raises(UserError, match=rf"{name} is not UTF-8.*encoding="):
        read(name, clean(name).encode("utf-16"))


@pytest.mark.parametrize("form", TEXT_FORMS)
def test_word_vectors_read_the_same(form):
    Path("a.vec").write_bytes(TEXT_FORMS[form]("2 2\nзамок 1 2\nключ 3 4\n").encode())
    words, vectors = read_vectors(Path("a.vec"))
    assert (words, vectors.tolist()) == (["замок", "ключ"], [[1, 2], [3, 4]])


def test_ids_and_labels_stay_strings_and_an_empty_line_is_an_answer():
    assert read("wsi-answers.csv", clean("wsi-answers.csv")) == {"1.10": "NA", "1.1": "1.10"}
    assert read("ner-answers.jsonl", clean("ner-answers.jsonl")) == {"1.10": ((0, 5, "NA"),), "1.1": ()}
    links = read("linking-answers.tsv", clean("linking-answers.tsv"))
    assert {id: own["1"].entity for id, own in links.items()} == {"1.10": "NA", "1.1": "NA"}
    assert read("rewrites.txt", clean("rewrites.txt")) == {"0": "", "1": "ну"}


@pytest.mark.parametrize(
    ("gold", "predictions", "setting"),
    [("cp1251", "cp1251", "encoding=cp1251"), ("utf-8", "utf-16", "encoding.predictions=utf-16")],
)
def test_encoding_is_of_all_the_files_or_of_one(gold, predictions, setting, refusal):
    Path("gold.csv").write_text(as_text(SENSES), encoding=gold)
    Path("mine.csv").write_text(as_text(SENSES), encoding=predictions)
    files = ["task=wsi", "gold=gold.csv", "predictions=mine.csv"]
    assert workflows.evaluate(*files, setting)["scores"] == {"ari": 1}
    assert "encoding=" in refusal("evaluate", *files)
    assert "Unknown encoding 'ansi-1251'" in refusal("evaluate", *files, "encoding=ansi-1251")
    assert "'encoding.predictions'" in refusal("evaluate", *files, "encoding.prediction=utf-16")


def test_a_run_remembers_the_encoding_of_its_files_and_keeps_its_own(linking_settings, posts_file, kb_file):
    for file in (posts_file, kb_file):
        Path(file.name).write_text(file.read_text(encoding="utf-8"), encoding="gb18030")
    files = {"train_file": posts_file.name, "dev_file": posts_file.name, "kb": kb_file.name}
    run = workflows.train(task="linking", baseline="exact_match", encoding="gb18030", **files)
    assert workflows.evaluate(run=run) == workflows.evaluate(run=run, gold=posts_file)
    assert workflows.evaluate(run=run, gold=posts_file.name, encoding="gb18030")["scores"]["accuracy"] == 0.8


def test_a_workbook_is_named_as_one(refusal):
    assert "Save its sheet as XLSX" in refusal("evaluate", "task=wsi", "predictions=mine.xls")
