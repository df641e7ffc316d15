"""Two more baselines: a language model that is asked, and one that is fine-tuned."""

from collections.abc import Sequence
from typing import Any

from baselines.engine.language.prompted import Prompted
from baselines.engine.language.prompting import Answered, Prompting, Question, json_object
from baselines.engine.language.tuned import FineTuned
from sentiment.task import LABELS, Review


class Prompts(Prompting[Review, float, str]):
    template = 'Is this review negative or positive? Reply with JSON: {"label": "..."}\n{{ text }}'

    def questions(self, inputs: Sequence[Review]) -> list[Question]:
        schema = json_object(label={"type": "string", "enum": LABELS})
        return [Question(review.id, review.text, schema=schema) for review in inputs]

    def right_replies(self, question: Question, gold: str) -> list[Any]:
        return [{"label": gold}]

    def parse(self, question: Question, reply: Any) -> float:
        if reply["label"] not in LABELS:
            raise ValueError("the label is neither negative nor positive")
        return 0.9 if reply["label"] == "positive" else 0.1  # a reply has no probability

    def answer(self, record: Review, parts: Sequence[Answered]) -> float:
        return 0.5 if parts[0].fault else float(parts[0].value)


class PromptedLm(Prompts, Prompted[Review, float, str]):
    pass


class TunedLm(Prompts, FineTuned[Review, float, str]):
    pass
