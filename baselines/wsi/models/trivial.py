"""The baselines that any system must beat."""

import random
from collections.abc import Sequence
from pathlib import Path

from baselines.core.errors import require_number
from baselines.core.interfaces import Baseline, Examples
from baselines.wsi.contexts import Context, Sense


class Trivial(Baseline[Context, Sense]):
    """There is nothing to learn, and so nothing to keep."""

    needs_training = learns_from_gold = False
    track = "knowledge-free"

    def prepare(self, train: Examples[Context, Sense]) -> None:
        pass

    def save(self, folder: Path) -> None:
        pass

    def load(self, folder: Path) -> None:
        pass


class OneCluster(Trivial):
    def predict(self, inputs: Sequence[Context], runtime: object) -> dict[str, Sense]:
        return {context.id: "1" for context in inputs}


class Singletons(Trivial):
    def predict(self, inputs: Sequence[Context], runtime: object) -> dict[str, Sense]:
        return {context.id: context.id for context in inputs}


class Random(Trivial):
    def __init__(self, senses: int = 2, seed: int = 0) -> None:
        super().__init__()
        require_number("baseline.senses", senses, 1, whole=True)
        self._senses, self._seed = senses, seed

    def predict(self, inputs: Sequence[Context], runtime: object) -> dict[str, Sense]:
        # Seeded for each context, so that the number of processes changes nothing.
        return {c.id: str(random.Random(f"{self._seed} {c.id}").randint(1, self._senses)) for c in inputs}
