"""The three questions that workers answer about a rewrite, and how files spell the answers."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from baselines.core.errors import UserError
from baselines.core.settings import as_list

GOOD = 0  # answers are numbered from the best
SPELLINGS = {
    "true": ("yes", "1", "да", "истина"),  # a Russian spreadsheet saves TRUE as ИСТИНА
    "false": ("no", "0", "нет", "ложь"),
}


@dataclass(frozen=True)
class Question:
    name: str
    factor: str  # the automatic score that answers the same question
    fields: tuple[str, ...]  # what a file may call it
    answers: tuple[tuple[str, ...], ...]  # the spellings of each, from the best answer to the worst
    is_users_scale: bool = False

    @property
    def labels(self) -> list[str]:
        return [spellings[0] for spellings in self.answers]

    @cached_property
    def _numbers(self) -> dict[str, int]:
        """An answer's own name comes before another's spelling."""
        spelled = {text: number for number, spellings in enumerate(self.answers) for text in spellings}
        return spelled | {label: number for number, label in enumerate(self.labels)}

    def number_of(self, cell: str, where: str) -> int:
        if (number := self._numbers.get(_plain_answer(cell))) is None:
            raise UserError(
                f"{where}: {cell[:40]!r} is not an answer on {self.name}. Use {' or '.join(self.labels)}, or "
                f"list your own answers from the best to the worst, as in 'answers.{self.name}=[good,bad]'."
            )
        return number

    def with_answers(self, setting: object) -> Self:
        if setting is None:
            return self
        labels = list(
            map(_plain_answer, as_list(setting.strip("[]") if isinstance(setting, str) else setting))
        )
        if len(labels) < 2 or len(set(labels)) < len(labels):
            raise UserError(
                f"answers.{self.name} is {setting!r}. List two or more different answers, from the best to "
                f"the worst, as in 'answers.{self.name}=[good,bad]'."
            )
        return replace(self, answers=tuple(map(_spelled, labels)), is_users_scale=True)


def plain_id(cell: str) -> str:
    """pandas saves 7 as 7.0 in a column that has empty cells, and a spreadsheet may save 1200 as 1 200."""
    if re.fullmatch(r"\d{1,3}(\s\d{3})+", cell):
        return "".join(cell.split())
    return re.sub(r"^(\d+)[.,]0$", r"\1", cell.strip())


def _plain_answer(cell: str) -> str:
    return re.sub(r"[\s_-]+(?=\D)", " ", plain_id(cell).casefold()).replace(",", ".")


def _spelled(label: str, *more: str) -> tuple[str, ...]:
    return label, *SPELLINGS.get(label, ()), *more


QUESTIONS = (
    Question(
        "toxicity",
        "sta",
        ("toxic", "is_toxic", "toxicity"),
        (_spelled("false", "neutral", "polite", "non toxic", "not toxic"), _spelled("true", "toxic")),
    ),
    Question(
        "meaning",
        "sim",
        ("is_match", "match", "meaning"),
        (_spelled("true", "same"), _spelled("false", "different")),
    ),
    Question(
        "fluency",
        "fl",
        ("fluent", "is_fluent", "fluency"),
        (("fluent", *_spelled("true")), ("partly", "0.5"), ("no", *_spelled("false"))),
    ),
)
