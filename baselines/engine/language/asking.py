"""Asking until each question has a reply that its task can use, or has run out of tries."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from baselines.core.errors import UserError
from baselines.engine.language.chat import Message, Question, Reply, Request, restored

THOUGHTS = re.compile(r"\A(?:.*?</think>|\s*<think>.*)", re.DOTALL)
THINKING_TOKENS = 2048
MIN_SHARE_TO_SPLIT = 0.05  # of a prompt that does not fit. Halving a smaller text would hardly shorten it.
CORRECTION = "That reply cannot be used: {}. Answer again, in the form that was asked for and nothing else."


class Answered(NamedTuple):
    question: Question
    value: Any  # what the task parsed, or None if there was no usable reply
    fault: str = ""


class Attempt(NamedTuple):
    place: tuple[int, ...]  # keeps the parts of a question in order
    question: Question
    request: Request
    number: int = 0


@dataclass(kw_only=True)
class Asking:
    requests: Callable[[Sequence[Question]], list[Request]]
    replies: Callable[[Sequence[Request]], dict[Request, Reply]]
    parse: Callable[[Question, Any], Any]
    split: Callable[[Question], Sequence[Question]]
    retries: int
    usage: Counter[str]
    _done: dict[tuple[int, ...], Answered] = field(default_factory=dict)

    def ask(self, questions: Sequence[Question]) -> list[Answered]:
        attempts = self._attempts((), questions, 0)
        while attempts:
            replies = self.replies(list(dict.fromkeys(attempt.request for attempt in attempts)))
            for reply in replies.values():
                self.usage.update(
                    requests=1, prompt_tokens=reply.prompt_tokens, reply_tokens=reply.reply_tokens
                )
            attempts = [again for own in attempts for again in self._follow(own, replies[own.request])]
        return [self._done[place] for place in sorted(self._done)]

    def _attempts(self, place: tuple[int, ...], questions: Sequence[Question], number: int) -> list[Attempt]:
        pairs = enumerate(zip(questions, self.requests(questions), strict=True))
        return [Attempt((*place, n), question, request, number) for n, (question, request) in pairs]

    def _follow(self, attempt: Attempt, reply: Reply) -> Iterator[Attempt]:
        """Take the reply, or yield what to ask in its place."""
        place, question, request, number = attempt
        if reply.ending == "too long" and not number:
            yield from self._attempts(place, self._shorter(question, request), 0)
            return
        try:
            self._done[place] = Answered(question, self.parse(question, _content(reply, question)))
            return
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            fault = str(error) if isinstance(error, ValueError) else "its JSON has another form"
        is_unfinished = reply.ending in ("cut", "too long")
        parts = self.split(question) if is_unfinished and number else ()
        if number == self.retries or (reply.ending in ("declined", "too long") and len(parts) < 2):
            self._done[place] = Answered(question, None, fault)
            return
        self.usage["retries"] += 1
        if len(parts) > 1 and (_spoken(reply) or reply.ending == "too long"):
            yield from self._attempts(place, parts, number + 1)
        else:
            again = _roomier(request, reply) if is_unfinished else _corrected(request, reply, fault)
            yield attempt._replace(request=again, number=number + 1)

    def _shorter(self, question: Question, request: Request) -> Sequence[Question]:
        size = sum(len(message.content) for message in request.messages)
        if len(question.text) >= MIN_SHARE_TO_SPLIT * size and len(parts := self.split(question)) > 1:
            return parts
        raise UserError(
            f"The prompt for input {question.id!r} has {size:,} characters, and leaves no room for a reply "
            "in the model's context. Shorten it, lower baseline.shots, or use a model with a larger context."
        )


def _spoken(reply: Reply) -> str:
    return THOUGHTS.sub("", restored(reply.text)).lstrip()


def _content(reply: Reply, question: Question) -> Any:
    """Give the reply's JSON or its first line. Either is whole if it ended before the reply was cut."""
    if reply.ending == "declined":
        raise ValueError("the server declined to answer")
    text, is_whole = _spoken(reply), reply.ending == "whole"
    unfinished = ValueError("it was cut at its limit, which baseline.max_tokens= can raise")
    if question.schema is None:
        line = next(iter(text.splitlines()), "")
        if line == text and not is_whole:
            raise unfinished
        return line.strip()
    try:
        return json.JSONDecoder(strict=False).raw_decode(text, text.index("{"))[0]
    except ValueError:
        raise ValueError("it is not a JSON object") if is_whole else unfinished from None


def _roomier(request: Request, reply: Reply) -> Request:
    if not _spoken(reply).strip() and not reply.text.isspace():  # the model thought until its limit
        return request._replace(max_tokens=max(4 * request.max_tokens, THINKING_TOKENS))
    if reply.text[-10:].isspace():  # under a schema, a model may write whitespace for ever
        return request._replace(schema="", max_tokens=2 * request.max_tokens)
    return request._replace(max_tokens=2 * request.max_tokens)


def _corrected(request: Request, reply: Reply, fault: str) -> Request:
    """At a temperature of 0, the same request would get the same reply."""
    turns = Message("assistant", reply.text), Message("user", CORRECTION.format(fault))
    return request._replace(messages=(*request.messages, *turns))
