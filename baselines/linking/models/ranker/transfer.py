"""Ranking in a knowledge base of another domain, where what the scorer learned of wording does not hold."""

import torch
from torch import Tensor

from baselines.linking.models.index.names import Names
from baselines.linking.models.ranker.features import CandidateSet
from baselines.linking.models.untrained.ranking import NgramRanking, Ranking

MIN_SHARED = 0.5  # of the smaller knowledge base's keys
SCORER_WEIGHT = 0.03  # more helps in a related domain, and hurts in an unrelated one


def is_same_domain(old: Names, new: Names) -> bool:
    """Ids do not matter here. Without names, the training mentions' entries tell."""
    first, second = (old.owners, new.owners) if old.owners or new.owners else (old.numbers, new.numbers)
    return len(first.keys() & second.keys()) >= max(MIN_SHARED * min(len(first), len(second)), 1)


def adjust(found: CandidateSet, table: Tensor, names: Names, ranking: Ranking) -> Tensor:
    """Rank as the untrained linker does, and let the scorer decide only the close cases."""
    if not (numbers := [names.numbers[entity] for entity in found.entities[1:]]):
        return table
    document, mention = found.document, found.mention
    matches = found.similarities[1:]  # as a model of format 2 compares names
    if not isinstance(ranking, NgramRanking):
        matches = [ranking.match(document.name(mention), number) for number in numbers]
    fits = ranking.in_context(document, mention, dict(zip(numbers, matches, strict=True)))
    logits = torch.tensor([ranking.nil_threshold, *fits]) / ranking.temperature
    logits[1:] += SCORER_WEIGHT * (table[1:] - table[1:].max())  # its rate of NIL is the old domain's
    return logits.log_softmax(0)
