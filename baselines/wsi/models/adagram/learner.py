"""AdaGram's learner for the shared training loop. One training item is a chunk of the corpus."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from baselines.core.interfaces import Learner
from baselines.corpora.corpus import LINE_END, Corpus
from baselines.wsi.models.adagram.model import LEARNED, Parameters

STRETCH_TOKENS = 1024


def keep_chances(corpus: Corpus, subsample: float) -> Tensor:
    """Give each word's probability of being kept, by word2vec's subsampling of frequent words."""
    counts = torch.from_numpy(corpus.counts).double()
    ratio = subsample * counts.sum() / counts
    return (ratio.sqrt() + ratio).clamp(max=1) if subsample else torch.ones_like(counts)


class AdaGramLearner(Learner):
    """`learn(tokens, rate)` changes `parameters` in place, and gives the tokens' log-likelihood."""

    def __init__(
        self,
        parameters: Parameters,
        corpus: Corpus,
        subsample: float,
        learn: Callable[[Tensor, float], float],
    ) -> None:
        self._parameters, self._tokens, self._learn = parameters, corpus.tokens, learn
        self._chances = torch.cat([keep_chances(corpus, subsample), torch.ones(1)])  # LINE_END reads the last
        self.lengths = [STRETCH_TOKENS] * -(-len(corpus.tokens) // STRETCH_TOKENS)

    def step(self, batch: Sequence[int], learning_rate: float) -> dict[str, float]:
        stretches = (self._tokens[item * STRETCH_TOKENS : (item + 1) * STRETCH_TOKENS] for item in batch)
        tokens = np.concatenate([np.append(stretch, np.int32(LINE_END)) for stretch in stretches])
        tokens = tokens[torch.rand(len(tokens)).numpy() < self._chances.numpy()[tokens]]
        likelihood = self._learn(torch.from_numpy(tokens).to(self._parameters.senses.device), learning_rate)
        return {"loss": -likelihood / max(int((tokens != LINE_END).sum()), 1)}

    def state_dict(self) -> dict[str, Any]:
        return {name: getattr(self._parameters, name) for name in LEARNED}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        for name, tensor in self.state_dict().items():
            tensor.copy_(state[name])
