"""A user's own tables and texts, with no NLPCC file."""

import json
from pathlib import Path

import pytest

import baselines
from baselines import workflows
from baselines.core.errors import UserError
from baselines.core.files import parquet, workbooks
from baselines.core.files.tables import read_table, write_table
from baselines.core.interfaces import Examples
from baselines.linking.formats.bases import read_base
from baselines.linking.knowledge_base import KnowledgeBase
from baselines.linking.models.index.names import Names
from baselines.linking.records import Assertion, Document, Entry
from baselines.linking.task import LinkingTask
from tests.linking import world
from tests.tiny import write_jsonl

TASK = LinkingTask("linking")
BASE = [
    ["id", "name", "aliases", "description"],
    ["E1", "Mercury", "", "The smallest planet, nearest to the Sun"],
    ["E2", "Mercury", "quicksilver|Hg", "A liquid metal that is used in thermometers"],
    ["E3", "Ялта", "", "Город в Крыму"],
]
GOLD = [
    ["text", "mention", "entity"],
    ["Mercury orbits the Sun.", "Mercury", "E1"],
    ["The thermometer leaked mercury.", "Mercury", "E2"],
    ["Чехов жил в Ялте.", "Ялта", "E3"],
    ["Чехов жил в Ялте.", "Чехов", "NIL"],
]
UNTRAINED = {"task": "linking", "baseline": "tfidf_ranker"}


def table(name, rows):
    path = Path(name)
    if writer := {".xlsx": workbooks.write_sheet, ".parquet": parquet_rows}.get(path.suffix):
        writer(path, rows)
    else:
        write_table(path, rows, path.suffix, "," if path.suffix == ".csv" else "\t")
    return path


def parquet_rows(path, rows):
    parquet.write_rows(path, iter(rows), [])


def linked(name, *entities, **record):
    """Save one document with a mention of one letter for each entity."""
    mentions = [{"start": n, "stop": n + 1, "entity": entity} for n, entity in enumerate(entities)]
    return write_jsonl(Path(name), [{"id": "1", "text": "abcdef", "mentions": mentions} | record])


def accuracy(gold, predictions, **settings):
    return workflows.evaluate(task="linking", gold=gold, predictions=predictions, **settings)["scores"][
        "accuracy"
    ]


def problems(predictions, **settings):
    return " ".join(map(str, workflows.validate(task="linking", predictions=predictions, **settings)))


@pytest.fixture
def base():
    return table("base.csv", BASE)


@pytest.mark.parametrize(
    "label", ["NIL0001", "NIL_Person", "nil-3", "NIL:ORG", "--NME--", "--OOKBE--", "NILPER", "<NIL>"]
)
def test_a_typed_nil_is_nil_on_either_side(label, base):
    typed, plain = linked("typed.jsonl", label, "E2"), linked("plain.jsonl", "NIL", "E2")
    assert [accuracy(typed, plain), accuracy(plain, typed), accuracy(typed, plain, kb=base)] == [1, 1, 1]
    assert problems(typed, input=plain, kb=base) == ""


@pytest.mark.parametrize("entity", ["Nile", "NILE", "Nil_Desperandum", "NIL_1"])
def test_an_entry_is_not_nil(entity):
    named = {"kb": table("base.csv", [["id", "name"], [entity, "a"]])} if entity == "NIL_1" else {}
    assert accuracy(linked("gold.jsonl", entity), linked("mine.jsonl", "NIL"), **named) == 0
    assert accuracy("gold.jsonl", "gold.jsonl", **named) == 1


def test_written_gold_is_scored_the_same_without_its_base():
    """So it is in a competition's scoring program."""
    gold = TASK.read_examples(linked("gold.jsonl", "NIL_1", "NIL_2", "NIL_1"))
    TASK.write_examples(Path("ref.jsonl"), KnowledgeBase(TASK).interpret([Entry("NIL_1", "a")], gold))
    examples = TASK.read_examples(Path("ref.jsonl"))
    predictions = TASK.read_predictions(linked("mine.jsonl", "NIL_1", "NIL_9", "NIL"), examples.inputs)
    [row] = TASK.metric.statistics(examples, predictions).values()
    assert (row["correct"], row["linkable"], row["correct_nil"]) == (2, 2, 1)


def test_a_typed_nil_is_learned_as_nil(base):
    gold = table("gold.csv", [["mention", "entity"], ["Hg", "NIL_Other"], ["Ялта", "E3"]])
    run = workflows.train(task="linking", baseline="most_frequent", kb=base, train_file=gold)
    assert [answer.entity for [answer] in baselines.load(run)(["Hg", "quicksilver"])] == ["NIL", "E2"]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "txt", "xlsx", "parquet", "jsonl", "json"])
def test_a_base_is_the_same_in_each_format(suffix):
    records = [dict(zip(BASE[0], row, strict=True)) | {"aliases": row[2].split("|")} for row in BASE[1:]]
    if suffix == "json":
        Path("base.json").write_text(json.dumps(records, indent=2))
    else:
        write_jsonl(Path("base.jsonl"), records) if suffix == "jsonl" else table(f"base.{suffix}", BASE)
    entries = read_base(Path(f"base.{suffix}"))
    assert [entry.id for entry in entries] == ["E1", "E2", "E3"]
    assert entries[1] == ("E2", "Mercury", ("quicksilver", "Hg"), (Assertion("description", BASE[2][3]),))


@pytest.mark.parametrize(
    ("cells", "aliases"),
    [
        *((["", cell], ("a b", "c")) for cell in ("a b; c", "a b, c", "a b\nc", "a b、c", '["a b", "c"]')),
        *((["", cell], ("a b", "c")) for cell in ("['a b', 'c']", "['a b' 'c']")),
        (["a|b", "Washington, D.C."], ("Washington, D.C.",)),
        (["", "1,2-dichloroethane"], ("1,2-dichloroethane",)),
        (["", "[]"], ()),
    ],
)
def test_aliases_are_split_as_they_were_joined(cells, aliases):
    rows = [["id", "name", "Synonyms"], *([n, "x", cell] for n, cell in enumerate(cells))]
    assert read_base(table("base.csv", rows))[1].aliases == aliases


def test_rows_of_one_entry_are_joined_and_other_columns_are_assertions():
    rows = [["", "Code", "Title", "Alias 1", "Capital"], [0, "ID", "Idaho", "Ida.", "Boise"]]
    entries = read_base(table("base.csv", [*rows, [1, "ID", "Idaho", "Gem State", "Boise"]]))
    assert entries == [Entry("ID", "Idaho", ("Ida.", "Gem State"), (Assertion("capital", "Boise"),))]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([*BASE, ["E1", "Venus"]], "line 5: the id 'E1' is repeated from base.csv, line 2"),
        ([*BASE, ["", "Venus"]], "line 5: the column id is empty"),
        ([["name", "description"], ["Hg", "a"], ["Hg", "b"]], "line 3: the name 'Hg' is repeated"),
        ([["id", "term"], [1, "Venus"]], "no header with the columns name"),
    ],
)
def test_a_bad_table_of_entries_is_refused(rows, message):
    with pytest.raises(UserError, match=message):
        read_base(table("base.csv", rows))


@pytest.mark.parametrize("baseline", ["tfidf_ranker", "candidate_ranker"])
@pytest.mark.parametrize("swapped", [False, True])
def test_with_no_training_the_description_decides(baseline, swapped):
    planet, metal = ([*BASE[own][:3], BASE[3 - own if swapped else own][3]] for own in (1, 2))
    kb = table("base.csv", [BASE[0], planet, metal, BASE[3]])
    links = workflows.predict(task="linking", baseline=baseline, kb=kb, input=table("in.csv", GOLD))
    wanted = ["E2", "E1"] if swapped else ["E1", "E2"]
    assert [own["1"].entity for own in links.values()] == [*wanted, "E3", "NIL"]
    scores = [candidate.score for candidate in links["1"]["1"].candidates]
    assert scores == sorted(scores, reverse=True) and sum(scores) == pytest.approx(1, abs=1e-4)


def test_a_trained_ranker_reads_descriptions(ranker_run):
    rows = [["id", "name", "description"], ["a", "苹果", "手机"], ["b", "苹果", "水果"]]
    linker = baselines.load(ranker_run, kb=table("base.csv", rows))
    answers = linker([post.replace("[", "").replace("]", "") for post, _ in world.POSTS[:2]], mentions="苹果")
    assert [answer.entity for [answer] in answers] == ["b", "a"]


def test_a_loaded_model_takes_names_or_offsets_and_indexes_once(base, monkeypatch):
    linker, text = baselines.load(**UNTRAINED, kb=base), "Чехов жил в Ялте, у Ялты."
    monkeypatch.setattr(Names, "__init__", None)
    [answer] = linker(text, mentions=["Ялта"])
    assert (answer.start, answer.stop, answer.text, answer.entity, answer.name) == (
        12,
        16,
        "Ялте",
        "E3",
        "Ялта",
    )
    assert answer.score == answer.candidates[0].score > 0.9
    assert linker(text, mentions=[(12, 16)]) == linker(text, mentions=[(12, 16, "LOC")]) == [answer]
    assert [own.start for own in linker(text, mentions=["Ялта", "Ялта"])] == [12, 20]
    assert [own.entity for own in linker(" quicksilvr ")] == ["E2"]
    for mentions, message in (
        (None, "mentions=runs/ner"),
        (["Тверь"], "not in its text"),
        ([(9, 99)], "outside"),
    ):
        with pytest.raises(UserError, match=message):
            linker(text, mentions=mentions)


def test_a_loaded_models_answer_equals_the_links_of_predict(base):
    links = workflows.predict(**UNTRAINED, kb=base, input=table("in.csv", GOLD))
    answer = baselines.load(**UNTRAINED, kb=base)(GOLD[1][0], mentions=[(0, 7)])
    assert answer == links["1"] and links["1"] == answer and answer != links["2"]


def test_an_ner_run_finds_the_mentions(ner_run):
    kb = table("base.csv", [["id", "name"], ["P", "Антон Чехов"], ["T", "Тула"], ["G", "Газпром"]])
    text = "Чехов живёт в Туле и любит Газпром."
    answer = baselines.load(**UNTRAINED, kb=kb, mentions=ner_run)(text)
    assert baselines.load(**UNTRAINED, kb=kb)(text, mentions=str(ner_run)) == answer
    assert [(own.text, own.entity) for own in answer] == [("Чехов", "P"), ("Туле", "T"), ("Газпром", "G")]
    Path("article.txt").write_text(text, encoding="utf-8")
    assert [answer] == list(
        workflows.predict(**UNTRAINED, kb=kb, input="article.txt", mentions=ner_run).values()
    )
    for output in ("tagged.jsonl", "tagged.xlsx"):
        workflows.predict(run=ner_run, input="article.txt", output=output)
        assert [answer] == list(workflows.predict(**UNTRAINED, kb=kb, input=output).values())


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_a_table_keeps_its_columns_and_is_scored(suffix, base):
    gold = table(f"gold.{suffix}", [*GOLD, ["Hg is a metal.", "Hg", "E1"]])
    workflows.predict(**UNTRAINED, kb=base, input=gold, text_column="text", output=f"out.{suffix}")
    *_, (_, row) = read_table(Path(f"out.{suffix}"), ["text"])
    assert [row[key] for key in ("mention", "entity", "predicted_entity")] == ["Hg", "E1", "E2"]
    assert row["predicted_entity_name"] == "Mercury"
    assert json.loads(row["predicted_candidates"])[0]["entity"] == "E2"
    assert accuracy(gold, f"out.{suffix}") == 0.8


def test_a_row_with_several_mentions_is_read_back():
    gold = linked("gold.jsonl", "NIL", "E2", "NIL")
    workflows.predict(task="linking", baseline="always_nil", input=gold, output="out.csv", format="table")
    assert accuracy(gold, "out.csv") == pytest.approx(2 / 3)


@pytest.mark.parametrize("ids", [None, ["a", "b", "c", "d"], [2, 3, 1, 1]])
def test_rows_of_predictions_may_come_in_any_order(ids):
    header, *rows = [[id, *row] for id, row in zip(["id", *ids], GOLD, strict=True)] if ids else GOLD
    assert accuracy(table("gold.csv", [header, *rows]), table("mine.csv", [header, *rows[::-1]])) == 1


@pytest.mark.parametrize(
    "record",
    [
        {"mentions": [{"start": 4.0, "end": "11"}]},
        {"mentions": ["Mercury"]},
        {"mention": "Mercury", "start": 4},
        {"spans": [{"start": 4, "stop": 11, "type": "LOC", "text": "Mercury", "score": 0.9}]},
        {"entities": [[4, 11, "LOC"]]},
    ],
)
def test_json_mentions_are_read_as_tools_save_them(record):
    [document] = TASK.read_inputs(write_jsonl(Path("in.jsonl"), [{"text": "See Mercury"} | record])).inputs
    assert document.mentions == (("1", 4, 11),)


@pytest.mark.parametrize("gold_key", ["id", "doc_id"])
def test_predictions_with_doc_id_are_not_matched_by_their_lines(gold_key):
    def record(key, id):
        return {key: id, "mentions": [{"start": 0, "stop": 1, "entity": f"E{id}"}]}

    gold = write_jsonl(Path("gold.jsonl"), [record(gold_key, id) | {"text": "a"} for id in (2, 1)])
    assert accuracy(gold, write_jsonl(Path("mine.jsonl"), [record("doc_id", id) for id in (1, 2)])) == 1
    other = write_jsonl(Path("other.jsonl"), [record("post_id", id) for id in (7, 8)])
    assert "unknown id '7, at 0-1'" in problems(other, input=gold)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("in.txt", "Чехов жил в Ялте.", "in.txt, line 1: no mentions are marked.*mentions=runs/ner"),
        ("in.jsonl", '{"text": "Ялта"}', 'no "mentions" list.*mentions=runs/ner'),
        ("in.csv", "body,span\nЯлта,Ялта", "no header with the columns text.*text_column="),
        ("in.csv", "text,mention\nЯлта,Тверь", "line 2: the mention 'Тверь' is not in its text"),
        ("in.csv", "text, start, end\nЯлта, 0, 3.5", "line 2: .* Give whole numbers"),
        ("in.csv", "start, end, text\n0, 4, Ялта", "line 2: the span starts at a space"),
    ],
)
def test_a_refusal_speaks_of_the_users_format(name, text, message):
    Path(name).write_text(text, encoding="utf-8")
    with pytest.raises(UserError, match=message):
        TASK.read_inputs(Path(name))


@pytest.mark.parametrize(
    ("entity", "cause"),
    [
        ("quicksilver", "'quicksilver' is another name of an entry. Give its id, 'E2'"),
        ("Mercury", "'Mercury' is an entry's name. Give its id, one of 'E1', 'E2'"),
        ("e2", "'e2' is the id 'E2' in another letter case"),
        ("https://example.org/entity/E2", "is the id 'E2' spelt another way"),
        ("None", "Write NIL"),
        ("E9", "not in the knowledge base"),
    ],
)
def test_validate_names_why_the_base_lacks_an_id(entity, cause, base):
    assert cause in problems(linked("mine.jsonl", entity), input=linked("in.jsonl", None), kb=base)


@pytest.mark.parametrize(
    ("entities", "cause"),
    [
        (["q1", "q2", "q3", "NIL"], "'q1' is the id 'Q1' in another letter case"),
        (["a", "b", "NIL", "NIL"], "Give each entry's id, not its name"),
        (["KB7", "KB8", "KB9", "NIL"], "Give the ids of the gold's knowledge base"),
        (["Q1", "Q2", "Q3", "NULL"], "Write NIL"),
        (["Q7", "Q8", "Q9", "Q9"], None),
        (["P7"] * 4, None),
        (["NIL"] * 4, None),
    ],
)
def test_validate_tells_other_ids_from_wrong_answers(entities, cause):
    found = problems(linked("mine.jsonl", *entities), gold=linked("gold.jsonl", "Q1", "Q2", "Q3", "NIL"))
    assert cause in found if cause else not found


def test_joined_documents_are_still_the_sources_of_their_assertions():
    part = Examples([Document("1", "a", ())])
    joined = TASK.joined([TASK.joined([part, part]), part]).inputs
    assert len({d.id for d in joined}) == 3 and {d.fingerprint for d in joined} == {
        part.inputs[0].fingerprint
    }
