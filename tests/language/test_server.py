"""What goes wrong with servers, and what must never leave the machine or be stored."""

import json
import subprocess
import sys
import threading
from pathlib import Path

import pytest
import yaml

import baselines
from baselines import workflows
from tests import runs, servers, tiny
from tests.engine.test_tracking import offline_runs, values
from tests.language.test_tasks import labelled, list_names
from tests.language.world import Chat, asked, completion, failure, words

NER = ["task=ner", "baseline.types=[PER,LOC,ORG]"]
TEXT, RIGHT = "Чехов любит Газпром. Там Новгород.", ["Чехов", "Газпром", "Новгород"]
KEY = "sk-made-up-4f9a1c"


def found(chat, *settings, text=TEXT):
    tagger = baselines.load(*chat.settings, *NER, *settings)
    return [entity.text for entity in tagger(text)], tagger.baseline.usage


def at_first(*replies):
    """A script that gives these, and right replies after them."""
    left = list(replies)
    return lambda request: left.pop(0) if left else list_names(request)


@pytest.fixture
def documents():
    return tiny.write_jsonl(Path("gold.jsonl"), [labelled(str(n), f"Чехов, том {n}.") for n in range(40)])


@pytest.mark.parametrize(
    "reply",
    [
        {"entities": [{"text": "Чехов", "type": "PERSON"}]},
        'Not {"entities": []}, but {"entities": [1]}',
        "Чехов.",
        "",
        {"names": []},
        {"entities": ["Чехов"]},
        "{" * 5,
    ],
)
def test_a_reply_that_cannot_be_parsed_is_asked_for_again(reply):
    with Chat(at_first(reply)) as chat:
        names, usage = found(chat)
    assert (names, usage["retries"], usage["failures"]) == (RIGHT, 1, 0)
    assert "cannot be used" in chat.sent[1]["messages"][-1]["content"]


def test_a_reply_that_stays_unusable_is_never_no_entities_in_silence(documents, refusal, caplog):
    with Chat(lambda request: "no idea" if "том 7." in asked(request) else list_names(request)) as chat:
        own = [*chat.settings, *NER, f"gold={documents}"]
        assert "for '7': it is not a JSON object" in refusal("evaluate", *own)
        report = workflows.evaluate(*own, "baseline.allow_failures=true")
    assert len(chat.sent) == 42
    assert (report["usage"]["failures"], report["scores"]["span_recall"]) == (1, 39 / 40)
    assert "Unanswered questions: 1" in caplog.text


@pytest.mark.parametrize("form", ["```json\n{}\n```", "<think>{{not this}}</think>\n{}", "Here:\n{} Done."])
def test_json_is_found_in_a_fence_after_thoughts_and_among_words(form):
    with Chat(lambda request: form.format(json.dumps(list_names(request)))) as chat:
        assert found(chat)[0] == RIGHT
    assert len(chat.sent) == 1


def test_an_invented_name_or_type_is_dropped_and_counted():
    names = [("Чехов", "per"), ("Пушкин", "PER"), ("любит", "VERB")]
    with Chat(lambda request: {"entities": [{"text": name, "type": type} for name, type in names]}) as chat:
        names, usage = found(chat)
    assert (names, usage["dropped_names"]) == (["Чехов"], 2)


def test_a_reply_that_is_cut_gets_more_room_and_then_a_shorter_text():
    def script(request):
        cut = completion('{"entities": [{"text": "Чехов", "type": "PER"}, {"te', "length")
        return cut if asked(request) == TEXT else list_names(request)

    with Chat(script) as chat:
        assert found(chat)[0] == RIGHT
    assert chat.sent[1]["max_tokens"] == 2 * chat.sent[0]["max_tokens"]
    assert sorted(map(asked, chat.sent[2:])) == ["Там Новгород.", "Чехов любит Газпром."]


def test_a_loop_on_whitespace_is_asked_again_without_the_schema():
    loop = completion('{"entities": [' + "\n " * 50, "length")
    with Chat(lambda request: loop if "response_format" in request else list_names(request)) as chat:
        assert found(chat)[0] == RIGHT


@pytest.mark.parametrize("thoughts", [None, "<think>Let me see"])
def test_a_model_that_thinks_until_its_limit_gets_room_to_answer(thoughts):
    with Chat(lambda r: completion(thoughts, "length") if r["max_tokens"] < 2000 else list_names(r)) as chat:
        assert found(chat)[0] == RIGHT


@pytest.mark.parametrize("first", ["<think>Well,", None, "Here is a polite version:", "друг \ud83d:"])
def test_a_thought_or_an_introduction_is_no_rewrite(first):
    def script(request):
        is_first = "stop" in request and len(request["messages"]) == 1
        choice = {"message": {"content": first if is_first else "<think>\nhmm\n</think>\n\nдруг"}}
        return 200, json.dumps({"choices": [choice]}).encode()

    with Chat(script) as chat:
        assert baselines.load(*chat.settings, "task=detox")("дурак") == "друг"


def test_a_reply_that_the_server_broke_off_is_neither_used_nor_kept(documents, refusal):
    broken = [completion({"entities": []}, "abort"), failure(500, "Failed to parse input at pos 0")]
    with Chat(lambda r: broken[len(chat.sent) % 2] if "том 7." in asked(r) else list_names(r)) as chat:
        own = [*chat.settings, *NER, f"gold={documents}"]
        assert "the server failed" in refusal("evaluate", *own)
        chat.script = list_names
        assert workflows.evaluate(*own)["scores"]["span_f1"] == 1
    assert len(chat.sent) == 43


def test_a_loaded_model_writes_no_reply_and_loses_none(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with Chat(lambda r: failure(402, "no credit") if len(chat.sent) == 3 else list_names(r)) as chat:
        tagger, texts = baselines.load(*chat.settings, *NER, "baseline.concurrency=1"), list("абвг")
        with pytest.raises(workflows.UserError, match="402"):
            tagger(texts)
        assert (tagger(texts), len(chat.sent)) == ([()] * 4, 5)
    assert not (tmp_path / "cache").exists()


def test_failures_show_in_a_report_and_none_but_failures_are_refused(documents, refusal):
    with Chat(lambda request: "no idea" if "том 7." in asked(request) else list_names(request)) as chat:
        own = [*chat.settings, *NER, "baseline.shots=0", "baseline.allow_failures=true"]
        run = workflows.train(*own, train_file=documents, dev_file=documents)
        workflows.evaluate(run=run, gold=documents, baseline={"url": chat.url.removesuffix("/v1")})
        chat.sent.clear()
        page = workflows.report(run, output="report.md").read_text(encoding="utf-8")
        assert ("1 unanswered" in page, "127.0.0.1" in page, chat.sent) == (True, False, [])
        assert "1 unanswered" in (workflows.export(run=run, output="export") / "README.md").read_text()
        chat.script = lambda request: "no idea"
        assert "No question was answered" in refusal(
            "evaluate", *own, f"gold={documents}", "cache_outputs=false"
        )


def test_examples_give_way_to_a_text_unless_their_number_is_named(names_file):
    def script(request):
        return list_names(request) if len(request["messages"]) <= 3 else failure(400, "context length")

    with Chat(script) as chat:
        own = [*chat.settings, "task=ner", f"train_file={names_file}", "trainer.dev_fraction=0"]
        assert [entity.text for entity in baselines.load(workflows.train(*own))(TEXT)] == RIGHT
        with pytest.raises(workflows.UserError, match="leaves no room"):
            baselines.load(workflows.train(*own, "baseline.shots=5"))(TEXT)


def test_a_busy_server_is_asked_again():
    with Chat(at_first(*(failure(status, "busy", **{"Retry-After": 0.01}) for status in (429, 503)))) as chat:
        assert found(chat)[0] == RIGHT
    assert len(chat.sent) == 3


@pytest.mark.parametrize("drops", ["tokens", "turns"])
def test_a_prompt_that_the_server_cuts_in_silence_is_split(drops, names_file):
    def script(request):
        kept = dict(request)
        while drops == "turns" and words(kept) > 600 and len(kept["messages"]) > 1:
            kept["messages"] = kept["messages"][2:]
        is_whole = words(request) <= 600
        return completion(
            list_names(request) if is_whole else {"entities": []}, "stop", min(words(kept), 600)
        )

    text = " ".join(f"Чехов {n} раз тут." for n in range(140))
    with Chat(script) as chat:
        own = [*chat.settings, "baseline.piece_characters=9000", "trainer.dev_fraction=0"]
        assert len(baselines.load(workflows.train(*own, task="ner", train_file=names_file))(text)) == 140


def test_a_prompt_that_splitting_cannot_shorten_is_refused():
    with Chat(lambda request: failure(400, "exceed_context_size_error")) as chat:
        with pytest.raises(workflows.UserError, match="leaves no room"):
            found(chat)
        assert len(chat.sent) < 10


def test_fields_that_a_server_refuses_are_left_out(caplog):
    refused = {
        "max_tokens": "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
        "temperature": "Unsupported value: 'temperature' does not support 0 with this model.",
        "response_format": "response_format of type json_schema is not supported",
    }
    with Chat(lambda r: next((failure(400, refused[k]) for k in refused if k in r), list_names(r))) as chat:
        assert found(chat)[0] == RIGHT
    assert chat.sent[-1].keys() == {"model", "messages", "max_completion_tokens"}
    assert "refuses the field temperature" in caplog.text


def test_a_comment_that_a_filter_declines_or_that_starts_a_line_late_is_not_lost(caplog):
    def script(request):
        if "идиот" in asked(request):
            return failure(400, "content_filter")
        return "" if "stop" in request else "\nмилый друг\nВот."

    with Chat(script) as chat:
        assert baselines.load(*chat.settings, "task=detox")(["идиот", "дурак"]) == ["идиот", "милый друг"]
    assert "declined" in caplog.text


def test_a_failure_late_in_a_job_loses_nothing_and_a_rerun_pays_nothing(documents, refusal):
    with Chat(lambda r: failure(402, "no credit") if len(chat.sent) == 36 else list_names(r)) as chat:
        own = [*chat.settings, *NER, f"gold={documents}"]
        assert "answered 402" in refusal("evaluate", *own, "baseline.concurrency=1")
        assert len(chat.sent) == 36
        first = workflows.evaluate(*own)
        assert (first["scores"]["span_f1"], len(chat.sent)) == (1, 41)
        assert (workflows.evaluate(*own), len(chat.sent)) == (first, 41)
        workflows.evaluate(*own, cache_outputs=False)
        assert len(chat.sent) == 81


def test_a_server_that_now_has_another_model_is_asked_anew(caplog):
    document = tiny.write_jsonl(Path("one.jsonl"), [{"text": TEXT}])
    with Chat(list_names) as chat:
        for count, name in enumerate(["a.gguf", "b.gguf"], start=1):
            for started in (1, 2):
                chat.models = [{"id": name, "created": started}]
                workflows.predict(*chat.settings, *NER, input=document)
            assert len(chat.sent) == count
    assert "only model is b.gguf" in caplog.text


def test_a_run_records_the_model_that_answered_and_ollamas_new_weights_are_noticed(documents):
    with Chat(list_names) as chat:
        chat.models = [{"id": "/models/other.gguf"}]
        run = workflows.train(*chat.settings, *NER, train_file=documents, cache_outputs=False)
        assert runs.record(run)["model_revisions"] == {"served_model": "other.gguf"}
        chat.sent.clear()
        for created, total in [(1, 40), (1, 40), (2, 80)]:
            chat.models = [{"id": "scripted:latest", "created": created}, {"id": "another:7b"}]
            workflows.predict(*chat.settings, *NER, input=documents)
            assert len(chat.sent) == total


def test_requests_run_side_by_side(documents):
    together = threading.Barrier(8, timeout=30)
    with Chat(lambda request: (together.wait(), list_names(request))[1]) as chat:
        report = workflows.evaluate(*chat.settings, *NER, "baseline.concurrency=8", gold=documents)
    assert report["scores"]["span_f1"] == 1


def test_printed_requests_are_those_that_are_sent(documents, command):
    with Chat(list_names) as chat:
        own = ["predict", *chat.settings, *NER, f"input={documents}"]
        printed = command(*own, "dry_run=true").splitlines()
        assert chat.sent == []
        command(*own)
    assert sorted(printed) == sorted(json.dumps(request, ensure_ascii=False) for request in chat.sent)


def test_the_key_is_sent_but_is_in_no_file_or_message(documents, monkeypatch, refusal, caplog, tmp_path):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    caplog.set_level("DEBUG")
    with Chat(list_names) as chat:
        run = workflows.train(*chat.settings, *NER, train_file=documents, tracker="wandb")
        export, spent = workflows.export(run=run, output="export"), sum(map(words, chat.sent))
        assert {headers["Authorization"] for headers in servers.HEADERS[chat.url.removesuffix("/v1")]} == {
            f"Bearer {KEY}"
        }
        chat.script = lambda request: failure(401, f"Incorrect API key: {KEY}")
        message = refusal("predict", f"run={run}", f"input={documents}", "cache_outputs=false")
    assert "Set OPENAI_API_KEY" in message
    assert KEY not in message + caplog.text
    files = [file for file in tmp_path.rglob("*") if file.is_file()]
    assert any(file.suffix == ".sqlite" for file in files)
    assert [file for file in files if KEY.encode() in file.read_bytes()] == []
    assert [file for file in export.iterdir() if chat.url.encode() in file.read_bytes()] == []
    assert "Name that server with baseline.url=" in refusal("predict", f"run={export}", f"input={documents}")

    usage, [logged] = runs.record(run)["dev"]["usage"], offline_runs(run)
    assert (usage["requests"], usage["failures"]) == (4, 0)
    assert values(logged["history"][0].item)["usage/prompt_tokens"] == usage["prompt_tokens"] == spent


def test_texts_go_only_where_the_user_said(documents, monkeypatch, refusal):
    with (
        Chat(list_names) as other,
        Chat(lambda r: failure(307, "", Location=f"{other.url}/chat/completions")) as chat,
    ):
        for name in ("OPENAI_BASE_URL", "HTTP_PROXY", "http_proxy"):
            monkeypatch.setenv(name, other.url)
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        own = ["predict", *NER, f"input={documents}"]
        assert "answered 307" in refusal(*own, *chat.settings)
        assert "Could not load the model" in refusal(*own, "baseline=prompted_lm", "baseline.model=made-up")
        secret = chat.url.replace("//", f"//me:{KEY}@")
        assert KEY not in refusal(*own, "baseline=prompted_lm", f"baseline.url={secret}")
        assert "Name the server" in refusal(
            *own, "baseline=prompted_lm", "baseline.url=http://localhost:PORT"
        )
    assert servers.HEADERS[other.url.removesuffix("/v1")] == []


def test_a_run_from_the_hub_cannot_name_an_address(documents, hub):
    with Chat(list_names) as chat:
        run = workflows.train(*chat.settings, *NER, "trainer.dev_fraction=0", train_file=documents)
        hub.files = {
            file.name: file.read_bytes() for file in workflows.export(run=run, output="export").iterdir()
        }
        config = yaml.safe_load(hub.files["config.yaml"])
        config["baseline"]["url"] = chat.url
        hub.files["config.yaml"] = yaml.safe_dump(config).encode()
        done = hub("predict", "run=team/tagger", f"input={documents}")
    assert (done.returncode, "an address in baseline.url" in done.stderr, chat.sent) == (2, True, [])


@pytest.mark.parametrize("body", [b"<html>", b"{}", b'{"choices": []}'])
def test_an_answer_that_is_no_completion_is_refused(body):
    with (
        Chat(lambda request: (200, body)) as chat,
        pytest.raises(workflows.UserError, match="no chat completion"),
    ):
        found(chat)


def test_asking_a_server_loads_no_torch(documents):
    program = "import sys; from baselines import cli; cli.main(); assert 'torch' not in sys.modules"
    with Chat(list_names) as chat:
        arguments = ["evaluate", *chat.settings, *NER, f"gold={documents.absolute()}"]
        done = subprocess.run([sys.executable, "-c", program, *arguments], cwd=runs.ROOT, capture_output=True)
    assert done.returncode == 0, done.stderr
