"""Asking until each question has a reply that its task can use, or has run out of tries."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from baselines.engine.language.chat import Message, Question, Reply, Request, spoken

THINKING_TOKENS = 2048
MIN_SHARE_TO_SPLIT = 0.05  # of a prompt that does not fit. Halving a smaller text would hardly shorten it.
CORRECTION = "That reply cannot be used: {}. Answer again, in the form that was asked for and nothing else."
NO_ROOM = "the prompt leaves no room for it. Shorten it, or use a model with a larger context"
FAULTS = {
    "too long": NO_ROOM,
    "cut": "it was cut at its limit, which baseline.max_tokens= can raise",
    "declined": "the server declined to answer",
    "failed": "the server failed while it wrote. Check its log",
}


class Answered(NamedTuple):
    question: Question
    value: Any  # what the task parsed, or None if there was no usable reply
    fault: str = ""


class Attempt(NamedTuple):
    place: tuple[int, ...]  # keeps the parts of a question in order
    question: Question
    request: Request
    retries: int = 0


@dataclass(kw_only=True)
class Asking:
    requests: Callable[[Sequence[Question]], list[Request]]
    replies: Callable[[Sequence[Request]], dict[Request, Reply]]
    parse: Callable[[Question, Any], Any]
    split: Callable[[Question], Sequence[Question]]
    retries: int
    may_drop_examples: bool
    usage: Counter[str]

    def ask(self, questions: Sequence[Question]) -> list[Answered]:
        attempts, done = self._attempts((), questions, 0), dict[tuple[int, ...], Answered]()
        while attempts:
            replies = self.replies(list(dict.fromkeys(attempt.request for attempt in attempts)))
            for _, _, prompt_tokens, reply_tokens in replies.values():
                self.usage.update(requests=1, prompt_tokens=prompt_tokens, reply_tokens=reply_tokens)
            waiting = []
            for attempt in attempts:
                answered = self._read(attempt.question, reply := replies[attempt.request])
                if answered.fault and (others := self._in_place_of(attempt, reply, answered.fault)):
                    waiting += others
                else:
                    done[attempt.place] = answered
            attempts = waiting
        return [done[place] for place in sorted(done)]

    def _attempts(self, place: tuple[int, ...], questions: Sequence[Question], retries: int) -> list[Attempt]:
        pairs = enumerate(zip(questions, self.requests(questions), strict=True))
        return [Attempt((*place, n), question, request, retries) for n, (question, request) in pairs]

    def _read(self, question: Question, reply: Reply) -> Answered:
        if reply.ending not in ("whole", "cut"):
            return Answered(question, None, FAULTS[reply.ending])
        try:
            content = _json_in(reply) if question.schema else _line_in(reply)
            return Answered(question, self.parse(question, content))
        except ValueError as error:
            return Answered(question, None, FAULTS.get(reply.ending, str(error)))
        except (LookupError, TypeError, AttributeError, RecursionError):
            return Answered(question, None, FAULTS.get(reply.ending, "its JSON has another form"))

    def _in_place_of(self, attempt: Attempt, reply: Reply, fault: str) -> list[Attempt]:
        """Give what to ask next, or nothing to give up."""
        place, question, request, retries = attempt
        if reply.ending == "too long":
            return self._attempts(place, self._shorter(question, request), retries)
        if reply.ending == "declined" or retries == self.retries:
            return []
        self.usage["retries"] += 1
        if reply.ending == "cut" and retries and spoken(reply.text) and (parts := self._parts(question)):
            return self._attempts(place, parts, retries + 1)
        if reply.ending != "failed":
            request = _roomier(request, reply) if reply.ending == "cut" else _corrected(request, reply, fault)
        return [Attempt(place, question, request, retries + 1)]

    def _shorter(self, question: Question, request: Request) -> list[Question]:
        size, shots = sum(len(content) for _, content in request.messages), len(request.messages) // 2
        if self.may_drop_examples and shots and question.max_shots != 0 and 2 * len(question.text) < size:
            return [question._replace(max_shots=min(shots, question.max_shots or shots) // 2)]
        return self._parts(question) if len(question.text) >= MIN_SHARE_TO_SPLIT * size else []

    def _parts(self, question: Question) -> list[Question]:
        parts = [part._replace(max_shots=question.max_shots) for part in self.split(question)]
        return parts if len(parts) > 1 else []


def _line_in(reply: Reply) -> str:
    """A line is whole if it ended before the reply was cut."""
    text = spoken(reply.text)
    line = next(iter(text.splitlines()), "")
    if not line or (line == text and reply.ending == "cut"):
        raise ValueError("it is empty")
    return line.strip()


def _json_in(reply: Reply) -> Any:
    """Words or a code fence may stand around the object, but no other object: we could not choose."""
    first, *others = _objects(spoken(reply.text))
    if any(other != first for other in others):
        raise ValueError("it has several JSON objects")
    return first


def _objects(text: str) -> Iterator[Any]:
    start = text.find("{")
    while True:
        try:
            value, stop = json.JSONDecoder(strict=False).raw_decode(text, max(start, 0))
        except ValueError:
            raise ValueError("it is not a JSON object") from None
        yield value
        if (start := text.find("{", stop)) < 0:
            return


def _roomier(request: Request, reply: Reply) -> Request:
    if not spoken(reply.text) and not reply.text.isspace():  # the model thought until its limit
        return request._replace(max_tokens=max(4 * request.max_tokens, THINKING_TOKENS))
    loops = reply.text[-10:].isspace()  # under a schema, a model may write whitespace for ever
    return request._replace(max_tokens=2 * request.max_tokens, schema="" if loops else request.schema)


def _corrected(request: Request, reply: Reply, fault: str) -> Request:
    """At a temperature of 0, the same request would get the same reply."""
    turns = Message("assistant", reply.text), Message("user", CORRECTION.format(fault))
    return request._replace(messages=(*request.messages, *turns))
