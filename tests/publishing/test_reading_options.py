"""`encoding=`, `read_as=` and `columns.<role>=` in each verb of an organiser."""

import io
import json
import zipfile
from pathlib import Path

import pytest
import yaml

from baselines import workflows
from baselines.config import records
from benchmarks import leaderboard as generated
from tests.runs import ROOT
from tests.test_layout import TASK_FOLDERS

ROWS = [
    (f"c{n}", word, "ab"[n % 5 % 2], f"{word} номер {n}") for n, word in enumerate(["лук"] * 6 + ["ключ"] * 6)
]
ANSWERS = [(id, sense) for id, _, sense, _ in ROWS]
COLUMNS = ["columns.id=key", "columns.word=lemma", "columns.gold=sense", "columns.text=body"]
OWN = ["task=wsi", "encoding=cp1251", "read_as=table", *COLUMNS]
OWN_GOLD = ["task=wsi", "gold=own.dat", *(own.replace("=", ".gold=") for own in OWN[1:3])]
OWN_GOLD += [own.replace("columns.", "columns.gold.") for own in COLUMNS]


def table(path, header, rows, encoding="utf-8"):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text("".join(";".join(row) + "\n" for row in [header.split(), *rows]), encoding)
    return str(path)


@pytest.fixture(autouse=True)
def gold():
    """The same gold twice: as the kit has it, and as no reader would know it."""
    table("usual.csv", "context_id word gold_sense_id context", ROWS)
    table("own.dat", "key lemma sense body", ROWS, "cp1251")


def scores(board):
    return {own.team: own.scores["ari"] for own in board.rankings["all"].standings}


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_the_golds_format_and_encoding_are_not_forced_on_the_teams():
    table("teams/a.csv", "key lemma predict_sense_id", [row[:3] for row in ROWS])
    lines = (json.dumps({"context_id": id, "predict_sense_id": sense}) for id, sense in ANSWERS)
    Path("teams/b.jsonl").write_text("\n".join(lines))
    assert scores(workflows.leaderboard("teams", *OWN, gold="own.dat")) == {"a": 1, "b": 1}


def test_submissions_have_settings_of_their_own():
    table("teams/a.dat", "номер ответ", ANSWERS, "cp1251")
    with zipfile.ZipFile("teams/b.zip", "w") as archive:
        archive.write("teams/a.dat", "out/a.dat")
        archive.writestr("out/README.md", "Ours")
    own = ["encoding.submissions=cp1251", "read_as.submissions=table", "columns.submissions.id=номер"]
    board = workflows.leaderboard("teams", *OWN_GOLD, *own, "columns.prediction=ответ")
    assert scores(board) == {"a": 1, "b": 1}


def test_a_teams_copy_of_the_gold_does_not_win():
    table("teams/copy.csv", "context_id predict_sense_id ours", [(*row, "x") for row in ANSWERS])
    table("teams/fair.csv", "context_id predict_sense_id", ANSWERS)
    board = workflows.leaderboard("teams", task="wsi", gold="usual.csv")
    assert scores(board) == {"fair": 1}
    assert "'ours' could be the answers too. Use the format" in board.messages["copy"][0]


def test_a_misspelt_column_is_refused_beside_a_folder_of_teams(refusal):
    table("teams/a.csv", "context_id predict_sense_id", ANSWERS)
    assert "no such column" in refusal("leaderboard", "teams", "task=wsi", "gold=usual.csv", "columns.gold=x")


def test_the_table_of_teams_has_roles(refusal):
    table("teams/ivan.csv", "context_id predict_sense_id", ANSWERS)
    settings = ["teams", "task=wsi", "gold=usual.csv"]
    table("names.dat", "name account group", [("Иван", "ivan", "Совы")], "cp1251")
    own = ["teams=names.dat", "encoding.teams=cp1251", "read_as.teams=table", "columns.teams.name=account"]
    assert "columns.team=" in refusal("leaderboard", *settings, *own)
    assert scores(workflows.leaderboard(*settings, *own, "columns.team=group")) == {"Совы": 1}
    Path("names.jsonl").write_text('{"name": "ivan", "team": 7}')
    assert scores(workflows.leaderboard(*settings, teams="names.jsonl")) == {"7": 1}


def test_a_bundle_is_the_same_however_its_gold_was_saved():
    Path("rules.md").write_text("Правила", "cp1251")
    usual = unzipped(workflows.bundle(task="wsi", gold="usual.csv").read_bytes())
    own = unzipped(workflows.bundle(*OWN, gold="own.dat", terms="rules.md").read_bytes())
    assert own["terms.md"].decode() == "Правила"
    assert unzipped(own["public_reference.zip"]) == unzipped(usual["public_reference.zip"])
    Path("teams").mkdir()
    Path("teams/a.zip").write_bytes(own["public_solution.zip"])
    assert scores(workflows.leaderboard("teams", *OWN, gold="own.dat", bundle="competition.zip")) == {"a": 0}


def test_a_kit_says_how_to_read_its_knowledge_base():
    table("kb.csv", "id name", [("E1", "Чехов")], "cp1251")
    post = {"id": "1", "text": "Чехов", "mentions": [{"start": 0, "stop": 5, "entity": "E1"}]}
    Path("posts.jsonl").write_text(json.dumps(post))
    bundle = workflows.bundle("encoding.kb=cp1251", task="linking", gold="posts.jsonl", kb="kb.csv")
    kit = unzipped(unzipped(bundle.read_bytes())["public_starting_kit.zip"])
    assert "to be read with `encoding.kb=cp1251`." in kit["README.md"].decode()


def test_inspect_reads_each_of_its_files_as_it_is_told():
    other = table("other.dat", "key lemma sense body", ROWS[:6], "cp1251")
    found = workflows.inspect(*OWN, gold="own.dat", against=other, annotators=["own.dat", other])
    assert (len(found.overlaps[0].exact), found.agreement.means) == (6, {"ari": 1})
    found = workflows.inspect(*OWN_GOLD, against="usual.csv", split_dir="data", dev_share=0, test_share=1)
    assert len(found.overlaps[0].exact) == len(ROWS)
    assert workflows.inspect(task="wsi", gold="data/test.csv").parts[0].with_gold == len(ROWS)


def test_a_setting_may_be_for_only_one_of_the_systems(refusal):
    run = workflows.train(task="wsi", baseline="one_cluster", train_file="usual.csv", dev_file="usual.csv")
    theirs = table("theirs.dat", "number answer", ANSWERS)
    own = ["read_as.predictions=table", "columns.id=number", "columns.prediction=answer"]
    assert workflows.compare(run, theirs, *own)[0]["scores"]["ari"]["difference"] == 1
    assert ",theirs.dat,measured,ari,1.0," in workflows.report(
        run, theirs, *own, cost=False, output="r.csv"
    ).read_text("utf-8")
    assert "no such column" in refusal("compare", run, theirs, *own, "columns.word=typo")


def test_a_runs_dev_file_is_read_for_other_systems_as_it_was_in_training():
    run = workflows.train(*OWN, baseline="one_cluster", train_file="own.dat", dev_file="own.dat")
    theirs = table("theirs.csv", "context_id predict_sense_id", ANSWERS)
    assert workflows.compare(run, theirs)[0]["scores"]["ari"]["difference"] == 1


def test_an_export_forgets_how_its_authors_files_were_read():
    run = workflows.train(*OWN, baseline="one_cluster", train_file="own.dat", dev_file="own.dat")
    export = workflows.export(run=run, output="export")
    config = yaml.safe_load((export / "config.yaml").read_text("utf-8"))
    assert [config[key] for key in ("encoding", "read_as", "columns")] == [None] * 3
    assert "columns.text=body" in (export / "README.md").read_text("utf-8")  # the command that trained it
    assert workflows.evaluate(run=export, gold="usual.csv") == workflows.evaluate(run=run)


def test_a_recorded_result_keeps_its_settings_for_reading():
    train = ["train_file=own.dat", "dev_file=own.dat", *OWN[1:]]
    record = records.Record(system="mine", experiment="wsi-one-cluster", train=train, evaluate=OWN_GOLD[1:])
    records.write_records("results", "wsi", [record])
    workflows.reproduce("mine", results="results", record=True)
    [outcome] = workflows.reproduce("mine", results="results")
    assert (outcome.status, outcome.value) == ("within tolerance", 0)


@pytest.mark.parametrize("task", sorted(folder.name for folder in TASK_FOLDERS))
def test_every_tasks_gold_is_read_as_it_is_told(task):
    sample = next((ROOT / "baselines" / task / "sample").glob("train.*"))
    Path("gold.dat").write_text(sample.read_text("utf-8"), "utf-16")
    format = {".tsv": "table", ".csv": "table"}.get(sample.suffix, sample.suffix[1:])
    usual, own = [f"gold={sample}"], ["gold=gold.dat", "encoding.gold=utf-16", f"read_as.gold={format}"]
    scoring = [f"task={task}", *["metrics=chrf"] * (task == "detox")]
    [file] = generated.write_teams(Path("teams"), [*scoring, *usual], [0.5])

    def results(gold):
        bundle = unzipped(workflows.bundle(f"task={task}", *gold, output="away/a.zip").read_bytes())
        report = workflows.report(file, *scoring, *gold, output="report.csv").read_text("utf-8")
        return (
            workflows.inspect(f"task={task}", *gold).parts[0]._replace(name=""),
            unzipped(bundle["public_reference.zip"]),
            workflows.leaderboard("teams", *scoring, *gold).rankings,
            report.partition(file.name)[2],
        )

    assert results(own) == results(usual)
