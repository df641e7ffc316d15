"""Ranking in a knowledge base of another domain, where what the scorer learned of wording does not hold."""

import torch
from torch import Tensor

from baselines.linking.context import ContextMatcher
from baselines.linking.models.ranker.features import Question
from baselines.linking.models.tfidf import NIL_THRESHOLD, TEMPERATURE
from baselines.linking.names import Names

MIN_SHARED = 0.5  # of the smaller knowledge base's keys
SCORER_WEIGHT = 0.1


def is_same_domain(old: Names, new: Names) -> bool:
    """Ids do not matter here. Without names, the training mentions' entries tell."""
    first, second = (old.owners, new.owners) if old.owners or new.owners else (old.numbers, new.numbers)
    return len(first.keys() & second.keys()) >= max(MIN_SHARED * min(len(first), len(second)), 1)


class Transfer:
    """The similarity's term weights come from the new knowledge base's own names, aliases and assertions."""

    def __init__(self, names: Names) -> None:
        self._numbers, self._context = names.numbers, ContextMatcher(names.entries)

    def adjust(self, question: Question, table: Tensor) -> Tensor:
        """Rank by similarity, and let the scorer's log-probabilities decide only the close cases."""
        numbers = [self._numbers[entity] for entity in question.entities[1:]]
        cosines = self._context.cosines(question.document, question.mention, numbers)
        fits = (name * (1 + cosine) for name, cosine in zip(question.similarities[1:], cosines, strict=True))
        return (torch.tensor([NIL_THRESHOLD, *fits]) / TEMPERATURE + SCORER_WEIGHT * table).log_softmax(0)
