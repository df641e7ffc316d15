"""The prompt that asks a language model which of the retrieved entries a mention names."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from baselines.core.interfaces import Examples
from baselines.core.settings import Count
from baselines.engine.language.prompted import Prompted
from baselines.engine.language.prompting import Answered, Prompting, Question, json_object
from baselines.engine.language.tuned import FineTuned
from baselines.linking.models.tfidf import TfidfRanker
from baselines.linking.records import NIL, Base, Candidate, Document, Link, Links

TEMPLATE = """\
{% if first %}
Which entry does the mention in [[brackets]] name? Reply with JSON alone, as in {"entry": 1}.

{% endif %}
Text: {{ text }}
0. None of these
{% for entry in entries %}
{{ loop.index }}. {{ entry.name }}{{ ": " ~ entry.description if entry.description }}
{% endfor %}
Mention: {{ mention }}"""
MENTION_CHARACTERS = DESCRIPTION_CHARACTERS = 200
RETRIEVED = 20  # at least


class Prompts(Prompting[Document, Links, Links]):
    template = TEMPLATE

    def __init__(self, candidates: Count = 10, context_characters: Count = 300, **shared: Any) -> None:
        super().__init__(**shared)
        self._count, self._characters = candidates, context_characters
        retrieved = max(candidates, RETRIEVED)
        self._ranker = TfidfRanker(candidates=retrieved, nil_threshold=0, context_weight=2, align_words=True)

    @property
    def base(self) -> Any:
        return self._ranker.base

    def use_base(self, base: Base) -> None:
        self._ranker.use_base(base)

    def forget(self, dev: Sequence[Document]) -> None:
        self._ranker.forget(dev)

    def prepare(self, train: Examples[Document, Links]) -> None:
        self._ranker.prepare(train)
        self.revisions |= self._ranker.revisions
        super().prepare(train)

    def questions(self, inputs: Sequence[Document]) -> Iterator[Question]:
        ranked = self._ranker.predict(inputs, None)
        for document in inputs:
            for mention in document.mentions:
                found = [c for c in ranked[document.id][mention.id].candidates or () if c.entity != NIL]
                if found := found[: self._count]:
                    left, right = document.around(mention, self._characters)
                    name = document.name(mention)[:MENTION_CHARACTERS]
                    fields = {"mention": name, "entries": [self._entry(own, document) for own in found]}
                    schema = json_object(entry={"type": "integer", "enum": list(range(len(found) + 1))})
                    text = f"{left}[[{name}]]{right}"
                    yield Question(document.id, text, fields, schema, 24, about=(mention.id, found))

    def _entry(self, candidate: Candidate, document: Document) -> dict[str, str]:
        """An assertion that was taken from this very document would give its answer away."""
        names = self._ranker.names
        entry = names.entries[names.numbers[candidate.entity]]
        facts = [f"{a.predicate} {a.object}" for a in entry.assertions if a.source != document.fingerprint]
        aliases = [f"also {', '.join(entry.aliases[:3])}"] if entry.aliases else []
        description = " ".join("; ".join([*aliases, *facts]).split())[:DESCRIPTION_CHARACTERS]
        return {"name": entry.name or entry.id, "description": description}

    def right_replies(self, question: Question, gold: Links) -> Iterable[Any]:
        mention, found = question.about
        if mention in gold:
            numbers = {candidate.entity: number for number, candidate in enumerate(found, start=1)}
            yield {"entry": numbers.get(gold[mention].entity, 0)}

    def parse(self, question: Question, reply: Any) -> int:
        numbers = [str(number) for number in range(len(question.about[1]) + 1)]
        if str(reply["entry"]) not in numbers:
            raise ValueError(f'"entry" is not a number from 0 to {numbers[-1]}')
        return int(reply["entry"])

    def answer(self, record: Document, parts: Sequence[Answered]) -> Links:
        """A reply has no probability, so the chosen entry gets the whole score."""
        asked = {part.question.about[0]: (part.question.about[1], part.value or 0) for part in parts}
        links = {}
        for mention in record.mentions:
            found, number = asked.get(mention.id, ([], 0))
            others = [candidate._replace(score=0.0) for candidate in [Candidate(NIL, "", 0, 0.0), *found]]
            chosen = others.pop(number)._replace(score=1.0)
            links[mention.id] = Link(chosen.entity, (chosen, *others))
        return links

    def save(self, folder: Path) -> None:
        super().save(folder)
        self._ranker.save(folder)

    def load(self, folder: Path) -> None:
        super().load(folder)
        self._ranker.load(folder)


class PromptedLm(Prompts, Prompted[Document, Links, Links]):
    pass


class TunedLm(Prompts, FineTuned[Document, Links, Links]):
    pass
