"""The trivial baseline, which finds no spans. It also makes a competition's sample submission."""

from collections.abc import Sequence

from baselines.core.interfaces import Stateless
from baselines.ner.spans import Document, Spans


class NoEntities(Stateless[Document, Spans]):
    def predict(self, inputs: Sequence[Document], runtime: object) -> dict[str, Spans]:
        return {document.id: () for document in inputs}
