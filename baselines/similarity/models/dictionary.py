"""What Wiktionary says of a word: its synonyms, hypernyms and hyponyms, and the words that define it."""

import re
from collections import defaultdict

from baselines.corpora.text import normalize, words
from baselines.corpora.wiktionary import query

WITHOUT = "Or set baseline.wiktionary=false."
TEMPLATE_NAME = re.compile(r"\{\{[^{}|]*\|?")
LINK = re.compile(r"\[\[([^]|]*)[^]]*\]\]\w*")  # its target is a lemma, as in [[осадки|осадков]]


class Dictionary:
    def __init__(self) -> None:
        self._articles = defaultdict[str, list[tuple[int, str]]](list)  # the synset and the markup of each
        self._members, self._linked = defaultdict[int, set[str]](set), defaultdict[int, set[int]](set)
        # A definition is followed by its examples, which are most of the text.
        definition = "substr(definition, 1, instr(definition || '{{пример', '{{пример') - 1)"
        for synset, lemma, markup in query(f"SELECT synset_id, lemma, {definition} FROM synsets", WITHOUT):
            self._articles[word := normalize(lemma)].append((synset, markup))
            self._members[synset].add(word)
        for narrow, broad in query("SELECT sid, hypersid FROM hypernyms", WITHOUT):
            self._linked[narrow].add(broad)
            self._linked[broad].add(narrow)

    def related(self, word: str) -> list[str]:
        own = {synset for synset, _ in self._articles.get(word, ())}
        synsets = own.union(*(self._linked.get(synset, ()) for synset in own))
        return sorted({other for synset in synsets for other in self._members.get(synset, ())} - {word})

    def defining(self, word: str) -> list[str]:
        markup = " ".join(stored.split("~", 4)[-1] for _, stored in self._articles.get(word, ()))
        return words(LINK.sub(r"\1", TEMPLATE_NAME.sub("", markup)), lemmas=False)
