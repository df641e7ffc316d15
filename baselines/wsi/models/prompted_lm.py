"""The prompt that asks a language model to define a word in its context, or to choose among its senses."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

from baselines.core.errors import UserError
from baselines.core.files.source import Source
from baselines.core.interfaces import Examples
from baselines.core.settings import Count, File, Role
from baselines.engine.language.prompted import Prompted
from baselines.engine.language.prompting import Answered, Prompting, Question, json_object
from baselines.engine.language.tuned import FineTuned
from baselines.wsi.contexts import Context, Passage, Sense, by_word, checked_groups, passage
from baselines.wsi.models import definitions
from baselines.wsi.models.dictionaries.glosses import Glosses, from_json

TEMPLATE = """\
{% if senses %}
Which sense does the word in [[brackets]] have? Reply with JSON alone, as in {"sense": 1}.
{% for sense in senses %}
{{ loop.index }}. {{ sense }}
{% endfor %}
{% else %}
Define the word in [[brackets]] as it is used here, in a few words of the text's language. \
Reply with JSON alone, as in {"definition": "..."}.
{% endif %}
Word: {{ word }}
Text: {{ text }}"""
WORD_CHARACTERS = 12  # at most, on average: some scripts have no spaces to count words by
DEFINITION = json_object(definition={"type": "string"})


class Prompts(Prompting[Context, Sense, Sense]):
    template = TEMPLATE

    def __init__(
        self,
        dictionary: Annotated[File, Role.FIXED] = None,
        wiktionary: Annotated[bool, Role.FIXED] = False,
        context_words: Count = 30,
        max_senses: Count = 4,
        **shared: Any,
    ) -> None:
        super().__init__(**shared)
        if dictionary and wiktionary:
            raise UserError("baseline.dictionary= and baseline.wiktionary= both name the senses. Give one.")
        self._dictionary = definitions.Dictionary(Source.of(dictionary) if dictionary else None, wiktionary)
        self._words, self._max_senses = context_words, max_senses
        self._keywords: dict[str, str] = {}  # by the id of a training context

    def prepare(self, train: Examples[Context, Sense]) -> None:
        self.track = self._dictionary.track
        super().prepare(train)

    def questions(self, inputs: Sequence[Context]) -> Iterable[Question]:
        checked_groups(inputs)
        return (self._question(context.id, context.word, passage(context)) for context in inputs)

    def _question(self, id: str, word: str, found: Passage) -> Question:
        room, senses = WORD_CHARACTERS * self._words, self._senses(word)
        text = Passage(found.left[-room:], f"[[{found.target[:room]}]]", found.right[:room]).around(
            self._words
        )
        glosses = [gloss.definition or "".join(gloss.examples[0]) for gloss in senses.values()]
        choice = json_object(sense={"type": "integer", "enum": list(range(1, len(senses) + 1))})
        fields = {"word": word, "senses": glosses}
        return Question(id, text, fields, choice if senses else DEFINITION, about=list(senses))

    def _senses(self, word: str) -> Glosses:
        """The task's words are ambiguous, so a lone sense means that some are missing."""
        return senses if len(senses := self._dictionary.glosses(word)) > 1 else {}

    def solved(self, train: Examples[Context, Sense]) -> Iterator[tuple[Question, str]]:
        """The gold's labels need not be the dictionary's, so its own examples teach how to choose."""
        self._keywords = definitions.keywords(train)
        yield from super().solved(train)
        for word in sorted({context.word for context in train.inputs}):
            for number, gloss in enumerate(self._senses(word).values(), start=1):
                for example in gloss.examples if gloss.definition else ():
                    yield self._question(word, word, example), json.dumps({"sense": number})

    def right_replies(self, question: Question, gold: Sense) -> list[Any]:
        """A labelled context has no definition, so its sense's keywords stand in for one."""
        return [] if question.fields["senses"] else [{"definition": self._keywords[question.id]}]

    def parse(self, question: Question, reply: Any) -> str:
        if not question.fields["senses"]:
            if not reply["definition"].strip():
                raise ValueError("the definition is empty")
            return str(reply["definition"])
        labels = {str(number): label for number, label in enumerate(question.about, start=1)}
        if str(reply["sense"]) not in labels:
            raise ValueError(f'"sense" is not a number from 1 to {len(labels)}')
        return str(labels[str(reply["sense"])])

    def answers(self, inputs: Sequence[Context], parts: Mapping[str, Sequence[Answered]]) -> dict[str, Sense]:
        senses = {context.id: "unanswered" for context in inputs}
        for group in by_word(inputs).values():
            replies = {c.id: part.value for c in group for part in parts[c.id] if not part.fault}
            senses |= (
                replies if self._senses(group[0].word) else definitions.clusters(replies, self._max_senses)
            )
        return senses

    def stored(self) -> dict[str, Any]:
        return super().stored() | {"dictionary": self._dictionary.entries}

    def restore(self, stored: Mapping[str, Any], folder: Path) -> None:
        super().restore(stored, folder)
        self._dictionary.entries = from_json(stored["dictionary"])
        self.track = self._dictionary.track


class PromptedLm(Prompts, Prompted[Context, Sense, Sense]):
    pass


class TunedLm(Prompts, FineTuned[Context, Sense, Sense]):
    pass
