"""Tables of documents, folders of texts, and what NER writes."""

import csv
import json
import os
import random
from pathlib import Path

import pytest

from baselines import workflows
from baselines.core.errors import UserError
from baselines.core.files import parquet, workbooks
from baselines.core.interfaces import Examples
from baselines.ner.spans import Document, Entity, Span
from tests.ner.reading import TASK, gold, predicted, source, texts, write

TEXT = 'Зоя живёт в Твери,\nа "не" здесь.'
ROWS = [["ID", "Text", "spans"], ["a", TEXT, '[[0, 3, "PER"], [12, 17, "LOC"]]'], ["b", "Дождь", ""]]
WANTED = {"a": [("Зоя", "PER"), ("Твери", "LOC")], "b": []}


def table(name, rows):
    path = Path(name)
    if path.suffix in (".xlsx", ".parquet"):
        (workbooks.write_sheet if path.suffix == ".xlsx" else parquet.write_rows)(path, rows)
    else:
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter="\t" if path.suffix == ".tsv" else ",").writerows(rows)
    return path


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "stdin.txt", "a.xlsx", "a.parquet"])
def test_a_row_is_a_document(name):
    path = table(name, [row[:2] for row in ROWS])
    assert texts(path) == {"a": TEXT, "b": "Дождь"}
    with pytest.raises(UserError, match='no "spans" list'):
        gold(path)
    assert gold(table(name, ROWS)) == predicted(path, path) == WANTED


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.parquet"])
def test_a_row_may_be_a_token(name):
    rows = [["sentence_id", "text", "tag"], [1, "Зоя", "B-PER"], [1, "text", "O"], [2, "Омск", "B-LOC"]]
    assert gold(table(name, rows)) == {"1": [("Зоя", "PER")], "2": [("Омск", "LOC")]}
    assert texts(table(name, [row[:2] for row in rows])) == {"1": "Зоя text", "2": "Омск"}


def test_an_empty_row_of_a_sheet_ends_a_sentence():
    path = table("a.xlsx", [["word", "tag"], ["Зоя", "B-PER"], [], ["Омск", "I-PER"], [1984, "O"]])
    assert texts(path) == {"1": "Зоя", "2": "Омск 1984"}


@pytest.mark.parametrize(
    ("name", "content", "wanted"),
    [
        ("a.csv", "id,text\n1,北京很大\n2,Омск\n", ["北京很大", "Омск"]),
        ("a.csv", "id,text\n7,我住在北京市。\n7,他住在上海市。\n", ["我住在北京市。", "他住在上海市。"]),
        ("a.csv", "text\nЗоя, привет\nОмск\n", ["Зоя, привет", "Омск"]),
        ("a.csv", "Reviews\n\nstars;body\n5;E-mail Зои\n", ["E-mail Зои"]),
        ("a.csv", "text,label\nword,1\ngood,0\n", ["word", "good"]),
        ("a.csv", "word,pos\nA,DT\ncomment,NN\nends,VB\n", ["A comment ends"]),
        ("a.csv", "A,O\ntext,O\nends,O\n", ["A text ends"]),
        ("a.csv", "id,text\n1,Омск\n1,Тверь\n", ["Омск", "Тверь"]),
        ("a.csv", "text,grade\nОмск,O\nТверь,A\n", ["Омск", "Тверь"]),
        ("a.csv", "text,b_score\nЗоя спит,1\n", ["Зоя спит"]),
        ("a.csv", "id,tokens,content\n1,2,Зоя спит\n", ["Зоя спит"]),
        ("a.csv", "sentence,words\nЗоя спит,2\n", ["Зоя спит"]),
        ("a.tsv", "text\tlabel\nNew York\tB-LOC\nis\tO\n", ["New York is"]),
        ("a.txt", "Review\tgood stuff\nMore", ["Review\tgood stuff\nMore"]),
        ("a.txt", "Омск 0\n\nТула 0", ["Омск 0\n\nТула 0"]),
        ("a.json", '[\n  "Зоя спит",\n  "Омск"\n]', ["Зоя спит", "Омск"]),
        ("a.txt", "Омск 10\nТверь 0\nТула 0", ["Омск 10\nТверь 0\nТула 0"]),
        ("a.txt", "Sound, text, and image\nmake a film, too", ["Sound, text, and image\nmake a film, too"]),
    ],
)
def test_documents_are_told_from_tokens_and_prose(name, content, wanted):
    assert list(texts(write(name, content)).values()) == wanted


@pytest.mark.parametrize(
    "content", ["id,opinion\n1,北京很大\n", "opinion\n我住在北京市\n他住在上海市\n", "id\n1\n"]
)
def test_a_table_whose_texts_have_an_unknown_name_is_refused(content):
    with pytest.raises(UserError, match="text_column="):
        texts(write("a.csv", content))


def test_a_padded_cell_is_refused_unless_its_spans_show_where_they_point():
    def answers(text, span):
        return predicted(table("mine.csv", [["text", "spans"], [text, json.dumps([span])]]), path)

    path = write("gold.jsonl", [{"text": "Зоя спит", "spans": []}])
    quoted = {"start": 1, "stop": 4, "type": "PER", "text": "Зоя"}
    assert answers("Зоя спит ", [0, 3, "PER"]) == answers(" Зоя спит", quoted) == {"1": [("Зоя", "PER")]}
    with pytest.raises(UserError, match="differs from the input's"):
        answers(" Зоя спит", [0, 3, "PER"])


def test_a_documents_topics_are_not_taken_for_its_tags():
    with pytest.raises(UserError, match="'news' is not a span"):
        gold(write("a.jsonl", [{"text": "Зоя спит", "tags": ["news", "sport"]}]))


def test_a_cell_may_hold_a_list_as_pandas_saves_it():
    assert gold(table("a.csv", [ROWS[0], ["a", TEXT, "[(0, 3, 'PER')]"]])) == {"a": [("Зоя", "PER")]}
    with pytest.raises(UserError, match='line 2: no "spans" list'):
        gold(table("a.csv", [ROWS[0], ["a", TEXT, '[[0, 3, "PE']]))
    numpys = table("a.csv", [["id", "tokens", "tags"], [1, "['Зоя' 'спит']", "['B-PER' 'O']"]])
    assert gold(numpys) == {"1": [("Зоя", "PER")]}


@pytest.mark.parametrize("output", ["out.csv", "out.xlsx", "out.parquet", "out.conll"])
def test_what_predict_writes_is_read_as_its_predictions_and_not_as_the_gold_beside_them(output):
    workflows.predict("task=ner", "baseline=no_entities", input=table("a.csv", ROWS), output=output)
    assert predicted(output, "a.csv") == {"a": [], "b": []}
    assert TASK.carries_gold(Path(output)) == (output != "out.conll")


@pytest.mark.parametrize("output", ["out.csv", "out.parquet"])
@pytest.mark.parametrize("column", ["entities", "label"])
def test_gold_under_another_name_stays_the_gold(column, output):
    path = table("a.csv", [["id", "text", column], *ROWS[1:]])
    workflows.predict("task=ner", "baseline=no_entities", input=path, output=output)
    assert gold(output) == WANTED
    assert workflows.evaluate(task="ner", predictions=output)["scores"]["f1"] == 0


def test_a_file_whose_sides_share_a_key_in_any_record_is_refused():
    records = [{"text": "Зоя", "spans": [[0, 3, "PER"]]}, {"text": "Снег", "spans": [], "predicted": []}]
    with pytest.raises(UserError, match='Give each record "predicted"'):
        workflows.evaluate(task="ner", predictions=write("a.jsonl", records))


def test_two_columns_that_could_be_the_text_are_refused():
    with pytest.raises(UserError, match="'sentence', 'content' could each be the text"):
        texts(path := write("a.csv", "sentence,content\n1,Зоя спит\n"))
    assert texts(source(path, text="content")) == {"1": "Зоя спит"}


def test_parquet_is_read_quietly(capfd):
    assert texts(table("a.parquet", [["stars", "body"], [5, "Омск"], [1, None]])) == {"1": "Омск", "2": ""}
    assert "Generating" not in capfd.readouterr().err


def test_answers_have_their_text_and_any_score():
    document, spans = Document("a", TEXT), (Span(0, 3, "PER"), Entity(12, 17, "LOC", score=0.5))
    records = [
        {"start": 0, "stop": 3, "type": "PER", "text": "Зоя"},
        {"start": 12, "stop": 17, "type": "LOC", "text": "Твери", "score": 0.5},
    ]
    answer = TASK.answer(document, spans)
    assert (answer, [(e.text, e.score) for e in answer]) == (spans, [("Зоя", None), ("Твери", 0.5)])
    assert TASK.answer_cells(document, spans) == {"spans": records, "entities": "Зоя (PER); Твери (LOC)"}
    TASK.write_stream(path := Path("a.jsonl"), [(document, spans)], "jsonl")
    assert json.loads(path.read_text("utf-8"))["spans"] == records
    TASK.write_examples(path, Examples([document], {"a": spans}))
    assert json.loads(path.read_text("utf-8"))["spans"][1] == {"start": 12, "stop": 17, "type": "LOC"}


def test_conll_output_splits_a_token_only_where_it_must():
    document = Document("a", "London-based firm. 在北京")
    spans = (Span(0, 6, "home town"), Span(20, 22, "LOC"))
    TASK.write_stream(path := Path("a.conll"), [(document, spans)], "conll")
    wanted = "London\tB-home town\n-based\tO\nfirm\tO\n.\tO\n\n在\tO\n北\tB-LOC\n京\tI-LOC\n\n"
    assert path.read_text("utf-8") == wanted


MARKER, ONE, TWO = "-DOCSTART-\tO\n\n", "U.S.\tO\nisn't\tO\n\n", "it?\tO\n\n"


@pytest.mark.parametrize(
    "lines", [ONE + TWO, MARKER + ONE + TWO, (MARKER + ONE + TWO) * 2, ONE + MARKER + TWO]
)
def test_conll_output_keeps_the_tokens_and_the_markers_of_a_conll_input(lines):
    answers = [(document, ()) for document in TASK.stream_inputs(write("in.conll", lines))]
    TASK.write_stream(path := Path("a.conll"), answers, "conll")
    assert path.read_text("utf-8") == lines


@pytest.mark.parametrize(
    ("given", "markers"), [(["Да. Нет."], 0), (["Да.", "Нет."], 0), (["Да.", "Да. Нет."], 2)]
)
def test_raw_texts_get_markers_only_if_nothing_else_parts_them(given, markers):
    TASK.write_stream(path := Path("a.conll"), [(Document(text, text), ()) for text in given], "conll")
    assert path.read_text("utf-8").count(MARKER) == markers


def test_a_token_of_the_input_is_split_only_if_two_spans_share_it():
    [document] = TASK.stream_inputs(write("in.conll", "U.S.\tO\nОмск/Тверь\tO\n"))
    spans = (Span(0, 3, "ORG"), Span(5, 9, "LOC"), Span(10, 15, "LOC"))
    TASK.write_stream(path := Path("a.conll"), [(document, spans)], "conll")
    assert path.read_text("utf-8") == "U.S.\tB-ORG\nОмск\tB-LOC\n/\tO\nТверь\tB-LOC\n\n"


def test_an_empty_line_after_each_token_is_refused():
    with pytest.raises(UserError, match="line 3: a span goes on after an empty line"):
        gold(write("a.conll", "Зоя B-PER\n\nЛапина I-PER\n\nспит O\n"))


def test_a_submission_is_not_mixed_with_an_earlier_one():
    for id in ("a", "a"):
        TASK.write_stream(Path("out"), [(Document(id, "Омск"), ())], "factru")
    with pytest.raises(UserError, match=r"a\.task1' of an earlier submission"):
        TASK.write_stream(Path("out"), [(Document("b", "Омск"), ())], "factru")
    assert os.listdir("out") == ["a.task1"]


PIECES = [*'"#,;{[O北🙂 \t\n\ufeff\xa0', "\r\n", "Зоя", "text", "word", "B-PER", "ru:", ". ", "-DOCSTART-"]


def test_conll_output_reads_back_as_the_same_spans():
    chance = random.Random(0)
    for _ in range(100):
        answers = {}
        for id in "abc"[: chance.randint(1, 3)]:
            text = "".join(chance.choices(PIECES, k=chance.randint(0, 10)))
            filled = [n for n, character in enumerate(text) if character.strip() not in ("", "\ufeff")]
            edges = [n for n in filled if chance.random() < 0.3]
            answers[Document(id, text)] = tuple(
                Span(first, last + 1, chance.choice(["PER", "NP", "Имя врача"]))
                for first, last in zip(edges[::2], edges[1::2], strict=False)
            )
        TASK.write_stream(path := Path("a.conll"), answers.items(), "conll")
        assert TASK.read_predictions(path, list(answers)) == {d.id: spans for d, spans in answers.items()}


def test_a_folders_subfolders_are_read_and_its_other_files_are_named(caplog):
    for name in ("a.b.txt", "2026/a.txt", "2026/notes.docx", ".git/b.txt", ".DS_Store"):
        write(f"news/{name}", "Омск")
    os.symlink("..", "news/up")
    assert list(texts("news")) == ["2026/a", "a.b"]
    assert "left out 2026/notes.docx, up." in caplog.text
    write("news/rows.txt", "id,text\n1,Омск\n")
    with pytest.raises(UserError, match=r"rows\.txt holds a table"):
        texts("news")


def test_a_type_is_spelt_one_way_in_joined_files():
    parts = [Examples([Document("1", "Зоя")], {"1": (Span(0, 3, type),)}) for type in ("PER", "per")]
    assert TASK.joined(parts).gold == {"1:1": ((0, 3, "PER"),), "2:1": ((0, 3, "PER"),)}
