"""Records of tokens and tags, as the datasets library holds them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from baselines.core.errors import UserError
from baselines.core.records import Record
from baselines.ner import bio
from baselines.ner.formats.columns import LAYER_NAME, NUMBERS_ADVICE, TAG_NAMES, choose_tags, other_layers
from baselines.ner.formats.entries import Entry, Role, ids_in
from baselines.ner.formats.tools import wikiann
from baselines.ner.spans import Bounds

TOKEN_KEYS = ("tokens", "words")


class Spelling:
    """How a file writes its tokens and tags. Its records are read again only if one of them is unusual."""

    def __init__(
        self, records: Callable[[], Iterable[Record]], role: Role, labels: Sequence[str] = ()
    ) -> None:
        self._records = records
        self.read_tag = bio.tag_reader(self._written_tags(role), labels)

    def read_words(self, words: list[str]) -> list[str]:
        is_prefixed = words and wikiann.PREFIX.match(words[0]) and self._has_prefixes
        return list(map(wikiann.without_prefix, words)) if is_prefixed else words

    @cached_property
    def _has_prefixes(self) -> bool:
        lists = (words for words in map(_words, self._records()) if isinstance(words, list))
        return wikiann.has_prefixes(list(map(str, words)) for words in lists)

    def _written_tags(self, role: Role) -> Iterator[str]:
        for record in self._records():
            key = tags_key(record, role)
            for layer in (key, *other_layers(_tag_keys(record), key)):
                yield from map(_written, record.get(layer, ()))


def has_tokens(record: Record, role: Role, spans_key: str) -> bool:
    """Tell whether the tokens are needed. A record's own text, and its own spans, stay as they are."""
    if _words(record) is None or "text" not in record:
        return _words(record) is not None
    if role == "inputs" or spans_key.startswith("pred"):
        return False
    if role == "predictions" and any(key.startswith("pred") for key in _tag_keys(record)):
        return True
    return "spans" not in record and (bool(_tag_keys(record)) or not spans_key)


def tags_key(record: Record, role: Role) -> str:
    """Give nothing if the tags are missing or ambiguous. Reading the record will name that fault."""
    try:
        return choose_tags(_tag_keys(record), role, "") or ""
    except UserError:
        return ""


def entry_of(record: Record, where: str, role: Role, spelling: Spelling) -> Entry:
    try:
        text, spans = _text_and_spans(record, where, role, spelling)
    except UserError as error:
        return Entry(where, ids=ids_in(record), fault=error)
    return Entry(where, text, spans, ids_in(record), "text" if "text" in record else "tokens")


def _words(record: Record) -> Any:
    """A number under such a name is a count of words."""
    given = (record[key] for key in TOKEN_KEYS if key in record)
    return next((value for value in given if value != "" and not _written(value).isdigit()), None)


def _text_and_spans(record: Record, where: str, role: Role, spelling: Spelling) -> tuple[object, object]:
    words = _words(record)
    if isinstance(words, list):  # Prodigy gives an object for each
        words = [word.get("text") if isinstance(word, dict) else word for word in words]
    if not (isinstance(words, list) and all(isinstance(word, str) and word for word in words)):
        raise UserError(
            f'{where}: cannot read the tokens. Write them like ["Чехов", "жил"], with none empty.'
        )
    words = words if "text" in record else spelling.read_words(words)
    text = record.get("text", " ".join(words))
    if role == "inputs" or not isinstance(text, str):
        return text, None
    if "spans" in record and "text" not in record:
        raise UserError(f'{where}: "spans" count characters, so they need the "text". Add it, or give tags.')
    key = choose_tags(keys := _tag_keys(record), role, where)
    layers = [
        _tags(record.get(k), len(words), where, spelling) for k in (key or "", *other_layers(keys, key))
    ]
    places = _places(words, text, where)
    return text, [list(span) for tags in layers for span in bio.tags_to_spans(tags, places)]


def _tag_keys(record: Record) -> list[str]:
    lists = {
        key: value
        for key, value in record.items()
        if isinstance(value, list)
        and key not in TOKEN_KEYS
        and not any(isinstance(v, list | dict) for v in value)
    }
    tagged = [
        key for key, value in lists.items() if value and all(map(_is_tag, value)) and "chunk" not in key
    ]
    named = [key for key in lists if key in TAG_NAMES or key.startswith("pred") or _names_layer(key)]
    return [key for key in dict.fromkeys(named + tagged) if lists[key] or not _words(record)]


def _names_layer(key: str) -> bool:
    return bool(LAYER_NAME.fullmatch(key)) and key.endswith("tags")


def _tags(given: Any, count: int, where: str, spelling: Spelling) -> list[str]:
    if given is None or len(given) != count:
        raise UserError(f'{where}: there are not {count} tags. Give one for each token, under "ner_tags".')
    tags = [spelling.read_tag(_written(value)) for value in given]
    if None in tags:
        raise UserError(
            f"{where}: {given[tags.index(None)]!r} is not a tag. Write O, or a type with its prefix, as in "
            f"B-PER. {NUMBERS_ADVICE}"
        )
    return list(filter(None, tags))


def _written(value: object) -> str:
    if isinstance(value, str):
        return value
    return str(value).removesuffix(".0") if type(value) in (int, float) else ""


def _is_tag(value: object) -> bool:
    return isinstance(value, str) and bool(bio.TAG.fullmatch(value))


def _places(words: Sequence[str], text: str, where: str) -> list[Bounds]:
    places, done = [], 0
    for word in words:
        if (start := text.find(word, done)) < 0:
            raise UserError(
                f'{where}: the "text" lacks the token {word[:40]!r}. Fix either, or leave "text" out.'
            )
        places.append((start, done := start + len(word)))
    return places
