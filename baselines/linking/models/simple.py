"""The baselines that any linker must beat."""

from abc import abstractmethod
from collections.abc import Sequence

from baselines.core.interfaces import Stateless
from baselines.linking.keys import key, keys
from baselines.linking.models.linker import Linker
from baselines.linking.records import NIL, Document, Link, Links


class Lookup(Linker):
    """It answers from the mention's text alone."""

    uses_runtime = False

    @abstractmethod
    def answer(self, name: str) -> str: ...

    def predict(self, inputs: Sequence[Document], runtime: object) -> dict[str, Links]:
        return {d.id: {m.id: self._link(self.answer(d.name(m))) for m in d.mentions} for d in inputs}

    def _link(self, entity: str) -> Link:
        number = self.names.numbers.get(entity)
        return Link(entity, name="" if number is None else self.names.entries[number].name)

    def exact(self, name: str) -> str | None:
        """Prefer a name to an alias, and then the entry that comes first in the knowledge base."""
        forms = keys(name)
        owners = (number for form in forms for number in self.names.owners.get(form, ()))
        best = min(owners, key=lambda n: (key(self.names.entries[n].name) not in forms, n), default=None)
        return None if best is None else self.names.entries[best].id


class ExactMatch(Lookup):
    needs_training = learns_from_gold = False

    def answer(self, name: str) -> str:
        return self.exact(name) or NIL


class MostFrequent(Lookup):
    def answer(self, name: str) -> str:
        counts = self.alias_counts.entities(key(name))
        return max(counts, key=counts.__getitem__) if counts else self.exact(name) or NIL


class AlwaysNil(Stateless[Document, Links]):
    def predict(self, inputs: Sequence[Document], runtime: object) -> dict[str, Links]:
        return {document.id: {m.id: Link(NIL) for m in document.mentions} for document in inputs}
