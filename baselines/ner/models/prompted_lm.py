"""The prompt that asks a language model for names and types. It cannot count offsets, so we find them."""

import logging
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any

from baselines.core.errors import UserError, some
from baselines.core.files.sentenizer import sentenize
from baselines.core.interfaces import Examples
from baselines.core.settings import Range, Role, as_list
from baselines.engine.language.prompted import Prompted
from baselines.engine.language.prompting import Answered, Prompting, Question, json_object
from baselines.engine.language.tuned import FineTuned
from baselines.ner.formats.names import find_names
from baselines.ner.spans import Document, Span, Spans, flatten, type_key

TEMPLATE = """\
{% if first %}
List the named entities of each text, in order. Copy each name exactly as it is written there. The types are:
{% for type, description in types.items() %}
- {{ type }}{{ ": " ~ description if description }}
{% endfor %}
Reply with JSON alone, as in {"entities": [{"text": "...", "type": "..."}]}, or with {"entities": []}.

{% endif %}
Text: {{ text }}"""

log = logging.getLogger(__name__)


class Prompts(Prompting[Document, Spans, Spans]):
    template = TEMPLATE

    def __init__(
        self,
        types: Annotated[list[Any] | dict[str, str] | str | None, Role.FIXED] = None,
        piece_characters: Annotated[int, Range(20)] = 1000,
        **shared: Any,
    ) -> None:
        super().__init__(**shared)
        self._named = described_types(types)
        self._types, self._size = self._named, piece_characters
        if not types:
            self.takes_examples = self.learns_from_gold = True

    def prepare(self, train: Examples[Document, Spans]) -> None:
        found = sorted({span.type for spans in train.gold.values() for span in spans})
        self._types = self._named or dict.fromkeys(found, "") or self._types
        if not self._types:
            raise UserError(
                "No examples give the types to find. Name them, as in 'baseline.types=[PER,LOC]'."
            )
        labelled = set(map(type_key, found))
        if train.gold and (lacking := [type for type in self._types if type_key(type) not in labelled]):
            if self.needs_training:
                raise UserError(f"The training data has no {some(lacking)}. Leave baseline.types out.")
            log.info("The training data has no %s, so it gives no examples.", some(lacking))
            train = Examples(train.inputs)
        super().prepare(train)

    def shared_fields(self, question: Question) -> dict[str, Any]:
        return {"types": self._types}

    def questions(self, inputs: Sequence[Document]) -> Iterable[Question]:
        return (own for d in inputs for own in self._about(d.id, d.text, 0, self._size))

    def split(self, question: Question) -> list[Question]:
        return list(self._about(question.id, question.text, question.about, len(question.text) * 2 // 3))

    def _about(self, id: str, text: str, offset: int, size: int) -> Iterator[Question]:
        entity = json_object(text={"type": "string"}, type={"type": "string", "enum": list(self._types)})
        schema = json_object(entities={"type": "array", "items": entity})
        for start, stop in pairwise(_cuts(text, max(size, 1))):
            if piece := text[start:stop].strip():
                at = offset + text.index(piece, start)
                yield Question(id, piece, schema=schema, max_tokens=64 + len(piece.encode()), about=at)

    def right_replies(self, question: Question, gold: Spans) -> Iterator[Any]:
        text, at, types = question.text, question.about, self._by_key()
        own = flatten(
            s for s in gold if at <= s.start and s.stop <= at + len(text) and type_key(s.type) in types
        )
        yield {"entities": [{"text": text[a - at : b - at], "type": types[type_key(t)]} for a, b, t in own]}

    def parse(self, question: Question, reply: Any) -> Spans:
        if not isinstance(entities := reply["entities"], list):
            raise ValueError('"entities" is not a list')
        types, listed = self._by_key(), [(e["text"].strip(), type_key(e["type"].strip())) for e in entities]
        names = [(name, types[key]) for name, key in listed if key in types]
        if listed and not names:
            raise ValueError(f"it has none of the types {', '.join(self._types)}")
        spans, absent = find_names(question.text, names)
        self.usage["dropped_names"] += len(listed) - len(names) + len(absent)
        return tuple(Span(question.about + start, question.about + stop, type) for start, stop, type in spans)

    def answer(self, record: Document, parts: Sequence[Answered]) -> Spans:
        return tuple(span for part in parts for span in part.value or ())

    def _by_key(self) -> dict[str, str]:
        return {type_key(type): type for type in self._types}

    def stored(self) -> dict[str, Any]:
        return super().stored() | {"types": self._types}

    def restore(self, stored: Mapping[str, Any], folder: Path) -> None:
        super().restore(stored, folder)
        self._types = self._named or stored["types"]


def described_types(types: Any) -> dict[str, str]:
    """Read a mapping of types to descriptions, or a list of "PER", "PER: a person" or such mappings."""
    found: dict[str, str] = {}
    for item in [types] if isinstance(types, dict) else types if isinstance(types, list) else as_list(types):
        own = item if isinstance(item, dict) else dict([str(item).partition(":")[::2]])
        found |= {str(name).strip(): str(about or "").strip() for name, about in own.items()}
    if any(found.values()) and (stray := [name for name in found if " " in name and not found[name]]):
        raise UserError(f"baseline.types has {stray[0]!r} as a type. Quote a description that has commas.")
    return found


def _cuts(text: str, size: int) -> Iterator[int]:
    """Cut as late as possible: between sentences or lines, or else between words, or else anywhere."""
    breaks = [found.end() for found in re.finditer(r"[\n。！？]", text)]
    sentences = sorted([0, *breaks, *(s.start for s in sentenize(text) if len(text) > size)])
    start = 0
    while len(text) - start > size:
        yield start
        limit = start + size
        places = sentences[bisect_right(sentences, limit) - 1], text.rfind(" ", start, limit + 1), limit
        start = next(place for place in places if place > start)
    yield from (start, len(text))


class PromptedLm(Prompts, Prompted[Document, Spans, Spans]):
    pass


class TunedLm(Prompts, FineTuned[Document, Spans, Spans]):
    pass
