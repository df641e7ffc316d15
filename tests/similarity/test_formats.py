import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from baselines import workflows
from baselines.core.errors import UserError
from baselines.similarity.pairs import Pair
from baselines.similarity.task import SimilarityTask

TASK = SimilarityTask("similarity")
PAIRS = [Pair("1", "кот", "кошка"), Pair("2", "кот", "старый стол")]
SPELLING = ["task=similarity", "baseline=spelling"]


def saved(text, name="pairs.csv"):
    Path(name).write_text(text, encoding="utf-8")
    return Path(name)


@pytest.mark.parametrize(
    "text",
    [
        "word1,word2,related,sim\nкот,кошка,assoc,1\nкот,старый стол,random,0\n",
        "Мои пары\n\nSim;Word2;Word1\n1,0; кошка ;кот\n;;\n0,0;старый стол;кот\n",
        "# Word1\tWord2\tAverage Score\nкот\tкошка\t1\nкот\tстарый стол\t0\n",
        "word1;word2;sim\nкот;кошка;ИСТИНА\nкот;старый стол;ЛОЖЬ\n",
        "Word 1,Word 2,Human (mean)\nкот,кошка,1\nкот,старый стол,0\n",
        "INPUT:hyponym\tINPUT:hypernym\tOUTPUT:judgement\nкот\tкошка\ttrue\nкот\tстарый стол\tFALSE\n",
        "# Pairs, version 2\n# Word 1\tWord 2\tHuman (mean)\nкот\tкошка\t1\nкот\tстарый стол\t0\n",
        "# Word 1\tWord 2\tHuman (mean)\nкот\tкошка\t1\n# кот\tдом\t1\nкот\tстарый стол\t0\n",
        "# A note\n" * 30 + "кот\tкошка\t1\n#Unrelated\nкот\tстарый стол\t0\n",
        "кот;кошка;1,0;\n;;\nкот;старый стол;0,0\n",
        "кот, кошка, 1\nкот, старый стол, 0\n",
        'кот  кошка 1.000000 \nкот "старый стол" 0.000000\n',
        '{"sim": true, "word1": "кот", "word2": "кошка"}\n{"word1": "кот", "word2": "старый стол", "sim": 0}',
    ],
)
@pytest.mark.parametrize("name", ["pairs.csv", "pairs.txt"])
def test_pairs_are_read_as_people_publish_them(text, name):
    examples = TASK.read_examples(saved(text, name))
    assert (examples.inputs, examples.gold) == (PAIRS, {"1": 1, "2": 0})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b,sim\nкот,кошка,1\n", "no header with the columns word1, word2, sim.*columns.word2="),
        ("кот,кошка,1\nкот,стол\n", "line 2: expected two words and a number"),
        ("кот кошка 1\nкот старый стол 0\n", "line 2: expected two words and a number"),
        ("word1,word2,sim\nкот,кошка,да\n", "line 2: 'да' is not a finite number"),
        ("word1,word2,sim\nкот,кошка,inf\n", "line 2: 'inf' is not a finite number"),
        ("word1,word2,sim\nкот,кошка,1\n,стол,0\n", "line 3: a word is empty"),
        ("word1,word2,sim\nкот,кошка,0,5\n", "line 2: 4 cells under 3 columns"),
    ],
)
def test_a_bad_row_is_named(text, message):
    with pytest.raises(UserError, match=message):
        TASK.read_examples(saved(text))


def test_a_submission_is_matched_by_its_words_and_the_last_row_wins():
    file = saved(
        "word1,word2,sim\nКот,Старый стол,\nкот,кошка,0.1\nдом,изба,1\nкот,кошка,-2e-1\nкошка,кот,9\n"
    )
    assert TASK.read_predictions(file, PAIRS) == {"1": -0.2, "2": None}


def test_validate_lists_every_problem_and_refuses_a_blank_submission():
    inputs = saved("word1,word2,sim\nкот,кошка,\nкот,стол,\n")
    answers = saved("word1,word2,sim\nкошка,кот,1\nкот,стол,много\n", "answers.csv")
    missing, wrong = workflows.validate(task="similarity", input=inputs, predictions=answers)
    assert "no row for the pair кот, кошка" in missing.message
    assert (wrong.id, "line 3" in wrong.message) == ("2", True)
    [blank] = workflows.validate(task="similarity", input=inputs, predictions=inputs)
    assert "No pair has a number" in blank.message


def test_a_table_keeps_its_columns_and_its_gold_and_scores_alone():
    file = saved("note,word1,word2,sim\nа,кот,котик,1\nб,кот,-то,0\n")
    workflows.predict(*SPELLING, input=file, output="scored.csv", format="table")
    assert Path("scored.csv").read_text("utf-8").splitlines()[::2] == [
        "note,word1,word2,sim,predicted_sim",
        "б,кот,-то,0,0",
    ]
    assert workflows.evaluate(task="similarity", predictions="scored.csv")["scores"]["average_precision"] == 1


def test_a_users_file_can_be_scored_under_either_protocol():
    files = {"gold": saved("word1,word2,sim\nа,б,1\nа,в,1\nа,г,0\n")}
    files["predictions"] = saved("word1,word2,sim\nа,б,0.9\nа,в,\nа,г,0.1\n", "answers.csv")
    russe, naeval = (
        workflows.evaluate("task=similarity", *own, **files) for own in ([], ["task.protocol=naeval"])
    )
    assert russe["scores"] == pytest.approx({"average_precision": 5 / 6, "coverage": 2 / 3})
    assert naeval["scores"] == pytest.approx({"average_precision": 1, "coverage": 2 / 3})


def test_a_bundle_hides_the_order_and_scores_with_the_standard_library_alone(word_pairs):
    zipfile.ZipFile(workflows.bundle(task="similarity", gold=word_pairs, output="bundle.zip")).extractall()
    parts = {"scoring_program": "program", "public_reference": "in/ref", "public_solution": "in/res"}
    for name, folder in (parts | {"public_starting_kit": "kit"}).items():
        zipfile.ZipFile(f"{name}.zip").extractall(folder)
    kit = Path("kit/inputs.csv").read_text("utf-8").splitlines()
    given = [line.rpartition(",")[0] + "," for line in word_pairs.read_text("utf-8").splitlines()[1:]]
    assert kit[1:] != given
    assert sorted(kit[1:]) == sorted(given)
    subprocess.run([sys.executable, "-ES", "program/score.py", "in", "out"], check=True, capture_output=True)
    wanted = workflows.evaluate(*SPELLING, gold=word_pairs)["scores"]
    assert json.loads(Path("out/scores.json").read_text()) == pytest.approx(wanted)


def with_gold(columns, first="1,0.2", second="0,0.7"):
    return saved(f"word1,word2,{columns}\nкот,кошка,{first}\nкот,старый стол,{second}\n")


def test_predictions_beside_the_gold_are_not_taken_for_it():
    both = with_gold("sim,Prediction")
    assert workflows.evaluate(task="similarity", predictions=both)["scores"]["average_precision"] == 0.5


@pytest.mark.parametrize(
    ("column", "first", "second"),
    [("score", "1", "0"), ("cosine", "1", "0"), ("score", "", ""), ("cosine", "", "")],
)
def test_a_systems_column_beside_sim_must_be_named(column, first, second, refusal):
    gold = saved("word1,word2,sim\nкот,кошка,1\nкот,старый стол,0\n", "gold.csv")
    answers = with_gold(f"sim,{column}", f"{first},0.2", f"{second},0.7")
    files = ["task=similarity", f"gold={gold}", f"predictions={answers}"]
    assert "columns.prediction=" in refusal("evaluate", *files)
    assert workflows.evaluate(*files, f"columns.prediction={column}")["scores"]["average_precision"] == 0.5


def test_gold_with_two_columns_of_numbers_must_say_which_it_is():
    assert TASK.read_examples(with_gold("sim,score")).gold == {"1": 1, "2": 0}
    with pytest.raises(UserError, match=r"columns\.gold="):
        TASK.read_examples(with_gold("label,score"))


def test_each_column_may_have_a_name_of_the_users():
    file = saved("right,left,human,mine\nкошка,кот,1,0.2\nстол,кот,0,0.7\n")
    words = ["columns.word1=left", "columns.word2=right"]
    named = [*words, "columns.gold=human", "columns.prediction=mine"]
    assert (
        workflows.evaluate("task=similarity", *named, predictions=file)["scores"]["average_precision"] == 0.5
    )
    assert workflows.predict(*SPELLING, *words, input=file) == {"1": 0.25, "2": 0}


@pytest.mark.parametrize(
    "text",
    [
        "sim\n0.2\n0.7\n",
        ",sim\n0,0.2\n1,0.7\n",
        "id,note,sim\n1,a,0.7\n2,b,0.2\n",
        "кот\tстарый стол\t0.7\nкот\tкошка\t0.2\n",
    ],
)
def test_predictions_are_matched_by_order_by_id_or_by_words(text):
    pairs = TASK.read_inputs(saved("id,word1,word2\n2,кот,кошка\n1,кот,старый стол\n")).inputs
    assert TASK.read_predictions(saved(text, "answers.txt"), pairs) == {"1": 0.2, "2": 0.7}


def test_words_under_other_names_are_not_passed_over_for_the_order():
    with pytest.raises(UserError, match=r"columns\.word2="):
        TASK.read_predictions(saved("a,b,sim\nкот,старый стол,0.7\nкот,кошка,0.2\n"), PAIRS)


def test_one_row_answers_each_copy_of_its_pair_and_case_tells_pairs_apart():
    pairs = TASK.read_inputs(saved("word1,word2\nMarch,May\nmarch,May\nMarch,May\n")).inputs
    answers = saved("word1,word2,sim\nmarch,May,1\nMarch,May,9\n", "answers.csv")
    assert TASK.read_predictions(answers, pairs) == {"1": 9, "2": 1, "3": 9}


def test_inputs_with_no_header_and_no_numbers_are_read_on_request(refusal):
    file = saved("кот кот\nкот дом\n", "pairs.txt")
    assert "no header" in refusal("predict", *SPELLING, f"input={file}")
    assert workflows.predict(*SPELLING, "read_as=pairs", input=file) == {"1": 1, "2": 0}


def test_an_outputs_name_does_not_belie_its_format(refusal):
    file = saved("word1,word2\nкот,кот\n")
    workflows.predict(*SPELLING, input=file, output="scored.tsv")
    assert Path("scored.tsv").read_text("utf-8") == "word1\tword2\tsim\nкот\tкот\t1\n"
    assert "End it in .csv" in refusal("predict", *SPELLING, f"input={file}", "output=scored.jsonl")


@pytest.mark.parametrize("name", ["mine.txt", "mine.csv"])
@pytest.mark.parametrize("text", ["0.5\n-1\n", "0,5\n-1\n"])
def test_predictions_may_be_a_bare_list_of_numbers(name, text):
    assert TASK.read_predictions(saved(text, name), PAIRS) == {"1": 0.5, "2": -1}
    with pytest.raises(UserError, match="3 predictions for 2 inputs"):
        TASK.read_predictions(saved(f"{text}1\n", name), PAIRS)
    with pytest.raises(UserError, match="no header"):  # these may be ids and labels
        TASK.read_predictions(saved("1,1\n2,0\n", name), PAIRS)


@pytest.mark.parametrize(
    ("text", "advice"),
    [("a,word2,sim\nкот,кошка,1\n", r"with columns\.word1=\."), ("кот,дом,\nкот,лев,1\n", "read_as=pairs")],
)
def test_a_file_with_no_known_header_is_told_the_setting(text, advice):
    with pytest.raises(UserError, match=advice):
        TASK.read_examples(saved(text))
