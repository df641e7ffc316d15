"""A JSON record, or a table's row, that holds a document: a text with spans, or tokens with tags."""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from baselines.core.errors import OnError, UserError, fail
from baselines.core.files.cells import as_list, as_text, unguarded
from baselines.core.files.columns import PREDICTION, Row, with_ids
from baselines.core.files.source import Source
from baselines.ner import bio
from baselines.ner.formats.raw import RawDocument, RawSpan, Request
from baselines.ner.formats.roles import with_layers
from baselines.ner.formats.tools import prodigy, spacy_docs, wikiann
from baselines.ner.spans import Bounds

EXAMPLE = '{"start": 0, "stop": 6, "type": "LOC"}'
# The keys of a span's start, stop and type. Where spaCy has `start_char`, its `start` counts tokens.
SPAN_KEYS = (
    ("start_char", "start", "start_offset", "begin"),
    ("end_char", "stop", "end", "end_offset"),
    ("type", "label", "labels", "entity_group", "tag"),
)
UNKNOWN = re.compile(r"\[UNK\]|<unk>|\ufffd")
WHOLE_NUMBER = re.compile(r"\s*(-?[0-9]{1,18})(\.0*)?\s*")


class RecordReader:
    """Reads the records of one file. They are gone through again only if a token or a tag is unusual."""

    def __init__(self, path: Path, request: Request, rows: Callable[[OnError], Iterable[Row]]) -> None:
        self._path, self._role, self._on_error, self._rows = path, request.role, request.on_error, rows
        self._named = Source.of(path).columns
        self._numbered = [
            role for role in ("text", request.role or "") if self._named.get(role, "").isdecimal()
        ]
        self._read_tag = bio.tag_reader(self._written_tags(), request.labels)

    def __iter__(self) -> Iterator[RawDocument]:
        if self._role != PREDICTION:
            yield from (self._read(row, id) for id, row in with_ids(partial(self._rows, fail), self._path))
            return
        for row in self._rows(self._on_error):
            try:
                yield self._read(row, row.id)
            except UserError as error:
                self._on_error(error)

    def _read(self, row: Row, id: str | None) -> RawDocument:
        columns, accepted = self._columns(row), prodigy.is_accepted(row.cells)
        try:
            content = self._content(row, columns)
        except UserError as error:
            content = {"fault": error}
        column = " ".join(columns)
        return RawDocument(
            row.where, id=id, other_ids=row.other_ids, column=column, is_labelled=accepted, row=row, **content
        )

    def _content(self, row: Row, columns: Sequence[str]) -> dict[str, Any]:
        if wrong := [role for role in self._numbered if row.columns.get(role) != self._named[role]]:
            raise UserError(
                f"{row.where}: only CoNLL's columns have numbers. Give columns.{wrong[0]}= a name."
            )
        text, listed = self._text(row), self._listed(row, columns) if self._role else []
        # Tags are strings or numbers, and spans are lists or objects.
        are_tags = not isinstance(listed[0], list | dict) if listed else "tag" in "".join(columns[:1])
        words = self._words(row, text) if are_tags or text is None else None
        content: dict[str, Any] = {"text": text, "kind": "text" if row.is_json else "cell"}
        if self._role == PREDICTION and listed and all(names := list(map(_name, listed))):
            return content | {"names": names}
        if text is None and words is not None:
            content = {"text": " ".join(words), "kind": "tokens"}
            if listed and not are_tags:
                raise UserError(f'{row.where}: spans count characters, so they need the "text". Add it.')
        if not are_tags or (words is None and not listed):
            return content | {"spans": parse_spans(listed, row.where)}
        layers = [self._tags(tags, words, row.where) for tags in _layers(row, columns)]
        if words is None and self._role != PREDICTION:
            raise UserError(f'{row.where}: {listed[0]!r} is not a span. If it is a tag, add the "tokens".')
        if words is None:
            return content | {"tags": layers}
        places = _places(words, content["text"], row.where)
        return content | {"spans": [RawSpan(*s) for tags in layers for s in bio.tags_to_spans(tags, places)]}

    def _columns(self, row: Row) -> list[str]:
        if not self._role:
            return []
        chosen = wikiann.tags_for_spans(row.columns.get(self._role), row.cells)
        if chosen == "spans" or (self._role == PREDICTION and PREDICTION in self._named):
            return [chosen] if chosen else []
        return with_layers(chosen, row.cells)

    def _text(self, row: Row) -> str | None:
        """Beside tokens or a prediction's id, a `sentence` or a `comment` may be anything else."""
        is_certain = row.columns.get("text") == "text" or "text" in self._named
        is_spare = not is_certain and (row.listed("token") or (self._role == PREDICTION and row.has("id")))
        if is_spare or not row.has("text") or (row.is_json and not isinstance(row.get("text"), str)):
            return None
        is_guarded = self._role == PREDICTION and not row.is_json
        return unguarded(row.text("text")) if is_guarded else row.text("text")

    def _listed(self, row: Row, columns: Sequence[str]) -> list[Any]:
        if not columns and self._role not in self._named:
            if prodigy.omits_spans(row.cells) or spacy_docs.omits_ents(row.cells):
                return []
        elif columns and isinstance(groups := row.cells[columns[0]], dict):
            if (spans := spacy_docs.grouped_spans(groups, row.cells)) is not None:
                return spans
        elif columns and (listed := _list_in(row, columns[0])) is not None:
            return listed
        name = columns[0] if columns else self._named.get(str(self._role), "spans")
        raise UserError(
            f'{row.where}: no "{name}" list. Write [{EXAMPLE}], or [] if there are no entities. '
            f"If the spans or tags are elsewhere, name their column with columns.{self._role}=."
        )

    def _words(self, row: Row, text: str | None) -> list[str] | None:
        if (words := _tokens(row)) is None:
            return None
        if not all(isinstance(word, str) and word for word in words):
            raise UserError(
                f'{row.where}: cannot read the tokens. Write them like ["Чехов", "жил"], with none empty.'
            )
        is_prefixed = text is None and words and wikiann.PREFIX.match(words[0]) and self._has_prefixes
        return list(map(wikiann.without_prefix, words)) if is_prefixed else words

    def _tags(self, given: Sequence[object], words: Sequence[str] | None, where: str) -> list[str]:
        if words is not None and len(given) != len(words):
            raise UserError(f"{where}: {len(given)} tags for {len(words)} tokens. Give one for each token.")
        tags = [self._read_tag(as_text(value)) for value in given]
        if None in tags:
            raise UserError(
                f"{where}: {given[tags.index(None)]!r} is not a tag. Write O, or a type with its prefix, as "
                f"in B-PER. {bio.NUMBERS_ADVICE}"
            )
        return list(filter(None, tags))

    @cached_property
    def _has_prefixes(self) -> bool:
        return wikiann.has_prefixes(list(map(str, _tokens(row) or ())) for row in self._rows(_ignore))

    def _written_tags(self) -> Iterator[str]:
        for row in self._rows(_ignore):
            with suppress(UserError):
                yield from (as_text(tag) for tags in _layers(row, self._columns(row)) for tag in tags)


def _ignore(error: UserError) -> None:
    """The first reading of the file names its faults."""


def _list_in(row: Row, column: str) -> list[Any] | None:
    """In a table, an empty cell is a document with no entities."""
    if row.is_json and isinstance(value := row.cells[column], list):
        return value
    is_empty = not row.is_json and not as_text(row.cells[column]).strip()
    return [] if is_empty else as_list(row.cells[column], row.where)


def _layers(row: Row, columns: Sequence[str]) -> list[list[Any]]:
    return [tags for column in columns if (tags := _list_in(row, column)) is not None]


def _tokens(row: Row) -> list[Any] | None:
    """Prodigy gives an object for each. A number under such a name is a count."""
    words = row.listed("token") if row.has("token") else None
    return words and [word.get("text") if isinstance(word, dict) else word for word in words]


def _places(words: Sequence[str], text: str, where: str) -> list[Bounds]:
    places, done = [], 0
    for word in words:
        if (start := text.find(word, done)) < 0:
            raise UserError(
                f'{where}: the "text" lacks the token {word[:40]!r}. Fix either, or leave "text" out.'
            )
        places.append((start, done := start + len(word)))
    return places


def parse_spans(listed: Iterable[object], where: str) -> list[RawSpan]:
    accepted = (value for value in listed if not isinstance(value, dict) or prodigy.is_accepted(value))
    return [span for value in accepted for span in _parse(value, where)]


def _parse(value: Any, where: str) -> list[RawSpan]:
    """Label Studio gives a list of types, so one value may stand for several spans."""
    fields, quote, score = value, None, None
    if isinstance(value, dict):
        fields = [_first(value, keys) for keys in SPAN_KEYS]
        quote, score = value.get("text") or _pipeline_word(value), value.get("score")
    if isinstance(fields, list) and len(fields) == 3:
        start, stop = _offset(fields[0]), _offset(fields[1])
        types = fields[2] if isinstance(fields[2], list) else [fields[2]]
        if (
            start is not None
            and stop is not None
            and types
            and all(isinstance(type, str) and type.strip() for type in types)
        ):
            quote = quote if isinstance(quote, str) and quote.strip() else ""
            score = score if isinstance(score, float) and math.isfinite(score) else None
            return [RawSpan(start, stop, type.strip(), quote, score) for type in types]
    shown = json.dumps(value, ensure_ascii=False, default=str)
    raise UserError(f"{where}: {shown} is not a span. Write it like {EXAMPLE}.")


def _name(value: object) -> tuple[str, str] | None:
    """Give the text and the type of an entity that has no offsets."""
    if not isinstance(value, dict) or not prodigy.is_accepted(value):
        return None
    (start, stop, type), name = (_first(value, keys) for keys in SPAN_KEYS), value.get("text")
    has_both = isinstance(name, str) and isinstance(type, str) and type.strip()
    return (str(name), type.strip()) if has_both and start is None and stop is None else None


def _first(value: dict[str, Any], keys: Sequence[str]) -> Any:
    for key in keys:
        if value.get(key) is not None:
            return value[key]
    return None


def _offset(value: object) -> int | None:
    if type(value) is int:
        return value
    return int(number[1]) if (number := WHOLE_NUMBER.fullmatch(str(value))) else None


def _pipeline_word(value: dict[str, Any]) -> str:
    """The transformers pipeline decodes a span's subwords, which loses the characters that it lacks."""
    word = value.get("word") if "entity_group" in value else None
    return word.removeprefix("##") if isinstance(word, str) and not UNKNOWN.search(word) else ""
