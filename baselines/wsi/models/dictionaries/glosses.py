"""A word's dictionary senses, each with its definition and with examples that are split at the word."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from baselines.wsi.contexts import Context, Passage, has_target, passage


class Gloss(NamedTuple):
    definition: str
    examples: list[Passage]


Glosses = Mapping[str, Gloss]  # a word's senses, by label


def example_of(word: str, text: str) -> list[Passage]:
    """Split an example at its word. One that lacks the word is of no use, and gives an empty list."""
    context = Context("", word, text)
    return [passage(context)] if has_target(context) else []


def from_json(stored: Mapping[str, Mapping[str, Sequence[Any]]]) -> dict[str, Glosses]:
    return {
        word: {label: Gloss(text, [Passage(*e) for e in examples]) for label, (text, examples) in own.items()}
        for word, own in stored.items()
    }
