"""Substitutes for a target word from a masked language model, decoded in one pass."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModelForMaskedLM

from baselines.engine.feeding import states_before
from baselines.engine.runtime import Runtime
from baselines.wsi.contexts import Passage
from baselines.wsi.models.encoding.encoder import Encoder, Subwords

LENGTHS = (1, 2, 3)  # of a substitute, in subwords
SLOTS = {length: slice(sum(range(length)), sum(range(length + 1))) for length in LENGTHS}


def patterns(cut: Subwords, joint: list[int]) -> list[tuple[list[int], list[int]]]:
    """Give the subwords before and after the gap in «target or _» and in «_ or target»."""
    left, target, right = cut
    return [(left + target + joint, right), (left, joint + target + right)]


class MaskedModel(Encoder):
    auto_class = AutoModelForMaskedLM

    def states(self, inputs: dict[str, torch.Tensor]) -> torch.Tensor:
        return states_before(self.model.get_output_embeddings(), self.model, inputs)

    def mask_states(
        self, passages: Sequence[Passage], conjunction: str, runtime: Runtime
    ) -> NDArray[np.float32]:
        """Average the states at the masks of «target or _» and «_ or target»: (passages, slots, size)."""
        joint = self.joint(conjunction)

        def compute(cuts: Sequence[Subwords]) -> NDArray[np.float32]:
            sequences, places = [], []
            for (row, cut), length in product(enumerate(cuts), LENGTHS):
                for before, after in patterns(cut, joint):
                    sequences.append(before + [self.tokenizer.mask_token_id] * length + after)
                    places.append((row, SLOTS[length], slice(len(before), len(before) + length)))
            size = self.model.get_output_embeddings().in_features
            means = np.zeros((len(cuts), sum(LENGTHS), size), np.float32)
            for index, states in self.run(sequences, runtime):
                row, slots, masks = places[index]
                means[row, slots] += states[masks].numpy() / 2
            return means

        cuts = [self.cut(passage) for passage in passages]
        return self.cache.arrays(["masks", joint, self.tokenizer.mask_token_id], cuts, compute, runtime)

    def joint(self, conjunction: str) -> list[int]:
        return list(self.tokenizer(f" {conjunction}", add_special_tokens=False).input_ids)

    def spell(self, words: Sequence[str]) -> list[list[int]]:
        """Give each word's subwords, or none if the tokenizer does not know it."""
        spelled = (
            self.tokenizer([f" {word}" for word in words], add_special_tokens=False).input_ids
            if words
            else []
        )
        return [[] if self.tokenizer.unk_token_id in subwords else subwords for subwords in spelled]

    @torch.no_grad()
    def logits(self, states: torch.Tensor, words: torch.Tensor) -> torch.Tensor:
        """Sum each word's logits: (passages, length, size) and (words, length) give (passages, words).

        Words of one length share the softmax's denominator, so they rank as by their log-probability.
        """
        layer, total = self.model.get_output_embeddings(), torch.zeros(len(states), len(words))
        for place, subwords in enumerate(words.T):
            distinct, inverse = subwords.unique(return_inverse=True)
            bias = None if layer.bias is None else layer.bias[distinct].cpu()
            total += torch.nn.functional.linear(states[:, place], layer.weight[distinct].cpu(), bias)[
                :, inverse
            ]
        return total
