"""CoNLL-U as users save it, raw text, and the files of a competition."""

import csv
import gzip
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import baselines
from baselines import workflows
from baselines.core.errors import UserError
from baselines.core.files.tables import write_table
from baselines.corpora import conllu
from baselines.parsing.task import ParsingTask
from tests.parsing.cases import LABELLED

TASK = ParsingTask("parsing")
CHAIN = {"task": "parsing", "baseline": "chain"}
SPANISH = """
    # newdoc
    # sent_id = a
    1  Voy  ir  VERB  v  Person=1|Mood=Ind  0  root  0:root  _
    1.1  voy  ir  VERB  _  _  _  _  1:conj  CopyOf=1
    2-3  al  _  _  _  _  _  _  _  _
    2  a  a  ADP  s  _  4  case  4:case  _
    3  el  el  DET  d  _  4  det  4:det  _
    4  Nueva York  _  PROPN  n  _  1  obl  1:obl  SpaceAfter=No
    5  _  _  SYM  f  _  1  punct  1:punct  _

"""


def test_a_file_is_written_back_as_it_was(saved):
    [sentence] = conllu.read(file := saved("es.conllu", SPANISH))
    assert conllu.to_text(sentence) == file.read_text(encoding="utf-8")
    assert (sentence.text, sentence.comment("sent_id"), sentence.line) == ("Voy al Nueva York_", "a", 3)


def test_the_output_keeps_comments_ranges_and_other_columns_but_no_empty_node(saved):
    workflows.predict(**CHAIN, input=saved("es.conllu", SPANISH), output="out.conllu")
    [before], [after] = conllu.read(Path("es.conllu")), conllu.read(Path("out.conllu"))
    assert (after.comments, after.rows[1]) == (before.comments, before.rows[2])
    assert [row.id for row in after.rows] == ["1", "2-3", "2", "3", "4", "5"]
    assert after.words[3] == ("4", "Nueva York", "_", "NOUN", "n", "_", "3", "nmod", "_", "SpaceAfter=No")


def test_an_input_has_no_gold(saved):
    [passage] = TASK.read_examples(saved("es.conllu", SPANISH)).inputs
    assert {(w.upos, w.feats, w.head, w.deprel, w.deps) for w in passage.sentences[0].words} == {("_",) * 5}


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "# a title\n\n\n" + text.replace("\n\n", "\n \n\n").rstrip(),
        lambda text: text.replace("\n", "\t\t\n"),
        lambda text: text.replace("\t_\t", "\t\t"),
        lambda text: text.replace("\t", "   "),
        lambda text: text.replace("NOUN", "noun").replace("root", "ROOT"),
    ],
)
def test_saved_forms_read_as_the_clean_file(change):
    Path("saved.txt").write_bytes(change(LABELLED.read_text(encoding="utf-8")).encode())
    clean = TASK.read_examples(LABELLED)
    assert TASK.read_examples(Path("saved.txt")) == clean
    assert TASK.read_inputs(Path("saved.txt")).inputs == clean.inputs


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("  4  det  4:det  _", "", "line 7: expected the 10 tab-separated fields"),
        ("3  el", "x  el", "line 7: the id is 'x'"),
        ("3  el", "1  el", "line 7: the word's id is 1, where 3 should follow"),
        ("2-3", "2-6", "line 5: the range 2-6 does not fit"),
        ("4  det", "6  det", "line 7: the head is '6'"),
        ("Person=1", "1st", r"line 3: the features are '1st\|Mood=Ind'"),
        ("Person=1", "Mood=Sub", "line 3: the features are"),
        ("1.1  voy", "# 1.1  voy", "line 4: a comment follows a word"),
    ],
)
def test_a_fault_is_named_with_its_line(old, new, message, saved):
    with pytest.raises(UserError, match=f"es.conllu, {message}"):
        TASK.read_examples(saved("es.conllu", SPANISH.replace(old, new)))


def test_predictions_match_in_any_order_and_every_fault_is_listed():
    examples, sentences = TASK.read_examples(LABELLED), list(conllu.read(LABELLED))
    conllu.write(file := Path("mine.conllu"), sentences[::-1])
    assert TASK.read_predictions(file, examples.inputs) == examples.gold
    conllu.write(file, [*sentences[:7], sentences[1]])
    file.write_text(file.read_text(encoding="utf-8").replace("\tкупила", "\tкупил"), encoding="utf-8")
    with pytest.raises(UserError) as error:
        TASK.read_predictions(file, examples.inputs)
    changed, repeated, missing = str(error.value).splitlines()
    assert "line 3" in changed
    assert "word 2 is 'купил', where the input in that place has 'купила'" in changed
    assert "is repeated from mine.conllu, line 11" in repeated
    assert "missing predictions for 2 of the inputs: '1', '8'" in missing


def test_validate_refuses_the_inputs_handed_back(saved, refusal):
    words = saved("words.conllu", "1  Дом  _  _  _  _  _  _  _  _")
    assert "no tags or heads" in refusal("validate", "task=parsing", f"input={words}", f"predictions={words}")


def test_a_folder_of_compressed_files_is_one_treebank():
    Path("bank/more").mkdir(parents=True)
    Path("bank/a.conllu").write_bytes(LABELLED.read_bytes())
    Path("bank/more/b.conllu.gz").write_bytes(gzip.compress(LABELLED.read_bytes()))
    inputs = TASK.read_examples(Path("bank")).inputs
    assert (len(inputs), inputs[-1].id, inputs[-1].treebank) == (16, "more/b.conllu.gz:8", "bank")


def test_a_raw_text_is_cut_into_sentences_with_offsets_into_the_whole():
    text = " Заголовок\r\n\r\nКот 🙂 спит.  Пёс\u00a0не\nспит!"
    sentences, nothing = baselines.load(**CHAIN)([text, " "])
    words = [[text[word.start : word.stop] for word in sentence] for sentence in sentences]
    assert words == [["Заголовок"], ["Кот", "🙂", "спит", "."], ["Пёс", "не", "спит", "!"]]
    assert nothing == []
    Path("article.txt").write_bytes(text.encode())
    workflows.predict(**CHAIN, input="article.txt", output="out.conllu")
    last = list(conllu.read(Path("out.conllu")))[-1]
    assert last.comments == ("# sent_id = article-3", "# text = Пёс не спит!")
    assert [word.space_after for word in last.words] == [True, True, False, True]
    workflows.validate(task="parsing", input="article.txt", predictions="out.conllu")


def test_a_segmenter_decides_the_words():
    run = workflows.train("task=segmentation", "baseline=regex", train_file=LABELLED)
    text = "Рост — 1,5 %, т. е. мал. Что-то будет."
    wanted = [[token.text for token in sentence.tokens] for sentence in baselines.load(run)(text)]

    def forms(**settings):
        return [[word.text for word in sentence] for sentence in baselines.load(**CHAIN, **settings)(text)]

    assert forms(segmenter=run) == wanted != forms()
    Path("article.txt").write_text(text, encoding="utf-8")
    workflows.predict(**CHAIN, input="article.txt", segmenter=run, output="out.conllu")
    assert [[word.form for word in s.words] for s in conllu.read(Path("out.conllu"))] == wanted


def test_a_segmenter_that_is_no_run_is_refused():
    with pytest.raises(UserError, match="Name the folder of a segmenter's run"):
        baselines.load(**CHAIN)("Кот спит.", segmenter="razdel")


def test_a_table_keeps_its_rows_and_reads_back(saved, refusal):
    saved("posts.csv", "likes,text\n3,Кот спит. Пёс тоже.\n4,\n")
    workflows.predict(**CHAIN, input="posts.csv", output="parsed.csv")
    with open("parsed.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(row["likes"], row["conllu"].count("\troot\t")) for row in rows] == [("3", 2), ("4", 0)]
    inputs = TASK.read_inputs(Path("posts.csv")).inputs
    assert TASK.read_predictions(Path("parsed.csv"), inputs) == workflows.predict(**CHAIN, input="posts.csv")
    saved("other.csv", "likes,body\n3,Кот спит.\n")
    assert "text_column=" in refusal("predict", "task=parsing", "baseline=chain", "input=other.csv")


def test_a_copy_of_the_gold_beside_a_parsers_column_is_refused(saved):
    gold = saved("es.conllu", SPANISH)
    workflows.predict(**CHAIN, input=gold, output="mine.conllu")
    cells = [Path(name).read_text(encoding="utf-8") for name in (gold, "mine.conllu")]
    write_table(Path("both.tsv"), [["conllu", "parser"], cells], ".tsv")
    with pytest.raises(UserError, match=r"columns\.prediction=parser"):
        workflows.evaluate(task="parsing", gold=gold, predictions="both.tsv")
    named = workflows.evaluate("columns.prediction=parser", task="parsing", gold=gold, predictions="both.tsv")
    assert named == workflows.evaluate(**CHAIN, gold=gold)
    with pytest.raises(UserError, match="is no table"):
        workflows.evaluate("columns.prediction=parser", task="parsing", gold=gold, predictions=gold)


def test_sentences_with_the_same_words_are_told_apart_by_sent_id_or_by_order():
    def sentence(id, tag, form="Да"):
        return conllu.Sentence((conllu.Row("1", form, upos=tag),), (f"# sent_id = {id}",))

    conllu.write(file := Path("a.conllu"), [sentence(1, "PART"), sentence(2, "INTJ"), sentence(3, "X", "Ну")])
    examples = TASK.read_examples(file)
    conllu.write(file, [sentence(3, "X", "Ну"), sentence(2, "INTJ"), sentence(1, "PART")])
    assert TASK.read_predictions(file, examples.inputs) == examples.gold
    conllu.write(file, [sentence(0, "PART"), sentence(1, "INTJ"), sentence(2, "X", "Ну")])
    assert TASK.read_predictions(file, examples.inputs) == examples.gold
    conllu.write(file, [sentence("c", "X", "Ну"), sentence("b", "INTJ"), sentence("a", "PART")])
    with pytest.raises(UserError, match="with another answer"):
        TASK.read_predictions(file, examples.inputs)


@pytest.mark.slow
def test_a_bundle_hides_the_gold_and_scores_with_the_standard_library(saved):
    gold = saved("es.conllu", SPANISH)
    zipfile.ZipFile(workflows.bundle(task="parsing", gold=gold, output="contest.zip")).extractall(".")
    parts = {"scoring_program": "program", "public_reference": "in/ref", "public_solution": "in/res"}
    for name, folder in {**parts, "public_starting_kit": "kit"}.items():
        zipfile.ZipFile(f"{name}.zip").extractall(folder)
    [sentence] = conllu.read(Path("kit/inputs.conllu"))
    assert {cell for row in sentence.rows for cell in row[2:]} == {"_", "SpaceAfter=No"}
    assert "\tir\t" not in Path("in/res/submission.conllu").read_text(encoding="utf-8")
    Path("out").mkdir()
    subprocess.run([sys.executable, "-S", "-E", "program/score.py", "in", "out"], check=True)
    scores = json.loads(Path("out/scores.json").read_text(encoding="utf-8"))
    assert scores == pytest.approx(workflows.evaluate(**CHAIN, gold=gold)["scores"])


def test_a_wide_table_is_not_taken_for_conllu(saved):
    table = saved("wide.tsv", "id  text  a  b  c  d\n1  Кот спит.  1  2  3  4\n")
    workflows.predict(**CHAIN, input=table, output="out.csv")
    assert "# text = Кот спит." in Path("out.csv").read_text(encoding="utf-8-sig")
    [passage] = TASK.stream_inputs(saved("es.tsv", SPANISH))
    assert passage.words == (("Voy", "a", "el", "Nueva York", "_"),)


def test_a_treebanks_folder_is_read_without_its_licence(saved, caplog):
    Path("ud").mkdir()
    saved("ud/LICENSE.txt", "Free to use.")
    assert [passage.text for passage in TASK.stream_inputs(Path("ud"))] == ["Free to use."]
    saved("ud/es.conllu", SPANISH)
    assert [passage.id for passage in TASK.stream_inputs(Path("ud"))] == ["es.conllu:1"]
    assert "left out LICENSE.txt" in caplog.text


def test_a_partly_labelled_file_scores_the_predictions_for_all_of_it(saved):
    gold = saved("part.conllu", f"\n    1  Hola{'  _' * 8}\n{SPANISH}")
    workflows.predict(**CHAIN, input=gold, output="out.conllu")
    scored = workflows.evaluate(task="parsing", gold=gold, predictions="out.conllu")
    assert scored == workflows.evaluate(**CHAIN, gold=gold)


def test_gold_that_no_parser_can_match_gets_a_warning(saved, caplog):
    TASK.read_examples(saved("es.conllu", SPANISH))
    assert not caplog.text
    TASK.read_examples(saved("odd.conllu", "1  a  _  X  _  _  2  _  _  _\n2  b  _  X  _  _  1  _  _  _\n"))
    assert "The first is sentence 1, at line 1" in caplog.text


def test_a_sent_id_has_no_slash():
    [sentence] = TASK.from_text("2026/my report", "Да", {}).sentences
    assert (sentence.comment("newdoc id"), sentence.comment("sent_id")) == (
        "2026/my report",
        "2026_my_report-1",
    )
