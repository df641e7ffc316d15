"""What the server refuses, and how it starts and stops."""

import http.client
import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import requests

from baselines.ner.models.no_entities import NoEntities
from baselines.workflows.serving import guards
from tests.serving.running import NO_ENTITIES, Gate, post, running, until_waiting

JSON = "application/json"
ENDLESS = """
import time
from baselines.core.interfaces import Stateless

class Endless(Stateless):
    def predict(self, inputs, runtime):
        print("working", flush=True)
        time.sleep(600)
"""


@pytest.fixture(scope="module")
def address():
    limits = ["max_bytes=1000", "max_texts=3", "queue_size=2", "allowed_hosts=[demo.example]"]
    with running(*NO_ENTITIES, *limits) as address:
        yield address


def begun(address, headers, start=b""):
    """Send a request's head and the start of its body."""
    connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=10)
    connection.putrequest("POST", "/")
    connection.putheader(*headers)
    connection.endheaders(start)
    return closing(connection)


def test_it_listens_on_loopback_and_states_its_limits(address):
    assert urlsplit(address).hostname == "127.0.0.1"
    about = requests.get(f"{address}about").json()
    assert about.items() >= {"task": "ner", "max_bytes": 1000, "max_texts": 3, "queue_size": 2}.items()


@pytest.mark.parametrize(
    ("header", "start"),
    [
        (("Content-Length", 10**12), b""),
        (("Transfer-Encoding", "chunked"), (b"1f5\r\n" + b"a" * 501 + b"\r\n") * 2),
    ],
)
def test_a_body_past_the_limit_is_refused_before_it_ends(header, start, address):
    with begun(address, header, start) as connection:
        reply = connection.getresponse()
        assert reply.status == 413 and b"max_bytes=1000" in reply.read()
    assert (
        requests.post(address, b"a" * 1000).json()
        == requests.post(address, iter([b"a" * 500] * 2)).json()
        == []
    )


def test_a_client_that_sends_all_of_a_large_body_still_reads_the_refusal(address):
    assert requests.post(address, b"a" * 20_000_000).status_code == 413


def test_a_body_that_stalls_is_given_up(address, monkeypatch):
    monkeypatch.setattr(guards, "BODY_SECONDS", 0.05)
    with begun(address, ("Content-Length", 10), b"a") as connection:
        assert connection.getresponse().status == 408


def test_a_full_queue_refuses_at_once_and_the_server_goes_on(address, monkeypatch):
    with Gate(monkeypatch, NoEntities).holding(address, {"text": "first"}) as send:
        waiting = [send({"text": "second"}), send({"text": "third"})]
        until_waiting(address, 2)
        reply = post(address, text="one too many")
        assert (reply.status_code, reply.headers["Retry-After"]) == (
            503,
            "1",
        ) and "queue_size=2" in reply.text
    assert [future.result().json() for future in waiting] == [[], []]
    assert post(address, text="later").json() == []


def test_a_client_that_leaves_gives_up_its_place(address, monkeypatch):
    gate = Gate(monkeypatch, NoEntities)
    with gate.holding(address, {"text": "first"}):
        with begun(address, ("Content-Length", 4), b"gone"):
            until_waiting(address, 1)
        until_waiting(address, 0)
    assert post(address, text="later").ok and gate.calls == [["later"]]


@pytest.mark.parametrize(
    ("body", "kind", "status", "words"),
    [
        (b"\xff", "text/plain", 400, "not UTF-8"),
        (b"a\x00", "text/plain; charset=utf-16", 415, "Send UTF-8"),
        (b'{"text": "a"}', "application/x-www-form-urlencoded", 415, JSON),
        (b'{"text": ', JSON, 400, "not valid JSON"),
        (b"[" * 999, JSON, 400, "nested"),
        (b'["a"]', JSON, 400, "not a JSON object"),
        (b'{"text": "a", "texts": []}', JSON, 400, "needs one of"),
        (b'{"texts": "ab"}', JSON, 400, "not a list"),
        (b'{"text": null}', JSON, 400, "Give a string"),
        (b'{"text": "\\ud83d"}', JSON, 400, "half of a character"),
        (b'{"text": "a", "run": "x"}', JSON, 400, "takes only texts"),
        (b'{"texts": ["a", "b", "c", "d"]}', JSON, 413, "max_texts=3"),
    ],
)
def test_a_malformed_request_is_told_why(body, kind, status, words, address):
    reply = requests.post(address, body, headers={"Content-Type": kind})
    assert reply.status_code == status and words in reply.json()["error"]


def test_a_field_is_text_and_is_given_once():
    with running("task=similarity", "baseline=spelling", "word2=кот") as address:
        assert post(address, text="кот", word2=None).json() == 1
        assert "not text" in post(address, texts=["кот"], word2={"кит": 1}).text
        assert "2 values for 1 texts" in post(address, texts=["кот"], word2=["a", "b"]).text
        assert "not UTF-8" in post(f"{address}?word2=%EA%EE%F2", text="кот").text
        assert "twice" in post(f"{address}?word2=a", text="кот", word2="b").text


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "other.example", "Origin": "http://other.example"}, 403),  # its name now leads to loopback
        ({"Host": "127.0.0.1.other.example"}, 403),
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),  # through a tunnel
        ({"Host": "demo.example"}, 200),
        ({"Origin": "https://demo.example"}, 200),
    ],
)
def test_another_sites_page_cannot_use_the_server(headers, status, address):
    assert requests.post(address, b"a", headers=headers).status_code == status
    assert requests.get(f"{address}about", headers=headers).status_code == status


def test_no_other_page_is_served(address):
    assert {requests.get(address + path).status_code for path in ("docs", "openapi.json", "routes.py")} == {
        404
    }


def test_a_port_in_use_is_refused_before_the_model_loads(refusal):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in refusal(
            "serve", "task=ner", "baseline=bert_tagger", f"port={port}"
        )


@pytest.mark.parametrize("setting", ["port=70000", "port=http", "max_bytes=0", "queue_size=0", "host="])
def test_a_bad_setting_is_named(setting, refusal):
    assert setting.partition("=")[0] in refusal("serve", *NO_ENTITIES, setting)


def test_the_default_precision_is_fp32_and_help_gives_no_other(command, capsys):
    assert "precision: fp32" in command("serve", *NO_ENTITIES, "--cfg", "job")
    with pytest.raises(SystemExit):
        command("serve", "--help")
    assert re.findall(r"  precision: (\w+)", capsys.readouterr().out) == ["fp32"]


def test_without_the_extra_it_says_what_to_install(refusal, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    monkeypatch.delitem(sys.modules, "baselines.workflows.serving.server")
    assert "pip install '.[serve]'" in refusal("serve", *NO_ENTITIES)


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_it_in_the_midst_of_an_answer(number):
    Path("endless.py").write_text(ENDLESS)
    command = [
        sys.executable,
        "-m",
        "baselines",
        "serve",
        "task=ner",
        "baseline._target_=endless.Endless",
        "port=0",
    ]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # A shell starts a background job with SIGINT ignored, and the server would inherit that.
    pipes["preexec_fn"] = lambda: signal.signal(number, signal.SIG_DFL)
    with subprocess.Popen(command, **pipes) as server, ThreadPoolExecutor() as pool:
        try:
            address = re.search(r"http://\S+", line := server.stderr.readline())[0]
            assert "max_bytes=250000, max_texts=1000, queue_size=64" in line
            replies = [pool.submit(post, address, text="a")]
            assert server.stdout.readline() == "working\n"
            replies.append(pool.submit(post, address, text="b"))
            until_waiting(address, 1)
            server.send_signal(number)
            assert (server.wait(20), server.stderr.read()) == (128 + number, "Stopped.\n")
            assert [reply.result().status_code for reply in replies] == [503, 503]
        finally:
            server.kill()
