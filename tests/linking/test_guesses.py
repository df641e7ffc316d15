"""A file that could be misread is read correctly, or refused."""

import json
import logging
from pathlib import Path

import numpy as np
import pytest

import baselines
from baselines import workflows
from baselines.core.errors import UserError
from baselines.linking.formats.bases import read_base
from tests.linking.test_own_data import BASE, GOLD, TASK, UNTRAINED, accuracy, table
from tests.tiny import write_jsonl

TEXT = "Mercury the planet and Mercury the singer"
HEADER, *ROWS = GOLD


def saved(content):
    if isinstance(content, dict):
        return write_jsonl(Path("in.jsonl"), [content])
    Path("in.csv").write_text(content, encoding="utf-8")
    return Path("in.csv")


def spans(path):
    return [(m.start, m.stop) for document in TASK.read_inputs(path).inputs for m in document.mentions]


@pytest.mark.parametrize("column", ["Prediction", "predicted", "pred_entity", "predicted_id", "entity_pred"])
def test_the_gold_beside_a_prediction_is_not_scored(column):
    gold = table("gold.csv", GOLD)
    assert accuracy(gold, table("mine.csv", [[*HEADER, column], *([*row, "E3"] for row in ROWS)])) == 0.25
    assert accuracy(gold, table("mine.csv", [["id", column], *([n, "E3"] for n in (1, 2, 3, 4))])) == 0.25


def test_two_columns_of_predictions_are_refused():
    with pytest.raises(UserError, match=r"could each be the prediction.*columns\.prediction="):
        accuracy(table("gold.csv", GOLD[:2]), saved("id,pred,prediction\n1,E1,E2"))


def test_answers_are_named_apart_from_gold_under_any_name():
    gold = table("gold.csv", [["text", "mention", "qid"], *ROWS])
    workflows.predict(task="linking", baseline="always_nil", input=gold, output="out.csv")
    assert "qid,predicted_entity," in Path("out.csv").read_text() and accuracy(gold, "out.csv") == 0.25


def test_a_text_overrules_a_rows_number_but_not_an_id():
    def numbered(name, ids, rows):
        return table(name, [["id", *HEADER], *([id, *row] for id, row in zip(ids, rows, strict=True))])

    gold, moved = table("gold.csv", GOLD), [ROWS[1], ROWS[0], *ROWS[2:]]
    assert accuracy(gold, numbered("mine.csv", "1234", moved)) == 1
    with pytest.raises(UserError, match=r"'body' shows that the rows have been moved.*columns\.text="):
        accuracy(gold, table("mine.csv", [["body", *HEADER[1:]], *moved]))
    assert accuracy(gold, "mine.csv", **{"columns.predictions.text": "body"}) == 1
    with pytest.raises(UserError, match="the id is 'a, mercury', but the input with this text has the id 'b"):
        accuracy(numbered("gold.csv", "abcd", ROWS), numbered("mine.csv", "abcd", moved))


@pytest.mark.parametrize(
    ("content", "wanted"),
    [
        (f"text,mention\n{TEXT},Mercury\n{TEXT},Mercury", [(0, 7), (23, 30)]),
        (f"text,mention,start_char,end_char\n{TEXT},Mercury,23,30", [(23, 30)]),
        (f"text,mention,offset\n{TEXT},Mercury,23", [(23, 30)]),
        ("text,mention,start,end\n😀😀 See Mercury there,mercury,9,16", [(7, 14)]),
        ("text,mention,start,end\nОн жил в Ялте.,Ялта,9,12", [(9, 13)]),
        ("text,mention,start,end\nЯлта или в Ялте,Ялта,11,15", [(11, 15)]),
        ("term,entity\nan old term of more than five words,an old term", [(0, 35)]),
        ({"sentence": TEXT, "mention": "singer"}, [(35, 41)]),
        ({"text": TEXT, "mentions": [{"start": 0, "stop": 6, "text": "Mercury"}]}, [(0, 7)]),
        ("left_context,mention\nSee,Mercury", [(4, 11)]),
    ],
)
def test_a_mention_is_where_its_file_means(content, wanted):
    assert spans(saved(content)) == wanted


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"body,mention\n{TEXT},Mercury", "text_column=body"),
        ({"post": TEXT, "mention": "Mercury"}, "text_column=post"),
        ("left_context,mention,after\nSee,Mercury,rise", "columns.right=after"),
        ("before,mention,after\nSee,Mercury,rise", "columns.left= and columns.right="),
        (f"text,mention,start,end\n{TEXT},Venus,0,7", "holds 'Mercury', not the name 'Venus'"),
        ("text,name\nMercury rises,Mercury", "columns.mention=name"),
        ({"text": TEXT, "mentions": [{"start": 0, "stop": 7, "text": "Venus"}]}, "not the name 'Venus'"),
        (
            {"text": TEXT, "mentions": [{"start": 0, "stop": 18, "mention": "planet"}]},
            "not the name 'planet'",
        ),
        ("text\nMercury is hot.", "no mentions are marked"),
        (f"text\n{TEXT}", "no mentions are marked"),
    ],
)
def test_a_lost_context_or_mention_is_refused(content, message):
    with pytest.raises(UserError, match=message):
        spans(saved(content))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"text,start,end\n{TEXT},0,6", "'Mercur', which cuts a word"),
        ("text\nApple Inc.", "linked as a whole"),
    ],
)
def test_a_doubtful_mention_is_reported(content, message, caplog):
    with caplog.at_level(logging.INFO, "baselines"):
        spans(saved(content))
    assert message in caplog.text


def test_a_plain_text_gets_errors_with_no_place():
    with pytest.raises(UserError, match=r"^the mention 'Mars'"):
        TASK.from_text("1", "See Venus", {"mentions": ["Mars"]})


@pytest.mark.parametrize(
    "other",
    [{"links": []}, {"links": ["a.html"]}, {"run_id": "exp7"}, {"idx": 0}, {"text": TEXT.lower()}],
)
def test_other_keys_of_json_lines_change_nothing(other):
    first = {"start": 0, "stop": 7, "entity": "E1"}
    second = {"start": 23, "stop": 30, "entity": None, "qid": "Q1"}
    gold = saved({"text": TEXT, "mentions": [first | {"mention_id": "x"}, second]})
    mine = {"mentions": [first | {"id": "1"}, second | {"entity": "E2"}]} | other
    assert accuracy(gold, write_jsonl(Path("mine.jsonl"), [mine])) == 1


def test_our_table_is_read_back_where_ids_repeat():
    rows = [["id", "body", "mention"], [5, "See Venus", "Venus"], [5, "See Earth", "Earth"], ["", "Hg", "Hg"]]
    own = {"task": "linking", "input": table("in.csv", rows), "text_column": "body"}
    workflows.predict(**own, baseline="always_nil", output="out.csv")
    assert workflows.validate(**own, predictions="out.csv") == []


@pytest.mark.parametrize("gold", ["mention,entity\nHg,2.0", {"mention": "Hg", "entity": 2.0}])
def test_an_id_may_be_saved_as_a_fraction(gold):
    kb = table("base.csv", [["id", "name"], [2, "Hg"]])
    assert workflows.evaluate(**UNTRAINED, kb=kb, gold=saved(gold))["scores"]["accuracy"] == 1


def test_mentions_may_be_an_array():
    linker = baselines.load(**UNTRAINED, kb=table("base.csv", BASE))
    for mentions in (np.array([[23, 30]]), np.array([23, 30]), [np.array([23, 30])]):
        assert [answer.start for answer in linker(TEXT, mentions=mentions)] == [23]


@pytest.mark.parametrize(("threshold", "entity"), [(None, "NIL"), (0, "E2")])
def test_the_default_linker_with_no_run_takes_any_threshold(threshold, entity):
    settings = {"baseline.nil_threshold": threshold} if threshold is not None else {}
    linker = baselines.load(task="linking", kb=table("base.csv", BASE), **settings)
    assert linker("quid pro quo vadis")[0].entity == entity


@pytest.mark.parametrize(
    ("content", "entry", "warning"),
    [
        ("id,name,label\nE1,Venus,planet", ("E1", "Venus", ()), ""),
        ("id,name,alias_list\nE1,Venus,a|b", ("E1", "Venus", ("a", "b")), ""),
        ("ID;Название;Псевдонимы\nE1;Venus;a", ("E1", "Venus", ("a",)), ""),
        ("id,name,my_aliases\nE1,Venus,a", ("E1", "Venus", ()), "the aliases from no column"),
        ("name,description\nVenus,A planet", ("Venus", "Venus", ()), ""),
        ("number,name\n1,Venus", ("Venus", "Venus", ()), "the ids are read from 'name'"),
        ({"qid": "E1", "title": "Venus", "synonyms": ["a"]}, ("E1", "Venus", ("a",)), ""),
        ({"id": "E1", "name": "Venus", "aliases": "a|b"}, ("E1", "Venus", ("a", "b")), ""),
    ],
)
def test_a_bases_columns_are_named_only_if_in_doubt(content, entry, warning, caplog):
    assert [own[:3] for own in read_base(saved(content))] == [entry]
    assert warning in caplog.text and bool(warning) == bool(caplog.text)


@pytest.mark.parametrize(("columns", "role"), [("id,label,title", "name"), ("qid,code,name", "id")])
def test_two_columns_that_could_have_one_role_are_refused(columns, role):
    with pytest.raises(UserError, match=f"columns.{role}="):
        read_base(saved(f"{columns}\nE1,planet,Venus"))


def test_a_json_entrys_other_keys_are_its_assertions():
    [entry] = read_base(saved({"id": "E1", "name": "Venus", "description": {"en": "hot"}, "moons": 0}))
    assert [own[:2] for own in entry.assertions] == [("description", '{"en": "hot"}'), ("moons", "0")]


def test_nested_and_overlapping_mentions_are_all_linked_and_scored():
    spans = {(0, 13): "E1", (8, 13): "E2", (8, 19): "NIL"}
    mentions = [{"start": start, "stop": stop, "entity": entity} for (start, stop), entity in spans.items()]
    gold = saved({"text": "Bank of Japan Tower", "mentions": mentions})
    kb = table("base.csv", [["id", "name"], ["E1", "Bank of Japan"], ["E3", "Japan"], ["E2", "Nippon"]])
    for output in ("out.jsonl", "out.tsv", "out.xlsx"):
        workflows.predict(**UNTRAINED, kb=kb, input=gold, output=output)
        assert accuracy(gold, output) == pytest.approx(2 / 3)


def test_a_description_may_be_nan():
    Path("base.jsonl").write_text(json.dumps({"id": "E1", "name": "Venus", "description": float("nan")}))
    assert read_base(Path("base.jsonl")) == [("E1", "Venus", (), ())]


def test_a_listed_prediction_may_have_its_entrys_name():
    gold = {"id": "a", "text": "Он жил в Ялте.", "mentions": [{"start": 9, "stop": 13, "entity": "Q1"}]}
    write_jsonl(Path("gold.jsonl"), [gold])
    write_jsonl(Path("mine.jsonl"), [{"id": "a", "mentions": [{"entity": "Q1", "name": "Yalta"}]}])
    scores = workflows.evaluate(task="linking", gold="gold.jsonl", predictions="mine.jsonl")["scores"]
    assert scores["accuracy"] == 1
