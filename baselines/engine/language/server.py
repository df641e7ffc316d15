"""A model behind OpenAI's chat API, as vLLM, Ollama and llama.cpp offer it too."""

import json
import logging
import os
import re
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import cached_property
from pathlib import PurePath
from typing import Any
from urllib.parse import urlsplit

from tqdm.auto import tqdm

from baselines.core.errors import UserError
from baselines.engine.language.chat import Keep, Message, Reply, Request, defused

KEY_VARIABLE = "OPENAI_API_KEY"
RETRIES = 6  # of a busy server or a lost connection: about half a minute, or as long as it asks for
TOO_LONG = re.compile(r"context[ _](?:length|size|window)|too many tokens|prompt is too long", re.IGNORECASE)
# The fields that a request can do without, by the words with which a server refuses them.
OPTIONAL = {
    "response_format": r"response_format|json_schema",
    "max_tokens": r"\bmax_completion_tokens\b",
    "temperature": r"\btemperature\b",
    "stop": r"\bstop\b",
}
SURELY_WHOLE = 500  # tokens; no server's context is so small that it cuts a prompt to fewer
SHOWN_CHARACTERS = 300

log = logging.getLogger(__name__)


class Server:
    def __init__(self, url: str, model: str, concurrency: int, timeout_seconds: float) -> None:
        parts = urlsplit(url)
        if "@" in parts.netloc or parts.query:
            raise UserError(
                f"A run stores baseline.url, so it may hold no secret. Set {KEY_VARIABLE} instead."
            )
        if parts.scheme not in ("http", "https") or not parts.netloc:
            raise UserError(f"baseline.url is {url!r}. Name the server, as in http://localhost:8000/v1.")
        self._url = url.rstrip("/").removesuffix("/chat/completions") if parts.path.strip("/") else _v1(url)
        self._model, self._concurrency, self._timeout_seconds = model, concurrency, timeout_seconds
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise UserError(f"{KEY_VARIABLE} has a character that no key has. Copy it again.")
        self._refused: set[str] = set()
        self._longest_whole, self._checking = 0, threading.Lock()

    @cached_property
    def _client(self) -> Any:
        import openai  # slow to import

        return openai.OpenAI(
            base_url=self._url,
            api_key=self._key or "none",
            max_retries=RETRIES,
            timeout=self._timeout_seconds,
            # The texts go only where the user said.
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        )

    def identity(self, runtime: Any) -> object:
        return self._url, self._model, self._served

    @cached_property
    def _served(self) -> object:
        """llama.cpp answers to any name, so only its list tells that it now has another model."""
        import openai

        try:
            listed = self._client.with_options(max_retries=0).get("/models", cast_to=object)["data"]
            own = [entry for entry in listed if len(listed) == 1 or entry["id"] == self._model]
        except (openai.APIError, ValueError, LookupError, TypeError):  # the list is optional
            return None
        if own and self._model not in (name := str(own[0].get("id")), PurePath(name).name):
            log.warning("The server's only model is %s, whatever baseline.model= says.", name)
        return [[entry.get(key) for key in ("id", "root", "meta")] for entry in own]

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
        failed = threading.Event()

        def ask(request: Request) -> None:
            try:
                if not failed.is_set():
                    keep(request, self._checked_reply(request))
            except BaseException:
                failed.set()
                raise

        with ThreadPoolExecutor(self._concurrency) as pool:
            try:
                sent = [pool.submit(ask, request) for request in sorted(requests, key=_size, reverse=True)]
                for done in tqdm(as_completed(sent), "predict", len(sent), leave=False, delay=5):
                    done.result()
            finally:  # those under way are paid for, so they are awaited and kept
                failed.set()

    def _checked_reply(self, request: Request) -> Reply:
        reply = self._reply(request)
        if request.stop and reply.ending == "whole" and reply.text.strip() in ("", "<think>"):
            reply = self._reply(request._replace(stop=""))  # a line break came before the answer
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

    def _reply(self, request: Request) -> Reply:
        import openai

        body = self.as_sent(request)
        try:
            return _read(self._client.post("/chat/completions", body=body, cast_to=object))
        except openai.APIStatusError as error:
            said = error.response.text
            if error.status_code in (400, 413, 422):
                if error.status_code == 413 or TOO_LONG.search(said):
                    return Reply("", "too long")
                if "content_filter" in said:
                    return Reply("", "declined")
                for field, words in OPTIONAL.items():
                    if field in body and re.search(words, said):
                        self._do_without(field)
                        return self._reply(request)
            advice = f"Set {KEY_VARIABLE}" if error.status_code in (401, 403) else "Check baseline.model="
            raise self._failure(f"answered {error.status_code}: {said}", f"{advice}, and its log") from None
        except openai.APIError as error:
            advice = "Check that it is running, or raise baseline.timeout_seconds"
            raise self._failure(f"did not answer: {error}", advice) from None
        except (ValueError, LookupError, TypeError, AttributeError):
            raise self._failure("gave no chat completion", "Check that the address ends in /v1") from None

    def _do_without(self, field: str) -> None:
        if field not in self._refused and field in ("temperature", "response_format"):
            log.warning("The server refuses the field %s, so requests go without it.", field)
        self._refused.add(field)

    def _failure(self, what: str, advice: str) -> UserError:
        what = what.replace(self._key, "***") if self._key else what
        return UserError(f"The server at {self._url} {' '.join(what.split())[:SHOWN_CHARACTERS]}\n{advice}.")


def _v1(host: str) -> str:
    return f"{host.rstrip('/')}/v1"


def _size(request: Request) -> int:
    return sum(len(message.content.encode()) for message in request.messages)


def _read(completion: Any) -> Reply:
    choice, usage = completion["choices"][0], completion.get("usage") or {}
    message, reason = choice["message"], choice.get("finish_reason")
    if not isinstance(text := message.get("content") or "", str):
        raise TypeError
    is_declined = reason == "content_filter" or message.get("refusal")
    counts = (int(usage.get(key) or 0) for key in ("prompt_tokens", "completion_tokens"))
    return Reply(text, "declined" if is_declined else "cut" if reason == "length" else "whole", *counts)
