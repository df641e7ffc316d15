import csv
import shutil
import subprocess
import unicodedata
import zipfile
from pathlib import Path

import pytest

from baselines import workflows
from baselines.workflows.support.command import Command
from baselines.workflows.support.data import read_gold, set_aside
from benchmarks import leaderboard as generated
from tests import tiny
from tests.runs import ROOT
from tests.test_layout import TASK_FOLDERS
from tests.test_walkthroughs import BLOCK

NER = ("task=ner", "gold=gold.jsonl")
HALVES = (*NER, "private_fraction=0.5")


def table(name="leaderboard.csv"):
    with open(name, encoding="utf-8-sig", newline="") as file:
        return {(row["part"], row["team"]): row for row in csv.DictReader(file)}


def write(path, ids, wrong=()):
    """Each document has one person, whom a wrong answer misses."""
    span = {"start": 0, "stop": 5, "type": "PER"}
    records = [{"id": id, "text": f"Чехов {id}", "spans": [] if id in wrong else [span]} for id in ids]
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    return tiny.write_jsonl(Path(path), records)


def zipped(path, files):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content.read_bytes() if isinstance(content, Path) else content)
    return Path(path)


def counted(board):
    return {
        part: {s.team: s.submission for s in ranking.standings} for part, ranking in board.rankings.items()
    }


@pytest.fixture
def ids():
    """Write the gold, and give the ids of its public and its private half."""
    command = Command("evaluate", ["task=ner", f"gold={write('gold.jsonl', [f'd{n}' for n in range(40)])}"])
    return [list(part.gold) for part in set_aside(command.task, read_gold(command).examples, 0.5)]


@pytest.mark.slow
def test_thirty_teams_of_which_five_sent_broken_files(tmp_path):
    generated.write_thirty(Path("teams"), generated.write_gold(Path("gold.jsonl")))
    board = workflows.leaderboard("teams", *HALVES, output="board.html")
    assert sorted(board.messages) == ["binary", "empty", "prose", "short", "unzippable"]
    rows = table("board.csv")
    for part in ("public", "private"):
        standings = board.rankings[part].standings
        assert (len(standings), board.rankings[part].units) == (25, 200)
        assert 1 == standings[0].group < standings[-1].group < 10
        assert float(rows[part, "team24"]["low"]) > float(rows[part, "team0"]["high"])
        assert (rows[part, "short"]["rank"], rows[part, "short"]["score"]) == ("", "")
    assert "short.jsonl: missing predictions for 7 of the inputs" in board.messages["short"][0]
    assert str(tmp_path) not in str(board)


@pytest.mark.parametrize("task", sorted(folder.name for folder in TASK_FOLDERS))
def test_each_task_gets_the_scores_of_evaluate(task):
    settings = [f"task={task}", "dataset=sample", "split=train", *["metrics=chrf"] * (task == "detox")]
    weak, strong = generated.write_teams(Path("made"), settings, [0, 1])
    generated.write_broken(Path("made"), strong)
    zipped("made/team1.zip", {f"out/{strong.name}": strong, f"__MACOSX/out/._{strong.name}": "x"})
    strong.unlink()
    board = workflows.leaderboard("made", *settings)
    first, second = (ranking := board.rankings["all"]).standings
    expected = workflows.evaluate(*settings, predictions=weak)
    assert (first.team, second.team, len(board.unranked(ranking))) == ("team1", "team0", 5)
    assert (second.scores, ranking.signature) == (expected["scores"], expected["signature"])


@pytest.mark.parametrize("task", ["similarity", "detox"])  # a bundle reorders one, and the other has no ids
def test_submissions_for_a_bundle_are_ranked_by_its_gold_or_the_organisers(task):
    public, private = (next(ROOT.glob(f"baselines/{task}/sample/{split}.*")) for split in ("train", "test"))
    gold = [f"gold={public}", f"private_gold={private}"]
    workflows.bundle(f"task={task}", *gold)
    with zipfile.ZipFile("competition.zip") as bundle:
        files = {
            f"{n}_a_team_PhaseId{n + 8}_2027-03-01:15-59_submission.zip": bundle.read(f"{part}_solution.zip")
            for n, part in enumerate(["public", "private"], start=1)
        }
    theirs, own = (
        workflows.leaderboard(zipped("bulk.zip", files), *settings, bundle="competition.zip")
        for settings in ([], gold)
    )
    assert counted(theirs) == dict(
        zip(["public", "private"], ({"a_team": name} for name in files), strict=True)
    )
    assert theirs.rankings == own.rankings


def test_the_organisers_corrections_reach_a_bundle_with_other_ids():
    def write_gold(senses):
        rows = [f"{n}\tлук\t{sense}\tлук номер {n}" for n, sense in enumerate(senses, start=1)]
        Path("gold.tsv").write_text("\n".join(["context_id\tword\tgold_sense_id\tcontext", *rows]), "utf-8")

    write_gold("aaaaabbbbb")
    workflows.bundle(task="wsi", gold="gold.tsv")
    with zipfile.ZipFile("competition.zip") as bundle:
        answers = zipfile.Path(bundle.open("public_reference.zip"), "gold.csv").read_text("utf-8")
    rows = ["{0}\t{2}".format(*line.split("\t")) for line in answers.splitlines()[1:]]
    zipped("teams/perfect.zip", {"submission.csv": "\n".join(["context_id\tpredict_sense_id", *rows])})

    def score():
        board = workflows.leaderboard("teams", bundle="competition.zip", gold="gold.tsv")
        return board.rankings["all"].standings[0].scores["ari"]

    assert score() == 1
    write_gold("aaaaabbbb")  # a context was withdrawn
    assert score() == 1
    write_gold("aaaabbbbbb")
    assert score() == pytest.approx(0.597, abs=0.001)


def test_the_rule_that_picks_a_submission_never_looks_at_the_private_part(ids):
    public, private = ids
    write("teams/a/run1.jsonl", public + private, wrong=public[:5])
    write("teams/a/run2.jsonl", public + private, wrong=private[:9])
    write("teams/a/run10.jsonl", public + private, wrong=[public[0], private[0]])
    write("teams/a/run11.jsonl", [*public, *private, "stray"])
    for pick, name in (("last", "a/run10.jsonl"), ("best_public", "a/run2.jsonl")):
        board = workflows.leaderboard("teams", *HALVES, pick=pick)
        assert counted(board) == {"private": {"a": name}, "public": {"a": name}}
        [message] = board.messages["a"]
        assert message.startswith("a/run11.jsonl was not scored. a/run11.jsonl, line 41: unknown id 'stray'")


def test_each_part_may_have_a_file_of_its_own(ids):
    public, private = ids
    write("teams/a/1.jsonl", private, wrong=private[:10])
    write("teams/a/2.jsonl", public)
    write("teams/b.jsonl", public)
    write("teams/c.jsonl", private[1:])
    board = workflows.leaderboard("teams", *HALVES)
    assert counted(board) == {"private": {"a": "a/1.jsonl"}, "public": {"a": "a/2.jsonl", "b": "b.jsonl"}}
    assert [standing.rank for standing in board.rankings["public"].standings] == [1, 1]
    assert board.rankings["private"].standings[0].scores["recall"] == 0.5
    assert board.messages["b"] == ["No valid submission answers the private part."]
    assert "missing predictions for 1 of" in board.messages["c"][0]


def test_a_broken_answer_to_both_parts_does_not_pass_for_an_answer_to_one():
    settings = ["task=wsi", "dataset=sample", "split=train"]
    [good] = generated.write_teams(Path("teams"), settings, [1])
    Path("teams/short.csv").write_bytes(b"".join(good.read_bytes().splitlines(keepends=True)[:-1]))
    board = workflows.leaderboard("teams", *settings, private_fraction=0.5)
    assert [board.unranked(ranking) for ranking in board.rankings.values()] == [["short"], ["short"]]


def test_a_file_that_fits_either_part_needs_a_place_that_tells_which():
    for part in ("one", "two"):
        Path(f"{part}.tsv").write_text(f"toxic_comment\tneutral_comment1\nbad {part}\t{part}\n")
    files = {"vague.txt": "one", "both.txt": "one\ntwo", "a/private/a.txt": "two", "a/public_run.txt": "one"}
    settings = ("task=detox", "metrics=chrf", "gold=one.tsv", "private_gold=two.tsv")
    board = workflows.leaderboard(zipped("teams.zip", files), *settings)
    scores = [(s.team, s.scores["chrf_multi"]) for r in board.rankings.values() for s in r.standings]
    assert scores == [("a", 1), ("both", 1)] * 2
    assert "fits the public and the private inputs alike" in board.messages["vague"][0]


def test_folders_as_organisers_have_them(ids):
    every = ids[0] + ids[1]
    good = write(f"teams/{unicodedata.normalize('NFD', 'Мой отряд')}/final/v2/out.jsonl", every)
    for clutter in (
        ".DS_Store",
        "__MACOSX/x/._a.zip",
        "README.txt",
        "Мой отряд/system.pdf",
        "idle/.DS_Store",
    ):
        write(f"teams/{clutter}", [])
    zipped("teams/deep.pavlov.zip", {"a/b/p.jsonl": good, "a/.DS_Store": "x"})
    write("teams/ivan.jsonl", every)
    write("teams/olga.jsonl", every)
    Path("names.csv").write_text("Name;Team\nivan;МГУ\nolga;МГУ\nolga.jsonl;МГУ\n", "utf-8")
    gold = shutil.copy("gold.jsonl", "teams")
    for _ in range(2):  # the second time, the first board lies among the submissions
        board = workflows.leaderboard("teams", task="ner", gold=gold, teams="names.csv", output="teams/b.csv")
    assert counted(board)["all"] == {
        "deep.pavlov": "deep.pavlov.zip",
        "МГУ": "olga.jsonl",
        "Мой отряд": "Мой отряд/final/v2/out.jsonl",
    }
    assert board.messages == {"idle": ["The team's folder holds no submission."]}


def test_a_folder_of_predictions_is_one_submission_and_one_system(ids):
    files = {f"{id}.ann": "T1\tPER 0 5\tЧехов\n" for id in ids[0] + ids[1]}
    files |= {name.replace(".ann", ".txt"): f"Чехов {name[:-4]}" for name in files}
    shutil.unpack_archive(zipped("teams/b.zip", {f"out/{k}": v for k, v in files.items()}), "teams/a")
    board = workflows.leaderboard("teams", *NER)
    assert (counted(board), board.messages) == ({"all": {"a": "a/out", "b": "b.zip"}}, {})
    assert workflows.compare("teams/a/out", "gold.jsonl", *NER)[0]["scores"]["f1"]["first"] == 1
    assert ",out,measured,f1,1.0," in workflows.report("teams/a/out", *NER, output="r.csv").read_text("utf-8")


def test_names_stay_text_in_every_format(ids):
    names = ["=1+1", "<b>x|y*", r"\input{x} 5%_#$&^~", "[Ёж]--"]
    for name in names:
        write(f"teams/{name}.jsonl", ids[0] + ids[1])
    workflows.leaderboard("teams", *HALVES, title="A & B")
    workflows.report(*Path("teams").iterdir(), *NER, output="report.tex")
    assert {team for _, team in table()} == {"'=1+1", *names[1:]}
    assert "&lt;b&gt;x|y*" in Path("leaderboard.html").read_text("utf-8")
    assert r"| \<b\>x\|y\* |" in Path("leaderboard.md").read_text("utf-8")
    escaped = r"\textbackslash{}input\{x\} 5\%\_\#\$\&\textasciicircum{}\textasciitilde{}"
    assert all(escaped in Path(name).read_text("utf-8") for name in ("leaderboard.tex", "report.tex"))
    if not shutil.which("pdflatex") or subprocess.run(["kpsewhich", "t2aenc.def"], check=False).returncode:
        return
    preamble = r"\documentclass{article}\usepackage[T2A]{fontenc}\usepackage{booktabs,graphicx}"
    Path("paper.tex").write_text(
        preamble + r"\begin{document}\input{leaderboard}\input{report}\end{document}"
    )
    subprocess.run(["pdflatex", "-halt-on-error", "-draftmode", "paper.tex"], check=True, capture_output=True)


def test_a_lower_score_may_rank_first():
    settings = ["task=segmentation", "dataset=sample", "split=train"]
    generated.write_teams(Path("teams"), settings, [0, 1])
    board = workflows.leaderboard("teams", *settings, score="token_errors", output="board.md")
    first, second = board.rankings["all"].standings
    assert first.scores["token_errors"] == 0 < second.scores["token_errors"]
    assert "A lower token_errors is better." in Path("board.md").read_text("utf-8")


def test_models_that_judge_load_once(judges, pairs_file, monkeypatch):
    from baselines.detox.scorers.judge import Judge

    built, build = [], Judge.__init__
    monkeypatch.setattr(Judge, "__init__", lambda *a, **k: built.append(build(*a, **k)))
    generated.write_teams(Path("teams"), settings := ["task=detox", f"gold={pairs_file}"], [0, 0.5, 1])
    board = workflows.leaderboard("teams", *settings, protocol=judges, private_fraction=0.5)
    assert len(built) == 3
    assert [(r.names[0], len(r.standings)) for r in board.rankings.values()] == [("j", 3)] * 2


def test_the_organisers_mistakes_are_refused(ids, refusal):
    write("teams/a.jsonl", ids[0] + ids[1])
    write("broken/a.jsonl", ["stray"])
    Path("mine.tex").write_text("My paper")
    for arguments, message in {
        (): "Name the folder",
        ("absent",): "absent is no folder or zip",
        ("broken",): "No submission could be scored",
        ("teams", "score=fi"): "Unknown score 'fi'",
        ("teams", "pick=best"): "Unknown pick",
        ("teams", "output=mine.html"): "mine.tex exists, and is not a leaderboard",
        ("teams", "private_fraction=0.01"): "leaves a part empty",
        ("teams", "bundle=gold.jsonl"): "is no zip that `baselines bundle` wrote",
    }.items():
        assert message in refusal("leaderboard", *NER, *arguments)


def test_the_pages_walk_through_prints_what_it_shows(command):
    section = (ROOT / "docs/leaderboard.md").read_text(encoding="utf-8").split("\n## ")[1]
    *files, (_, _, line), (_, _, shown) = BLOCK.findall(section)
    for _, name, text in files:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")
    assert command(*line.split()[1:]) == shown


def test_a_zipped_folder_of_teams_is_not_one_team(ids, refusal):
    good = write("good.jsonl", ids[0] + ids[1])
    archive = zipped("all.zip", {"all/a.jsonl": good, "all/b/run.jsonl": good, "__MACOSX/all/._a": "x"})
    shutil.unpack_archive(archive, "all")
    for source in (archive, "all"):
        assert counted(workflows.leaderboard(source, *NER)) == {"all": {"a": "a.jsonl", "b": "b/run.jsonl"}}
    each = [str(zipped(f"teams/{team}.zip", {"submission.jsonl": good})) for team in "ab"]
    assert "b.zip seems to be one team's" in refusal("leaderboard", *each, *NER)


def test_names_as_teams_give_them(ids, caplog):
    for name in ("a/submission", "a/submission (1)", "b/run", "b/run2", "License to Parse", "Ivan"):
        write(f"teams/{name}.jsonl", ids[0] + ids[1])
    Path("names.csv").write_text("name,team\nIVAN,МГУ\nolag,МГУ\n", "utf-8")
    assert counted(workflows.leaderboard("teams", *NER, teams="names.csv"))["all"] == {
        "a": "a/submission (1).jsonl",
        "b": "b/run2.jsonl",
        "License to Parse": "License to Parse.jsonl",
        "МГУ": "Ivan.jsonl",
    }
    assert "no account, file or folder has: 'olag'" in caplog.text


def detox_parts(files):
    """Write two parts of one comment each, and the submissions. A line fits either part."""
    for part in ("one", "два"):
        Path(f"{part}.tsv").write_text(f"toxic_comment\tneutral_comment1\nbad {part}\t{part}\n", "utf-8")
    shutil.unpack_archive(zipped("teams.zip", files), "teams")
    return "teams", "task=detox", "metrics=chrf"


def chrf(board):
    return [(s.team, s.scores["chrf_multi"]) for r in board.rankings.values() for s in r.standings]


def test_a_files_name_or_an_unpacked_download_tells_its_part():
    files = {"a_public.txt": "one", "a-Private.txt": "два"}
    files |= {"1_b_PhaseId5_x/out.txt": "one", "2_b_PhaseId6_x/out.txt": "два"}
    board = workflows.leaderboard(*detox_parts(files), gold="one.tsv", private_gold="два.tsv")
    assert (chrf(board), board.messages) == ([("a", 1), ("b", 1)] * 2, {})


def test_a_file_for_one_part_does_not_displace_the_file_for_the_other():
    files = {"a/public.txt": "one\nbad", "a/private.txt": "bad\nдва", "b/public.txt": "one\nдва"}
    board = workflows.leaderboard(*(settings := detox_parts(files)), gold="one.tsv", private_gold="два.tsv")
    assert chrf(board) == [("a", 1), ("b", 1)] * 2
    Path("teams/b/public.txt").write_text("one")
    for part in ("public", "private"):
        shutil.copytree("teams/b", f"placed/{part}/c")
    with pytest.raises(workflows.UserError, match="only one gold to score them against"):
        workflows.leaderboard("placed", *settings[1:], gold="два.tsv")


def test_submissions_are_utf8_whatever_the_organisers_files_are():
    settings = detox_parts({"a.txt": "два", "b.txt": "два".encode("cp1251"), "c.tar.gz": "x"})
    zipped("teams/d.zip", {"out/run.txt": "два", "out/README.txt": "x", "paper.pdf": "x"})
    Path("gold.tsv").write_text(Path("два.tsv").read_text("utf-8"), "cp1251")
    Path("names.csv").write_text("name;team\na;Совы\n", "cp1251")
    for encodings in (["encoding=cp1251"], ["encoding.gold=cp1251", "encoding.teams=cp1251"]):
        board = workflows.leaderboard(*settings, *encodings, gold="gold.tsv", teams="names.csv")
        assert chrf(board) == [("d", 1), ("Совы", 1)]
    assert board.messages["b"] == ["b.txt was not scored. b.txt is not UTF-8 text. Save it as UTF-8."]
    assert "only a zip is read" in board.messages["c"][0]


def test_rewrites_on_the_wrong_lines_get_a_message():
    gold = ROOT / "baselines/detox/sample/train.tsv"
    lines = [row.split("\t")[1] for row in gold.read_text("utf-8").splitlines()[1:]]
    files = {"good": lines, "constant": lines[:1] * 40, "empty": [""] * 40, "sorted": sorted(lines)}
    files["shifted"] = [*lines[:20], *lines[21:], ""]
    teams = zipped("teams.zip", {f"{name}.txt": "\n".join(own) + "\n" for name, own in files.items()})
    board = workflows.leaderboard(teams, task="detox", metrics="chrf", gold=gold)
    assert list(board.messages) == ["shifted", "sorted"]
    assert "The one for the id '20' seems to be for '21'" in board.messages["shifted"][0]
    header, *rows = gold.read_text("utf-8").splitlines(keepends=True)
    for name, own in (("one.tsv", rows[:20]), ("two.tsv", rows[20:])):
        Path(name).write_text("".join([header, *own]), "utf-8")
    board = workflows.leaderboard(teams, task="detox", metrics="chrf", gold="one.tsv", private_gold="two.tsv")
    assert list(board.messages) == ["shifted", "sorted"]  # only its private lines are shifted


def test_repeated_texts_do_not_shrink_the_private_part(caplog):
    def private_units(texts):
        records = [{"id": n, "text": text, "spans": [[0, 5, "PER"]]} for n, text in enumerate(texts)]
        zipped("teams.zip", {"a.jsonl": tiny.write_jsonl(Path("gold.jsonl"), records)})
        return workflows.leaderboard("teams.zip", *HALVES).rankings["private"].units

    assert 40 <= private_units([f"Чехов {n % 20}" for n in range(100)]) <= 60
    assert "stay together" not in caplog.text
    private_units([f"Чехов {min(n, 10)}" for n in range(100)])
    assert "Units and equal texts stay together" in caplog.text
