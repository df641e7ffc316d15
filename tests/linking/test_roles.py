"""Columns by their roles, BLINK's records and PubTator."""

from pathlib import Path

import pytest

from baselines import workflows
from baselines.core.errors import UserError
from baselines.core.files.source import Source
from baselines.core.files.tables import read_table
from baselines.linking.formats.bases import read_base
from tests.linking.test_formats import saved
from tests.linking.test_own_data import BASE, GOLD, TASK, UNTRAINED, accuracy, linked, problems, table
from tests.tiny import named_pipe, write_jsonl

EXACT = {"task": "linking", "baseline": "exact_match"}
CRANES = [
    {"title": "Crane (bird)", "text": "A tall wading bird that nests in a marsh."},
    {"title": "Crane (machine)", "text": "A machine that lifts steel on a building site."},
]
SIDES = [
    ["context_left", "mention", "context_right", "label", "label_id", "label_title"],
    ["on the building site a", "crane", "lifts steel all day .", "A machine", 1, "Crane (machine)"],
    ["a wading", "crane", "nests in the marsh .", "A bird", 0, "Crane (bird)"],
]
PUBTATOR = """101|t|A survey of leaf rust in barley.
101|a|Wet plots had root rot and orange speckle.
101\t12\t21\tleaf rust\tDisease\tX01
101\t47\t55\troot rot\tDisease\tX02
101\t60\t74\torange speckle\tDisease\tX01
101\tCID\tX01\tX02

102|t|Drainage and root rot.
102|a|Ditches helped.
102\t13\t21\troot rot\tDisease\tX02
"""


def records(name, rows):
    if name.endswith(".jsonl"):
        return write_jsonl(Path(name), [dict(zip(rows[0], row, strict=True)) for row in rows[1:]])
    return table(name, rows)


def entities(links):
    return [link.entity for own in links.values() for link in own.values()]


@pytest.mark.parametrize("name", ["mine.csv", "mine.jsonl"])
def test_a_copy_of_the_gold_beside_a_systems_column_is_refused(name):
    gold = table("gold.csv", GOLD)
    mine = records(name, [[*GOLD[0], "system_output"], *([*row, "E9"] for row in GOLD[1:])])
    with pytest.raises(UserError, match=r"columns\.prediction=system_output"):
        accuracy(gold, mine)
    assert accuracy(gold, mine, **{"columns.prediction": "system_output"}) == 0


@pytest.mark.parametrize(
    "record",
    [
        {"mentions": [{"start": 0, "stop": 1, "entity": "E1", "mine": "E2"}]},
        {"mine": [{"start": 0, "stop": 1, "entity": "E2"}]},
        {"mine": ["E2"]},
    ],
)
def test_so_is_one_in_a_list_of_mentions(record):
    gold, mine = linked("gold.jsonl", "E1"), linked("mine.jsonl", "E1", **record)
    with pytest.raises(UserError, match=r"columns\.prediction=mine"):
        accuracy(gold, mine)
    assert accuracy(gold, mine, **{"columns.prediction": "mine"}) == 0


@pytest.mark.parametrize("name", ["base.csv", "base.jsonl"])
@pytest.mark.parametrize(
    "rows",
    [
        [["entity", "label", "description"], ["Venus", "PLANET", "hot"], ["Freddie", "PERSON", "a singer"]],
        [["id", "body", "label"], [1, "Venus", "PLANET"], [2, "Mars", "PLANET"]],
        [["body", "label"], ["Venus", "PLANET"], ["Mars", "PLANET"]],
    ],
)
def test_a_label_that_may_be_a_type_is_not_taken_for_the_name(name, rows):
    column = rows[0][rows[1].index("Venus")]
    with pytest.raises(UserError, match=rf"columns\.name={column}"):
        read_base(records(name, rows))
    settings = {"kb": name, "input": saved("text,mention\nVenus is bright.,Venus", "in.csv")}
    assert entities(workflows.predict(f"columns.name={column}", **EXACT, **settings)) == [str(rows[1][0])]
    assert read_base(Source.of(name, columns={"name": column}))[0].assertions[0][:2] == ("label", "PLANET")


def test_a_base_has_its_own_format_and_columns():
    kb = saved("key\tword\talso\nE1\tmercury\tHg", "base.dat")
    named = ["read_as.kb=table", "columns.kb.id=key", "columns.name=word", "columns.aliases=also"]
    assert entities(workflows.predict(*named, **EXACT, kb=kb, input=saved("Hg", "in.txt"))) == ["E1"]


@pytest.mark.parametrize("name", ["in.jsonl", "in.csv", "in.xlsx"])
def test_blinks_records_are_inputs_and_gold(name):
    settings, gold = UNTRAINED | {"kb": write_jsonl(Path("kb.jsonl"), CRANES)}, records(name, SIDES)
    blind = records(f"blind-{name}", [row[:3] for row in SIDES])
    assert entities(workflows.predict(**settings, input=blind)) == ["Crane (machine)", "Crane (bird)"]
    for output in ("out.csv", "out.jsonl", "out.xlsx"):
        workflows.predict(**settings, input=gold, output=output)
        assert accuracy(gold, output) == 1
    mine = [[*row[:3], answer] for row, answer in zip(SIDES, ["pred", "NIL", "Crane (bird)"], strict=True)]
    assert accuracy(gold, records(f"mine-{name}", [mine[0], *mine[:0:-1]])) == 0.5


def test_blinks_numbers_are_gold_for_a_base_that_has_them():
    kb = write_jsonl(Path("kb.jsonl"), [{"id": n} | entry for n, entry in enumerate(CRANES)])
    settings = UNTRAINED | {"kb": kb, "gold": records("in.jsonl", SIDES)}
    with pytest.raises(UserError, match=r"columns\.gold="):
        workflows.evaluate(**settings)
    assert workflows.evaluate("columns.gold=label_id", **settings)["scores"]["accuracy"] == 1


def test_the_mention_is_the_one_between_its_sides():
    [document] = TASK.read_inputs(table("in.csv", [SIDES[0][:3], ["a crane and a", "crane", ""]])).inputs
    assert (document.text, document.mentions) == ("a crane and a crane", (("1", 14, 19),))


@pytest.mark.parametrize("named", ["text_column=mention", "columns.mention=mention text_column=mention"])
def test_a_mention_may_be_declared_to_have_no_context(named):
    gold = saved("mention,entity,note\nHg,E2,checked", "in.csv")
    settings = EXACT | {"kb": table("base.csv", BASE)}
    assert workflows.evaluate(*named.split(), **settings, gold=gold)["scores"]["accuracy"] == 1
    workflows.predict(*named.split(), **settings, input=gold, output="out.csv")
    assert [row["predicted_entity"] for _, row in read_table(Path("out.csv"), ["note"])] == ["E2"]


def test_terms_are_matched_by_their_names():
    gold = saved("term,entity\nHg,E2\nAu,E7", "gold.csv")
    assert accuracy(gold, saved("term,prediction\nAu,E7\nHg,E2", "mine.csv")) == 1
    workflows.predict(**EXACT, kb=table("base.csv", BASE), input=gold, output="out.csv")
    header, *rows = Path("out.csv").read_text().splitlines()
    assert accuracy(gold, saved("\n".join([header, *rows[::-1]]), "out.csv")) == 0.5


def test_the_rows_of_one_document_need_more_than_its_id():
    gold = linked("gold.jsonl", "E1", "E2")
    assert accuracy(gold, saved("id,start,end,pred\n1,1,2,E2\n1,0,1,E1", "mine.csv")) == 1
    assert accuracy(gold, saved("id,doc_id,mention_id,pred\n7,1,2,E2\n8,1,1,E1", "mine.csv")) == 1
    assert "repeated" in problems(saved("id,pred\n1,E2\n1,E1", "mine.csv"), gold=gold)
    assert "repeated" in problems(saved("doc_id,pred\n1,E2\n1,E1", "mine.csv"), gold=gold)
    assert "which mention" in problems(saved("text,pred\nabcdef,E2\nabcdef,E1", "mine.csv"), gold=gold)
    assert "exclusive" in problems(saved("id,start,end,pred\n1,1,1,E2\n1,0,0,E1", "mine.csv"), gold=gold)


def test_a_list_that_is_matched_by_its_order_must_not_contradict_it():
    mine = linked("mine.jsonl", mentions=[{"id": "2", "entity": "E2"}, {"entity": "E1"}])
    assert "Keep the inputs' order" in problems(mine, gold=linked("gold.jsonl", "E1", "E2"))


def test_pubtator_is_gold_input_training_data_and_predictions():
    gold, kb = saved(PUBTATOR, "corpus.txt"), saved("id,name\nX01,leaf rust\nX02,root rot", "kb.csv")
    assert workflows.evaluate(**EXACT, kb=kb, gold=gold)["scores"]["accuracy"] == 0.75
    run = workflows.train(task="linking", baseline="most_frequent", kb=kb, train_file=gold, dev_file=gold)
    workflows.predict(run=run, input=gold, output="out.tsv")
    assert accuracy(gold, "out.tsv") >= 0.75
    articles = PUBTATOR.replace("speckle\tDisease\tX01", "speckle\tDisease").split("\n\n")
    assert accuracy(gold, saved("\n\n".join(articles[::-1]), "mine.txt")) == 0.75
    with pytest.raises(UserError, match="a format that we do not write"):
        workflows.predict(run=run, input=gold, output="out.pubtator")


@pytest.mark.parametrize(
    ("written", "wanted"),
    [
        *[(written, ["NIL"]) for written in ("-1", "-", "-1|-1")],
        *[(written, []) for written in ("", "X01|X02", "X01+X02", "MESH:X01,MESH:X02", "X01|-1")],
        *[(written, [written]) for written in ("MESH:X01", "C++", "Washington,_D.C.")],
    ],
)
def test_a_pubtator_mention_has_gold_if_it_has_one_id(written, wanted):
    examples = TASK.read_examples(saved(f"1|t|Rust\n1\t0\t4\tRust\tDisease\t{written}\n", "corpus.txt"))
    assert entities(examples.gold) == wanted and len(examples.inputs[0].mentions) == 1


@pytest.mark.parametrize("column", ["имя", "surface", "anything"])
def test_the_names_of_columns_alone_tell_whether_label_is_the_name(column):
    path = saved(f"id,label,{column}\nE1,PLANET,Mercury\nE2,STAR,Sirius", "base.csv")
    with pytest.raises(UserError, match=r"could each be the name.*columns\.name="):
        read_base(path)
    assert read_base(Source.of(path, columns={"name": "label"}))[0].name == "PLANET"
    known = saved("id,label,type,description,aliases\nE1,Mars,PLANET,red,\nE2,Mars,GOD,of war,", "base.csv")
    assert [entry.name for entry in read_base(known)] == ["Mars", "Mars"]


@pytest.mark.parametrize("save", [lambda text: saved(text, "kb.txt"), named_pipe])
def test_a_base_may_be_one_column_under_any_name(save):
    files = {"kb": save("name\nMars\nVenus\n"), "input": saved("Venus", "in.txt")}
    assert entities(workflows.predict(**EXACT, **files)) == ["Venus"]


def test_our_table_has_the_gold_beside_the_answers():
    rows = saved("text,mention,entity\nMars is red,Mars,Mars\nHg is a metal,Hg,Venus", "in.csv")
    workflows.predict(**EXACT, kb=saved("name\nMars\nVenus", "kb.csv"), input=rows, output="out.csv")
    assert workflows.evaluate(task="linking", predictions="out.csv")["scores"]["accuracy"] == 0.5
