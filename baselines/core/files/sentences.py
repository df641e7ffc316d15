"""Text that is already cut into sentences or tokens, as a segmenter's answer or in its file of rows."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from baselines.core.errors import UserError
from baselines.core.files.cells import as_list, as_text, unguarded
from baselines.core.files.matching import squeezed
from baselines.core.files.offsets import Bounds

SENTENCES, TOKENS = "sentences", "tokens"  # the columns or keys
EXAMPLE = '"tokens": [["Да", "."], ["Нет"]], or "sentences": ["Да.", "Нет"]'

Written = str | list[str]  # a sentence's text, or its tokens


class Segment(NamedTuple):
    """Where a sentence lies in its text. It may come without tokens."""

    start: int
    stop: int
    tokens: Sequence[Bounds] = ()


class SentenceText(str):
    """A sentence that a loaded model is given in place of a text."""

    offset: int  # in the text that it was cut from
    segments: Sequence[Segment]  # one, unless it is blank


def with_sentences(given: Any) -> Any:
    """Make a text of a segmenter's sentence, and of each sentence or list of tokens in a list."""
    if _is_sentence(given):
        return _sentence_text(given.text, [token.text for token in given.tokens], given.start)
    if not isinstance(given, list | tuple | Iterator):
        return given
    return [with_sentences(item) if _is_sentence(item) else _from_tokens(item) for item in given]


def are_sentences(given: object) -> bool:
    """Tell whether this is a segmenter's answer for one text."""
    return isinstance(given, list) and bool(given) and all(map(_is_sentence, given))


def _is_sentence(given: object) -> bool:
    return all(hasattr(given, name) for name in ("start", "text", "tokens"))


def _from_tokens(item: object) -> object:
    if not isinstance(item, list | tuple) or are_sentences(item):
        return item
    tokens: list[Any] = [getattr(token, "text", token) for token in item]
    if not all(isinstance(token, str) and squeezed(token) for token in tokens):
        raise UserError(f"{item!r:.80} is no list of tokens. Give strings, with none empty.")
    return _sentence_text(" ".join(tokens), tokens, 0)


def _sentence_text(text: str, tokens: list[str], offset: int) -> SentenceText:
    sentence = SentenceText(text)
    if (segments := _placed([tokens or text], text)) is None:
        raise UserError(f"The tokens of the sentence {text!r:.80} do not spell it. Correct either.")
    sentence.offset, sentence.segments = offset, segments
    return sentence


def segments_in(cells: Mapping[str, Any], text: str, columns: Sequence[str]) -> list[Segment] | None:
    """Give the sentences that these columns of a row cut its text into, if any does."""
    found = []
    for column in columns:
        if cells.get(column) != text and (written := _written(cells, column)):
            if (segments := _placed(written, text)) is None:
                if any(cell == text for name, cell in cells.items() if name != "text"):
                    continue  # the user named another column, which they were not made from
                raise UserError(
                    f'"{column}" must have every character of the text, in order, apart from white space. '
                    "Correct it, or remove it to have the text cut anew."
                )
            found.append(segments)
    if len({tuple(segment.stop for segment in segments) for segments in found}) > 1:
        raise UserError(f'"{TOKENS}" and "{SENTENCES}" end sentences in different places. Remove either.')
    return max(found, key=lambda segments: any(segment.tokens for segment in segments), default=None)


def joined_tokens(cells: Mapping[str, Any]) -> str:
    """Give the text of a row that has only tokens."""
    if as_list(cells.get(TOKENS), TOKENS) is None:
        raise UserError(f'there is no "text", and "{TOKENS}" is no list. Write {EXAMPLE}.')
    return "\n".join(map(" ".join, _written(cells, TOKENS)))


def _written(cells: Mapping[str, Any], column: str) -> list[Written]:
    """A flat list of tokens is one sentence. A value that is no list, such as a count, is no cut."""
    listed = as_list(cells.get(column), column) or []
    if column == TOKENS and listed and not isinstance(listed[0], list):
        listed = [listed]
    written: list[Any] = []
    for sentence in listed:
        own = sentence.get(TOKENS) or _form(sentence) if isinstance(sentence, dict) else sentence
        written.append(list(map(_form, own)) if isinstance(own, list) else own)
        parts = written[-1] if isinstance(own, list) else [own if column == SENTENCES else None]
        if not all(isinstance(part, str) for part in parts):
            raise UserError(f'"{column}" has {as_text(sentence):.80}. Write {EXAMPLE}, or remove it.')
    return written


def _form(item: object) -> object:
    return item.get("text") if isinstance(item, dict) else item


def _placed(sentences: Sequence[Written], text: str) -> list[Segment] | None:
    """Find the sentences by their characters. A CSV file's text may begin with a guard against formulas."""
    forms = [list(filter(None, map(squeezed, [s] if isinstance(s, str) else s))) for s in sentences]
    spelt = "".join(map("".join, forms))
    if spelt not in (squeezed(text), squeezed(unguarded(text))):
        return None
    filled = [offset for offset, character in enumerate(text) if squeezed(character)]
    offsets, segments = iter(filled[len(filled) - len(spelt) :]), []
    for sentence, own in zip(sentences, forms, strict=True):
        places = [list(islice(offsets, len(form))) for form in own]
        if tokens := [(place[0], place[-1] + 1) for place in places]:
            segments.append(Segment(tokens[0][0], tokens[-1][1], () if isinstance(sentence, str) else tokens))
    return segments
