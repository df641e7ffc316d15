"""Ranking in a knowledge base of another domain, where what the scorer learned of wording does not hold."""

import torch
from torch import Tensor

from baselines.linking.context import ContextMatcher
from baselines.linking.models.ranker.features import Question
from baselines.linking.models.tfidf import NIL_THRESHOLD, TEMPERATURE
from baselines.linking.names import Names

MIN_SHARED = 0.5  # of the smaller knowledge base's keys
SCORER_WEIGHT = 0.03  # more helps in a related domain, and hurts in an unrelated one


def is_same_domain(old: Names, new: Names) -> bool:
    """Ids do not matter here. Without names, the training mentions' entries tell."""
    first, second = (old.owners, new.owners) if old.owners or new.owners else (old.numbers, new.numbers)
    return len(first.keys() & second.keys()) >= max(MIN_SHARED * min(len(first), len(second)), 1)


class Transfer:
    """The similarity's term weights come from the new knowledge base's own names, aliases and assertions."""

    def __init__(self, names: Names, nil_threshold: float | None) -> None:
        self._nil_threshold = NIL_THRESHOLD if nil_threshold is None else nil_threshold
        self._numbers, self._context = names.numbers, ContextMatcher(names.entries)

    def adjust(self, question: Question, table: Tensor) -> Tensor:
        """Rank by similarity, and let the scorer's log-probabilities decide only the close cases."""
        if not (numbers := [self._numbers[entity] for entity in question.entities[1:]]):
            return table
        cosines = self._context.cosines(question.document, question.mention, numbers)
        fits = (name * (1 + cosine) for name, cosine in zip(question.similarities[1:], cosines, strict=True))
        logits = torch.tensor([self._nil_threshold, *fits]) / TEMPERATURE
        logits[1:] += SCORER_WEIGHT * (table[1:] - table[1:].max())  # its rate of NIL is the old domain's
        return logits.log_softmax(0)
