"""Bundles, unpacked and run as Codabench's worker does it."""

import csv
import io
import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest
import yaml

from baselines import workflows
from baselines.config.composition import configure
from baselines.config.nodes import build
from tests import tiny
from tests.detox import world
from tests.runs import ROOT

pytestmark = pytest.mark.slow

TASKS = ["ner", "wsi", "linking", "detox"]


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def id_map():
    with open("competition-reference/ids.csv", encoding="utf-8") as file:
        return [(row["part"], row["id"], row["original_id"]) for row in csv.DictReader(file)]


class Site:
    def __init__(self, *arguments, **keywords):
        self.files = members(workflows.bundle(*arguments, **keywords).read_bytes())
        self.competition = yaml.safe_load(self.files["competition.yaml"])

    def kit(self, phase=0):
        return members(self.files[self.competition["phases"][phase]["starting_kit"]])

    def inputs(self, phase=0):
        name = next(name for name in self.kit(phase) if name.startswith("inputs."))
        Path(name).write_bytes(self.kit(phase)[name])
        return Path(name)

    def submit(self, submission, phase=0, libraries=False):
        """Give the scores, or the log of a refusal. With no `libraries`, Python has only its own."""
        app = Path(tempfile.mkdtemp(dir=".")).absolute()
        task = self.competition["tasks"][self.competition["phases"][phase]["tasks"][0]]
        parts = {"program": task["scoring_program"], "input/ref": task["reference_data"]}
        for place, data in (
            {place: self.files[name] for place, name in parts.items()} | {"input/res": submission}
        ).items():
            zipfile.ZipFile(io.BytesIO(data)).extractall(app / place)
        (app / "output").mkdir()
        python, *command = yaml.safe_load((app / "program/metadata.yaml").read_text())["command"].split()
        line = [
            sys.executable,
            *([] if libraries else ["-S"]),
            *(w.replace("/app", str(app)) for w in command),
        ]
        environment = os.environ if libraries else {}
        done = subprocess.run(line, cwd=app / "program", env=environment, capture_output=True, text=True)
        self.printed = done.stdout
        assert python == "python3"
        assert "Traceback" not in done.stderr, done.stderr
        assert (app / "output/scores.json").exists() == (done.returncode == 0)
        return done.stderr if done.returncode else json.loads((app / "output/scores.json").read_text())


@pytest.fixture
def systems(ner_run):
    return {
        "ner": {"run": ner_run},
        "wsi": {"task": "wsi", "baseline": "random"},
        "linking": {"task": "linking", "baseline": "exact_match"},
        "detox": {"task": "detox", "baseline": "copy"},
    }


@pytest.mark.parametrize("task", TASKS)
def test_both_phases_give_the_scores_of_evaluate(task, systems):
    site = Site(task=task, dataset="sample", split="train", private_split="test")
    columns = [column["key"] for column in site.competition["leaderboards"][0]["columns"]]
    cheap = {"metrics": "chrf"} if task == "detox" else {}
    for phase, split in enumerate(["train", "test"]):
        data = {"dataset": "sample", "split": split}
        packed = workflows.pack(**systems[task], **data, output="mine.zip")
        wanted = workflows.evaluate(task=task, predictions=packed, **data, **cheap)["scores"]
        assert site.submit(packed.read_bytes(), phase) == wanted
        assert set(columns) <= set(site.submit(site.kit(phase)["submission.zip"], phase))

    [(name, content)] = members(packed.read_bytes()).items()
    nested = {f"папка/out/{name}": content, f"__MACOSX/папка/._{name}": "junk", "папка/.DS_Store": "junk"}
    assert site.submit(zipped(nested), 1) == wanted
    refusal = site.submit(zipped({name: b"".join(content.splitlines(keepends=True)[:-1])}), 1)
    assert ("7 lines for 8 comments" if task == "detox" else f": {name} has no prediction for it") in refusal
    assert "holds 2 files" in site.submit(zipped({"a.txt": content, "b.txt": content}))


@pytest.mark.parametrize("task", TASKS)
def test_participants_get_no_gold(task):
    """What they download must be the same whatever the gold is, so it is the inputs alone."""
    site = Site(task=task, dataset="sample", split="train", private_fraction=0.5)
    reader = build(configure("predict", [], {"task": task})["task"])
    parts = [reader.read_inputs(site.inputs(phase)) for phase in (0, 1)]
    whole = build(configure("predict", [], {"task": task, "dataset": "sample"})["dataset"]).read("train")
    assert sorted(r.id for part in parts for r in part.inputs) == sorted(r.id for r in whole.inputs)
    assert not {reader.unit(r) for r in parts[0].inputs} & {reader.unit(r) for r in parts[1].inputs}

    kit, name = site.kit(), site.inputs().name
    assert sorted(kit) == ["README.md", name, "submission.zip"]
    text = b"".join([kit[name], *members(kit["submission.zip"]).values()]).decode()
    assert not any(sign in text for sign in ('"type"', '"entity"', "neutral_comment"))
    if task == "wsi":
        assert {row.split("\t")[2] for row in text.splitlines()} == {"gold_sense_id", ""}
    program = members(site.files["scoring_program.zip"])
    assert not [name for name in program if "/sample/" in name]


def test_each_phase_keeps_the_rules_of_its_gold(names_file, tmp_path):
    """Naeval's rules, for its named sets, do not count a type that the gold lacks."""
    (tmp_path / "a.iob").write_text("Чехов\tB-PER\nспал\tO\n", encoding="utf-8")
    data = {"task": "ner", "dataset": "gareev", "dataset.path": tmp_path / "a.iob"}
    site = Site(**data, private_gold=names_file)
    line = json.dumps({"text": "Чехов спал", "spans": [[0, 5, "PER"], [6, 10, "LOC"]]})
    Path("mine.jsonl").write_text(line)
    wanted = workflows.evaluate(**data, predictions="mine.jsonl")
    assert site.submit(zipped({"mine.jsonl": line})) == wanted["scores"]
    assert wanted["scores"]["span_f1"] == 1
    assert json.loads(site.printed)["signature"].split("|gold")[0] == wanted["signature"].split("|gold")[0]
    assert all(sign in site.files["overview.md"] for sign in (b"naeval-token-f1", b"spans:all"))
    columns = [column["key"] for column in site.competition["leaderboards"][0]["columns"]]
    assert columns == ["f1", "f1_per", "span_f1", "precision", "recall", "span_precision", "span_recall"]


def test_a_table_that_is_sorted_by_sense_is_shuffled_and_renumbered(tmp_path):
    rows = [f"{n}\tзамок\t{n // 30}\tзамок номер {n}" for n in range(60)]
    (gold := tmp_path / "gold.csv").write_text("\n".join(["context_id\tword\tgold_sense_id\tcontext", *rows]))
    site = Site(task="wsi", gold=gold)
    given = [row.split("\t") for row in site.inputs().read_text().splitlines()[1:]]
    header = "context_id\tpredict_sense_id\n"
    by_order = header + "".join(f"{row[0]}\t{n // 30}\n" for n, row in enumerate(given))
    by_text = header + "".join(f"{row[0]}\t{int(row[-1].split()[-1]) // 30}\n" for row in given)
    assert not {row[0] for row in given} & {str(n) for n in range(61)}
    assert site.submit(zipped({"a.csv": by_order}))["ari"] < 0.5
    assert Site(task="wsi", gold=gold).submit(zipped({"a.csv": by_text}))["ari"] == 1  # built again
    workflows.predict(task="wsi", baseline="random", input=gold, output="old-ids.zip")
    assert "id 0: old-ids.csv, line 2: the id is '0', but" in site.submit(Path("old-ids.zip").read_bytes())

    Path("perfect.csv").write_text(by_text)
    with pytest.raises(workflows.UserError, match="unknown id"):
        workflows.evaluate(task="wsi", gold=gold, predictions="perfect.csv")
    kept = workflows.evaluate(task="wsi", gold="competition-reference/public.csv", predictions="perfect.csv")
    assert kept["scores"]["ari"] == 1
    assert id_map() == [("public", row[0], row[-1].split()[-1]) for row in given]


@pytest.mark.parametrize("task", [*TASKS, "parsing", "similarity"])
def test_the_map_leads_from_each_id_of_the_bundle_to_the_organisers_gold(task):
    """A format with no ids numbers its rows, and the map has those numbers."""
    reader = build(configure("predict", [], {"task": task})["task"])
    whole = build(configure("predict", [], {"task": task, "dataset": "sample"})["dataset"]).read("train")
    reader.write_examples(gold := Path(f"gold.{reader.examples_suffix}"), whole)
    whole = reader.read_examples(gold)
    workflows.bundle(task=task, gold=gold)
    kept = reader.read_examples(Path(f"competition-reference/public.{reader.examples_suffix}"))
    ours, theirs = ({r.id: reader.show(r, own.gold[r.id]) for r in own.inputs} for own in (kept, whole))
    if task == "parsing":  # it shows the sentence's id too
        ours, theirs = kept.gold, whole.gold
    assert {id: ours[id] for _, id, _ in id_map()} == {id: theirs[old] for _, id, old in id_map()}
    assert len(id_map()) == len(whole.inputs)


def test_the_reference_folder_replaces_only_an_earlier_bundles(refusal):
    workflows.bundle(task="wsi", dataset="sample", private_fraction=0.5)
    assert "would overwrite gold=" in refusal("bundle", "task=wsi", "gold=competition-reference/private.csv")
    workflows.bundle(task="wsi", dataset="sample")
    assert sorted(os.listdir("competition-reference")) == ["ids.csv", "public.csv"]
    Path("competition-reference/ids.csv").unlink()
    assert "has other files" in refusal("bundle", "task=wsi", "dataset=sample")


def test_equal_texts_are_kept_out_of_two_phases(refusal):
    texts = [f"Чехов написал рассказ номер {n}." for n in range(8)]
    for name, own in {"a": texts, "b": ["Чехов спал.", texts[3].upper()], "twice": texts * 2}.items():
        spans = [{"start": 0, "stop": 5, "type": "PER"}]
        records = [{"id": f"{name}{n}", "text": text, "spans": spans} for n, text in enumerate(own)]
        tiny.write_jsonl(Path(f"{name}.jsonl"), records)
    both = ["task=ner", "gold=a.jsonl", "private_gold=b.jsonl"]
    assert "share 1 inputs" in (message := refusal("bundle", *both))
    assert "'b1'" in message
    assert workflows.bundle(*both, "allow_overlap=true").exists()
    workflows.bundle(task="ner", gold="twice.jsonl", private_fraction=0.7)
    public, private = (
        {record["text"] for record in tiny.read_jsonl(Path(f"competition-reference/{name}.jsonl"))}
        for name in ("public", "private")
    )
    assert private
    assert not public & private


def test_a_knowledge_base_that_lacks_a_gold_answer_is_not_shipped(refusal):
    sample = ROOT / "baselines/linking/sample"
    entries = (sample / "kb.jsonl").read_text("utf-8").splitlines(keepends=True)
    Path("kb.jsonl").write_text("".join(line for line in entries if '"KB01"' not in line), "utf-8")
    data = ["task=linking", f"gold={sample / 'train.jsonl'}"]
    assert "lacks the gold id 'KB01'" in refusal("bundle", *data, "kb=kb.jsonl")
    assert not Path("competition.zip").exists()
    assert "kb.jsonl" in Site(*data, kb=sample / "kb.jsonl").kit()


def test_a_workbook_or_parquet_submission_gets_a_message():
    site = Site(task="wsi", dataset="sample")
    for name in ("mine.xlsx", "mine.parquet"):
        workflows.predict(task="wsi", baseline="random", input=site.inputs(), output=name)
        message = site.submit(zipped({name: Path(name).read_bytes()}))
        assert f"{name.replace('mine.parquet', 'Parquet')} cannot be read here" in message
        assert "submission.csv" in message


def test_the_site_and_the_final_board_accept_the_same_zips():
    site = Site(task="similarity", dataset="sample")
    [good] = members(site.kit()["submission.zip"]).values()
    extras = ["run.py", "README.md", "README_ru.txt", "requirements.txt"]
    sent = {
        "papers": zipped({"p.csv": good} | dict.fromkeys(extras, "x")),
        "nested": zipped({"out/p.zip": zipped({"p.csv": good})}),
        "two": zipped({"p.csv": good, "q.csv": good}),
        "columns": zipped({"p.csv": "a,b\nc,d\n"}),
    }
    Path("teams.zip").write_bytes(zipped({f"{team}.zip": own for team, own in sent.items()}))
    board = workflows.leaderboard("teams.zip", bundle="competition.zip")
    outcomes = {team: site.submit(own) for team, own in sent.items()}
    scored = {team for team, outcome in outcomes.items() if isinstance(outcome, dict)}
    assert scored == {s.team for s in board.rankings["all"].standings} == {"papers", "nested"}
    assert "=" not in outcomes["columns"] + board.messages["columns"][0]  # a team has no settings to give


def test_the_description_has_what_codabench_requires():
    site = Site("title=Конкурс: 1, 2", task="wsi", dataset="sample", private_fraction=0.5, start="2027-03-01")
    competition = site.competition
    named = [competition["image"], competition["terms"], *(page["file"] for page in competition["pages"])]
    named += [solution["path"] for solution in competition["solutions"]]
    assert all(site.files[name] for name in named)
    assert (competition["version"], competition["title"]) == (2, "Конкурс: 1, 2")
    dates = [(phase["start"], phase.get("end")) for phase in competition["phases"]]
    assert dates == [("2027-03-01", "2027-03-30 23:59:00"), ("2027-03-31", None)]  # as strings, and apart
    assert [phase["execution_time_limit"] for phase in competition["phases"]] == [600, 600]


@pytest.mark.parametrize("protocol", ["russe2022", "mera"])
def test_a_bundle_carries_the_models_that_judge(protocol, judges, pairs_file, tmp_path):
    settings = [f"protocol={protocol}", "task=detox", f"gold={pairs_file}", "metrics=[j,chrf]"]
    if protocol == "mera":
        world.write_curves(tmp_path / "curves.pkl")
        settings.append("protocol.curves=curves.pkl")
    site = Site(*settings, protocol=judges, docker_image="my/image")
    wanted = workflows.evaluate(*settings, baseline="copy", protocol=judges)["scores"]
    assert (
        str(judges["sta"]["model"].parent).encode()
        not in members(site.files["scoring_program.zip"])["settings.json"]
    )
    assert site.competition["leaderboards"][0]["columns"][0]["key"] == "j"
    assert site.submit(site.kit()["submission.zip"], libraries=True) == pytest.approx(wanted)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("task=detox metrics=j", "docker_image="),
        ("task=ner replies_of=pullenti", "Leave replies_of= out"),
        ("task=detox_sta", "no shared task"),
        ("task=ner split=dev private_split=dev", "share 20 inputs"),
        ("task=ner private_split=test private_fraction=0.5", "Give one of them"),
        ("task=ner private_fraction=0.01", "leaves a part empty"),
        ("task=ner start=2027-03-01 end=2027-02-01", "after the one before"),
        ("task=ner start=1.3.2027", "Write a date like"),
    ],
)
def test_a_mistake_is_named(arguments, message, refusal, tmp_path):
    assert message in refusal("bundle", "dataset=sample", *arguments.split())
    assert list(tmp_path.iterdir()) == []


def test_a_run_that_learned_the_gold_cannot_make_the_starting_kit(refusal, ner_settings, names_file):
    settings = [setting for setting in ner_settings if not setting.startswith("dev_file")]
    run = workflows.train(*settings, "trainer.max_steps=1")  # which holds a part of the file out
    export = workflows.export(run=run, output="export")
    child = workflows.train(init_from=export, dataset="sample", trainer={"max_steps": 1})
    Path("copy.jsonl").write_text("\n".join(reversed(names_file.read_text().splitlines())))
    for knowing in (run, export, child):
        assert "give the gold away" in refusal("bundle", f"run={knowing}", "gold=copy.jsonl")
    card = (workflows.export(run=child, output="child") / "README.md").read_text()
    assert card.count("- Labelled data") == 2


def test_the_gold_may_have_its_texts_in_a_column_of_another_name():
    Path("gold.csv").write_text("Комментарий;neutral_comment1\nУйди, олух.;Уйди.\n", "utf-8")
    workflows.bundle(task="detox", gold="gold.csv", text_column="Комментарий")
    assert tiny.read_jsonl(Path("competition-reference/public.jsonl"))[0]["toxic_comment"] == "Уйди, олух."
