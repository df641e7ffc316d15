"""A model behind OpenAI's chat API, as vLLM, Ollama and llama.cpp offer it too."""

import json
import logging
import os
import re
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from functools import cached_property
from pathlib import PurePath
from typing import Any

from tqdm.auto import tqdm

from baselines.core.errors import UserError
from baselines.engine.language.chat import Ending, Keep, Message, Reply, Request, defused, spoken

KEY_VARIABLE = "OPENAI_API_KEY"
ADDRESS = re.compile(r"(?P<server>https?://(?P<host>[\w.-]+|\[[\da-f:]+\])(?::\d{1,5})?)(?P<path>/[!-~]*)?")
RETRIES = 6  # of a busy server or a lost connection: about half a minute, or as long as it asks for
TOO_LONG = re.compile(r"(?i)context[ _](?:length|size|window)|too many tokens|is too long|max_new_tokens")
UNWRITABLE = "Failed to parse"  # llama.cpp's words for a model that wrote no valid text
# The fields that a request can do without, by the words with which a server refuses them.
OPTIONAL = {
    "response_format": r"response_format|json_schema",
    "max_tokens": r"\bmax_completion_tokens\b",
    "temperature": r"\btemperature\b",
    "stop": r"\bstop\b",
}
ENDINGS: dict[str, Ending] = {
    "length": "cut",
    "content_filter": "declined",
    "abort": "failed",
    "error": "failed",
}
SURELY_WHOLE = 500  # tokens; no server's context is so small that it cuts a prompt to fewer
SHOWN_CHARACTERS = 300

log = logging.getLogger(__name__)


class Crowded(Exception):
    """The requests under way have filled a context that they share, as llama.cpp's slots do."""


class Server:
    def __init__(self, url: str, model: str, concurrency: int, timeout_seconds: float) -> None:
        if re.search("[@?]", url):
            raise UserError(f"A run stores baseline.url, so it may hold no secret. Set {KEY_VARIABLE}.")
        if not (parts := ADDRESS.fullmatch(url)):
            raise UserError(f"baseline.url is {url!r}. Name the server, as in http://localhost:8000/v1.")
        self._is_here = parts["host"] in ("localhost", "[::1]") or parts["host"].startswith("127.")
        path = (parts["path"] or "").rstrip("/").removesuffix("/chat/completions")
        self._url = parts["server"] + (path or "/v1")
        self._model, self._concurrency, self._timeout_seconds = model, concurrency, timeout_seconds
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise UserError(f"{KEY_VARIABLE} has a character that no key has. Copy it again.")
        self._refused: set[str] = set()
        self._longest_whole, self._checking = 0, threading.Lock()

    @cached_property
    def _client(self) -> Any:
        import openai  # slow to import

        # The texts go only where the user said: through no redirect, and to this machine through no proxy.
        transport = openai.DefaultHttpxClient(
            follow_redirects=False, trust_env=not self._is_here, event_hooks={"response": [_spare_retries]}
        )
        key, seconds = self._key or "none", self._timeout_seconds
        return openai.OpenAI(
            base_url=self._url, api_key=key, max_retries=RETRIES, timeout=seconds, http_client=transport
        )

    @cached_property
    def _entry(self) -> dict[str, Any]:
        """The model that answers, as the server lists it. llama.cpp answers to any name."""
        listed = self._listed()
        own = (e for e in listed if len(listed) == 1 or e["id"] in (self._model, f"{self._model}:latest"))
        return next(own, {})

    @cached_property
    def served_model(self) -> str:
        name = str(self._entry.get("id", self._model))
        if self._model not in (name, PurePath(name).name, name.removesuffix(":latest")):
            log.warning("The server's only model is %s, whatever baseline.model= says.", name)
        return PurePath(name).name if os.path.isabs(name) else name

    def identity(self, runtime: Any) -> object:
        return self._url, self._model, self._weights_mark

    @cached_property
    def _weights_mark(self) -> object:
        """Give what shows that the name now stands for other weights."""
        if not (entry := self._entry):
            return None
        if entry.get("owned_by") == "llamacpp":
            return entry["id"], self._likeliest_words()
        # Only Ollama, whose names have tags, dates the weights. vLLM gives the time of the request.
        return entry["id"], entry.get("root"), ":" in str(entry["id"]) and entry.get("created")

    def _likeliest_words(self) -> object:
        """llama.cpp lists only a file's name. If it gives no probabilities, nothing cached is trusted."""
        probe = {"messages": [{"role": "user", "content": "Hello"}], "max_tokens": 1, "temperature": 0}
        try:
            completion = self._post(probe | {"logprobs": True, "top_logprobs": 10, "cache_prompt": False})
            likeliest = completion["choices"][0]["logprobs"]["content"][0]["top_logprobs"]
            return [(word["id"], round(word["logprob"], 2)) for word in likeliest]
        except Exception:  # the client's errors, or another form of answer
            return time.time()

    def _listed(self) -> list[dict[str, Any]]:
        import openai

        try:
            found = self._client.with_options(max_retries=2).get("/models", cast_to=object)
            return [entry for entry in found["data"] if entry["id"]]
        except (openai.APIConnectionError, openai.RateLimitError) as error:
            raise self._failure(error) from None
        except (openai.APIError, ValueError, LookupError, TypeError):  # the list is optional
            return []

    def as_sent(self, request: Request) -> dict[str, Any]:
        """Ollama ignores `max_completion_tokens`, and samples unless it is given a temperature."""
        body: dict[str, Any] = {
            "model": self._model,
            "messages": [{"role": role, "content": defused(content)} for role, content in request.messages],
            "temperature": 0,
            "max_completion_tokens" if "max_tokens" in self._refused else "max_tokens": request.max_tokens,
        }
        if request.stop:
            body["stop"] = [request.stop]
        if request.schema:
            schema = {"name": "reply", "strict": True, "schema": json.loads(request.schema)}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        return {key: value for key, value in body.items() if key not in self._refused}

    def generate(self, requests: Sequence[Request], runtime: Any, keep: Keep) -> None:
        waiting = sorted(requests, key=_size, reverse=True)
        with tqdm(desc="predict", total=len(waiting), leave=False, delay=5) as bar:
            while waiting := self._round(waiting, keep, bar):
                self._concurrency = max(1, self._concurrency // 2)
                log.info("The server's context is full. Going on with %d at once.", self._concurrency)

    def _round(self, requests: Sequence[Request], keep: Keep, bar: Any) -> list[Request]:
        """Give the requests that are left, if the server has no room for so many at once."""
        stopped, left = threading.Event(), dict.fromkeys(requests)

        def ask(request: Request) -> None:
            try:
                if not stopped.is_set():
                    keep(request, self._checked_reply(request))
                    del left[request]
                    bar.update()
            except BaseException:
                stopped.set()
                raise

        with ThreadPoolExecutor(self._concurrency) as pool:
            try:
                for done in as_completed([pool.submit(ask, request) for request in requests]):
                    with suppress(Crowded):
                        done.result()
            finally:  # those under way are paid for, so they are awaited and kept
                stopped.set()
        return list(left)

    def _checked_reply(self, request: Request) -> Reply:
        reply = self._reply(request)
        if request.stop and reply.ending == "whole" and not spoken(reply.text):
            reply = self._reply(request._replace(stop=""))  # a line break or a thought came first
        return Reply("", "too long") if self._has_cut(request, reply.prompt_tokens) else reply

    def _has_cut(self, request: Request, tokens: int) -> bool:
        """Ollama drops the start of a long prompt in silence. More words there then add no tokens."""
        words = sum(len(message.content.split()) for message in request.messages)
        if not tokens or words <= tokens < SURELY_WHOLE:
            return False

        def tokens_in(*messages: Message) -> int:
            return self._reply(Request(messages, 1)).prompt_tokens

        with self._checking:
            if _size(request) > self._longest_whole:
                first, *rest = request.messages
                longer = tokens_in(first._replace(content=f"a b c d {first.content}"), *rest)
                if 0 < longer <= tokens and tokens_in(Message("user", "a")) < tokens:
                    return True
                self._longest_whole = _size(request)
        return False

    def _post(self, body: dict[str, Any]) -> Any:
        return self._client.post("/chat/completions", body=body, cast_to=object)

    def _reply(self, request: Request) -> Reply:
        import openai

        body, completion = self.as_sent(request), ""
        try:
            return _read(completion := self._post(body))
        except openai.APIStatusError as error:
            status, said = error.status_code, error.response.text
            if status == 413 or (status in (400, 422, 500) and TOO_LONG.search(said)):
                if status == 500 and self._concurrency > 1:
                    raise Crowded from None
                return Reply("", "too long")
            if "content_filter" in said or UNWRITABLE in said:
                return Reply("", "failed" if status == 500 else "declined")
            for field, words in OPTIONAL.items():
                if status in (400, 422) and field in body and re.search(words, said):
                    self._do_without(field)
                    return self._reply(request)
            raise self._failure(error) from None
        except openai.APIError as error:
            raise self._failure(error) from None
        except (ValueError, LookupError, TypeError, AttributeError):
            raise self._error(f"gave no chat completion: {completion}", "Check the address") from None

    def _do_without(self, field: str) -> None:
        if field not in self._refused and field in ("temperature", "response_format"):
            log.warning("The server refuses the field %s, so requests go without it.", field)
        self._refused.add(field)

    def _failure(self, error: Any) -> UserError:
        if not (status := getattr(error, "status_code", None)):
            advice = "Check that it is running, or raise baseline.timeout_seconds"
            return self._error(f"did not answer: {error}", advice)
        advice = f"Set {KEY_VARIABLE}" if status in (401, 403) else "Check its log, and baseline.model="
        return self._error(f"answered {status}: {error.response.text}", advice)

    def _error(self, what: str, advice: str) -> UserError:
        what = what.replace(self._key, "***") if self._key else what
        return UserError(f"The server at {self._url} {' '.join(what.split())[:SHOWN_CHARACTERS]}\n{advice}.")


def _spare_retries(response: Any) -> None:
    """Some errors of status 500 would only come again."""
    if response.status_code == 500:
        said = response.read().decode(errors="replace")
        if TOO_LONG.search(said) or UNWRITABLE in said:
            response.headers["x-should-retry"] = "false"


def _size(request: Request) -> int:
    return sum(len(message.content.encode()) for message in request.messages)


def _read(completion: Any) -> Reply:
    choice, usage = completion["choices"][0], completion.get("usage") or {}
    message, reason = choice["message"], choice.get("finish_reason")
    text = (message.get("content") or "").encode(errors="replace").decode()  # it may end in half an emoji
    counts = (int(usage.get(key) or 0) for key in ("prompt_tokens", "completion_tokens"))
    return Reply(text, "declined" if message.get("refusal") else ENDINGS.get(reason, "whole"), *counts)
