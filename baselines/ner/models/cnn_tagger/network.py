"""The network: dilated convolutions with residual connections, as in Strubell and others (2017)."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

from baselines.core.stored import reporting_damage
from baselines.engine.feeding import by_sequence
from baselines.engine.gradient import GradientLearner
from baselines.engine.onnx import GRAPH
from baselines.engine.runtime import Runtime, send
from baselines.engine.settings import TrainerSettings
from baselines.ner.models.cnn_tagger.features import BUCKETS, DILATIONS, FEATURES, Inputs, Lexicon, Piece

WEIGHTS = "model.safetensors"
FEATURE_SIZE, FLAGS = 24, 3


class Network(nn.Module):
    def __init__(self, vector_size: int, size: int, labels: int, dropout: float = 0) -> None:
        super().__init__()
        self.spellings = nn.Embedding(BUCKETS, FEATURE_SIZE)
        nn.init.normal_(
            self.spellings.weight, std=0.02
        )  # a feature that training never met then says nothing
        self.entry = nn.Linear(vector_size + FEATURES * FEATURE_SIZE + FLAGS, size)
        self.norms = nn.ModuleList(nn.LayerNorm(size) for _ in DILATIONS)
        self.layers = nn.ModuleList(nn.Linear(3 * size, size) for _ in DILATIONS)
        self.last_norm = nn.LayerNorm(size)
        self.head = nn.Linear(size, labels)
        self.dropout = nn.Dropout(dropout)

    def forward(self, vectors: Tensor, spellings: Tensor, flags: Tensor) -> Tensor:
        """Each input has a row for each place. Its flags mark a word, a known vector and a new sentence."""
        states = self.entry(torch.cat([vectors, self.spellings(spellings).flatten(1), flags], 1))
        for dilation, norm, layer in zip(DILATIONS, self.norms, self.layers, strict=True):
            own = self.dropout(norm(states)) * flags[:, :1]  # (places, size)
            padded = functional.pad(own, (0, 0, dilation, dilation))
            around = torch.cat([padded[: -2 * dilation], own, padded[2 * dilation :]], 1)
            states = states + layer(around).relu()  # a linear layer, since precision=int8 speeds up those
        logits: Tensor = self.head(self.last_norm(states))
        return logits

    def relabel(self, old: Sequence[str], new: Sequence[str]) -> None:
        """Make a head for the new labels. Those that the network knows already keep their weights."""
        head, known = nn.Linear(self.head.in_features, len(new)), [label.lower() for label in old]
        with torch.no_grad():
            for row, label in enumerate(map(str.lower, new)):
                if label in known:
                    head.weight[row] = self.head.weight[known.index(label)]
                    head.bias[row] = self.head.bias[known.index(label)]
        self.head = head

    def save(self, folder: Path) -> None:
        save_file(self.state_dict(), folder / WEIGHTS)

    def load(self, folder: Path) -> None:
        with reporting_damage(folder / WEIGHTS, SafetensorError, RuntimeError):
            self.load_state_dict(load_file(folder / WEIGHTS))

    def convert_to_onnx(self, folder: Path, example: Inputs, other: Inputs) -> None:
        """The graph is traced on one input, and checked on another of a different length."""
        from baselines.engine.onnx import conversion

        conversion.require_packages()
        self.eval().requires_grad_(False)
        first, second = ({key: torch.from_numpy(x) for key, x in own.items()} for own in (example, other))
        conversion.trace(self, "convolutional tagger", first, ["places"], folder / GRAPH)
        conversion.check(self, "convolutional tagger", second, folder / GRAPH)
        (folder / WEIGHTS).unlink()


def learner(
    module: nn.Module,
    lexicon: Lexicon,
    pieces: Sequence[Piece],
    targets: Sequence[NDArray[np.int64]],
    loss: Callable[[Tensor, Tensor], Tensor],
    runtime: Runtime,
    settings: TrainerSettings,
    *,
    word_dropout: float,
) -> GradientLearner:
    def summed_loss(module: nn.Module, batch: Sequence[int]) -> Tensor:
        inputs, places = lexicon.inputs(pieces[index] for index in batch)
        _hide_words(inputs, word_dropout)
        logits = _logits(module, inputs, places, runtime.device)
        return loss(*by_sequence(logits, [torch.from_numpy(targets[index]) for index in batch]))

    lengths = list(map(len, targets))
    return GradientLearner(module, summed_loss, lengths, lengths, runtime, settings)


def log_probabilities(
    module: nn.Module, inputs: Inputs, places: NDArray[np.int64], runtime: Runtime
) -> NDArray[np.float32]:
    with torch.no_grad(), runtime.autocast():
        logits = _logits(runtime.place(module).eval(), inputs, places, runtime.device)
    return logits.log_softmax(1).cpu().numpy()


def _logits(module: nn.Module, inputs: Inputs, places: NDArray[np.int64], device: torch.device) -> Tensor:
    logits: Tensor = module(**{key: send(torch.from_numpy(x), device) for key, x in inputs.items()})
    return logits[send(torch.from_numpy(places), device)].float()


def _hide_words(inputs: Inputs, share: float) -> None:
    """Make some words look unseen, so that the network also learns from spelling and context."""
    unseen, no_vector = (torch.rand(2, len(inputs["flags"])) < torch.tensor([[3 * share], [share]])).numpy()
    unseen |= no_vector
    inputs["spellings"][unseen, 0] = torch.randint(BUCKETS, [int(unseen.sum())]).numpy()
    inputs["vectors"][no_vector] = inputs["flags"][no_vector, 1] = 0
