"""The task in `examples/sentiment`, which comes from another package and whose metric is a loss."""

import csv
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import yaml

from baselines import workflows
from baselines.config import catalog
from tests import runs
from tests.language.world import Chat, asked, chat_model

pytestmark = pytest.mark.slow

EXAMPLE = runs.ROOT / "examples/sentiment"
GUIDE = (runs.ROOT / "docs/extending.md").read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def forget_the_task():
    catalog._entry_points.cache_clear()
    yield
    catalog._entry_points.cache_clear()
    for name in [name for name in sys.modules if name.partition(".")[0] == "sentiment"]:
        del sys.modules[name]


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    options = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--target", folder]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, EXAMPLE], check=True)
    return folder


@pytest.fixture
def installed(site, monkeypatch):
    monkeypatch.syspath_prepend(site)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))  # a report times a run in another process


@pytest.fixture(params=["installed", "named in the environment"])
def outside_task(request, monkeypatch):
    if request.param == "installed":
        return request.getfixturevalue("installed")
    shutil.copytree(EXAMPLE / "sentiment", "sentiment")
    return monkeypatch.setenv(catalog.TASKS_VARIABLE, "sentiment.spec")


def test_no_file_of_ours_names_it():
    files = [*runs.ROOT.glob("baselines/**/*.py"), *runs.ROOT.glob("configs/**/*.yaml")]
    assert [file for file in files if "sentiment" in file.read_text(encoding="utf-8").lower()] == []
    assert "sentiment" not in catalog.specs()


def test_the_guides_commands_work_and_a_lower_score_wins(outside_task, command, capsys):
    lines = re.findall(r"^baselines (.*sentiment.*?)(?: +#.*)?$", GUIDE, re.MULTILINE)
    printed = {line.split()[0]: command(*shlex.split(line)) for line in lines if "--help" not in line}
    assert printed.keys() >= {"train", "predict", "evaluate", "validate", "compare", "report", "bundle"}
    assert "Lower is better for log_loss." in printed["compare"]

    losses = [line["dev/log_loss"] for line in runs.metrics(Path("runs/sentiment")) if "dev/log_loss" in line]
    assert runs.record(Path("runs/sentiment"))["dev"]["scores"]["log_loss"] == min(losses) < losses[0]
    first, second = csv.DictReader(Path("report.csv").read_text(encoding="utf-8-sig").splitlines())
    assert (first["system"], first["rank"], second["rank"]) == ("runs/sentiment", "1", "2")
    assert float(first["score"]) < float(second["score"])
    assert float(first["items_per_second"]) > 0

    with zipfile.ZipFile("competition.zip") as bundle:
        bundle.extractall("bundle")
    columns = yaml.safe_load(Path("bundle/competition.yaml").read_text())["leaderboards"][0]["columns"]
    assert [(c["key"], c["sorting"]) for c in columns] == [("log_loss", "asc"), ("accuracy", "desc")]
    for part, folder in {
        "scoring_program": "program",
        "public_reference": "in/ref",
        "public_solution": "in/res",
    }.items():
        shutil.unpack_archive(f"bundle/{part}.zip", folder)
    subprocess.run(
        [sys.executable, "-E", "-S", "program/score.py", "in", "out"], check=True
    )  # with no package
    scores = workflows.evaluate(task="sentiment", baseline="random")["scores"]
    assert json.loads(Path("out/scores.json").read_text()) == scores


def test_two_tasks_each_have_their_own_random_and_sample(installed, command, capsys):
    targets = [
        yaml.safe_load(command("train", f"task={task}", "baseline=random", "dataset=sample", "--cfg", "job"))
        for task in ("sentiment", "wsi")
    ]
    assert [config["baseline"]["_target_"].split(".")[0] for config in targets] == ["sentiment", "baselines"]
    assert [config["dataset"]["_target_"].split(".")[0] for config in targets] == ["sentiment", "baselines"]
    with pytest.raises(SystemExit):
        command("train", "task=sentiment", "--help")
    printed = capsys.readouterr().out
    assert "bag_of_words" in printed and "adagram" not in printed


def test_its_declared_settings_have_their_roles(installed, refusal):
    Path("007").write_text("the was", encoding="utf-16")
    run = workflows.train("task=sentiment", "baseline.stop_words=007", "encoding=utf-16", "trainer.epochs=1")
    assert "the" not in json.loads((run / "model/weights.json").read_text())
    assert "The run has baseline.letters=6" in refusal("predict", f"run={run}", "baseline.letters=3")
    assert "a whole number of at least 1" in refusal("train", "task=sentiment", "baseline.letters=0")
    export = workflows.export(run=run, output="export")
    assert yaml.safe_load((export / "config.yaml").read_text())["baseline"]["stop_words"] is None


def test_a_task_with_only_config_files_on_hydras_search_path_works_too(command):
    shutil.copytree(EXAMPLE / "sentiment", "sentiment")
    for group in ("baseline", "dataset"):
        for file in Path("sentiment/configs", group).glob("*/*.yaml"):
            file.rename(file.parents[1] / file.name)
    search_path = f"hydra.searchpath=[file://{Path('sentiment/configs').absolute()}]"
    run = workflows.train(search_path, "task=sentiment")
    workflows.predict(search_path, "task=sentiment", "baseline=random", "output=random.jsonl")
    [comparison] = workflows.compare(run, "random.jsonl", search_path)
    assert comparison["scores"]["log_loss"]["difference"] > 0
    assert "A lower log" in workflows.report(run, cost=False, output="report.md").read_text()
    assert workflows.bundle(search_path, "task=sentiment", "baseline=random").is_file()


EXTRAS = """
from pathlib import Path
from baselines.core.interfaces import Resource
from baselines.core.spec import TaskSpec, Verb

class Table(Resource):
    title = "table"
    def read(self, path): return path.read_text()
    def of_dataset(self, dataset): return None
    def give(self, baseline, value):
        baseline.table = value
        return value

def explain(baseline, word: str):
    return f"{word!r} in {baseline.table}"

verbs, configs = {"explain": Verb("extras.explain", "builtins.print")}, Path("sentiment/configs")
SPECS = [TaskSpec("sentiment", configs=configs, resources={"table": "extras.Table"}, verbs=verbs)]
"""


def test_a_task_adds_a_resource_and_a_verb_as_the_guide_says(command, monkeypatch):
    shutil.copytree(EXAMPLE / "sentiment", "sentiment")
    Path("extras.py").write_text(EXTRAS)
    [verb_file] = re.findall(r"```yaml\n(defaults:\n  - common.*?)```", GUIDE, re.DOTALL)
    Path("sentiment/configs/explain.yaml").write_text(verb_file.replace("mine", "sentiment"))
    Path("table.txt").write_text("a table")
    monkeypatch.setenv(catalog.TASKS_VARIABLE, "extras")
    run = workflows.train("task=sentiment", "baseline=random", "table=table.txt")
    assert command("explain", f"run={run}", "word=007", "table=table.txt") == "'007' in a table\n"
    assert workflows.explain(run=run, word="good") == "'good' in None"


def test_its_prompts_give_it_both_language_models(installed):
    from sentiment.task import Sample

    gold = Sample("sample").read("dev")
    labels = {review.text: gold.gold[review.id] for review in gold.inputs}
    with Chat(lambda request: {"label": labels[asked(request).partition("\n")[2]]}) as chat:
        assert workflows.evaluate(*chat.settings, task="sentiment")["scores"]["accuracy"] == 1
    assert len(chat.sent[0]["messages"]) == 11

    own = [
        f"baseline.model={chat_model(Path('model'), labels)}",
        "trainer.lora_rank=null",
        "trainer.max_steps=60",
    ]
    own += ["trainer.learning_rate=5e-3", "trainer.eval_every_steps=60", "trainer.micro_batch_size=null"]
    file = runs.ROOT / "examples/sentiment/sentiment/sample/dev.jsonl"
    run = workflows.train(*own, task="sentiment", baseline="tuned_lm", train_file=file, dev_file=file)
    assert runs.record(run)["dev"]["usage"]["failures"] == 0
    assert runs.metrics(run)[-1]["loss"] < runs.metrics(run)[0]["loss"] / 10
