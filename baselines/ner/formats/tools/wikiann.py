"""WikiANN: a language code before every token, and on the Hub a list of names under `spans`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

PREFIX = re.compile(r"[a-z]{2,3}(-[a-z]+)*:(?=.)")
TOP_SENTENCES = 500


def has_prefixes(sentences: Iterable[Sequence[str]]) -> bool:
    """Tell whether all tokens of each sentence start with one code, such as ru:. Files get joined."""
    top = [[_prefix(word) for word in words] for words in islice(sentences, TOP_SENTENCES)]
    return sum(map(len, top)) > 1 and all(all(own) and len(set(own)) <= 1 for own in top)


def without_prefix(word: str) -> str:
    return word.removeprefix(_prefix(word))


def tags_for_spans(column: str | None, record: Mapping[str, object]) -> str | None:
    """Its `spans`, such as ["PER: Чехов"], only repeat the tags."""
    return "ner_tags" if column == "spans" and "langs" in record and "ner_tags" in record else column


def _prefix(word: str) -> str:
    return match[0] if (match := PREFIX.match(word)) else ""
