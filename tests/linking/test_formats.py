from pathlib import Path

import pytest

from baselines import workflows
from baselines.core.errors import UserError
from baselines.linking.formats.bases import read_base
from baselines.linking.formats.documents import read_examples
from baselines.linking.records import Assertion
from tests.linking import world
from tests.tiny import read_jsonl, write_jsonl

QUERIES = """<weibo id = “7” >
<content >早上 8 点，北大 & 长江 <b> 都在《北大》里</content>
<name id=”1” >北大</name><startoffset id=”1” >5</startoffset>
<endoffset id=”1” >7</endoffset>
<kb id=”1” >pku<kb>
<NAME ID='02'>《北大》</NAME>
<startoffset id="02">15</startoffset>
<endoffset id=02>19</endoffset>
<kb id="02">nil</kb>
</weibo>
"""
BASE = """<?xml version="1.0"?>
<base>
<entity enity_id="KB1" title="AT&T "实验室"">
<1990年(收入)>5 &euro &amp; 3 < 4</1990年(收入)>
<别名（旧）>贝尔、Bell Labs</别名（旧）>
<简介>第一行
第二行</简介>
<空/>
</entity>
<entity enity_id = ”KB2” name=”长江” ><nickname>扬子江</nickname></entity>
<entity enity_id="KB3" name="黄河"/>
<entity enity_id="KB4" name="淮河">
<entity enity_id="KB5" name="海河">
</base>
"""


def saved(text, name="file.xml"):
    Path(name).write_text(text, encoding="utf-8", newline="")
    return Path(name)


@pytest.mark.parametrize("form", [str, lambda text: "\ufeff标题\r\n" + text.replace("\n", "\r\n\r\n")])
def test_loose_queries_are_read_and_their_counting_reported(form, caplog):
    examples = read_examples(saved(form(QUERIES)))
    [document] = examples.inputs
    assert document.text == "早上 8 点，北大 & 长江 <b> 都在《北大》里"
    assert document.mentions == (("1", 7, 9), ("02", 21, 25))
    assert {id: link.entity for id, link in examples.gold["7"].items()} == {"1": "pku", "02": "NIL"}
    assert "its offsets count no spaces" in caplog.text


@pytest.mark.parametrize(
    ("text", "given", "wanted"),
    [
        ("北大和北大", [("北大", 0, 2), ("北大", 3, 5)], [(0, 2), (3, 5)]),
        ("北大和北大", [("北大", 0, 1), ("北大", 3, 4)], [(0, 2), (3, 5)]),  # the end is included
        ("北大和北大", [("北大", 1, 2), ("北大", 4, 5)], [(0, 2), (3, 5)]),  # and counted from 1
        ("😀北大和北大", [("北大", 5, 7)], [(4, 6)]),
        ("读《北大》和《北大》", [("《北大》", 7, 9)], [(7, 9)]),
        # The second fits as it stands, but by chance: the others show how the document was counted.
        ("  江北大北大河", [("江", 0, 1), ("北大", 3, 5), ("河", 5, 6)], [(2, 3), (5, 7), (7, 8)]),
    ],
)
def test_offsets_are_counted_in_the_way_that_the_names_prove(text, given, wanted):
    mentions = [dict(zip(("name", "start", "stop"), own, strict=True)) for own in given]
    [document] = read_examples(write_jsonl(Path("in.jsonl"), [{"text": text, "mentions": mentions}])).inputs
    assert [mention[1:] for mention in document.mentions] == wanted


def test_one_counting_holds_for_the_whole_file():
    def starts(*rows):
        path = saved("\n".join(["text,mention,start,end", *rows]), "in.csv")
        return [document.mentions[0].start for document in read_examples(path).inputs]

    assert starts("See Venus,Venus,4,9", "😀 Venus,Venus,3,8", "😀😀 Venus,,5,10") == [4, 2, 3]
    for rows in (
        ("See Venus,Venus,4,9", "See Venus,Venus,4,8"),
        ("See Venus,Venus,4,9", "See Venus,Venus,40,45"),
        ("See Venus,,4,8", "See Venus,Venus,4,8"),
    ):
        with pytest.raises(UserError, match=r"line 3: the span 4.*the end is exclusive"):
            starts(*rows)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (">5<", ">40<", "line 3: the span 40-7 is empty or outside"),
        (">北大</name>", ">清华</name>", "line 3: .* not the name '清华'"),
        (">5<", ">five<", "line 3: the offset 'five'"),
        ("<endoffset id=02>19</endoffset>", "", "line 6: the query '02' has no <endoffset"),
        ("ID='02'", "id='1'", "line 6: .* is repeated"),
        ("</content>", "", "line 2: <content> is not closed"),
        ("</kb>\n</weibo>\n", "", "line 9: the file ends inside <kb>"),
        ("</weibo>", "", "line 9: the file ends before </weibo>"),
        ("</weibo>", '</weibo><weibo id="8', "line 10: the file ends before </weibo>"),
        ("</weibo>", QUERIES, "line 10: the id '7' is repeated"),
    ],
)
def test_a_bad_query_is_named_with_its_line(old, new, message):
    with pytest.raises(UserError, match=message):
        read_examples(saved(QUERIES.replace(old, new)))


def test_the_base_loses_no_entry_and_gives_aliases():
    entries = read_base(saved(BASE))
    assert [entry.id for entry in entries] == ["KB1", "KB2", "KB3", "KB4", "KB5"]
    assert entries[0][1:3] == ('AT&T "实验室"', ("贝尔", "Bell Labs"))
    assert entries[0].assertions[::2] == (
        Assertion("1990年(收入)", "5 &euro & 3 < 4"),
        Assertion("简介", "第一行\n第二行"),
    )
    assert entries[1][1:3] == ("长江", ("扬子江",))


def test_a_base_may_be_on_one_line():
    text = """<kb><entity id="1" name="甲"/><entity id="2" type="乐队" enity_name="乙">
    <别名>AC/DC</别名></entity> <entity id="3" name="丙"></entity></kb>"""
    assert [entry[:3] for entry in read_base(saved(text.replace("\n", "")))] == [
        ("1", "甲", ()),
        ("2", "乙", ("AC/DC", "AC", "DC")),
        ("3", "丙", ()),
    ]


def test_comments_and_groups_change_nothing():
    grouped = BASE.replace("<nickname>", "<!-- 甲 --><nickname>").replace(
        "</nickname>", "</nickname><!-- 乙 -->"
    )
    grouped = grouped.replace('"黄河"/>', '"黄河"/>\n</base>\n<?xml version="1.0"?>\n<base>')
    assert read_base(saved(grouped)) == read_base(saved(BASE))
    assert read_examples(saved(f"<!--\n{QUERIES}-->{QUERIES}")) == read_examples(saved(QUERIES))


def test_a_weibo_with_no_mention_is_reported_and_a_file_of_such_is_refused(caplog):
    misnamed = '<weibo id="8"><content>甲</content><mention id="1">甲</mention></weibo>'
    read_examples(saved(QUERIES + misnamed))
    assert "1 weibos have no <name" in caplog.text
    with pytest.raises(UserError, match="line 1: no weibo has a mention"):
        read_examples(saved(misnamed))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BASE.replace("KB3", "KB1"), "line 11: the id 'KB1' is repeated from file.xml, line 3"),
        (BASE.replace("KB3", "nil"), "line 11: 'nil' cannot be an entry's id"),
        (BASE.replace(' name="黄河"', ""), "line 11: no id or no name"),
        (BASE.replace("</简介>", ""), "line 6: <简介> is not closed"),
        (BASE.replace('name="淮河">', 'name="淮河"'), "line 12: expected a line like <entity"),
        (BASE.replace("<空/>", "<空>\n<空>无</空>"), "line 8: <空> is not closed"),
        (BASE.replace('<entity enity_id="KB3"', '<entry enity_id="KB3"'), "line 11: expected a line like"),
        (BASE.replace('name="黄河"', 'type="河" label="黄河"'), "line 11: no id or no name"),
        ('<entity\nid="1" name="甲">', "line 1: expected a line like"),
        ('{"id": "1", "name": "甲", "aliases": 5}', 'line 1: cannot read "aliases"'),
        ('{"id": null, "name": "甲"}', 'line 1: "id" is null'),
        ("id,name", "has no entries"),
    ],
)
def test_a_bad_entry_is_named_with_its_line(text, message):
    with pytest.raises(UserError, match=message):
        read_base(saved(text))


def test_the_submission_numbers_its_rows_and_names_a_weibo_as_the_guideline_does(kb_file):
    settings = ["task=linking", "baseline=exact_match", "task.system_id=007"]
    workflows.predict(*settings, kb=kb_file, input=saved(QUERIES), output="out.txt")
    assert Path("out.txt").read_text().splitlines() == [
        "id\tsystem-id\tdoc-id\tname-id\tKB-id",
        "1\t007\tweibo-7\t1\tpku",
        "2\t007\tweibo-7\t02\tpku",
    ]


@pytest.mark.parametrize(
    "submission",
    [
        "1\tme\tweibo-7\t1\tpku\n2\tme\tweibo-7\t02\tpku\n",
        "My run\n\n2,me,7,02,pku\r\n\r\n1,me,7,1,pku",
        "KB-ID;Name-Id;doc id\npku;1;7\npku;02;7\n",
    ],
)
def test_a_submission_is_read_with_or_without_its_header(submission):
    report = workflows.evaluate(task="linking", gold=saved(QUERIES), predictions=saved(submission, "s.tsv"))
    assert report["scores"] == {"accuracy": 0.5, "accuracy_linkable": 1, "nil_precision": 0, "nil_recall": 0}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1\tme\t7\t1\tpku", "missing predictions for 1 of the inputs: '7, name 02'"),
        ("1\tme\t7\t1\tpku\n2\tme\tweibo-7\t1\tpku", "line 2: the id '7, name 1' is repeated"),
        ("1\tme\t7\t2\tpku", "line 1: unknown id '7, name 2'"),
        ("1\tme\t7\t1\t", "line 1: the mention '1' has no answer"),
        ('{"id": 7, "mentions": [{"start": 0, "stop": 2, "entity": "pku"}]}', "unknown id '7, at 0-2'"),
    ],
)
def test_a_submission_must_answer_each_query_once(rows, message):
    with pytest.raises(UserError, match=message):
        workflows.evaluate(task="linking", gold=saved(QUERIES), predictions=saved(rows, "s.tsv"))


def test_five_queries_with_one_wrongly_nil_score_as_in_the_guideline():
    gold = write_jsonl(Path("gold.jsonl"), world.documents()[:5])
    rows = [
        f"{n + 1}\tme\t{n}\t1\t{entity}" for n, entity in enumerate(["fruit", "firm", "pku", "NIL", "NIL"])
    ]
    report = workflows.evaluate(task="linking", gold=gold, predictions=saved("\n".join(rows), "s.tsv"))
    assert report["scores"] == {
        "accuracy": 0.8,
        "accuracy_linkable": 0.75,
        "nil_precision": 0.5,
        "nil_recall": 1,
    }


def test_the_scores_tell_a_miss_in_retrieval_from_a_miss_in_ranking():
    gold = write_jsonl(Path("gold.jsonl"), world.documents()[:4])
    predicted = read_jsonl(gold)
    for document in predicted:
        document["mentions"][0] |= {
            "entity": "fruit",
            "candidates": [{"entity": "fruit"}, {"entity": "firm"}],
        }
    predicted[2]["mentions"][0]["candidates"].append({"entity": "pku"})
    scores = workflows.evaluate(
        task="linking", gold=gold, predictions=write_jsonl(Path("p.jsonl"), predicted)
    )
    assert (scores["scores"]["candidate_recall"], scores["scores"]["accuracy_retrieved"]) == (3 / 4, 1 / 3)


def test_a_gold_id_that_the_base_lacks_is_named_with_its_line(kb_file, refusal):
    gold = saved(QUERIES.replace(">pku<", ">KB9<"))
    for verb, data in (("train", "train_file"), ("evaluate", "gold")):
        message = refusal(verb, "task=linking", "baseline=exact_match", f"kb={kb_file}", f"{data}={gold}")
        assert "file.xml, line 5: the knowledge base lacks the gold id 'KB9'" in message


def test_own_files_load_no_base_unless_one_is_named(posts_file, refusal):
    assert "kb=" in refusal("predict", "task=linking", "baseline=exact_match", f"input={posts_file}")


def test_nlpcc2014_is_read_from_the_users_folder(kb_file, refusal):
    settings = ["task=linking", "dataset=nlpcc2014", "baseline=most_frequent"]
    assert "dataset.path=" in refusal("train", *settings)
    for name in ("train.xml", "Test.XML"):
        saved(QUERIES.replace(">nil<", ">pku<"), name)
    run = workflows.train(*settings, "dataset.path=.", kb=kb_file)
    assert workflows.evaluate(run=run)["scores"]["accuracy"] == 1
    message = refusal("predict", f"run={run}", "input=train.xml", "output=Test.XML")
    assert "would overwrite a file in dataset.path=" in message
