"""What passes between a task and a language model, wherever that runs."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, Protocol

JOINER = "\u2060"  # an invisible character
# How chat templates mark turns: <|im_end|>, <｜User｜>, <turn|>, <end_of_turn>, </s> or [INST].
MARKER = re.compile(r"<[|｜]|<\w+\|>|</?(?:s|bos|eos|think|\w+_\w+)>|<</?SYS>>|\[/?(?:INST|[A-Z]+_[A-Z_]+)\]")
THOUGHTS = re.compile(r"\A(?:.*?</think>|\s*<think>.*)", re.DOTALL)
# "too long" is said of the prompt. "failed" is the server's own fault, which may pass.
Ending = Literal["whole", "cut", "too long", "declined", "failed"]


class Question(NamedTuple):
    """One thing to ask about an input. The template gets `text` and `fields`, which must be plain JSON."""

    id: str  # the input's
    text: str
    fields: Mapping[str, Any] = {}
    schema: Mapping[str, Any] | None = None  # a JSON schema for the reply; None asks for one line of text
    max_tokens: int = 64  # of the reply
    about: Any = None  # the task's own note, such as where this piece starts
    max_shots: int | None = None  # set if the usual examples leave it no room


class Message(NamedTuple):
    role: Literal["user", "assistant"]
    content: str


class Request(NamedTuple):
    messages: tuple[Message, ...]
    max_tokens: int
    stop: str = ""
    schema: str = ""  # as JSON, so that equal requests are found by their hash


class Reply(NamedTuple):
    text: str
    ending: Ending = "whole"
    prompt_tokens: int = 0
    reply_tokens: int = 0

    @property
    def is_lasting(self) -> bool:
        """Tell whether asking again would give the same. A server may be mended, or given more room."""
        return self.ending not in ("too long", "failed")


Keep = Callable[[Request, Reply], None]


class Generator(Protocol):
    def identity(self, runtime: Any) -> object:
        """Give all that decides a reply, apart from its request."""
        ...

    def as_sent(self, request: Request) -> dict[str, Any]: ...

    def generate(self, requests: Sequence[Request], runtime: Any, keep: Keep) -> None:
        """Hand each reply to `keep` as soon as it is there."""
        ...


def as_one_text(messages: Sequence[Message]) -> str:
    """Lay turns out as lm-evaluation-harness does: a space before an answer, and a blank line after it."""
    return "".join(f" {content}\n\n" if role == "assistant" else content for role, content in messages)


def defused(text: str, markers: re.Pattern[str] = MARKER) -> str:
    """Break up each marker, or a tokenizer would read it as the end of the turn."""
    return markers.sub(lambda found: f"{found[0][0]}{JOINER}{found[0][1:]}", text)


def spoken(reply: str) -> str:
    """Give a reply without the model's thoughts, and with the markers that it quotes made whole again."""
    return re.sub(rf"(?<=[<\[])(?:{JOINER}|\\u2060)", "", THOUGHTS.sub("", reply)).lstrip()
