"""Ranking a mention's candidates by their names, and by how well their descriptions fit the context."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from scipy.special import softmax

from baselines.linking.keys import key
from baselines.linking.models.index.alias_counts import AliasCounts
from baselines.linking.models.index.context import ContextMatcher
from baselines.linking.models.index.names import Names
from baselines.linking.models.index.retrieval import MAX_SPELT_OUT, Found, Retriever
from baselines.linking.models.index.sketches import Sketches
from baselines.linking.models.untrained.similarity import NameSimilarity
from baselines.linking.models.untrained.words import full_names, words_of
from baselines.linking.records import NIL, Candidate, Document, Link, Links, Mention

Matches = dict[int, float]  # the similarity of a mention to the names of some entries, by their numbers


class Ranking:
    """The answer is NIL if no entry's name is similar enough. The context chooses among the rest."""

    nil_threshold, context_weight = 0.5, 2.0
    temperature = 0.12  # turns similarities into scores that add up to 1, and changes no answer

    def __init__(
        self,
        names: Names,
        candidates: int,
        nil_threshold: float | None = None,
        context_weight: float | None = None,
    ) -> None:
        self._names, self._candidates = names, candidates
        if nil_threshold is not None:
            self.nil_threshold = nil_threshold
        if context_weight is not None:
            self.context_weight = context_weight
        self._context = ContextMatcher(names.entries)

    def link(self, documents: Sequence[Document]) -> dict[str, Links]:
        links = {}
        for document, found in zip(documents, self._retriever.retrieve(documents), strict=True):
            pairs = zip(document.mentions, self._matches(document, found), strict=True)
            links[document.id] = {m.id: self._link(document, m, matches) for m, matches in pairs}
        return links

    def match(self, mention: str, number: int) -> float:
        return self._similarity.of(mention, number)

    def in_context(self, document: Document, mention: Mention, matches: Matches) -> list[float]:
        raised = self._raised(matches)
        cosines = dict(zip(raised, self._context.cosines(document, mention, raised), strict=True))
        return [match * (1 + self.context_weight * cosines.get(n, 0)) for n, match in matches.items()]

    def _raised(self, matches: Matches) -> list[int]:
        """Two banks have like contexts, so the context must not make up for another name."""
        return [number for number, match in matches.items() if match >= self.nil_threshold]

    def _matches(self, document: Document, found: Sequence[Found]) -> Iterator[Matches]:
        """A surname matches what the document's full name matches, even if that is nothing."""
        names = list(map(document.name, document.mentions))
        by_name = {name: self._match_all(name, own) for name, own in zip(names, found, strict=True)}
        full = full_names(by_name)
        for name in names:
            yield by_name[name if 1 in by_name[name].values() else full.get(name, name)]

    def _match_all(self, mention: str, found: Found) -> Matches:
        numbers = [self._names.numbers[entity] for entity in found if entity != NIL]
        for word in words_of(mention):
            if word.is_acronym:  # the retriever finds these only as the whole mention, with no dots
                spelt_out = [*self._sketches.spelt_out(word.text), *self._with_of.get(word.text, ())]
                numbers += (self._names.owners[name_key][0] for name_key in spelt_out[:MAX_SPELT_OUT])
        return {number: round(self.match(mention, number), 6) for number in numbers}

    def _link(self, document: Document, mention: Mention, matches: Matches) -> Link:
        entries = (self._names.entries[number] for number in matches)
        rows = zip(entries, self.in_context(document, mention, matches), matches.values(), strict=True)
        ranked = [Candidate(entry.id, entry.name, similarity, match) for entry, similarity, match in rows]
        ranked.append(Candidate(NIL, "", self.nil_threshold, 0.0))
        own_key = key(document.name(mention))
        ranked.sort(key=lambda c: (-c.score, key(c.name) != own_key))  # in a tie, a name beats an alias
        scores = softmax([candidate.score / self.temperature for candidate in ranked]).round(6).tolist()
        candidates = (c._replace(score=score) for c, score in zip(ranked, scores, strict=True))
        return Link(ranked[0].entity, tuple(candidates))

    @cached_property
    def _similarity(self) -> NameSimilarity:
        return NameSimilarity(self._names)

    @cached_property
    def _with_of(self) -> dict[str, list[str]]:
        """The keys by an acronym that keeps the "of", as BOJ does."""
        keys: dict[str, list[str]] = {}
        for own in (own for own in self._names.keys if " of " in own):
            keys.setdefault("".join(word[0] for word in own.split()), []).append(own)
        return keys

    @cached_property
    def _sketches(self) -> Sketches:
        return Sketches(self._names.keys)

    @cached_property
    def _retriever(self) -> Retriever:
        return Retriever(self._names, AliasCounts(), self._candidates, sketches=self._sketches)


class NgramRanking(Ranking):
    """A name's similarity is its character n-gram cosine, as in the runs stored before words were aligned."""

    nil_threshold, context_weight, temperature = 0.3, 1.0, 0.1

    def _raised(self, matches: Matches) -> list[int]:
        return list(matches)

    def _matches(self, document: Document, found: Sequence[Found]) -> Iterator[Matches]:
        for own in found:
            yield {self._names.numbers[e]: round(own[e].name_cosine, 6) for e in own if e != NIL}

    @cached_property
    def _retriever(self) -> Retriever:
        return Retriever(self._names, AliasCounts(), self._candidates)
