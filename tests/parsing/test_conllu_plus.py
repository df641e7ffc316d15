"""CoNLL-U Plus, whose first line names its columns, in both tasks that read it."""

from pathlib import Path

import pytest

from baselines import workflows
from baselines.core.errors import UserError
from baselines.corpora import conllu
from tests.parsing.cases import LABELLED
from tests.parsing.test_formats import CHAIN, TASK
from tests.segmentation.treebanks import TASK as SEGMENTATION

USUAL = " ".join(conllu.Row._fields).upper()
LAYOUTS = [
    USUAL,
    f"{USUAL} PARSEME:MWE",
    "ID FORM UPOS FEATS HEAD DEPREL MISC",
    "ID FORM NE:TAG DEPREL XPOS UPOS FEATS HEAD DEPS MISC",
    "deprel head feats upostag form",
]


def plus(columns, sentences=None):
    names = columns.lower().replace("upostag", "upos").split()
    lines = [f"# global.columns = {columns}"]
    for sentence in sentences or conllu.read(LABELLED):
        lines += sentence.comments
        lines += ["\t".join(getattr(row, name, "*") for name in names) for row in sentence.rows] + [""]
    return "\n".join(lines) + "\n"


def saved(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return Path(name)


@pytest.mark.parametrize("name", ["a.conllup", "a.conllu", "a.txt", "a.tsv"])
@pytest.mark.parametrize("columns", LAYOUTS)
@pytest.mark.parametrize("task", [TASK, SEGMENTATION], ids=lambda task: task.name)
def test_it_reads_as_the_plain_file_does(task, columns, name):
    file, plain = saved(name, plus(columns)), task.read_examples(LABELLED)
    assert task.read_examples(file) == plain
    assert task.read_inputs(file).inputs == plain.inputs
    assert task.read_predictions(file, plain.inputs) == plain.gold


def test_it_is_scored_against_plain_conllu():
    def owls(relation):
        words = [("Owls", "2", "nsubj"), ("hunt", "0", "root"), ("mice", "2", relation), (".", "2", "punct")]
        rows = (conllu.Row(str(n), form, head=head, deprel=to) for n, (form, head, to) in enumerate(words, 1))
        return [conllu.Sentence(tuple(rows))]

    conllu.write(Path("mine.conllu"), owls("dep"))
    gold = saved("gold.conllup", plus(LAYOUTS[1], owls("obj")))
    scores = workflows.evaluate(task="parsing", gold=gold, predictions="mine.conllu")["scores"]
    assert (scores["las"], scores["uas"]) == (0.75, 1)


def test_the_output_names_its_columns_only_if_it_is_conllu_plus():
    file = saved("words.conllup", plus("FORM PARSEME:MWE"))
    for output in ("out.conllu", "out.conllup"):
        workflows.predict(**CHAIN, input=file, output=output)
    plain, named = (Path(name).read_text(encoding="utf-8") for name in ("out.conllu", "out.conllup"))
    assert named == f"# global.columns = {USUAL}\n{plain}"
    assert "global.columns" not in plain
    assert {line.count("\t") for line in plain.splitlines() if line[:1].isdigit()} == {9}


def test_joined_files_each_have_their_own_columns_and_a_folder_has_both_kinds():
    Path("bank").mkdir()
    saved("bank/a.cupt", plus(LAYOUTS[2]) + plus(LAYOUTS[4]))
    saved("bank/b.conllu", LABELLED.read_text(encoding="utf-8"))
    trees = list(TASK.read_examples(LABELLED).gold.values())
    assert list(TASK.read_examples(Path("bank")).gold.values()) == trees * 3


def test_with_no_ids_a_hashtag_is_a_word():
    [sentence] = conllu.read(saved("a.conllup", "# global.columns = FORM\n# newdoc\n#фото\n#\n1 000\n"))
    assert [row[:2] for row in sentence.rows] == [("1", "#фото"), ("2", "#"), ("3", "1 000")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# global.columns = ID UPOS\n1\tX\n", "line 1: global.columns must name"),
        ("# global.columns = FORM HEAD HEAD\nДа\t0\t0\n", "line 1: global.columns must name"),
        ("# global.columns = ID FORM UPOS\n1\tДа\n", "line 2: expected the 3 tab-separated fields"),
        ("1\tДа" + "\t_" * 8 + "\t*\n", "name other columns in # global.columns"),
    ],
)
def test_rows_must_have_the_columns_that_are_named(text, message):
    with pytest.raises(UserError, match=message):
        SEGMENTATION.read_inputs(saved("a.txt", text))
