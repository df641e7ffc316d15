"""The layers above the encoder: a BiLSTM, classifiers for the tags, and biaffine scorers for the tree."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from baselines.parsing.models.biaffine.vocabulary import Vocabulary

MAX_DISTANCE = 20  # longer arcs share one bias
CUE_SCALE = 0.125  # of a new vector; a word has the sum of about 20
NEVER = -1e4  # a score that rules a choice out


class Batch(NamedTuple):
    inputs: list[Mapping[str, Any]]  # the encoder's, for each group of windows
    subwords: Tensor  # (sentences, words, subwords): places in the flattened windows; -1 is padding
    cues: Tensor  # (sentences, words, cues)
    treebanks: Tensor  # (sentences,)


class BiLstm(nn.Module):
    """One layer over padded sentences. Packed ones would be slower on a CPU."""

    def __init__(self, inputs: int, size: int) -> None:
        super().__init__()
        self.rightward = nn.LSTM(inputs, size, batch_first=True)
        self.leftward = nn.LSTM(inputs, size, batch_first=True)

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        """Each sentence is reversed within its own length, so that its padding still comes last."""
        places, ends = torch.arange(states.shape[1], device=states.device), lengths[:, None]
        mirror = torch.where(places < ends, ends - 1 - places, places)[..., None]
        leftward = self.leftward(states.take_along_dim(mirror, 1))[0].take_along_dim(mirror, 1)
        return torch.cat([self.rightward(states)[0], leftward], -1)


class Head(nn.Module):
    """All that is new. Its methods take `states`, of shape (sentences, 1 + words, width), root first."""

    groups: Tensor
    fits_root: Tensor

    def __init__(self, config: Any, vocabulary: Vocabulary, size: int, dropout: float) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.mix = nn.Parameter(torch.linspace(-3, 0, config.num_hidden_layers + 1))
        self.norm = nn.LayerNorm(config.hidden_size)
        self.cues = nn.EmbeddingBag(len(vocabulary.cues), size, mode="sum", padding_idx=0)
        self.cues.weight.data.mul_(CUE_SCALE)
        self.treebanks = nn.Embedding(len(vocabulary.treebanks), size // 8)
        read = config.hidden_size + size + size // 8
        self.root = nn.Parameter(torch.randn(read))
        self.lower, self.upper = BiLstm(read, size), BiLstm(2 * size, size)
        width = read + 2 * size

        def projection(outputs: int) -> nn.Module:
            return nn.Sequential(nn.Linear(width, outputs), nn.GELU(), nn.Dropout(dropout))

        self.for_tag, self.tag = projection(size), nn.Linear(size, len(vocabulary.tags))
        self.for_features = nn.Linear(width, 2 * size)
        self.given_tag = nn.Embedding(len(vocabulary.tags), 2 * size)
        self.given_tag.weight.data.mul_(0.5)
        self.features = nn.Linear(2 * size, len(vocabulary.features) + 1)  # never empty
        self.register_buffer("groups", _groups(vocabulary), persistent=False)
        self.arc_dependent, self.arc_head = projection(size), projection(size)
        self.arc = _zeroed(nn.Linear(size, size))
        self.distance = _zeroed(nn.Linear(size, 2 * MAX_DISTANCE + 2))  # the last is for the root
        self.relation_dependent, self.relation_head = projection(size), projection(size)
        self.relation = nn.Linear(2 * size, len(vocabulary.relations))
        fits_root = torch.tensor([name in vocabulary.root_relations for name in vocabulary.relations])
        self.register_buffer("fits_root", fits_root, persistent=False)
        self.left, self.right = nn.Linear(size, size), nn.Linear(size, size)
        self.relation_pair = _zeroed(nn.Linear(size, len(vocabulary.relations), bias=False))

    def forward(self, layers: Tensor, batch: Batch) -> Tensor:
        """`layers` is (layers, subwords of all windows, hidden). A word is the mean of its subwords."""
        mixed = torch.einsum("l,lsh->sh", self.mix.softmax(0), layers)
        present = (batch.subwords >= 0).float()
        words = torch.einsum(
            "bws,bwsh->bwh", present / present.sum(-1, True).clamp(min=1), mixed[batch.subwords]
        )
        cues = self.cues(batch.cues.flatten(0, 1)).unflatten(0, batch.cues.shape[:2])
        treebanks = self.treebanks(batch.treebanks)[:, None].expand(-1, words.shape[1], -1)
        read = torch.cat([self.dropout(self.norm(words)), self.dropout(cues), treebanks], -1)
        read = torch.cat([self.root.expand(len(read), 1, -1), read], 1)
        lengths = (batch.subwords[..., 0] >= 0).sum(1) + 1
        context = self.upper(self.dropout(self.lower(read, lengths)), lengths)
        return torch.cat([read, self.dropout(2 * context)], -1)  # an LSTM's states are the smaller ones

    def tag_scores(self, states: Tensor) -> Tensor:
        scores: Tensor = self.tag(self.for_tag(states[:, 1:]))
        return scores  # (sentences, words, tags)

    def feature_scores(self, states: Tensor, tags: Tensor) -> Tensor:
        """Features depend on the tag, so that the two agree. Value 0 means that a feature is absent."""
        hidden = nn.functional.gelu(self.for_features(states[:, 1:]) + self.given_tag(tags))
        scores = nn.functional.pad(self.features(self.dropout(hidden))[..., :-1], (1, 0))
        return nn.functional.pad(scores, (0, 1), value=NEVER)[..., self.groups]  # (…, features, values)

    def arc_scores(self, states: Tensor, batch: Batch) -> Tensor:
        dependents, heads = self.arc_dependent(states[:, 1:]), self.arc_head(states)
        places = torch.arange(states.shape[1], device=states.device)
        offsets = places - places[1:, None]
        distances = offsets.clamp(-MAX_DISTANCE, MAX_DISTANCE) + MAX_DISTANCE
        distances = distances.masked_fill(places == 0, 2 * MAX_DISTANCE + 1)
        scores = self.arc(dependents) @ heads.mT / heads.shape[-1] ** 0.25
        scores = scores + self.distance(dependents).gather(2, distances.expand(len(states), -1, -1))
        is_padding = nn.functional.pad(batch.subwords[:, None, :, 0] < 0, (1, 0))
        masked: Tensor = scores.masked_fill(is_padding | (offsets == 0), NEVER)
        return masked  # (sentences, words, 1 + words)

    def relation_scores(self, states: Tensor, heads: Tensor) -> Tensor:
        """A biaffine scorer of low rank. Relation 0 is for the root, which has only what roots had."""
        dependents, candidates = self.relation_dependent(states[:, 1:]), self.relation_head(states)
        chosen = candidates.gather(1, heads[..., None].expand(-1, -1, candidates.shape[-1]))
        scores = self.relation(torch.cat([dependents, chosen], -1))
        scores = scores + self.relation_pair(self.left(dependents) * self.right(chosen))
        is_root = torch.arange(scores.shape[-1], device=scores.device) == 0
        masked: Tensor = scores.masked_fill(
            torch.where(heads[..., None] == 0, ~self.fits_root, is_root), NEVER
        )
        return masked  # (sentences, words, relations)

    def take_weights(self, old: "Head") -> None:
        """Start from a head with a smaller vocabulary."""
        own = self.state_dict()
        for name, weight in old.state_dict().items():
            own[name][: len(weight)] = weight


class Network(nn.Module):
    def __init__(self, encoder: Any, head: Head) -> None:
        super().__init__()
        self.encoder, self.head = encoder, head

    def encode(self, batch: Batch) -> Tensor:
        groups = (self.encoder(**inputs, output_hidden_states=True).hidden_states for inputs in batch.inputs)
        return torch.cat(
            [torch.stack([layer.flatten(0, 1).float() for layer in group]) for group in groups], 1
        )


def _zeroed(layer: nn.Linear) -> nn.Linear:
    for weight in layer.parameters():
        nn.init.zeros_(weight)
    return layer


def _groups(vocabulary: Vocabulary) -> Tensor:
    """Give, for each feature, the places of its values among the scores: 0 for none, and -1 for padding."""
    groups = [
        [0, *(vocabulary.features[f"{name}={value}"] + 1 for value in values)]
        for name, values in vocabulary.feature_groups().items()
    ]
    width = max(map(len, groups), default=1)
    return torch.tensor([group + [-1] * (width - len(group)) for group in groups or [[0]]])
