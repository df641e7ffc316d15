import csv
import json
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from baselines import workflows
from baselines.config import records
from baselines.config.composition import configure
from tests import runs, tiny
from tests.detox import world

pytestmark = pytest.mark.slow

SCRIPT = "<script>document.title='run'</script><img src=x onerror=alert(1)>"


def table(name="report.csv"):
    with open(name, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def weaker(names_file, tmp_path):
    """Predictions that miss every person, and take the first word for a firm."""
    documents = tiny.read_jsonl(names_file)
    for document in documents:
        kept = [span for span in document["spans"] if span["type"] != "PER"]
        document["spans"] = [{"start": 0, "stop": document["text"].index(" "), "type": "ORG"}, *kept]
    return tiny.write_jsonl(tmp_path / "weaker.jsonl", documents)


def test_the_results_page_is_made_from_the_recorded_results():
    made = workflows.report(output="results.md").read_text(encoding="utf-8")
    assert made == (runs.ROOT / "docs/results.md").read_text(encoding="utf-8"), "run `make results`"


def test_every_recorded_result_has_figures_and_settings_that_compose():
    for own in records.read_records(None).values():
        for record in own:
            assert record.seeds, record.system
            if record.experiment:
                configure("train", [f"experiment={record.experiment}", *record.train], {})


def test_each_task_has_a_leaderboard_with_published_work_marked(command):
    command("report", "output=all.csv")
    rows = table("all.csv")
    assert {"ner", "wsi", "linking", "detox"} <= {row["task"] for row in rows}
    assert {row["task"] for row in rows if row["source"] == "published output"} == {"wsi", "detox"}
    assert {row["rank"] for row in rows if row["source"] == "published"} == {""}
    command("report", "task=wsi", "output=all.csv")
    assert {row["task"] for row in table("all.csv")} == {"wsi"}


def test_seeds_are_scored_on_the_same_held_out_part(command, detox_settings):
    command("train", "-m", *detox_settings["copy"], "seed=1,2", "trainer.dev_fraction=0.3", "run_dir=seeds")
    command("report", "seeds", "cost=false")
    assert [row["seeds"] for row in table()] == ["2"]


def test_seeds_are_one_row_and_other_settings_another(command, wsi_settings, contexts_file):
    random = [*wsi_settings["random"], f"dev_file={contexts_file}"]
    command("train", "-m", *random, "seed=1,2,3", "run_dir=runs/seeds")
    command("train", *random, "baseline.senses=5", "run_dir=runs/five")
    command("report", "runs", "cost=false")
    rows = {row["system"]: row for row in table()}
    scores = [runs.record(Path("runs/seeds", job))["dev"]["scores"]["ari"] for job in "012"]
    assert {name: row["seeds"] for name, row in rows.items()} == {"seeds": "3", "five": "1"}
    assert float(rows["seeds"]["score"]) == pytest.approx(sum(scores) / 3)
    assert float(rows["seeds"]["seed_sd"]) > 0


def test_scores_of_different_signatures_are_ranked_apart(ner_run, names_file, tmp_path):
    run = shutil.copytree(ner_run, tmp_path / "run", ignore=shutil.ignore_patterns("eval"))
    workflows.evaluate(run=run, gold=names_file)
    workflows.evaluate(run=run, dataset="sample")
    workflows.report(run, cost=False)
    rows = table()
    assert len({row["signature"] for row in rows}) == len(rows) == 2
    assert {row["rank"] for row in rows} == {"1"}
    assert Path("report.md").read_text().count("| Rank |") == len(rows)


def test_a_file_stands_beside_a_run_which_has_its_cost(ner_run, weaker):
    workflows.report(ner_run, weaker)
    run, file = table()
    assert (run["rank"], file["rank"], file["items_per_second"]) == ("1", "2", "")
    assert float(file["low"]) < float(file["score"]) < float(file["high"])
    size = sum(path.stat().st_size for path in (ner_run / "model").iterdir())
    assert float(run["disk_mb"]) == pytest.approx(size / 1e6, abs=0.01)
    assert float(run["startup_seconds"]) > 0.5 < float(run["items_per_second"])
    assert "trained on this data" in run["notes"]
    assert Path("report.html").read_text().count('src="data:image/svg') == 2


def test_each_type_has_its_scores_under_the_leaderboard_and_not_in_it(names_file, weaker):
    workflows.report(weaker, "task=ner", f"gold={names_file}", "score=span_recall_loc")
    [row] = table()
    assert [name for name in row if "recall" in name or "support" in name] == [
        *("recall", "span_recall", "span_recall_loc")
    ]
    assert (row["ranked_by"], row["low"]) == ("span_recall_loc", "1.0")
    text = Path("report.md").read_text()
    assert "| ORG | 0.5000 | 1.0000 | 0.6667 | 18 |" in text
    assert "| Gold | LOC | ORG | PER | missed |" in text
    assert "| PER | 0 | 1 | 0 | 17 |" in text  # one document opens with Чехов
    assert "<caption>Confusion of spans" in Path("report.html").read_text()


def test_memory_is_the_fresh_processs_own(detox_settings, pairs_file):
    run = workflows.train(*detox_settings["copy"], dev_file=pairs_file)
    ballast = b"x" * 400_000_000
    workflows.report(run)
    assert 10 < float(table()[0]["peak_memory_mb"]) < len(ballast) / 2e6


def test_a_report_never_replaces_a_users_file(refusal, command):
    Path("mine.csv").write_text("context_id,predict_sense_id\n")
    assert "mine.csv exists, and is not a report" in refusal("report", "output=mine.html")
    command("report", "output=twice.html", "task=wsi")
    command("report", "output=twice.html", "task=linking")
    assert table("twice.csv")[0]["task"] == "linking"


def test_each_task_shows_its_errors(weaker, names_file, contexts_file, ranker_run, posts_file, tmp_path):
    def shown(*arguments):
        return workflows.report(*arguments, cost=False, errors=10).read_text(encoding="utf-8")

    page = shown(weaker, "task=ner", f"gold={names_file}")
    assert '<mark class="missed">Анна Ахматова<small>missed PER</small></mark> живёт' in page
    assert '<mark class="spurious">Вчера<small>spurious ORG</small></mark> весь' in page

    workflows.predict(task="wsi", baseline="one_cluster", input=contexts_file, output="one.csv")
    page = shown("one.csv", "task=wsi")
    assert "clusters: 1, senses: 2" in page
    assert "<dt>cluster 1: " in page

    posts = tiny.read_jsonl(posts_file)
    for post in posts:
        post["mentions"][0]["entity"] = "NIL"
    run = shutil.copytree(ranker_run, tmp_path / "ranker")
    assert "<dt>candidate 1: " in shown(run, f"gold={tiny.write_jsonl(tmp_path / 'nil.jsonl', posts)}")


def test_in_a_browser_text_stays_text_and_nothing_is_fetched(judges, ner_run, tmp_path):
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("needs Chromium on the PATH")
    gold = world.write_pairs(tmp_path / "gold.tsv", [(f"дурацкий поезд {SCRIPT}", "поезд"), *world.pairs()])
    names = ["=1+1", "<b>$x^$ | *y*"]
    for name in names:
        Path(name).write_text(f"поезд {SCRIPT}\n" + "поезд\n" * 18, encoding="utf-8")
    workflows.report(*names, task="detox", gold=gold, protocol=judges, errors=20, title=SCRIPT)
    assert [row["system"] for row in table()] == ["'=1+1", names[1]]
    assert r"| \<b\>\$x^\$ \| \*y\* |" in Path("report.md").read_text()
    workflows.report(
        shutil.copytree(ner_run, tmp_path / names[1].replace("b", "i")), cost=False, output="run.html"
    )

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page, requests = browser.new_context(offline=True).new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "report.html").as_uri())
        page.locator("summary").first.click()
        assert page.title() == SCRIPT
        assert page.locator("script, img, td b").count() == 0
        comment = page.locator("article", has_text="document.title").first
        assert comment.locator(".removed").inner_text().strip() == "дурацкий"
        assert SCRIPT in comment.inner_text()
        assert all(name in comment.inner_text() for name in ("STA", "SIM", "FL"))
        page.goto((tmp_path / "run.html").as_uri())
        assert page.get_by_alt_text("Learning curves").evaluate("image => image.naturalWidth") > 0
    assert [url.rpartition("/")[2] for url in requests] == ["report.html", "run.html"]


def test_compare_two_files_or_a_run_and_a_file(command, names_file, ner_run, weaker):
    printed = command("compare", weaker, names_file, "task=ner", f"gold={names_file}", "output=out.json")
    [comparison] = json.loads(Path("out.json").read_text())
    f1 = comparison["scores"]["f1"]
    assert f1["first"] == workflows.evaluate(task="ner", gold=names_file, predictions=weaker)["scores"]["f1"]
    assert 0 < f1["interval"][0] <= f1["difference"] <= f1["interval"][1]
    assert f1["p"] < 0.001
    assert list(comparison["scores"])[4:] == [
        "span_f1",
        "precision",
        "recall",
        "span_precision",
        "span_recall",
    ]
    assert f"{f1['difference']:+.4f}" in printed
    assert workflows.compare(ner_run, weaker)[0]["scores"]["f1"]["difference"] < 0


def test_runs_with_no_scores_in_common_are_scored_or_refused(refusal, ner_run):
    first, second = (
        workflows.train(task="wsi", dataset="sample", baseline=name) for name in ("one_cluster", "random")
    )
    [comparison] = workflows.compare(first, second)
    assert (comparison["data"], comparison["scores"]["ari"]["first"]) == ("sample-test", 0)
    assert "do not compare" in refusal("compare", first, ner_run)
    assert "would overwrite" in refusal("compare", first, second, f"output={first}/run.json")
    assert "two different runs" in refusal("compare", first)
    assert "holds no run" in refusal("compare", first, "absent")


def test_a_page_quotes_a_users_own_gold_only_if_asked(weaker, names_file):
    for settings, quotes in (([], False), (["errors=10", "output=report.md"], False), (["errors=10"], True)):
        page = workflows.report(weaker, "task=ner", f"gold={names_file}", *settings).read_text("utf-8")
        assert ("Ахматова" in page) == quotes
    run = workflows.train(task="ner", baseline="no_entities", dataset="sample")
    assert "The worst errors of" in workflows.report(run, cost=False).read_text("utf-8")


def test_two_folders_of_seeds_are_two_recipes(command, refusal, wsi_settings, contexts_file):
    random = [*wsi_settings["random"], f"dev_file={contexts_file}"]
    command("train", "-m", *random, "seed=1,2", "run_dir=runs/two")
    command("train", "-m", *random, "seed=1,2", "baseline.senses=5", "run_dir=runs/five")
    printed = command("compare", "runs/two", "runs/five", "output=out.json")
    assert "B is runs/five, the mean of 2 seeds" in printed
    [comparison] = json.loads(Path("out.json").read_text())
    ari = comparison["scores"]["ari"]
    scores = [runs.record(Path("runs/five", job))["dev"]["scores"]["ari"] for job in "01"]
    assert ari["second"] == pytest.approx(sum(scores) / 2)
    assert ari["interval"][0] < ari["difference"] < ari["interval"][1]
    assert workflows.compare("runs/two")[0]["seeds"] == [1, 1]
    shutil.copytree("runs/two/0", "other")
    assert "differ in more than their seed" in refusal("compare", "runs", "other")
