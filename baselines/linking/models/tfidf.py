"""A ranker that needs no labelled data: it compares a mention with names, and its context with facts."""

from collections.abc import Sequence
from functools import cached_property
from typing import Annotated

from baselines.core.settings import Count, Range, Share
from baselines.linking.models.linker import Linker
from baselines.linking.models.untrained.ranking import NgramRanking, Ranking
from baselines.linking.records import Document, Links


class TfidfRanker(Linker):
    """`configs/baseline/linking/tfidf_ranker.yaml` says what each setting does."""

    needs_training = learns_from_gold = uses_runtime = False

    def __init__(
        self,
        *,
        candidates: Count,
        nil_threshold: Share,
        context_weight: Annotated[float, Range(0)],
        align_words: bool = False,
    ) -> None:
        super().__init__()
        self._kind = Ranking if align_words else NgramRanking
        self._settings = candidates, nil_threshold, context_weight

    def predict(self, inputs: Sequence[Document], runtime: object) -> dict[str, Links]:
        return self._ranking.link(inputs)

    @cached_property
    def _ranking(self) -> Ranking:
        return self._kind(self.names, *self._settings)
