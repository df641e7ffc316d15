"""Retrieving each mention's candidates from the knowledge base's names and the training mentions."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from baselines.linking.keys import key, keys
from baselines.linking.models.index.alias_counts import AliasCounts
from baselines.linking.models.index.names import Names
from baselines.linking.models.index.search import Hits
from baselines.linking.models.index.sketches import Sketches
from baselines.linking.records import NIL, Document

MAX_EXACT = 200  # a name shared by more entries than this says nothing of which is meant
ALIAS_KEYS = 40
MAX_SPELT_OUT = 10  # names that an acronym may stand for
RECENT_MENTIONS = 2000  # names recur, so the work on so many is kept


@dataclass(slots=True)
class Evidence:
    """How a candidate was found. A number is 0 where that source did not find it."""

    exact: bool = False  # by its name or an alias
    name_key: str = ""  # the nearest of those
    name_cosine: float = 0.0
    dense_cosine: float = 0.0
    times: int = 0  # training documents that link this very key to it
    alias_key: str = ""  # the nearest of its training mentions
    alias_cosine: float = 0.0
    votes: float = 0.0  # from all of those that are near

    @property
    def match(self) -> float:
        return max(self.name_cosine, self.alias_cosine)


Found = dict[str, Evidence]  # by entity; NIL is always among them
DenseSearch = Callable[[Sequence[str]], list[Hits]]


@dataclass(frozen=True)
class Retriever:
    names: Names
    alias_counts: AliasCounts
    count: int  # candidates from each source, besides the exact ones
    dense: DenseSearch | None = None
    sketches: Sketches | None = None

    def retrieve(self, documents: Sequence[Document], *, training: bool = False) -> Iterator[list[Found]]:
        """Yield each document's candidates, by mention. A training document's own mentions are hidden."""
        distinct = list(dict.fromkeys(key(d.name(mention)) for d in documents for mention in d.mentions))
        searches = (
            self.names.ngrams.search(distinct, 2 * self.count),  # an entry has several keys
            self.alias_counts.ngrams.search(distinct, ALIAS_KEYS),
            self.dense(distinct) if self.dense else [[] for _ in distinct],
            self.sketches.search(distinct, self.count) if self.sketches else [[] for _ in distinct],
        )
        hits = dict(zip(distinct, zip(*searches, strict=True), strict=True))

        @lru_cache(RECENT_MENTIONS)
        def gather(hidden: str, *forms: str) -> Found:
            return self._gather(forms, *hits[forms[0]], hidden)

        for document in documents:
            hidden = document.fingerprint if training else ""
            yield [gather(hidden, *keys(document.name(mention))) for mention in document.mentions]

    def _gather(
        self,
        forms: Sequence[str],
        by_name: Hits,
        by_alias: Hits,
        by_meaning: Hits,
        by_sketch: Hits,
        hidden: str,
    ) -> Found:
        named = self._named(by_name)
        for form in reversed(forms):
            owners = [self.names.entries[number].id for number in self.names.owners.get(form, ())]
            if len(owners) > MAX_EXACT:
                owners.sort(key=lambda entity: -self.alias_counts.documents(entity, hidden))
            named = dict.fromkeys(owners[:MAX_EXACT], (form, 1.0)) | {
                e: v for e, v in named.items() if e not in owners
            }
        found: defaultdict[str, Evidence] = defaultdict(Evidence)
        for entity, (name_key, cosine) in named.items():
            found[entity] = Evidence(name_key in forms, name_key, cosine)
        meant = self._named(by_meaning)
        for entity, (_, cosine) in meant.items():
            found[entity].dense_cosine = cosine
        aliased = self._add_aliases(found, forms[0], by_alias, hidden)

        sure = [entity for entity, evidence in found.items() if evidence.exact or evidence.times]
        nearest = (entity for source in (named, aliased, meant) for entity in islice(source, self.count))
        loose = self._loosely_named(forms[0], by_sketch)
        for entity, name_key in loose.items():
            if not (evidence := found[entity]).name_key:
                evidence.name_key = name_key
                evidence.name_cosine = self.names.ngrams.cosine(forms[0], name_key)
        return {entity: found[entity] for entity in [NIL, *sure, *nearest, *loose]}

    def _loosely_named(self, own_key: str, by_sketch: Hits) -> dict[str, str]:
        """Give the entries that the mention is an acronym of, or is near as a sketch, each with that key."""
        spelt_out = self.sketches.spelt_out(own_key)[:MAX_SPELT_OUT] if self.sketches else []
        near = islice(self._named(by_sketch).items(), self.count)
        return {entity: name_key for entity, (name_key, _) in near} | {
            self.names.entries[self.names.owners[name_key][0]].id: name_key for name_key in spelt_out
        }

    def _named(self, hits: Hits) -> dict[str, tuple[str, float]]:
        named: dict[str, tuple[str, float]] = {}
        for row, cosine in hits:
            name_key = self.names.keys[row]
            for number in self.names.owners[name_key][: self.count]:
                named.setdefault(self.names.entries[number].id, (name_key, cosine))
        return named

    def _add_aliases(self, found: Found, own_key: str, hits: Hits, hidden: str) -> dict[str, None]:
        """Give the entities in the order of their nearest training mentions."""
        near = {own_key: 1.0} | {self.alias_counts.keys[row]: cosine for row, cosine in hits}
        order: dict[str, None] = {}
        for alias_key, cosine in near.items():
            counts = self.alias_counts.entities(alias_key, hidden)
            total, weight = sum(counts.values()), cosine**4
            for entity, count in counts.items():
                evidence = found[entity]
                evidence.votes += weight * count / total
                if entity not in order:
                    order[entity] = None
                    evidence.alias_key, evidence.alias_cosine = alias_key, cosine
                    evidence.times = count if alias_key == own_key else 0
        return order
