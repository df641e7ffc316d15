"""How surely a mention is one of an entry's names, from 0 to 1."""

from functools import lru_cache

from baselines.linking.keys import HAS_HAN, keys, unqualified
from baselines.linking.models.index.names import Names
from baselines.linking.models.untrained import character_alignment, word_alignment
from baselines.linking.models.untrained.frequencies import Frequencies
from baselines.linking.models.untrained.words import words_of
from baselines.linking.records import Entry

MAX_CHARACTERS = 200  # of a mention
KIND_WORDS = 6  # a description says within so many what its entry is
KIND_PREDICATES = ("description", "type", "описание", "тип")


class NameSimilarity:
    def __init__(self, names: Names) -> None:
        self._names, self._frequencies = names, Frequencies(names.keys)
        self.of = lru_cache(100_000)(self._of)

    def _of(self, mention: str, number: int) -> float:
        entry, entry_keys = self._names.entries[number], self._names.entry_keys[number]
        if any(own in entry_keys for own in keys(mention)):
            return 1
        mention = mention[:MAX_CHARACTERS]
        if HAS_HAN.search(mention):
            pairs = ((own, other) for own in keys(mention) for other in entry_keys)
            return max((character_alignment.similarity(*p, self._frequencies) for p in pairs), default=0)
        own, kinds = words_of(mention), _kinds(entry)
        names = dict.fromkeys([entry.name, unqualified(entry.name), *entry.aliases])
        return max(
            word_alignment.similarity(own, words_of(n), kinds, self._frequencies.weight) for n in names
        )


def _kinds(entry: Entry) -> set[str]:
    """Give the common nouns that open a description. Its names, as in "a bank in Tokyo", are other things."""
    texts = (own.object[:MAX_CHARACTERS] for own in entry.assertions if own.predicate in KIND_PREDICATES)
    words = (word for text in texts for word in words_of(text[:1].lower() + text[1:])[:KIND_WORDS])
    return {word.lemma for word in words if not word.is_capital}
