"""The prior of a name's entities, and a log-linear model that adjusts it to how the name is used."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from baselines.linking.models.ranker import usage
from baselines.linking.models.ranker.features import USAGE_COLUMNS, CandidateSet

UNSEEN_SHARE = 0.02  # smoothing, so that the prior rules no candidate out
MAX_ITERATIONS = 50


def shares(found: CandidateSet) -> Tensor:
    """Give each candidate's share of the training documents that have this text."""
    return torch.tensor(found.times) / (sum(found.times) or 1)


def lean(table: Tensor, prior: Tensor, weight: float) -> Tensor:
    """Multiply each candidate's probability by its prior, to the power `weight`."""
    return (table + weight * (prior + UNSEEN_SHARE).log()).log_softmax(0) if prior.any() else table


class UsagePrior(nn.Module):
    """It has one weight for each cue. Where labels are noisy, the scorer's network overfits these cues."""

    def __init__(self) -> None:
        super().__init__()
        self.weights = nn.Parameter(torch.zeros(usage.FEATURES))

    def forward(self, sets: Sequence[CandidateSet]) -> Tensor:
        return self._logits(*_padded(sets)).softmax(-1)

    def fit(self, sets: Sequence[CandidateSet], targets: Sequence[int]) -> None:
        pairs = zip(sets, targets, strict=True)
        if not (ambiguous := [(q, target) for q, target in pairs if 0 < q.times[target] < sum(q.times)]):
            return
        inputs, wanted = _padded([q for q, _ in ambiguous]), torch.tensor([target for _, target in ambiguous])
        optimizer = torch.optim.LBFGS([self.weights], max_iter=MAX_ITERATIONS, line_search_fn="strong_wolfe")

        def loss() -> Tensor:
            optimizer.zero_grad()
            total = nn.functional.cross_entropy(self._logits(*inputs), wanted, reduction="sum")
            (mean := (total + self.weights.square().sum()) / len(wanted)).backward()
            return mean

        optimizer.step(loss)

    @torch.no_grad()
    def shares(self, found: CandidateSet) -> Tensor:
        return self([found])[0] if any(found.times) else shares(found)

    def _logits(self, cues: Tensor, priors: Tensor) -> Tensor:
        return priors.log() + cues @ self.weights


def _padded(sets: Sequence[CandidateSet]) -> tuple[Tensor, Tensor]:
    cues = [torch.from_numpy(found.features[:, USAGE_COLUMNS]) for found in sets]
    priors = [shares(found) for found in sets]
    return nn.utils.rnn.pad_sequence(cues, True), nn.utils.rnn.pad_sequence(priors, True)
