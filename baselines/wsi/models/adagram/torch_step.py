"""AdaGram's step for a GPU: many tokens at once, all from the same parameters."""

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

from baselines.corpora.corpus import LINE_END
from baselines.wsi.models.adagram.model import MIN_POSTERIOR, Parameters, stick

# The root is on every path, and the sum of its thousands of updates would overshoot. Past this many updates,
# the sum is scaled down to this many times their mean.
MAX_ADDED_STEPS = 64


def learn(p: Parameters, tokens: Tensor, window: int, alpha: float, rate: float, at_once: int) -> float:
    """Learn from each token, and give the sum of their expected log-likelihoods."""
    padded = torch.nn.functional.pad(tokens, (window, window), value=LINE_END)
    spans = padded.unfold(0, 2 * window + 1, 1)[tokens != LINE_END].long()
    outwards = torch.stack([spans[:, :window].flip(1), spans[:, window + 1 :]], 1)  # (tokens, 2, window)
    on_line = (outwards != LINE_END).cumprod(-1).flatten(1)
    batches = zip(
        *(part.split(at_once) for part in (spans[:, window], outwards.flatten(1), on_line)), strict=True
    )
    likelihoods = [_learn_at_once(p, words, around, real, alpha, rate) for words, around, real in batches]
    return float(torch.stack(likelihoods).sum())


def _learn_at_once(
    p: Parameters, words: Tensor, around: Tensor, on_line: Tensor, alpha: float, rate: float
) -> Tensor:
    paths = p.paths[around].flatten(1).long()  # (tokens, steps of all the paths)
    signs = (p.signs[around] * on_line[..., None]).flatten(1)[:, None].float()  # (tokens, 1, steps)
    senses, nodes = p.senses[words], p.nodes[paths]
    margins = signs * (senses @ nodes.mT)  # (tokens, senses, steps)
    likelihoods = (logsigmoid(margins) * signs.abs()).sum(-1)
    posteriors = (_expected_log_priors(p.counts[words], alpha) + likelihoods).softmax(-1)

    weights = posteriors.masked_fill(posteriors < MIN_POSTERIOR, 0).float()[..., None]
    slopes = rate * weights * signs * torch.sigmoid(-margins)
    meetings = _add_steps(p.senses, words, slopes @ nodes, torch.ones_like(words))
    _add_steps(p.nodes, paths.flatten(), (slopes.mT @ senses).flatten(0, 1), signs.abs().flatten().long())

    # A word that is met m times moves as far as m steps would take it, towards their mean target.
    share = (1 - (1 - rate) ** meetings.double()) / meetings
    p.counts.index_add_(
        0, words, share[:, None] * (p.frequencies[words, None] * posteriors - p.counts[words])
    )
    return (posteriors * likelihoods).sum()


def _expected_log_priors(counts: Tensor, alpha: float) -> Tensor:
    own, later = stick(counts, alpha)
    whole = (own + later).digamma()
    taken, left = own.digamma() - whole, later.digamma() - whole
    taken[:, -1] = 0
    return taken + left.cumsum(-1) - left


def _add_steps(table: Tensor, rows: Tensor, steps: Tensor, real: Tensor) -> Tensor:
    """Give, for each step, the number of real ones that its row got."""
    meetings = rows.new_zeros(len(table)).index_add_(0, rows, real)[rows]
    scale = MAX_ADDED_STEPS / meetings.clamp(min=MAX_ADDED_STEPS)
    table.index_add_(0, rows, steps * scale.view(-1, *[1] * (steps.ndim - 1)))
    return meetings
