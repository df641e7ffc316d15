import json
import re
import time
from pathlib import Path

import pytest

from baselines import workflows
from tests import runs, tiny
from tests.servers import serving


@pytest.fixture
def ask(tmp_path):
    documents = [{"id": "a", "text": "Чехов 🙂\r\n"}, {"id": "blank", "text": " "}]
    path = tiny.write_jsonl(tmp_path / "in.jsonl", documents)
    return lambda *settings: workflows.predict("task=ner", *settings, input=path)


@pytest.mark.parametrize(
    "answer",
    [
        [[0, 5, "PER"]],
        {"spans": [{"start": 0, "stop": 5, "type": "PER"}]},
        {"ents": [{"start": 0, "end": 4, "label": "PER", "text": "Чехов"}]},
    ],
)
def test_http_posts_the_untouched_text_and_outlasts_a_busy_server(ask, answer):
    posted = []

    def busy_once(method, path, body):
        posted.append(body.decode())
        return (503, b"") if len(posted) == 1 else (200, json.dumps(answer).encode())

    with serving(busy_once) as url:
        assert ask("baseline=http", f"baseline.url={url}") == {"a": ((0, 5, "PER"),), "blank": ()}
    assert posted == ["Чехов 🙂\r\n"] * 2


@pytest.mark.parametrize(
    ("reply", "tries", "message"),
    [
        ((503, b""), 2, "status 503"),
        ((500, b""), 1, "status 500"),
        ((307, b"", {"Location": "/elsewhere"}), 1, "status 307"),
        ((200, b"<html>"), 1, "is not JSON"),
        ((200, b'[[0, 99, "PER"]]'), 1, "outside its text"),
        (None, 2, "did not come"),
    ],
)
def test_http_gives_up_and_says_why(ask, reply, tries, message):
    paths = []

    def answer(method, path, body):
        paths.append(path)
        return reply or time.sleep(1) or (200, b"[]")

    with serving(answer) as url, pytest.raises(workflows.UserError, match=f"document 'a'.*{message}"):
        ask("baseline=http", f"baseline.url={url}", "baseline.retries=1", "baseline.timeout_seconds=0.3")
    assert paths == ["/"] * tries


def test_slovnet_takes_blank_text(ask):
    assert ask("baseline=slovnet")["blank"] == ()


def test_the_baseline_in_the_docs_trains_and_predicts(command):
    page = (runs.ROOT / "docs/participants.md").read_text(encoding="utf-8")
    Path("my_module.py").write_text(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], encoding="utf-8")
    [line] = re.findall(r"^baselines (train .*my_module.*)$", page, re.MULTILINE)
    command(*line.split())
    assert workflows.evaluate(run="runs/names", split="train")["scores"]["f1"] > 0.8
    assert 0 < workflows.evaluate(run="runs/names", split="dev")["scores"]["f1"] < 0.8
