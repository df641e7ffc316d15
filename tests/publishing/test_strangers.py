"""No team can stop the board, take another's place, vanish from it, or gain by leaving items out."""

import csv
import gzip
import io
import json
import lzma
import mmap
import os
import random
import shutil
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest

from baselines import workflows
from baselines.core.files import uploads
from baselines.ner.task import NerTask
from benchmarks import leaderboard as generated
from tests import tiny
from tests.publishing.test_leaderboard import HALVES, NER, counted, table, write, zipped
from tests.test_layout import TASK_FOLDERS

IDS = [f"d{n}" for n in range(8)]
DATE = "2027-03-01:15-59"


@pytest.fixture(autouse=True)
def gold():
    return write("gold.jsonl", IDS)


def send(*names, wrong=()):
    return [write(f"teams/{name}", IDS, wrong) for name in names]


def rank(*settings, source="teams"):
    board = workflows.leaderboard(source, *NER, *settings)
    return board, counted(board)["all"]


def fates():
    with open("leaderboard-messages/files.csv", encoding="utf-8", newline="") as file:
        return {row["file"]: row["status"] for row in csv.DictReader(file)}


def deep_zip(path):
    zipped(path, {"a/" * 1200 + "p.jsonl": Path("gold.jsonl"), "a/" * 1200 + "README.md": "x"})


def many_types(path):
    spans = ([[0, 5, f"{id}-{n}"] for n in range(10_000)] for id in IDS)
    tiny.write_jsonl(path, [{"id": id, "spans": own} for id, own in zip(IDS, spans, strict=True)])


def workbook(path, rows):
    from baselines.core.files.workbooks import write_sheet

    write_sheet(path, [["id", "spans"], *([id, "[]"] for id in IDS)])
    with zipfile.ZipFile(path) as book:
        files = {name: book.read(name) for name in book.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    zipped(path, files | {sheet: files[sheet].replace(b"</sheetData>", f"{rows}</sheetData>".encode())})


def far_row(path):
    workbook(path, '<row r="2000000000"><c r="A2000000000"><v>1</v></c></row>')


def far_columns(path):
    workbook(path, "".join(f'<row r="{n}"><c r="XFD{n}"/></row>' for n in range(10, 20_000)))


def packed_text(path):
    compress = gzip.compress if path.suffix == ".gz" else lzma.compress
    path.write_bytes(compress(b"\n" * 1_000_000) * 300)


def repeated_text(path):
    import pyarrow.parquet

    texts = pyarrow.DictionaryArray.from_arrays([0] * 3000, ["x" * 1_000_000])
    rows = pyarrow.table({"id": range(3000), "spans": texts})
    pyarrow.parquet.write_table(rows, path, store_schema=False)


def zipped_gzip(path):
    zipped(path, {"p.jsonl.gz": gzip.compress(b"\n" * 1_000_000) * 300})


BOMBS = {
    "deep.zip": (deep_zip, "nested over the limit of 32"),
    "types.jsonl": (many_types, "80,000 types that the gold lacks"),
    "row.xlsx": (far_row, "too many rows or empty cells"),
    "columns.xlsx": (far_columns, "too many rows or empty cells"),
    "text.jsonl.gz": (packed_text, "over the limit of 200 MB"),
    "text.parquet": (repeated_text, "over the limit of 200 MB"),
    "inner.zip": (zipped_gzip, "over the limit of 200 MB"),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", BOMBS)
def test_a_small_file_that_takes_much_costs_only_its_team(name):
    send("gulls.jsonl")
    (make, message), team = BOMBS[name], name.partition(".")[0]
    make(Path("teams", name))
    board, ranked = rank()
    assert ranked == {"gulls": "gulls.jsonl"}
    assert message in board.messages[team][0]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["columns.xlsx", "text.parquet"])
def test_evaluate_refuses_such_a_file_too(name, refusal):
    BOMBS[name][0](Path(name))
    message = "unpacks to over" if "parquet" in name else BOMBS[name][1]
    assert message in refusal("evaluate", *NER, f"predictions={name}")


@pytest.mark.parametrize(
    "options", [{}, {"use_dictionary": False, "column_encoding": {"id": "DELTA_BYTE_ARRAY"}}]
)
def test_measuring_refuses_no_ordinary_parquet_file(options, gold):
    import pyarrow.parquet

    Path("teams").mkdir()
    rows = pyarrow.Table.from_pylist(tiny.read_jsonl(gold))
    pyarrow.parquet.write_table(rows, "teams/owls.parquet", row_group_size=3, **options)
    assert rank()[0].rankings["all"].standings[0].scores["f1"] == 1


@pytest.mark.slow
def test_the_scoring_program_refuses_deep_folders():
    workflows.bundle(*NER)
    with zipfile.ZipFile("competition.zip") as bundle:
        zipfile.ZipFile(bundle.open("scoring_program.zip")).extractall("program")
        zipfile.ZipFile(bundle.open("public_reference.zip")).extractall("input/ref")
    write("input/res/" + "a/" * 40 + "p.jsonl", IDS)
    line = [sys.executable, "-S", "program/score.py", "input", "output"]
    assert "nested over the limit of 32" in subprocess.run(line, capture_output=True, text=True).stderr


def test_time_memory_and_a_crash_cost_only_one_team(monkeypatch):
    send("slow.jsonl", "greedy.jsonl", "dead.jsonl", "broken.jsonl", "sound.jsonl")
    read, parent = NerTask.read_predictions, os.getpid()

    def fragile(self, path, inputs):
        end = time.process_time() + 3 * (path.stem == "slow")
        while time.process_time() < end:
            pass
        if path.stem == "greedy":  # mapped, since the heap may have that much free from earlier tests
            self.held = mmap.mmap(-1, 150_000_000)
            self.held[::1000] = b"x" * 150_000
        if path.stem == "dead" and os.getpid() != parent:
            os._exit(1)
        return {}[path.stem] if path.stem == "broken" else read(self, path, inputs)

    monkeypatch.setattr(NerTask, "read_predictions", fragile)
    board, ranked = rank("max_seconds=1", "max_memory_megabytes=100")
    assert list(ranked) == ["sound"]
    expected = {
        "slow": "limit of 1 seconds",
        "greedy": "limit of 100 MB",
        "dead": "crashed",
        "broken": "KeyError",
    }
    assert [team for team, text in expected.items() if text not in board.messages[team][0]] == []


def test_a_team_with_too_many_files_uses_up_only_its_own_time(monkeypatch):
    monkeypatch.setattr("baselines.publishing.competition.judging.MAX_TRIES", 3)
    send(*(f"owls/{letter}.jsonl" for letter in "abcde"), "wrens.jsonl")
    board, ranked = rank()
    assert list(ranked) == ["wrens"]
    assert "used up its time" in board.messages["owls"][-1]


def test_checking_a_setting_opens_no_teams_file(monkeypatch, refusal):
    send("owls.jsonl")
    opened = []
    monkeypatch.setattr("baselines.config.sources.names_in", lambda file: opened.append(file.name) or ())
    assert "columns.submissions.id=" in refusal("leaderboard", "teams", *NER, "columns.id=key")
    assert opened == ["gold.jsonl"]


def test_long_answers_never_reach_the_models(judges, pairs_file):
    settings = ["task=detox", f"gold={pairs_file}"]
    [good] = generated.write_teams(Path("teams"), settings, [1])
    Path("teams/long.txt").write_text("ab " * 100_000 + good.read_text("utf-8"), "utf-8")
    board = workflows.leaderboard("teams", *settings, protocol=judges)
    assert list(counted(board)["all"]) == ["team0"]
    assert "times as long as their inputs" in board.messages["long"][0]


@pytest.mark.parametrize(
    "name", ["a/" * 1200 + "p.jsonl", "../gulls/run2.jsonl", "n" * 300 + ".jsonl", "run.jsonl/x", "big.jsonl"]
)
def test_one_member_does_not_spoil_the_zip_of_all(name, gold):
    files = {"gulls/run1.jsonl": gold, "owls/run.jsonl": gold, f"owls/{name}": " " * 2_000_000}
    assert rank("max_megabytes=1", source=zipped("all.zip", files))[1] == {
        "gulls": "gulls/run1.jsonl",
        "owls": "owls/run.jsonl",
    }
    assert list(fates().values()).count("skipped") == 1


@pytest.mark.parametrize("make", [os.symlink, os.link, lambda _, path: os.mkfifo(path)])
def test_links_and_pipes_are_never_opened(make, gold):
    send("gulls.jsonl", "owls/run1.jsonl", wrong=IDS[:4])
    for name in ("owls/run2.jsonl", "wrens.jsonl"):
        make(gold.absolute(), f"teams/{name}")
    os.symlink(Path().absolute(), "teams/owls/run3")
    board, ranked = rank()
    assert ranked == {"gulls": "gulls.jsonl", "owls": "owls/run1.jsonl"}
    assert "never opened" in board.messages["wrens"][0]


def test_a_link_in_a_zip_or_among_a_folders_predictions_is_not_opened(gold):
    link = zipfile.ZipInfo("p.jsonl")
    link.external_attr = 0o120777 << 16
    zipped("teams/wrens.zip", {link: str(gold.absolute())})
    for folder in (Path("teams/gulls"), Path("teams/owls")):
        folder.mkdir()
        for id in IDS:
            (folder / f"{id}.txt").write_text(f"Чехов {id}", "utf-8")
            (folder / f"{id}.ann").write_text("T1\tPER 0 5\tЧехов\n", "utf-8")
    Path("teams/owls/d0.ann").unlink()
    Path("teams/owls/d0.ann").symlink_to("../gulls/d0.ann")
    board, ranked = rank()
    assert (ranked, fates()["owls/d0.ann"]) == ({"gulls": "gulls"}, "skipped")
    assert "never opened" in board.messages["wrens"][0]


@pytest.mark.slow
def test_a_saved_data_set_cannot_list_anothers_files(gold, refusal):
    import datasets

    datasets.Dataset.from_list(tiny.read_jsonl(gold)).save_to_disk("gold")
    shutil.copytree("gold", "sent", ignore=shutil.ignore_patterns("*.arrow"))
    state = Path("sent/state.json")
    state.write_text(state.read_text().replace('"data-', '"../gold/data-'))
    assert "outside its folder" in refusal("evaluate", *NER, "predictions=sent")


def test_a_folder_outranks_the_name_of_a_file_in_it():
    send("gulls/4711_gulls_PhaseId12_a.jsonl")
    send("owls/4712_owls_PhaseId12_a.jsonl", "owls/9999_gulls_PhaseId12_x.jsonl", wrong=IDS)
    assert rank()[1] == {
        "gulls": "gulls/4711_gulls_PhaseId12_a.jsonl",
        "owls": "owls/9999_gulls_PhaseId12_x.jsonl",
    }


@pytest.mark.parametrize(
    ("name", "team"),
    [
        (f"9_gulls_PhaseId1_x_PhaseId12_{DATE}_a.jsonl", "gulls_PhaseId1_x"),
        ("9_gulls_PhaseId12_x_PhaseId13_a.jsonl", "gulls_PhaseId12_x"),
        (f"9_owls_PhaseId12_{DATE}_10_gulls_PhaseId13_a.jsonl", "owls"),
        (f"9_gulls_PhaseId12_{DATE}_x_PhaseId12_{DATE}_a.jsonl", None),
        (f"9_gulls _PhaseId12_{DATE}_a.jsonl", "'gulls '"),
        (f"9_gulls_private_PhaseId12_{DATE}_a.jsonl", "gulls_private"),
    ],
)
def test_no_account_passes_for_another(name, team):
    send(own := f"1_gulls_PhaseId12_{DATE}_a.jsonl", name)
    assert rank()[1] == {"gulls": own} | ({team: name} if team else {})
    assert len(fates()) == 2


@pytest.mark.parametrize("settings", [NER, HALVES])
@pytest.mark.parametrize(
    ("own", "rival"),
    [
        ("gulls/public.jsonl", "private/gulls.jsonl"),
        ("gulls/a.jsonl", "9_gulls_PhaseId1_x/a.jsonl"),
        ("gulls.jsonl", f"9_gulls_PhaseId1_{DATE}_x/a.jsonl"),
        (f"5_gulls_PhaseId1_{DATE}_a.jsonl", "9_gulls_PhaseId1_x/a.jsonl"),
        (f"5_gulls_PhaseId1_{DATE}_a.jsonl", "9_owls_PhaseId2_x/a.jsonl"),
    ],
)
def test_a_teams_name_takes_no_rivals_place(own, rival, settings):
    send(own, rival)
    for ranked in counted(workflows.leaderboard("teams", *settings)).values():
        assert (ranked["gulls"], len(ranked)) == (own, 2)


def test_a_team_named_private_cannot_stop_the_board():
    send("gulls.jsonl", "private/1_a_PhaseId1_x.jsonl")
    Path("teams/private/failed.txt").write_text("x")
    assert set(counted(workflows.leaderboard("teams", *HALVES))["private"]) == {"gulls", "private"}


def test_a_file_that_is_named_like_a_download_counts_or_gets_a_message(monkeypatch):
    monkeypatch.setattr("baselines.publishing.competition.judging.MAX_TRIES", 1)
    earlier = [f"{n}_{team}_PhaseId1_{DATE}_a.jsonl" for n, team in enumerate(["owls", "gulls"])]
    send(*earlier, resent := f"8_owls_PhaseId1_{DATE}_{earlier[0]}", f"9_gulls_PhaseId1_{DATE}_{earlier[0]}")
    board, ranked = rank()
    assert ranked == {"owls": resent, "gulls": earlier[1]}
    assert "two accounts" in board.messages["gulls"][0]


def test_files_and_folders_are_counted_before_they_are_unpacked():
    send("gulls.jsonl")
    zipped("teams/owls.zip", {f"{n}/{'a/' * 20}p.txt": "" for n in range(60)})
    assert "limit of 1,080 files and folders" in rank()[0].messages["owls"][0]


def test_copying_counts_against_a_teams_time(monkeypatch):
    send("owls/run1.jsonl", "gulls.jsonl")
    Path("teams/owls/run2.jsonl").write_text("broken")
    copy = uploads.copy
    monkeypatch.setattr("baselines.publishing.competition.judging.TEAM_SHARES", 0.03)
    monkeypatch.setattr(uploads, "copy", lambda *arguments: time.sleep(0.3) or copy(*arguments))
    assert "used up its time" in rank("max_seconds=10")[0].messages["owls"][-1]


def test_a_folder_that_is_too_deep_to_list_gets_a_message(refusal):
    folders = [Path("a/" * depth) for depth in range(1, 1200)]
    for folder in folders:
        folder.mkdir()
    try:
        for line in (["report", "a"], ["evaluate", "predictions=a"]):
            assert ("nested too deep" in refusal(*line, *NER)) or sys.version_info >= (3, 12)
    finally:
        for folder in reversed(folders):  # rmtree recurses too
            folder.rmdir()


def test_an_account_does_not_join_a_team_by_taking_its_name():
    send("1_ivan_PhaseId1_a.jsonl", "2_gulls_PhaseId1_a.jsonl", "3_Ivan_PhaseId1_a.jsonl")
    Path("names.csv").write_text("name,team\nivan,gulls\n")
    ranked = rank("teams=names.csv")[1]
    assert (ranked["gulls"], len(ranked)) == ("1_ivan_PhaseId1_a.jsonl", 3)


@pytest.mark.parametrize("settings", [NER, HALVES])
def test_every_team_is_ranked_and_every_file_accounted_for(settings):
    teams = [
        "License_to_Skill",
        "readme-first",
        ".NET ninjas",
        "General",
        "General Public",
        "General_Private",
    ]
    send(*(f"{team}.jsonl" for team in teams), "metadata/run1.jsonl", "metadata/run2.jsonl")
    send(".NET/a.jsonl", "General.club", ".ipynb_checkpoints/a.jsonl")
    send("README.txt", ".DS_Store", "metadata/paper.pdf", "failed.txt")
    board = workflows.leaderboard("teams", *settings)
    assert all(set(own) == {*teams, "metadata", ".NET", "General.club"} for own in counted(board).values())
    assert {file: status for file, status in fates().items() if status != "ranked"} == {
        "metadata/run1.jsonl": "superseded",
        ".ipynb_checkpoints": "skipped",
        **dict.fromkeys(["README.txt", ".DS_Store", "metadata/paper.pdf", "failed.txt"], "skipped"),
    }
    assert "  .DS_Store, .ipynb_checkpoints: It is hidden." in str(board)


@pytest.mark.parametrize(
    "names",
    [
        ("first_try.jsonl", "final.jsonl"),
        ("28-02-2027.jsonl", "01-03-2027.jsonl"),
        ("run1.json", "run1.jsonl"),
        ("model_lr3.jsonl", "model_lr5.jsonl"),
        ("0.91.jsonl", "0.875.jsonl"),
        ("run_0.91.jsonl", "run_0.875.jsonl"),
        ("run_7b.jsonl", "run_13b.jsonl"),
        ("50_epochs.jsonl", "100_epochs.jsonl"),
        ("public.jsonl", "private.jsonl"),
        ("1_ivan_PhaseId1_a.jsonl", "2_olga_PhaseId1_a.jsonl"),
    ],
)
def test_a_team_whose_order_is_unknown_waits_for_the_organiser(names):
    send("gulls.jsonl", *(f"owls/{name}" for name in names))
    board, ranked = rank()
    assert list(ranked) == ["gulls"]
    assert "order of its files is unknown" in board.messages["owls"][0] and "teams=" in str(board)
    assert "Not ranked: owls." in Path("leaderboard.md").read_text("utf-8")
    for name in names:
        Path("names.csv").write_text(f"name,team\nowls/{name},owls\n")
        assert rank("teams=names.csv")[1]["owls"] == f"owls/{name}"


@pytest.mark.parametrize(
    "names",
    [
        ("xlmr_2027-02-28", "bert_2027-03-01"),
        ("2027-03-01_run2", "2027-03-01_run10"),
        ("9", "10"),
        ("sub", "sub_v2"),
        ("v1.9", "v1.10"),
        ("run1_seed42", "run2_seed7"),
        ("Owls_2", "owls_10"),
    ],
)
def test_a_number_or_a_date_tells_the_order(names):
    send(*(f"owls/{name}.jsonl" for name in names))
    Path("teams/owls/notes.txt").write_text("A file that is no valid submission is no rival.")
    assert rank()[1] == {"owls": f"owls/{names[1]}.jsonl"}


def test_an_incomplete_download_is_refused(gold, refusal):
    files = {f"1_gulls_PhaseId1_{DATE}_a.jsonl": gold, "failed.txt": f"2_gulls_PhaseId1_{DATE}_a.zip"}
    assert "the download is incomplete" in refusal("leaderboard", zipped("bulk.zip", files), *NER)


def test_two_downloads_may_overlap(gold):
    files = {f"{n}_gulls_PhaseId1_{DATE}_a.jsonl": gold for n in (1, 2)}
    board = workflows.leaderboard(zipped("one.zip", files), zipped("two.zip", files), *NER)
    assert counted(board)["all"] == {"gulls": f"two.zip/2_gulls_PhaseId1_{DATE}_a.jsonl"}


def test_only_a_teams_own_file_has_its_messages(gold):
    send("gulls.jsonl")
    for team in ("owls", "Owls", "a:b"):
        Path(f"teams/{team}.jsonl").write_text(gold.read_text("utf-8").replace("PER", "PERSON"), "utf-8")
    assert "The gold has PER" in rank()[0].messages["owls"][0]
    assert not [page for page in Path().glob("leaderboard.*") if "The gold has" in page.read_text("utf-8")]
    assert "messages" not in table()["all", "owls"]
    files = list(Path("leaderboard-messages").glob("*.txt"))
    assert len({file.name.lower() for file in files if "The gold has" in file.read_text("utf-8")}) == 3
    send("owls.jsonl", "Owls.jsonl", "a:b.jsonl")
    rank()
    assert not list(Path("leaderboard-messages").glob("*.txt"))


@pytest.fixture
def pairs():
    """One system knows two of the pairs, and orders them rightly. The other knows all, and errs a little."""

    def write_scores(name, scores):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text("word1,word2,sim\n" + "".join(f"a{n},b,{s}\n" for n, s in enumerate(scores)))

    write_scores("pairs.csv", range(20))
    write_scores("teams/few.csv", [1, 2, *[""] * 18])
    write_scores("teams/all.csv", [2, 1, *range(3, 21)])
    return "task=similarity", "task.protocol=naeval", "gold=pairs.csv"


def test_leaving_pairs_out_does_not_win(pairs):
    files = ["teams/few.csv", "teams/all.csv"]
    assert workflows.evaluate(*pairs, predictions=files[0])["scores"]["spearman"] == 1
    first, second = workflows.leaderboard("teams", *pairs).rankings["all"].standings
    assert (first.team, second.scores["spearman"] < 0) == ("all", True)
    [comparison] = workflows.compare(*files, *pairs)
    assert comparison["scores"]["spearman"]["first"] == second.scores["spearman"]
    with workflows.report(*files, *pairs, output="r.csv").open(encoding="utf-8-sig") as file:
        assert [(row["rank"], row["system"]) for row in csv.DictReader(file)] == [
            ("1", "all.csv"),
            ("2", "few.csv"),
        ]


@pytest.mark.slow
def test_a_bundle_scores_every_pair(pairs):
    workflows.bundle(*pairs)
    with zipfile.ZipFile("competition.zip") as bundle:
        assert "unknown-as-0" in bundle.read("overview.md").decode()


def test_runs_kept_scores_are_compared_on_every_pair(pairs, monkeypatch):
    from baselines.similarity import datasets

    monkeypatch.setattr(datasets, "_fetch", lambda *_: Path("pairs.csv").absolute())
    for name, known in (("few", 2), ("all", 20)):
        vectors = ["b 1 0", *(f"a{n} {n or 1.5} 9" for n in range(0, 20, 20 // known))]
        Path(f"{name}.vec").write_text("\n".join([f"{len(vectors)} 2", *vectors, ""]))
        settings = ["task=similarity", "baseline=word_vectors", f"baseline.vectors={name}.vec"]
        workflows.train(*settings, dataset="sample", run_dir=name)
        workflows.evaluate(run=name, dataset="simlex")
    [comparison] = (own for own in workflows.compare("few", "all") if own["data"] == "simlex-all")
    assert "unknown-as-0" in comparison["signature"]
    assert comparison["scores"]["spearman"]["difference"] > 0.5


def test_recorded_figures_of_other_items_get_no_ranks():
    with workflows.report(task="similarity", output="r.csv").open(encoding="utf-8-sig") as file:
        rows = [row for row in csv.DictReader(file) if row["source"] == "recorded"]
    assert {("unknown-dropped" in row["signature"], bool(row["rank"])) for row in rows} == {
        (True, False),
        (False, True),
    }


def test_listing_candidates_for_few_mentions_does_not_raise_their_recall():
    from baselines.core.interfaces import Examples
    from baselines.linking.metric import Accuracy
    from baselines.linking.records import Candidate, Link

    gold, metric = {"d": {"1": Link("a"), "2": Link("b")}}, Accuracy()
    predictions = {"d": {"1": Link("a", (Candidate("a", "", 1, ""),)), "2": Link("c")}}
    assert (
        metric.summarize(metric.statistics(Examples([], gold), predictions).values())["candidate_recall"]
        == 0.5
    )


NAMES = (
    *("9999_gulls_PhaseId77_x", "9_gulls_PhaseId1_2027-03-01:15-59_x", "gulls", "public", "private", "final"),
    *(
        "failed",
        "README",
        ".hidden",
        "../gulls/run9",
        "private/gulls",
        "a/" * 40 + "b",
        "\udcff\x1b\n",
        "state",
    ),
)
TEAMS = ("private", "public", "9_gulls_PhaseId1_x", f"9_wrens_PhaseId2_{DATE}_x", "owls")
SUFFIXES = ("", ".zip", ".gz", ".xz", ".xlsx", ".parquet", ".json", ".txt", ".csv", ".conllu", ".ann", ".tar")


def arbitrary(draw, good):
    """Give a name and a content, which is often near enough to a submission to get far into a reader."""
    content, suffix = good.read_bytes(), draw.choice([good.suffix, draw.choice(SUFFIXES)])
    lines, cut = content.splitlines(keepends=True), draw.randrange(len(content))
    odd = draw.choice(
        [b"\0", b'"', b"[" * 500, b"9" * 5000, b"nan", b"1e999", b"-1", b"\t", b"\xff", b"\\ud800"]
    )
    content = draw.choice(
        [
            *(content, b"", draw.randbytes(300), content[:cut], content[:cut] + odd + content[cut:]),
            *(
                b"".join(draw.choices(lines, k=len(lines))),
                content.replace(b"1", odd),
                json.dumps([[]]).encode(),
            ),
        ]
    )
    if suffix == ".zip":
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            archive.writestr(draw.choice(NAMES[:-2]) + good.suffix, content)
        content = packed.getvalue()
    return draw.choice(NAMES) + suffix, gzip.compress(content) if suffix == ".gz" else content


@pytest.mark.slow
@pytest.mark.parametrize("task", sorted(folder.name for folder in TASK_FOLDERS))
def test_any_file_in_a_teams_folder_changes_nothing_for_the_others(task):
    settings = [f"task={task}", "dataset=sample", "split=test", *["metrics=chrf"] * (task == "detox")]
    weak, strong = generated.write_teams(Path("made"), settings, [0.5, 1])
    sent = {"gulls/1_gulls_PhaseId1_x": weak, "wrens": strong, "owls/public": weak}
    sent = {name + file.suffix: file for name, file in sent.items()}

    def others(source):
        standings = workflows.leaderboard(source, *settings, output="b.csv").rankings["all"].standings
        return {
            s.team: (s.submission, s.scores, s.interval) for s in standings if s.team in ("gulls", "wrens")
        }

    expected = others(zipped("before.zip", sent))
    assert sorted(expected) == ["gulls", "wrens"]
    for seed in range(int(os.environ.get("BOARD_SEEDS", 3))):
        name, content = arbitrary(random.Random(f"{task} {seed}"), strong)
        team = TEAMS[(seed + len(task)) % len(TEAMS)]
        if ".." in name:  # only a zip can hold that name
            source = zipped(f"{seed}.zip", sent | {f"{team}/{name}": content})
        else:
            shutil.unpack_archive("before.zip", source := Path(str(seed)))
            (path := source / team / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        assert others(source) == expected, (seed, team, name)
