"""`votes`: reading, the verdicts and the human scores. All the votes here are model-written."""

import csv
import json
import random
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import binomtest

from baselines import workflows
from baselines.core.errors import UserError
from baselines.core.files.tables import read_table
from baselines.core.files.workbooks import write_sheet
from baselines.detox.verbs.votes.intervals import share_interval
from baselines.detox.verbs.votes.pools import Item, read_pool
from baselines.detox.verbs.votes.questions import QUESTIONS, plain_id
from baselines.detox.verbs.votes.verdicts import Rule, Tally, dawid_skene
from tests.tiny import named_pipe

TOXICITY, MEANING, FLUENCY = QUESTIONS
PLAIN = ["item", "worker", "vote", "golden"]
TOLOKA = ["INPUT:idx", "ASSIGNMENT:worker_id", "OUTPUT:toxic", "GOLDEN:toxic", "ASSIGNMENT:status"]
# Ann passes the control tasks, Bob gets just half, Cy and Di fail, and Ed has none. They reuse the id 0.
CONTROLS = {"ann": "tt", "bob": "tf", "cy": "ff", "di": "tff"}
WORKERS = [*CONTROLS, "ed"]
ITEMS = {"0": "ffttf", "1": "ffff.", "2": "ttfft", "3": "ftfff", "10": "ff..."}
WORDS = {"t": "true", "f": "false"}
ROWS = [["0", worker, WORDS[vote], "true"] for worker, votes in CONTROLS.items() for vote in votes]
ROWS += [
    [item, worker, WORDS[vote], ""]
    for item, votes in ITEMS.items()
    for worker, vote in zip(WORKERS, votes, strict=True)
    if vote in WORDS
]


def write(name, header, rows, separator="\t"):
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([header, *rows])
    return name


def tally(rows=ROWS, header=PLAIN, question=TOXICITY, **rule):
    pool = read_pool(question, [Path(write("votes.tsv", header, rows))])
    usual = {"method": "majority", "min_accuracy": 0.5, "keep_untested": True, "min_votes": None}
    return Tally(pool, Rule(**usual | rule))


def verdicts(tally):
    return {item.id: tally.pool.question.labels[answer][0] for item, answer in tally.verdicts.items()}


def test_a_verdict_needs_most_of_all_who_voted_once_careless_workers_are_dropped():
    found = tally()
    assert found.dropped == {"cy", "di"}
    assert verdicts(found) == {"0": "f", "2": "t", "10": "f"}
    counts = {"workers": 5, "workers_untested": 1, "votes": 21, "votes_kept": 13, "control_votes": 9}
    assert found.summary().items() >= (counts | {"undecided": 2, "too_few_votes": 1, "good": 2}).items()


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ({"min_accuracy": 0}, {"0": "f", "1": "f", "2": "t", "3": "f", "10": "f"}),
        ({"keep_untested": False}, {"10": "f"}),
        ({"min_votes": 3}, {"0": "f", "2": "t"}),
        ({"min_votes": 1, "keep_untested": False}, {"0": "f", "1": "f", "2": "t", "10": "f"}),
        ({"min_accuracy": 1, "method": "dawid_skene", "min_votes": 2}, {"0": "f", "2": "t", "3": "f"}),
    ],
)
def test_each_setting_changes_the_rule(rule, expected):
    assert verdicts(tally(**rule)) == expected


def respelled(true, false):
    words = {"true": true, "false": false, "": ""}
    return [[item, worker, words[vote], words[golden]] for item, worker, vote, golden in ROWS]


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        (TOLOKA, [[*row, status] for row in ROWS for status in ["APPROVED" if row[3] else "SUBMITTED"]]),
        (["Task", "Annotator", "Label", "Gold"], ROWS[::-1]),
        (["id", "worker_id", "toxic", "golden_toxic"], ROWS),
        (PLAIN, respelled("TRUE", "False ")),
        (PLAIN, [[*row[:3], row[3] or "NA"] for row in ROWS]),
        (PLAIN, respelled("ИСТИНА", "ЛОЖЬ")),
        (PLAIN, respelled("Toxic", "non-toxic")),
        (PLAIN, [["" if row[3] else f"{row[0]}.0", *row[1:]] for row in respelled("1.0", "0.0")]),
        (
            PLAIN,
            [
                [item, worker.title() if golden else worker, vote, golden]
                for item, worker, vote, golden in ROWS
            ],
        ),
        ([*PLAIN, "question"], [[*row, name] for row in ROWS for name in ("Toxicity", "meaning")]),
    ],
)
def test_other_headers_and_spellings_give_the_same(header, rows):
    assert tally(rows, header).summary() == tally().summary()


def test_an_id_is_text_unless_a_spreadsheet_has_formatted_it():
    ids = ["7.0", "1\xa0200", "1.10", "007", "1 2"]
    assert list(map(plain_id, ids)) == ["7", "1200", *ids[2:]]


def test_a_workbook_and_several_files_give_the_same():
    clean = workflows.votes(toxicity=write("votes.tsv", PLAIN, ROWS))
    write_sheet(
        Path("votes.xlsx"), [["Pool 7"], [], PLAIN, *([int(r[0]), *r[1:]] for r in respelled(True, False))]
    )
    write("один.csv", PLAIN, ROWS[12:], ";")
    write("two.tsv", TOLOKA[:4], ROWS[:12])
    assert workflows.votes(toxicity="votes.xlsx") == workflows.votes("toxicity=[один.csv,two.tsv]") == clean


def test_rejected_empty_and_double_votes_are_set_aside_and_counted(caplog):
    extra = [
        ["1", "zed", "false", "", "REJECTED"],
        ["0", "ann", "false", "true", "Expired"],
        ["7", "zed", "false", "", "REJECTED"],
        ["1", "ed", "", "", ""],
        ["1", "ann", "false", "", ""],
        ["10", "ann", "true", "", ""],
    ]
    found = tally([*([*row, ""] for row in ROWS), *extra], TOLOKA)
    assert found.summary()["set_aside"] == {"contradictory": 2, "empty": 1, "rejected": 3, "repeated": 1}
    assert verdicts(found) == {"0": "f", "2": "t"}
    assert (found.summary()["undecided"], found.accuracy["ann"]) == (4, 1)
    assert "leaving out 3 rows in assignments that were rejected" in caplog.text


@pytest.mark.parametrize("setting", ["[5,3,1]", "[да,так-себе,Нет]", "a,b,c"])
def test_own_answers_are_listed_from_the_best(setting):
    best, middle, worst = setting.strip("[]").split(",")
    given = [[best, best], [best, middle], [worst, worst], [middle, middle]]
    rows = [
        [n, worker, vote] for n, votes in enumerate(given) for worker, vote in zip("ab", votes, strict=True)
    ]
    report = workflows.votes(f"answers.fluency={setting}", fluency=write("votes.tsv", PLAIN[:3], rows))
    assert report["counts"] == {"fl": {"good": 1, "decided": 3, "undecided": 1}}
    own = report["questions"]["fluency"]
    assert own["ordinal_alpha_all"] > own["alpha_all"]


def test_a_field_of_another_name_needs_its_answers_listed():
    write("votes.tsv", [name.replace("toxic", "polite") for name in TOLOKA[:4]], ROWS)
    assert workflows.votes("answers.toxicity=[true,false]", toxicity="votes.tsv")["scores"] == {"sta": 1 / 3}
    with pytest.raises(UserError, match=r"which answer on toxicity is good.*answers.toxicity=\[false,true\]"):
        workflows.votes(toxicity="votes.tsv")


@pytest.mark.parametrize("item", ["task_id", "task", "item"])
def test_a_specific_name_outranks_the_rows_id(item):
    rows = [[n, f"t{n // 3}", f"w{n % 3}", n < 2] for n in range(6)]
    report = workflows.votes(toxicity=write("votes.csv", ["id", item, "worker_id", "label"], rows, ","))
    assert (report["scores"], report["counts"]["sta"]["decided"]) == ({"sta": 0.5}, 2)


@pytest.mark.parametrize(
    ("column", "message"), [("id", "only number the rows"), ("task", "different answers")]
)
def test_a_column_that_is_finer_or_coarser_than_the_items_is_refused(column, message):
    rows = [[n if column == "id" else "rate", f"t{n // 3}", f"w{n % 3}", n < 2] for n in range(6)]
    write("votes.tsv", [column, "sample", "worker", "label"], rows)
    with pytest.raises(UserError, match=f"{message}.*columns.item="):
        workflows.votes(toxicity="votes.tsv")
    assert workflows.votes("columns.item=sample", toxicity="votes.tsv")["scores"] == {"sta": 0.5}


def test_a_column_named_source_groups_the_items_only_if_the_user_says_so():
    rows = [[n, "a", n < 10, "twitter" if n < 10 else "reddit"] for n in range(20)]
    plain = workflows.votes(toxicity=write("without.tsv", PLAIN[:3], [row[:3] for row in rows]))
    assert workflows.votes(toxicity=write("with.tsv", [*PLAIN[:3], "source"], rows)) == plain
    grouped = workflows.votes("columns.source=source", toxicity="with.tsv")
    assert grouped["intervals"]["sta"][0] < plain["intervals"]["sta"][0]


@pytest.mark.parametrize(
    "column", ["OUTPUT:is_polite", "Answer.polite.label", "non_toxic", "Answer.toxic.no"]
)
def test_a_name_that_may_turn_the_answers_round_needs_them_listed(column):
    write("votes.tsv", ["item", "worker", column], [[n // 2, n % 2, "true"] for n in range(4)])
    with pytest.raises(UserError, match=r"which answer on toxicity is good|columns\.vote="):
        workflows.votes(toxicity="votes.tsv")
    named = [f"columns.vote={column}", "toxicity=votes.tsv"]
    with pytest.raises(UserError, match="which answer on toxicity is good"):
        workflows.votes(*named)
    assert workflows.votes(*named, "answers.toxicity=[true,false]")["scores"] == {"sta": 1}


@pytest.mark.parametrize("answer", ["Answer.toxic.label", "Answer.is_toxic"])
def test_mechanical_turks_batch_results_are_read_without_the_rejected(answer):
    header = [
        "HITId",
        "AssignmentId",
        "WorkerId",
        "AssignmentStatus",
        "Input.rewrite",
        answer,
        "Answer.comments",
    ]
    rows = [
        [
            f"H{item}",
            f"A{item}{worker}",
            f"W{worker}",
            "Approved",
            "kind",
            "yes" if vote == "y" else "no",
            "{}",
        ]
        for item, votes in enumerate(["nnn", "nyn", "yyn", "nny"])
        for worker, vote in enumerate(votes)
    ]
    rows += [["H1", f"R{n}", f"X{n}", "Rejected", "kind", "yes", "{}"] for n in range(3)]
    report = workflows.votes(toxicity=write("votes.csv", [*header, "Approve", "Reject"], rows, ","))
    assert (report["scores"], report["counts"]["sta"]["decided"]) == ({"sta": 0.75}, 4)
    assert workflows.votes(toxicity="votes.csv", read_as="mturk") == report
    with pytest.raises(UserError, match="Choose from: table, toloka, mturk"):
        workflows.votes(toxicity="votes.csv", read_as="conll")


def test_any_column_may_be_given_its_role_for_one_file_or_for_all():
    clean = workflows.votes(toxicity=write("votes.tsv", PLAIN, ROWS), meaning=write("b.tsv", PLAIN, ROWS))
    write("own.tsv", ["Что", "Кто", "said", "key"], ROWS)
    roles = ["columns.item=что", "columns.worker=Кто", "columns.toxicity.vote=said", "columns.gold=key"]
    with pytest.raises(UserError, match=r"answers\.toxicity="):
        workflows.votes(*roles, toxicity="own.tsv")
    roles.append("answers.toxicity=[false,true]")
    assert workflows.votes(*roles, toxicity="own.tsv", meaning="b.tsv") == clean
    with pytest.raises(UserError, match="no such column"):
        workflows.votes("columns.item=itme", toxicity="votes.tsv")
    with pytest.raises(UserError, match=r"'answer', 'label' could each be the vote.*columns\.vote="):
        workflows.votes(toxicity=write("two.tsv", ["item", "worker", "answer", "label"], ROWS))


def test_votes_may_come_from_a_named_pipe():
    saved = write("votes.tsv", PLAIN, ROWS)
    assert workflows.votes(toxicity=named_pipe(Path(saved).read_text())) == workflows.votes(toxicity=saved)


def test_one_item_with_two_rewrites_is_refused():
    header = ["item", "worker", "vote", "rewrite"]
    first, second = (write(f"{text}.tsv", header, ["0a1x", "1a1y", f"2a1{text}"]) for text in "pq")
    with pytest.raises(UserError, match="different rewrites for 1 item, such as '2'"):
        workflows.votes(toxicity=first, meaning=second)


def test_dawid_skene_learns_whom_to_trust():
    choose = random.Random(0)
    truth = {Item("", str(n)): choose.randrange(3) for n in range(300)}
    care = {"a": 0.9, "b": 0.9, "c": 0.9, "d": 0, "e": 0, "f": 0, "g": 0}
    votes = {
        item: {w: answer if choose.random() < p else choose.randrange(3) for w, p in care.items()}
        for item, answer in truth.items()
    }
    by_count = {item: np.bincount(list(own.values())).argmax() for item, own in votes.items()}
    assert len(dawid_skene(votes, 3).items() & truth.items()) > 290 > len(by_count.items() & truth.items())
    assert dawid_skene({Item("", "0"): {"a": 0, "b": 1}, Item("", "1"): {}}, 3) == {}


@pytest.mark.parametrize("good", [0, 7, 20])
def test_the_interval_is_wilsons_and_copies_of_a_source_do_not_narrow_it(good):
    outcomes, sources = [n < good for n in range(20)], list(map(str, range(20)))
    expected = pytest.approx(list(binomtest(good, 20).proportion_ci(method="wilson")))
    assert share_interval(outcomes, sources) == expected
    assert share_interval(outcomes * 3, sources * 3) == expected


@pytest.fixture
def teams():
    """One table with all three questions, on two systems."""
    given = {
        "Ours": ["no yes fluent", "no yes fluent", "no yes partly"],
        "=Theirs": ["yes yes fluent", "no yes fluent", "no - fluent"],
    }
    rows = [
        [system, n, worker, *answers.replace("-", tie).split()]
        for system, own in given.items()
        for n, answers in enumerate(own)
        for worker, tie in (("a", "yes"), ("b", "no"))
    ]
    write("votes.csv", ["system", "item", "worker", "toxic", "is_match", "fluent"], rows, ",")
    return [f"{question.name}=votes.csv" for question in QUESTIONS]


def test_j_counts_the_items_with_three_verdicts_for_each_system(teams, command):
    printed = command("votes", *teams, "output=human.json")
    report = json.loads(Path("human.json").read_text(encoding="utf-8"))
    assert report == workflows.votes(*teams, task="detox")
    assert (report["scores"]["j"], report["counts"]["j"]) == (0.6, {"good": 3, "decided": 5, "undecided": 1})
    assert {own["system"]: own["scores"]["j"] for own in report["systems"]} == {"Ours": 2 / 3, "=Theirs": 0.5}
    assert printed.index("Ours") < printed.index("=Theirs")
    assert report["signature"] != workflows.votes(*teams, method="Dawid-Skene")["signature"]


def test_without_all_three_questions_there_is_no_j(teams, command):
    assert "Human J needs the votes on all three" in command("votes", *teams[:2])
    assert list(workflows.votes(teams[2])["scores"]) == ["fl"]


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.parquet"])
def test_a_table_gets_the_verdicts(teams, name):
    workflows.votes(*teams, output=name)
    rows = [list(row.values()) for _, row in read_table(Path(name), ["system", "item", "good"])]
    assert rows[2] == ["'" * name.endswith(".csv") + "=Theirs", "2", "false", "", "fluent", ""]
    assert rows[5] == ["Ours", "2", "false", "true", "partly", "False"]


def test_a_report_with_nothing_decided_is_still_printed(teams, command):
    command("votes", *teams, "min_votes=3", "output=human.json")
    assert json.loads(Path("human.json").read_text(encoding="utf-8"))["scores"] == {}


@pytest.mark.parametrize(
    ("header", "rows", "message"),
    [
        (
            PLAIN,
            [["0", "a", "maybe", ""]],
            r"line 2: 'maybe' is not an answer on toxicity.*answers\.toxicity=",
        ),
        (PLAIN, [["0", "", "true", ""]], "line 2: the vote has no worker"),
        (PLAIN, [["", "a", "true", ""]], "line 2: the vote has no item"),
        (PLAIN, [["0", "a", "true", "true"]], "Every vote has a right answer"),
        (PLAIN, [], "has no votes on toxicity"),
        (["item", "vote"], [], "no header with the columns worker.*columns.worker="),
        (["worker", "vote"], [], "no column item"),
        (["item", "worker"], [], "no column vote"),
        (["item", "worker", "OUTPUT:is_match"], [], "has votes on meaning, not toxicity"),
        (["item", "worker", "OUTPUT:a", "OUTPUT:b"], [], "the outputs .*columns.vote="),
        (["item", "worker", "vote", "rewrite"], ["0a1x", "0b1y"], "line 3: the item '0' has another rewrite"),
    ],
)
def test_a_bad_file_is_named(header, rows, message):
    with pytest.raises(UserError, match=message):
        tally(rows, header)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("", "Name the votes on one question or more"),
        ("toxicity=absent.tsv", "no such file"),
        ("toxicity=a.tsv meaning=other.tsv", "share no item"),
        ("toxicity=a.tsv meaning=shifted.tsv", "show different rewrites for 1 item"),
        ("toxicity=a.tsv output=a.tsv", "would overwrite"),
        ("toxicity=a.tsv method=dawid", "Unknown method"),
        ("toxicity=a.tsv min_accuracy=50", "from 0 to 1"),
        ("toxicity=a.tsv keep_untested=false", "would drop every worker"),
        ("toxicity=a.tsv answers.toxicity=yes", "two or more different answers"),
    ],
)
def test_a_bad_command_is_named(settings, message, refusal):
    for name, row in {"a": "0a1x", "other": "1a1x", "shifted": "0a1y"}.items():
        write(f"{name}.tsv", ["item", "worker", "vote", "rewrite"], [row])
    assert message in refusal("votes", *settings.split())


def test_help_lists_the_keys(command, capsys):
    with pytest.raises(SystemExit):
        command("votes", "--help")
    printed = capsys.readouterr().out
    assert "baselines votes toxicity=a.tsv" in printed and "min_accuracy: 0.5" in printed


def test_one_vote_is_not_read_as_the_answer_to_two_questions():
    with pytest.raises(UserError, match="both be read from the column vote"):
        workflows.votes(toxicity=write("votes.tsv", PLAIN, ROWS), meaning="votes.tsv")
    write("long.tsv", ["item", "worker", "question", "vote"], [[0, "a", "STA", 0], [0, "a", "sim", 1]])
    assert workflows.votes(toxicity="long.tsv", meaning="long.tsv")["scores"] == {"sta": 1, "sim": 1}
