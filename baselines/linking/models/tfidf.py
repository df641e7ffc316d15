"""A ranker that needs no labelled data: TF-IDF on the mention's text, and on its context."""

from collections.abc import Sequence
from functools import cached_property
from typing import Annotated

from scipy.special import softmax

from baselines.core.settings import Count, Range, Share
from baselines.linking.alias_counts import AliasCounts
from baselines.linking.context import ContextMatcher
from baselines.linking.keys import key
from baselines.linking.models.linker import Linker
from baselines.linking.names import Names
from baselines.linking.records import NIL, Candidate, Document, Link, Links, Mention
from baselines.linking.retrieval import Found, Retriever

NIL_THRESHOLD, CONTEXT_WEIGHT = 0.3, 1.0
TEMPERATURE = 0.1  # turns similarities into scores that add up to 1, and changes no answer


class Ranking:
    """An entry's similarity is that of its nearest name, raised if its description fits the context."""

    def __init__(
        self,
        names: Names,
        candidates: int,
        nil_threshold: float = NIL_THRESHOLD,
        context_weight: float = CONTEXT_WEIGHT,
    ) -> None:
        self._names, self._nil_threshold, self._context_weight = names, nil_threshold, context_weight
        self._retriever = Retriever(names, AliasCounts(), candidates)
        self._context = ContextMatcher(names.entries)

    def link(self, documents: Sequence[Document]) -> dict[str, Links]:
        return {
            d.id: {m.id: self._link(d, m, own) for m, own in zip(d.mentions, found, strict=True)}
            for d, found in zip(documents, self._retriever.retrieve(documents), strict=True)
        }

    def _link(self, document: Document, mention: Mention, found: Found) -> Link:
        numbers = [self._names.numbers[entity] for entity in found if entity != NIL]
        cosines, own_key = self._context.cosines(document, mention, numbers), key(document.name(mention))
        ranked = []
        for number, cosine in zip(numbers, cosines, strict=True):
            entry = self._names.entries[number]
            match = round(found[entry.id].name_cosine, 6)
            ranked.append(Candidate(entry.id, entry.name, match * (1 + self._context_weight * cosine), match))
        ranked.append(Candidate(NIL, "", self._nil_threshold, 0.0))
        ranked.sort(key=lambda c: (-c.score, key(c.name) != own_key))  # in a tie, a name beats an alias
        scores = softmax([candidate.score / TEMPERATURE for candidate in ranked]).round(6).tolist()
        candidates = (c._replace(score=score) for c, score in zip(ranked, scores, strict=True))
        return Link(ranked[0].entity, tuple(candidates))


class TfidfRanker(Linker):
    """`configs/baseline/linking/tfidf_ranker.yaml` says what each setting does."""

    needs_training = learns_from_gold = uses_runtime = False

    def __init__(
        self, *, candidates: Count, nil_threshold: Share, context_weight: Annotated[float, Range(0)]
    ) -> None:
        super().__init__()
        self._settings = candidates, nil_threshold, context_weight

    def predict(self, inputs: Sequence[Document], runtime: object) -> dict[str, Links]:
        return self._ranking.link(inputs)

    @cached_property
    def _ranking(self) -> Ranking:
        return Ranking(self.names, *self._settings)
