"""The manual is short, builds with no broken link, and can be searched in a browser with no network."""

import re
import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

from baselines.cli import usage
from baselines.config import catalog
from manual.reference import public_modules
from tests.runs import ROOT

PAGES = {page.name: page.read_text(encoding="utf-8") for page in sorted(ROOT.glob("docs/*.md"))}
WORDS = {name: len(text.split()) for name, text in PAGES.items() if name != "results.md"}


def test_no_page_is_over_2000_words():
    assert {name: count for name, count in WORDS.items() if count > 2000} == {}


def test_the_pages_total_at_most_30000_words():
    assert sum(WORDS.values()) <= 30_000


def test_the_docs_and_the_example_import_only_public_names():
    example = [file.read_text(encoding="utf-8") for file in ROOT.glob("examples/sentiment/sentiment/*.py")]
    text, public = "\n".join([*PAGES.values(), *example]), public_modules()
    for module, names in re.findall(r"^from (baselines\.\S+) import ([\w, ]+)$", text, re.MULTILINE):
        assert module in public
        assert not public[module] or set(names.split(", ")) <= set(public[module])


def build(folder, config=ROOT / "mkdocs.yml"):
    arguments = ["build", "--config-file", config, "--site-dir", folder]
    return subprocess.run([sys.executable, "-m", "mkdocs", *arguments], capture_output=True, text=True)


@pytest.mark.slow
def test_the_site_builds_and_a_browser_searches_it(tmp_path):
    """This is one test, so that the site is built once however the tests are shared among processes."""
    site = tmp_path / "site"
    built = build(site)
    assert built.returncode == 0, built.stderr
    check_the_pages(site)
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("the site is built, and searching it needs Chromium on the PATH")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            browse(chromium, f"http://127.0.0.1:{server.server_port}/")
        finally:
            server.shutdown()


def check_the_pages(site):
    def html(name):
        return (site / name).with_suffix(".html").read_text(encoding="utf-8")

    for name in ["index.md", "changelog.md", *PAGES]:  # MkDocs reads some nested blocks as plain text
        assert not re.search(r"```|\|---|<p>[^<]*\n(- |\d\. )", html(name)), name
    assert all(f'id="{verb}"' in html("reference/commands") for verb in usage.EXAMPLES)
    for name, spec in catalog.specs(installed=False).items():
        for group in catalog.TASK_GROUPS:
            page = html(f"reference/{name}")
            assert all(f">{group}={option}<" in page for option in catalog.files(group, [spec]))


def browse(chromium, address):
    with sync_playwright() as playwright:
        context = playwright.chromium.launch(executable_path=chromium).new_context()
        requests, failures = [], []
        context.on("request", lambda request: requests.append(request.url))
        context.on("response", lambda response: response.ok or failures.append(response.url))
        context.route(lambda url: not url.startswith(address), lambda route: route.abort())
        page = context.new_page()
        page.goto(address)
        expect(page.locator(".md-tabs__link")).to_have_text(
            ["Start", "Tasks", "Guides", "Organisers", "Reference"]
        )

        page.get_by_placeholder("Search").click()
        expect(page.locator(".md-search-result__meta")).to_contain_text("Type to start", timeout=30_000)
        page.keyboard.type("lora_rank")
        page.locator(".md-search-result__link[href*='reference/commands.html']").first.wait_for()
        page.locator(".md-search-result__link[href*='scaling.html']").first.click()
        expect(page.locator(".md-content h1")).to_contain_text("Faster and larger")

        page.goto(f"{address}architecture.html")
        page.get_by_role("link", name="engine/loop.py").first.click()
        expect(page.locator(".md-content")).to_contain_text("def ")
    assert [url for url in requests if not url.startswith(address)] == []
    assert failures == []


@pytest.mark.slow
def test_a_broken_link_or_anchor_fails_the_build(tmp_path):
    for name in ("docs", "manual"):
        (tmp_path / name).mkdir()
    shutil.copy(ROOT / "manual/repository.py", tmp_path / "manual")
    (tmp_path / "README.md").write_text("[a](docs/page.md#gone) [b](baselines/gone.py)")
    (tmp_path / "CHANGELOG.md").touch()
    (tmp_path / "docs/page.md").write_text("# Page")
    (tmp_path / "mkdocs.yml").write_text(
        f"INHERIT: {ROOT / 'mkdocs.yml'}\nhooks: [manual/repository.py]\nplugins: []\n"
        "nav: [index.md, changelog.md, page.md]"
    )
    built = build(tmp_path / "site", tmp_path / "mkdocs.yml")
    assert built.returncode and "strict mode" in built.stdout + built.stderr
    assert re.search("WARNING.*#gone", built.stderr) and re.search("WARNING.*gone.py", built.stderr)
