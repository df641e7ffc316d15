"""The baselines that any system must beat."""

import random
from collections.abc import Sequence
from typing import Annotated

from baselines.core.interfaces import Stateless
from baselines.core.settings import Count, Role
from baselines.wsi.contexts import Context, Sense


class Trivial(Stateless[Context, Sense]):
    track = "knowledge-free"


class OneCluster(Trivial):
    def predict(self, inputs: Sequence[Context], runtime: object) -> dict[str, Sense]:
        return {context.id: "1" for context in inputs}


class Singletons(Trivial):
    def predict(self, inputs: Sequence[Context], runtime: object) -> dict[str, Sense]:
        return {context.id: context.id for context in inputs}


class Random(Trivial):
    def __init__(self, senses: Count = 2, seed: Annotated[int, Role.SEED] = 0) -> None:
        super().__init__()
        self._senses, self._seed = senses, seed

    def predict(self, inputs: Sequence[Context], runtime: object) -> dict[str, Sense]:
        # Seeded for each context, so that the number of processes changes nothing.
        return {c.id: str(random.Random(f"{self._seed} {c.id}").randint(1, self._senses)) for c in inputs}
