"""Russian morphology."""

from functools import cache, lru_cache
from typing import Any


@lru_cache(maxsize=100_000)  # bounded, so that memory does not grow with a corpus
def lemma(word: str) -> str:
    """Give the likeliest lemma of a word in lower case, with е for ё."""
    return str(analyzer().parse(word)[0].normal_form).replace("ё", "е")


@cache
def analyzer() -> Any:
    import pymorphy3  # only now, since a competition's scoring program runs without it

    return pymorphy3.MorphAnalyzer()
