"""AdaGram's parameters, and what can be read from them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from baselines.core.reading import read_text
from baselines.core.writing import write_json
from baselines.corpora.corpus import Corpus
from baselines.corpora.vectors.skip_gram import skip_gram

MIN_PROBABILITY = 1e-3  # a sense with a lower prior probability is treated as unused
MIN_POSTERIOR = 1e-10  # a context does not update a sense whose posterior is lower
LEARNED = ("senses", "nodes", "counts")


@dataclass(frozen=True)
class Parameters:
    senses: Tensor  # (words, senses, size): u
    nodes: Tensor  # (words - 1, size): v, of the Huffman tree's inner nodes
    counts: Tensor  # (words, senses): n, in double precision
    frequencies: Tensor  # (words,): f, the times that an epoch meets each word
    paths: Tensor  # (words, depth): the nodes from the root to each word
    signs: Tensor  # (words, depth): +1 or -1 for the turn at each node, and 0 past the path's end

    def to(self, device: torch.device) -> Self:
        return type(self)(**{name: tensor.to(device) for name, tensor in vars(self).items()})


class SenseModel:
    """`kept` is each word's chance of surviving subsampling. Runs from before refitting lack it."""

    def __init__(
        self, words: list[str], parameters: Parameters, alpha: float, kept: Tensor | None = None
    ) -> None:
        self.words, self.parameters, self.alpha, self.kept = words, parameters, alpha, kept
        self.numbers = {word: number for number, word in enumerate(words)}

    @classmethod
    def start(
        cls,
        corpus: Corpus,
        frequencies: Tensor,
        senses: int,
        alpha: float,
        *,
        live: int,
        epochs: int,
        **options: Any,
    ) -> Self:
        """Build the Huffman tree. With `epochs`, skip-gram initialises the nodes and the `live` senses.

        `options` go to `skip_gram`. The vectors `given` there start their words' senses, with no epochs too.
        """
        gensim = skip_gram(corpus, epochs=epochs, hs=1, negative=0, **options)
        words, size = corpus.words, gensim.vector_size
        paths, signs = _tree(gensim.wv, words)
        counts = torch.zeros(len(words), senses, dtype=torch.float64)
        counts[:, :live] = frequencies[:, None] / live
        parameters = Parameters(
            senses=torch.empty(len(words), senses, size).uniform_(-0.5 / size, 0.5 / size),
            nodes=torch.empty(len(words) - 1, size).uniform_(-0.5 / size, 0.5 / size),
            counts=counts,
            frequencies=frequencies.double(),
            paths=paths,
            signs=signs,
        )
        if epochs or options.get("given"):
            for word, own in zip(words, parameters.senses.numpy(), strict=True):
                own[:live] += gensim.wv[word]  # the noise breaks their symmetry
            parameters.nodes.copy_(torch.from_numpy(gensim.syn1[:-1]))
        return cls(words, parameters, alpha)

    def save(self, folder: Path) -> None:
        write_json(folder / "words.json", self.words)
        kept = {} if self.kept is None else {"kept": self.kept}
        save_file(vars(self.parameters) | kept, folder / "model.safetensors")

    @classmethod
    def load(cls, folder: Path, alpha: float) -> Self:
        words = json.loads(read_text(folder / "words.json"))
        tensors = load_file(folder / "model.safetensors")
        kept = tensors.pop("kept", None)
        return cls(words, Parameters(**tensors), alpha, kept)

    def priors(self, words: int | slice) -> Tensor:
        return expected_shares(self.parameters.counts[words], self.alpha)

    def used(self, word: int) -> dict[int, float]:
        """Give the prior probability of each sense that the word uses."""
        return {k: share for k, share in enumerate(self.priors(word).tolist()) if share >= MIN_PROBABILITY}

    def disambiguate(self, word: int, context: Sequence[int]) -> int:
        p, around = self.parameters, list(context)
        signs = p.signs[around].flatten()
        dots = p.senses[word] @ p.nodes[p.paths[around].flatten()].T  # (senses, steps of all the paths)
        likelihoods = (torch.nn.functional.logsigmoid(signs * dots) * signs.abs()).sum(-1)
        priors = self.priors(word)
        return int((priors.log() + likelihoods).masked_fill(priors < MIN_PROBABILITY, -torch.inf).argmax())

    def used_senses(self) -> tuple[list[tuple[str, int]], Tensor]:
        """Give each sense that is in use, as its word and its number, and their vectors."""
        used = self.priors(slice(None)) >= MIN_PROBABILITY
        return [(self.words[word], k) for word, k in used.nonzero().tolist()], self.parameters.senses[used]

    def neighbours(self, word: int, vector: Tensor, count: int) -> list[str]:
        """Give the other words that have a sense nearest to this vector, by cosine."""
        senses = self.parameters.senses
        nearness = senses @ vector.to(senses.device) / senses.norm(dim=-1)
        nearness = nearness.masked_fill(self.priors(slice(None)) < MIN_PROBABILITY, -torch.inf).amax(-1)
        nearness[word] = -torch.inf
        return [self.words[number] for number in nearness.topk(min(count, len(self.words) - 1)).indices]


def _tree(vectors: Any, words: Sequence[str]) -> tuple[Tensor, Tensor]:
    """Give the `paths` and `signs` of gensim's tree. A tensor for each word would take far more memory."""
    shape = len(words), max(len(vectors.get_vecattr(word, "code")) for word in words)
    paths, signs = np.zeros(shape, np.int32), np.zeros(shape, np.int8)
    for word, path, sign in zip(words, paths, signs, strict=True):
        turns = np.asarray(vectors.get_vecattr(word, "code"), np.int8)
        path[: len(turns)], sign[: len(turns)] = vectors.get_vecattr(word, "point"), 1 - 2 * turns
    return torch.from_numpy(paths), torch.from_numpy(signs)


def stick(counts: Tensor, alpha: float) -> tuple[Tensor, Tensor]:
    """Give a and b of each sense's Beta distribution."""
    from_here = counts.flip(-1).cumsum(-1).flip(-1)
    return 1 + counts, alpha + (from_here - counts).clamp(min=0)


def expected_shares(counts: Tensor, alpha: float) -> Tensor:
    """Give E π, each sense's expected probability under the stick-breaking prior."""
    own, later = stick(counts, alpha)
    taken = own / (own + later)
    taken[..., -1] = 1
    return taken * torch.cat([torch.ones_like(taken[..., :1]), 1 - taken[..., :-1]], -1).cumprod(-1)
