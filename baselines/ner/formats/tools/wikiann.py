"""WikiANN: a language code before every token, and on the Hub a list of names under `spans`."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice

from baselines.core.records import Record

PREFIX = re.compile(r"[a-z]{2,3}(-[a-z]+)*:(?=.)")
TOP_SENTENCES = 500


def has_prefixes(sentences: Iterable[Sequence[str]]) -> bool:
    """Tell whether all tokens of each sentence start with one code, such as ru:. Files get joined."""
    top = [[_prefix(word) for word in words] for words in islice(sentences, TOP_SENTENCES)]
    return sum(map(len, top)) > 1 and all(all(own) and len(set(own)) <= 1 for own in top)


def without_prefix(word: str) -> str:
    return word.removeprefix(_prefix(word))


def standard(record: Record) -> Record:
    """Its `spans`, such as ["PER: Чехов"], only repeat the tags."""
    spans = record.get("spans")
    are_names = isinstance(spans, list) and all(isinstance(span, str) for span in spans)
    if are_names and "tokens" in record and (spans or "langs" in record):
        return {key: value for key, value in record.items() if key != "spans"}
    return record


def _prefix(word: str) -> str:
    return match[0] if (match := PREFIX.match(word)) else ""
