"""The TF-IDF cosine between the words around a mention and what the knowledge base says of an entry."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from baselines.linking import keys
from baselines.linking.records import Base, Document, Entry, Mention

Vector = dict[str, float]

BACKGROUND_ENTRIES = 5000  # enough to tell common terms from rare ones
WINDOWS = (50, 500)  # characters on each side of a mention; words in the first count twice
PREFIX_LETTERS = range(3, 7)
# A small knowledge base has too few entries for IDF to tell that these are common.
STOP_WORDS = {
    *("the", "and", "for", "that", "this", "with", "from", "was", "are", "has", "have", "its", "his", "her"),
    *("which", "who", "not", "это", "этот", "как", "для", "что", "при", "или", "который", "быть", "свой"),
}


class ContextMatcher:
    """An entry's vector is made when it is first a candidate, so a large knowledge base opens quickly."""

    def __init__(self, base: Base) -> None:
        sample = base[:: len(base) // BACKGROUND_ENTRIES + 1]
        self._entries = len(sample)
        self._frequencies = Counter(term for entry in sample for term in _entry_terms(entry))
        self._vector = lru_cache(BACKGROUND_ENTRIES)(lambda number: self._weigh(_entry_terms(base[number])))

    def cosines(self, document: Document, mention: Mention, numbers: list[int]) -> list[float]:
        """Compare the context with the entries of these numbers. The mention's own words do not count."""
        own = set(_terms(document.name(mention)))
        windows = (set(_terms(" ".join(document.around(mention, size)))) - own for size in WINDOWS)
        context = self._weigh(Counter(term for window in windows for term in window))
        vectors = map(self._vector, numbers) if context else ({} for _ in numbers)
        return [math.fsum(context[term] * v[term] for term in context.keys() & v.keys()) for v in vectors]

    def _weigh(self, counts: Counter[str]) -> Vector:
        weights = {
            term: (1 + math.log(count)) * math.log((self._entries + 2) / (self._frequencies[term] + 1))
            for term, count in counts.items()
        }
        length = math.sqrt(math.fsum(weight**2 for weight in weights.values()))
        return {term: weight / length for term, weight in weights.items()}


def _entry_terms(entry: Entry) -> Counter[str]:
    texts = [entry.name, *entry.aliases, *(assertion.object for assertion in entry.assertions)]
    return Counter(term for text in dict.fromkeys(texts) for term in set(_terms(text)))


def _terms(text: str) -> Iterator[str]:
    """Give a word's prefixes, so that "orbits" meets "orbit", and a long word outweighs a short one."""
    for han, word in keys.PIECE.findall(keys.key(text)):
        if han:
            yield from keys.ngrams(han)
        elif word not in STOP_WORDS:
            yield from (word[:size] for size in PREFIX_LETTERS if size <= len(word))
