"""What each system is sent, and where its reply has the spans."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from baselines.core.errors import unknown
from baselines.core.files.offsets import Width, code_points, utf16_units
from baselines.core.files.tokenizer import tokenize
from baselines.ner.formats.corpora import BLANKS, QUOTES
from baselines.ner.spans import Span, flatten, to_character_spans
from baselines.ner.systems.alignment import find_tokens, innermost, tagged_spans

SECTION_TOKENS, SECTIONS_PER_REQUEST = 256, 64  # as Naeval sends a text to DeepPavlov
OUR_TYPES = {"PER": "PER", "LOC": "LOC", "ORG": "ORG"}
PULLENTI_TYPES = {"PERSON": "PER", "GEO": "LOC", "STREET": "LOC", "ADDRESS": "LOC", "ORGANIZATION": "ORG"}
TEXTERRA_TYPES = {
    "PERSON": "PER",
    **{f"GPE_{kind}": "LOC" for kind in ("COUNTRY", "STATE_PROVINCE", "CITY", "OTHER")},
    **{f"LOCATION_{kind}": "LOC" for kind in ("REGION", "CONTINENT", "RIVER", "LAKE_SEA_OCEAN", "OTHER")},
    **{f"ORGANIZATION_{kind}": "ORG" for kind in ("POLITICAL", "CORPORATION", "EDUCATIONAL", "OTHER")},
}


@dataclass(frozen=True)
class System:
    name: str
    read: Callable[[Any, str], Iterable[Span]]  # from a parsed reply and its text; raises if it is malformed
    example: str  # of a reply
    # The JSON bodies to post for a text, whose replies are lists if there are several. None posts the text.
    requests: Callable[[str], Sequence[object]] | None = None
    path: str = "/"
    xml_root: str = ""  # if it replies in XML
    types: Mapping[str, str] = field(default_factory=OUR_TYPES.copy)  # others are left out
    widths: Sequence[Width] = ()  # the ways in which it may count offsets, the likeliest first
    unnest: Callable[[Sequence[Span]], Sequence[Span]] = list  # while every type is still there
    trimmed: str = ""  # the characters to take off either end of a span


def _pullenti(reply: Any, text: str) -> Iterator[Span]:
    types = {referent.attrib["id"]: referent.attrib["type"] for referent in reply.findall("referent")}
    matches = [match.attrib for match in reply.findall("match")]
    for match in sorted(matches, key=lambda match: "parent" in match):
        yield Span(int(match["start"]), int(match["stop"]), types.get(match["referent"], "MISSING"))


def _tomita(reply: Any, text: str) -> Iterator[Span]:
    for fact in reply.findall("facts/Person"):
        yield Span(start := int(fact.attrib["pos"]), start + int(fact.attrib["len"]), fact.tag)


def _texterra(reply: Any, text: str) -> Iterator[Span]:
    for entity in _listed(_document(reply, text)["annotations"].get("named-entity", [])):
        yield Span(entity["start"], entity["end"], entity["value"]["tag"])


def _mitie(reply: Any, text: str) -> Iterable[Span]:
    tokens, entities = map(_listed, _listed(reply))
    spans = [Span(*entity[:3]) for entity in entities]
    if wrong := [span for span in spans if not 0 <= span.start < span.stop <= len(tokens)]:
        raise ValueError(f"the span {list(wrong[0])} is empty or outside its {len(tokens)} tokens")
    return to_character_spans(spans, find_tokens(tokens, text))


def _deeppavlov(reply: Any, text: str) -> Iterator[Span]:
    """The tokens of all sections are found in one search, so a saved reply may have been cut in any way."""
    sections = [list(map(_listed, section)) for section in _listed(reply)]
    found = iter(find_tokens((token for tokens, _ in sections for token in tokens), text))
    for tokens, tags in sections:
        yield from tagged_spans(tags, [next(found) for _ in tokens])


def _spacy(reply: Any, text: str) -> Iterator[Span]:
    for entity in _listed(_document([reply], text)["ents"]):  # `Doc.to_json` has the text, and says `end`
        yield Span(entity["start"], entity["end" if "end" in entity else "stop"], entity["label"])


def _stanza(reply: Any, text: str) -> Iterator[Span]:
    for entity in _listed(reply["entities"]):
        found = text[entity["start_char"] : entity["end_char"]] if "text" in entity else ""
        if found.split() != entity.get("text", "").split():  # as when several documents were sent as one
            raise ValueError(f"it has the entity {entity['text']!r} where the text has {found!r}")
        yield Span(entity["start_char"], entity["end_char"], entity["type"])


def _natasha(reply: Any, text: str) -> Iterator[Span]:
    for match in _listed(reply):
        start, stop = match["span"]
        yield Span(start, stop, match["type"])


def _slovnet(reply: Any, text: str) -> Iterator[Span]:
    for span in _listed(_document(reply, text)["spans"]):
        yield Span(span["start"], span["stop"], span["type"])


def _listed(value: Any) -> list[Any]:
    """An empty object or string would otherwise pass for a reply with no entities."""
    if not isinstance(value, list):
        raise TypeError
    return value


def _document(reply: Any, text: str) -> Any:
    if len(_listed(reply)) != 1:
        raise ValueError(f"it has {len(reply)} documents, not one")
    if reply[0].get("text", text) != text:
        raise ValueError("its text differs from the document's, so its offsets may point elsewhere")
    return reply[0]


def _in_sections(text: str) -> list[object]:
    parts = _groups(tokenize(text), SECTION_TOKENS)
    sections = [text[tokens[0][0] : tokens[-1][1]] for tokens in parts]
    return [{"context": batch} for batch in _groups(sections, SECTIONS_PER_REQUEST)]


def _groups(items: list[Any], size: int) -> list[list[Any]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def _without_emoji(character: str) -> int:
    """PullEnti's Python wrapper deletes them before it counts."""
    return int(character <= "\uffff")


SYSTEMS = (
    System(
        "pullenti",
        _pullenti,
        '<result><referent id="7" type="PERSON"/><match id="1" referent="7" start="0" stop="4"/></result>',
        xml_root="result",
        types=PULLENTI_TYPES,
        widths=(utf16_units, code_points, _without_emoji),
        unnest=innermost,
        trimmed=f"{QUOTES}()-{BLANKS}",
    ),
    System(
        "tomita",
        _tomita,
        '<document><facts><Person pos="0" len="4"/></facts></document>',
        xml_root="document",
        types={"Person": "PER"},
        widths=(code_points, utf16_units),
    ),
    System(
        "texterra",
        _texterra,
        '[{"annotations": {"named-entity": [{"start": 0, "end": 4, "value": {"tag": "PERSON"}}]}}]',
        requests=lambda text: [[{"text": text}]],
        path="/texterra/nlp?targetType=named-entity&language=ru",
        types=TEXTERRA_TYPES,
        widths=(utf16_units, code_points),
    ),
    System(
        "mitie",
        _mitie,
        '[["Анна", "спит"], [[0, 1, "PERS", 0.9]]]',
        types={"PERS": "PER", "LOC": "LOC", "ORG": "ORG"},
        trimmed=f"{QUOTES}.{BLANKS}",
    ),
    System("deeppavlov", _deeppavlov, '[[["Анна", "спит"], ["B-PER", "O"]]]', _in_sections, path="/ner"),
    System("spacy", _spacy, '{"ents": [{"start": 0, "stop": 4, "label": "PER"}]}', lambda text: [text]),
    System(
        "stanza",
        _stanza,
        '{"entities": [{"start_char": 0, "end_char": 4, "type": "PER"}]}',
        requests=lambda text: [text],
    ),
    System(
        "natasha",
        _natasha,
        '[{"type": "Name", "span": [0, 4]}]',
        types={"Name": "PER", "Location": "LOC", "Organisation": "ORG"},
        unnest=flatten,
    ),
    System(
        "slovnet", _slovnet, '[{"spans": [{"start": 0, "stop": 4, "type": "PER"}]}]', lambda text: [[text]]
    ),
)


def find_system(key: str, name: str) -> System:
    """`key` is the setting that gave the name."""
    by_name = {system.name: system for system in SYSTEMS}
    if str(name).lower() not in by_name:
        raise unknown(key, name, by_name)
    return by_name[name.lower()]
