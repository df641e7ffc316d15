"""Training the encoder to match a word in a dictionary's example to the definition of its sense."""

import random
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from baselines.core.errors import UserError
from baselines.engine.gradient import GradientLearner
from baselines.engine.models import pretrained
from baselines.engine.runtime import Runtime, send
from baselines.engine.settings import TrainerSettings
from baselines.wsi.models.dictionaries.glosses import Gloss
from baselines.wsi.models.encoding.encoder import Encoder, Subwords
from baselines.wsi.models.encoding.packing import target_vectors

SCALE = 20  # of the cosines: the inverse of the softmax's temperature


class Group(NamedTuple):
    """A training item. It has whole words, so a definition's negatives include the word's other senses."""

    definitions: list[Subwords]
    examples: list[Subwords]
    senses: list[int]  # for each example, the index of its definition

    @property
    def length(self) -> int:
        return sum(len(cut.ids) for cut in (*self.definitions, *self.examples))


def groups_of(words: Iterable[Sequence[Gloss]], encoder: Encoder, context: int, size: int) -> list[Group]:
    """Deal the words into groups of about `size` examples. The seed is fixed, since a checkpoint has none."""
    groups, listed = [Group([], [], [])], list(words)
    for senses in random.Random(0).sample(listed, len(listed)):
        if len(groups[-1].examples) >= size:
            groups.append(Group([], [], []))
        definitions, examples, owners = groups[-1]
        for gloss in senses:
            examples += [encoder.cut(example, context) for example in gloss.examples]
            owners += [len(definitions)] * len(gloss.examples)
            definitions.append(encoder.whole(gloss.definition, 2 * context))
    return groups


def matching_loss(examples: Tensor, definitions: Tensor, senses: Tensor) -> Tensor:
    """Sum over the examples the mean of two cross-entropies.

    The example picks its definition, and that definition picks it from among the examples of other senses.
    """
    unit_examples, unit_definitions = (nn.functional.normalize(v.float()) for v in (examples, definitions))
    with torch.autocast(examples.device.type, enabled=False):
        logits = SCALE * unit_examples @ unit_definitions.T  # (examples, definitions)
    rows = torch.arange(len(senses), device=senses.device)
    siblings = (senses[:, None] == senses) & (rows[:, None] != rows)
    backward = logits.T[senses].masked_fill(siblings, -torch.inf)  # (examples, examples)
    pairs = ((logits, senses), (backward, rows))
    return torch.stack([nn.functional.cross_entropy(*pair, reduction="sum") for pair in pairs]).mean()


def learner_of(
    encoder: Encoder,
    groups: Sequence[Group],
    loss: Callable[[Tensor, Tensor, Tensor], Tensor],
    frozen_layers: int | None,
    runtime: Runtime,
    settings: TrainerSettings,
) -> GradientLearner:
    def loss_of(module: nn.Module, group: Group) -> Tensor:
        cuts, count = group.examples + group.definitions, len(group.examples)
        # A changed network might read across the texts of a packed row.
        vectors = target_vectors(
            module, encoder.tokenizer, cuts, runtime.device, may_pack=module is encoder.model
        )
        return loss(vectors[:count], vectors[count:], send(torch.tensor(group.senses), runtime.device))

    def summed_loss(module: nn.Module, items: Sequence[int]) -> Tensor:
        return torch.stack([loss_of(module, groups[item]) for item in items]).sum()

    pretrained.freeze_below(encoder.model, frozen_count(encoder.model, frozen_layers))
    encoder.cache.is_on = False  # each step makes another model
    lengths, counts = [group.length for group in groups], [len(group.examples) for group in groups]
    return GradientLearner(encoder.module, summed_loss, lengths, counts, runtime, settings)


def frozen_count(model: nn.Module, frozen: int | None) -> int:
    count = len(pretrained.layer_stack(model))
    if frozen is None:
        return count // 2
    if frozen >= count:
        raise UserError(f"baseline.frozen_layers is {frozen}, but the encoder has {count} layers. Lower it.")
    return frozen


def remove_dropout(model: nn.Module) -> None:
    """Training is too short to need it."""
    for module in model.modules():
        if isinstance(module, nn.Dropout):
            module.p = 0
