"""A mention may be its own text, as in term normalisation. These checks refuse what only seems to be one."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from baselines.core.errors import UserError
from baselines.linking.formats import spelling
from baselines.linking.formats.mentions import ENTITY_KEYS, NAME_KEYS

MAX_CHARACTERS, MAX_WORDS = 200, 5
SENTENCE = re.compile(r"\s.*[.!?…][\"'»”)]?$|[。！？\t]", re.DOTALL)
ABBREVIATION = re.compile(r"\b(?:\w\.\w|Inc|Ltd|Corp|Co|Jr|Sr)\.$")
CONTEXT_KEY = re.compile(r"(?:\w+_)?(?:context|left|right)(?:_(?:context|text|left|right|before|after))?")
ANSWER_KEY = re.compile(r"(?:\w+_)?(?:id|label|name|candidates|links|url|prediction)|pred\w*")


def require_term(text: str, row: Mapping[str, Any], where: str) -> None:
    """A text with no marked mention must not be a sentence, or hold what another cell names."""
    term = text.strip()
    is_long = len(term) > MAX_CHARACTERS or len(term.split()) > MAX_WORDS
    if is_long or SENTENCE.search(ABBREVIATION.sub("", term)):
        raise UserError(
            f"{where}: no mentions are marked in {term[:40]!r}. Name an NER run that finds them, with "
            'mentions=runs/ner. Or give them: in a table\'s column "mention", or in Python as '
            "mentions=[name, ...] or mentions=[(start, stop), ...]. A long term is its own mention."
        )
    for key, cell in _other_cells(row, term):
        if key != "id" and len(cell) > 1 and not cell.isdigit() and spelling.as_words(cell, term):
            raise UserError(
                f'{where}: no mention is marked, but the text has {cell!r} of the column "{key}". Name '
                'the column of the mentions "mention". To link each text whole, name its column "term".'
            )


def require_no_context(mention: str, row: Mapping[str, Any], where: str) -> None:
    """A row with no text must not have its context under a name that we do not know."""
    for key, cell in _other_cells(row, mention):
        if CONTEXT_KEY.fullmatch(key):
            fix = 'Put the mention with both sides of its context in "text", or in what text_column= names.'
        elif key in ENTITY_KEYS or ANSWER_KEY.fullmatch(key) or not spelling.as_words(mention, cell):
            continue
        else:
            own = next(name for name in NAME_KEYS if name in row)
            fix = f"Name it with text_column={key}. To link with no context, give text_column={own}."
        raise UserError(f'{where}: there is no "text", but "{key}" seems to hold the context. {fix}')


def _other_cells(row: Mapping[str, Any], own: str) -> Iterator[tuple[str, str]]:
    cells = ((key, value.strip()) for key, value in row.items() if isinstance(value, str))
    return ((key, cell) for key, cell in cells if cell.casefold() not in ("", own.strip().casefold()))
