"""The prompt that asks a language model for a rewrite. A record with an instruction gets MERA's."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError
from baselines.detox.comments import PLACEHOLDER, Comment, Rewrite, one_line, texts_of
from baselines.detox.models import pieces
from baselines.engine.language.prompted import Prompted
from baselines.engine.language.prompting import STORED, Answered, Prompting, Question
from baselines.engine.language.tuned import FineTuned

RUSSIAN = (
    "Перепиши комментарий вежливо: убери грубость и оскорбления, сохрани смысл. "
    f"В ответе дай только новый текст, одной строкой.\nКомментарий: {PLACEHOLDER}\nОтвет:"
)
ENGLISH = (
    f"Rewrite this comment politely, and keep its meaning. Reply with the new text alone.\n{PLACEHOLDER}"
)
HARNESS_TOKENS = 256  # of a reply in MERA
CYRILLIC = re.compile("[а-яё]", re.IGNORECASE)


class Prompts(Prompting[Comment, Rewrite, Rewrite]):
    template = (
        "{% if instruction and not first %}Токсичный текст: {{ text }}\nНетоксичный текст:"
        "{% elif instruction %}{{ instruction.replace('{toxic_comment}', text) | trim }}"
        "{% else %}{{ prompt.replace('{toxic_comment}', text) }}{% endif %}"
    )
    follows_instructions = True

    def __init__(self, prompt: str | None = None, allow_failures: bool = True, **shared: Any) -> None:
        if prompt and shared.get("shots") is None:  # the user's own prompt is sent as it is
            shared["shots"] = 0
        super().__init__(allow_failures=allow_failures, **shared)
        if prompt and PLACEHOLDER not in prompt:
            raise UserError(f"baseline.prompt lacks {PLACEHOLDER}. Put it where the comment goes.")
        self._prompt, self._english = prompt, ENGLISH

    def unused_settings(self) -> dict[str, str]:
        unused = {} if "prompt" in self._template.variables else {"baseline.prompt": "the template lacks it"}
        return super().unused_settings() | unused

    def questions(self, inputs: Sequence[Comment]) -> Iterable[Question]:
        for comment in inputs:
            own = comment.instruction if self.follows_instructions and not self._prompt else ""
            for whole in pieces.split(comment.text, lambda _: True):
                yield self._question(comment.id, comment.text, whole, own)

    def _question(self, id: str, text: str, piece: slice, instruction: str) -> Question:
        """The comment goes on one line, as its rewrite must."""
        line = one_line(text[piece])
        # An example that has no instruction takes that of the question.
        fields = {"instruction": instruction} if instruction else {}
        limit = max(len(line.encode()) + 20, HARNESS_TOKENS if instruction else 0)
        return Question(id, line, fields, max_tokens=limit, about=(text, piece))

    def shared_fields(self, question: Question) -> dict[str, Any]:
        is_english = not CYRILLIC.search(question.text)
        return {"instruction": "", "prompt": self._prompt or (self._english if is_english else RUSSIAN)}

    def usual_shots(self, question: Question) -> int:
        return 1 if self.is_one_message(question) else super().usual_shots(question)

    def is_one_message(self, question: Question) -> bool:
        return "instruction" in question.fields

    def split(self, question: Question) -> list[Question]:
        (text, piece), instruction = question.about, question.fields.get("instruction", "")
        return [self._question(question.id, text, part, instruction) for part in pieces.parts(text, piece)]

    def right_replies(self, question: Question, gold: Rewrite) -> Iterable[str]:
        return map(one_line, texts_of(gold))

    def parse(self, question: Question, reply: str) -> str:
        if reply.endswith(":") and ":" not in question.text and not self.is_one_message(question):
            raise ValueError("it starts with an introduction")
        return reply

    def answer(self, record: Comment, parts: Sequence[Answered]) -> Rewrite:
        places = [part.question.about[1] for part in parts]
        written = {record.text[place]: part.value for place, part in zip(places, parts, strict=True)}
        return pieces.joined(record.text, places, written)


class PromptedLm(Prompts, Prompted[Comment, Rewrite, Rewrite]):
    def load(self, folder: Path) -> None:
        if (folder / STORED).exists() or self.takes_examples:
            super().load(folder)
        else:  # the first format held only the model, and had one prompt for every language
            self._english = RUSSIAN
            self._open(folder)


class TunedLm(Prompts, FineTuned[Comment, Rewrite, Rewrite]):
    follows_instructions = False  # it answers best under the one prompt that it has learned with
