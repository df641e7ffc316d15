"""A browser uses the page for each task. Markup in a text, a label or an error stays text."""

import shutil
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from baselines import workflows
from baselines.config import catalog
from baselines.ner.models.no_entities import NoEntities
from baselines.ner.spans import Span
from tests.runs import ROOT
from tests.serving.running import NO_ENTITIES, post, running
from tests.tiny import write_jsonl

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=alert(1)><b>&amp;</b>"


@pytest.fixture(scope="module")
def tab():
    """One page for all the tests, and a list of what went wrong in it."""
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        page, faults = playwright.chromium.launch(executable_path=chromium).new_page(), []
        page.on(
            "request", lambda request: request.url.startswith("http://127.0.0.1:") or faults.append(request)
        )
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        yield page, faults


@pytest.fixture
def asked(tab):
    """Serve a system, fill the page's boxes in their order, and yield the page with the answer on it."""
    page, faults = tab

    @contextmanager
    def ask(settings, *typed):
        faults.clear()
        with running(*settings) as address:
            page.goto(address)
            page.locator("button:enabled").wait_for()
            for box, text in zip(page.get_by_role("textbox").all(), typed, strict=True):
                box.fill(text)
            page.get_by_role("button").click()
            page.locator("main figure, [role=alert]:not(:empty)").first.wait_for()
            yield page
            assert page.locator("img, b").count() == 0 and faults == []

    return ask


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def marks(page, selector="mark"):
    return [(own.text_content(), own.get_attribute("data-tag")) for own in page.locator(selector).all()]


def test_spans_nest_and_cross(asked, monkeypatch):
    spans = (Span(2, 12, "POST"), Span(6, 12, MARKUP), Span(6, 18, "X"))
    monkeypatch.setattr(NoEntities, "predict", lambda _, inputs, runtime: {inputs[0].id: spans})
    with asked(NO_ENTITIES, text := f"😀 Мэр Москвы Лужин\n{MARKUP}") as page:
        assert texts(page, "figure p") == [text]
        assert marks(page, "p > mark") == [("Мэр Москвы", "POST"), (" Лужин", "X")]
        assert marks(page, "mark mark") == [("Москвы", "X"), ("Москвы", MARKUP)]


def test_links(asked, tmp_path):
    base = write_jsonl(tmp_path / "kb.jsonl", [{"id": "Q1", "name": MARKUP, "aliases": ["Волга"]}])
    with asked(["task=linking", f"kb={base}"], text := f"Волга и Сена {MARKUP}", "Волга, Сена") as page:
        assert texts(page, "figure p") == [text]
        assert marks(page) == [("Волга", f"{MARKUP} (Q1)"), ("Сена", "NIL")]
        assert "(Q1)" in page.locator("mark").first.get_attribute("title")


def test_senses(asked):
    lines = [f"Нет лука {MARKUP}", "Тугой лук"]
    with asked(["task=wsi", "baseline=singletons"], "\n\n".join(lines), "лук") as page:
        assert texts(page, "figure p") == lines
        assert marks(page) == [("лука", "sense 1"), ("лук", "sense 2")]


def test_the_edits_of_a_rewrite(asked):
    Path("rude.txt").write_text("дурак", encoding="utf-8")
    with asked(["task=detox", "baseline=delete", "baseline.lexicon=rude.txt"], f"ты дурак {MARKUP}") as page:
        assert "дурак" in "".join(texts(page, ".removed")) and "ты" not in "".join(texts(page, "mark"))
        assert texts(page, "figure p")[1] == post(page.url, text=f"ты дурак {MARKUP}").json()
    with asked(["task=detox", "baseline=copy"], MARKUP) as page:
        assert texts(page, "figure p") == [MARKUP] * 2 and not marks(page)


def test_segments(asked):
    with asked(["task=segmentation", "baseline=razdel"], f"Кот спит. Пёс {MARKUP}") as page:
        assert texts(page, "figure p") == ["Кот спит.", f"Пёс {MARKUP}"]
        assert texts(page, "figure:first-child mark") == ["Кот", "спит", "."]


def test_a_tree(asked):
    with asked(["task=parsing", "baseline=chain"], f"Кот спит {MARKUP}") as page:
        words = [word for sentence in post(page.url, text=f"Кот спит {MARKUP}").json() for word in sentence]
        assert "".join(texts(page, "svg .word")) == f"Кот спит {MARKUP}".replace(" ", "")
        assert sorted(texts(page, "svg .relation")) == sorted(word["deprel"] for word in words)
        assert page.locator("svg path").count() == len(words)


def test_a_pairs_score(asked):
    with asked(["task=similarity", "baseline=spelling"], MARKUP, MARKUP) as page:
        assert texts(page, "svg .word") == [MARKUP] * 2 and texts(page, "svg .relation") == ["1.000"]


def test_a_task_of_another_package_that_draws_nothing(asked, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples/sentiment")
    monkeypatch.setenv(catalog.TASKS_VARIABLE, "sentiment.spec")
    try:
        run = workflows.train("task=sentiment", "trainer.max_steps=2", run_dir="run")
        with asked([f"run={run}"], MARKUP) as page:
            assert texts(page, "figure p") == [f"{post(page.url, text=MARKUP).json():.2f}  {MARKUP}"]
    finally:
        for name in [name for name in sys.modules if name.partition(".")[0] == "sentiment"]:
            del sys.modules[name]


def test_a_refusal_is_shown_and_the_page_goes_on(asked):
    with asked(["task=segmentation", "max_bytes=200"], f"{MARKUP} is no Russian") as page:
        expect(page.get_by_role("alert")).to_contain_text("<img src=x")
        page.get_by_role("textbox").fill("Кот спит. " * 20)
        page.keyboard.press("Control+Enter")
        expect(page.get_by_role("alert")).to_contain_text("max_bytes=200")
        page.get_by_role("textbox").fill("Кот спит.")
        page.get_by_role("button").click()
        expect(page.locator("mark")).to_have_count(3)
        expect(page.get_by_role("alert")).to_be_empty()
