"""AutoExtend's autoencoder. A lexeme is a word in one of its synsets."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

BLOCK_SIZE = 10  # dimensions are independent, so they are trained in blocks


class Autoencoder(nn.Module):
    """`vectors` are the fixed ones of the words. `words` and `synsets` number each lexeme's own, from 0."""

    vectors: Tensor  # (words, size): x
    words: Tensor  # (lexemes,)
    synsets: Tensor  # (lexemes,)
    links: Tensor  # (links, 2), of related synsets

    def __init__(self, vectors: Tensor, words: Tensor, synsets: Tensor, links: Tensor) -> None:
        super().__init__()
        for name, tensor in {"vectors": vectors, "words": words, "synsets": synsets, "links": links}.items():
            self.register_buffer(name, tensor)
        self._synset_count = int(synsets.max()) + 1
        self.widths = [block.shape[1] for block in vectors.split(BLOCK_SIZE, 1)]
        self.encoding = self._equal_shares(words)  # e
        self.decoding = self._equal_shares(synsets)  # d

    def _equal_shares(self, owners: Tensor) -> nn.ParameterList:
        """A block has its own parameter, so that a step leaves the others and their momentum alone."""
        shares = 1 / owners.bincount()[owners, None]
        return nn.ParameterList(shares.repeat(1, width) for width in self.widths)

    def loss(self, block: int, weights: Sequence[float]) -> Tensor:
        """Give a block's part of the loss. `weights` are those of the words, the lexemes and the links."""
        x = self.vectors.split(BLOCK_SIZE, 1)[block]
        a, y, b = self._shares(block, slice(None), self.synsets, self._synset_count)
        decoded = torch.zeros_like(x).index_add(0, self.words, b)
        narrow, broad = (y.index_select(0, ends) for ends in self.links.T)
        errors = zip(weights, (decoded - x, a - b, narrow - broad), strict=True)
        return torch.stack(
            [weight * error.square().sum() / max(len(error), 1) for weight, error in errors]
        ).sum()

    @torch.no_grad()
    def lexeme_vectors(self, lexemes: Tensor) -> Tensor:
        """Give (a + b) / 2 of these lexemes, reading only their own synsets."""
        needed = torch.isin(self.synsets, self.synsets[lexemes]).nonzero()[:, 0]
        distinct, synsets = self.synsets[needed].unique(return_inverse=True)
        blocks = (self._shares(block, needed, synsets, len(distinct)) for block in range(len(self.widths)))
        return torch.cat([(a + b) / 2 for a, _, b in blocks], 1)[torch.searchsorted(needed, lexemes)]

    def _shares(self, block: int, lexemes: Tensor | slice, synsets: Tensor, count: int) -> tuple[Tensor, ...]:
        """Give the words' shares a, the synsets' vectors y, and the synsets' shares b."""
        a = self.encoding[block][lexemes] * self.vectors.split(BLOCK_SIZE, 1)[block][self.words[lexemes]]
        y = a.new_zeros(count, a.shape[1]).index_add(0, synsets, a)
        return a, y, self.decoding[block][lexemes] * y.index_select(0, synsets)
